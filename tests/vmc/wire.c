#include "wire.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put(packet *p, const void *bytes, size_t size) {
    if (p->size + size + 4 > sizeof p->bytes) abort();
    memcpy(p->bytes + p->size, bytes, size);
    p->size = (p->size + size + 3) / 4 * 4;
}

static void put_word(packet *p, uint32_t word) {
    const uint8_t bytes[] = {(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8),
                             (uint8_t)word};
    put(p, bytes, 4);
}

packet message(const char *address, const char *types, ...) {
    packet p = {0};
    char letters[32];
    snprintf(letters, sizeof letters, ",%s", types);
    put(&p, address, strlen(address) + 1);
    put(&p, letters, strlen(letters) + 1);
    va_list values;
    va_start(values, types);
    for (; *types; types++) {
        if (*types == 's') {
            const char *text = va_arg(values, const char *);
            put(&p, text, strlen(text) + 1);
        } else if (*types == 'i') {
            put_word(&p, (uint32_t)va_arg(values, int));
        } else {
            uint32_t bits;
            memcpy(&bits, &(float){(float)va_arg(values, double)}, 4);
            put_word(&p, bits);
        }
    }
    va_end(values);
    return p;
}

packet bundle_of(const packet *parts, size_t count) {
    packet p = {0};
    put(&p, "#bundle\0\0\0\0\0\0\0\0\1", 16);
    for (size_t i = 0; i < count; i++) {
        put_word(&p, (uint32_t)parts[i].size);
        put(&p, parts[i].bytes, parts[i].size);
    }
    return p;
}

packet bone(const char *name, double degrees) {
    double half = degrees * SINEW_PI / 360;
    return message(EXT "Bone/Pos", "sfffffff", name, 0., 0., 0., sin(half), 0., 0., cos(half));
}

packet hips_at(double x, double y, double z) {
    return message(EXT "Bone/Pos", "sfffffff", "Hips", x, y, z, 0., 0., 0., 1.);
}

packet weight(const char *name, double value) {
    return message(EXT "Blend/Val", "sf", name, value);
}

double degrees_of(sinew_quat rotation) {
    return atan((double)rotation.x / rotation.w) * 360 / SINEW_PI;
}

float weight_of(const sinew_capture *capture, const char *name) {
    for (uint32_t i = capture->expression_count; i-- > 0;) {
        if (strcmp(capture->expressions[i].name, name) == 0) return capture->expressions[i].weight;
    }
    return -1;
}
