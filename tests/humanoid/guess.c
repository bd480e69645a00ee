/* Finding the human bones, and the way that a body faces. */
#include "rigs.h"

#include <string.h>

static const char *name_or_none(const rig *r, sinew_mesh_bone bone) {
    return bone.index == SINEW_NONE ? "none" : bone_name(r->mesh, bone.index);
}

static void expect_guessed(const scheme *names, style how) {
    rig r = rig_of(names, how);
    sinew_mesh_bone bones[SINEW_HUMAN_BONES];
    sinew_result result = sinew_mesh_guess_human_bones(r.mesh, bones, &last_error);
    int wrong = 0;
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (bones[i].index == r.bones[i].index) continue;
        print_error("%s: %s is %s, not %s\n", names->title, sinew_human_bone_name(i),
                    name_or_none(&r, r.bones[i]), name_or_none(&r, bones[i]));
        wrong++;
    }
    assert_int_equal(wrong, 0);
    expect_ok(result);
}

static void every_scheme_is_understood(void **state) {
    (void)state;
    for (int i = 0; i < SCHEMES; i++) expect_guessed(&schemes[i], (style){0});
}

static void stance_axes_and_units_change_nothing(void **state) {
    (void)state;
    for (int i = 0; i < SCHEMES; i++) {
        expect_guessed(&schemes[i], (style){.arm_drop = 45, .odd_axes = true, .shoes = true});
        expect_guessed(&schemes[i], (style){.size = 100, .root_scale = 0.01});
    }
}

/* With no names to tell left from right, a rig has to stand as sinew's do. */
static void named_rigs_may_face_any_way(void **state) {
    (void)state;
    const sinew_quat facings[] = {sinew_quat_from_axis_angle(x_axis, SINEW_PI / 2),
                                  sinew_quat_from_axis_angle(y_axis, SINEW_PI),
                                  sinew_quat_from_axis_angle(y_axis, SINEW_PI / 2),
                                  {0.5f, 0.5f, 0.5f, 0.5f}};
    for (uint32_t k = 0; k < COUNT(facings); k++) {
        for (int i = 0; i < SCHEMES; i++) {
            if (i != UNNAMED) expect_guessed(&schemes[i], (style){.facing = facings[k]});
        }
        sinew_humanoid *h;
        rig r = rig_of(&schemes[MIXAMO], (style){.facing = facings[k], .size = 100});
        expect_ok(sinew_humanoid_create(r.mesh, NULL, &h, &last_error));
        expect_quat(sinew_humanoid_facing(h), facings[k].x, facings[k].y, facings[k].z,
                    facings[k].w, 1e-5);
        expect_near(sinew_humanoid_height(h), 100, 1e-3);
        sinew_humanoid_release(h);
    }
}

static void the_last_of_three_unnamed_fingers_is_the_little_one(void **state) {
    (void)state;
    rig r = rig_of(&schemes[BIPED], (style){0});
    sinew_bone bones[160];
    uint32_t count = sinew_mesh_bone_count(r.mesh);
    for (uint32_t i = 0; i < count; i++) {
        bones[i] = sinew_mesh_get_bone(r.mesh, (sinew_mesh_bone){(int32_t)i});
        if (strstr(bones[i].name, "Finger4")) bones[i].name = text_of("%s helper", bones[i].name);
    }
    sinew_mesh *mesh;
    sinew_mesh_bone found[SINEW_HUMAN_BONES];
    expect_ok(sinew_mesh_create(&(sinew_mesh_desc){.bones = bones, .bone_count = count}, &mesh,
                                &last_error));
    expect_ok(sinew_mesh_guess_human_bones(mesh, found, &last_error));
    sinew_mesh_release(mesh);
    assert_int_equal(found[SINEW_HUMAN_MIDDLE].index, r.bones[SINEW_HUMAN_MIDDLE].index);
    assert_int_equal(found[SINEW_HUMAN_RING].index, SINEW_NONE);
    assert_int_equal(found[SINEW_HUMAN_LITTLE].index, r.bones[SINEW_HUMAN_RING].index);
}

static void what_is_missing_is_listed(void **state) {
    (void)state;
    scheme armless = schemes[LEAST];
    armless.bones =
        replaced(armless.bones, "UpperArm.%,Spine,UpperArm;LowerArm.%,,LowerArm;Hand.%,,Hand;", "");
    rig r = rig_of(&armless, (style){0});
    sinew_mesh_bone bones[SINEW_HUMAN_BONES];
    expect_error(sinew_mesh_guess_human_bones(r.mesh, bones, &last_error), SINEW_ERROR_MISMATCH,
                 "no bone was found for leftUpperArm, leftLowerArm, leftHand, rightUpperArm, "
                 "rightLowerArm, rightHand");
    assert_int_equal(bones[SINEW_HUMAN_FOOT].index, r.bones[SINEW_HUMAN_FOOT].index);
}

static void an_animal_with_a_persons_names_is_refused(void **state) {
    (void)state;
    rig r = rig_of(&schemes[LEAST], (style){0});
    sinew_bone bones[15];
    for (int32_t i = 0; i < 15; i++) bones[i] = sinew_mesh_get_bone(r.mesh, (sinew_mesh_bone){i});
    bones[r.bones[SINEW_HUMAN_SPINE].index].reference.rotation =
        sinew_quat_from_axis_angle(x_axis, 1.5);
    sinew_mesh *mesh;
    sinew_humanoid *h;
    expect_ok(sinew_mesh_create(&(sinew_mesh_desc){.bones = bones, .bone_count = 15}, &mesh,
                                &last_error));
    expect_error(sinew_humanoid_create(mesh, NULL, &h, &last_error), SINEW_ERROR_MISMATCH,
                 "its legs do not continue its spine");
    sinew_mesh_release(mesh);
}

/* Whatever the names and the shape, a guess ends, and uses no bone twice. */
static void scrambled_rigs_are_survived(void **state) {
    (void)state;
    uint32_t seed = 1, accepted = 0, refused = 0;
    for (int round = 0; round < 600; round++) {
        static rig rigs[SCHEMES];
        if (round < SCHEMES) rigs[round] = rig_of(&schemes[round], (style){0});
        const sinew_mesh *whole = rigs[round % SCHEMES].mesh;
        sinew_bone bones[160];
        uint32_t count = round % 3 ? sinew_mesh_bone_count(whole)
                                   : 1 + seed / 256 % sinew_mesh_bone_count(whole);
        for (uint32_t i = 0; i < count; i++) {
            bones[i] = sinew_mesh_get_bone(whole, (sinew_mesh_bone){(int32_t)i});
            seed = seed * 1664525u + 1013904223u;
            if (i && seed >> 28 == 0) bones[i].parent = (int32_t)(seed / 256 % i);
            if (seed >> 28 == 1) bones[i].reference.translation = (sinew_vec3){0, 0, 0};
        }
        sinew_mesh *mesh;
        sinew_humanoid *h;
        expect_ok(sinew_mesh_create(&(sinew_mesh_desc){.bones = bones, .bone_count = count}, &mesh,
                                    &last_error));
        sinew_result result = sinew_humanoid_create(mesh, NULL, &h, &last_error);
        if (result) expect_error(result, SINEW_ERROR_MISMATCH, "no humanoid");
        *(result ? &refused : &accepted) += 1;
        sinew_humanoid_release(h);
        sinew_mesh_release(mesh);
    }
    assert_true(accepted > 50 && refused > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_scheme_is_understood),
        FIXTURE_TEST(stance_axes_and_units_change_nothing),
        FIXTURE_TEST(named_rigs_may_face_any_way),
        FIXTURE_TEST(the_last_of_three_unnamed_fingers_is_the_little_one),
        FIXTURE_TEST(what_is_missing_is_listed),
        FIXTURE_TEST(an_animal_with_a_persons_names_is_refused),
        FIXTURE_TEST(scrambled_rigs_are_survived)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
