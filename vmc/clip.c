/* A clip from a recording. Its frames would not fit in memory, so one pass finds the keys and a
 * second one poses them. */
#include "recording.h"

/* One datagram completes at most an earlier key and one of its own time. */
enum { AHEAD = 2 };

/* As for the other formats. */
enum { USUAL_KEY_LIMIT = 1 << 22, BASE_ALLOWANCE = 64 << 20, ALLOWANCE_PER_BYTE = 256 };

typedef struct conversion {
    const sinew_vmc_clip_desc *desc;
    const sinew_allocator *allocator;
    sinew_vmc_decoder *decoder;
    bool ended, full;

    /* Of frames that came together, the last is the key. */
    float *times;
    uint64_t *frames;
    uint32_t count, room;
    double start;

    uint32_t found;
    sinew_capture ahead[AHEAD];
} conversion;

static bool grow(conversion *c) {
    if (c->room > UINT32_MAX / 4) return false;
    uint32_t room = c->room ? 2 * c->room : 1024;
    uint64_t *frames = sinew_allocate(c->allocator, room, sizeof *c->frames + sizeof *c->times);
    if (!frames) return false;
    float *times = (float *)(frames + room);
    if (c->count) memcpy(frames, c->frames, c->count * sizeof *frames);
    if (c->count) memcpy(times, c->times, c->count * sizeof *times);
    sinew_free(c->allocator, c->frames);
    c->frames = frames;
    c->times = times;
    c->room = room;
    return true;
}

static void note_key(const sinew_capture *capture, double time, void *user) {
    conversion *c = user;
    if (c->count == 0) c->start = time;
    float key = (float)(time - c->start);
    if (c->count == 0 || key > c->times[c->count - 1]) {
        c->full = c->full || (c->count == c->room && !grow(c));
        if (c->full) return;
        c->times[c->count++] = key;
    }
    c->frames[c->count - 1] = capture->frame;
}

static void keep_key(const sinew_capture *capture, double time, void *user) {
    conversion *c = user;
    (void)time;
    if (c->found < c->count && capture->frame == c->frames[c->found])
        c->ahead[c->found++ % AHEAD] = *capture;
}

static sinew_result begin_pass(conversion *c,
                               void (*on_frame)(const sinew_capture *, double, void *),
                               sinew_error *error) {
    sinew_vmc_decoder_destroy(c->decoder);
    c->ended = false;
    sinew_vmc_decoder_desc decoder = {.on_frame = on_frame, .user = c, .allocator = c->allocator};
    TRY(sinew_vmc_decoder_create(&decoder, &c->decoder, error));
    return sinew_vmc_reader_rewind(c->desc->reader, error);
}

static sinew_result read_one(conversion *c, sinew_error *error) {
    sinew_vmc_record record;
    TRY(sinew_vmc_reader_next(c->desc->reader, &record, error));
    c->ended = !record.bytes;
    if (c->ended) {
        sinew_vmc_decoder_advance(c->decoder, record.time + 2 * SINEW_VMC_SILENCE);
    } else {
        sinew_vmc_decoder_feed(c->decoder, record.bytes, record.size, record.time, NULL);
    }
    return SINEW_OK;
}

static sinew_result pose_key(sinew_pose *pose, uint32_t key, void *user, sinew_error *error) {
    conversion *c = user;
    while (c->found <= key && !c->ended) TRY(read_one(c, error));
    if (c->found <= key)
        return FAIL(error, IO, "%s: it changed while it was read",
                    svmc_reader_path(c->desc->reader));
    TRY(sinew_humanoid_write(c->desc->humanoid, &c->ahead[key % AHEAD], c->desc->options, pose,
                             error));
    sinew_pose_apply_constraints(pose);
    return SINEW_OK;
}

/* The most that one key can take: any bone may turn, the human ones and the first may move, and any
 * curve may change. Pricing those that stay still too bounds the time that posing takes. */
static double key_bytes(const conversion *c) {
    const sinew_mesh *mesh = sinew_humanoid_mesh(c->desc->humanoid);
    return (double)sinew_mesh_bone_count(mesh) * sizeof(sinew_quat) +
           (double)sinew_mesh_curve_count(mesh) * sizeof(float) +
           (SINEW_HUMAN_BONES + 1.0) * sizeof(sinew_vec3) + sizeof *c->frames + sizeof *c->times;
}

static sinew_result check_limits(const conversion *c, sinew_error *error) {
    const sinew_vmc_clip_desc *desc = c->desc;
    unsigned long long keys = desc->key_limit ? desc->key_limit : USUAL_KEY_LIMIT;
    if (c->count > keys)
        return FAIL(error, LIMIT, "%s: it has more frames than the limit of %llu" SVMC_RAISE("key"),
                    svmc_reader_path(desc->reader), keys);
    if (!desc->memory_limit && !c->ended) return SINEW_OK;
    double allowed =
        desc->memory_limit
            ? (double)desc->memory_limit
            : BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * (double)svmc_reader_offset(desc->reader);
    if (c->count * key_bytes(c) <= allowed) return SINEW_OK;
    return FAIL(error, LIMIT,
                "%s: the file unpacks to more than the limit of %.4g MiB" SVMC_RAISE("memory"),
                svmc_reader_path(desc->reader), allowed / SVMC_MEBIBYTE);
}

static sinew_result convert(conversion *c, sinew_clip **out, sinew_error *error) {
    TRY(begin_pass(c, note_key, error));
    while (!c->ended) {
        TRY(read_one(c, error));
        if (c->full) return FAIL_MEMORY(error);
        TRY(check_limits(c, error));
    }
    if (c->count == 0)
        return FAIL(error, BAD_DATA, "%s: it holds no bones or expressions, in %llu datagrams",
                    svmc_reader_path(c->desc->reader),
                    (unsigned long long)sinew_vmc_decoder_status(c->decoder)->packets);
    TRY(begin_pass(c, keep_key, error));
    sinew_poses_desc poses = {.mesh = sinew_humanoid_mesh(c->desc->humanoid),
                              .name = c->desc->name ? c->desc->name : "capture",
                              .times = c->times,
                              .key_count = c->count,
                              .pose = pose_key,
                              .user = c};
    return sinew_clip_from_poses(&poses, out, error);
}

sinew_result sinew_vmc_clip_create(const sinew_vmc_clip_desc *desc, sinew_clip **out,
                                   sinew_error *error) {
    REQUIRE(out, error);
    *out = NULL;
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->reader, error);
    REQUIRE(desc->humanoid, error);
    const sinew_allocator *allocator = svmc_reader_allocator(desc->reader);
    conversion *c = sinew_allocate(allocator, 1, sizeof *c);
    if (!c) return FAIL_MEMORY(error);
    c->desc = desc;
    c->allocator = allocator;
    sinew_result result = convert(c, out, error);
    sinew_vmc_decoder_destroy(c->decoder);
    sinew_free(c->allocator, c->frames);
    sinew_free(allocator, c);
    return result;
}
