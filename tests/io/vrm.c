/* VRM 0.x, VRM 1.0 and VRMA become a mesh's avatar. */
#include "fixture.h"
#include "vrm_files.h"

#include <math.h>
#include <string.h>

static const sinew_model *model;
static const sinew_mesh *mesh;

static blob file(void) {
    blob made;
    made.bytes = vrm_bytes(&made.size);
    return made;
}

static const sinew_avatar *open_avatar(blob bytes) {
    model = load(bytes);
    mesh = sinew_model_mesh(model);
    assert_non_null(sinew_mesh_avatar(mesh));
    return sinew_mesh_avatar(mesh);
}

#define expect_bone(bone, name) assert_string_equal(bone_name(mesh, (bone).index), name)

/* Both versions say the same of these, each in its own way. */
static void expect_common(const sinew_avatar *a) {
    assert_string_equal(a->title, "Doll");
    assert_true(a->t_pose && !a->motion_only && !a->has_gaze_source);
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (sinew_human_bone_is_required(i))
            expect_bone(a->human_bones[i], sinew_human_bone_name(i));
    }
    assert_int_equal(a->human_bones[SINEW_HUMAN_NECK].index, SINEW_NONE);

    assert_int_equal(a->expression_count, 2);
    const sinew_expression *happy = &a->expressions[0], *wink = &a->expressions[1];
    assert_string_equal(happy->name, "happy");
    assert_string_equal(wink->name, "Wink");
    assert_true(happy->preset && !happy->binary && !wink->preset && wink->binary);
    assert_int_equal(happy->morph_count, 1);
    assert_int_equal(happy->morphs[0].morph, sinew_mesh_find_morph(mesh, "smile"));
    expect_near(happy->morphs[0].weight, 0.8, 1e-6);
    assert_int_equal(wink->morphs[0].morph, sinew_mesh_find_morph(mesh, "shut"));
    assert_int_equal(happy->material_count, 2);
    assert_string_equal(happy->materials[0].property, "color");
    assert_memory_equal(happy->materials[0].target, ((float[]){0, 1, 0, 1}), 16);
    assert_string_equal(happy->materials[1].property, "textureTransform");
    assert_memory_equal(happy->materials[1].target, ((float[]){1, 0.5f, 0.25f, 0.375f}), 16);

    assert_int_equal(a->spring_count, 1);
    assert_string_equal(a->springs[0].name, "braid");
    assert_false(a->springs[0].has_center);
    const sinew_spring_joint *first = a->springs[0].joints;
    expect_bone(first->bone, "hair");
    expect_vec3(((sinew_vec3){first->stiffness, first->drag, first->radius}), 2, 0.25, 0.01, 1e-7);
    assert_int_equal(warning_count, 0);
}

static void expect_new(const sinew_avatar *a) {
    expect_common(a);
    assert_string_equal(a->authors, "Ann, Bo");
    assert_string_equal(
        a->licence,
        "https://example.org/terms; users: onlyAuthor; commercial use: personalNonProfit; changes: "
        "prohibited; credit: required; redistribution: allowed");
    expect_bone(a->human_bones[SINEW_HUMAN_THUMB + 1], "thumb");
    assert_int_equal(a->expressions[0].mouth, SINEW_OVERRIDES_BLOCK);
    assert_int_equal(a->expressions[0].blink, SINEW_OVERRIDES_BLEND);
    assert_int_equal(a->expressions[0].look, SINEW_OVERRIDES_NONE);
    assert_int_equal(a->gaze.kind, SINEW_GAZE_BONES);
    expect_vec3(a->gaze.offset, 0, 0.06, 0.1, 1e-7);
    assert_memory_equal(&a->gaze.outer, ((float[]){45, 20}), 8);
    assert_memory_equal(&a->gaze.up, ((float[]){90, 10}), 8);

    assert_int_equal(a->constraint_count, 1);
    assert_int_equal(a->constraints[0].kind, SINEW_CONSTRAINT_ROLL);
    expect_bone(a->constraints[0].bone, "twist");
    expect_bone(a->constraints[0].source, "leftUpperArm");
    expect_vec3(a->constraints[0].axis, 0, 0, 1, 0);
    expect_near(a->constraints[0].weight, 0.5, 0);

    /* The tail is a grandchild. */
    assert_int_equal(a->springs[0].joint_count, 1);
    expect_vec3(a->springs[0].joints[0].tail, 0, -0.3, 0, 1e-6);
    expect_vec3(a->springs[0].joints[0].gravity, 0, -0.5, 0, 0);
    assert_int_equal(a->springs[0].collider_count, 3);
    assert_memory_equal(a->springs[0].colliders, ((uint32_t[]){2, 0, 1}), 12);
    const sinew_collider *c = a->colliders;
    assert_true(c[0].shape == SINEW_COLLIDER_CAPSULE && !c[0].inside);
    expect_bone(c[0].bone, "spine");
    expect_vec3(c[0].tail, 0, 0.2, 0, 1e-7);
    assert_int_equal(c[1].shape, SINEW_COLLIDER_PLANE);
    expect_vec3(c[1].tail, 0, 1, 0, 0);
    assert_true(c[2].shape == SINEW_COLLIDER_SPHERE && c[2].inside && c[2].radius == 3);
}

static void expect_old(const sinew_avatar *a) {
    expect_common(a);
    assert_string_equal(a->authors, "Ann");
    assert_string_equal(a->licence, "CC0; commercial use: Allow");
    expect_bone(a->human_bones[SINEW_HUMAN_THUMB], "thumb");
    assert_int_equal(a->gaze.kind, SINEW_GAZE_EXPRESSIONS);
    expect_vec3(a->gaze.offset, 0, 0.06, -0.1, 1e-7);
    assert_memory_equal(&a->gaze.outer, ((float[]){45, 2}), 8);
    assert_memory_equal(&a->gaze.down, ((float[]){90, 1}), 8);

    const sinew_spring_joint *joints = a->springs[0].joints;
    assert_int_equal(a->springs[0].joint_count, 3);
    expect_bone(joints[2].bone, "hair_end");
    expect_vec3(joints[0].tail, 0, -0.1, 0, 1e-7);
    expect_vec3(joints[1].tail, 0, -0.2, 0, 1e-7);
    expect_vec3(joints[2].tail, 0, -0.07, 0, 1e-7);
    expect_vec3(joints[2].gravity, 0, 0, -0.5, 0);
    expect_vec3(a->colliders[0].offset, 0, 0.1, -0.02, 1e-7);
}

static void version_1_is_read_and_packed(void **state) {
    (void)state;
    vrm_begin(VRM1);
    expect_new(open_avatar(file()));
    expect_new(open_avatar(pack_of(model)));

    vrm_edit("'VRMC_vrm':{'specVersion':'1.0'", "'VRMC_vrm':{'specVersion':'1.0-beta'");
    vrm_edit("'scenes'", "'extensionsRequired':['VRMC_vrm','VRMC_springBone'],'scenes'");
    expect_new(open_avatar(file()));

    vrm_edit("'roll':{'source':9,'rollAxis':'Z'", "'aim':{'source':11,'aimAxis':'NegativeY'");
    vrm_edit("'name':'braid'", "'center':1");
    const sinew_avatar *a = open_avatar(file());
    assert_int_equal(a->constraints[0].kind, SINEW_CONSTRAINT_AIM);
    expect_vec3(a->constraints[0].axis, 0, -1, 0, 0);
    assert_true(a->springs[0].has_center);
    expect_bone(a->springs[0].center, "spine");
}

static void version_0_is_read_and_packed(void **state) {
    (void)state;
    vrm_begin(VRM0);
    expect_old(open_avatar(file()));
    expect_old(open_avatar(pack_of(model)));

    /* A leaf's tail is 7 cm in the scene, however the leaf is turned and scaled. */
    vrm_edit("'name':'hair_end'",
             "'name':'hair_end','rotation':[0,0,0.7071068,0.7071068],'scale':[2,2,2]");
    vrm_edit("leftThumbProximal", "leftThumbIntermediate");
    const sinew_avatar *a = open_avatar(file());
    expect_vec3(a->springs[0].joints[2].tail, -0.035, 0, 0, 1e-6);
    expect_bone(a->human_bones[SINEW_HUMAN_THUMB + 1], "thumb");
}

static void names_and_sockets_are_those_of_a_plain_gltf(void **state) {
    (void)state;
    vrm_begin(VRM1);
    vrm_edit("'joints':[0]", "'joints':[14]");
    vrm_edit("'name':'hair_mid'", "'name':'rightHand'");
    vrm_edit("'name':'head'", "'name':'rightUpperArm'");
    open_avatar(file());
    moment avatar = moment_of(model, SINEW_NONE, 0);
    assert_int_equal(sinew_mesh_find_bone(mesh, "badge").index, SINEW_NONE);
    expect_bone(sinew_mesh_get_socket(mesh, sinew_mesh_find_socket(mesh, "hair")).bone, "hair");

    vrm_edit("VRMC_vrm", "other");
    moment plain = moment_of(load(file()), SINEW_NONE, 0);
    assert_null(sinew_mesh_avatar(plain.mesh));
    assert_int_equal(sinew_mesh_bone_count(plain.mesh), 5);
    for (int32_t i = 0; i < 5; i++) {
        sinew_bone bone = sinew_mesh_get_bone(plain.mesh, (sinew_mesh_bone){i});
        assert_int_equal(sinew_mesh_get_bone(mesh, sinew_mesh_find_bone(mesh, bone.name)).tag,
                         bone.tag);
    }
    assert_int_equal(sinew_mesh_socket_count(plain.mesh), 17);
    assert_int_equal(sinew_mesh_socket_count(mesh), 17);
    for (int32_t i = 0; i < 17; i++) {
        const char *name = sinew_mesh_get_socket(plain.mesh, i).name;
        sinew_vec3 want = socket_of(plain, name);
        expect_vec3(socket_of(avatar, name), want.x, want.y, want.z, 1e-6);
    }
}

static void scale_and_axes_apply_to_the_avatar(void **state) {
    (void)state;
    vrm_begin(VRM1);
    options.scale = 2;
    const sinew_avatar *a = open_avatar(file());
    const sinew_spring_joint *joint = a->springs[0].joints;
    expect_vec3(joint->tail, 0, -0.6, 0, 1e-6);
    expect_vec3(joint->gravity, 0, -1, 0, 1e-6);
    expect_vec3(((sinew_vec3){joint->stiffness, joint->drag, joint->radius}), 4, 0.25, 0.02, 1e-6);
    expect_vec3(a->colliders[0].offset, 0, 0.2, 0, 1e-6);
    expect_vec3(a->colliders[0].tail, 0, 0.4, 0, 1e-6);
    expect_near(a->colliders[0].radius, 0.1, 1e-6);
    expect_vec3(a->gaze.offset, 0, 0.12, 0.2, 1e-6);
    assert_true(a->t_pose);

    options.scale = 0;
    options.up = SINEW_AXIS_Z;
    a = open_avatar(file());
    expect_vec3(a->springs[0].joints[0].gravity, 0, 0, 0.5, 1e-6);
    assert_false(a->t_pose);
}

static void a_vrma_has_curves_and_a_gaze(void **state) {
    (void)state;
    vrm_begin(VRMA);
    options.scale = 3;
    const sinew_avatar *a = open_avatar(file());
    assert_true(a->motion_only && a->t_pose && a->has_gaze_source);
    expect_bone(a->gaze_source, "eye");
    assert_int_equal(a->expression_count, 2);
    float value = 0;
    assert_true(sinew_clip_curve(sinew_model_clip(model, 0), "expression.happy", 0.5, &value));
    expect_near(value, 0.5, 1e-6);
    assert_true(sinew_clip_curve(sinew_model_clip(model, 0), "expression.Wink", 1, &value));
    expect_near(value, 1.5, 1e-6);
    assert_int_equal(warning_count, 0);

    vrm_edit("'lookAt':{'node':18}", "'lookAt':{'node':22}");
    assert_false(open_avatar(file())->has_gaze_source);
}

/* The avatar, with the file in hand as its clip. */
static const sinew_model *perform(void) {
    const sinew_model *motion = load(file());
    vrm_begin(VRM1);
    sinew_model *both = NULL;
    expect_ok(sinew_bind_clips(load(file()), motion, &options, &both, &last_error));
    return keep(both);
}

static void what_a_vrma_leaves_out_stays_at_rest(void **state) {
    (void)state;
    vrm_begin(VRMA);
    expect_vec3(position_of(moment_of(perform(), 0, 0), "hips"), 0, 1, 0, 1e-6);
    vrm_begin(VRMA);
    vrm_edit("{'sampler':0,'target':{'node':0,'path':'translation'}},", "");
    expect_vec3(position_of(moment_of(perform(), 0, 0.5), "hips"), 0, 1, 0.05, 1e-6);
}

static void a_glb_gets_the_expressions_as_morph_weights(void **state) {
    (void)state;
    vrm_begin(VRMA);
    const sinew_model *both = perform();
    blob exported = export_of(both);
    assert_int_equal(warning_count, 1);
    expect_warning("cannot hold the avatar (human bones, expressions, gaze, constraints, springs)");
    assert_non_null(
        strstr((const char *)exported.bytes + 20, "\"copyright\":\"Doll; Ann, Bo; https"));

    const sinew_model *back = load(exported);
    assert_null(sinew_mesh_avatar(sinew_model_mesh(back)));
    for (int step = 0; step < 100; step++) {
        double time = (step + 0.3) / 100, input = fmin(fmax(2 * time - 0.5, 0), 1);
        moment at = moment_of(back, 0, time);
        expect_near(at.weights[0], 0.8 * input, 3e-3);
        expect_near(at.weights[1], input > 0.5, 3e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(version_1_is_read_and_packed),
                                       FIXTURE_TEST(version_0_is_read_and_packed),
                                       FIXTURE_TEST(names_and_sockets_are_those_of_a_plain_gltf),
                                       FIXTURE_TEST(scale_and_axes_apply_to_the_avatar),
                                       FIXTURE_TEST(a_vrma_has_curves_and_a_gaze),
                                       FIXTURE_TEST(what_a_vrma_leaves_out_stays_at_rest),
                                       FIXTURE_TEST(a_glb_gets_the_expressions_as_morph_weights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
