#include "rigs.h"

#include <math.h>
#include <string.h>

enum { MOST_BONES = 160 };

const sinew_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static const struct {
    const char *name;
    sinew_vec3 place;
} landmarks[] = {{"ground", {0, 0, 0}},
                 {"hips", {0, 1, 0}},
                 {"spine", {0, 1.1f, 0}},
                 {"chest", {0, 1.25f, 0}},
                 {"upperChest", {0, 1.4f, 0}},
                 {"neck", {0, 1.55f, 0}},
                 {"throat", {0, 1.6f, 0}},
                 {"head", {0, 1.65f, 0}},
                 {"crown", {0, 1.85f, 0}},
                 {"Eye", {0.03f, 1.72f, 0.08f}},
                 {"Shoulder", {0.05f, 1.5f, 0}},
                 {"UpperArm", {0.2f, 1.5f, 0}},
                 {"biceps", {0.35f, 1.5f, 0}},
                 {"LowerArm", {0.5f, 1.5f, 0}},
                 {"cuff", {0.62f, 1.5f, 0}},
                 {"Hand", {0.75f, 1.5f, 0}},
                 {"IndexProximal", {0.84f, 1.5f, 0}},
                 {"UpperLeg", {0.1f, 0.95f, 0}},
                 {"lap", {0.1f, 0.75f, 0}},
                 {"LowerLeg", {0.1f, 0.5f, 0}},
                 {"calf", {0.1f, 0.3f, 0}},
                 {"Foot", {0.1f, 0.1f, 0}},
                 {"Toes", {0.1f, 0, 0.15f}},
                 {"tiptoe", {0.1f, 0, 0.22f}}};

static sinew_vec3 minus(sinew_vec3 a, sinew_vec3 b) {
    return (sinew_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static sinew_vec3 times(sinew_vec3 v, double factor) {
    return (sinew_vec3){(float)(v.x * factor), (float)(v.y * factor), (float)(v.z * factor)};
}

static sinew_vec3 unit(sinew_vec3 v) {
    return times(v, 1 / sqrtf(v.x * v.x + v.y * v.y + v.z * v.z));
}

static float draw(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return (float)(*seed >> 8) / (1 << 23) - 1;
}

static sinew_vec3 any_axis(uint32_t *seed) {
    sinew_vec3 v;
    v.x = draw(seed);
    v.y = draw(seed);
    v.z = draw(seed);
    return unit(v);
}

typedef struct draft {
    const scheme *names;
    style how;
    rig *rig;
    sinew_bone *bones;
    sinew_transform model[MOST_BONES];
    int32_t count;
    uint32_t seed;
} draft;

static sinew_vec3 landmark(const char *name, int finger) {
    if (name[0] == 'F' && name[1] <= '9') {
        float step = (float)(name[1] - '1');
        if (finger == 0) return (sinew_vec3){0.77f + 0.02f * step, 1.5f, 0.03f + 0.02f * step};
        return (sinew_vec3){step < 0 ? 0.77f : 0.84f + 0.03f * step, 1.5f,
                            0.02f * (float)(2 - finger)};
    }
    uint32_t i = 0;
    while (i + 1 < COUNT(landmarks) && strcmp(landmarks[i].name, name) != 0) i++;
    assert_string_equal(landmarks[i].name, name);
    return landmarks[i].place;
}

static sinew_vec3 styled(const draft *d, sinew_vec3 place, int side) {
    sinew_vec3 shoulder = landmark("UpperArm", 0);
    if (place.x > shoulder.x && place.y > 1) {
        sinew_quat drop = sinew_quat_from_axis_angle(z_axis, -d->how.arm_drop * SINEW_PI / 180);
        place = minus(shoulder, sinew_quat_rotate(drop, minus(shoulder, place)));
    }
    if (side) place.x = -place.x;
    return times(sinew_quat_rotate(d->rig->facing, place), d->how.size);
}

static const char *spelt(const draft *d, const char *name, int side, int finger) {
    if (strchr(name, '%')) name = replaced(name, "%", d->names->sides[side]);
    return strchr(name, '#') ? replaced(name, "#", d->names->fingers[finger]) : name;
}

static int32_t find(const draft *d, const char *name) {
    for (int32_t i = 0; i < d->count; i++) {
        if (strcmp(d->bones[i].name, name) == 0) return i;
    }
    return SINEW_NONE;
}

static void add_bone(draft *d, const char *name, const char *parent, const char *place, int side,
                     int finger) {
    int32_t index = d->count++;
    assert_true(index < MOST_BONES);
    sinew_transform *own = &d->model[index];
    *own = sinew_transform_identity();
    own->translation = styled(d, landmark(place + (*place == '~'), finger), side);
    if (d->how.odd_axes) own->rotation = sinew_quat_from_axis_angle(any_axis(&d->seed), 2);
    sinew_bone *bone = &d->bones[index];
    *bone =
        (sinew_bone){.name = spelt(d, name, side, finger), .parent = SINEW_NONE, .reference = *own};
    if (index == 0) {
        bone->reference.scale = times(own->scale, d->how.root_scale);
    } else {
        bone->parent = find(d, spelt(d, parent, side, finger));
        if (bone->parent == SINEW_NONE)
            bone->parent = d->rig->bones[SINEW_HUMAN_HAND + side * SINEW_HUMAN_RIGHT].index;
        sinew_quat back = sinew_quat_conjugate(d->model[bone->parent].rotation);
        bone->reference.rotation = sinew_quat_multiply(back, own->rotation);
        bone->reference.translation = times(
            sinew_quat_rotate(back, minus(own->translation, d->model[bone->parent].translation)),
            1 / d->how.root_scale);
    }
    if (*place == '~') return;
    int32_t human = *place >= 'a'     ? sinew_find_human_bone(place)
                    : place[1] <= '9' ? SINEW_HUMAN_THUMB + 3 * finger + place[1] - '1'
                                      : sinew_find_human_bone(text_of("left%s", place));
    d->rig->bones[human + side * SINEW_HUMAN_RIGHT].index = index;
}

static const char *next_word(const char **text) {
    size_t length = strcspn(*text, ",;");
    const char *word = text_of("%.*s", (int)length, *text);
    *text += length + 1;
    return word;
}

static void add_bones(draft *d) {
    const char *before = "";
    for (const char *text = d->names->bones; *text;) {
        const char *name = next_word(&text), *parent = next_word(&text), *place = next_word(&text);
        /* A thumb has no bone in the palm before its first. */
        for (int side = 0; side < (strchr(name, '%') ? 2 : 1); side++) {
            for (int finger = strcmp(place, "~F0") == 0; finger < (strchr(name, '#') ? 5 : 1);
                 finger++)
                add_bone(d, name, *parent ? parent : before, place, side, finger);
        }
        before = name;
    }
}

static void add_shoes(const draft *d, sinew_mesh_desc *desc) {
    static const uint32_t triangle[] = {0, 1, 2};
    sinew_skin *skins = scratch(2 * sizeof *skins);
    sinew_surface *surfaces = scratch(2 * sizeof *surfaces);
    for (int side = 0; side < 2; side++) {
        const sinew_mesh_bone *foot = &d->rig->bones[SINEW_HUMAN_FOOT + side * SINEW_HUMAN_RIGHT];
        sinew_transform placed = d->model[foot->index];
        placed.scale = times(placed.scale, d->how.root_scale);
        sinew_matrix bind = sinew_matrix_from_transform(placed),
                     *inverse = scratch(sizeof *inverse);
        assert_true(sinew_matrix_invert(&bind, inverse));
        sinew_vec3 *corners = scratch(8 * sizeof *corners);
        for (int i = 0; i < 8; i++)
            corners[i] = styled(
                d, (sinew_vec3){i & 1 ? 0.15f : 0.05f, i & 2 ? 0.1f : 0, i & 4 ? 0.3f : -0.1f},
                side);
        skins[side] = (sinew_skin){.bones = foot, .inverse_binds = inverse, .joint_count = 1};
        surfaces[side] = (sinew_surface){.positions = corners,
                                         .vertex_count = 8,
                                         .indices = triangle,
                                         .index_count = 3,
                                         .skin = (uint32_t)side};
    }
    desc->skins = skins;
    desc->surfaces = surfaces;
    desc->skin_count = desc->surface_count = 2;
}

rig rig_of(const scheme *names, style how) {
    static const sinew_morph morphs[] = {{.name = "smile"}, {.name = "Blink"}, {.name = "smile"}};
    rig r = {.facing = sinew_quat_normalize(how.facing)};
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) r.bones[i].index = SINEW_NONE;
    if (how.size == 0) how.size = 1;
    if (how.root_scale == 0) how.root_scale = 1;
    draft d = {names, how, &r, scratch(MOST_BONES * sizeof(sinew_bone)), .seed = 7};
    add_bones(&d);
    sinew_avatar avatar = {.human_bones = r.bones, .t_pose = true};
    sinew_mesh_desc desc = {.bones = d.bones,
                            .bone_count = (uint32_t)d.count,
                            .morphs = morphs,
                            .morph_count = how.face ? COUNT(morphs) : 0,
                            .avatar = how.declared ? &avatar : NULL};
    if (how.shoes) add_shoes(&d, &desc);
    sinew_mesh *mesh;
    sinew_model *model;
    expect_ok(sinew_mesh_create(&desc, &mesh, &last_error));
    expect_ok(sinew_model_create(&(sinew_model_desc){.mesh = mesh}, &model, &last_error));
    sinew_mesh_release(mesh);
    r.model = keep(model);
    r.mesh = sinew_model_mesh(model);
    return r;
}

sinew_pose *pose_of(const sinew_mesh *mesh) {
    return sinew_pose_init(mesh, scratch(sinew_pose_bytes(mesh)), sinew_pose_bytes(mesh));
}

sinew_vec3 place_of(const rig *r, const sinew_pose *pose, sinew_human_bone bone) {
    return sinew_quat_rotate(sinew_quat_conjugate(r->facing),
                             sinew_pose_get_model(pose, r->bones[bone]).translation);
}

sinew_vec3 direction_of(const rig *r, const sinew_pose *pose, sinew_human_bone from,
                        sinew_human_bone to) {
    return unit(minus(place_of(r, pose, to), place_of(r, pose, from)));
}

sinew_vec3 carried(const rig *r, const sinew_pose *pose, sinew_human_bone bone, sinew_vec3 rest) {
    sinew_vec3 v = sinew_quat_rotate(r->facing, rest);
    sinew_quat standing = sinew_quat_identity();
    for (sinew_mesh_bone up = r->bones[bone]; up.index != SINEW_NONE;) {
        sinew_bone own = sinew_mesh_get_bone(r->mesh, up);
        standing = sinew_quat_multiply(own.reference.rotation, standing);
        up.index = own.parent;
    }
    v = sinew_quat_rotate(sinew_quat_conjugate(standing), v);
    v = sinew_quat_rotate(sinew_pose_get_model(pose, r->bones[bone]).rotation, v);
    return sinew_quat_rotate(sinew_quat_conjugate(r->facing), v);
}

void turn_bone(const rig *r, sinew_pose *pose, sinew_human_bone bone, sinew_vec3 axis,
               double degrees) {
    sinew_transform local = sinew_pose_get_local(pose, r->bones[bone]);
    sinew_quat back = sinew_quat_conjugate(sinew_pose_get_model(pose, r->bones[bone]).rotation);
    axis = unit(sinew_quat_rotate(back, sinew_quat_rotate(r->facing, axis)));
    local.rotation = sinew_quat_multiply(
        local.rotation, sinew_quat_from_axis_angle(axis, degrees * SINEW_PI / 180));
    expect_ok(sinew_pose_set_local(pose, r->bones[bone], local, &last_error));
}

void put_hips(const rig *r, sinew_pose *pose, sinew_vec3 place) {
    sinew_mesh_bone hips = r->bones[SINEW_HUMAN_HIPS],
                    parent = {sinew_mesh_get_bone(r->mesh, hips).parent};
    sinew_matrix above = sinew_matrix_from_transform(sinew_pose_get_model(pose, parent)), back;
    assert_true(sinew_matrix_invert(&above, &back));
    sinew_transform local = sinew_pose_get_local(pose, hips);
    local.translation = sinew_matrix_point(&back, sinew_quat_rotate(r->facing, place));
    expect_ok(sinew_pose_set_local(pose, hips, local, &last_error));
}

void contort(const rig *r, sinew_pose *pose, uint32_t seed) {
    sinew_pose_reset(pose);
    seed = seed * 7919 + 1;
    sinew_vec3 hips = place_of(r, pose, SINEW_HUMAN_HIPS);
    put_hips(r, pose, minus(hips, times(any_axis(&seed), 0.1 * hips.y)));
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        sinew_vec3 axis = any_axis(&seed);
        double degrees = 60 * draw(&seed);
        bool is_eye = i == SINEW_HUMAN_EYE || i == SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT;
        if (r->bones[i].index != SINEW_NONE && !is_eye) turn_bone(r, pose, i, axis, degrees);
    }
}

static sinew_result dance(sinew_pose *pose, uint32_t key, void *user, sinew_error *error) {
    (void)error;
    contort(user, pose, key);
    return SINEW_OK;
}

const sinew_model *dancing(const rig *r, uint32_t keys) {
    float *key_times = scratch(keys * sizeof *key_times);
    for (uint32_t i = 0; i < keys; i++) key_times[i] = (float)i / 30;
    sinew_poses_desc desc = {r->mesh, "dance", key_times, keys, dance, .user = (void *)r};
    sinew_clip *clip;
    sinew_model *model;
    expect_ok(sinew_clip_from_poses(&desc, &clip, &last_error));
    expect_ok(sinew_model_create(
        &(sinew_model_desc){r->mesh, (const sinew_clip *[]){clip}, .clip_count = 1}, &model,
        &last_error));
    sinew_clip_release(clip);
    return keep(model);
}

static void expect_same(sinew_vec3 got, sinew_vec3 want, double tolerance) {
    expect_vec3(got, want.x, want.y, want.z, tolerance);
}

void expect_same_stance(const rig *a, const sinew_pose *pose_a, const rig *b,
                        const sinew_pose *pose_b, double tolerance) {
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (!sinew_human_bone_is_required(i) || i == SINEW_HUMAN_SPINE) continue;
        expect_same(carried(b, pose_b, i, z_axis), carried(a, pose_a, i, z_axis), tolerance);
        if (i > SINEW_HUMAN_HEAD && sinew_human_bone_is_required(i + 1))
            expect_same(direction_of(b, pose_b, i, i + 1), direction_of(a, pose_a, i, i + 1),
                        tolerance);
    }
}
