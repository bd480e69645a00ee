#include "game.h"

#include "footing.h"
#include "game_clips.h"

#include <math.h>
#include <stdlib.h>

const char *const game_clip_names[GAME_CLIPS] = {"walk",      "jog",     "run",     "busy_slow",
                                                 "busy_fast", "gesture", "additive"};

#define STATE_FADE 0.25
#define MONTAGE_LENGTH 1.0

/* The lowest spine bone that carries no leg, or else the bone that carries nearest to half. */
static int32_t find_upper_body(const subject *s) {
    int32_t count = (int32_t)s->bone_count, best = 0, best_miss = INT32_MAX;
    for (int32_t top = 0; top < count; top++) {
        int32_t carried = 0;
        bool legs = false;
        for (int32_t bone = top; bone < count; bone++) {
            if (!is_below(s, bone, top)) continue;
            carried++;
            legs |= mentions(s->bones[bone].name, "leg") || mentions(s->bones[bone].name, "thigh");
        }
        if (!legs && mentions(s->bones[top].name, "spine")) return top;
        if (abs(2 * carried - count) >= best_miss) continue;
        best_miss = abs(2 * carried - count);
        best = top;
    }
    return best;
}

static void add_mark(sinew_item *clip, const char *list, const char *name, double time) {
    sinew_item *mark = sinew_item_object(sinew_item_list(clip, list), NULL);
    sinew_item_set_text(mark, "name", name);
    sinew_item_set_number(mark, "time", time);
}

/* Each gait's feet fall at phases of its own, so that the markers have something to line up. */
static void describe_gait(sinew_item *clip, game_clip which, double duration) {
    const char *const feet[] = {"left", "right"};
    const double phases[] = {0.1 + 0.04 * (double)which, 0.62 + 0.02 * (double)which};
    for (int i = 0; i < 2; i++) {
        add_mark(clip, "markers", feet[i], phases[i] * duration);
        add_mark(clip, "notifies", "footstep", phases[i] * duration);
    }
    sinew_item_set_bool(clip, "root_motion", true);
}

static const source_clip *source_of(const subject *s, game_clip which) {
    return which == ADDITIVE ? &s->overlay : &s->sets[which / SET_SIZE].linear[which % SET_SIZE];
}

static void add_clip(game *g, sinew_builder *builder, const subject *s, game_clip which) {
    const source_clip *source = source_of(s, which);
    const char *name = game_clip_names[which];
    double speed = which < MONTAGE ? s->size * (1 + which % SET_SIZE) / 2 : 0;
    sinew_clip *clip = travelling_clip(s, source, name, speed);
    sinew_item *entry = sinew_builder_add_clip(builder, name, clip);
    sinew_clip_release(clip);

    g->shown[which] = source_clip_linearize(source);
    sinew_item_set_bool(entry, "loop", which != MONTAGE);
    if (which < MONTAGE) {
        describe_gait(entry, which, source->duration);
        pin_root(&g->shown[which], &s->bones[0].reference);
    } else if (which == ADDITIVE) {
        sinew_item_set_text(entry, "additive", name);
        subtract_first_pose(&g->shown[which]);
    }
}

static void add_state(sinew_item *machine, const char *name, game_clip first, game_clip last) {
    sinew_item *space = sinew_item_add_state(machine, name, "blend_space");
    sinew_item_set_text(space, "x", "speed");
    for (game_clip which = first; which <= last; which++) {
        sinew_item *sample = sinew_item_object(sinew_item_list(space, "samples"), NULL);
        sinew_item_set_text(sample, "clip", game_clip_names[which]);
        sinew_item_set_number(sample, "at", (double)(which - first) / (last - first));
    }
}

static void add_machine(sinew_item *top) {
    sinew_item *machine = sinew_item_node(sinew_item_object(top, "poses"), "gait", "state_machine");
    sinew_item_set_text(machine, "name", "main");
    sinew_item_set_text(machine, "start", "moving");
    add_state(machine, "moving", WALK, RUN);
    add_state(machine, "working", BUSY_SLOW, BUSY_FAST);
    sinew_item_add_transition(machine, "moving", "working", "busy", STATE_FADE);
    sinew_item_add_transition(machine, "working", "moving", "!busy", STATE_FADE);
}

/* A clip that is too short is slowed to fit. */
static void add_montage(sinew_item *top, double duration) {
    sinew_item *montage = sinew_item_object(sinew_item_object(top, "montages"), "gesture");
    sinew_item_set_text(montage, "slot", "upper");
    sinew_item *segment = sinew_item_object(sinew_item_list(montage, "segments"), NULL);
    sinew_item_set_text(segment, "clip", game_clip_names[MONTAGE]);
    sinew_item_set_number(segment, "end", fmin(duration, MONTAGE_LENGTH));
    sinew_item_set_number(segment, "rate", fmin(duration / MONTAGE_LENGTH, 1));
}

static void add_layers(sinew_item *parent, const char *key) {
    sinew_item *root = sinew_item_node(parent, key, "additive");
    sinew_item_set_number(root, "weight", ADDITIVE_WEIGHT);
    sinew_item_set_text(sinew_item_node(root, "add", "clip"), "clip", game_clip_names[ADDITIVE]);
    sinew_item *masked = sinew_item_node(root, "base", "layer");
    sinew_item_set_text(masked, "mask", "upper");
    sinew_item_set_text(sinew_item_node(masked, "base", "cached"), "pose", "gait");
    sinew_item *slot = sinew_item_node(masked, "over", "slot");
    sinew_item_set_text(slot, "name", "upper");
    sinew_item_set_text(sinew_item_node(slot, "input", "cached"), "pose", "gait");
}

game *game_create(const subject *s, bool places_feet) {
    game *g = new_array(1, sizeof *g);
    g->places_feet = places_feet;
    g->ground = terrain_for(s->size);
    uint64_t held = counting_allocator_held();
    int32_t upper_body = find_upper_body(s);
    g->masked = new_array(s->bone_count, sizeof *g->masked);
    for (uint32_t i = 0; i < s->bone_count; i++) g->masked[i] = is_below(s, (int32_t)i, upper_body);

    sinew_error error;
    sinew_model *model;
    sinew_builder *builder;
    require(sinew_model_create(&(sinew_model_desc){.mesh = s->mesh}, &model, &error), &error);
    require(sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &error), &error);
    sinew_item *top = sinew_builder_top(builder);
    sinew_builder_add_param(builder, "speed", SINEW_PARAM_FLOAT);
    sinew_builder_add_param(builder, "busy", SINEW_PARAM_BOOL);
    sinew_item_set_text(top, "motion_bone", s->bones[0].name);
    sinew_item_set_number(sinew_item_object(sinew_item_object(top, "masks"), "upper"),
                          s->bones[upper_body].name, 1);
    for (game_clip which = WALK; which < GAME_CLIPS; which++) add_clip(g, builder, s, which);
    add_machine(top);
    add_montage(top, g->shown[MONTAGE].duration);
    if (places_feet) {
        sinew_item *feet = sinew_item_node(top, "root", "foot_placement");
        footing_describe_legs(s, feet);
        add_layers(feet, "input");
    } else {
        add_layers(top, "root");
    }
    require(sinew_builder_finish(builder, NULL, NULL, &g->graph, &error), &error);
    sinew_builder_destroy(builder);
    sinew_model_release(model);
    g->bytes = counting_allocator_held() - held;
    return g;
}

void game_destroy(game *g) {
    for (game_clip which = WALK; which < GAME_CLIPS; which++) source_clip_free(&g->shown[which]);
    sinew_graph_release(g->graph);
    free_array(g->masked);
    free_array(g);
}
