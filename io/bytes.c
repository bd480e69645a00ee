#include "bytes.h"

#include <string.h>

bool sio_starts_with(sio_bytes bytes, const char *prefix) {
    size_t length = strlen(prefix);
    return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

bool sio_starts_with_word(sio_bytes bytes, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++) {
        if (i == bytes.size) return false;
        int c = bytes.data[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != prefix[i]) return false;
    }
    return true;
}

size_t sio_put_utf8(uint8_t *out, uint32_t code) {
    static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = 1u + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) out[i] = (uint8_t)(0x80 | (code & 0x3F));
    out[0] = (uint8_t)(lead[length] | code);
    return length;
}

static sio_bytes from_utf16(sio_job *job, sio_bytes bytes, size_t high_byte) {
    uint8_t *text = sio_allocate(job, bytes.size / 2, 3);
    size_t size = 0;
    uint32_t pending = 0;
    for (size_t i = 0; text && i + 1 < bytes.size; i += 2) {
        uint32_t unit = (uint32_t)bytes.data[i + high_byte] << 8 | bytes.data[i + 1 - high_byte];
        if (unit >> 10 == 0xD800 >> 10) {
            pending = 0x10000 + ((unit & 0x3FF) << 10);
            continue;
        }
        if (unit >> 10 == 0xDC00 >> 10) unit = pending ? pending + (unit & 0x3FF) : 0xFFFD;
        size += sio_put_utf8(text + size, unit);
        pending = 0;
    }
    return (sio_bytes){text ? text : bytes.data, size};
}

sio_bytes sio_decode_text(sio_job *job, sio_bytes bytes) {
    if (sio_starts_with(bytes, "\xEF\xBB\xBF")) return sio_skip(bytes, 3);
    uint32_t start = bytes.size < 4 ? 0 : sio_read_unsigned(bytes.data, 4);
    if (start == 0xFEFF || start == 0xFFFE0000)
        sio_fail(job, SINEW_ERROR_UNSUPPORTED, "this is UTF-32 text; save it as UTF-8");
    if (sio_starts_with(bytes, "\xFF\xFE")) return from_utf16(job, sio_skip(bytes, 2), 1);
    if (sio_starts_with(bytes, "\xFE\xFF")) return from_utf16(job, sio_skip(bytes, 2), 0);
    /* With no mark, the zeros tell, as each of the formats starts with ASCII. */
    if (start && !(start & 0xFF80FF80) && bytes.data[2]) return from_utf16(job, bytes, 1);
    if (start && !(start & 0x80FF80FF) && bytes.data[1]) return from_utf16(job, bytes, 0);
    return bytes;
}

size_t sio_utf8_length(sio_bytes bytes) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = bytes.data[0];
    if (lead < 0x80) return 1;
    size_t length = 2u + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead > 0xF4 || length > bytes.size) return 0;
    uint32_t code = lead & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if (bytes.data[i] >> 6 != 2) return 0;
        code = code << 6 | (bytes.data[i] & 0x3Fu);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= lowest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

const char *sio_string(sio_job *job, sio_bytes bytes) {
    uint8_t *text = sio_allocate(job, bytes.size + 1, 2);
    for (uint8_t *end = text; text && bytes.size;) {
        size_t length = sio_utf8_length(bytes);
        memcpy(end, bytes.data, length);
        end += length ? length : sio_put_utf8(end, bytes.data[0]);
        bytes = sio_skip(bytes, length ? length : 1);
    }
    return (const char *)text;
}
