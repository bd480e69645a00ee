/* A graph may call bones by their human names. Here the rig calls them b0, b1 and so on. */
#include "studio.h"

#define WAVE "{type: clip, clip: wave}"
#define LAYER(mask) \
    "masks: {m: " mask "}, root: {type: layer, mask: m, base: " WAVE ", over: " DANCE "}"
#define FADE(bones)                                                                               \
    "profiles: {p: {bones: " bones "}}, root: {type: select, index: v, duration: 1, profile: p, " \
    "inputs: [" WAVE ", " DANCE "]}"

static void number_the_bones(void) {
    static char names[PUPPET_BONES][8];
    for (int i = 0; i < PUPPET_BONES; i++) {
        snprintf(names[i], sizeof names[i], "b%d", i);
        doll.bones[i].name = names[i];
    }
    doll_changed();
}

/* Each must move the doll as the other does, and not as `neither` does. */
static void expect_alike(const char *human, const char *own, const char *neither) {
    const char *texts[] = {human, own, neither};
    sinew_character all[3];
    for (int i = 0; i < 3; i++) all[i] = character_of(doll_graph("%s", texts[i]));
    step(0.1);
    for (int i = 0; i < 3; i++) expect_ok(sinew_character_set_float(all[i], "v", 1, &last_error));
    step(0.2);
    expect_same_bones(all[0], all[1]);
    assert_memory_not_equal(sinew_character_matrices(all[0]), sinew_character_matrices(all[2]),
                            sizeof(sinew_matrix[PUPPET_BONES]));
}

#define EXPECT_ALIKE(FORM, human, own, neither) expect_alike(FORM(human), FORM(own), FORM(neither))

static void every_key_that_takes_a_bone_takes_a_human_one(void **state) {
    (void)state;
    number_the_bones();
    EXPECT_ALIKE(LAYER, "{spine: 1, RightUpperArm: 0.5}", "{b2: 1, b17: 0.5}", "{b2: 1}");
    EXPECT_ALIKE(FADE, "{spine: 0.5, head: 0.25}", "{b2: 0.5, b5: 0.25}", "{b2: 0.5}");
#define MOVE(bone) \
    "root: {type: modify_bone, bone: " bone ", translation: [1, 0, 0], input: " DANCE "}"
    EXPECT_ALIKE(MOVE, "leftHand", "b12", "b11");
#define COPY(bones) "root: {type: copy_bone, " bones ", input: " DANCE "}"
    EXPECT_ALIKE(COPY, "from: head, to: leftFoot", "from: b5, to: b9", "from: b4, to: b9");
#define DROP(bones) "lods: [{without: " bones "}], root: " DANCE
    EXPECT_ALIKE(DROP, "[leftLowerArm, rightLowerLeg]", "[b11, b15]", "[b11]");
#define TRAVEL(bone) "motion_bone: " bone ", clips: {dance: {root_motion: true}}, root: " DANCE
    EXPECT_ALIKE(TRAVEL, "hips", "b1", "b0");
}

/* The doll has no upper chest, shoulders or toes. */
static void a_branch_that_is_lacking_starts_at_the_bones_below(void **state) {
    (void)state;
    number_the_bones();
    EXPECT_ALIKE(LAYER, "{rightShoulder: 1, leftToes: 1}", "{b17: 1}", "{b18: 1}");
    EXPECT_ALIKE(LAYER, "{upperChest: 1}", "{b4: 1, b10: 1, b17: 1}", "{b3: 1}");
    EXPECT_ALIKE(LAYER, "{neck: 0, leftShoulder: 0.5, upperChest: 1}", "{b10: 0.5, b17: 1}",
                 "{upperChest: 1}");
    EXPECT_ALIKE(FADE, "{neck: 0.25, upperChest: 0.5}", "{b4: 0.25, b10: 0.5, b17: 0.5}",
                 "{b4: 0.25}");
    sinew_graph *graph;
    expect_error(try_doll_graph(MOVE("UpperChest"), &graph), SINEW_ERROR_NOT_FOUND,
                 "root.bone: no bone named \"UpperChest\", and the humanoid has no upperChest");
}

static void the_rigs_own_names_come_first(void **state) {
    (void)state;
    number_the_bones();
    doll.bones[P_LEFT_ARM].name = "head";
    EXPECT_ALIKE(LAYER, "{head: 1}", "{leftUpperArm: 1}", "{b5: 1}");
}

static void a_rig_that_is_no_humanoid_has_only_its_own_names(void **state) {
    (void)state;
    number_the_bones();
    doll.human_bones[SINEW_HUMAN_HAND].index = SINEW_NONE;
    sinew_graph *graph;
    expect_error(try_doll_graph(LAYER("{spine: 1}"), &graph), SINEW_ERROR_NOT_FOUND,
                 "masks.m.spine: no bone named \"spine\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(every_key_that_takes_a_bone_takes_a_human_one),
        AVATAR_TEST(a_branch_that_is_lacking_starts_at_the_bones_below),
        AVATAR_TEST(the_rigs_own_names_come_first),
        AVATAR_TEST(a_rig_that_is_no_humanoid_has_only_its_own_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
