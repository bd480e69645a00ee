/* Spring bones as VRM defines them, in steps of one length whatever the frames' are. A step that
 * falls between two frames sees the body between their poses, and a frame that falls between two
 * steps shows the tails on their way to the next.
 *
 * Places are in the world's axes but from the character, so they stay exact far from the origin. */
#include "base/motion_maths.h"
#include "humanoid/secondary.h"
#include "pose/pose.h"
#include "rig/groups.h"

#include <float.h>

#define STEP (1.0 / 60)
enum { MOST_STEPS = 30, BATCH = 16 };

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
    sinew_vec3 middle;
    float reach; /* It leaves alone what is further than this from the middle. */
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

size_t sn_springs_size(const sn_avatar *avatar) {
    return avatar && avatar->swing_count ? lay_out(avatar, NULL, NULL) : sizeof(header);
}

void sn_springs_advance(void *history, double dt) {
    ((header *)history)->pending += dt;
}

static inline sinew_vec3 at_length(sinew_vec3 head, sinew_vec3 point, float length) {
    sinew_vec3 way = sn_subtract(point, head);
    float square = sn_dot_float(way, way);
    return square > 0 ? sn_moved(head, way, length / sqrtf(square)) : point;
}

static sinew_vec3 into_frame(const sinew_transform *frame, sinew_vec3 point) {
    sinew_vec3 v = sn_rotate(sn_inverse(frame->rotation), sn_subtract(point, frame->translation)),
               s = frame->scale;
    return (sinew_vec3){s.x != 0 ? v.x / s.x : 0, s.y != 0 ? v.y / s.y : 0,
                        s.z != 0 ? v.z / s.z : 0};
}

/* SINEW_NONE unless the pose animates it. A graph's springs also run on other meshes than its own.
 */
static inline sinew_mesh_bone posed_bone(const swinging *s, const sn_swing *swing) {
    const sinew_mesh *mesh = s->posing->blender->mesh, *own = s->avatar->mesh;
    sinew_mesh_bone bone = {swing->bone};
    if (mesh != own) bone = sinew_mesh_from_skeleton(mesh, sinew_mesh_to_skeleton(own, bone));
    if (bone.index != SINEW_NONE && !sn_is_animated(s->posing, bone)) bone.index = SINEW_NONE;
    return bone;
}

static void read_pose(const swinging *s, bool all) {
    const sinew_mesh *mesh = s->posing->blender->mesh;
    for (uint32_t i = 0; i < s->avatar->swing_count; i++) {
        const sn_swing *swing = &s->avatar->swings[i];
        sinew_mesh_bone bone = posed_bone(s, swing);
        s->locals[i] = bone.index != SINEW_NONE
                           ? sn_read_transform(s->posing->pose->groups, sn_mesh_slot(mesh, bone))
                           : s->avatar->mesh->bones.items[swing->bone].reference;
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

/* As sn_nlerp, in floats. */
static inline sinew_quat turned_towards(sinew_quat a, sinew_quat b, float share) {
    float rest = 1 - share;
    if ((a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w) < 0) share = -share;
    sinew_quat q = {a.x * rest + b.x * share, a.y * rest + b.y * share, a.z * rest + b.z * share,
                    a.w * rest + b.w * share};
    float scale = 1 / sqrtf((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w));
    return (sinew_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

static const sinew_transform *anchors_at(const swinging *s, double share) {
    if (share >= 1 - 1e-4) return s->latest;
    for (uint32_t i = 0; i < s->avatar->anchor_count; i++) {
        const sinew_transform *from = &s->earlier[i], *to = &s->latest[i];
        s->between[i] = (sinew_transform){
            sn_moved(from->translation, sn_subtract(to->translation, from->translation),
                     (float)share),
            turned_towards(from->rotation, to->rotation, (float)share), to->scale};
    }
    return s->between;
}

static void place_shapes(const swinging *s, const sinew_transform *anchors) {
    for (uint32_t i = 0; i < s->avatar->own.collider_count; i++) {
        const sinew_collider *collider = &s->avatar->own.colliders[i];
        const sinew_transform *frame = &anchors[s->avatar->collider_anchors[i]];
        shape own = {sn_point_in(frame, collider->offset), .radius = collider->radius * s->scale};
        if (collider->shape == SINEW_COLLIDER_PLANE)
            own.along = sn_unit(sn_rotate(frame->rotation, collider->tail));
        if (collider->shape == SINEW_COLLIDER_CAPSULE)
            own.along = sn_subtract(sn_point_in(frame, collider->tail), own.start);
        float square = sn_dot_float(own.along, own.along);
        if (square > 1e-20f) own.inverse_length = 1 / square;
        own.middle = sn_moved(own.start, own.along, 0.5f);
        own.reach = collider->inside || collider->shape == SINEW_COLLIDER_PLANE
                        ? FLT_MAX
                        : own.radius + 0.5f * sqrtf(square);
        s->shapes[i] = own;
    }
}

/* Gives whether it had to move the point. */
static inline bool push_out(const sinew_collider *collider, const shape *own, float radius,
                            sinew_vec3 *point) {
    sinew_vec3 away = sn_subtract(*point, own->start);
    float along = sn_dot_float(away, own->along);
    if (collider->shape == SINEW_COLLIDER_PLANE) {
        if (along < radius) *point = sn_moved(*point, own->along, radius - along);
        return along < radius;
    }
    along *= own->inverse_length;
    away = sn_moved(away, own->along, along > 1 ? -1 : along > 0 ? -along : 0);
    float square = sn_dot_float(away, away),
          limit = own->radius + (collider->inside ? -radius : radius);
    if (collider->inside ? limit > 0 && square <= limit * limit : square >= limit * limit)
        return false;
    if (square > 0) *point = sn_moved(*point, away, limit / sqrtf(square) - 1);
    return square > 0;
}

/* A joint in one pass. */
typedef struct swinger {
    const sn_swing *swing;
    const sinew_transform *parent, *center; /* The second may be NULL. */
    sinew_transform *place;
    tail *tail;
    sinew_vec3 way, next; /* To its tail before it swings, and its tail after a step. */
    float length;
} swinger;

static inline void fly(const swinging *s, swinger *own) {
    const sinew_spring_joint *joint = own->swing->joint;
    float step = (float)STEP * s->scale;
    sinew_vec3 next =
        sn_moved(own->tail->now, sn_subtract(own->tail->now, own->tail->before), 1 - joint->drag);
    if (own->center) next = sn_point_in(own->center, next);
    next = sn_moved(sn_moved(next, own->way, joint->stiffness * step / own->length),
                    sn_add(joint->gravity, s->wind), step);
    own->next = at_length(own->place->translation, next, own->length);
}

static inline void collide(const swinging *s, swinger *own) {
    const sinew_spring *spring = own->swing->spring;
    float radius = own->swing->joint->radius * s->scale;
    sinew_vec3 next = own->next;
    for (uint32_t i = 0; i < spring->collider_count; i++) {
        uint32_t index = spring->colliders[i];
        sinew_vec3 away = sn_subtract(next, s->shapes[index].middle);
        float reach = s->shapes[index].reach + radius;
        if (sn_dot_float(away, away) < reach * reach &&
            push_out(&s->avatar->own.colliders[index], &s->shapes[index], radius, &next))
            next = at_length(own->place->translation, next, own->length);
    }
    own->next = next;
}

static inline void turn(swinger *own, float share) {
    const sinew_transform *center = own->center;
    if (share == 1)
        *own->tail = (tail){center ? into_frame(center, own->next) : own->next, own->tail->now};
    sinew_vec3 end = center ? sn_point_in(center, own->tail->now) : own->tail->now;
    if (share > 0 && share < 1) end = sn_moved(end, sn_subtract(own->next, end), share);
    own->place->rotation = sn_product(
        sn_turn_between(own->way, sn_subtract(end, own->place->translation)), own->place->rotation);
}

static inline void show(const swinging *s, const swinger *own) {
    sinew_mesh_bone bone = posed_bone(s, own->swing);
    if (bone.index != SINEW_NONE)
        sn_set_rotation(
            s->posing, bone,
            sn_renormalized(sn_product(sn_inverse(own->parent->rotation), own->place->rotation)));
}

/* Places a bone under its parent, and gives whether it has a tail to swing. */
static inline bool hang(const swinging *s, const sinew_transform *anchors, uint32_t i,
                        swinger *own) {
    const sn_swing *swing = own->swing = &s->avatar->swings[i];
    if (!swing->moves) return false;
    own->parent = swing->anchor != SINEW_NONE ? &anchors[swing->anchor]
                  : i                         ? &s->places[swing->parent]
                                              : &s->world;
    own->place = &s->places[i];
    *own->place = sn_compose(own->parent, &s->locals[i]);
    if (!swing->joint) return false;
    own->center = swing->center == SINEW_NONE ? NULL : &anchors[swing->center];
    own->tail = &s->tails[i];
    own->way = sn_rotate(own->place->rotation, sn_times(own->place->scale, swing->joint->tail));
    float square = sn_dot_float(own->way, own->way);
    own->length = sqrtf(square);
    return square > 1e-18f;
}

/* A share of 1 is a step. Any less leaves the tails as they are, and shows them that far on.
 * Joints that do not hang from each other take each stage together, so that their square roots
 * overlap. */
static void swing_all(const swinging *s, const sinew_transform *anchors, float share, bool shows) {
    if (share > 0) place_shapes(s, anchors);
    for (uint32_t i = 0; i < s->avatar->swing_count;) {
        swinger batch[BATCH];
        uint32_t count = 0;
        for (int32_t first = (int32_t)i;
             i < s->avatar->swing_count && count < BATCH && s->avatar->swings[i].parent < first;
             i++) {
            if (hang(s, anchors, i, &batch[count])) count++;
        }
        for (uint32_t k = 0; share > 0 && k < count; k++) fly(s, &batch[k]);
        for (uint32_t k = 0; share > 0 && k < count; k++) collide(s, &batch[k]);
        for (uint32_t k = 0; k < count; k++) turn(&batch[k], share);
        for (uint32_t k = 0; shows && k < count; k++) show(s, &batch[k]);
    }
}

void sn_run_springs(sinew_posing *posing, const sn_avatar *avatar, void *history,
                    const sinew_transform *world, sinew_vec3 wind) {
    swinging s = {posing, avatar, .world = *world, .wind = wind,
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
    double span = sn_min(h->pending, MOST_STEPS * STEP), due = STEP - sn_clamp(h->phase, 0, STEP);
    bool shown = false;
    for (; due <= span + SN_TIME_EPSILON && span > 0; due += STEP) {
        /* A step that falls on the frame gives the pose as well. */
        const sinew_transform *anchors = anchors_at(&s, due / span);
        shown = anchors == s.latest && span - due <= SN_TIME_EPSILON / 2;
        swing_all(&s, anchors, 1, shown);
    }
    *h =
        (header){0, span > 0 ? sn_max(0, span - (due - STEP)) : h->phase, world->translation, true};
    memcpy(s.earlier, s.latest, s.avatar->anchor_count * sizeof *s.earlier);
    /* After a pose that overflowed, they start again. */
    if (!sn_all_finite(s.tails, 6 * (size_t)s.avatar->swing_count)) {
        memset(history, 0, sn_springs_size(avatar));
        return;
    }
    float share = h->phase > SN_TIME_EPSILON ? (float)sn_min(h->phase / STEP, 0.9999) : 0;
    if (!shown) swing_all(&s, s.latest, share, true);
}

struct sinew_springs {
    const sinew_mesh *mesh;
    uint64_t history[];
};

sinew_result sinew_springs_create(const sinew_mesh *mesh, sinew_springs **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(mesh, error);
    *out =
        sinew_allocate(sn_asset_allocator(mesh), 1, sizeof **out + sn_springs_size(mesh->avatar));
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
        sn_run_springs(&(sinew_posing){&blender, &pose->locals, .weight = 1}, pose->mesh->avatar,
                       springs->history, &world, (sinew_vec3){0, 0, 0});
    }
    sinew_float_mode_leave(mode);
    return result;
}
