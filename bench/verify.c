#include "verify.h"

#include "limbs.h"
#include "recording.h"

#include <math.h>

/* As shares of the model's size. */
#define ROUNDING_TOLERANCE 2e-5
#define PROBE 0.05

#define SAME_TIME 1e-5

/* A clip's tolerance bounds the sum of its bones' errors along a chain, some of which cancel. A
 * blend bends the chain another way, so that they may not. */
#define BLENDED_ERROR_FACTOR 3

typedef struct scratch {
    void *output;
    reference_transform *locals;
    reference_matrix *expected, *actual;
    footing feet;
} scratch;

/* Unlike fmax, this does not drop a NaN. */
static double worse(double worst, double error) {
    return isnan(error) ? INFINITY : fmax(worst, error);
}

static double length(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static double bone_error(const reference_matrix *expected, const reference_matrix *actual,
                         double probe) {
    double worst = 0;
    for (int column = 0; column < 4; column++) {
        double axis[3], offset[3];
        for (int row = 0; row < 3; row++) axis[row] = expected->rows[row][column];
        double reach = column == 3 ? 0 : probe / fmax(length(axis), 1e-3);
        for (int row = 0; row < 3; row++)
            offset[row] = actual->rows[row][3] - expected->rows[row][3] +
                          reach * (actual->rows[row][column] - axis[row]);
        worst = worse(worst, length(offset));
    }
    return worst;
}

/* A clock that is as good as at the end of a loop may be at its start. */
static bool is_on_a_seam(const workload *w, uint32_t item) {
    for (uint32_t k = 0; w->layers && w->desc.playback == STEPPED && k < w->desc.inputs; k++) {
        double time = w->layers[(size_t)item * w->desc.inputs + k].time;
        if (fmin(time, w->set->source[k].duration - time) <= SAME_TIME) return true;
    }
    return false;
}

static reference_transform sample_layer(const workload *w, const layer *l, uint32_t bone,
                                        yardstick against) {
    return reference_sample(&w->game->shown[l->clip], bone, l->time, against.between_keys);
}

static bool expect_game_bone(const workload *w, const shot *s, uint32_t bone, yardstick against,
                             reference_transform *out) {
    reference_transform inputs[MAX_GAITS + 1];
    float weights[MAX_GAITS + 1], over = w->game->masked[bone] ? s->montage.weight : 0;
    uint32_t count = s->gait_count;
    for (uint32_t k = 0; k < count; k++) {
        inputs[k] = sample_layer(w, &s->gaits[k], bone, against);
        weights[k] = s->gaits[k].weight;
    }
    bool clear = reference_blend(inputs, weights, count, against.between_layers, out);
    if (over > 0) {
        if (!against.one_blend) {
            inputs[0] = *out;
            weights[0] = 1;
            count = 1;
        }
        for (uint32_t k = 0; k < count; k++) weights[k] *= 1 - over;
        if (over == 1) count = 0;
        inputs[count] = sample_layer(w, &s->montage, bone, against);
        weights[count] = over;
        clear &= reference_blend(inputs, weights, count + 1, against.between_layers, out);
    }
    reference_transform difference = sample_layer(w, &s->additive, bone, against);
    return reference_add(out, &difference, s->additive.weight) && clear;
}

static bool expect_game(const workload *w, uint32_t item, yardstick against, scratch *s) {
    const sinew_bone_set *kept = sinew_character_bones(w->recording->host.actors[item].character);
    bool clear = true;
    for (uint32_t bone = 0; bone < w->subject->bone_count; bone++) {
        if (kept &&
            sinew_compact_from_mesh(kept, (sinew_mesh_bone){(int32_t)bone}).index == SINEW_NONE)
            s->locals[bone] = reference_from_transform(&w->subject->bones[bone].reference);
        else
            clear &=
                expect_game_bone(w, &w->recording->shots[item], bone, against, &s->locals[bone]);
    }
    reference_to_model(w->subject->bones, w->subject->bone_count, s->locals, s->expected);
    return clear;
}

/* False if the item has no single right answer; see also reference_blend. */
static bool compute_expected(const workload *w, uint32_t item, yardstick against, scratch *s) {
    if (w->game) return expect_game(w, item, against, s);
    bool clear = !is_on_a_seam(w, item);
    for (uint32_t bone = 0; bone < w->subject->bone_count; bone++) {
        reference_transform inputs[MAX_INPUTS];
        float weights[MAX_INPUTS];
        for (uint32_t k = 0; k < w->desc.inputs; k++) {
            const layer *l = w->layers ? &w->layers[(size_t)item * w->desc.inputs + k] : NULL;
            weights[k] = l ? l->weight : w->weights[k];
            inputs[k] = l ? reference_sample(&against.clips[l->clip % SET_SIZE], bone, l->time,
                                             against.between_keys)
                          : reference_from_transform(&w->poses[k][bone]);
        }
        clear &= reference_blend(inputs, weights, w->desc.inputs, against.between_layers,
                                 &s->locals[bone]);
    }
    reference_to_model(w->subject->bones, w->subject->bone_count, s->locals, s->expected);
    return clear;
}

/* False if a rotation is not of unit length. */
static bool compute_actual(const workload *w, scratch *s) {
    uint32_t bone_count = w->subject->bone_count;
    if (w->desc.kind == TO_MODEL || w->desc.kind == CROWD || w->desc.kind == GAME) {
        const sinew_matrix *matrices = s->output;
        for (uint32_t i = 0; i < bone_count; i++)
            s->actual[i] = reference_from_matrix(&matrices[i]);
        return true;
    }
    const sinew_transform *locals = s->output;
    for (uint32_t i = 0; i < bone_count; i++) {
        sinew_quat q = locals[i].rotation;
        if (!(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-4f)) return false;
        s->locals[i] = reference_from_transform(&locals[i]);
    }
    reference_to_model(w->subject->bones, bone_count, s->locals, s->actual);
    return true;
}

static double worst_pose_error(const contender *who, void *job, const workload *w,
                               yardstick against, scratch *s) {
    uint32_t items = items_done_by(who, w), judged = 0;
    uint32_t distinct = w->layers ? items : w->desc.outputs;
    double worst = 0;
    /* Last first: those outputs are still as the timed frame left them. */
    for (uint32_t age = 0; age < distinct; age++) {
        uint32_t item = items - 1 - age;
        if (age >= w->desc.outputs) who->run(job, item, 1);
        who->read(job, item, s->output);
        if (!compute_actual(w, s)) return INFINITY;
        if (!compute_expected(w, item, against, s)) continue;
        judged++;
        if (w->desc.playback == UNEVEN) {
            footing_add(&s->feet, w, item, s->expected, s->actual);
            footing_adopt(w->subject, s->actual, s->expected);
        }
        for (uint32_t i = 0; i < w->subject->bone_count; i++)
            worst = worse(worst, bone_error(&s->expected[i], &s->actual[i], against.probe));
    }
    if (judged == 0) fail("every blend has rotations half a turn apart, so none can be checked");
    return worst;
}

static double distance(const double expected[3], sinew_vec3 actual) {
    double offset[3] = {actual.x - expected[0], actual.y - expected[1], actual.z - expected[2]};
    return length(offset);
}

static double worst_vertex_error(const contender *who, void *job, const workload *w, double probe) {
    const sinew_surface *surface = &w->surface;
    sinew_vec3 *vertices = new_array(surface->vertex_count, 2 * sizeof *vertices);
    who->read(job, 0, vertices);
    double worst = 0, position[3], normal[3];
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        reference_skin(surface, w->palette, i, surface->positions[i], 1, position);
        reference_skin(surface, w->palette, i, surface->normals[i], 0, normal);
        worst = worse(worst, distance(position, vertices[i]));
        worst = worse(worst, distance(normal, vertices[surface->vertex_count + i]) * probe /
                                 fmax(length(normal), 1e-3));
    }
    free_array(vertices);
    return worst;
}

static double worst_limb_error(const contender *who, void *job, const workload *w) {
    sinew_transform *solved = new_array(w->subject->bone_count, sizeof *solved);
    double worst = 0;
    for (uint32_t pose = 0; pose < w->limbs->count; pose++) {
        who->read(job, pose * LIMB_COUNT, solved);
        worst = worse(worst, limb_pose_error(w->limbs, pose, solved));
    }
    free_array(solved);
    return worst;
}

uint32_t items_done_by(const contender *who, const workload *w) {
    return who->item_limit && who->item_limit < w->desc.items ? who->item_limit : w->desc.items;
}

static double measure(const contender *who, void *job, const workload *w, yardstick against,
                      footing *feet) {
    if (w->desc.kind == LIMBS) return worst_limb_error(who, job, w);
    if (w->desc.kind == SKIN) return worst_vertex_error(who, job, w, against.probe);
    uint32_t count = w->subject->bone_count;
    scratch s = {new_array(count, sizeof(sinew_matrix)), new_array(count, sizeof *s.locals),
                 new_array(count, sizeof *s.expected), new_array(count, sizeof *s.actual), *feet};
    double worst = worst_pose_error(who, job, w, against, &s);
    free_array(s.output);
    free_array(s.locals);
    free_array(s.expected);
    free_array(s.actual);
    *feet = s.feet;
    return worst;
}

double worst_error(const contender *who, void *job, const workload *w, yardstick against) {
    return measure(who, job, w, against, &(footing){0});
}

static yardstick claimed_by(const contender *who, const workload *w) {
    return (yardstick){who->linear_keys_only ? w->set->linear : w->set->source, who->between_keys,
                       who->between_layers, PROBE * w->subject->size, who->one_blend};
}

footing footing_of(const contender *who, void *job, const workload *w) {
    footing feet = {0};
    measure(who, job, w, claimed_by(who, w), &feet);
    return feet;
}

bool output_is_right(const contender *who, void *job, const workload *w, const char *row) {
    double size = w->subject->size, allowed = ROUNDING_TOLERANCE * size;
    if (w->desc.kind == SAMPLE) allowed += who->sampling_tolerance * size;
    if (w->desc.kind == CROWD || w->desc.kind == GAME)
        allowed += who->sampling_tolerance * size * BLENDED_ERROR_FACTOR;
    if (w->desc.kind == LIMBS) allowed += who->reach_tolerance * size;
    if (w->game && who->results_are_right && !who->results_are_right(job)) {
        note("%s: %s's events or root motion are missing, or not as recorded", row, who->name);
        return false;
    }
    footing feet = {0};
    double error = measure(who, job, w, claimed_by(who, w), &feet);
    if (error <= allowed && w->desc.playback == UNEVEN && !footing_is_right(&feet, size)) {
        note("%s: %s's feet are not on the ground: %.3g from it on average, against %.3g with no "
             "placement, and up to %.3g under it",
             row, who->name, feet.placed / feet.feet, feet.unplaced / feet.feet, feet.deepest);
        return false;
    }
    if (error <= allowed) return true;
    note("%s: %s's output is wrong: %.3g from the reference, where %.3g is allowed", row, who->name,
         error, allowed);
    return false;
}
