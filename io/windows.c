#include "../os/os.h"
#include "../os/paths.h"
#include "../os/wide.h"
#include "platform.h"
#include "stream.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

static bool fail_with_last_error(sio_job *job, const char *action) {
    DWORD code = GetLastError();
    if (code == ERROR_NO_UNICODE_TRANSLATION)
        return sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT, "the path is not UTF-8");
    return sio_fail(job, SINEW_ERROR_IO, "cannot %s: %s", action, sos_explain((int)code).text);
}

static bool fail_to_open(sio_job *job) {
    if (GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND)
        return sio_fail(job, SINEW_ERROR_NOT_FOUND, "no such file");
    return fail_with_last_error(job, "open it");
}

static bool is_folder(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION facts;
    return GetFileInformationByHandle(file, &facts) &&
           facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
}

static DWORD next_transfer(size_t left) {
    return (DWORD)(left < SIO_MAX_TRANSFER ? left : SIO_MAX_TRANSFER);
}

static size_t read_into(sio_job *job, HANDLE file, uint8_t *out, size_t size) {
    size_t done = 0;
    for (DWORD got = 1; got && done < size; done += got) {
        if (ReadFile(file, out + done, next_transfer(size - done), &got, NULL)) continue;
        if (GetLastError() != ERROR_BROKEN_PIPE) fail_with_last_error(job, "read it");
        break;
    }
    return done;
}

static bool open_to_read(sio_job *job, const char *path, bool allow_pipe, sio_stream *stream) {
    HANDLE file = sos_create_file(path, GENERIC_READ, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) return fail_to_open(job);
    DWORD type = GetFileType(file);
    bool folder = type == FILE_TYPE_DISK && is_folder(file);
    LARGE_INTEGER size = {.QuadPart = 0};
    if ((type == FILE_TYPE_DISK && !folder && GetFileSizeEx(file, &size)) ||
        (type == FILE_TYPE_PIPE && allow_pipe)) {
        *stream = (sio_stream){read_into, file, (uint64_t)size.QuadPart};
        return true;
    }
    CloseHandle(file);
    return sio_fail(job, SINEW_ERROR_IO, "this is a %s, not a file",
                    folder ? "folder" : "device or a pipe");
}

void *sio_read_file(sio_job *job, const char *path, size_t *size) {
    sio_stream stream = {0};
    if (!open_to_read(job, path, true, &stream)) return NULL;
    void *bytes = sio_read_all(job, stream, size);
    CloseHandle(stream.handle);
    return bytes;
}

static bool is_inside(sio_job *job, const char *path, const char *folder) {
    char *real_folder = sos_real_path(folder), *real = real_folder ? sos_real_path(path) : NULL;
    if (!real) fail_to_open(job);
    size_t length = real ? strlen(real_folder) : 0;
    bool inside = real && strncmp(real, real_folder, length) == 0 &&
                  (real[length - 1] == '/' || real[length] == '/' || !real[length]);
    free(real);
    free(real_folder);
    return inside;
}

sio_bytes sio_read_part(sio_job *job, const char *path, uint64_t limit, const char *folder,
                        bool *outside) {
    if (folder && !is_inside(job, path, folder)) {
        *outside = sio_ok(job);
        return (sio_bytes){0};
    }
    sio_stream stream = {0};
    if (!open_to_read(job, path, false, &stream)) return (sio_bytes){0};
    sio_bytes bytes = sio_read_start(job, stream, limit);
    CloseHandle(stream.handle);
    return bytes;
}

static bool write_all(sio_job *job, HANDLE file, sio_bytes bytes) {
    for (DWORD put; bytes.size; bytes = sio_skip(bytes, put)) {
        if (!WriteFile(file, bytes.data, next_transfer(bytes.size), &put, NULL) || !put)
            return fail_with_last_error(job, "write it");
    }
    return true;
}

static HANDLE create_temporary(sio_job *job, const char *beside, const char **path) {
    for (unsigned attempt = 0;; attempt++) {
        *path = sio_format(job, "%.*s.sinew-%lu-%u.tmp", (int)sos_folder_length(beside), beside,
                           (unsigned long)GetCurrentProcessId(), attempt);
        if (!*path) return INVALID_HANDLE_VALUE;
        HANDLE file = sos_create_file(*path, GENERIC_WRITE, CREATE_NEW);
        if (file != INVALID_HANDLE_VALUE) return file;
        if (GetLastError() == ERROR_FILE_EXISTS) continue;
        if (GetLastError() == ERROR_PATH_NOT_FOUND)
            sio_fail(job, SINEW_ERROR_IO, "cannot write it: its folder does not exist");
        fail_with_last_error(job, "write in its folder");
        return file;
    }
}

static void replace(sio_job *job, const char *target, sio_bytes bytes) {
    const char *temporary;
    HANDLE file = create_temporary(job, target, &temporary);
    if (file == INVALID_HANDLE_VALUE) return;
    if (write_all(job, file, bytes) && !FlushFileBuffers(file))
        fail_with_last_error(job, "write it");
    CloseHandle(file);
    if (sio_ok(job) && !sos_move_file(temporary, target)) fail_with_last_error(job, "replace it");
    if (!sio_ok(job)) sos_delete_file(temporary);
}

bool sio_write_file(sio_job *job, const char *path, sio_bytes bytes) {
    HANDLE old = sos_create_file(path, GENERIC_WRITE, OPEN_EXISTING);
    if (old == INVALID_HANDLE_VALUE) {
        /* One that is only busy may be free by the time that it is replaced. */
        DWORD code = GetLastError();
        if (code != ERROR_FILE_NOT_FOUND && code != ERROR_PATH_NOT_FOUND &&
            code != ERROR_SHARING_VIOLATION)
            return fail_with_last_error(job, "write it");
    } else {
        bool on_disk = GetFileType(old) == FILE_TYPE_DISK;
        if (!on_disk) write_all(job, old, bytes);
        if (on_disk && is_folder(old))
            sio_fail(job, SINEW_ERROR_IO, "cannot write it: this is a folder");
        CloseHandle(old);
        if (!on_disk || !sio_ok(job)) return sio_ok(job);
    }
    char *real = sos_real_path(path);
    replace(job, real ? real : path, bytes);
    free(real);
    return sio_ok(job);
}

bool sio_in_c_locale(sio_job *job, void (*work)(void *context), void *context) {
    (void)job;
    void *locale = sos_enter_plain_locale();
    /* MinGW's strtod and printf use the x87 unit, whose rounding the job has left alone. */
    int rounding = fegetround();
    fesetround(FE_TONEAREST);
    work(context);
    fesetround(rounding);
    sinew_float_mode_enter(); /* That gave the host's rounding to SSE too, amid the job. */
    sos_leave_plain_locale(locale);
    return true;
}
