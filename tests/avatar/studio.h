/* The graph tests' stage with the puppet on it. Change `doll` first: it is made when it is first
 * needed, and all that is made is freed after the test. */
#ifndef SINEW_TESTS_AVATAR_STUDIO_H
#define SINEW_TESTS_AVATAR_STUDIO_H

#include "plain.h"
#include "rewind.h"

#define AVATAR_TEST(test) cmocka_unit_test_setup_teardown(test, studio_open, studio_close)
#define DANCE "{type: clip, clip: dance, loop: true}"
#define BIT(bone) (UINT64_C(1) << (bone))

extern puppet doll;

int studio_open(void **state);
int studio_close(void **state);

/* Starts again from the puppet's usual description. */
void new_doll(bool faces_back);
/* Makes it again when it is next needed. */
void doll_changed(void);

const sinew_model *doll_model(void);
const sinew_mesh *doll_mesh(void);
const sinew_humanoid *doll_humanoid(void);
sinew_pose *dancing(double time);
int32_t curve_of(int expression);

/* As try_graph, graph_of and start. */
sinew_result try_doll_graph(const char *text, sinew_graph **out);
FORMAT(1) sinew_graph *doll_graph(const char *format, ...);
#define start_doll(...) (hero = character_of(doll_graph(__VA_ARGS__)))

/* These are about the hero. */
void give(const char *source, const sinew_capture *capture);
void set_spot(vec spot);
void stand(place where, bool teleport);
double morph(int index);

/* Adds to a capture. */
void capture_bone(sinew_capture *capture, sinew_human_bone bone, quat turn);
void capture_weight(sinew_capture *capture, const char *name, float weight);

/* The farthest that a bone, or a point 10 cm along one of its axes, is from where it should be. */
double matrices_error(const sinew_matrix *got, const plain_pose *want);
double pose_error(const sinew_pose *got, const plain_pose *want);

#define expect_hero(want, tolerance) \
    expect_near(matrices_error(sinew_character_matrices(hero), want), 0, tolerance)
#define expect_same_bones(a, b)                                                   \
    assert_memory_equal(sinew_character_matrices(a), sinew_character_matrices(b), \
                        sizeof(sinew_matrix[PUPPET_BONES]))

#endif
