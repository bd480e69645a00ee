/* Retargeting between real rigs, with no mapping file and with the default compression.
 *
 *   data_retarget play TARGET MOTION...   limbs follow, untwisted, with feet on the floor
 *   data_retarget guess AVATAR...         the guessed bones are those that the file declares */
#include <sinew/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DEGREES 5.0
#define MOST_TWIST 15.0    /* Rests differ a little in how the palms and toes are turned. */
#define MOST_SINKING 0.005 /* Shares of the hips' height. */
#define MOST_HOVERING 0.02

static sinew_error error;

static void must(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "data_retarget: %s\n", error.message);
    exit(1);
}

static void *room(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) exit(1);
    return memory;
}

typedef struct body {
    const sinew_mesh *mesh;
    sinew_humanoid *humanoid;
    sinew_pose *rest, *pose;
    sinew_quat back; /* Turns it to stand along Y and face +Z. */
} body;

static body open_body(const sinew_model *model) {
    body b = {.mesh = sinew_model_mesh(model)};
    must(!sinew_humanoid_create(b.mesh, NULL, &b.humanoid, &error));
    must(!sinew_pose_create(b.mesh, &b.rest, &error));
    must(!sinew_pose_create(b.mesh, &b.pose, &error));
    b.back = sinew_quat_conjugate(sinew_humanoid_facing(b.humanoid));
    return b;
}

static void close_body(const body *b) {
    sinew_pose_destroy(b->rest);
    sinew_pose_destroy(b->pose);
    sinew_humanoid_release(b->humanoid);
}

static double dot(sinew_vec3 a, sinew_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static double degrees_between(sinew_vec3 a, sinew_vec3 b) {
    double cosine = dot(a, b) / sqrt(dot(a, a) * dot(b, b));
    return isfinite(cosine) ? acos(fmax(-1, fmin(1, cosine))) * 180 / SINEW_PI : 180;
}

static sinew_vec3 across(sinew_vec3 v, sinew_vec3 axis) {
    float along = (float)(dot(v, axis) / dot(axis, axis));
    return (sinew_vec3){v.x - along * axis.x, v.y - along * axis.y, v.z - along * axis.z};
}

static sinew_vec3 way(const body *b, const sinew_pose *pose, sinew_human_bone from,
                      sinew_human_bone to) {
    sinew_vec3 ends[2];
    for (uint32_t i = 0; i < 2; i++)
        ends[i] =
            sinew_pose_get_model(pose, sinew_humanoid_bone(b->humanoid, i ? to : from)).translation;
    return sinew_quat_rotate(
        b->back, (sinew_vec3){ends[1].x - ends[0].x, ends[1].y - ends[0].y, ends[1].z - ends[0].z});
}

/* Square to the bone, if it is part of a limb. */
static sinew_vec3 front_at_rest(const body *b, sinew_human_bone bone) {
    sinew_human_bone side = bone >= SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT ? SINEW_HUMAN_RIGHT : 0,
                     left = bone - side;
    sinew_vec3 ahead = {0, 0, 1};
    if (left < SINEW_HUMAN_UPPER_LEG || left == SINEW_HUMAN_FOOT) return ahead;
    if (left != SINEW_HUMAN_HAND) return across(ahead, way(b, b->rest, bone, bone + 1));
    bool has_finger =
        sinew_humanoid_bone(b->humanoid, SINEW_HUMAN_MIDDLE + side).index != SINEW_NONE;
    return across(ahead, has_finger ? way(b, b->rest, bone, SINEW_HUMAN_MIDDLE + side)
                                    : way(b, b->rest, bone - 1, bone));
}

/* Where the side of the bone that is its front at rest now points. */
static sinew_vec3 front(const body *b, sinew_human_bone human) {
    sinew_mesh_bone bone = sinew_humanoid_bone(b->humanoid, human);
    sinew_quat turn =
        sinew_quat_multiply(sinew_pose_get_model(b->pose, bone).rotation,
                            sinew_quat_conjugate(sinew_pose_get_model(b->rest, bone).rotation));
    sinew_vec3 ahead = sinew_quat_rotate(sinew_quat_conjugate(b->back), front_at_rest(b, human));
    return sinew_quat_rotate(b->back, sinew_quat_rotate(turn, ahead));
}

typedef struct findings {
    double limbs, twist, lowest, usual;
} findings;

static void compare(const body *source, const body *target, findings *found) {
    static const sinew_human_bone limbs[] = {SINEW_HUMAN_UPPER_ARM, SINEW_HUMAN_LOWER_ARM,
                                             SINEW_HUMAN_UPPER_LEG, SINEW_HUMAN_LOWER_LEG},
                                  others[] = {SINEW_HUMAN_HIPS, SINEW_HUMAN_HEAD, SINEW_HUMAN_HAND,
                                              SINEW_HUMAN_FOOT};
    for (uint32_t i = 0; i < 8; i++) {
        sinew_human_bone side = i / 4 * SINEW_HUMAN_RIGHT, limb = limbs[i % 4] + side,
                         other = others[i % 4] + (i % 4 < 2 ? 0 : side);
        sinew_vec3 axis = way(source, source->pose, limb, limb + 1);
        found->limbs =
            fmax(found->limbs, degrees_between(axis, way(target, target->pose, limb, limb + 1)));
        found->twist =
            fmax(found->twist, degrees_between(front(source, limb), front(target, limb)));
        found->twist =
            fmax(found->twist, degrees_between(front(source, other), front(target, other)));
    }
}

static bool is_in_foot(const body *b, sinew_mesh_bone bone) {
    for (; bone.index != SINEW_NONE; bone.index = sinew_mesh_get_bone(b->mesh, bone).parent) {
        if (bone.index == sinew_humanoid_bone(b->humanoid, SINEW_HUMAN_FOOT).index ||
            bone.index ==
                sinew_humanoid_bone(b->humanoid, SINEW_HUMAN_FOOT + SINEW_HUMAN_RIGHT).index)
            return true;
    }
    return false;
}

/* Of the skinned vertices that a foot moves at all. */
static double lowest_vertex(const body *b, const sinew_pose *pose) {
    sinew_matrix *model = room(sinew_mesh_bone_count(b->mesh), sizeof *model);
    sinew_pose_to_model(pose, model);
    double lowest = INFINITY;
    for (uint32_t s = 0; s < sinew_mesh_surface_count(b->mesh); s++) {
        sinew_surface surface = sinew_mesh_get_surface(b->mesh, s);
        sinew_skin skin = sinew_mesh_get_skin(b->mesh, surface.skin);
        sinew_matrix *matrices = room(skin.joint_count, sizeof *matrices);
        sinew_vec3 *points = room(surface.vertex_count, sizeof *points);
        bool *in_foot = room(skin.joint_count, sizeof *in_foot);
        for (uint32_t j = 0; j < skin.joint_count; j++) in_foot[j] = is_in_foot(b, skin.bones[j]);
        must(!sinew_skin_matrices(b->mesh, surface.skin, model, matrices, &error));
        sinew_skinning job = {
            .mesh = b->mesh, .surface = s, .skin_matrices = matrices, .positions = points};
        must(!sinew_skin_vertices(&job, &error));
        for (size_t v = 0, n = surface.influence_count; v < surface.vertex_count; v++) {
            bool counts = !n && in_foot[0];
            for (size_t k = v * n; k < (v + 1) * n; k++)
                counts |= surface.weights[k] > 0 && in_foot[surface.joints[k]];
            if (counts) lowest = fmin(lowest, points[v].y);
        }
        free(matrices);
        free(points);
        free(in_foot);
    }
    free(model);
    return lowest;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static findings measure(const body *source, const sinew_clip *original, const body *target,
                        const sinew_clip *clip) {
    uint32_t frames = sinew_clip_get_track(original, 0).key_count;
    double *lows = room(frames, sizeof *lows), height = sinew_humanoid_height(target->humanoid);
    findings found = {0};
    for (uint32_t i = 0; i < frames; i++) {
        double time = i ? sinew_clip_duration(original) * i / (frames - 1) : 0;
        must(!sinew_pose_sample(source->pose, original, time, &error));
        must(!sinew_pose_sample(target->pose, clip, time, &error));
        compare(source, target, &found);
        lows[i] = lowest_vertex(target, target->pose);
    }
    qsort(lows, frames, sizeof *lows, ascending);
    /* Some models stand a little above the floor or in it, and should go on doing so. */
    double rest = lowest_vertex(target, target->rest);
    found.lowest = (lows[0] - fmin(0, rest)) / height;
    found.usual = (lows[frames / 4] - rest) / height;
    free(lows);
    return found;
}

static const char *short_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool play(const sinew_model *model, const char *name, const char *path) {
    sinew_model *motion, *both;
    must(!sinew_load(path, &(sinew_load_options){.exact = true}, &motion, &error));
    must(!sinew_load_clips(model, path, &(sinew_load_options){.retarget = true}, &both, &error));
    body source = open_body(motion), target = open_body(both);
    findings found = measure(&source, sinew_model_clip(motion, 0), &target,
                             sinew_model_clip(both, sinew_model_clip_count(model)));
    bool good = found.limbs <= MOST_DEGREES && found.twist <= MOST_TWIST &&
                found.lowest >= -MOST_SINKING && found.usual <= MOST_HOVERING;
    printf("%s: %s on %s: limbs within %.2f degrees, twist %.1f; soles at %.2f%% of the height or "
           "more, and a quarter of the time under %.2f%%\n",
           good ? "ok" : "FAILED", short_name(path), name, found.limbs, found.twist,
           100 * found.lowest, 100 * found.usual);
    close_body(&source);
    close_body(&target);
    sinew_model_release(motion);
    sinew_model_release(both);
    return good;
}

/* Which bones of a spine are its chests is a matter of taste, and eyes and jaws need their names.
 */
static bool must_agree(sinew_human_bone bone) {
    return bone != SINEW_HUMAN_CHEST && bone != SINEW_HUMAN_UPPER_CHEST &&
           bone != SINEW_HUMAN_JAW && bone != SINEW_HUMAN_EYE &&
           bone != SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT;
}

static bool guess(const sinew_model *model, const char *name) {
    const sinew_mesh *mesh = sinew_model_mesh(model);
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    sinew_error_set(&error, SINEW_ERROR_MISMATCH, "%s declares no human bones", name);
    must(avatar && avatar->human_bones);
    sinew_mesh_bone guessed[SINEW_HUMAN_BONES];
    must(!sinew_mesh_guess_human_bones(mesh, guessed, &error));
    uint32_t declared = 0, same = 0;
    bool good = true;
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (avatar->human_bones[i].index == SINEW_NONE) continue;
        bool agree = guessed[i].index == avatar->human_bones[i].index;
        declared++;
        same += agree;
        good &= agree || !must_agree(i);
        const char *own = sinew_mesh_get_bone(mesh, guessed[i]).name;
        if (!agree)
            printf("  %s is %s, but the guess is %s\n", sinew_human_bone_name(i),
                   sinew_mesh_get_bone(mesh, avatar->human_bones[i]).name, own ? own : "none");
    }
    printf("%s: %s: %u of its %u bones are guessed\n", good ? "ok" : "FAILED", name, same,
           declared);
    return good;
}

int main(int argc, char **argv) {
    bool plays = argc > 3 && strcmp(argv[1], "play") == 0, good = true;
    if (!plays && (argc < 3 || strcmp(argv[1], "guess") != 0)) {
        fputs("usage: data_retarget play TARGET MOTION... | guess AVATAR...\n", stderr);
        return 2;
    }
    for (int i = 2; i < (plays ? 3 : argc); i++) {
        sinew_model *model;
        must(!sinew_load(argv[i], &(sinew_load_options){.exact = true}, &model, &error));
        if (!plays) good &= guess(model, short_name(argv[i]));
        for (int k = 3; plays && k < argc; k++) good &= play(model, short_name(argv[i]), argv[k]);
        sinew_model_release(model);
    }
    return !good;
}
