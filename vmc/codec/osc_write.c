#include "osc.h"

/* With no bytes it only measures. */
typedef struct pen {
    uint8_t *bytes;
    uint64_t size;
} pen;

static void put_number(pen *p, size_t size, uint64_t value) {
    if (p->bytes && size == 8) svmc_store(p->bytes + p->size, (uint32_t)(value >> 32));
    if (p->bytes && size > 0) svmc_store(p->bytes + p->size + size - 4, (uint32_t)value);
    p->size += size;
}

/* Makes room for that many bytes, with zeros for padding. NULL while measuring. */
static uint8_t *make_room(pen *p, size_t size) {
    uint8_t *room = p->bytes && size ? p->bytes + p->size : NULL;
    if (room) svmc_store(room + svmc_padded(size) - 4, 0);
    p->size += svmc_padded(size);
    return room;
}

static void put_padded(pen *p, const void *bytes, size_t size) {
    uint8_t *room = make_room(p, size);
    if (room) memcpy(room, bytes, size);
}

static void put_argument(pen *p, const sinew_osc_argument *argument) {
    int size = svmc_type_size(argument->type);
    uint64_t bits = (uint64_t)argument->integer;
    if (argument->type == 'f') {
        uint32_t narrow;
        memcpy(&narrow, &(float){(float)argument->number}, sizeof narrow);
        bits = narrow;
    } else if (argument->type == 'd') {
        memcpy(&bits, &argument->number, sizeof bits);
    }
    if (argument->type == 'b') {
        put_number(p, 4, argument->size);
        put_padded(p, argument->bytes, argument->size);
    } else if (size == VARIES) {
        const char *text = argument->text ? argument->text : "";
        put_padded(p, text, strlen(text) + 1);
    } else {
        put_number(p, (size_t)size, bits);
    }
}

static void put_message(pen *p, const char *address, const sinew_osc_argument *arguments,
                        uint32_t count) {
    put_padded(p, address, strlen(address) + 1);
    uint8_t *types = make_room(p, (size_t)count + 2);
    if (types) types[0] = ',';
    for (uint32_t i = 0; types && i < count; i++) types[i + 1] = (uint8_t)arguments[i].type;
    for (uint32_t i = 0; i < count; i++) put_argument(p, &arguments[i]);
}

static sinew_result check_argument(const sinew_osc_argument *argument, uint32_t index,
                                   sinew_error *error) {
    REQUIRE_DESC(argument, error);
    if (svmc_type_size(argument->type) == UNDEFINED)
        return FAIL(error, INVALID_ARGUMENT, "argument %u: its type is none of OSC's", index);
    if (argument->type == 'i' && (argument->integer < INT32_MIN || argument->integer > INT32_MAX))
        return FAIL(error, INVALID_ARGUMENT, "argument %u does not fit in 32 bits", index);
    if (argument->type == 'b' &&
        (argument->size > INT32_MAX || (argument->size && !argument->bytes)))
        return FAIL(error, INVALID_ARGUMENT, "argument %u: the blob is NULL or too large", index);
    return SINEW_OK;
}

static sinew_result check_room(uint64_t size, size_t capacity, sinew_error *error) {
    if (size <= capacity && size <= INT32_MAX) return SINEW_OK;
    return FAIL(error, LIMIT, "the packet needs %llu bytes, and there is room for %zu",
                (unsigned long long)size, capacity);
}

sinew_result sinew_osc_write_message(const char *address, const sinew_osc_argument *arguments,
                                     uint32_t count, void *bytes, size_t capacity, size_t *size,
                                     sinew_error *error) {
    REQUIRE(address, error);
    REQUIRE(bytes, error);
    REQUIRE(size, error);
    if (count) REQUIRE(arguments, error);
    if (*address != '/') return FAIL(error, INVALID_ARGUMENT, "an address must start with /");
    for (uint32_t i = 0; i < count; i++) TRY(check_argument(&arguments[i], i, error));
    pen measure = {0};
    put_message(&measure, address, arguments, count);
    TRY(check_room(measure.size, capacity, error));
    put_message(&(pen){bytes, 0}, address, arguments, count);
    *size = (size_t)measure.size;
    return SINEW_OK;
}

sinew_result sinew_osc_write_bundle(uint64_t time_tag, void *bytes, size_t capacity, size_t *size,
                                    sinew_error *error) {
    REQUIRE(bytes, error);
    REQUIRE(size, error);
    TRY(check_room(BUNDLE_HEAD, capacity, error));
    pen p = {bytes, 0};
    put_padded(&p, BUNDLE_MARK, sizeof BUNDLE_MARK);
    put_number(&p, 8, time_tag);
    *size = BUNDLE_HEAD;
    return SINEW_OK;
}

sinew_result sinew_osc_append(const void *packet, size_t packet_size, void *bundle, size_t capacity,
                              size_t *size, sinew_error *error) {
    REQUIRE(packet, error);
    REQUIRE(bundle, error);
    REQUIRE(size, error);
    if (*size < BUNDLE_HEAD || memcmp(bundle, BUNDLE_MARK, sizeof BUNDLE_MARK) != 0)
        return FAIL(error, INVALID_ARGUMENT, "only a bundle can be added to");
    if (packet_size == 0 || packet_size % 4 || packet_size > INT32_MAX)
        return FAIL(error, INVALID_ARGUMENT, "no packet has %zu bytes", packet_size);
    TRY(check_room((uint64_t)*size + 4 + packet_size, capacity, error));
    pen p = {bundle, *size};
    put_number(&p, 4, packet_size);
    put_padded(&p, packet, packet_size);
    *size = (size_t)p.size;
    return SINEW_OK;
}
