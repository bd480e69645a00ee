/* A VRM with a bad part still loads, with a warning that names the place. */
#include "fixture.h"
#include "vrm_files.h"

#include <stdio.h>
#include <string.h>

static blob file(void) {
    blob made;
    made.bytes = vrm_bytes(&made.size);
    return made;
}

/* Expects that warning and no other. */
static const sinew_avatar *mended(vrm_version version, const char *old, const char *replacement,
                                  const char *warning) {
    vrm_begin(version);
    vrm_edit(old, replacement);
    warnings[0] = 0;
    warning_count = 0;
    const sinew_avatar *avatar = sinew_mesh_avatar(sinew_model_mesh(load(file())));
    expect_warning(warning);
    if (warning_count != 1) fail_msg("%d warnings: %s", warning_count, warnings);
    return avatar;
}

static void human_bones(void **state) {
    (void)state;
    const sinew_avatar *a = mended(VRM0, "'node':21", "'node':-1",
                                   "dir/test.file: extensions.VRM.humanoid.humanBones[15].node: "
                                   "there is no node -1; the bone is left out");
    assert_int_equal(a->human_bones[SINEW_HUMAN_THUMB].index, SINEW_NONE);
    a = mended(VRM0, "leftThumbProximal", "hips", "humanBones[15]: \"hips\" has a node already");
    assert_int_equal(a->human_bones[SINEW_HUMAN_HIPS].index, 0);
    mended(VRM1, "leftThumbProximal", "tail", "humanBones.tail: \"tail\" is no human bone");
    a = mended(VRM1, "'hips':{", "'chest':{'node':1},'hips':{",
               "nodes[1] is also \"chest\"; \"chest\" is left out");
    assert_true(a->human_bones[SINEW_HUMAN_CHEST].index == SINEW_NONE &&
                a->human_bones[SINEW_HUMAN_SPINE].index == 1);
    a = mended(VRM1, "'leftFoot':{'node':5},", "", "VRMC_vrm.humanoid: it lacks \"leftFoot\"");
    assert_int_equal(a->human_bones[SINEW_HUMAN_FOOT].index, SINEW_NONE);
    a = mended(VRM1, "'humanoid'", "'other'", "it maps no bones; they will be guessed");
    assert_true(!a->human_bones && !a->t_pose);
}

static void expressions(void **state) {
    (void)state;
    const sinew_avatar *a = mended(
        VRM0, "'name':'Wink'", "'name':'happy'",
        "blendShapeGroups[0]: another expression is called \"happy\"; this one is now \"happy_2\"");
    assert_true(a->expressions[0].preset && !a->expressions[1].preset);
    a = mended(VRM0, "'unknown'", "'Joy'", "blendShapeGroups[1]: another expression");
    assert_true(a->expressions[0].binary && !a->expressions[1].preset);
    assert_int_equal(mended(VRM0, "'name':'Wink',", "", "it has no name")->expression_count, 1);
    a = mended(VRM0, "'index':0", "'index':2", "binds[0].index: there is no morph target 2");
    assert_int_equal(a->expressions[0].morph_count, 0);
    mended(VRM0, "'mesh':0,'index':0", "'mesh':1,'index':0", "binds[0].mesh: there is no mesh 1");
    a = mended(VRM0, "'materialName':'skin'", "'materialName':'fur'",
               "materialValues[0]: there is no material \"fur\"");
    assert_int_equal(a->expressions[0].material_count, 1);
    mended(VRM1, "'node':19,'index':0", "'node':2,'index':0",
           "preset.happy.morphTargetBinds[0].index: there is no morph target 0");
    mended(VRM1, "'material':0,'type'", "'material':1,'type'",
           "materialColorBinds[0].material: there is no material 1");
    a = mended(VRM1, "'block'", "'stop'", "overrideMouth: expected one of none, block, blend");
    assert_int_equal(a->expressions[0].mouth, SINEW_OVERRIDES_NONE);
    assert_false(mended(VRM1, "'happy'", "'smug'", "preset.smug: there is no such preset")
                     ->expressions[0]
                     .preset);
    assert_int_equal(mended(VRMA, "'happy'", "'lookUp'", "a VRMA moves the gaze")->expression_count,
                     1);
    assert_int_equal(mended(VRMA, "'Wink':{'node':19}", "'Wink':{'node':23}", "there is no node 23")
                         ->expression_count,
                     1);
}

static void springs(void **state) {
    (void)state;
    const sinew_avatar *a = mended(VRM0, "'dragForce':0.25", "'dragForce':1.5",
                                   "boneGroups[0].dragForce: 1.5 is too large; 1 is used");
    expect_near(a->springs[0].joints[0].drag, 1, 0);
    a = mended(VRM0, "'bones':[]", "'bones':[16]",
               "boneGroups[1].bones[0]: nodes[16] swings already");
    assert_true(a->spring_count == 1 && a->springs[0].joint_count == 3);
    mended(VRM0, "'bones':[]", "'bones':[-1]", "bones[0]: there is no node -1");
    a = mended(VRM0, "{'node':1,'colliders'", "{'node':-1,'colliders'",
               "colliderGroups[0].node: there is no node -1");
    assert_int_equal(a->springs[0].collider_count, 0);
    assert_false(
        mended(VRM0, "'center':-1", "'center':99", "there is no node 99")->springs[0].has_center);

    a = mended(VRM1, "{'node':17}]}",
               "{'node':17}]},{'joints':[{'node':15},{'node':16},{'node':17}]}",
               "springs[1].joints[0]: nodes[15] is in an earlier spring");
    assert_true(a->spring_count == 2 && a->springs[1].joint_count == 1);
    assert_int_equal(mended(VRM1, "{'node':17}", "{'node':5}",
                            "joints[0]: the next joint is not below nodes[15]")
                         ->spring_count,
                     0);
    a = mended(VRM1, "{'node':17}", "{'node':-1},{'node':17}",
               "joints[1].node: there is no node -1");
    expect_vec3(a->springs[0].joints[0].tail, 0, -0.3, 0, 1e-6);
    /* The colliders after a bad one move up. */
    a = mended(VRM1, "'capsule'", "'cube'", "colliders[0].shape: expected a sphere");
    assert_int_equal(a->springs[0].collider_count, 2);
    assert_true(a->colliders[a->springs[0].colliders[0]].inside);
    mended(VRM1, "'colliderGroups':[0,1]", "'colliderGroups':[0,2]",
           "colliderGroups[1]: there is no collider group 2");
    mended(VRM1, "'normal':[0,1,0]", "'normal':[0,1e30,0]",
           "shape.plane.normal[1]: 1e+30 is too large");
}

static void constraints(void **state) {
    (void)state;
    assert_int_equal(
        mended(
            VRM1, "'source':9", "'source':-1",
            "nodes[20].extensions.VRMC_node_constraint.constraint.roll.source: there is no node -1")
            ->constraint_count,
        0);
    assert_int_equal(mended(VRM1, "'rollAxis':'Z'", "'rollAxis':'W'", "the constraint is left out")
                         ->constraint_count,
                     0);
    expect_near(mended(VRM1, "'weight':0.5", "'weight':2", "2 is too large")->constraints[0].weight,
                1, 0);

    vrm_begin(VRM1);
    vrm_edit("'name':'leftUpperArm'",
             "'extensions':{'VRMC_node_constraint':{'constraint':{'rotation':{'source':20}}}}");
    expect_error(try_load(file()), SINEW_ERROR_BAD_DATA, "cycle");
}

static void another_major_version_is_left_out(void **state) {
    (void)state;
    assert_null(mended(VRM1, "'VRMC_vrm':{'specVersion':'1.0'", "'VRMC_vrm':{'specVersion':'2.0'",
                       "VRMC_vrm.specVersion: sinew reads version 1.x, not \"2.0\""));
    assert_null(mended(VRMA, "'1.0'", "'10'", "not \"10\""));
    assert_int_equal(mended(VRM1, "'VRMC_springBone':{'specVersion':'1.0'",
                            "'VRMC_springBone':{'specVersion':'2.0'", "VRMC_springBone.specVersion")
                         ->spring_count,
                     0);
}

static void parts_past_the_limit_are_left_out(void **state) {
    (void)state;
    enum { SIZE = 32768 };
    char *many = scratch(SIZE);
    int used = snprintf(many, SIZE, "'custom':{");
    for (int i = 1; i < SINEW_MAX_AVATAR_PARTS; i++)
        used += snprintf(many + used, (size_t)(SIZE - used), "'e%d':{},", i);
    assert_int_equal(mended(VRM1, "'custom':{", many, "custom.Wink: an avatar can have only 1024")
                         ->expression_count,
                     SINEW_MAX_AVATAR_PARTS);
}

/* Just past the JSON value that starts at `at`. The files have no brackets or commas in strings. */
static size_t value_end(const char *json, size_t at) {
    for (int depth = 0;; at++) {
        if (depth == 0 && strchr(",]}", json[at])) return at;
        depth += (json[at] == '[' || json[at] == '{') - (json[at] == ']' || json[at] == '}');
    }
}

static void any_value_may_be_anything(void **state) {
    (void)state;
    static const char *const others[] = {"null", "-1", "1e39",   "-1e30", "0.5",
                                         "''",   "[]", "[null]", "{}",    "true"};
    int tried = 0;
    for (vrm_version version = VRM0; version <= VRMA; version++) {
        vrm_begin(version);
        blob whole = file();
        uint32_t length;
        memcpy(&length, whole.bytes + 12, 4);
        char *json = memcpy(scratch(length + 1), whole.bytes + 20, length);
        for (char *quote = json; (quote = strchr(quote, '"'));) *quote = '\'';
        for (size_t at = (size_t)(strstr(json, "'extensions':{'VRM") - json); json[at]; at++) {
            bool starts = json[at] == '[' || (json[at] == ':' && json[at - 1] == '\'');
            if (!starts || json[at + 1] == ']') continue;
            if (version == VRM1 && at > (size_t)(strstr(json, "'name':'thumb'") - json) &&
                at < (size_t)(strstr(json, "'VRMC_vrm'") - json))
                continue;
            const char *old = text_of("%.*s", (int)value_end(json, at + 1), json);
            for (uint32_t i = 0; i < COUNT(others); i++, tried++) {
                vrm_begin(version);
                vrm_edit(old, text_of("%.*s%s", (int)at + 1, json, others[i]));
                if (try_load(file())) fail_msg("%s", last_error.message);
            }
        }
    }
    assert_true(tried > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(human_bones),
                                       FIXTURE_TEST(expressions),
                                       FIXTURE_TEST(springs),
                                       FIXTURE_TEST(constraints),
                                       FIXTURE_TEST(another_major_version_is_left_out),
                                       FIXTURE_TEST(parts_past_the_limit_are_left_out),
                                       FIXTURE_TEST(any_value_may_be_anything)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
