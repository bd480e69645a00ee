/* All that the library needs beyond standard C: sockets, a thread, a clock and emptying a file. */
#ifndef SVMC_PLATFORM_H
#define SVMC_PLATFORM_H

#include "codec/support.h"

#include <stdio.h>

/* From an arbitrary start; never goes back. */
double svmc_seconds(void);

/* Gives 0 or an errno. A pipe or a device is left alone. */
int svmc_empty_file(FILE *file);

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
    double time; /* When it reached this machine, however much later it is read. */
    svmc_peer sender;
    uint32_t lost; /* By this socket so far. */
    uint8_t bytes[SVMC_MOST_BYTES + 1];
} svmc_datagram;

/* False if none is waiting. */
bool svmc_receive(svmc_socket socket, svmc_datagram *datagram);

sinew_result svmc_aim(const char *host, uint16_t port, svmc_socket *socket, svmc_peer *peer,
                      sinew_error *error);
sinew_result svmc_send(svmc_socket socket, const svmc_peer *peer, const void *bytes, size_t size,
                       sinew_error *error);

/* A thread, with a lock and a condition for those who share its data. */
typedef struct svmc_worker svmc_worker;

/* *out is set before the thread runs. */
sinew_result svmc_start(void (*run)(void *user), void *user, const sinew_allocator *allocator,
                        svmc_worker **out, sinew_error *error);
/* Makes svmc_watch false, waits for the thread, and frees it. */
void svmc_stop(svmc_worker *worker, const sinew_allocator *allocator);

/* Waits until a socket is ready, or for `seconds` unless that is negative. */
bool svmc_watch(svmc_worker *worker, const svmc_socket *sockets, uint32_t count, double seconds,
                bool *ready);

void svmc_lock(svmc_worker *worker);
void svmc_unlock(svmc_worker *worker);
void svmc_wake(svmc_worker *worker);
/* Lets go of the lock meanwhile, and may return early. */
void svmc_wait(svmc_worker *worker, double until);

#endif
