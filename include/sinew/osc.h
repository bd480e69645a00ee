/* libsinew_vmc: Open Sound Control 1.0 packets in memory. Nothing here allocates. */
#ifndef SINEW_OSC_H
#define SINEW_OSC_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of bundles within each other. */
#define SINEW_OSC_MAX_DEPTH 16

/* The time tag that means "at once". Others are NTP times. */
#define SINEW_OSC_NOW 1

/* The type's letter says which field holds the value. N, I, [ and ] have none. */
typedef struct sinew_osc_argument {
    char type;
    int64_t integer;   /* i and h; the bits of t, c, r and m; read as 1 for T. */
    double number;     /* f and d. */
    const char *text;  /* s and S. It may hold any byte but NUL. */
    const void *bytes; /* b, with its size. */
    size_t size;
    uint64_t reserved[2];
} sinew_osc_argument;

/* It points into its packet. */
typedef struct sinew_osc_message {
    const char *address;
    const char *types; /* A letter for each argument; "" if the sender gave none. */
    const void *data;  /* The arguments' bytes. */
    size_t size;
    uint64_t time_tag; /* Of the innermost bundle, or SINEW_OSC_NOW. */
    uint64_t reserved[3];
} sinew_osc_message;

typedef void (*sinew_osc_fn)(const sinew_osc_message *message, void *user);

/* Checks a whole packet, and only if it is sound, gives its messages in order, depth first.
 * `on_message` may be NULL. */
SINEW_API sinew_result sinew_osc_read(const void *bytes, size_t size, sinew_osc_fn on_message,
                                      void *user, sinew_error *error);

/* Takes the first argument off your copy of a message. False after the last, and at a type that
 * OSC does not define. */
SINEW_API bool sinew_osc_next(sinew_osc_message *rest, sinew_osc_argument *argument);

/* These write a packet and set *size, or give SINEW_ERROR_LIMIT if it does not fit. */
SINEW_API sinew_result sinew_osc_write_message(const char *address,
                                               const sinew_osc_argument *arguments, uint32_t count,
                                               void *bytes, size_t capacity, size_t *size,
                                               sinew_error *error);
/* An empty bundle. */
SINEW_API sinew_result sinew_osc_write_bundle(uint64_t time_tag, void *bytes, size_t capacity,
                                              size_t *size, sinew_error *error);
/* Adds a message or another bundle to a bundle of *size bytes. */
SINEW_API sinew_result sinew_osc_append(const void *packet, size_t packet_size, void *bundle,
                                        size_t capacity, size_t *size, sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
