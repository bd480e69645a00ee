/* Laying the prints on the ground that the rays found, and standing the body on them. A planted
 * foot's print lies on it exactly. The freer a foot is, the more its print may ease over an edge.
 */
#include "ik/feet.h"

/* As shares of a leg: the lowest step that has an edge, a jump that would show, and how far a
 * landing is nudged in a frame and in all. */
#define EDGE 0.05f
#define LEAST_JUMP 0.02f
#define NUDGE 0.03f
#define MOST_NUDGE 0.18f

#define WARY_SECONDS 1.5f

/* One foot, with the answers to its rays. */
typedef struct footing {
    const sn_step_memo *memo;
    const sn_foot_memo *own;
    sn_foot *foot;
    const sinew_ground_query *answers;
    uint32_t index;
    float leg;
} footing;

/* False for a miss, and for an answer that makes no sense. */
SN_INLINE bool read_answer(const footing *f, uint32_t ray, sn_plane *out) {
    const sinew_ground_query *answer = &f->answers[ray];
    if (!answer->hit || !(answer->distance >= 0 && answer->distance <= f->own->length))
        return false;
    const sinew_vec3 *axes = f->memo->axes;
    sinew_vec3 normal = {sn_dot_float(answer->normal, axes[0]),
                         sn_dot_float(answer->normal, axes[1]),
                         sn_dot_float(answer->normal, axes[2])};
    *out = (sn_plane){{f->own->rays[ray].x, f->own->top - answer->distance * f->memo->shrink,
                       f->own->rays[ray].z},
                      sn_slope_of(normal)};
    return true;
}

/* How far the ground steps up from one plane to another. A bend between two slopes gives 0. */
static float step_between(const sn_plane *from, const sn_plane *to) {
    float there = to->point.y - sn_height_on(from, to->point),
          here = sn_height_on(to, from->point) - from->point.y;
    return sn_within(0, sn_smaller(there, here), sn_larger(there, here));
}

static sn_bearing mixed(sn_bearing a, sn_bearing b, float share) {
    return (sn_bearing){a.x + (b.x - a.x) * share, a.z + (b.z - a.z) * share};
}

/* Of the ground that bears the foot, which is not that beyond an edge. */
static sn_bearing slope_under(const footing *f, const sn_plane *hits, uint32_t count,
                              const sn_plane *highest) {
    sn_bearing sum = {0, 0};
    float bearing = 0;
    for (const sn_plane *hit = hits; hit < hits + count; hit++) {
        if (hit->point.y - sn_height_on(highest, hit->point) < -EDGE * f->leg) continue;
        sum = (sn_bearing){sum.x + hit->slope.x, sum.z + hit->slope.z};
        bearing++;
    }
    sn_bearing slope = {sum.x / bearing, sum.z / bearing};
    float kept = f->memo->decay * f->memo->decay * f->own->freedom,
          steepest = f->memo->step.footing->steepest;
    if (kept > 0) slope = mixed(slope, f->own->carried.slope, kept);
    float square = slope.x * slope.x + slope.z * slope.z;
    return square > steepest * steepest ? mixed((sn_bearing){0, 0}, slope, steepest / sqrtf(square))
                                        : slope;
}

/* Rests the print on the highest hit, or on a crest between them. */
static void lay_print(const footing *f) {
    sn_plane hits[4], *print = &f->foot->print;
    uint32_t count = 0, highest = 0;
    sinew_vec3 velocity = SN_ZERO;
    for (uint32_t k = 0; k < f->own->sole_rays; k++) {
        if (!read_answer(f, k, &hits[count])) continue;
        if (!count || hits[count].point.y > hits[highest].point.y) {
            highest = count;
            velocity = f->answers[k].velocity;
        }
        count++;
    }
    if (!count) hits[count++] = (sn_plane){SN_ZERO, {0, 0}};
    bool moves = !sn_is_zero(velocity) && sn_dot_float(velocity, velocity) < 1e12f;
    f->foot->velocity = moves ? sn_offset_into(&f->memo->step.world, velocity) : SN_ZERO;
    print->slope = slope_under(f, hits, count, &hits[highest]);
    float rest = -FLT_MAX, crest = FLT_MAX;
    for (const sn_plane *hit = hits; hit < hits + count; hit++) {
        rest = sn_larger(rest, sn_height_on(&(sn_plane){hit->point, print->slope}, print->point));
        crest = sn_smaller(crest, sn_height_on(hit, print->point));
    }
    print->point.y = sn_larger(rest, crest);
    if (rest - crest > EDGE * f->leg) f->memo->step.after->wariness = WARY_SECONDS;
}

/* A sole rests on whatever is highest under it, so that should be under its middle too. If it will
 * not be, the landing moves onto the higher tread or clear of it, whichever is nearer. */
static void choose_foothold(const footing *f) {
    uint32_t first = f->own->ray_count - SN_SCOUTS;
    sn_plane middle, other;
    bool is_higher[SN_SCOUTS];
    if (!read_answer(f, first + SN_SCOUTS / 2, &middle)) return;
    for (uint32_t i = 0; i < SN_SCOUTS; i++)
        is_higher[i] =
            read_answer(f, first + i, &other) && step_between(&middle, &other) > EDGE * f->leg;
    if (is_higher[0] == is_higher[4]) return;
    bool forward = is_higher[4] ? is_higher[3] : !is_higher[1];
    f->foot->nudge = sn_within(f->foot->nudge + (forward ? NUDGE : -NUDGE) * f->leg,
                               -MOST_NUDGE * f->leg, MOST_NUDGE * f->leg);
}

/* Rather than jump over an edge, a foot waits there until it has risen, or lands short of it. */
static bool wait_at_edge(const footing *f) {
    const sn_foot moving = *f->foot;
    float most = f->memo->step.footing->options.max_slip * (f->own->trailing == 1 ? 1 : 0.5f);
    bool waits = sn_hold_print(f->memo, f->index, most);
    if (!waits) *f->foot = moving;
    return waits;
}

/* Lifts a print that has been laid, and gives the lowest ground that it is on or heading for. */
static float ease_print(const footing *f, float clearance) {
    const sn_foot_memo *own = f->own;
    sn_foot *foot = f->foot;
    float rest = foot->print.point.y, kept = f->memo->decay * f->memo->decay,
          was_above = foot->above, reach = f->memo->step.footing->options.max_step;
    foot->above = 0;
    if (!(kept > 0 && fabsf(own->carried.point.y) < 2 * reach)) return rest;
    sn_plane next;
    float ahead = own->looks_ahead && read_answer(f, own->sole_rays, &next)
                      ? step_between(&foot->print, &next)
                      : 0;
    if (fabsf(ahead) > EDGE * f->leg) f->memo->step.after->wariness = WARY_SECONDS;

    float goal = sn_larger(0, ahead), least = -0.75f * clearance,
          most = reach * (own->stays ? 1 : own->freedom),
          above = goal + (sn_height_on(&own->carried, foot->print.point) - rest - goal) * kept;
    if (!own->stays && fabsf(sn_within(above, least, most) - above) > LEAST_JUMP * f->leg &&
        wait_at_edge(f)) {
        float old_rest = own->carried.point.y - was_above;
        foot->print.slope = own->carried.slope;
        goal = sn_larger(0, rest - old_rest) + (rest > old_rest ? goal : 0);
        rest = old_rest;
        above = goal + (was_above - goal) * kept;
    }
    above = sn_within(above, least, most);
    if (fabsf(above) > 1e-6f * f->leg) foot->above = above;
    foot->print.point.y = rest + foot->above;
    return sn_smaller(foot->print.point.y, rest + sn_smaller(0, ahead) * own->freedom);
}

/* Gives the height that the pelvis should stand on for this foot. */
static float place_foot(const footing *f, struct sn_standing_leg *leg) {
    const sn_foot_memo *own = f->own;

    /* A foot that is nearly on the floor and nearly still is pressed onto it. */
    float clearance = sn_larger(0, own->posed.clearance),
          pressed = (1 - own->freedom) *
                    sn_smaller(clearance, f->memo->step.footing->options.lock_height);
    clearance -= pressed;
    lay_print(f);
    float level = ease_print(f, clearance) - pressed;
    if (own->scouts) choose_foothold(f);

    sinew_vec3 over_print = sn_subtract(leg->target, own->posed.print);
    over_print.y += clearance + own->lift - own->posed.clearance;
    sinew_quat turn = sn_print_turn(f->foot->print.slope, f->foot->yaw);
    leg->target = sn_add(f->foot->print.point, sn_rotate(turn, over_print));
    leg->rotation = sn_product(turn, leg->rotation);
    /* A foot that is on its way back under the body need not be reached. */
    float loose = own->trailing * own->freedom;
    leg->slack = pressed + loose * SN_DEEPEST_CROUCH * f->leg;
    return level < 0 ? level * (1 - loose) : level;
}

/* It eases, but along the slope and at the rate of the last few steps, so that a steady climb does
 * not leave it behind. */
static float raise_for(const sn_step_memo *memo, float level, sn_bearing slope) {
    const sn_stepping *step = &memo->step;
    float leg = step->legs->length, reach = step->footing->options.max_step, behind = 0;
    step->after->climb = 0;
    if (memo->decay > 0) {
        float dt = (float)step->dt, kept = sqrtf(sqrtf(memo->decay)), climb = step->before->climb,
              risen = -sn_height_on(&(sn_plane){memo->origin, slope}, SN_ZERO);
        if (dt > 1e-6f) climb = climb * kept + sn_within(risen, -reach, reach) / dt * (1 - kept);
        if (fabsf(climb) > 1e-6f * leg) step->after->climb = climb;
        behind = sn_within(step->before->raise - risen + climb * dt - level, -reach, reach) *
                 memo->decay;
    }
    return sn_smaller(
        level + (fabsf(behind) > 1e-6f * leg ? behind : 0),
        sn_larger(sn_highest_pelvis(step->legs, &memo->standing), level - SN_DEEPEST_CROUCH * leg));
}

void sn_place_feet(sinew_posing *posing, sn_step_memo *memo, const sinew_ground_query *answers) {
    if (!memo->has_legs) return;
    const sn_legs *legs = memo->step.legs;
    sn_footfall *after = memo->step.after;
    float level = FLT_MAX, check = 0;
    sn_bearing slope = {0, 0};
    for (uint32_t i = 0; i < legs->count; answers += memo->feet[i++].ray_count) {
        struct sn_standing_leg *leg = &memo->standing.legs[i];
        level = sn_smaller(level, place_foot(&(footing){memo, &memo->feet[i], &after->feet[i],
                                                        answers, i, legs->length},
                                             leg));
        slope = mixed(slope, after->feet[i].print.slope, 1 / (float)(i + 1));
        check += leg->target.x + leg->target.y + leg->target.z;
    }
    after->world = memo->step.world;
    after->raise = raise_for(memo, level, slope);
    after->started = true;
    /* After a pose that overflowed, it starts again. */
    if (!isfinite(check + after->raise)) {
        memset(after, 0, sn_footfall_size(legs));
    } else if (posing->weight > 0) {
        sn_stand(posing, legs, &memo->standing, after->raise);
    }
}
