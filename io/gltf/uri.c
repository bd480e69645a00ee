/* The bytes behind a URI: inline data, or a file beside the glTF. Nothing comes from a network. */
#include "uri.h"

#include "../../os/paths.h"
#include "../platform.h"
#include "gltf.h"

#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static int hex_digit(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    if (c >= 'a' && c <= 'f') return c - 'a' + 10;
    return c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1;
}

/* A percent sign with no two digits after it stands for itself. */
static char *percent_decode(sio_job *job, const char *text, size_t *size) {
    char *decoded = sio_allocate(job, strlen(text) + 1, 1);
    for (*size = 0; decoded && *text; text++) {
        bool escape = *text == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        decoded[(*size)++] = (char)(escape ? hex_digit(text[1]) * 16 + hex_digit(text[2]) : *text);
        if (escape) text += 2;
    }
    return decoded;
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    if (c == '+' || c == '-') return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

/* In place, as the bytes are fewer than their digits. */
bool sio_decode_base64(sio_job *job, char *text, size_t *size) {
    size_t length = *size;
    uint32_t bits = 0, held = 0;
    *size = 0;
    for (size_t i = 0; i < length; i++) {
        int digit = base64_digit(text[i]);
        if (digit < 0 && text[i] && strchr("= \t\r\n", text[i])) continue;
        if (digit < 0)
            return sio_fail(job, SINEW_ERROR_BAD_DATA, "character %zu of the data is not base64",
                            i);
        bits = (bits << 6 | (uint32_t)digit) & 0xFFFF;
        held += 6;
        if (held >= 8) ((uint8_t *)text)[(*size)++] = (uint8_t)(bits >> (held -= 8));
    }
    return true;
}

static sio_bytes read_inline(sio_job *job, const char *uri) {
    const char *comma = strchr(uri, ',');
    if (!comma) sio_fail(job, SINEW_ERROR_BAD_DATA, "the data URI has no comma");
    size_t size = 0;
    char *data = comma ? percent_decode(job, comma + 1, &size) : NULL;
    if (data && comma - uri >= 7 && strncmp(comma - 7, ";base64", 7) == 0)
        sio_decode_base64(job, data, &size);
    return (sio_bytes){(const uint8_t *)data, size};
}

/* One letter before the colon is a Windows drive. */
static bool names_a_host(const char *uri) {
    size_t length = strspn(uri, LETTERS "0123456789+-.");
    return (length > 1 && uri[length] == ':') || strspn(uri, "/\\") >= 2;
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || (strspn(path, LETTERS) == 1 && path[1] == ':');
}

static bool climbs_out(const char *path) {
    for (size_t depth = 0; *path; path += *path == '/') {
        size_t length = strcspn(path, "/");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            if (depth-- == 0) return true;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            depth++;
        }
        path += length;
    }
    return false;
}

static sio_bytes read_beside(sio_job *job, const sio_source *source, const char *relative,
                             uint64_t limit, bool *outside) {
    int length = (int)sos_folder_length(source->path);
    const char *folder = length ? sio_format(job, "%.*s", length, source->path) : "./";
    const char *path =
        folder ? sio_format(job, "%s%s", is_absolute(relative) ? "" : folder, relative) : NULL;
    if (!path) return (sio_bytes){0};
    return sio_read_part(job, path, limit, job->options.allow_outside_files ? NULL : folder,
                         outside);
}

static sio_bytes ask_host(sio_job *job, const char *relative) {
    const void *data = NULL;
    size_t size = 0;
    if (!sio_host_read(job, relative, &data, &size) || !sio_check_file_size(job, size))
        return (sio_bytes){0};
    sio_count_input(job, size);
    return (sio_bytes){data ? data : "", size};
}

sio_bytes sio_read_companion(sio_job *job, const sio_source *source, const char *path,
                             uint64_t limit) {
    sio_bytes bytes = {0};
    bool outside = false;
    if (names_a_host(path))
        sio_fail(job, SINEW_ERROR_UNSUPPORTED,
                 "sinew fetches no URLs; put the file beside the glTF and give its relative path");
    else if (!*path)
        sio_fail(job, SINEW_ERROR_BAD_DATA, "this is not a file name");
    else if (!job->options.allow_outside_files && (is_absolute(path) || climbs_out(path)))
        outside = true;
    else if (job->options.read)
        bytes = ask_host(job, path);
    else if (source->path)
        bytes = read_beside(job, source, path, limit, &outside);
    else
        sio_fail(job, SINEW_ERROR_NOT_FOUND,
                 "a load from memory needs the read callback of its options to get this file");
    if (outside)
        sio_fail(job, SINEW_ERROR_IO,
                 "this is outside the glTF's folder (to read it anyway, set allow_outside_files, "
                 "or --allow-outside-files on the command line)");
    return bytes;
}

/* The same for all spellings of a path, such as "a.png", "./A.png" and "b/../a.png". */
static const char *path_key(sio_job *job, const char *path) {
    char *key = sio_allocate(job, strlen(path) + 1, 1), *end = key;
    for (; key && *path; path++) {
        if (strncmp(path, "../", 3) == 0) end = key;
        if (*path != '.' && *path != '/') *end++ = (char)(*path | 0x20);
        *end = 0;
    }
    return key;
}

sio_bytes sio_read_named_file(sio_job *job, const sio_source *source, sio_names *seen,
                              const char *path, uint64_t limit) {
    uint64_t before = job->allowance;
    sio_bytes bytes = sio_read_companion(job, source, path, limit);
    sio_name *most = bytes.size ? sio_names_add(job, seen, path_key(job, path)) : NULL;
    if (!most) return bytes;
    uint64_t repeated = bytes.size < most->value ? bytes.size : most->value;
    uint64_t unearned = (job->allowance - before) / bytes.size * repeated;
    most->value += (uint32_t)(bytes.size - repeated);
    if (sio_charge(job, unearned, 1)) {
        job->spent -= unearned;
        job->allowance -= unearned;
    }
    return bytes;
}

static sio_bytes read_path(gltf *g, char *path, uint64_t limit) {
    if (!path) return (sio_bytes){0};
    for (char *at = path; (at = strchr(at, '\\'));) *at = '/';
    return sio_read_named_file(g->job, g->source, &g->files, path, limit);
}

static sio_bytes read_external(gltf *g, const char *uri, uint64_t limit) {
    size_t length = 0;
    char *path = percent_decode(g->job, uri, &length);
    if (path && strlen(path) != length) *path = 0;
    sio_bytes bytes = read_path(g, path, limit);
    if (g->job->failure.code != SINEW_ERROR_NOT_FOUND || length == strlen(uri)) return bytes;
    /* Some exporters encode nothing, and a download may have "%20" in its name. */
    g->job->failure.code = SINEW_OK;
    return read_path(g, sio_format(g->job, "%s", uri), limit);
}

sio_bytes sio_gltf_uri(gltf *g, sio_json uri, uint64_t limit) {
    const char *text = sio_json_string(uri);
    if (!sio_ok(g->job)) return (sio_bytes){0};
    bool is_inline =
        sio_starts_with_word((sio_bytes){(const uint8_t *)text, strlen(text)}, "data:");
    sio_bytes bytes = is_inline ? read_inline(g->job, text) : read_external(g, text, limit);
    if (sio_ok(g->job)) return bytes;
    if (!is_inline) sinew_error_prefix(&g->job->failure, "\"%.300s\"", text);
    sio_json_blame(uri);
    return (sio_bytes){0};
}
