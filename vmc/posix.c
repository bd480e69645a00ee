/* Sockets' time stamps are not in POSIX itself. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include "platform.h"

#include <sinew/vmc_udp.h>

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Asked for, so that a stall loses nothing. The system may grant less. */
enum { BUFFER_BYTES = 4 << 20 };

_Static_assert(sizeof(struct sockaddr_in6) <= sizeof((svmc_peer *)0)->address, "a peer fits");

static double seconds_of(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double svmc_seconds(void) {
    return seconds_of(CLOCK_MONOTONIC);
}

int svmc_empty_file(FILE *file) {
    struct stat status;
    if (fstat(fileno(file), &status)) return errno;
    return S_ISREG(status.st_mode) && ftruncate(fileno(file), 0) ? errno : 0;
}

static struct sockaddr *address_of(const svmc_peer *peer) {
    return (struct sockaddr *)peer->address;
}

static int family_of(const svmc_peer *peer) {
    return peer->size == sizeof(struct sockaddr_in6) ? AF_INET6 : AF_INET;
}

/* The port lies at the same place in both families. */
static uint16_t port_of(const svmc_peer *peer) {
    struct sockaddr_in address;
    memcpy(&address, peer->address, sizeof address);
    return ntohs(address.sin_port);
}

void svmc_spell_peer(const svmc_peer *peer, char *text, size_t size) {
    char host[NI_MAXHOST] = "?";
    getnameinfo(address_of(peer), peer->size, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    const char *own = host + (strncmp(host, "::ffff:", 7) == 0 && strchr(host, '.') ? 7 : 0);
    snprintf(text, size, strchr(own, ':') ? "[%.58s]:%u" : "%.58s:%u", own, port_of(peer));
}

/* Most trackers speak IPv4 alone, so a name's IPv4 address wins. */
static sinew_result resolve(const char *host, uint16_t port, int flags, svmc_peer *peer,
                            sinew_error *error) {
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo *found, hints = {.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
    int problem = getaddrinfo(host, service, &hints, &found);
    if (problem && flags)
        return FAIL(error, INVALID_ARGUMENT, "\"%s\" is no IPv4 or IPv6 address", host);
    if (problem) return FAIL(error, NOT_FOUND, "host \"%s\": %s", host, gai_strerror(problem));
    const struct addrinfo *best = found;
    while (best->ai_family != AF_INET && best->ai_next) best = best->ai_next;
    if (best->ai_family != AF_INET) best = found;
    *peer = (svmc_peer){.size = best->ai_addrlen};
    memcpy(peer->address, best->ai_addr, best->ai_addrlen);
    freeaddrinfo(found);
    return SINEW_OK;
}

static int open_socket(const svmc_peer *peer) {
    int opened = socket(family_of(peer), SOCK_DGRAM, 0);
    if (opened >= 0) fcntl(opened, F_SETFD, FD_CLOEXEC);
    return opened;
}

void svmc_close(svmc_socket socket) {
    if (socket != SVMC_NO_SOCKET) close((int)socket);
}

static void set_option(int socket, int level, int option, int value) {
    setsockopt(socket, level, option, &value, sizeof value);
}

/* Gives 0 or an errno. Without SO_REUSEADDR, a second listener fails rather than steals packets. */
static int bind_socket(svmc_peer *peer, svmc_socket *out) {
    int own = open_socket(peer);
    if (own < 0) return errno;
    fcntl(own, F_SETFL, O_NONBLOCK);
    if (family_of(peer) == AF_INET6) set_option(own, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    set_option(own, SOL_SOCKET, SO_RCVBUF, BUFFER_BYTES);
    set_option(own, SOL_SOCKET, SO_TIMESTAMP, 1);
#ifdef SO_RXQ_OVFL
    set_option(own, SOL_SOCKET, SO_RXQ_OVFL, 1);
#endif
    socklen_t size = peer->size;
    if (bind(own, address_of(peer), size) || getsockname(own, address_of(peer), &size)) {
        int problem = errno;
        close(own);
        return problem;
    }
    *out = own;
    return 0;
}

static sinew_result explain(const svmc_peer *peer, const char *doing, int problem,
                            sinew_error *error) {
    char place[80];
    svmc_spell_peer(peer, place, sizeof place);
    return FAIL(error, IO, "cannot %s %s: %s", doing, place,
                problem == EADDRINUSE ? "the port is in use. Close the other program that listens "
                                        "there, or choose another port here and in the tracker"
                : problem == EADDRNOTAVAIL ? "this machine has no such address"
                                           : strerror(problem));
}

sinew_result svmc_listen(const char *address, uint16_t *port,
                         svmc_socket sockets[SVMC_PORT_SOCKETS], sinew_error *error) {
    if (address && strcmp(address, "localhost") == 0) address = NULL;
    for (int tries = *port ? 1 : 16;;) {
        svmc_peer first, second;
        TRY(resolve(address ? address : "127.0.0.1", *port, AI_NUMERICHOST, &first, error));
        int problem = bind_socket(&first, &sockets[0]);
        if (problem) return explain(&first, "listen on", problem, error);

        /* A machine with no IPv6 is fine, but another listener there would split the packets. */
        if (address || resolve("::1", port_of(&first), AI_NUMERICHOST, &second, NULL) ||
            bind_socket(&second, &sockets[1]) != EADDRINUSE) {
            *port = port_of(&first);
            return SINEW_OK;
        }
        svmc_close(sockets[0]);
        sockets[0] = SVMC_NO_SOCKET;
        if (--tries == 0) return explain(&second, "listen on", EADDRINUSE, error);
    }
}

static void read_note(const struct cmsghdr *note, svmc_datagram *datagram) {
    if (note->cmsg_level != SOL_SOCKET) return;
    if (note->cmsg_type == SCM_TIMESTAMP) {
        /* The stamp is by the wall clock, which may have been set since. */
        struct timeval stamp;
        memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
        double waited =
            seconds_of(CLOCK_REALTIME) - (double)stamp.tv_sec - (double)stamp.tv_usec * 1e-6;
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
    datagram->time = svmc_seconds();
    datagram->lost = 0;
    for (struct cmsghdr *note = CMSG_FIRSTHDR(&header); note; note = CMSG_NXTHDR(&header, note))
        read_note(note, datagram);
    return true;
}

/* The socket stays unconnected, as a connected one fails while nobody listens. */
sinew_result svmc_aim(const char *host, uint16_t port, svmc_socket *socket, svmc_peer *peer,
                      sinew_error *error) {
    TRY(resolve(host, port, 0, peer, error));
    *socket = open_socket(peer);
    return *socket < 0 ? explain(peer, "send to", errno, error) : SINEW_OK;
}

sinew_result svmc_send(svmc_socket socket, const svmc_peer *peer, const void *bytes, size_t size,
                       sinew_error *error) {
    while (sendto((int)socket, bytes, size, 0, address_of(peer), peer->size) < 0) {
        if (errno != EINTR) return explain(peer, "send to", errno, error);
    }
    return SINEW_OK;
}

struct svmc_worker {
    void (*run)(void *user);
    void *user;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int pipe[2]; /* A byte in it ends the watch. */
};

static void *run_worker(void *user) {
    svmc_worker *worker = user;
    worker->run(worker->user);
    return NULL;
}

static void free_worker(svmc_worker *worker, const sinew_allocator *allocator) {
    svmc_close(worker->pipe[0]);
    svmc_close(worker->pipe[1]);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    sinew_free(allocator, worker);
}

/* The host's signals are for the host's threads. */
static int start_thread(svmc_worker *worker) {
    if (pipe(worker->pipe)) return errno;
    for (int i = 0; i < 2; i++) fcntl(worker->pipe[i], F_SETFD, FD_CLOEXEC);
    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < LENGTH_OF(faults); i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int problem = pthread_create(&worker->thread, NULL, run_worker, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return problem;
}

sinew_result svmc_start(void (*run)(void *user), void *user, const sinew_allocator *allocator,
                        svmc_worker **out, sinew_error *error) {
    svmc_worker *worker = *out = sinew_allocate(allocator, 1, sizeof *worker);
    if (!worker) return FAIL(error, OUT_OF_MEMORY, "out of memory");
    *worker = (svmc_worker){run, user, .pipe = {-1, -1}};
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);
    int problem = start_thread(worker);
    if (!problem) return SINEW_OK;
    free_worker(worker, allocator);
    *out = NULL;
    return FAIL(error, IO, "cannot start the receiver's thread: %s", strerror(problem));
}

void svmc_stop(svmc_worker *worker, const sinew_allocator *allocator) {
    if (!worker) return;
    while (write(worker->pipe[1], "", 1) < 0 && errno == EINTR) continue;
    pthread_join(worker->thread, NULL);
    free_worker(worker, allocator);
}

bool svmc_watch(svmc_worker *worker, const svmc_socket *sockets, uint32_t count, double seconds,
                bool *ready) {
    struct pollfd watched[SVMC_PORT_SOCKETS * SINEW_VMC_MAX_PORTS + 1];
    for (uint32_t i = 0; i < count; i++) watched[i] = (struct pollfd){(int)sockets[i], POLLIN, 0};
    watched[count] = (struct pollfd){worker->pipe[0], POLLIN, 0};
    bool failed = poll(watched, count + 1, seconds < 0 ? -1 : (int)ceil(seconds * 1000)) < 0;
    for (uint32_t i = 0; i < count; i++) ready[i] = failed || watched[i].revents;
    return !watched[count].revents;
}

void svmc_lock(svmc_worker *worker) {
    pthread_mutex_lock(&worker->lock);
}

void svmc_unlock(svmc_worker *worker) {
    pthread_mutex_unlock(&worker->lock);
}

void svmc_wake(svmc_worker *worker) {
    pthread_cond_broadcast(&worker->changed);
}

/* Not every system lets a condition use the steady clock, so the wait is kept short. */
void svmc_wait(svmc_worker *worker, double until) {
    double end = seconds_of(CLOCK_REALTIME) + fmin(until - svmc_seconds(), 1);
    struct timespec deadline = {(time_t)end, (long)((end - floor(end)) * 1e9)};
    pthread_cond_timedwait(&worker->changed, &worker->lock, &deadline);
}
