/* Sockets' time stamps are not in POSIX itself. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include "../os/sockets.h"
#include "platform.h"

#include <sinew/vmc_udp.h>

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>

char *svmc_regular_file(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;
}

uint64_t svmc_file_size(FILE *file) {
    struct stat status;
    return !fstat(fileno(file), &status) && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

int svmc_flush(FILE *file) {
    return svmc_file_size(file) && fsync(fileno(file)) && errno != EINVAL ? errno : 0;
}

int svmc_close_and_move(FILE *file, const char *from, const char *to) {
    struct stat old;
    if (!stat(to, &old)) (void)fchmod(fileno(file), old.st_mode & 0777);
    int problem = svmc_flush(file);
    if (fclose(file) && !problem) problem = errno;
    return !problem && rename(from, to) ? errno : problem;
}

void svmc_delete_file(const char *path) {
    unlink(path);
}

void svmc_prepare_listener(svmc_socket socket) {
    fcntl((int)socket, F_SETFL, O_NONBLOCK);
    sos_socket_set(socket, SOL_SOCKET, SO_TIMESTAMP, 1);
#ifdef SO_RXQ_OVFL
    sos_socket_set(socket, SOL_SOCKET, SO_RXQ_OVFL, 1);
#endif
}

bool svmc_port_is_taken(int problem) {
    return problem == EADDRINUSE;
}

sos_reason svmc_explain_lookup(int problem) {
    sos_reason reason;
    snprintf(reason.text, sizeof reason.text, "%s", gai_strerror(problem));
    return reason;
}

static void read_note(const struct cmsghdr *note, svmc_datagram *datagram) {
    if (note->cmsg_level != SOL_SOCKET) return;
    if (note->cmsg_type == SCM_TIMESTAMP) {
        /* The stamp is by the wall clock, which may have been set since. */
        struct timeval stamp;
        memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
        struct timeval now;
        gettimeofday(&now, NULL);
        double waited =
            (double)(now.tv_sec - stamp.tv_sec) + (double)(now.tv_usec - stamp.tv_usec) * 1e-6;
        if (waited > 0 && waited < 60) datagram->time -= waited;
    }
#ifdef SO_RXQ_OVFL
    if (note->cmsg_type == SO_RXQ_OVFL)
        memcpy(&datagram->lost, CMSG_DATA(note), sizeof datagram->lost);
#endif
}

bool svmc_receive(svmc_socket socket, svmc_datagram *datagram) {
    _Alignas(struct cmsghdr) char notes[128];
    datagram->sender = (svmc_peer){0};
    struct msghdr header = {.msg_name = datagram->sender.address,
                            .msg_namelen = sizeof datagram->sender.address,
                            .msg_iov = &(struct iovec){datagram->bytes, sizeof datagram->bytes},
                            .msg_iovlen = 1,
                            .msg_control = notes,
                            .msg_controllen = sizeof notes};
    ssize_t size = recvmsg((int)socket, &header, 0);
    if (size < 0) return false;
    datagram->size = (size_t)size;
    datagram->sender.size = header.msg_namelen;
    datagram->time = sos_seconds();
    datagram->lost = 0;
    for (struct cmsghdr *note = CMSG_FIRSTHDR(&header); note; note = CMSG_NXTHDR(&header, note))
        read_note(note, datagram);
    return true;
}

/* It is a pipe, and a byte in it ends the watch. */
int svmc_watcher_open(svmc_watcher *watcher) {
    int ends[2];
    if (pipe(ends)) return errno;
    for (int i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    *watcher = (svmc_watcher){{ends[0], ends[1]}};
    return 0;
}

void svmc_watcher_close(svmc_watcher *watcher) {
    for (int i = 0; i < 2; i++) close((int)watcher->handles[i]);
}

void svmc_watcher_end(svmc_watcher *watcher) {
    while (write((int)watcher->handles[1], "", 1) < 0 && errno == EINTR) continue;
}

bool svmc_watch(svmc_watcher *watcher, const svmc_socket *sockets, uint32_t count, double seconds,
                bool *ready) {
    struct pollfd watched[SVMC_PORT_SOCKETS * SINEW_VMC_MAX_PORTS + 1];
    for (uint32_t i = 0; i < count; i++) watched[i] = (struct pollfd){(int)sockets[i], POLLIN, 0};
    watched[count] = (struct pollfd){(int)watcher->handles[0], POLLIN, 0};
    bool failed = poll(watched, count + 1, seconds < 0 ? -1 : (int)ceil(seconds * 1000)) < 0;
    for (uint32_t i = 0; i < count; i++) ready[i] = failed || watched[i].revents;
    return !watched[count].revents;
}
