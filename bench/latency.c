#include "latency.h"

#include "avatar_gaps.h"
#include "platform.h"

#include <sinew/vmc_udp.h>

#include <math.h>
#include <string.h>

enum { FRAMES_A_ROUND = 50, MOST_DATAGRAMS = 64 };
#define INTERVAL (1.0 / 240)
#define MOST_WAIT 5.0
#define TOLERANCE 1e-4

/* A frame, encoded before the clock starts. */
typedef struct datagrams {
    uint32_t count;
    size_t sizes[MOST_DATAGRAMS];
    uint8_t bytes[MOST_DATAGRAMS][SINEW_VMC_DATAGRAM];
} datagrams;

typedef struct studio {
    sinew_humanoid *humanoid;
    sinew_pose *pose; /* The performer's. */
    sinew_vmc_sender *sender;
    sinew_vmc_receiver *receiver;
    sinew_world *world;
    sinew_character character;
    sinew_capture capture;
    datagrams frame;
} studio;

static sinew_error error;

static sinew_graph *make_graph(const sinew_model *model) {
    static const char *const types[] = {"live_morphs", "live_bones"};
    sinew_builder *builder;
    sinew_graph *graph;
    require(sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &error), &error);
    sinew_item *at = sinew_item_node(sinew_builder_top(builder), "root", "avatar");
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        at = sinew_item_node(at, "input", types[i]);
        sinew_item_set_number(at, "latency", 0);
        sinew_item_set_number(at, "fade", 0);
    }
    sinew_item_set_text(at, "hips", "sent");
    require(sinew_builder_finish(builder, NULL, NULL, &graph, &error), &error);
    sinew_builder_destroy(builder);
    return graph;
}

static studio *open_studio(const avatar_bench *b) {
    studio *s = new_array(1, sizeof *s);
    const sinew_mesh *mesh = sinew_model_mesh(b->model);
    require(sinew_humanoid_create(mesh, NULL, &s->humanoid, &error), &error);
    require(sinew_pose_create(mesh, &s->pose, &error), &error);

    sinew_vmc_receiver_desc listening = {&(uint16_t){0}, 1, .queue_size = 4};
    require(sinew_vmc_receiver_create(&listening, &s->receiver, &error), &error);
    sinew_vmc_sender_desc sending = {.port = sinew_vmc_receiver_port(s->receiver, 0)};
    require(sinew_vmc_sender_create(&sending, &s->sender, &error), &error);

    sinew_graph *graph = make_graph(b->model);
    require(sinew_world_create(&(sinew_world_desc){.isa = b->isa}, &s->world, &error), &error);
    require(sinew_character_create(s->world, &(sinew_character_desc){.graph = graph}, &s->character,
                                   &error),
            &error);
    sinew_graph_release(graph);
    return s;
}

static void close_studio(studio *s) {
    sinew_world_destroy(s->world);
    sinew_vmc_sender_destroy(s->sender);
    sinew_vmc_receiver_destroy(s->receiver);
    sinew_pose_destroy(s->pose);
    sinew_humanoid_release(s->humanoid);
    free_array(s);
}

static sinew_result keep_datagram(const void *bytes, size_t size, void *user, sinew_error *unused) {
    (void)unused;
    datagrams *frame = user;
    if (frame->count == MOST_DATAGRAMS) fail("a frame has too many datagrams");
    memcpy(frame->bytes[frame->count], bytes, size);
    frame->sizes[frame->count++] = size;
    return SINEW_OK;
}

static void perform(studio *s, const sinew_clip *clip, double time) {
    require(sinew_pose_sample(s->pose, clip, fmod(time, sinew_clip_duration(clip)), &error),
            &error);
    require(sinew_humanoid_read(s->humanoid, s->pose, NULL, &s->capture, &error), &error);
    s->frame.count = 0;
    require(sinew_vmc_encode(&s->capture, time, NULL, keep_datagram, &s->frame, &error), &error);
}

/* Gives the nanoseconds, or NaN if the frame did not arrive exactly once. */
static double deliver(studio *s) {
    /* This wait paces the frames, and lets both threads fall asleep as they would in use. */
    if (sinew_vmc_receiver_next(s->receiver, INTERVAL, &s->capture, NULL)) return NAN;
    double began = wall_clock();
    for (uint32_t i = 0; i < s->frame.count; i++)
        require(sinew_vmc_send_bytes(s->sender, s->frame.bytes[i], s->frame.sizes[i], &error),
                &error);
    if (!sinew_vmc_receiver_next(s->receiver, MOST_WAIT, &s->capture, NULL)) return NAN;
    require(sinew_character_set_capture(s->character, "live", &s->capture, &error), &error);
    require(sinew_world_step(s->world, INTERVAL, &error), &error);
    return wall_clock() - began;
}

static bool shows_the_performer(const studio *s) {
    const sinew_mesh *mesh = sinew_pose_mesh(s->pose);
    sinew_matrix *matrices = new_array(sinew_mesh_bone_count(mesh), sizeof *matrices);
    float *weights = new_array(sinew_mesh_morph_count(mesh) + 1, sizeof *weights);
    sinew_pose_apply_constraints(s->pose);
    sinew_pose_to_model(s->pose, matrices);
    sinew_pose_morph_weights(s->pose, weights);
    pose_gaps worst = avatar_gaps(s->character, matrices, weights);
    free_array(weights);
    free_array(matrices);
    return worst.bones <= TOLERANCE && worst.morphs <= TOLERANCE;
}

bool live_latency(avatar_bench *b, const char *name) {
    const sinew_clip *clip = sinew_model_clip(b->model, sinew_model_clip_count(b->model) - 1);
    size_t count = (size_t)b->rounds * FRAMES_A_ROUND;
    double *times = new_array(count, sizeof *times);
    studio *s = open_studio(b);
    bool right = true;
    for (size_t i = 0; right && i < count; i++) {
        perform(s, clip, (double)i * INTERVAL);
        times[i] = deliver(s);
        right = !isnan(times[i]) && shows_the_performer(s);
        if (!right)
            note("%s: frame %zu %s", name, i,
                 isnan(times[i]) ? "did not arrive exactly once" : "gave the wrong pose");
    }
    if (right) {
        size_t median = count / 2, slow = (count * 99 - 1) / 100;
        sort_numbers(times, count);
        report_begin(&b->report, name);
        report_value(&b->report, "median_us", "microseconds, median", times[median] / 1000);
        report_value(&b->report, "p99_us", "  99th percentile", times[slow] / 1000);
        report_value(&b->report, "frames", NULL, (double)count);
        report_value(&b->report, "datagrams", "datagrams a frame", s->frame.count);
        report_end(&b->report);
    }
    close_studio(s);
    free_array(times);
    return right;
}
