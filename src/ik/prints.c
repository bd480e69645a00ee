/* Where on the floor each foot's print goes, and the rays that look for the ground there. A planted
 * foot's print stays where it is in the world. */
#include "ik/feet.h"

/* How far ahead a swinging foot looks for a step, and the shortest swing that is one, in seconds.
 */
#define FORESIGHT 0.14f
#define SHORTEST_SWING 0.1f

/* A planted foot turns with the body once that has turned this far: 45 degrees. */
#define MOST_YAW ((sn_bearing){0.70710678f, 0.70710678f})
#define NO_YAW ((sn_bearing){0, 1})

/* Once the body is slower than this share of lock_speed, a foot that is held this share of a leg or
 * 15 degrees from the pose steps back to it. */
#define STANDING 0.2f
#define ASTRAY 0.05f
#define ASKEW 0.26f
#define RIGHTING_SECONDS 0.3f
#define RIGHTING_LIFT 0.05f

/* As a share of a leg: a swinging foot that is this far ahead of its hip is about to land. */
#define REACHING_OUT 0.4f

/* A shoe that rolls over its heel or its toe leans out beyond its print. */
#define ROLL_ROOM 1.16f

static float flat_length(sinew_vec3 v) {
    return sqrtf(v.x * v.x + v.z * v.z);
}

static sinew_vec3 on_floor(sn_bearing way) {
    return (sinew_vec3){way.x, 0, way.z};
}

static sn_bearing flattened(sinew_vec3 v) {
    return (sn_bearing){v.x, v.z};
}

/* From the last frame's model space to this one's. */
typedef struct carrier {
    sinew_vec3 axes[3], origin;
    sinew_quat turn;
    float dt, pace; /* The second is 1 over the first, or 0. */
} carrier;

SN_INLINE void find_axes(const sinew_transform *frame, sinew_vec3 axes[3]) {
    sinew_quat q = frame->rotation;
    float x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
    axes[0] = sn_by((sinew_vec3){1 - (q.y * y + q.z * z), q.x * y + q.w * z, q.x * z - q.w * y},
                    frame->scale.x);
    axes[1] = sn_by((sinew_vec3){q.x * y - q.w * z, 1 - (q.x * x + q.z * z), q.y * z + q.w * x},
                    frame->scale.y);
    axes[2] = sn_by((sinew_vec3){q.x * z + q.w * y, q.y * z - q.w * x, 1 - (q.x * x + q.y * y)},
                    frame->scale.z);
}

static void make_carrier(const sn_stepping *step, carrier *c) {
    const sinew_transform *before = &step->before->world, *now = &step->world;
    c->origin = sn_offset_into(now, sn_subtract(before->translation, now->translation));
    c->turn = sn_product(sn_inverse(now->rotation), before->rotation);
    find_axes(&(sinew_transform){SN_ZERO, c->turn,
                                 sn_is_one(now->scale) ? before->scale
                                                       : sn_unscaled(before->scale, now->scale)},
              c->axes);
    c->dt = (float)sn_min(step->dt, 1e3);
    c->pace = c->dt > 1e-6f ? 1 / c->dt : 0;
}

SN_INLINE sinew_vec3 carried_way(const carrier *c, sinew_vec3 v) {
    return sn_moved(sn_moved(sn_by(c->axes[0], v.x), c->axes[1], v.y), c->axes[2], v.z);
}

static void settle(const sn_posed_foot *posed, sn_foot *foot) {
    foot->print.point = sn_stepped(posed->print, foot->shift);
    foot->heading = sn_yawed(posed->heading, foot->yaw);
}

bool sn_hold_print(const sn_step_memo *memo, uint32_t index, float most) {
    const sn_foot_memo *own = &memo->feet[index];
    sn_foot *foot = &memo->step.after->feet[index];
    sinew_vec3 shift = sn_subtract(own->carried.point, own->posed.print),
               heading = sn_rotate(memo->turn, on_floor(memo->step.before->feet[index].heading));
    float length = flat_length(shift), kept = length > most ? most / length : 1;
    foot->shift = flattened(sn_by(shift, kept));
    foot->yaw = sn_yawed(sn_bearing_of(heading.x, heading.z),
                         (sn_bearing){-own->posed.heading.x, own->posed.heading.z});
    if (foot->yaw.z < MOST_YAW.z)
        foot->yaw = (sn_bearing){foot->yaw.x < 0 ? -MOST_YAW.x : MOST_YAW.x, MOST_YAW.z};
    settle(&own->posed, foot);
    return kept == 1;
}

/* Eases a print that is not held back to the pose's, or to its nudge. */
static void release(const sn_step_memo *memo, uint32_t index, sinew_vec3 shift, float kept) {
    const sn_posed_foot *posed = &memo->feet[index].posed;
    sn_foot *foot = &memo->step.after->feet[index];
    float nudge = foot->nudge * (1 - kept);
    foot->shift = flattened(sn_moved(sn_by(shift, kept), on_floor(posed->heading), nudge));
    if (fabsf(foot->shift.x) + fabsf(foot->shift.z) < 1e-7f) foot->shift = (sn_bearing){0, 0};
    foot->yaw = fabsf(foot->yaw.x) * kept < 1e-7f
                    ? NO_YAW
                    : sn_bearing_of(foot->yaw.x * kept, foot->yaw.z * kept + (1 - kept));
    settle(posed, foot);
}

/* One foot at a time, and none whose contacts the host decides. */
static bool needs_righting(const sn_stepping *step, uint32_t index) {
    for (uint32_t i = 0; i < step->legs->count; i++) {
        const sn_foot *other = &step->before->feet[i];
        if (!other->planted || other->righting > 0) return false;
        if (i < index && step->after->feet[i].righting > 0) return false;
    }
    const sn_foot *foot = &step->before->feet[index];
    return !(step->told >> index & 1) &&
           (flat_length(on_floor(foot->shift)) > ASTRAY * step->legs->length ||
            fabsf(foot->yaw.x) > ASKEW);
}

static float left_of_step(float share) {
    return 1 - share * share * (3 - 2 * share);
}

static void take_righting_step(sn_step_memo *memo, uint32_t index, sinew_vec3 shift, float dt) {
    sn_foot *foot = &memo->step.after->feet[index];
    float from = foot->righting, to = from + dt / RIGHTING_SECONDS;
    foot->righting = to < 0.99f ? to : 0;
    memo->feet[index].lift =
        4 * foot->righting * (1 - foot->righting) * RIGHTING_LIFT * memo->step.legs->length;
    release(memo, index, shift, to < 0.99f ? left_of_step(to) / left_of_step(from) : 0);
}

static void time_swing(sn_foot *foot, const sn_posed_foot *posed, float dt) {
    foot->airborne += dt;
    if (!foot->planted) return;
    if (foot->airborne - dt > SHORTEST_SWING) {
        foot->landing = flattened(posed->print);
        foot->swing = foot->airborne;
    }
    foot->airborne = foot->nudge = 0;
}

/* Over the ground: of the foot as the pose has it, and of the body. */
typedef struct speeds {
    sinew_vec3 foot, body;
} speeds;

static speeds follow(sn_step_memo *memo, uint32_t index, const carrier *c) {
    const sn_stepping *step = &memo->step;
    const sinew_feet_options *options = &step->footing->options;
    const sn_foot *before = &step->before->feet[index];
    sn_foot *foot = &step->after->feet[index];
    sn_foot_memo *own = &memo->feet[index];
    speeds v = {SN_ZERO, SN_ZERO};
    sinew_vec3 shift = SN_ZERO;
    static const sn_foot fresh = {.yaw = {0, 1}};
    *foot = *(c ? before : &fresh);
    if (c) {
        sinew_vec3 origin = sn_is_zero(before->velocity)
                                ? c->origin
                                : sn_moved(c->origin, carried_way(c, before->velocity), c->dt);
        own->carried =
            (sn_plane){sn_add(origin, carried_way(c, before->print.point)),
                       sn_slope_of(carried_way(
                           c, (sinew_vec3){-before->print.slope.x, 1, -before->print.slope.z}))};
        shift = carried_way(c, on_floor(before->shift));
        v = (speeds){
            sn_by(sn_subtract(sn_add(own->posed.print, shift), own->carried.point), c->pace),
            sn_by(origin, -c->pace)};
        v.foot.y = 0;
    }
    float speed = flat_length(v.foot), body_speed = flat_length(v.body),
          too_fast = speed - (options->lock_speed + body_speed / 2),
          too_high = own->posed.clearance - options->lock_height;
    bool is_paused = c && c->pace == 0;
    foot->planted = step->told >> index & 1
                        ? step->planted >> index & 1
                        : too_high <= 0 && (is_paused ? before->planted : too_fast <= 0);
    own->stays = c && foot->planted && before->planted;
    own->freedom =
        foot->planted ? 0
        : is_paused   ? 1
                    : sn_smaller(1, (sn_larger(0, too_high) * 12 + sn_larger(0, too_fast) * 0.3f) /
                                        step->legs->length);
    sinew_vec3 hip = memo->standing.legs[index].posed.frames[SN_ROOT].translation;
    float ahead = sn_dot_float(sn_subtract(own->posed.print, hip), v.foot);
    own->trailing =
        ahead < 0 ? 1
                  : sn_larger(0, 1 - ahead / (REACHING_OUT * step->legs->length * speed + 1e-12f));
    own->lift = 0;
    if (!own->stays || options->no_lock) {
        foot->righting = 0;
        release(memo, index, shift, memo->decay);
    } else if (foot->righting > 0 ||
               (body_speed < STANDING * options->lock_speed && needs_righting(step, index))) {
        take_righting_step(memo, index, shift, c->dt);
    } else {
        sn_hold_print(memo, index, options->max_slip);
    }
    time_swing(foot, &own->posed, c ? c->dt : 0);
    return v;
}

static void add_ray(sn_foot_memo *own, sinew_vec3 from, sn_bearing offset, sn_bearing heading) {
    own->rays[own->ray_count++] = flattened(sn_stepped(from, sn_yawed(offset, heading)));
}

/* There is more room behind the heel, as a foot that steps down needs time to get there. */
static void add_scouts(sn_foot_memo *own, const sn_foot *foot, const speeds *v, float half,
                       float leg) {
    float left = sn_larger(0, foot->swing - foot->airborne);
    sinew_vec3 landing = left > SHORTEST_SWING ? sn_moved(on_floor(foot->landing), v->body, left)
                                               : sn_moved(own->posed.print, v->foot, 0.4f * left);
    const float along[SN_SCOUTS] = {-ROLL_ROOM * half - 0.07f * leg, -0.85f * half, 0, 0.5f * half,
                                    ROLL_ROOM * half + 0.03f * leg};
    for (int i = 0; i < SN_SCOUTS; i++)
        add_ray(own, landing, (sn_bearing){0, foot->nudge + along[i]}, own->posed.heading);
}

static void aim_rays(sn_step_memo *memo, uint32_t index, const speeds *v) {
    const sn_stepping *step = &memo->step;
    const sinew_feet_options *options = &step->footing->options;
    sn_foot *foot = &step->after->feet[index];
    sn_foot_memo *own = &memo->feet[index];
    sn_bearing half = step->legs->items[index].shoe.half_size;
    own->ray_count = 0;
    /* On the move over smooth ground, two rays will do. The choice holds through a stance. */
    if (!own->stays)
        foot->on_corners = options->corners || step->before->wariness > 0 ||
                           flat_length(v->body) < options->lock_speed;
    own->sole_rays = foot->on_corners ? 4 : 2;
    for (uint32_t k = 0; k < own->sole_rays; k++) {
        float side = !foot->on_corners ? 0 : k & 2 ? half.x : -half.x;
        add_ray(own, foot->print.point,
                (sn_bearing){side, (k & 1 ? ROLL_ROOM : -ROLL_ROOM) * half.z}, foot->heading);
    }
    float speed = flat_length(v->foot), leg = step->legs->length;
    own->looks_ahead = !foot->planted && speed > options->lock_speed;
    if (own->looks_ahead)
        own->rays[own->ray_count++] = flattened(sn_moved(
            foot->print.point, v->foot, (half.z + sn_smaller(speed * FORESIGHT, leg / 2)) / speed));
    own->scouts =
        own->looks_ahead && !options->no_lock && step->before->wariness > 0 && foot->swing > 0;
    if (own->scouts) add_scouts(own, foot, v, half.z, leg);

    /* A foot keeps its ground a little way out of range, as the body steps up or down. */
    float reach = options->max_step, last = step->before->started ? own->carried.point.y : 0;
    own->top = sn_within(last + reach / 2, reach, 1.5f * reach);
    own->length = (own->top - sn_within(last - reach / 2, -1.5f * reach, -reach)) / memo->shrink;
}

static sinew_ground_query *write_rays(const sn_step_memo *memo, const sn_foot_memo *own,
                                      sinew_ground_query *query) {
    sinew_vec3 up = sn_by(memo->axes[1], memo->shrink), top = sn_by(memo->axes[1], own->top);
    for (const sn_bearing *ray = own->rays; ray < own->rays + own->ray_count; ray++) {
        /* Copying a query that was just filled in would wait for each of its stores. */
        *query = (sinew_ground_query){.direction = sn_by(up, -1),
                                      .length = own->length,
                                      .normal = up,
                                      .character_user = memo->step.user};
        query++->origin =
            sn_add(memo->step.world.translation,
                   sn_moved(sn_moved(top, memo->axes[0], ray->x), memo->axes[2], ray->z));
    }
    return query;
}

uint32_t sn_ask_ground(const sinew_posing *posing, sn_step_memo *memo,
                       sinew_ground_query *queries) {
    const sn_stepping *step = &memo->step;
    find_axes(&step->world, memo->axes);
    float square = sn_dot_float(memo->axes[1], memo->axes[1]);
    memo->has_legs =
        square > 1e-24f && square < 1e24f && sn_read_legs(posing, step->legs, &memo->standing);
    if (!memo->has_legs) {
        step->after->started = false;
        return 0;
    }
    memo->shrink = 1 / sqrtf(square);
    memo->decay = step->after->wariness = 0;
    carrier carried, *c = step->before->started ? &carried : NULL;
    if (c) {
        make_carrier(step, c);
        memo->turn = c->turn;
        memo->origin = sn_moved(c->origin, carried_way(c, step->before->feet[0].velocity), c->dt);
        memo->decay = (float)sn_decay(step->dt, step->footing->options.smooth);
        step->after->wariness = sn_larger(0, step->before->wariness - c->dt);
    }
    /* A step at a time for all feet, so that a processor can overlap them. */
    sinew_ground_query *query = queries;
    for (uint32_t i = 0; i < step->legs->count; i++) {
        sn_read_foot(posing, &step->legs->items[i].shoe,
                     &memo->standing.legs[i].posed.frames[SN_END], &memo->feet[i].posed);
    }
    for (uint32_t i = 0; i < step->legs->count; i++) {
        speeds v = follow(memo, i, c);
        aim_rays(memo, i, &v);
    }
    for (uint32_t i = 0; i < step->legs->count; i++)
        query = write_rays(memo, &memo->feet[i], query);
    return (uint32_t)(query - queries);
}
