#include "osc.h"

/* With its padding; 0 if it has no end. `size` is a multiple of 4. */
static size_t string_size(const uint8_t *bytes, size_t size) {
    const uint8_t *end = size ? memchr(bytes, 0, size) : NULL;
    return end ? svmc_padded((size_t)(end - bytes) + 1) : 0;
}

/* Of the first argument; more than the message has if it overruns or is undefined. */
static size_t first_size(const sinew_osc_message *message) {
    int fixed = svmc_type_size(*message->types);
    if (fixed != VARIES) return fixed == UNDEFINED ? SIZE_MAX : (size_t)fixed;
    if (*message->types != 'b') {
        size_t size = string_size(message->data, message->size);
        return size ? size : SIZE_MAX;
    }
    if (message->size < 4) return SIZE_MAX;
    uint64_t size = svmc_load(message->data);
    return size > message->size - 4 ? SIZE_MAX : 4 + svmc_padded((size_t)size);
}

static bool skip_first(sinew_osc_message *message) {
    size_t size = first_size(message);
    if (size > message->size) return false;
    message->types++;
    message->data = (const uint8_t *)message->data + size;
    message->size -= size;
    return true;
}

bool sinew_osc_next(sinew_osc_message *rest, sinew_osc_argument *argument) {
    if (!rest || !rest->types || !argument) return false;
    const uint8_t *bytes = rest->data;
    char type = *rest->types;
    if (!skip_first(rest)) return false;
    *argument = (sinew_osc_argument){.type = type, .integer = type == 'T'};
    int size = svmc_type_size(type);
    uint64_t bits = size == 4 ? svmc_load(bytes) : size == 8 ? svmc_load_64(bytes) : 0;
    if (type == 'f') {
        float number;
        memcpy(&number, &(uint32_t){(uint32_t)bits}, sizeof number);
        argument->number = number;
    } else if (type == 'd') {
        memcpy(&argument->number, &bits, sizeof bits);
    } else if (type == 'b') {
        argument->bytes = bytes + 4;
        argument->size = svmc_load(bytes);
    } else if (size == VARIES) {
        argument->text = (const char *)bytes;
    } else if (size > 0) {
        argument->integer = type == 'i' ? (int32_t)(uint32_t)bits : (int64_t)bits;
    }
    return true;
}

typedef struct walk {
    const uint8_t *start;
    sinew_osc_fn on_message; /* NULL while checking. */
    void *user;
    sinew_error *error;
} walk;

static sinew_result refuse(const walk *w, const void *place, const char *cause) {
    return FAIL(w->error, BAD_DATA, "byte %zu: %s", (size_t)((const uint8_t *)place - w->start),
                cause);
}

static sinew_result walk_message(const walk *w, const uint8_t *bytes, size_t size,
                                 uint64_t time_tag) {
    size_t head = string_size(bytes, size);
    if (!head) return refuse(w, bytes, "the address has no end");
    const char *types = "";
    if (head < size && bytes[head] == ',') {
        size_t types_size = string_size(bytes + head, size - head);
        if (!types_size) return refuse(w, bytes + head, "the list of types has no end");
        types = (const char *)bytes + head + 1;
        head += types_size;
    }
    sinew_osc_message message = {(const char *)bytes, types, bytes + head, size - head,
                                 .time_tag = time_tag};
    if (w->on_message) {
        w->on_message(&message, w->user);
        return SINEW_OK;
    }
    while (svmc_type_size(*message.types) != UNDEFINED) {
        if (!skip_first(&message)) return refuse(w, message.data, "an argument is cut short");
    }
    return SINEW_OK;
}

static sinew_result walk_packet(const walk *w, const uint8_t *bytes, size_t size, uint64_t time_tag,
                                int depth) {
    if (size == 0 || size % 4) return refuse(w, bytes, "the size is not a multiple of 4 above 0");
    if (bytes[0] == '/') return walk_message(w, bytes, size, time_tag);
    if (size < BUNDLE_HEAD || memcmp(bytes, BUNDLE_MARK, sizeof BUNDLE_MARK) != 0)
        return refuse(w, bytes, "this is neither an OSC message nor a bundle");
    if (depth == SINEW_OSC_MAX_DEPTH) return refuse(w, bytes, "bundles nest too deeply");
    for (size_t at = BUNDLE_HEAD; at < size;) {
        uint64_t part = svmc_load(bytes + at);
        if (part > size - at - 4) return refuse(w, bytes + at, "a part overruns its bundle");
        TRY(walk_packet(w, bytes + at + 4, (size_t)part, svmc_load_64(bytes + 8), depth + 1));
        at += 4 + (size_t)part;
    }
    return SINEW_OK;
}

sinew_result sinew_osc_read(const void *bytes, size_t size, sinew_osc_fn on_message, void *user,
                            sinew_error *error) {
    if (size) REQUIRE(bytes, error);
    if (!size) return FAIL(error, BAD_DATA, "byte 0: the packet is empty");
    walk w = {bytes, NULL, user, error};
    TRY(walk_packet(&w, bytes, size, SINEW_OSC_NOW, 0));
    w.on_message = on_message;
    return on_message ? walk_packet(&w, bytes, size, SINEW_OSC_NOW, 0) : SINEW_OK;
}
