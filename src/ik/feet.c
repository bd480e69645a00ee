/* Each foot keeps the place that it has over its print, and the print is laid on the ground. A
 * planted foot's print stays where it is in the world, and lies on the ground exactly. The freer a
 * foot is, by its height and speed, the more its print may ease over an edge. */
#include "ik/feet.h"

/* How far ahead a swinging foot looks for a step, in seconds. */
#define FORESIGHT 0.14f

/* A planted foot turns with the body once that has turned this far: 45 degrees. */
#define MOST_YAW ((sn_bearing){0.70710678f, 0.70710678f})

/* A shoe that rolls over its heel or its toe leans out beyond its print. */
#define ROLL_ROOM 1.16f

/* Of a leg. */
#define LEAST_JUMP 0.02f

#define NO_YAW ((sn_bearing){0, 1})

static float clamped(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static float larger(float a, float b) {
    return b > a ? b : a;
}

static float smaller(float a, float b) {
    return b < a ? b : a;
}

static float flat_length(sinew_vec3 v) {
    return sqrtf(v.x * v.x + v.z * v.z);
}

/* Of the plane through `point`, under `place`. */
static float height_under(sinew_vec3 place, sinew_vec3 point, sinew_vec3 normal) {
    return point.y - (normal.x * (place.x - point.x) + normal.z * (place.z - point.z)) / normal.y;
}

/* From the last frame's model space to this one's. */
typedef struct carrier {
    sinew_transform change;
    float dt, pace; /* The second is 1 over the first, or 0. */
} carrier;

static carrier carrier_for(const sn_stepping *step) {
    const sinew_transform *before = &step->before->world, *now = &step->world;
    float dt = (float)sn_min(step->dt, 1e3);
    return (carrier){{sn_offset_into(now, sn_subtract(before->translation, now->translation)),
                      sn_product(sn_inverse(now->rotation), before->rotation),
                      sn_unscaled(before->scale, now->scale)},
                     dt,
                     dt > 1e-6f ? 1 / dt : 0};
}

/* Keeps the print where the last frame had it. False if it has to be dragged. */
static bool hold(const sn_step_memo *memo, uint32_t index, float most) {
    const struct sn_foot_memo *own = &memo->feet[index];
    sn_foot *foot = &memo->step.after->feet[index];
    sn_bearing before = memo->step.before->feet[index].heading, posed = own->posed.heading;
    sinew_vec3 shift = sn_subtract(own->carried, own->posed.print),
               heading = sn_rotate(memo->turn, (sinew_vec3){before.x, 0, before.z});
    float length = flat_length(shift), kept = length > most ? most / length : 1;
    foot->shift = (sn_bearing){shift.x * kept, shift.z * kept};
    foot->yaw = sn_yawed(sn_bearing_of(heading.x, heading.z), (sn_bearing){-posed.x, posed.z});
    if (foot->yaw.z < MOST_YAW.z)
        foot->yaw = (sn_bearing){foot->yaw.x < 0 ? -MOST_YAW.x : MOST_YAW.x, MOST_YAW.z};
    return kept == 1;
}

static void settle(const sn_posed_foot *posed, sn_foot *foot) {
    foot->print = sn_stepped(posed->print, foot->shift);
    foot->heading = sn_yawed(posed->heading, foot->yaw);
}

static uint32_t sole_rays(const sn_stepping *step) {
    return step->footing->options.no_corners ? 2 : 4;
}

static sinew_vec3 place_of_ray(const sn_stepping *step, uint32_t index, uint32_t ray) {
    const sn_foot *foot = &step->after->feet[index];
    sn_bearing half = step->legs->items[index].shoe.half_size;
    half = (sn_bearing){step->footing->options.no_corners ? 0 : half.x, half.z * ROLL_ROOM};
    return sn_stepped(foot->print,
                      sn_yawed((sn_bearing){ray & 2 ? half.x : -half.x, ray & 1 ? half.z : -half.z},
                               foot->heading));
}

/* Decides whether the foot is planted, and where on the floor its print goes. */
static void follow(sn_step_memo *memo, uint32_t index, const carrier *c) {
    const sn_stepping *step = &memo->step;
    const sinew_feet_options *options = &step->footing->options;
    const sn_foot *before = &step->before->feet[index];
    sn_foot *foot = &step->after->feet[index];
    struct sn_foot_memo *own = &memo->feet[index];
    const sn_posed_foot *posed = &own->posed;
    sinew_vec3 velocity = SN_ZERO, shift = SN_ZERO;
    float too_fast = 0;
    *foot = (sn_foot){.yaw = NO_YAW};
    if (c) {
        sinew_quat turn = c->change.rotation;
        sinew_vec3 drift = sn_by(sn_rotate(turn, before->velocity), c->dt);
        own->carried = sn_add(sn_point_in(&c->change, before->print), drift);
        own->carried_normal = sn_rotate(turn, before->normal);
        shift = sn_rotate(turn, (sinew_vec3){before->shift.x, 0, before->shift.z});
        velocity = sn_by(sn_subtract(sn_add(posed->print, shift), own->carried), c->pace);
        float body = flat_length(sn_add(c->change.translation, drift)) * c->pace;
        too_fast = flat_length(velocity) - (options->lock_speed + body / 2);
    }
    float too_high = posed->clearance - options->lock_height;
    foot->planted = step->told >> index & 1 ? step->planted >> index & 1
                    : c && c->pace == 0     ? before->planted && too_high <= 0
                                            : too_fast <= 0 && too_high <= 0;
    own->stays = c && foot->planted && before->planted;
    own->freedom = foot->planted ? 0
                   : c && c->pace == 0
                       ? 1
                       : smaller(1, (larger(0, too_high) * 12 + larger(0, too_fast) * 0.3f) /
                                        step->legs->length);
    if (own->stays && !options->no_lock) {
        hold(memo, index, options->max_slip);
    } else if (c) {
        float kept = memo->decay;
        foot->shift = (sn_bearing){shift.x * kept, shift.z * kept};
        foot->yaw = sn_bearing_of(before->yaw.x * kept, before->yaw.z * kept + (1 - kept));
        if (fabsf(foot->shift.x) + fabsf(foot->shift.z) + fabsf(foot->yaw.x) < 1e-7f)
            *foot = (sn_foot){.yaw = NO_YAW, .planted = foot->planted};
    }
    settle(posed, foot);

    own->velocity = (sinew_vec3){velocity.x, 0, velocity.z};
    float speed = flat_length(velocity);
    own->looks_ahead = !foot->planted && speed > options->lock_speed;
    if (!own->looks_ahead) return;
    float distance = step->legs->items[index].shoe.half_size.z +
                     smaller(speed * FORESIGHT, step->legs->length / 2);
    own->ahead = sn_moved(foot->print, velocity, distance / speed);
}

uint32_t sn_ask_ground(const sinew_posing *posing, sn_step_memo *memo,
                       sinew_ground_query *queries) {
    const sn_stepping *step = &memo->step;
    const sn_legs *legs = step->legs;
    sinew_vec3 down = sn_offset_from(&step->world, (sinew_vec3){0, -1, 0});
    memo->scale = sqrtf(sn_dot_float(down, down));
    memo->has_legs = memo->scale > 1e-12f && sn_read_legs(posing, legs, &memo->standing);
    if (!memo->has_legs) {
        step->after->started = false;
        return 0;
    }
    carrier carried, *c = step->before->started ? &carried : NULL;
    if (c) {
        carried = carrier_for(step);
        memo->turn = carried.change.rotation;
        memo->raised = sn_moved(sn_point_in(&c->change, (sinew_vec3){0, step->before->raise, 0}),
                                step->before->feet[0].velocity, c->dt);
    }
    memo->decay = c ? (float)sn_decay(step->dt, step->footing->options.smooth) : 0;

    float reach = step->footing->options.max_step;
    down = sn_by(down, 1 / memo->scale);
    const sinew_ground_query miss = {
        .direction = down, .normal = sn_by(down, -1), .character_user = step->user};
    sinew_ground_query *query = queries;
    for (uint32_t i = 0; i < legs->count; i++) {
        struct sn_foot_memo *own = &memo->feet[i];
        own->posed = sn_read_foot(posing, &legs->items[i].shoe,
                                  &memo->standing.legs[i].posed.frames[SN_END]);
        follow(memo, i, c);
        /* A foot keeps its ground a little way out of range, as the body steps up or down. */
        float last = c ? own->carried.y : 0;
        own->top = clamped(last + reach / 2, reach, 1.5f * reach);
        own->length = (own->top - clamped(last - reach / 2, -1.5f * reach, -reach)) * memo->scale;
        for (uint32_t k = 0; k < sole_rays(step) + own->looks_ahead; k++) {
            sinew_vec3 place = k < sole_rays(step) ? place_of_ray(step, i, k) : own->ahead;
            *query = miss;
            query->length = own->length;
            query++->origin = sn_point_in(&step->world, (sinew_vec3){place.x, own->top, place.z});
        }
    }
    return (uint32_t)(query - queries);
}

typedef struct ground {
    sinew_vec3 point, normal;
} ground;

/* False for a miss, and for an answer that makes no sense. */
static bool read_answer(const sn_step_memo *memo, uint32_t index, const sinew_ground_query *answer,
                        sinew_vec3 place, ground *out) {
    if (!answer->hit || !(answer->distance >= 0 && answer->distance <= memo->feet[index].length))
        return false;
    place.y = memo->feet[index].top - answer->distance / memo->scale;
    sinew_vec3 normal =
        sn_direction(sn_rotate(sn_inverse(memo->step.world.rotation), answer->normal), SN_UP);
    /* The bevel of a step is no slope to stand on. */
    *out = (ground){place, normal.y > 0.3f ? normal : SN_UP};
    return true;
}

static sinew_vec3 within_tilt(sinew_vec3 normal, float level) {
    if (normal.y >= level) return normal;
    float scale = sqrtf(1 - level * level) / flat_length(normal);
    return (sinew_vec3){normal.x * scale, level, normal.z * scale};
}

/* Gives the print its normal, and gives the height at which it would rest. */
static float lay_print(const sn_step_memo *memo, uint32_t index,
                       const sinew_ground_query *answers) {
    const sn_stepping *step = &memo->step;
    const struct sn_foot_memo *own = &memo->feet[index];
    sn_foot *foot = &step->after->feet[index];
    ground hits[4];
    uint32_t count = 0;
    sinew_vec3 normal = SN_ZERO, velocity = SN_ZERO;
    float highest = -FLT_MAX;
    for (uint32_t k = 0; k < sole_rays(step); k++) {
        if (!read_answer(memo, index, &answers[k], place_of_ray(step, index, k), &hits[count]))
            continue;
        normal = sn_add(normal, hits[count].normal);
        if (hits[count].point.y > highest) velocity = answers[k].velocity;
        highest = larger(highest, hits[count++].point.y);
    }
    if (!count) hits[count++] = (ground){SN_ZERO, normal = SN_UP};
    if (!sn_is_zero(velocity) && sn_dot_float(velocity, velocity) < 1e12f)
        foot->velocity = sn_offset_into(&step->world, velocity);
    float kept = memo->decay * memo->decay * own->freedom;
    if (kept > 0)
        normal = sn_moved(sn_by(normal, 1 - kept), own->carried_normal, kept * (float)count);
    foot->normal = within_tilt(sn_direction(normal, SN_UP), step->footing->level);

    /* It rests on the highest hit, or on a crest between them. */
    float rest = -FLT_MAX, crest = FLT_MAX;
    for (const ground *hit = hits; hit < hits + count; hit++) {
        rest = larger(rest, height_under(foot->print, hit->point, foot->normal));
        crest = smaller(crest, height_under(foot->print, hit->point, hit->normal));
    }
    return larger(rest, crest);
}

/* How far the ground ahead steps up or down. A slope, or a bend from one to another, gives 0. */
static float step_ahead(const sn_step_memo *memo, uint32_t index, const sinew_ground_query *answer,
                        float rest) {
    const sn_foot *foot = &memo->step.after->feet[index];
    ground next;
    if (!memo->feet[index].looks_ahead ||
        !read_answer(memo, index, answer, memo->feet[index].ahead, &next))
        return 0;
    sinew_vec3 here = {foot->print.x, rest, foot->print.z};
    float there = next.point.y - height_under(next.point, here, foot->normal),
          back = height_under(here, next.point, next.normal) - rest;
    return clamped(0, smaller(there, back), larger(there, back));
}

/* Gives the print its height, and gives the lowest ground that the foot is on or heading for. */
static float ease_print(const sn_step_memo *memo, uint32_t index, const sinew_ground_query *answers,
                        float clearance) {
    const sn_stepping *step = &memo->step;
    const struct sn_foot_memo *own = &memo->feet[index];
    sn_foot *foot = &step->after->feet[index];
    float rest = foot->print.y = lay_print(memo, index, answers), kept = memo->decay * memo->decay;
    if (!(kept > 0 && own->carried_normal.y > 0.05f && fabsf(own->carried.y) < 2 * step->footing->options.max_step)) return rest;
    float ahead = step_ahead(memo, index, &answers[sole_rays(step)], rest), goal = larger(0, ahead),
          least = -0.75f * clearance,
          most = step->footing->options.max_step * (own->stays ? 1 : own->freedom),
          above =
              goal +
              (height_under(foot->print, own->carried, own->carried_normal) - rest - goal) * kept;

    /* Rather than jump over an edge, it waits there until it has risen, or lands short of it. */
    sn_foot moving = *foot;
    if (!own->stays &&
        fabsf(clamped(above, least, most) - above) > LEAST_JUMP * step->legs->length) {
        if (hold(memo, index, step->footing->options.max_slip / 2)) {
            float before = step->before->feet[index].above;
            settle(&own->posed, foot);
            foot->normal = own->carried_normal;
            goal = larger(0, rest - (own->carried.y - before));
            rest = own->carried.y - before;
            above = goal + (before - goal) * kept;
        } else {
            *foot = moving;
        }
    }
    above = clamped(above, least, most);
    foot->above = fabsf(above) > 1e-6f * step->legs->length ? above : 0;
    foot->print.y = rest + foot->above;
    return smaller(foot->print.y, rest + smaller(0, ahead) * own->freedom);
}

/* A foot that is nearly on the floor and nearly still is pressed onto it. */
static float clearance_of(const sn_stepping *step, const struct sn_foot_memo *own) {
    float clearance = larger(0, own->posed.clearance);
    return clearance - (1 - own->freedom) * smaller(clearance, step->footing->options.lock_height);
}

sinew_quat sn_print_turn(sinew_vec3 normal, sn_bearing yaw) {
    sinew_quat tilt = {normal.z, 0, -normal.x, 1 + normal.y},
               q = sn_product(tilt, yaw.z < 0 ? (sinew_quat){0, 1 - yaw.z, 0, yaw.x}
                                              : (sinew_quat){0, yaw.x, 0, 1 + yaw.z});
    float scale = 1 / sqrtf(sn_dot_float(sn_axis_of(q), sn_axis_of(q)) + q.w * q.w);
    return sn_quat_of(sn_by(sn_axis_of(q), scale), q.w * scale);
}

void sn_place_feet(sinew_posing *posing, sn_step_memo *memo, const sinew_ground_query *answers) {
    if (!memo->has_legs) return;
    const sn_legs *legs = memo->step.legs;
    sn_footfall *after = memo->step.after;
    float lowest = FLT_MAX, check = 0;
    sinew_vec3 slope = SN_ZERO;
    for (uint32_t i = 0; i < legs->count; i++) {
        const struct sn_foot_memo *own = &memo->feet[i];
        const sn_foot *foot = &after->feet[i];
        struct sn_standing_leg *leg = &memo->standing.legs[i];
        float clearance = clearance_of(&memo->step, own);
        float pressed = larger(0, own->posed.clearance - clearance);
        lowest = smaller(lowest, ease_print(memo, i, answers, clearance) - pressed);
        /* A foot that is on its way back under the body need not be reached. */
        bool returns =
            sn_dot_float(sn_subtract(own->posed.print, leg->posed.frames[SN_ROOT].translation),
                         own->velocity) < 0;
        leg->slack = pressed + (returns ? own->freedom * SN_DEEPEST_CROUCH * legs->length : 0);
        slope = sn_add(slope, foot->normal);
        answers += sole_rays(&memo->step) + own->looks_ahead;
        sinew_vec3 over_print = sn_subtract(leg->target, own->posed.print);
        over_print.y += clearance - own->posed.clearance;
        sinew_quat turn = sn_print_turn(foot->normal, foot->yaw);
        leg->target = sn_add(foot->print, sn_rotate(turn, over_print));
        leg->rotation = sn_product(turn, leg->rotation);
        check += leg->target.x + leg->target.y + leg->target.z;
    }
    float reach = memo->step.footing->options.max_step, raise = lowest;
    if (memo->decay > 0)
        raise += clamped(height_under(SN_ZERO, memo->raised, slope) - lowest, -reach, reach) *
                 memo->decay;
    if (fabsf(raise - lowest) < 1e-6f * legs->length) raise = lowest;
    raise = smaller(raise, larger(sn_highest_pelvis(legs, &memo->standing),
                                  lowest - SN_DEEPEST_CROUCH * legs->length));
    after->world = memo->step.world;
    after->raise = raise;
    after->started = true;
    /* After a pose that overflowed, it starts again. */
    if (!isfinite(check + raise)) {
        memset(after, 0, sn_footfall_size(legs));
    } else if (posing->weight > 0) {
        sn_stand(posing, legs, &memo->standing, raise);
    }
}
