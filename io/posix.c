#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64

#include "../os/paths.h"
#include "platform.h"
#include "stream.h"

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40

static bool fail_with_errno(sio_job *job, const char *action) {
    int code = errno;
    char reason[128];
    if (strerror_r(code, reason, sizeof reason)) snprintf(reason, sizeof reason, "error %d", code);
    return sio_fail(job, SINEW_ERROR_IO, "cannot %s: %s", action, reason);
}

static bool fail_to_open(sio_job *job) {
    if (errno == ENOENT) return sio_fail(job, SINEW_ERROR_NOT_FOUND, "no such file");
    return fail_with_errno(job, "open it");
}

static int open_to_read(sio_job *job, const char *path, bool allow_pipe, uint64_t *size) {
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (allow_pipe ? 0 : O_NONBLOCK));
    if (file < 0 || fstat(file, &status)) {
        fail_to_open(job);
    } else if (S_ISREG(status.st_mode) || (allow_pipe && S_ISFIFO(status.st_mode))) {
        *size = (uint64_t)status.st_size;
        return file;
    } else {
        sio_fail(job, SINEW_ERROR_IO, "this is a %s, not a file",
                 S_ISDIR(status.st_mode) ? "folder" : "device or a pipe");
    }
    if (file >= 0) close(file);
    return -1;
}

static size_t read_into(sio_job *job, void *handle, uint8_t *out, size_t size) {
    int file = *(int *)handle;
    size_t done = 0;
    while (done < size) {
        ssize_t got =
            read(file, out + done, size - done < SIO_MAX_TRANSFER ? size - done : SIO_MAX_TRANSFER);
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) fail_with_errno(job, "read it");
        if (got <= 0) break;
        done += (size_t)got;
    }
    return done;
}

void *sio_read_file(sio_job *job, const char *path, size_t *size) {
    uint64_t expected = 0;
    int file = open_to_read(job, path, true, &expected);
    if (file < 0) return NULL;
    void *bytes = sio_read_all(job, (sio_stream){read_into, &file, expected}, size);
    close(file);
    return bytes;
}

static bool is_inside(sio_job *job, const char *path, const char *folder) {
    char real_path[PATH_MAX], real_folder[PATH_MAX];
    if (!realpath(path, real_path) || !realpath(folder, real_folder)) return fail_to_open(job);
    size_t length = strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 &&
           (length == 1 || real_path[length] == '/' || !real_path[length]);
}

sio_bytes sio_read_part(sio_job *job, const char *path, uint64_t limit, const char *folder,
                        bool *outside) {
    sio_bytes bytes = {0};
    if (folder && !is_inside(job, path, folder)) {
        *outside = sio_ok(job);
        return bytes;
    }
    uint64_t size = 0;
    int file = open_to_read(job, path, false, &size);
    if (file < 0) return bytes;
    bytes = sio_read_start(job, (sio_stream){read_into, &file, size}, limit);
    close(file);
    return bytes;
}

static bool write_all(sio_job *job, int file, sio_bytes bytes) {
    while (bytes.size) {
        ssize_t put =
            write(file, bytes.data, bytes.size < SIO_MAX_TRANSFER ? bytes.size : SIO_MAX_TRANSFER);
        if (put < 0 && errno == EINTR) continue;
        if (put <= 0) return fail_with_errno(job, "write it");
        bytes = sio_skip(bytes, (size_t)put);
    }
    return true;
}

static bool write_in_place(sio_job *job, const char *path, sio_bytes bytes) {
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
    if (file < 0) return fail_with_errno(job, "write it");
    write_all(job, file, bytes);
    if (close(file)) fail_with_errno(job, "write it");
    return sio_ok(job);
}

/* These look like regular files when the shell has sent the stream to one. */
static bool names_open_stream(const char *path) {
    sio_bytes name = {(const uint8_t *)path, strlen(path)};
    return sio_starts_with(name, "/dev/std") || sio_starts_with(name, "/dev/fd/") ||
           sio_starts_with(name, "/proc/self/fd/");
}

/* Unlike realpath, this also follows a link to a file that is yet to be made. */
static const char *follow_links(sio_job *job, const char *path) {
    for (int hops = 0; path && hops < MAX_LINKS; hops++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0) return path;
        path = sio_format(job, "%.*s%.*s", target[0] == '/' ? 0 : (int)sos_folder_length(path),
                          path, (int)length, target);
    }
    sio_fail(job, SINEW_ERROR_IO, "cannot write it: its symbolic links form a loop");
    return NULL;
}

/* mkstemp would ignore the umask, which cannot be read safely while other threads run. */
static int create_temporary(sio_job *job, const char *beside, const char **path) {
    for (unsigned attempt = 0;; attempt++) {
        *path = sio_format(job, "%.*s.sinew-%ld-%u.tmp", (int)sos_folder_length(beside), beside,
                           (long)getpid(), attempt);
        if (!*path) return -1;
        int file = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 && errno == EEXIST) continue;
        if (file < 0 && errno == ENOENT)
            sio_fail(job, SINEW_ERROR_IO, "cannot write it: its folder does not exist");
        if (file < 0) fail_with_errno(job, "write in its folder");
        return file;
    }
}

bool sio_write_file(sio_job *job, const char *path, sio_bytes bytes) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || names_open_stream(path)))
        return write_in_place(job, path, bytes);
    if (exists && access(path, W_OK)) return fail_with_errno(job, "write it");

    const char *target = follow_links(job, path), *temporary = NULL;
    int file = target ? create_temporary(job, target, &temporary) : -1;
    if (file < 0) return false;
    if (exists) (void)fchmod(file, old.st_mode & 0777); /* Some file systems have no modes. */
    if (write_all(job, file, bytes) && fsync(file) && errno != EINVAL)
        fail_with_errno(job, "write it");
    if (close(file)) fail_with_errno(job, "write it");
    if (sio_ok(job) && rename(temporary, target)) fail_with_errno(job, "replace it");
    if (!sio_ok(job)) unlink(temporary);
    return sio_ok(job);
}

bool sio_in_c_locale(sio_job *job, void (*work)(void *context), void *context) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return sio_fail(job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    locale_t previous = uselocale(plain);
    /* On x86, strtod and printf round as the x87 unit is set to, which arithmetic never uses. */
    fenv_t environment;
    fegetenv(&environment);
    fesetround(FE_TONEAREST);
    work(context);
    fesetenv(&environment);
    uselocale(previous);
    freelocale(plain);
    return true;
}
