#include "subject.h"

#include <ctype.h>
#include <stdlib.h>

static const char *const set_names[STANDARD_SETS] = {"loco", "dense"};
static const char *const standard_clips[STANDARD_SETS][SET_SIZE] = {
    {"walk", "jog", "run"}, {"atlas_a", "atlas_b", "atlas_c"}};

typedef struct candidate {
    sinew_clip *exact;
    uint32_t index;
    int64_t moving_tracks, merit;
} candidate;

bool is_below(const subject *s, int32_t bone, int32_t top) {
    while (bone > top) bone = s->bones[bone].parent;
    return bone == top;
}

bool mentions(const char *text, const char *lower_case_word) {
    for (; *text; text++) {
        size_t i = 0;
        while (lower_case_word[i] && tolower((unsigned char)text[i]) == lower_case_word[i]) i++;
        if (!lower_case_word[i]) return true;
    }
    return false;
}

/* Dense wants the busiest clips. Loco wants gaits, and after them the quietest that move. */
static int64_t merit_for(set_id set, const candidate *c) {
    if (set == DENSE) return c->moving_tracks;
    for (int i = 0; i < SET_SIZE; i++)
        if (mentions(sinew_clip_name(c->exact), standard_clips[LOCO][i])) return 0;
    return -c->moving_tracks;
}

static int by_merit(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->merit != b->merit) return a->merit > b->merit ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static sinew_clip *exact_form(const sinew_clip *clip) {
    sinew_clip *exact;
    sinew_error error;
    require(sinew_clip_decompress(clip, &exact, &error), &error);
    return exact;
}

static uint32_t count_moving_tracks(const sinew_mesh *mesh, const sinew_clip *exact) {
    source_clip source = source_clip_read(mesh, exact);
    uint32_t count = 0;
    for (uint32_t i = 0; i < source.track_count; i++) {
        const source_track *track = &source.tracks[i];
        size_t first_value = track->interpolation == SINEW_INTERPOLATION_CUBIC ? track->width : 0;
        count += !source_track_holds(track, track->values + first_value);
    }
    source_clip_free(&source);
    return count;
}

static uint32_t find_candidates(const sinew_model *model, candidate *found) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        sinew_clip *exact = exact_form(sinew_model_clip(model, i));
        uint32_t moving = count_moving_tracks(sinew_model_mesh(model), exact);
        if (moving > 0 && sinew_clip_duration(exact) > 0 && !sinew_clip_get_info(exact).additive)
            found[count++] = (candidate){exact, i, moving, 0};
        else
            sinew_clip_release(exact);
    }
    return count;
}

static void pick_substitutes(const sinew_model *model, const char *name, set_id set,
                             sinew_clip *picked[SET_SIZE]) {
    candidate *candidates = new_array(sinew_model_clip_count(model), sizeof *candidates);
    uint32_t count = find_candidates(model, candidates);
    if (count == 0) fail("%s: no clip moves a bone, so there is nothing to time", name);
    for (uint32_t i = 0; i < count; i++) candidates[i].merit = merit_for(set, &candidates[i]);
    qsort(candidates, count, sizeof *candidates, by_merit);
    for (uint32_t i = 0; i < SET_SIZE; i++)
        picked[i] = sinew_clip_retain(candidates[i % count].exact);
    for (uint32_t i = 0; i < count; i++) sinew_clip_release(candidates[i].exact);
    free_array(candidates);
    note("%s lacks the standard clips, so %s is \"%s\", \"%s\" and \"%s\"", name, set_names[set],
         sinew_clip_name(picked[0]), sinew_clip_name(picked[1]), sinew_clip_name(picked[2]));
}

static bool pick_standard(const sinew_model *model, set_id set, sinew_clip *picked[SET_SIZE]) {
    const sinew_clip *clips[SET_SIZE];
    for (int i = 0; i < SET_SIZE; i++) {
        clips[i] = sinew_model_find_clip(model, standard_clips[set][i], NULL);
        if (!clips[i] || sinew_clip_duration(clips[i]) <= 0) return false;
    }
    for (int i = 0; i < SET_SIZE; i++) picked[i] = exact_form(clips[i]);
    return true;
}

/* 0.15 mm at 10 cm from each joint, or in proportion for a model that is not a person in metres. */
static sinew_compress_options compact_options(float size) {
    float metre = size > 1 && size < 4 ? 1 : size / 2;
    return (sinew_compress_options){
        .tolerance = 0.00015f * metre, .model_size = 2 * metre, .compact = true};
}

static clip_set create_set(const sinew_model *model, const char *name, const subject *s,
                           set_id id) {
    const sinew_mesh *mesh = sinew_model_mesh(model);
    sinew_compress_options options = {.model_size = sinew_mesh_size(mesh)};
    clip_set set;
    if (id >= COMPACT_LOCO) {
        options = compact_options(options.model_size);
        for (int i = 0; i < SET_SIZE; i++)
            set.exact[i] = sinew_clip_retain(s->sets[id - COMPACT_LOCO].exact[i]);
    } else if (!pick_standard(model, id, set.exact)) {
        pick_substitutes(model, name, id, set.exact);
    }
    for (int i = 0; i < SET_SIZE; i++) {
        sinew_error error;
        set.source[i] = source_clip_read(mesh, set.exact[i]);
        set.linear[i] = source_clip_linearize(&set.source[i]);
        require(sinew_clip_compress(set.exact[i], &options, &set.compressed[i], &error), &error);
    }
    return set;
}

static source_clip read_overlay(const sinew_model *model, const subject *s) {
    const sinew_clip *clip = sinew_model_find_clip(model, "crackhead", NULL);
    if (!clip || sinew_clip_duration(clip) <= 0 || sinew_clip_get_info(clip).additive)
        clip = s->sets[LOCO].exact[0];
    sinew_clip *exact = exact_form(clip);
    source_clip source = source_clip_read(s->mesh, exact), linear = source_clip_linearize(&source);
    source_clip_free(&source);
    sinew_clip_release(exact);
    return linear;
}

/* False too for a rig whose feet hang from its root, as IK targets do. */
static bool find_limbs(subject *s) {
    sinew_humanoid *body;
    if (sinew_humanoid_create(s->mesh, NULL, &body, NULL) != SINEW_OK) return false;
    const sinew_human_bone joints[2][3] = {
        {SINEW_HUMAN_UPPER_LEG, SINEW_HUMAN_LOWER_LEG, SINEW_HUMAN_FOOT},
        {SINEW_HUMAN_UPPER_ARM, SINEW_HUMAN_LOWER_ARM, SINEW_HUMAN_HAND}};
    bool joined = true;
    for (uint32_t i = 0; i < LIMB_COUNT; i++) {
        const sinew_human_bone *left = joints[i / 2], side = i % 2 * SINEW_HUMAN_RIGHT;
        limb *l = &s->limbs[i];
        *l = (limb){sinew_humanoid_bone(body, left[0] + side).index,
                    sinew_humanoid_bone(body, left[1] + side).index,
                    sinew_humanoid_bone(body, left[2] + side).index};
        joined &= is_below(s, l->end, l->middle) && is_below(s, l->middle, l->root);
    }
    sinew_humanoid_release(body);
    return joined;
}

subject subject_create(const sinew_model *model, const char *name) {
    subject s = {.mesh = sinew_mesh_retain(sinew_model_mesh(model))};
    s.size = sinew_mesh_size(s.mesh);
    s.bone_count = sinew_mesh_bone_count(s.mesh);
    s.bones = new_array(s.bone_count, sizeof *s.bones);
    for (uint32_t i = 0; i < s.bone_count; i++)
        s.bones[i] = sinew_mesh_get_bone(s.mesh, (sinew_mesh_bone){(int32_t)i});
    for (set_id id = LOCO; id < SET_COUNT; id++) s.sets[id] = create_set(model, name, &s, id);
    s.overlay = read_overlay(model, &s);
    s.humanoid = find_limbs(&s);
    return s;
}

void subject_destroy(subject *s) {
    for (clip_set *set = s->sets; set < s->sets + SET_COUNT; set++) {
        for (int i = 0; i < SET_SIZE; i++) {
            sinew_clip_release(set->exact[i]);
            sinew_clip_release(set->compressed[i]);
            source_clip_free(&set->source[i]);
            source_clip_free(&set->linear[i]);
        }
    }
    source_clip_free(&s->overlay);
    free_array(s->bones);
    sinew_mesh_release(s->mesh);
}
