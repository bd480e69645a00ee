/* libsinew_vmc: receiving and sending over UDP. The protocol has no authentication, so both stay on
 * this machine unless you give an address. */
#ifndef SINEW_VMC_UDP_H
#define SINEW_VMC_UDP_H

#include "live.h"
#include "vmc.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_VMC_PORT 39539           /* Where trackers send by default. */
#define SINEW_VMC_PERFORMER_PORT 39540 /* Where they listen. */
#define SINEW_VMC_MAX_PORTS 64

/* A thread with a decoder for each of its ports. Any number of threads may use one. */
typedef struct sinew_vmc_receiver sinew_vmc_receiver;

typedef struct sinew_vmc_arrival {
    double time;     /* Seconds after the receiver was created; of a frame, its last part's. */
    uint32_t index;  /* Among the receiver's ports. */
    char sender[68]; /* Such as "192.168.1.7:50123" or "[::1]:50123". */
    uint64_t reserved[4];
} sinew_vmc_arrival;

typedef struct sinew_vmc_receiver_desc {
    const uint16_t *ports; /* For a 0 the system picks one. With none: SINEW_VMC_PORT. */
    uint32_t port_count;

    /* Frames to keep for sinew_vmc_receiver_next, at 19 kB each. When it is full, the oldest is
     * dropped and counted. 0: no queue. */
    uint32_t queue_size;

    /* One of this machine's, "0.0.0.0" for all with IPv4, or "::" for all with IPv6 too. NULL: the
     * loopback addresses of both, as with "localhost". */
    const char *address;

    /* As a decoder's, and one for every datagram. They run on the receiver's thread, which reads
     * nothing meanwhile. They may read the receiver, but not wait for it or destroy it. */
    void (*on_frame)(const sinew_capture *capture, const sinew_vmc_arrival *arrival, void *user);
    void (*on_message)(const sinew_vmc_message *message, const sinew_vmc_arrival *arrival,
                       void *user);
    void (*on_osc)(const sinew_osc_message *message, const sinew_vmc_arrival *arrival, void *user);
    void (*on_packet)(const void *bytes, size_t size, const sinew_vmc_arrival *arrival, void *user);
    void *user;
    const sinew_allocator *allocator; /* It is used here alone. */
    uint64_t reserved[8];
} sinew_vmc_receiver_desc;

/* `desc` may be NULL. A port in use is SINEW_ERROR_IO. */
SINEW_API sinew_result sinew_vmc_receiver_create(const sinew_vmc_receiver_desc *desc,
                                                 sinew_vmc_receiver **out, sinew_error *error);
/* Waits for its thread, so no callback runs afterwards. */
SINEW_API void sinew_vmc_receiver_destroy(sinew_vmc_receiver *receiver);

/* The port at that place among its ports; 0 past the last. */
SINEW_API uint16_t sinew_vmc_receiver_port(const sinew_vmc_receiver *receiver, uint32_t index);

/* Copies a port's latest frame, whole, but leaves the unused expressions as they were. False, with
 * an empty capture, if there is none. */
SINEW_API bool sinew_vmc_receiver_latest(sinew_vmc_receiver *receiver, uint32_t index,
                                         sinew_capture *capture);

/* Gives that frame to a character's live source, which if NULL is "live". Call it before every
 * step. */
SINEW_API sinew_result sinew_vmc_receiver_feed(sinew_vmc_receiver *receiver, uint32_t index,
                                               sinew_character character, const char *source,
                                               sinew_error *error);

/* Takes the queue's oldest frame, of any port, waiting up to `wait` seconds for one. False if none
 * came, and at once if there is no queue. `arrival` may be NULL. */
SINEW_API bool sinew_vmc_receiver_next(sinew_vmc_receiver *receiver, double wait,
                                       sinew_capture *capture, sinew_vmc_arrival *arrival);

typedef struct sinew_vmc_port_status {
    sinew_vmc_status decoder;
    sinew_vmc_arrival last; /* Of the latest datagram; its sender is "" before the first. */
    uint64_t lost_frames;   /* Dropped from the full queue. */
    uint64_t lost_packets;  /* Dropped by the system for lack of room, if it tells: Linux does. */
    uint64_t reserved[8];
} sinew_vmc_port_status;

/* False, with zeros, past the last port. */
SINEW_API bool sinew_vmc_receiver_status(sinew_vmc_receiver *receiver, uint32_t index,
                                         sinew_vmc_port_status *status);

/* It belongs to one thread at a time. */
typedef struct sinew_vmc_sender sinew_vmc_sender;

typedef struct sinew_vmc_sender_desc {
    const char *host; /* An address, or a name, whose IPv4 address comes first. NULL: 127.0.0.1. */
    uint16_t port;    /* 0: SINEW_VMC_PORT. */
    const sinew_vmc_encode_options *encoding; /* Optional. It is copied. */
    const sinew_allocator *allocator;
    uint64_t reserved[6];
} sinew_vmc_sender_desc;

/* `desc` may be NULL. */
SINEW_API sinew_result sinew_vmc_sender_create(const sinew_vmc_sender_desc *desc,
                                               sinew_vmc_sender **out, sinew_error *error);
SINEW_API void sinew_vmc_sender_destroy(sinew_vmc_sender *sender);

/* A frame as sinew_vmc_encode writes it, one message, or any datagram. That nobody listens is no
 * error. */
SINEW_API sinew_result sinew_vmc_send(sinew_vmc_sender *sender, const sinew_capture *capture,
                                      double time, sinew_error *error);
SINEW_API sinew_result sinew_vmc_send_message(sinew_vmc_sender *sender,
                                              const sinew_vmc_message *message, sinew_error *error);
SINEW_API sinew_result sinew_vmc_send_bytes(sinew_vmc_sender *sender, const void *bytes,
                                            size_t size, sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
