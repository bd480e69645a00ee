#include "pose/inertia.h"

#include "base/motion_maths.h"
#include "pose/posing.h"
#include "rig/groups.h"

enum { PLACES = 3 };

/* A translation, scale or curve uses the first three or fewer. */
typedef struct value {
    float v[4];
} value;

/* What one channel keeps from the start of a blend. */
typedef union offset {
    struct {
        sinew_vec3 direction;
        float size, speed;
    } inertial;
    struct {
        value last;
        sinew_vec3 velocity;
    } dead;
} offset;

/* A history is its header, the poses, the bones' offsets, these, and the lanes that were animated
 * in each pose and when the blend began. */
typedef struct curve_history {
    float outputs[PLACES];
    offset offset;
} curve_history;

static sn_group *pose_in(sn_inertia *history, const sinew_mesh *mesh, uint32_t place) {
    return (sn_group *)(history + 1) + (size_t)place * sn_mesh_group_count(mesh);
}

static size_t offset_count(const sinew_mesh *mesh) {
    return (size_t)mesh->binding.hierarchy.slot_count * SN_CHANNELS;
}

size_t sn_inertia_size(const sinew_mesh *mesh) {
    return sizeof(sn_inertia) + sizeof(sn_group[PLACES]) * sn_mesh_group_count(mesh) +
           offset_count(mesh) * sizeof(offset) + mesh->curve_count * sizeof(curve_history) +
           (size_t)(PLACES + 1) * sn_mesh_group_count(mesh);
}

static curve_history *curves_in(sn_inertia *history, const sinew_mesh *mesh) {
    return (curve_history *)((offset *)pose_in(history, mesh, PLACES) + offset_count(mesh));
}

static uint8_t *lanes_in(sn_inertia *history, const sinew_mesh *mesh, uint32_t place) {
    return (uint8_t *)(curves_in(history, mesh) + mesh->curve_count) +
           (size_t)place * sn_mesh_group_count(mesh);
}

void sn_inertia_advance(sn_inertia *history, double dt) {
    history->clock += dt;
    if (++history->updates == 0) history->updates = 1;
}

void sn_inertia_request(sn_inertia *history, double duration, int32_t profile, double dt) {
    if (history->asked_in == history->updates && history->asked_duration <= duration) return;
    history->asked_in = history->updates;
    history->asked_duration = duration;
    history->asked_at = history->clock - dt;
    history->asked_profile = profile;
}

/* Bones and each curve call this, and only the first call after an update does anything. */
static void catch_up(sn_inertia *history) {
    history->newest %= PLACES; /* A save may have been forged. */
    if (history->evaluated == history->updates) return;
    if (history->evaluated) history->earlier = sn_min_u32(history->earlier + 1, PLACES - 1);
    history->evaluated = history->updates;
    history->newest = (history->newest + 1) % PLACES;
    history->times[history->newest] = history->clock;
    history->starting = history->asked_in && history->earlier;
    history->asked_in = 0;
    if (history->starting) {
        history->duration = history->asked_duration;
        history->began = history->asked_at;
        history->profile = history->asked_profile;
    }
    if (history->clock - history->began >= history->duration - SN_TIME_EPSILON)
        history->duration = 0;
}

typedef struct moment {
    uint32_t last, before; /* Places. */
    double gap;            /* Between those two; 0 if there is no velocity. */
    double elapsed, half_life;
} moment;

static moment moment_of(const sn_inertia_arguments *arguments) {
    const sn_inertia *history = arguments->history;
    moment m = {(history->newest + 2) % PLACES, (history->newest + 1) % PLACES, 0,
                history->clock - history->began, arguments->half_life};
    if (history->earlier == 2) m.gap = history->times[m.last] - history->times[m.before];
    if (m.gap <= SN_TIME_EPSILON) m.gap = 0;
    return m;
}

static sinew_vec3 vector_of(value a) {
    return (sinew_vec3){a.v[0], a.v[1], a.v[2]};
}

/* What takes `from` to `to`; for rotations, on the left. */
static sinew_vec3 difference(value to, value from, bool rotation) {
    if (!rotation) return sn_subtract(vector_of(to), vector_of(from));
    return sn_quat_to_vector(sn_quat_between(sn_quat_from(to.v), sn_quat_from(from.v)));
}

static value moved(value from, sinew_vec3 by, bool rotation) {
    if (!rotation) return (value){{from.v[0] + by.x, from.v[1] + by.y, from.v[2] + by.z}};
    sinew_quat q = sinew_quat_multiply(sn_quat_from_vector(by), sn_quat_from(from.v));
    sn_quat_to(sinew_quat_normalize(q), from.v);
    return from;
}

static double twist_about(sinew_vec3 axis, sinew_quat q) {
    return 2 * sn_atan2(sn_dot(axis, (sinew_vec3){q.x, q.y, q.z}), q.w);
}

static offset start(const moment *m, value last, value before, value input, bool rotation) {
    offset o;
    memset(&o, 0, sizeof o);
    if (m->half_life > 0) {
        o.dead.last = last;
        if (m->gap > 0) o.dead.velocity = sn_scale(difference(last, before, rotation), 1 / m->gap);
        return o;
    }
    sinew_vec3 away = difference(last, input, rotation);
    double size = sqrt(sn_dot(away, away));
    if (size < 1e-6) return o;
    sinew_vec3 direction = o.inertial.direction = sn_scale(away, 1 / size);
    o.inertial.size = (float)size;
    if (m->gap == 0) return o;
    double change =
        rotation
            ? sn_wrap_angle(size - twist_about(direction, sn_quat_between(sn_quat_from(before.v),
                                                                          sn_quat_from(input.v))))
            : size - sn_dot(difference(before, input, false), direction);
    o.inertial.speed = (float)sn_min(change / m->gap, 0);
    return o;
}

/* A quintic that reaches 0 with no speed or acceleration, and never overshoots. */
static double quintic(double x, double speed, double duration, double elapsed) {
    if (speed < 0) duration = sn_min(duration, -5 * x / speed);
    if (elapsed >= duration) return 0;
    double u = elapsed / duration, v = speed * duration, a = sn_max(0, -8 * v - 20 * x);
    double fifth = -(a + 6 * v + 12 * x), fourth = 3 * a + 16 * v + 30 * x;
    double third = -(3 * a + 12 * v + 20 * x);
    return sn_clamp((((fifth * u + fourth) * u + third) * u + a) * u * u / 2 + v * u + x, 0, x);
}

static value smoothed(const moment *m, const offset *o, double duration, value input,
                      bool rotation) {
    if (m->half_life == 0) {
        double size = quintic(o->inertial.size, o->inertial.speed, duration, m->elapsed);
        return size == 0 ? input : moved(input, sn_scale(o->inertial.direction, size), rotation);
    }
    const double log2_e = 1.44269504088896341;
    double coasted = m->half_life * log2_e * (1 - sn_decay(m->elapsed, m->half_life));
    value old = moved(o->dead.last, sn_scale(o->dead.velocity, coasted), rotation);
    double u = m->elapsed / duration, share = u * u * (3 - 2 * u);
    if (!rotation) return moved(old, sn_scale(difference(input, old, false), share), false);
    sn_quat_to(sn_nlerp(sn_quat_from(old.v), sn_quat_from(input.v), (float)share), input.v);
    return input;
}

static value value_at(const sn_group *groups, uint32_t slot, uint32_t channel) {
    value result = {{0}};
    sn_read_channel(groups, slot, channel, result.v);
    return result;
}

static double duration_at(const sn_inertia_arguments *arguments, uint32_t slot) {
    const sn_inertia *history = arguments->history;
    if (slot >= arguments->slot_count) return history->duration;
    if (arguments->excluded && arguments->excluded[slot]) return 0;
    if (!sn_index_below(history->profile, arguments->profile_count)) return history->duration;
    return history->duration * arguments->profiles[history->profile][slot];
}

static void smooth_bones(sinew_posing *posing, const sn_inertia_arguments *arguments) {
    const sinew_mesh *mesh = posing->blender->mesh;
    sn_inertia *history = arguments->history;
    sn_locals *pose = posing->pose;
    offset *offsets = (offset *)pose_in(history, mesh, PLACES);
    const moment whole = moment_of(arguments);
    uint8_t *blending = lanes_in(history, mesh, PLACES);
    if (history->starting)
        memcpy(blending, lanes_in(history, mesh, whole.last), sn_mesh_group_count(mesh));
    for (uint32_t slot = 0; slot < mesh->binding.hierarchy.slot_count; slot++) {
        double duration = duration_at(arguments, slot);
        if (whole.elapsed >= duration - SN_TIME_EPSILON ||
            !(blending[slot / SN_LANES] & sn_lane_bit(slot)))
            continue;
        moment m = whole;
        if (!(lanes_in(history, mesh, m.before)[slot / SN_LANES] & sn_lane_bit(slot))) m.gap = 0;
        for (uint32_t channel = 0; channel < SN_CHANNELS; channel++) {
            offset *o = &offsets[slot * SN_CHANNELS + channel];
            bool rotation = channel == SN_ROTATION;
            value input = value_at(pose->groups, slot, channel);
            if (history->starting) {
                *o = start(&m, value_at(pose_in(history, mesh, m.last), slot, channel),
                           value_at(pose_in(history, mesh, m.before), slot, channel), input,
                           rotation);
            }
            if (m.half_life == 0 && o->inertial.size == 0) continue;
            sn_write_channel(pose->groups, slot, channel,
                             smoothed(&m, o, duration, input, rotation).v);
            pose->live[slot / SN_LANES] |= (uint8_t)(1 << channel);
        }
    }
}

static void bones(sinew_posing *posing, const void *data) {
    const sn_inertia_arguments *arguments = data;
    const sinew_mesh *mesh = posing->blender->mesh;
    sn_inertia *history = arguments->history;
    catch_up(history);
    if (history->duration > 0) smooth_bones(posing, arguments);
    memcpy(pose_in(history, mesh, history->newest), posing->pose->groups,
           sn_mesh_group_count(mesh) * sizeof(sn_group));
    const uint8_t *animated = posing->blender->lanes;
    for (uint32_t g = 0; g < sn_mesh_group_count(mesh); g++)
        lanes_in(history, mesh, history->newest)[g] = animated ? animated[g] : SN_ALL_LANES;
}

static void curve(sinew_curve_step *step, const void *data) {
    const sn_inertia_arguments *arguments = data;
    sn_inertia *history = arguments->history;
    if (!step->mesh) return;
    for (uint32_t i = 0; i < arguments->excluded_curve_count; i++) {
        if (arguments->excluded_curves[i] == step->id) return;
    }
    catch_up(history);
    curve_history *own = curves_in(history, step->mesh) + step->index;
    if (history->duration > 0) {
        moment m = moment_of(arguments);
        value input = {{step->value}};
        if (history->starting) {
            own->offset = start(&m, (value){{own->outputs[m.last]}},
                                (value){{own->outputs[m.before]}}, input, false);
        }
        step->value = smoothed(&m, &own->offset, history->duration, input, false).v[0];
        step->present |= step->value != 0;
    }
    own->outputs[history->newest] = step->value;
}

const sinew_operation sn_inertia_operation = {.name = "inertia", .bones = bones, .curve = curve};
