/* A lone clip gives the same notifies and travel however its time is cut into steps, and both can
 * be worked out from its keys. To run other seeds: test_property_cuts FIRST COUNT. */
#include "generator.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Keys, notifies and starts are on a grid of this many seconds, so that steps can land on them. */
#define TICK 0.05

enum { MOST_TICKS = 24, MOST_NOTIFIES = 6, MOST_LAPS = 12, MOST_FIRED = 128 };

static uint64_t first_seed = 1, seed_count = 150;
static double worst_share; /* Of the tolerance. */

typedef enum form { PLAYER, CLIP_IN_SLOT, MONTAGE, FORMS } form;
typedef enum cutting { WHOLE, ON_THE_GRID, AT_60_HZ, ANYHOW, CUTTINGS } cutting;

/* A place on the ground. */
typedef struct spot {
    double x, z, yaw;
} spot;

typedef struct trial {
    rng r;
    sinew_mesh *mesh;
    sinew_clip *clip;
    bool loop, compressed;
    float rate;
    int32_t length, start, whole_ticks; /* It plays for half a tick more, to stop on no notify. */
    int32_t notifies[MOST_NOTIFIES];
    uint32_t notify_count;
    spot reference, keys[MOST_TICKS + 1];
} trial;

typedef struct outcome {
    char fired[MOST_FIRED]; /* A letter for each notify. */
    spot travel;
} outcome;

static spot then(spot a, spot b) {
    return (spot){a.x + b.x * cos(a.yaw) + b.z * sin(a.yaw),
                  a.z - b.x * sin(a.yaw) + b.z * cos(a.yaw), a.yaw + b.yaw};
}

static spot inverse(spot a) {
    return then((spot){0, 0, -a.yaw}, (spot){-a.x, -a.z, 0});
}

static spot spot_of(sinew_transform t) {
    return (spot){t.translation.x, t.translation.z, 2 * atan2f(t.rotation.y, t.rotation.w)};
}

/* The hips wander, bob and perhaps turn. */
static void make_clip(trial *t) {
    sinew_vec3 at = rng_vec3(&t->r, 0.3f), places[MOST_TICKS + 1];
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hips", 0, at.x, 1, at.z),
                          bone_at("head", 1, 0, 0.7f, 0.1f)};
    t->mesh = mesh_of(NULL, bones, COUNT(bones));
    t->reference = (spot){at.x, at.z, 0};
    sinew_quat turns[MOST_TICKS + 1];
    float turning = one_in(&t->r, 4) ? 0 : rng_between(&t->r, -0.4f, 0.4f), angle = 0;
    for (int32_t i = 0; i <= t->length; i++) {
        sinew_vec3 by = rng_vec3(&t->r, 0.03f);
        places[i] = at = (sinew_vec3){at.x + by.x, 1 + by.y, at.z + by.z + 0.07f};
        angle += turning * rng_between(&t->r, 0, 1);
        turns[i] = sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, angle);
        t->keys[i] = (spot){at.x, at.z, angle};
    }
    uint32_t count = (uint32_t)t->length + 1;
    sinew_track tracks[] = {
        track_of("hips", SINEW_CHANNEL_TRANSLATION, count, NULL, (float *)places),
        track_of("hips", SINEW_CHANNEL_ROTATION, count, NULL, (float *)turns)};
    tracks[0].frame_time = tracks[1].frame_time = TICK;
    t->clip = clip_of(t->mesh, tracks, COUNT(tracks));
    if (t->compressed) t->clip = compressed(t->clip, 0);
}

static void make_trial(trial *t, uint64_t seed) {
    static const float rates[] = {1, -1, 1, -1, 0.5f, -2, 3};
    *t = (trial){.r = {seed * UINT64_C(0x9e3779b97f4a7c15)}};
    rng *r = &t->r;
    t->loop = !one_in(r, 3);
    t->compressed = one_in(r, 2);
    t->rate = rates[rng_below(r, COUNT(rates))];
    uint32_t length = 2 + rng_below(r, MOST_TICKS - 1);
    t->length = (int32_t)length;
    t->start = one_in(r, 2) ? 0 : (int32_t)rng_below(r, length);
    if (t->rate < 0) t->start = t->length - t->start;
    t->whole_ticks = (int32_t)rng_below(r, length * (t->loop ? MOST_LAPS : 2));
    t->notify_count = 1 + rng_below(r, MOST_NOTIFIES);
    for (uint32_t i = 0; i < t->notify_count; i++)
        t->notifies[i] = (int32_t)(one_in(r, 3) ? length * rng_below(r, 2) : rng_below(r, length));
    make_clip(t);
}

/* Compression moves the hips a little, so there they are read from a pose. */
static spot motion_at(const trial *t, double ticks) {
    int32_t key = (int32_t)fmin(ticks, t->length - 1);
    spot a = t->keys[key], b = t->keys[key + 1];
    double f = ticks - key;
    spot hips = {a.x + f * (b.x - a.x), a.z + f * (b.z - a.z), a.yaw + f * (b.yaw - a.yaw)};
    if (t->compressed) hips = spot_of(local_of(pose_at(t->mesh, t->clip, ticks * TICK), "hips"));
    return then(hips, inverse(t->reference));
}

static void fire(const trial *t, int32_t tick, outcome *out) {
    for (uint32_t i = 0; i < t->notify_count; i++) {
        if (t->notifies[i] == tick) out->fired[strlen(out->fired)] = (char)('a' + i);
    }
}

/* Walks the grid, a tick at a time. */
static outcome work_out(const trial *t) {
    outcome out = {0};
    int32_t way = t->rate > 0 ? 1 : -1, end = way > 0 ? t->length : 0, at = t->start, from = at;
    double rest = 0.5 * way;
    fire(t, at, &out);
    for (int32_t i = 0; i < t->whole_ticks && rest != 0; i++) {
        fire(t, at += way, &out);
        if (at == end && !t->loop) rest = 0;
        if (at != end || !t->loop) continue;
        out.travel = then(out.travel, then(inverse(motion_at(t, from)), motion_at(t, end)));
        fire(t, at = from = t->length - end, &out);
    }
    out.travel = then(out.travel, then(inverse(motion_at(t, from)), motion_at(t, at + rest)));
    return out;
}

/* The clip in two ranges, and in two sections with another boundary. */
static void write_montage(trial *t, sinew_item *montage) {
    sinew_item_set_text(montage, "slot", "body");
    double seam = TICK * (1 + rng_below(&t->r, (uint32_t)t->length - 1));
    double boundary = TICK * (1 + rng_below(&t->r, (uint32_t)t->length - 1));
    for (uint32_t i = 0; i < 2; i++) {
        sinew_item *segment = sinew_item_object(sinew_item_list(montage, "segments"), NULL);
        sinew_item_set_text(segment, "clip", "lone");
        sinew_item_set_number(segment, i ? "start" : "end", seam);
        sinew_item *section = sinew_item_object(sinew_item_list(montage, "sections"), NULL);
        sinew_item_set_text(section, "name", numbered("part", i).text);
        sinew_item_set_number(section, "time", i * boundary);
        if (i && t->loop) sinew_item_set_text(section, "next", "part0");
    }
}

static sinew_graph *make_graph(trial *t, form f) {
    sinew_model *model;
    sinew_builder *builder;
    expect_ok(sinew_model_create(&(sinew_model_desc){.mesh = t->mesh}, &model, &last_error));
    expect_ok(sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &last_error));
    sinew_item *top = sinew_builder_top(builder),
               *clip = sinew_builder_add_clip(builder, "lone", t->clip);
    sinew_item_set_bool(clip, "loop", t->loop);
    sinew_item_set_bool(clip, "root_motion", true);
    for (uint32_t i = 0; i < t->notify_count; i++) {
        sinew_item *notify = sinew_item_object(sinew_item_list(clip, "notifies"), NULL);
        sinew_item_set_text(notify, "name", (char[]){(char)('a' + i), '\0'});
        sinew_item_set_number(notify, "time", TICK * t->notifies[i]);
    }
    sinew_item *root = sinew_item_node(top, "root", f == PLAYER ? "clip" : "slot");
    sinew_item_set_text(root, "name", "body");
    if (f == PLAYER) {
        sinew_item_set_text(root, "clip", "lone");
        sinew_item_set_number(root, "rate", t->rate);
        sinew_item_set_number(root, "start", TICK * t->start);
    }
    if (f == MONTAGE)
        write_montage(t, sinew_item_object(sinew_item_object(top, "montages"), "parts"));
    if (f != PLAYER && one_in(&t->r, 2)) sinew_item_set_text(top, "motion_mode", "montages");
    sinew_graph *graph;
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &graph, &last_error));
    sinew_builder_destroy(builder);
    sinew_model_release(model);
    return graph;
}

static double next_step(trial *t, cutting way, double done) {
    double tick = TICK / fabsf(t->rate);
    if (way != ANYHOW) return way == WHOLE ? INFINITY : way == ON_THE_GRID ? tick : 1 / 60.0;
    if (one_in(&t->r, 2)) return generate_step(&t->r);
    /* On to the grid, or just short of it or past it. */
    static const double misses[] = {0, 0, 1e-7, -1e-7, 8e-6, -8e-6, 1.5e-5, -1.5e-5};
    double goal = tick * (floor(done / tick) + 1 + rng_below(&t->r, 3));
    return fmax(0, goal - done + misses[rng_below(&t->r, COUNT(misses))]);
}

static outcome play(trial *t, const sinew_graph *graph, form f, cutting way) {
    sinew_world *world;
    sinew_character c;
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    sinew_character_desc desc = {.graph = graph, .max_events = 2 * MOST_FIRED};
    expect_ok(sinew_character_create(world, &desc, &c, &last_error));
    sinew_montage_options options = {.rate = t->rate,
                                     .start = TICK * t->start,
                                     .blend_in = SINEW_INSTANT,
                                     .hold = true,
                                     .loop = t->loop && f == CLIP_IN_SLOT};
    if (f != PLAYER)
        expect_ok(
            sinew_montage_play(c, f == MONTAGE ? "parts" : "lone", &options, NULL, &last_error));
    outcome out = {0};
    double total = (t->whole_ticks + 0.5) * TICK / fabsf(t->rate), done = 0;
    for (size_t count = 0; done < total;) {
        double dt = fmin(next_step(t, way, done), total - done);
        done = dt < total - done ? done + dt : total;
        expect_ok(sinew_world_step(world, dt, &last_error));
        for (sinew_event e; sinew_world_poll(world, &e);) {
            if (e.type == SINEW_EVENT_NOTIFY && count + 1 < MOST_FIRED)
                out.fired[count++] = e.name[0];
        }
        /* Motion that is left adds up. */
        if (way == ANYHOW && done < total && one_in(&t->r, 2)) continue;
        sinew_transform motion;
        expect_ok(sinew_character_take_motion(c, &motion, &last_error));
        expect_near(motion.translation.y, 0, 1e-6);
        out.travel = then(out.travel, spot_of(motion));
    }
    sinew_world_destroy(world);
    return out;
}

/* Times within 1e-5 s count as equal, so each lap may gain or lose that much travel and turning. */
static bool agrees(const trial *t, const outcome *got, const outcome *want) {
    double laps = 1 + (double)t->whole_ticks / t->length;
    double distance = hypot(got->travel.x - want->travel.x, got->travel.z - want->travel.z);
    double angle = fabs(remainder(got->travel.yaw - want->travel.yaw, 2 * SINEW_PI));
    double share = fmax(distance / 2e-4, angle / 1e-4) / laps;
    worst_share = fmax(worst_share, share);
    return strcmp(got->fired, want->fired) == 0 && share <= 1 && !isnan(distance + angle);
}

static void print_outcome(const char *label, const outcome *o) {
    fprintf(stderr, "  %s (%.6f, %.6f) turned %.6f, \"%s\"\n", label, o->travel.x, o->travel.z,
            o->travel.yaw, o->fired);
}

static uint32_t failures_of(uint64_t seed) {
    static const char *const forms[] = {"player", "clip in a slot", "montage"};
    static const char *const ways[] = {"whole", "on the grid", "at 60 Hz", "anyhow"};
    trial t;
    make_trial(&t, seed);
    outcome want = work_out(&t);
    uint32_t failures = 0;
    for (form f = PLAYER; f < FORMS; f++) {
        sinew_graph *graph = make_graph(&t, f);
        for (cutting way = WHOLE; way < CUTTINGS; way++) {
            outcome got = play(&t, graph, f, way);
            if (agrees(&t, &got, &want)) continue;
            fprintf(stderr, "seed %" PRIu64 ": %s, %s: %d.5 ticks from %d of %d at rate %g%s%s\n",
                    seed, forms[f], ways[way], t.whole_ticks, t.start, t.length, (double)t.rate,
                    t.loop ? ", looping" : "", t.compressed ? ", compressed" : "");
            print_outcome("got ", &got);
            print_outcome("want", &want);
            failures++;
        }
        sinew_graph_release(graph);
    }
    rigs_release(NULL);
    return failures;
}

static void cuts_change_neither_notifies_nor_travel(void **state) {
    (void)state;
    uint64_t failures = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
        failures += failures_of(seed);
    print_message("the worst travel used %.0f%% of the tolerance\n", 100 * worst_share);
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = strtoull(argv[1], NULL, 10);
        seed_count = strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {RIG_TEST(cuts_change_neither_notifies_nor_travel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
