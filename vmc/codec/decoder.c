/* The protocol marks no frames, so they are inferred. A root, a bone or an Apply opens one. It is
 * complete after a datagram with OK or T, before one of those three comes again, or on silence. */
#include "names.h"
#include "support.h"
#include "weights.h"

#include <math.h>

/* What an open frame has had: a bit for each bone, and these. */
#define HAD_ROOT (UINT64_C(1) << SINEW_HUMAN_BONES)
#define HAD_APPLY (HAD_ROOT << 1)

struct sinew_vmc_decoder {
    sinew_vmc_decoder_desc desc;
    sinew_allocator allocator;
    sinew_capture open, latest;
    svmc_weights weights;
    sinew_vmc_status status;
    uint64_t had, frame;
    double now, packet_time, part_time, frame_time;
    double mean_gap, jitter;
    svmc_dialect dialect;
    bool marked;
};

sinew_result sinew_vmc_decoder_create(const sinew_vmc_decoder_desc *desc, sinew_vmc_decoder **out,
                                      sinew_error *error) {
    static const sinew_vmc_decoder_desc defaults;
    REQUIRE(out, error);
    *out = NULL;
    if (!desc) desc = &defaults;
    REQUIRE_DESC(desc, error);
    sinew_vmc_decoder *d = sinew_allocate(desc->allocator, 1, sizeof *d);
    if (!d) return FAIL_MEMORY(error);
    d->desc = *desc;
    d->allocator = svmc_allocator(desc->allocator);
    sinew_vmc_decoder_reset(d);
    *out = d;
    return SINEW_OK;
}

void sinew_vmc_decoder_destroy(sinew_vmc_decoder *decoder) {
    if (decoder) svmc_free(decoder->allocator, decoder);
}

void sinew_vmc_decoder_reset(sinew_vmc_decoder *decoder) {
    sinew_vmc_decoder *d = decoder;
    memset(&d->open, 0, sizeof d->open);
    memset(&d->latest, 0, sizeof d->latest);
    d->weights.count = d->weights.custom_count = 0;
    d->status = (sinew_vmc_status){.silence = INFINITY};
    d->open.root_rotation = sinew_quat_identity();
    d->had = 0;
    d->now = -INFINITY;
    d->mean_gap = d->jitter = 0;
    d->dialect = (svmc_dialect){0};
}

/* Running means of the gap between frames and of its deviation. A pause says nothing of either. */
static void measure_gap(sinew_vmc_decoder *d, double gap) {
    if (gap >= SINEW_VMC_SILENCE) return;
    if (d->mean_gap == 0) d->mean_gap = gap;
    d->jitter += (fabs(gap - d->mean_gap) - d->jitter) / 8;
    d->mean_gap += (gap - d->mean_gap) / 8;
}

static void complete(sinew_vmc_decoder *d, double time) {
    if (!d->had) return;
    if (d->status.frames++) measure_gap(d, time - d->frame_time);
    d->frame_time = time;
    d->had = 0;
    d->open.frame = ++d->frame;
    d->open.age = d->now - time;
    d->open.interval = d->mean_gap + 2 * d->jitter;
    svmc_copy_capture(&d->latest, &d->open);
    if (d->desc.on_frame) d->desc.on_frame(&d->latest, d->part_time, d->desc.user);
}

static void begin_part(sinew_vmc_decoder *d, uint64_t part) {
    if (d->had & part) complete(d, d->now);
    d->had |= part;
    d->part_time = d->now;
}

static void take_root(sinew_vmc_decoder *d, const sinew_vmc_message *message) {
    begin_part(d, HAD_ROOT);
    d->open.root_position = message->as.root.pose.position;
    d->open.root_rotation = message->as.root.pose.rotation;
    d->status.root_scale = message->as.root.scale;
    d->status.root_offset = message->as.root.offset;
}

static void take_bone(sinew_vmc_decoder *d, const sinew_vmc_pose *pose) {
    int32_t bone = svmc_find_bone(&d->dialect, pose->name);
    if (bone != SINEW_NONE) {
        begin_part(d, UINT64_C(1) << bone);
        d->open.bones |= UINT64_C(1) << bone;
        d->open.positions[bone] = pose->position;
        d->open.rotations[bone] = pose->rotation;
    } else if (!svmc_same_in_any_case(pose->name, "LastBone")) { /* The end of Unity's enum. */
        d->status.unmatched_bones++;
        svmc_list_name(&d->status.unmatched_bone_names, pose->name);
    }
}

static void take(sinew_vmc_decoder *d, const sinew_vmc_message *message) {
    switch (message->kind) {
    case SINEW_VMC_ROOT:
        take_root(d, message);
        break;
    case SINEW_VMC_BONE:
        take_bone(d, &message->as.pose);
        break;
    case SINEW_VMC_EXPRESSION:
        d->status.waiting_weights++;
        d->status.dropped_names += !svmc_stage_weight(&d->weights, message->as.expression.name,
                                                      message->as.expression.weight, d->now);
        break;
    case SINEW_VMC_APPLY:
        begin_part(d, HAD_APPLY);
        svmc_apply_weights(&d->weights, &d->open);
        d->status.waiting_weights = 0;
        break;
    case SINEW_VMC_STATE:
        d->status.state = message->as.state;
        break;
    case SINEW_VMC_TIME:
        d->status.sender_time = message->as.time;
        break;
    default:
        break;
    }
}

static void on_osc(const sinew_osc_message *osc, void *user) {
    sinew_vmc_decoder *d = user;
    d->status.messages++;
    if (d->desc.on_osc) d->desc.on_osc(osc, d->desc.user);
    sinew_vmc_message message;
    sinew_result result = sinew_vmc_read(osc, &message, NULL);
    d->marked |= message.kind == SINEW_VMC_STATE || message.kind == SINEW_VMC_TIME;
    if (result == SINEW_ERROR_NOT_FOUND) {
        d->status.unknown_messages++;
        svmc_list_name(&d->status.unknown_addresses, osc->address);
    } else if (result) {
        d->status.bad_messages++;
    } else {
        take(d, &message);
        if (d->desc.on_message) d->desc.on_message(&message, d->desc.user);
    }
}

void sinew_vmc_decoder_advance(sinew_vmc_decoder *decoder, double time) {
    sinew_vmc_decoder *d = decoder;
    if (!isfinite(time) || time <= d->now) return;
    d->now = time;
    if (d->status.packets) d->status.silence = time - d->packet_time;
    if (d->status.frames) d->latest.age = time - d->frame_time;
    if (d->status.silence >= SINEW_VMC_SILENCE)
        complete(d, fmin(d->packet_time + SINEW_VMC_SILENCE, time));
}

sinew_result sinew_vmc_decoder_feed(sinew_vmc_decoder *decoder, const void *bytes, size_t size,
                                    double time, sinew_error *error) {
    REQUIRE(decoder, error);
    if (size) REQUIRE(bytes, error);
    if (!isfinite(time)) return FAIL(error, INVALID_ARGUMENT, "the time is not finite");
    sinew_vmc_decoder *d = decoder;
    sinew_vmc_decoder_advance(d, time);
    d->packet_time = d->now;
    d->status.silence = 0;
    d->status.packets++;
    d->status.bytes += size;
    d->marked = false;
    sinew_result result = sinew_osc_read(bytes, size, on_osc, d, error);
    d->status.bad_packets += result != SINEW_OK;
    if (d->marked) complete(d, d->now);
    return result;
}

const sinew_capture *sinew_vmc_decoder_capture(const sinew_vmc_decoder *decoder) {
    return &decoder->latest;
}

const sinew_vmc_status *sinew_vmc_decoder_status(const sinew_vmc_decoder *decoder) {
    return &decoder->status;
}
