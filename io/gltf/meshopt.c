/* EXT_ and KHR_meshopt_compression. meshoptimizer decodes the streams. The filters are done here,
 * because the library's round differently from one processor and release to the next. */
#include "gltf.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#define VERTEX_FORMAT_1 0xA1

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR };

static void put_rounded(uint8_t *at, size_t size, double value) {
    double bounded = value > -65536 ? (value < 65536 ? value : 65536) : -65536;
    sio_write_unsigned(at, size, (uint32_t)(int32_t)(bounded + (bounded < 0 ? -0.5 : 0.5)));
}

static void unfold_octahedron(uint8_t *item, size_t size) {
    double x = sio_read_signed(item, size), y = sio_read_signed(item + size, size);
    double z = sio_read_signed(item + 2 * size, size) - fabs(x) - fabs(y);
    double fold = z < 0 ? z : 0;
    double vector[3] = {x >= 0 ? x + fold : x - fold, y >= 0 ? y + fold : y - fold, z};
    double length = sqrt(vector[0] * vector[0] + vector[1] * vector[1] + z * z);
    double gain = length > 0 ? (size == 1 ? 127 : 32767) / length : 0;
    for (size_t i = 0; i < 3; i++) put_rounded(item + i * size, size, vector[i] * gain);
}

/* Three components are stored; the fourth word holds their range and the largest one's place. */
static void complete_quaternion(uint8_t *item) {
    uint32_t last = sio_read_unsigned(item + 6, 2);
    double gain = sqrt(0.5) / (last | 3), parts[4], rest = 1;
    for (size_t i = 1; i < 4; i++) {
        parts[i] = sio_read_signed(item + 2 * (i - 1), 2) * gain;
        rest -= parts[i] * parts[i];
    }
    parts[0] = rest > 0 ? sqrt(rest) : 0;
    for (size_t i = 0; i < 4; i++) put_rounded(item + 2 * ((last + i) & 3), 2, parts[i] * 32767);
}

static void apply_exponent(uint8_t *word) {
    int32_t mantissa = (int32_t)((sio_read_unsigned(word, 4) & 0xFFFFFF) ^ 0x800000) - 0x800000;
    float value = ldexpf((float)mantissa, sio_read_signed(word + 3, 1));
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    sio_write_unsigned(word, 4, bits);
}

/* YCoCg, with the range marked by the top bit of alpha. */
static void restore_color(uint8_t *item, size_t size) {
    int32_t luma = (int32_t)sio_read_unsigned(item, size);
    int32_t orange = sio_read_signed(item + size, size);
    int32_t green = sio_read_signed(item + 2 * size, size);
    uint32_t alpha = sio_read_unsigned(item + 3 * size, size), range = 1;
    while (range < alpha) range = range * 2 + 1;
    int32_t color[4] = {luma + orange - green, luma + green, luma - orange - green,
                        (int32_t)(((alpha << 1) & range) | (alpha & 1))};
    double gain = (size == 1 ? 255.0 : 65535.0) / range;
    for (size_t i = 0; i < 4; i++) put_rounded(item + i * size, size, color[i] * gain);
}

static void apply_filter(uint32_t filter, uint8_t *data, size_t size, size_t stride) {
    if (filter == EXPONENTIAL) stride = 4;
    for (uint8_t *item = data; filter != NO_FILTER && item < data + size; item += stride) {
        if (filter == OCTAHEDRAL) unfold_octahedron(item, stride / 4);
        if (filter == QUATERNION) complete_quaternion(item);
        if (filter == EXPONENTIAL) apply_exponent(item);
        if (filter == COLOR) restore_color(item, stride / 4);
    }
}

/* The library asserts these rather than reporting them. */
static bool layout_is_valid(uint32_t mode, uint32_t filter, uint32_t count, uint32_t stride) {
    if (mode != ATTRIBUTES)
        return filter == NO_FILTER && (stride == 2 || stride == 4) &&
               (mode == INDICES || count % 3 == 0);
    if (filter == QUATERNION) return stride == 8;
    if (filter == OCTAHEDRAL || filter == COLOR) return stride == 4 || stride == 8;
    return stride > 0 && stride % 4 == 0 && stride <= 256;
}

bool sio_meshopt_can_decode(sio_bytes encoded) {
    return MESHOPTIMIZER_VERSION >= 1000 || !encoded.size || encoded.data[0] != VERTEX_FORMAT_1;
}

sio_bytes sio_meshopt_decode(sio_json extension, sio_bytes encoded) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE",        "OCTAHEDRAL", "QUATERNION",
                                          "EXPONENTIAL", "COLOR",      NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    sio_job *job = extension.job;
    uint32_t count = sio_json_size(sio_json_need(extension, "count"), 0);
    uint32_t stride = sio_json_size(sio_json_need(extension, "byteStride"), 0);
    uint32_t mode = sio_json_choice(sio_json_need(extension, "mode"), modes);
    uint32_t filter = sio_json_choice(sio_json_get(extension, "filter"), filters);
    if (!layout_is_valid(mode, filter, count, stride))
        sio_json_fail(extension, "count %u and byteStride %u do not suit mode %s with filter %s",
                      count, stride, modes[mode], filters[filter]);
    if (!sio_ok(job)) return (sio_bytes){0};

    if (!sio_meshopt_can_decode(encoded))
        sio_fail(job, SINEW_ERROR_UNSUPPORTED,
                 "this data needs meshoptimizer 1.0, and sinew was built with 0.%d; build with a "
                 "newer one, or pack the file with EXT_meshopt_compression (gltfpack -cc)",
                 MESHOPTIMIZER_VERSION / 10);
    uint8_t *data = sio_allocate(job, count, stride);
    if (data && decoders[mode](data, count, stride, encoded.data, encoded.size) == 0) {
        apply_filter(filter, data, (size_t)count * stride, stride);
        return (sio_bytes){data, (size_t)count * stride};
    }
    sio_fail(job, SINEW_ERROR_BAD_DATA, "the compressed data is damaged");
    sio_json_blame(extension);
    return (sio_bytes){0};
}
