/* Spring bones as VRM defines them, in steps of one length whatever the frames' are. A step that
 * falls between two frames sees the body between their poses, and a frame that falls between two
 * steps shows the tails on their way to the next.
 *
 * Places are in the world's axes but from the character, so they stay exact far from the origin. */
#include "base/motion_maths.h"
#include "humanoid/secondary.h"
#include "pose/pose.h"
#include "rig/groups.h"

#define STEP (1.0 / 60)
enum { MOST_STEPS = 30 };

typedef struct header {
    double pending, phase; /* Seconds that the next run will cover, and since the last step. */
    sinew_vec3 origin;
    uint32_t started;
} header;

/* In its centre's frame, if it has one. */
typedef struct tail {
    sinew_vec3 now, before;
} tail;

typedef struct shape {
    sinew_vec3 start, along;
    float radius, inverse_length; /* Of the length's square; 0 for a sphere. */
} shape;

typedef struct swinging {
    sinew_posing *posing;
    const sn_avatar *avatar;
    header *header;
    tail *tails;
    sinew_transform *earlier; /* The anchors in the last run. */

    /* Only for the run. */
    sinew_transform *latest, *between, *locals, *places;
    shape *shapes;
    sinew_transform world;
    sinew_vec3 wind;
    float scale;
} swinging;

static size_t lay_out(const sn_avatar *avatar, void *history, swinging *s) {
    size_t swings = avatar->swing_count, anchors = avatar->anchor_count;
    if (history) {
        s->header = history;
        s->tails = (tail *)(s->header + 1);
        s->earlier = (sinew_transform *)(s->tails + swings);
        s->latest = s->earlier + anchors;
        s->between = s->latest + anchors;
        s->locals = s->between + anchors;
        s->places = s->locals + swings;
        s->shapes = (shape *)(s->places + swings);
    }
    return sizeof(header) + swings * sizeof(tail) +
           (3 * anchors + 2 * swings) * sizeof(sinew_transform) +
           avatar->own.collider_count * sizeof(shape);
}

size_t sn_springs_size(const sinew_mesh *mesh) {
    return mesh->avatar && mesh->avatar->swing_count ? lay_out(mesh->avatar, NULL, NULL)
                                                     : sizeof(header);
}

void sn_springs_advance(void *history, double dt) {
    ((header *)history)->pending += dt;
}

static inline float dot(sinew_vec3 a, sinew_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sinew_vec3 moved(sinew_vec3 from, sinew_vec3 way, float amount) {
    return (sinew_vec3){from.x + way.x * amount, from.y + way.y * amount, from.z + way.z * amount};
}

static inline sinew_vec3 at_length(sinew_vec3 head, sinew_vec3 point, float length) {
    sinew_vec3 way = sn_subtract(point, head);
    float square = dot(way, way);
    return square > 0 ? moved(head, way, length / sqrtf(square)) : point;
}

static sinew_vec3 into_frame(const sinew_transform *frame, sinew_vec3 point) {
    sinew_vec3 v = sn_rotate(sn_inverse(frame->rotation), sn_subtract(point, frame->translation)),
               s = frame->scale;
    return (sinew_vec3){s.x != 0 ? v.x / s.x : 0, s.y != 0 ? v.y / s.y : 0,
                        s.z != 0 ? v.z / s.z : 0};
}

static void read_pose(const swinging *s, bool all) {
    const sinew_mesh *mesh = s->posing->blender->mesh;
    for (uint32_t i = 0; i < s->avatar->swing_count; i++) {
        const sn_swing *swing = &s->avatar->swings[i];
        sinew_mesh_bone bone = {swing->bone};
        s->locals[i] = sn_is_animated(s->posing, bone)
                           ? sn_read_transform(s->posing->pose->groups, sn_mesh_slot(mesh, bone))
                           : mesh->bones.items[bone.index].reference;
        if (all || swing->is_posed)
            s->places[i] = sn_compose(i ? &s->places[swing->parent] : &s->world, &s->locals[i]);
    }
    for (uint32_t i = 0; i < s->avatar->anchor_count; i++)
        s->latest[i] = s->places[s->avatar->anchors[i]];
}

static void start_at_rest(const swinging *s) {
    for (uint32_t i = 0; i < s->avatar->swing_count; i++) {
        const sn_swing *swing = &s->avatar->swings[i];
        if (!swing->joint) continue;
        sinew_vec3 end = sn_point_in(&s->places[i], swing->joint->tail);
        if (swing->center != SINEW_NONE) end = into_frame(&s->latest[swing->center], end);
        s->tails[i] = (tail){end, end};
    }
    memcpy(s->earlier, s->latest, s->avatar->anchor_count * sizeof *s->earlier);
    s->header->pending = s->header->phase = 0;
}

static void move_origin(const swinging *s, sinew_vec3 shift) {
    for (uint32_t i = 0; i < s->avatar->anchor_count; i++)
        s->earlier[i].translation = sn_add(s->earlier[i].translation, shift);
    for (uint32_t i = 0; i < s->avatar->swing_count; i++) {
        if (s->avatar->swings[i].joint && s->avatar->swings[i].center == SINEW_NONE)
            s->tails[i] = (tail){sn_add(s->tails[i].now, shift), sn_add(s->tails[i].before, shift)};
    }
}

static const sinew_transform *anchors_at(const swinging *s, double share) {
    if (share >= 1 - 1e-4) return s->latest;
    for (uint32_t i = 0; i < s->avatar->anchor_count; i++) {
        const sinew_transform *from = &s->earlier[i], *to = &s->latest[i];
        s->between[i] =
            (sinew_transform){sn_lerp(from->translation, to->translation, share),
                              sn_nlerp(from->rotation, to->rotation, (float)share), to->scale};
    }
    return s->between;
}

static void place_shapes(const swinging *s, const sinew_transform *anchors) {
    for (uint32_t i = 0; i < s->avatar->own.collider_count; i++) {
        const sinew_collider *collider = &s->avatar->own.colliders[i];
        const sinew_transform *frame = &anchors[s->avatar->collider_anchors[i]];
        shape own = {
            sn_point_in(frame, collider->offset), {0, 0, 0}, collider->radius * s->scale, 0};
        if (collider->shape == SINEW_COLLIDER_PLANE)
            own.along = sn_unit(sn_rotate(frame->rotation, collider->tail));
        if (collider->shape == SINEW_COLLIDER_CAPSULE)
            own.along = sn_subtract(sn_point_in(frame, collider->tail), own.start);
        if (dot(own.along, own.along) > 1e-20f) own.inverse_length = 1 / dot(own.along, own.along);
        s->shapes[i] = own;
    }
}

/* Gives whether it had to move the point. */
static inline bool push_out(const sinew_collider *collider, const shape *own, float radius,
                            sinew_vec3 *point) {
    sinew_vec3 away = sn_subtract(*point, own->start);
    float along = dot(away, own->along);
    if (collider->shape == SINEW_COLLIDER_PLANE) {
        if (along < radius) *point = moved(*point, own->along, radius - along);
        return along < radius;
    }
    along *= own->inverse_length;
    away = moved(away, own->along, along > 1 ? -1 : along > 0 ? -along : 0);
    float square = dot(away, away), limit = own->radius + (collider->inside ? -radius : radius);
    if (collider->inside ? limit > 0 && square <= limit * limit : square >= limit * limit)
        return false;
    if (square > 0) *point = moved(*point, away, limit / sqrtf(square) - 1);
    return square > 0;
}

/* `center` may be NULL. */
static sinew_vec3 next_tail(const swinging *s, const sn_swing *swing, const tail *own,
                            const sinew_transform *center, sinew_vec3 head, sinew_vec3 way,
                            float length) {
    const sinew_spring_joint *joint = swing->joint;
    float step = (float)STEP * s->scale;
    sinew_vec3 next = moved(own->now, sn_subtract(own->now, own->before), 1 - joint->drag);
    if (center) next = sn_point_in(center, next);
    next = moved(moved(next, way, joint->stiffness * step / length),
                 sn_add(joint->gravity, s->wind), step);
    next = at_length(head, next, length);
    for (uint32_t i = 0; i < swing->spring->collider_count; i++) {
        uint32_t index = swing->spring->colliders[i];
        if (push_out(&s->avatar->own.colliders[index], &s->shapes[index], joint->radius * s->scale,
                     &next))
            next = at_length(head, next, length);
    }
    return next;
}

/* As sn_arc, for two vectors of any length. */
static inline sinew_quat arc_between(sinew_vec3 from, sinew_vec3 to) {
    sinew_vec3 axis = sn_cross(from, to);
    float lengths = sqrtf(dot(from, from) * dot(to, to)), w = lengths + dot(from, to);
    if (!(w > 1e-4f * lengths) || lengths < 1e-15f) return sn_arc(sn_unit(from), sn_unit(to));
    float scale = 1 / sqrtf(dot(axis, axis) + w * w);
    return (sinew_quat){axis.x * scale, axis.y * scale, axis.z * scale, w * scale};
}

/* A share of 1 is a step. Any less leaves the tails as they are, and shows them that far on. */
static void swing_all(const swinging *s, const sinew_transform *anchors, float share, bool shows) {
    if (share > 0) place_shapes(s, anchors);
    for (uint32_t i = 0; i < s->avatar->swing_count; i++) {
        const sn_swing *swing = &s->avatar->swings[i];
        if (!swing->moves) continue;
        const sinew_transform *parent = swing->anchor != SINEW_NONE ? &anchors[swing->anchor]
                                        : i                         ? &s->places[swing->parent]
                                                                    : &s->world;
        sinew_transform *place = &s->places[i];
        *place = sn_compose(parent, &s->locals[i]);
        if (!swing->joint) continue;
        const sinew_transform *center =
            swing->center == SINEW_NONE ? NULL : &anchors[swing->center];
        sinew_vec3 way = sn_rotate(place->rotation, sn_times(place->scale, swing->joint->tail));
        float length = sqrtf(dot(way, way));
        if (!(length > 1e-9f)) continue;
        tail *own = &s->tails[i];
        sinew_vec3 end = own->now;
        if (center && share < 1) end = sn_point_in(center, end);
        if (share > 0) {
            sinew_vec3 next = next_tail(s, swing, own, center, place->translation, way, length);
            if (share == 1) *own = (tail){center ? into_frame(center, next) : next, own->now};
            end = share == 1 ? next : moved(end, sn_subtract(next, end), share);
        }
        place->rotation =
            sn_product(arc_between(way, sn_subtract(end, place->translation)), place->rotation);
        if (shows && sn_is_animated(s->posing, (sinew_mesh_bone){swing->bone}))
            sn_set_rotation(
                s->posing, (sinew_mesh_bone){swing->bone},
                sinew_quat_normalize(sn_product(sn_inverse(parent->rotation), place->rotation)));
    }
}

void sn_run_springs(sinew_posing *posing, void *history, const sinew_transform *world,
                    sinew_vec3 wind) {
    swinging s = {posing, posing->blender->mesh->avatar, .world = *world, .wind = wind,
                  .scale = (float)(sn_norm(world->scale) / sqrt(3))};
    if (!s.avatar || !s.avatar->swing_count) return;
    lay_out(s.avatar, history, &s);
    header *h = s.header;
    s.world.translation = (sinew_vec3){0, 0, 0};
    read_pose(&s, !h->started);
    if (!h->started) {
        start_at_rest(&s);
    } else if (sn_distance(h->origin, world->translation) > 0) {
        move_origin(&s, sn_subtract(h->origin, world->translation));
    }
    double span = sn_min(h->pending, MOST_STEPS * STEP), due = STEP - h->phase;
    for (; due <= span + SN_TIME_EPSILON && span > 0; due += STEP)
        swing_all(&s, anchors_at(&s, due / span), 1, false);
    *h =
        (header){0, span > 0 ? sn_max(0, span - (due - STEP)) : h->phase, world->translation, true};
    memcpy(s.earlier, s.latest, s.avatar->anchor_count * sizeof *s.earlier);
    /* After a pose that overflowed, they start again. */
    if (!sn_all_finite(s.tails, 6 * (size_t)s.avatar->swing_count)) {
        memset(history, 0, sn_springs_size(posing->blender->mesh));
        return;
    }
    swing_all(&s, s.latest, h->phase > SN_TIME_EPSILON ? (float)sn_min(h->phase / STEP, 0.9999) : 0,
              true);
}

struct sinew_springs {
    const sinew_mesh *mesh;
    uint64_t history[];
};

sinew_result sinew_springs_create(const sinew_mesh *mesh, sinew_springs **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(mesh, error);
    *out = sinew_allocate(sn_asset_allocator(mesh), 1, sizeof **out + sn_springs_size(mesh));
    if (!*out) return FAIL_MEMORY(error);
    (*out)->mesh = sinew_mesh_retain(mesh);
    return SINEW_OK;
}

void sinew_springs_destroy(sinew_springs *springs) {
    if (!springs) return;
    const sinew_mesh *mesh = springs->mesh;
    sinew_free(sn_asset_allocator(mesh), springs);
    sinew_mesh_release(mesh);
}

void sinew_springs_reset(sinew_springs *springs) {
    if (springs) memset(springs->history, 0, sizeof(header));
}

sinew_result sinew_springs_step(sinew_springs *springs, sinew_pose *pose, sinew_transform world,
                                double dt, sinew_error *error) {
    REQUIRE(springs, error);
    REQUIRE(pose, error);
    if (pose->mesh->hash != springs->mesh->hash || sn_pose_is_additive(pose))
        return FAIL(error, MISMATCH, "the pose is additive, or not of the springs' mesh");
    if (!(dt >= 0)) return FAIL(error, INVALID_ARGUMENT, "dt is %g, but must be 0 or more", dt);
    uint64_t mode = sinew_float_mode_enter();
    world = sn_transform_completed(world);
    sinew_result result = sn_transform_check(&world, error);
    if (!result) {
        sn_blender blender = {.mesh = pose->mesh};
        sn_springs_advance(springs->history, dt);
        sn_run_springs(&(sinew_posing){&blender, &pose->locals, .weight = 1}, springs->history,
                       &world, (sinew_vec3){0, 0, 0});
    }
    sinew_float_mode_leave(mode);
    return result;
}
