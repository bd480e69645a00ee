/* The binary form of FBX. */
#include "records.h"

#include <string.h>

enum { ORDER_AT = 22, VERSION_AT = 23, HEADER_BYTES = 27, FIRST_WIDE_VERSION = 7500 };

typedef struct reader {
    fbx_file *file;
    sio_bytes bytes;
    size_t at;
} reader;

static uint64_t bits_at(const fbx_file *file, const uint8_t *at, size_t size) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) bits = bits << 8 | at[file->big_endian ? i : size - 1 - i];
    return bits;
}

/* 0 if the letter is no number's. An array has the lower case of its items' letter. */
static size_t size_of(int type) {
    if (type == 'B' || type == 'C' || type == 'Z') return 1;
    if (type == 'Y') return 2;
    if (type == 'I' || type == 'F') return 4;
    return type == 'L' || type == 'D' ? 8 : 0;
}

static double number_of(int type, uint64_t bits) {
    double wide;
    float narrow;
    uint32_t low = (uint32_t)bits;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &low, sizeof narrow);
    if (type == 'D') return wide;
    if (type == 'F') return narrow;
    if (type == 'L') return (double)(int64_t)bits;
    return type == 'Y' ? (int16_t)low : (int32_t)low;
}

static bool damaged(reader *r, size_t place, const char *cause) {
    return sio_fail(r->file->job, SINEW_ERROR_BAD_DATA, "byte %zu: %s; the file is damaged", place,
                    cause);
}

static bool truncated(reader *r) {
    return sio_fail(r->file->job, SINEW_ERROR_BAD_DATA,
                    "byte %zu: the record goes past the end of the file, at byte %zu; it is "
                    "truncated or damaged",
                    r->at, r->bytes.size);
}

static sio_bytes take(reader *r, uint64_t size) {
    if (size > r->bytes.size - r->at) truncated(r);
    if (!sio_ok(r->file->job)) return (sio_bytes){0};
    r->at += (size_t)size;
    return (sio_bytes){r->bytes.data + r->at - size, (size_t)size};
}

static uint64_t take_bits(reader *r, size_t size) {
    sio_bytes bytes = take(r, size);
    return bits_at(r->file, bytes.data, bytes.size);
}

static bool read_value(reader *r) {
    size_t place = r->at;
    int type = (int)take_bits(r, 1), item_type = type - 'a' + 'A';
    fbx_value value = {.kind = FBX_NUMBER};
    if (size_of(type)) {
        value.id = take_bits(r, size_of(type));
        value.number = number_of(type, value.id);
    } else if (type == 'S' || type == 'R') {
        value = (fbx_value){.kind = FBX_STRING, .bytes = take(r, take_bits(r, 4))};
    } else if (size_of(item_type)) {
        value = (fbx_value){.kind = FBX_ARRAY, .type = (char)item_type};
        value.count = (uint32_t)take_bits(r, 4);
        uint64_t encoding = take_bits(r, 4);
        value.bytes = take(r, take_bits(r, 4));
        value.deflated = encoding == 1;
        if (!value.deflated &&
            (encoding || value.bytes.size != (uint64_t)value.count * size_of(item_type)))
            return damaged(r, place, "an array's size does not fit its count");
    } else {
        return damaged(r, place, "a value is of no known type");
    }
    return sio_fbx_add_value(r->file, value);
}

/* Up to a record of zeros, or to `limit`. */
static bool read_records(reader *r, size_t limit, int depth) {
    size_t width = r->file->version >= FIRST_WIDE_VERSION ? 8 : 4;
    while (r->at < limit || !depth) {
        size_t place = r->at;
        uint64_t end = take_bits(r, width), count = take_bits(r, width);
        take_bits(r, width);
        sio_bytes name = take(r, take_bits(r, 1));
        if (!sio_ok(r->file->job)) return false;
        if (!end && !name.size) break;
        if (end > r->bytes.size) {
            r->at = place;
            return truncated(r);
        }
        if (!sio_within(r->file->job, SIO_DEPTH, depth, "byte %zu: records are nested deeper",
                        place))
            return false;

        size_t record = sio_fbx_begin_record(r->file, name, place);
        for (uint64_t i = 0; i < count; i++) {
            if (!read_value(r)) return false;
        }
        if (!end) end = r->at;
        if (end > limit || end < r->at)
            return damaged(r, place, "a record's size does not fit its content");
        if (!read_records(r, (size_t)end, depth + 1) || !sio_fbx_end_record(r->file, record))
            return false;
        r->at = (size_t)end;
    }
    return true;
}

bool sio_fbx_parse_binary(fbx_file *file, sio_bytes bytes) {
    reader r = {file, bytes, 0};
    if (!take(&r, HEADER_BYTES).data) return false;
    file->big_endian = bytes.data[ORDER_AT] == 1;
    file->version = (uint32_t)bits_at(file, bytes.data + VERSION_AT, 4);
    size_t top = sio_fbx_begin_record(file, (sio_bytes){0}, 0);
    return sio_fbx_check_version(file) && read_records(&r, bytes.size, 0) &&
           sio_fbx_end_record(file, top);
}

static bool inflate_into(fbx_file *file, const fbx_record *record, sio_bytes packed, uint8_t *out,
                         size_t size) {
    int (*uncompress)(uint8_t *, unsigned long *, const uint8_t *, unsigned long);
    if (!sio_fbx_find_function(file->job, &file->libraries, FBX_ZLIB, "uncompress", &uncompress))
        return false;
    unsigned long made = size;
    return (uncompress(out, &made, packed.data, packed.size) == 0 && made == size) ||
           sio_fbx_fail(file, record, "its compressed array is damaged");
}

double *sio_fbx_decode_binary(fbx_file *file, const fbx_record *record, const fbx_value *array) {
    enum { BEST_DEFLATE_RATIO = 1032 };
    size_t size = size_of(array->type);
    if ((uint64_t)array->count * size / BEST_DEFLATE_RATIO > array->bytes.size) {
        sio_fbx_fail(file, record, "%zu bytes cannot hold its %u items; the file is damaged",
                     array->bytes.size, array->count);
        return NULL;
    }
    double *items = sio_allocate(file->job, array->count, sizeof *items);
    if (!items || !array->count) return items;
    const uint8_t *raw = array->deflated ? (const uint8_t *)items : array->bytes.data;
    if (array->deflated &&
        !inflate_into(file, record, array->bytes, (uint8_t *)items, array->count * size))
        return NULL;
    /* From the last, as the items widen in place. */
    for (size_t i = array->count; i-- > 0;)
        items[i] = number_of(array->type, bits_at(file, raw + i * size, size));
    return items;
}
