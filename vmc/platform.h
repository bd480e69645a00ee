/* Sockets, from sockets.c as far as the systems agree, and then from posix.c or windows.c. */
#ifndef SVMC_PLATFORM_H
#define SVMC_PLATFORM_H

#include "../os/os.h"
#include "codec/support.h"

typedef intptr_t svmc_socket;
#define SVMC_NO_SOCKET (-1)

/* A port has one for IPv4 and one for IPv6, or a single one. */
enum { SVMC_PORT_SOCKETS = 2 };

/* With no address it takes both loopbacks. A *port of 0 becomes the system's choice. */
sinew_result svmc_listen(const char *address, uint16_t *port,
                         svmc_socket sockets[SVMC_PORT_SOCKETS], sinew_error *error);
void svmc_close(svmc_socket socket);

typedef struct svmc_peer {
    uint64_t address[4];
    uint32_t size;
} svmc_peer;

void svmc_spell_peer(const svmc_peer *peer, char *text, size_t size);

typedef struct svmc_datagram {
    size_t size;
    double time; /* When it reached this machine, or on Windows when it was read. */
    svmc_peer sender;
    uint32_t lost; /* By this socket so far, where the system says. */
    uint8_t bytes[SVMC_MOST_BYTES + 1];
} svmc_datagram;

sinew_result svmc_aim(const char *host, uint16_t port, svmc_socket *socket, svmc_peer *peer,
                      sinew_error *error);
sinew_result svmc_send(svmc_socket socket, const svmc_peer *peer, const void *bytes, size_t size,
                       sinew_error *error);

/* The rest is each system's own. */

/* Before it is bound. */
void svmc_prepare_listener(svmc_socket socket);
bool svmc_port_is_taken(int problem);
/* For what getaddrinfo returns. */
sos_reason svmc_explain_lookup(int problem);

/* False if none is waiting. */
bool svmc_receive(svmc_socket socket, svmc_datagram *datagram);

/* A means for one thread to wait for sockets, and for another to end that. */
typedef struct svmc_watcher {
    intptr_t handles[2];
} svmc_watcher;

/* Gives 0 or the system's code. */
int svmc_watcher_open(svmc_watcher *watcher);
void svmc_watcher_close(svmc_watcher *watcher);
/* Makes svmc_watch false from now on. */
void svmc_watcher_end(svmc_watcher *watcher);

/* Waits until a socket may be ready, or for `seconds` unless that is negative. */
bool svmc_watch(svmc_watcher *watcher, const svmc_socket *sockets, uint32_t count, double seconds,
                bool *ready);

/* The path with links followed, for the caller to free. NULL if it is no regular file. */
char *svmc_regular_file(const char *path);

/* 0 if it is no regular file. */
uint64_t svmc_file_size(FILE *file);

/* Sends a regular file to the disk. Gives 0 or an errno. */
int svmc_flush(FILE *file);

/* Flushes `from`, which is open as `file`, to the disk first. Gives 0 or a code for sos_explain. */
int svmc_close_and_move(FILE *file, const char *from, const char *to);
void svmc_delete_file(const char *path);

#endif
