#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include "../os/sockets.h"
#include "platform.h"

/* Asked for, so that a stall loses nothing. The system may grant less. */
enum { BUFFER_BYTES = 4 << 20 };

_Static_assert(sizeof(struct sockaddr_in6) <= sizeof((svmc_peer *)0)->address, "a peer fits");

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
    getnameinfo(address_of(peer), (socklen_t)peer->size, host, sizeof host, NULL, 0,
                NI_NUMERICHOST);
    const char *own = host + (strncmp(host, "::ffff:", 7) == 0 && strchr(host, '.') ? 7 : 0);
    snprintf(text, size, strchr(own, ':') ? "[%.58s]:%u" : "%.58s:%u", own, port_of(peer));
}

/* Most trackers speak IPv4 alone, so a name's IPv4 address wins. */
static sinew_result resolve(const char *host, uint16_t port, int flags, svmc_peer *peer,
                            sinew_error *error) {
    sos_sockets_start();
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo *found, hints = {.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
    int problem = getaddrinfo(host, service, &hints, &found);
    if (problem && flags)
        return FAIL(error, INVALID_ARGUMENT, "\"%s\" is no IPv4 or IPv6 address", host);
    if (problem)
        return FAIL(error, NOT_FOUND, "host \"%s\": %s", host, svmc_explain_lookup(problem).text);
    const struct addrinfo *best = found;
    while (best->ai_family != AF_INET && best->ai_next) best = best->ai_next;
    if (best->ai_family != AF_INET) best = found;
    *peer = (svmc_peer){.size = (uint32_t)best->ai_addrlen};
    memcpy(peer->address, best->ai_addr, best->ai_addrlen);
    freeaddrinfo(found);
    return SINEW_OK;
}

void svmc_close(svmc_socket socket) {
    if (socket != SVMC_NO_SOCKET) sos_socket_close(socket);
}

/* Gives 0 or the system's code. Without SO_REUSEADDR, a second listener fails rather than steals
 * packets. */
static int bind_socket(svmc_peer *peer, svmc_socket *out) {
    svmc_socket own = sos_socket_open(family_of(peer), SOCK_DGRAM);
    if (own == SVMC_NO_SOCKET) return sos_socket_error();
    if (family_of(peer) == AF_INET6) sos_socket_set(own, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    sos_socket_set(own, SOL_SOCKET, SO_RCVBUF, BUFFER_BYTES);
    svmc_prepare_listener(own);
    socklen_t size = (socklen_t)peer->size;
    if (bind((sos_socket)own, address_of(peer), size) ||
        getsockname((sos_socket)own, address_of(peer), &size)) {
        int problem = sos_socket_error();
        sos_socket_close(own);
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
                svmc_port_is_taken(problem)
                    ? "the port is in use. Close the other program that listens "
                      "there, or choose another port here and in the tracker"
                : problem == SOS_SOCKET_ERROR(EADDRNOTAVAIL) ? "this machine has no such address"
                                                             : sos_explain(problem).text);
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
            !svmc_port_is_taken(problem = bind_socket(&second, &sockets[1]))) {
            *port = port_of(&first);
            return SINEW_OK;
        }
        svmc_close(sockets[0]);
        sockets[0] = SVMC_NO_SOCKET;
        if (--tries == 0) return explain(&second, "listen on", problem, error);
    }
}

/* The socket stays unconnected, as a connected one fails while nobody listens. */
sinew_result svmc_aim(const char *host, uint16_t port, svmc_socket *socket, svmc_peer *peer,
                      sinew_error *error) {
    TRY(resolve(host, port, 0, peer, error));
    *socket = sos_socket_open(family_of(peer), SOCK_DGRAM);
    return *socket < 0 ? explain(peer, "send to", sos_socket_error(), error) : SINEW_OK;
}

sinew_result svmc_send(svmc_socket socket, const svmc_peer *peer, const void *bytes, size_t size,
                       sinew_error *error) {
    while (sendto((sos_socket)socket, bytes, (sos_transfer_size)size, 0, address_of(peer),
                  (socklen_t)peer->size) < 0) {
        int problem = sos_socket_error();
        if (problem != SOS_SOCKET_ERROR(EINTR)) return explain(peer, "send to", problem, error);
    }
    return SINEW_OK;
}
