#include "ik/sole.h"

/* The reference pose, seen from under the ankle. */
typedef struct fitting {
    sinew_transform foot, toes;
    sinew_vec3 origin, heading, left;
    sn_shoe *shoe;
} fitting;

/* The child that is furthest ahead, if any is. */
static sinew_skeleton_bone find_toes(const sinew_mesh *mesh, int32_t foot, sinew_vec3 forward) {
    sn_rig rig = sn_resting_rig(mesh);
    sinew_skeleton_bone toes = {SINEW_NONE};
    double furthest = sn_dot(sn_model_frame(rig, foot).translation, forward);
    for (uint32_t i = 0; i < mesh->bones.count; i++) {
        int32_t bone = mesh->binding.to_skeleton[i];
        if (sn_parent_in(rig, bone) != foot) continue;
        double ahead = sn_dot(sn_model_frame(rig, bone).translation, forward);
        if (ahead > furthest) toes.index = bone;
        furthest = sn_max(furthest, ahead);
    }
    return toes;
}

static void add_point(const fitting *f, sinew_vec3 place, float on_toes) {
    sn_shoe *shoe = f->shoe;
    if (shoe->toes.index == SINEW_NONE) on_toes = 0;
    sinew_vec3 a = sn_by(sn_offset_into(&f->foot, sn_subtract(place, f->foot.translation)),
                         1 - on_toes),
               b = sn_by(sn_offset_into(&f->toes, sn_subtract(place, f->toes.translation)),
                         on_toes),
               offset = sn_subtract(place, f->origin);
    const float values[SN_SHOE_ROWS] = {a.x,
                                        a.y,
                                        a.z,
                                        b.x,
                                        b.y,
                                        b.z,
                                        on_toes,
                                        sn_dot_float(offset, f->left),
                                        sn_dot_float(offset, f->heading)};
    for (uint32_t i = 0; i < shoe->count; i++) {
        int same = 0;
        while (same < SN_SHOE_ROWS && shoe->rows[same][i] == values[same]) same++;
        if (same == SN_SHOE_ROWS) return;
    }
    for (int row = 0; row < SN_SHOE_ROWS; row++) shoe->rows[row][shoe->count] = values[row];
    shoe->count++;
}

enum { ON_FOOT, ON_BOTH, ON_TOES };

/* Of the heel, the ball and the toes: the degrees by which each tips forward as it bears weight. */
static const struct {
    uint8_t part;
    int8_t degrees;
} tips[SN_SHOE_POINTS / 2] = {{ON_FOOT, -65}, {ON_FOOT, -32}, {ON_FOOT, -16}, {ON_FOOT, -4},
                              {ON_FOOT, 4},   {ON_FOOT, 35},  {ON_BOTH, 2},   {ON_BOTH, 30},
                              {ON_TOES, -2},  {ON_TOES, 8},   {ON_TOES, 30},  {ON_TOES, 70}};

/* For each, the point that is lowest with the foot leaning a little to either side. */
static void add_skin(const fitting *f, const sinew_humanoid *h, uint32_t side, sn_bearing ends[2]) {
    for (int i = 0; i < SN_SHOE_POINTS; i++) {
        int pair = i / 2;
        sinew_vec3 down =
            sn_rotate(sinew_quat_from_axis_angle(f->left, -tips[pair].degrees * SINEW_PI / 180),
                      sn_moved((sinew_vec3){0, -1, 0}, f->left, i % 2 ? 0.04f : -0.04f));
        const sn_sole *lowest = NULL;
        for (const sn_sole *point = h->soles; point < h->soles + h->sole_count; point++) {
            float on_toes = point->weights[2];
            if (point->side != side || (on_toes >= 0.1f) + (on_toes >= 0.9f) != tips[pair].part)
                continue;
            if (!lowest ||
                sn_dot(sn_rotate(h->facing, sn_subtract(point->place, lowest->place)), down) > 0)
                lowest = point;
            sinew_vec3 offset = sn_subtract(sn_rotate(h->facing, point->place), f->origin);
            float x = sn_dot_float(offset, f->left), z = sn_dot_float(offset, f->heading);
            ends[0] = (sn_bearing){(float)sn_min(ends[0].x, x), (float)sn_min(ends[0].z, z)};
            ends[1] = (sn_bearing){(float)sn_max(ends[1].x, x), (float)sn_max(ends[1].z, z)};
        }
        if (lowest)
            add_point(f, sn_rotate(h->facing, sn_moved(lowest->place, SN_UP, h->sole_drop)),
                      lowest->weights[2]);
    }
}

/* A humanoid with no skin has at most two points for a foot. */
static bool has_skin(const sn_shoe_desc *desc) {
    return desc->humanoid && desc->humanoid->sole_count > 4 && desc->leg->heel == 0 &&
           desc->leg->toe == 0;
}

static float sole_level(const sn_shoe_desc *desc, const fitting *f) {
    const sinew_humanoid *h = desc->humanoid;
    double lowest = sn_min(f->foot.translation.y, f->toes.translation.y);
    /* A reference pose that does not stand on the floor has its sole at its lowest joint. */
    if (!h) return lowest > 0 && lowest < 0.3 * desc->leg_length ? 0 : (float)lowest;
    for (const sn_sole *point = h->soles; point < h->soles + h->sole_count; point++) {
        if (point->side == desc->side)
            lowest = sn_min(lowest, sn_rotate(h->facing, point->place).y);
    }
    return (float)lowest;
}

static void add_guessed(const fitting *f, const sn_shoe_desc *desc, sn_bearing ends[2]) {
    float ball = sn_dot_float(sn_subtract(f->toes.translation, f->origin), f->heading),
          size = ball > 0 ? ball : 0.1f * desc->leg_length;
    ends[0] = (sn_bearing){-0.3f * size, desc->leg->heel > 0 ? -desc->leg->heel : -0.35f * size};
    ends[1] = (sn_bearing){0.3f * size, desc->leg->toe > 0 ? desc->leg->toe : 1.35f * size};
    bool bends = ball > 0 && ball < ends[1].z;
    add_point(f, sn_moved(f->origin, f->heading, ends[0].z), 0);
    for (int on_toes = 0; bends && on_toes < 2; on_toes++)
        add_point(f, sn_moved(f->origin, f->heading, ball), (float)on_toes);
    add_point(f, sn_moved(f->origin, f->heading, ends[1].z), bends);
}

void sn_measure_shoe(const sn_shoe_desc *desc, sn_shoe *shoe) {
    sn_rig rig = sn_resting_rig(desc->mesh);
    int32_t foot = desc->leg->limb.end.index;
    *shoe = (sn_shoe){.toes = find_toes(desc->mesh, foot, desc->forward)};
    fitting f = {sn_model_frame(rig, foot),
                 sn_model_frame(rig, shoe->toes.index == SINEW_NONE ? foot : shoe->toes.index),
                 .shoe = shoe};
    f.heading = sn_direction(sn_across(sn_subtract(f.toes.translation, f.foot.translation), SN_UP),
                             desc->forward);
    f.left = sn_cross(SN_UP, f.heading);
    f.origin = (sinew_vec3){f.foot.translation.x, sole_level(desc, &f), f.foot.translation.z};
    sn_bearing ends[2] = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
    if (has_skin(desc)) add_skin(&f, desc->humanoid, desc->side, ends);
    if (!(ends[1].z - ends[0].z > 1e-3f * desc->leg_length)) add_guessed(&f, desc, ends);
    for (uint32_t i = 0; i < shoe->count; i++) {
        shoe->rows[SN_LEFTWARD][i] -= (ends[0].x + ends[1].x) / 2;
        shoe->rows[SN_AHEAD][i] -= (ends[0].z + ends[1].z) / 2;
    }
    shoe->half_size = (sn_bearing){(ends[1].x - ends[0].x) / 2, (ends[1].z - ends[0].z) / 2};
    shoe->left = sn_offset_into(&f.foot, f.left);
}

/* What a point's place in a frame is dotted with, for its height over the frame's origin. */
static sinew_vec3 height_in(const sinew_transform *frame) {
    sinew_quat q = frame->rotation;
    return sn_times((sinew_vec3){2 * (q.x * q.y + q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z),
                                 2 * (q.y * q.z - q.x * q.w)},
                    frame->scale);
}

void sn_read_foot(const sinew_posing *posing, const sn_shoe *shoe, const sinew_transform *foot,
                  sn_posed_foot *out) {
    sinew_transform toes = *foot;
    if (shoe->toes.index != SINEW_NONE) {
        const sinew_mesh *mesh = posing->blender->mesh;
        if (sn_is_posed(posing, shoe->toes)) {
            toes = sn_frame_under(foot, sn_local_in(sn_posed_rig(posing), shoe->toes.index));
        } else if (sn_index_below(shoe->toes.index, mesh->skeleton->bones.count)) {
            toes = sn_frame_under(foot, sn_local_in(sn_resting_rig(mesh), shoe->toes.index));
        }
    }
    const float(*rows)[SN_SHOE_POINTS] = shoe->rows;
    sinew_vec3 a = height_in(foot), b = height_in(&toes),
               apart = sn_subtract(toes.translation, foot->translation);
    float heights[SN_SHOE_POINTS], lowest = FLT_MAX;
    for (uint32_t first = 0; first < shoe->count; first += 4) {
        for (size_t i = first; i < (size_t)first + 4; i++) {
            heights[i] = (a.x * rows[0][i] + a.y * rows[1][i] + a.z * rows[2][i]) +
                         (b.x * rows[3][i] + b.y * rows[4][i] + b.z * rows[5][i]) +
                         apart.y * rows[SN_TOES_WEIGHT][i];
        }
    }
    for (uint32_t i = 0; i < shoe->count; i++) lowest = heights[i] < lowest ? heights[i] : lowest;

    /* The lowest point carries the print, and hands it over as the next comes down. */
    float level = lowest + 0.012f * shoe->half_size.z, sums[SN_SHOE_ROWS] = {0}, total = 0;
    for (uint32_t i = 0; i < shoe->count; i++) {
        float weight = level - heights[i];
        if (!(weight > 0)) continue;
        EACH(row, SN_SHOE_ROWS) sums[row] += weight * rows[row][i];
        total += weight;
    }
    sinew_vec3 left = sn_offset_from(foot, shoe->left),
               contact = sn_add(sn_offset_from(foot, (sinew_vec3){sums[0], sums[1], sums[2]}),
                                sn_offset_from(&toes, (sinew_vec3){sums[3], sums[4], sums[5]}));
    sn_bearing heading = sn_bearing_of(-left.z, left.x);
    contact = sn_stepped(sn_moved(contact, apart, sums[SN_TOES_WEIGHT]),
                         sn_yawed((sn_bearing){-sums[SN_LEFTWARD], -sums[SN_AHEAD]}, heading));
    contact = sn_moved(foot->translation, contact, 1 / total);
    *out = (sn_posed_foot){{contact.x, 0, contact.z}, heading, foot->translation.y + lowest};
}
