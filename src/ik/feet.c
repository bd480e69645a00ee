/* Each foot keeps the place that it has over its print, and the print is laid on the ground. A
 * planted foot's print stays where it is in the world, and lies on the ground exactly. The freer a
 * foot is, by its height and speed, the more its print may ease over an edge. */
#include "ik/feet.h"

/* How far ahead a swinging foot looks for a step, in seconds. */
#define FORESIGHT 0.14f

/* A planted foot turns with the body once that has turned this far: 45 degrees. */
#define MOST_YAW ((sn_bearing){0.70710678f, 0.70710678f})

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

static sn_bearing bearing_of(float x, float z) {
    float square = x * x + z * z, scale = 1 / sqrtf(larger(square, 1e-30f));
    return square > 1e-24f ? (sn_bearing){x * scale, z * scale} : NO_YAW;
}

static sn_bearing yawed(sn_bearing way, sn_bearing yaw) {
    return (sn_bearing){way.x * yaw.z + way.z * yaw.x, way.z * yaw.z - way.x * yaw.x};
}

static sinew_vec3 along(sinew_vec3 from, sn_bearing way, float distance) {
    return (sinew_vec3){from.x + way.x * distance, from.y, from.z + way.z * distance};
}

/* Of the plane through `point`, under `place`. */
static float height_under(sinew_vec3 place, sinew_vec3 point, sinew_vec3 normal) {
    return point.y - (normal.x * (place.x - point.x) + normal.z * (place.z - point.z)) / normal.y;
}

/* A foot as the pose has it. */
typedef struct posed_foot {
    sinew_vec3 print;
    sn_bearing heading;
    float clearance;
} posed_foot;

static posed_foot read_foot(const sinew_posing *posing, const sn_leg *leg,
                            const sinew_transform *foot) {
    sinew_vec3 left = sn_offset_from(foot, leg->left), tip = leg->points[SN_TIP];
    if (leg->toes.index != SINEW_NONE) {
        const sinew_mesh *mesh = posing->blender->mesh;
        sinew_transform toes = sn_local_in(
            sinew_posing_has(posing, leg->toes) ? sn_posed_rig(posing) : sn_resting_rig(mesh),
            leg->toes.index);
        tip = sn_point_in(&toes, tip);
    }
    sinew_vec3 points[] = {sn_point_in(foot, leg->points[SN_HEEL]),
                           sn_point_in(foot, leg->points[SN_BALL]), sn_point_in(foot, tip)};
    posed_foot posed = {SN_ZERO, bearing_of(-left.z, left.x),
                        smaller(points[0].y, smaller(points[1].y, points[2].y))};

    /* The lowest point carries the print, and hands it over as the sole comes flat. */
    float flat = 0.04f * leg->ahead[SN_TIP], total = 0;
    EACH(i, SN_SOLE_POINTS) {
        float weight = larger(0, flat - (points[i].y - posed.clearance));
        posed.print =
            sn_moved(posed.print, along(points[i], posed.heading, -leg->ahead[i]), weight);
        total += weight;
    }
    posed.print = (sinew_vec3){posed.print.x / total, 0, posed.print.z / total};
    return posed;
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

static void hold(const sn_footing *footing, const posed_foot *posed, sinew_vec3 print,
                 sinew_vec3 heading, sn_foot *foot) {
    sinew_vec3 shift = sn_subtract(print, posed->print);
    float length = flat_length(shift), most = footing->options.max_slip,
          kept = length > most ? most / length : 1;
    foot->shift = (sn_bearing){shift.x * kept, shift.z * kept};
    foot->yaw =
        yawed(bearing_of(heading.x, heading.z), (sn_bearing){-posed->heading.x, posed->heading.z});
    if (foot->yaw.z < MOST_YAW.z)
        foot->yaw = (sn_bearing){foot->yaw.x < 0 ? -MOST_YAW.x : MOST_YAW.x, MOST_YAW.z};
}

/* Decides whether the foot is planted, and where on the floor its print goes. */
static void follow(sn_step_memo *memo, uint32_t index, const carrier *c, const posed_foot *posed) {
    const sn_stepping *step = &memo->step;
    const sinew_feet_options *options = &step->footing->options;
    const sn_foot *before = &step->before->feet[index];
    sn_foot *foot = &step->after->feet[index];
    struct sn_foot_memo *own = &memo->feet[index];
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
        hold(step->footing, posed, own->carried,
             sn_rotate(c->change.rotation, (sinew_vec3){before->heading.x, 0, before->heading.z}),
             foot);
    } else if (c) {
        float kept = memo->decay;
        foot->shift = (sn_bearing){shift.x * kept, shift.z * kept};
        foot->yaw = bearing_of(before->yaw.x * kept, before->yaw.z * kept + (1 - kept));
        if (fabsf(foot->shift.x) + fabsf(foot->shift.z) + fabsf(foot->yaw.x) < 1e-7f)
            *foot = (sn_foot){.yaw = NO_YAW, .planted = foot->planted};
    }
    foot->print = along(posed->print, foot->shift, 1);
    foot->heading = yawed(posed->heading, foot->yaw);

    float speed = flat_length(velocity);
    own->looks_ahead = !foot->planted && speed > options->lock_speed;
    if (own->looks_ahead)
        own->ahead = along(foot->print, (sn_bearing){velocity.x, velocity.z},
                           (step->legs->items[index].ahead[SN_TIP] +
                            smaller(speed * FORESIGHT, step->legs->length / 2)) /
                               speed);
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
        memo->raise = sn_point_in(&c->change, (sinew_vec3){0, step->before->raise, 0}).y +
                      step->before->feet[0].velocity.y * c->dt;
    }
    memo->decay = c ? (float)sn_decay(step->dt, step->footing->options.smooth) : 0;

    float reach = step->footing->options.max_step;
    down = sn_by(down, 1 / memo->scale);
    const sinew_ground_query miss = {.direction = down,
                                     .length = 2 * reach * memo->scale,
                                     .normal = sn_by(down, -1),
                                     .character_user = step->user};
    sinew_ground_query *query = queries;
    for (uint32_t i = 0; i < legs->count; i++) {
        const sn_leg *leg = &legs->items[i];
        posed_foot posed = read_foot(posing, leg, &memo->standing.legs[i].posed.frames[SN_END]);
        struct sn_foot_memo *own = &memo->feet[i];
        own->posed_print = posed.print;
        own->clearance = posed.clearance;
        follow(memo, i, c, &posed);
        const sn_foot *foot = &step->after->feet[i];
        for (int k = 0; k < 2 + own->looks_ahead; k++) {
            sinew_vec3 place =
                k == 2 ? own->ahead : along(foot->print, foot->heading, leg->ahead[k * SN_TIP]);
            *query = miss;
            query++->origin = sn_point_in(&step->world, (sinew_vec3){place.x, reach, place.z});
        }
    }
    return (uint32_t)(query - queries);
}

typedef struct ground {
    sinew_vec3 point, normal;
} ground;

/* False for a miss, and for an answer that makes no sense. */
static bool read_answer(const sn_step_memo *memo, const sinew_ground_query *answer,
                        sinew_vec3 place, ground *out) {
    if (!answer->hit || !(answer->distance >= 0 && answer->distance <= answer->length))
        return false;
    place.y = memo->step.footing->options.max_step - answer->distance / memo->scale;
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

/* Gives the print its height and its normal, and gives how far the sole is above it. */
static float lay_print(const sn_step_memo *memo, uint32_t index,
                       const sinew_ground_query *answers) {
    const sn_stepping *step = &memo->step;
    const struct sn_foot_memo *own = &memo->feet[index];
    const float *ahead = step->legs->items[index].ahead;
    sn_foot *foot = &step->after->feet[index];
    ground heel, tip, next;
    bool has_heel = read_answer(memo, &answers[0],
                                along(foot->print, foot->heading, ahead[SN_HEEL]), &heel),
         has_tip =
             read_answer(memo, &answers[1], along(foot->print, foot->heading, ahead[SN_TIP]), &tip);
    if (!has_heel) heel = has_tip ? tip : (ground){SN_ZERO, SN_UP};
    if (!has_tip) tip = heel;
    sinew_vec3 velocity = answers[!has_heel || (has_tip && tip.point.y > heel.point.y)].velocity;
    if ((has_heel || has_tip) && !sn_is_zero(velocity) && sn_dot_float(velocity, velocity) < 1e12f)
        foot->velocity = sn_offset_into(&step->world, velocity);

    float kept = memo->decay * memo->decay;
    sinew_vec3 normal = sn_by(sn_add(heel.normal, tip.normal), 0.5f);
    bool eases = kept > 0 && own->carried_normal.y > 0.05f;
    if (eases)
        normal = sn_moved(normal, sn_subtract(own->carried_normal, normal), kept * own->freedom);
    normal = foot->normal = within_tilt(sn_direction(normal, SN_UP), step->footing->level);

    /* It rests on the higher end, or on a crest between the two. */
    float rest = larger(larger(height_under(foot->print, heel.point, normal),
                               height_under(foot->print, tip.point, normal)),
                        smaller(height_under(foot->print, heel.point, heel.normal),
                                height_under(foot->print, tip.point, tip.normal)));
    foot->print.y = rest;
    float lock_height = step->footing->options.lock_height,
          clearance =
              larger(0, own->clearance - (1 - own->freedom) * smaller(own->clearance, lock_height));
    if (own->clearance < 0) clearance = 0;
    if (!eases) return clearance;

    float goal = 0;
    if (own->looks_ahead && read_answer(memo, &answers[2], own->ahead, &next))
        goal = larger(0, smaller(next.point.y - height_under(next.point, foot->print, normal),
                                 height_under(foot->print, next.point, next.normal) - rest));
    float above = height_under(foot->print, own->carried, own->carried_normal) - rest,
          most = step->footing->options.max_step * (own->stays ? 1 : own->freedom);
    above = clamped(goal + (above - goal) * kept, -0.75f * clearance, most);
    if (fabsf(above) > 1e-6f * step->legs->length) foot->print.y += above;
    return clearance;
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
    for (uint32_t i = 0; i < legs->count; i++) {
        const struct sn_foot_memo *own = &memo->feet[i];
        const sn_foot *foot = &after->feet[i];
        struct sn_standing_leg *leg = &memo->standing.legs[i];
        sinew_vec3 over_print = sn_subtract(leg->target, own->posed_print);
        over_print.y += lay_print(memo, i, answers) - own->clearance;
        answers += 2 + own->looks_ahead;
        sinew_quat turn = sn_print_turn(foot->normal, foot->yaw);
        leg->target = sn_add(foot->print, sn_rotate(turn, over_print));
        leg->rotation = sn_product(turn, leg->rotation);
        lowest = smaller(lowest, foot->print.y);
        check += leg->target.x + leg->target.y + leg->target.z;
    }
    float reach = memo->step.footing->options.max_step, raise = lowest;
    if (memo->decay > 0) raise += clamped(memo->raise - lowest, -reach, reach) * memo->decay;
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
