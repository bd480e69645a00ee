/* Adds to the timeline what tests of detail, composition and hand-off share.
 *
 * FIGURE_TEST puts a skinned figure in place of the stage's mesh. It has the same bones, but its
 * socket "pack" is 1 in front of the spine, so that the head and the hand can be dropped. "frown"
 * rests at 0.1, and "glow" is a material curve. Its two skins have the joints below, and there is a
 * vertex at each of the first three. "smile" moves the hand's by 1 along Z.
 *
 * The coat is another mesh on that skeleton: root > hip > (tail, spine > cape), with the cape 1
 * behind the spine. Its morphs are "flare" and "smile", and its joints the cape and the tail, the
 * second of which is bound at the origin.
 *
 * A clip that gives each bone a local x puts the hip at x, the spine and the tail at 2x, the head
 * at 3x and the hand at 4x. */
#ifndef SINEW_TESTS_GRAPH_FIGURE_H
#define SINEW_TESTS_GRAPH_FIGURE_H

#include "timeline.h"

#define FIGURE_TEST(test) cmocka_unit_test_setup_teardown(test, figure_open, figure_close)

/* All; all but the hand; the hip and the socket's spine. */
#define LODS "lods: [{}, {without: [hand]}, {bones: [hip]}], "
/* Each bone's local x is the parameter v, from 0 to 10. */
#define AT_V "{type: clip_at, clip: fast, time: 'v / 10'}"
/* Each bone's local x is 10 t, and so is "smile". */
#define RISING "clips: {fast: {curves: {smile: [[0, 0], [1, 10]]}}}, root: @fast"
#define NOBODY ((sinew_character){0})

enum { TAIL_JOINT, HIP_JOINT, HAND_JOINT, HEAD_JOINT, JOINT_COUNT };
enum { COAT_TAIL = 2, COAT_SPINE, COAT_CAPE, COAT_BONE_COUNT };
enum { SMILE, FROWN };
enum { COAT_FLARE, COAT_SMILE };

extern sinew_mesh *coat;

int figure_open(void **state);
int figure_close(void **state);

/* As graph_of, on a model of that mesh and the stage's clips. */
sinew_graph *graph_on(const sinew_mesh *mesh, const char *text);
sinew_character character_from(sinew_character_desc desc);
/* A new coat that follows `leader`. */
sinew_character coat_for(sinew_character leader);

void set_lod(uint32_t lod);
void pin(sinew_character character, const char *bone, bool pinned);
void show(sinew_character character, bool visible);
void follow(sinew_character character, sinew_character leader);
void move_to(float x, bool teleport);
void begin_frame(double dt);
void end_frame(void);
void report_cost(sinew_character character, double seconds);

#define pace(character, ...) \
    expect_ok(sinew_character_set_pacing(character, &(sinew_pacing){__VA_ARGS__}, &last_error))
#define set_budget(...) \
    expect_ok(sinew_world_set_budget(stage.world, &(sinew_budget){__VA_ARGS__}, &last_error))

sinew_vec3 place_of(sinew_character character, int bone);
double matrix_x(sinew_matrix matrix);
/* The hero's animated bones, as "0 1 2". */
const char *animated(void);

/* Those that a test still holds are released after it, and after the world. */
const sinew_packet *packet_of(sinew_character character);
void release_packets(void);

#define expect_bone_x(character, bone, want) expect_near(place_of(character, bone).x, want, 1e-3)
#define expect_morph(character, morph, want) \
    expect_near(sinew_character_morph_weights(character)[morph], want, 1e-4)

#endif
