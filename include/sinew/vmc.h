/* libsinew_vmc: between a VMC tracker's datagrams and captures. This part has no sockets, files or
 * clock, so it works wherever you can get the bytes. See also vmc_udp.h and vmc_recording.h. */
#ifndef SINEW_VMC_H
#define SINEW_VMC_H

#include "humanoid.h"
#include "vmc_message.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Seconds with no datagram after which an open frame is complete. */
#define SINEW_VMC_SILENCE 0.25

/* Puts one performer's messages together into frames. It belongs to one thread at a time, and
 * allocates only when it is created. */
typedef struct sinew_vmc_decoder sinew_vmc_decoder;

/* All are optional. The functions must not feed, advance, reset or destroy the decoder, and what
 * they are given lasts for the call. */
typedef struct sinew_vmc_decoder_desc {
    /* Every frame, as one datagram may complete several. `time` is when its last part came. */
    void (*on_frame)(const sinew_capture *capture, double time, void *user);
    /* Every sound message of the protocol. */
    void (*on_message)(const sinew_vmc_message *message, void *user);
    /* Every message of a sound packet, whatever its address. */
    sinew_osc_fn on_osc;
    void *user;
    const sinew_allocator *allocator;
    uint64_t reserved[8];
} sinew_vmc_decoder_desc;

/* `desc` may be NULL. */
SINEW_API sinew_result sinew_vmc_decoder_create(const sinew_vmc_decoder_desc *desc,
                                                sinew_vmc_decoder **out, sinew_error *error);
SINEW_API void sinew_vmc_decoder_destroy(sinew_vmc_decoder *decoder);

/* Forgets the pose, the names and the counts, as for a new performer. Frame numbers go on. */
SINEW_API void sinew_vmc_decoder_reset(sinew_vmc_decoder *decoder);

/* Takes one datagram. Times are seconds from any origin; an earlier one counts as the latest so
 * far. An error means that it was not sound OSC, and so was counted and dropped whole. */
SINEW_API sinew_result sinew_vmc_decoder_feed(sinew_vmc_decoder *decoder, const void *bytes,
                                              size_t size, double time, sinew_error *error);

/* Tells it the time when nothing has come, so that frames age and an open one can complete. */
SINEW_API void sinew_vmc_decoder_advance(sinew_vmc_decoder *decoder, double time);

/* The latest complete frame, or an empty capture before the first. It changes as you feed. */
SINEW_API const sinew_capture *sinew_vmc_decoder_capture(const sinew_vmc_decoder *decoder);

#define SINEW_VMC_LISTED_NAMES 16

/* The first few different ones, cut to fit. */
typedef struct sinew_vmc_names {
    uint32_t count;
    char names[SINEW_VMC_LISTED_NAMES][64];
} sinew_vmc_names;

typedef struct sinew_vmc_status {
    uint64_t packets, bytes, messages, frames;
    uint64_t bad_packets;      /* Dropped whole. */
    uint64_t bad_messages;     /* Of a known address; see sinew_vmc_read. */
    uint64_t unknown_messages; /* Of any other. */
    uint64_t unmatched_bones;  /* Messages that name no human bone. */
    uint64_t dropped_names;    /* Weights whose name is empty, too long or one too many. */
    uint64_t waiting_weights;  /* Those that have come since the last Blend/Apply. */
    double silence;            /* Seconds since the last packet; infinite before the first. */

    /* As last sent; 0 until then. */
    sinew_vmc_state state;
    double sender_time;
    sinew_vec3 root_scale, root_offset;

    sinew_vmc_names unmatched_bone_names, unknown_addresses;
    uint64_t reserved[16];
} sinew_vmc_status;

/* It too changes as you feed. */
SINEW_API const sinew_vmc_status *sinew_vmc_decoder_status(const sinew_vmc_decoder *decoder);

/* The most bytes that the protocol wants in a datagram. */
#define SINEW_VMC_DATAGRAM 1500

typedef sinew_result (*sinew_vmc_datagram_fn)(const void *bytes, size_t size, void *user,
                                              sinew_error *error);

typedef struct sinew_vmc_encode_options {
    /* From 256 to SINEW_VMC_DATAGRAM. 0: 1452, which Ethernet carries in one piece. */
    uint32_t datagram_size;
    bool new_names; /* VRM 1.0's names for thumbs and presets, not the 0.x ones of the protocol. */
    uint64_t reserved[6];
} sinew_vmc_encode_options;

/* Writes a frame as a few bundles: the root and bones, the expressions, and last OK and T, which is
 * `time`. It stops at the first error of `write`. `options` may be NULL. */
SINEW_API sinew_result sinew_vmc_encode(const sinew_capture *capture, double time,
                                        const sinew_vmc_encode_options *options,
                                        sinew_vmc_datagram_fn write, void *user,
                                        sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
