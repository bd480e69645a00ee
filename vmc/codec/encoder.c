#include "names.h"
#include "support.h"

#include <math.h>

/* Ethernet's 1500 bytes, less the headers of IPv6 and UDP. */
enum { USUAL_SIZE = 1452, LEAST_SIZE = 256 };

/* Of OK and T in a bundle. Either ends a frame, so they travel together. */
enum { MARKERS_SIZE = 64 };

typedef struct encoder {
    const sinew_capture *capture;
    bool new_names;
    sinew_vmc_datagram_fn write;
    void *user;
    sinew_error *error;
    size_t capacity, size;
    uint8_t bundle[SINEW_VMC_DATAGRAM];
} encoder;

static sinew_result start(encoder *e) {
    return sinew_osc_write_bundle(SINEW_OSC_NOW, e->bundle, e->capacity, &e->size, e->error);
}

static sinew_result flush(encoder *e) {
    TRY(e->write(e->bundle, e->size, e->user, e->error));
    return start(e);
}

static sinew_result put(encoder *e, sinew_vmc_message message) {
    uint8_t bytes[LEAST_SIZE];
    size_t size;
    TRY(sinew_vmc_write(&message, bytes, sizeof bytes, &size, e->error));
    if (e->size + 4 + size > e->capacity) TRY(flush(e));
    return sinew_osc_append(bytes, size, e->bundle, e->capacity, &e->size, e->error);
}

static sinew_result put_body(encoder *e) {
    const sinew_capture *c = e->capture;
    TRY(put(e, (sinew_vmc_message){SINEW_VMC_ROOT,
                                   .as.root.pose = {"root", c->root_position, c->root_rotation}}));
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (!(c->bones >> i & 1)) continue;
        char name[SVMC_NAME_SIZE];
        svmc_spell_bone(i, e->new_names, name);
        TRY(put(e, (sinew_vmc_message){SINEW_VMC_BONE,
                                       .as.pose = {name, c->positions[i], c->rotations[i]}}));
    }
    return SINEW_OK;
}

static const char *spell_expression(const char *name, bool new_names) {
    for (uint32_t i = 0;; i++) {
        const char *from = sinew_preset_name(i, new_names);
        if (!from && !sinew_preset_name(i, false)) return name;
        if (!from || *from != *name || strcmp(from, name) != 0) continue;
        const char *to = sinew_preset_name(i, !new_names);
        return to ? to : name;
    }
}

static sinew_result put_face(encoder *e) {
    for (uint32_t i = 0; i < e->capture->expression_count; i++) {
        const sinew_captured_expression *own = &e->capture->expressions[i];
        const char *name = spell_expression(own->name, e->new_names);
        TRY(put(e,
                (sinew_vmc_message){SINEW_VMC_EXPRESSION, .as.expression = {name, own->weight}}));
    }
    return put(e, (sinew_vmc_message){.kind = SINEW_VMC_APPLY});
}

static sinew_result put_frame(encoder *e, double time) {
    TRY(start(e));
    if (e->capture->bones) TRY(put_body(e));
    if (e->capture->expression_count) TRY(put_face(e));
    if (e->size + MARKERS_SIZE > e->capacity) TRY(flush(e));
    TRY(put(e, (sinew_vmc_message){SINEW_VMC_STATE, 4,
                                   .as.state = {.loaded = 1, .calibration = 3, .tracking = 1}}));
    TRY(put(e, (sinew_vmc_message){SINEW_VMC_TIME, .as.time = (float)time}));
    return flush(e);
}

static bool is_sound(sinew_vec3 p, sinew_quat q) {
    return fabsf(p.x) <= SVMC_FARTHEST && fabsf(p.y) <= SVMC_FARTHEST &&
           fabsf(p.z) <= SVMC_FARTHEST && isfinite((double)q.x + q.y + q.z + q.w);
}

/* It comes first, so that a bad capture sends nothing rather than half a frame. */
static sinew_result check(const sinew_capture *c, double time, sinew_error *error) {
    if (c->expression_count > SINEW_MAX_CAPTURED_EXPRESSIONS)
        return FAIL(error, LIMIT, "the capture has more expressions than the limit of %d",
                    SINEW_MAX_CAPTURED_EXPRESSIONS);
    for (uint32_t i = 0; i < c->expression_count; i++) {
        const sinew_captured_expression *own = &c->expressions[i];
        if (!isfinite(own->weight) || !memchr(own->name, 0, sizeof own->name))
            return FAIL(error, BAD_DATA,
                        "the capture's expression %u is not finite, or its name has no end", i);
    }
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if ((c->bones >> i & 1) && !is_sound(c->positions[i], c->rotations[i]))
            return FAIL(error, BAD_DATA, "the capture's %s is not finite, or beyond 1e9",
                        sinew_human_bone_name(i));
    }
    if (is_sound(c->root_position, c->root_rotation) && isfinite((float)time)) return SINEW_OK;
    return FAIL(error, BAD_DATA,
                "the time or the capture's root is not finite, or the root is beyond 1e9");
}

sinew_result sinew_vmc_encode(const sinew_capture *capture, double time,
                              const sinew_vmc_encode_options *options, sinew_vmc_datagram_fn write,
                              void *user, sinew_error *error) {
    static const sinew_vmc_encode_options defaults;
    if (!options) options = &defaults;
    REQUIRE_DESC(options, error);
    REQUIRE_DESC(capture, error);
    REQUIRE(write, error);
    encoder e = {
        capture,        options->new_names,
        write,          user,
        .error = error, .capacity = options->datagram_size ? options->datagram_size : USUAL_SIZE};
    if (e.capacity < LEAST_SIZE || e.capacity > SINEW_VMC_DATAGRAM)
        return FAIL(error, INVALID_ARGUMENT, "datagram_size must be from %d to %d", LEAST_SIZE,
                    SINEW_VMC_DATAGRAM);
    TRY(check(capture, time, error));
    return put_frame(&e, time);
}
