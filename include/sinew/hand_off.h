/* From a character to the renderer and the physics. */
#ifndef SINEW_HAND_OFF_H
#define SINEW_HAND_OFF_H

#include "bone_set.h"
#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Has the workers write sinew_mesh_joint_count skin matrices there, in the skins' order, in each
 * frame in which the pose or the buffer is new. For motion vectors, alternate between two. NULL
 * ends it, and so does moving to another mesh. A follower's is written as a frame ends, so one that
 * is set after sinew_world_begin gets that frame. */
SINEW_API sinew_result sinew_character_set_skin_buffer(sinew_character character,
                                                       sinew_matrix *matrices, sinew_error *error);

/* The weight shows at once, evaluated or not, and hides the curve until it is cleared. */
SINEW_API sinew_result sinew_character_override_morph(sinew_character character, const char *morph,
                                                      float weight, sinew_error *error);
SINEW_API sinew_result sinew_character_clear_morph_override(sinew_character character,
                                                            const char *morph, sinew_error *error);

/* As sinew_mesh_bounds, for its published pose. */
SINEW_API sinew_box sinew_character_bounds(sinew_character character);

/* Goes up whenever a pose is published. */
SINEW_API uint64_t sinew_character_revision(sinew_character character);

/* Computes some bones from the last update, as for hit boxes on a server, and changes nothing. It
 * writes a model-space matrix for each mesh bone, of which those outside the set are at rest on
 * their parents. */
SINEW_API sinew_result sinew_character_evaluate_bones(sinew_character character,
                                                      const sinew_bone_set *bones,
                                                      sinew_matrix *matrices, sinew_error *error);

/* Publishes its pose now, even if it is hidden or between runs. No time passes and no transition is
 * taken, but it sees the parameters as they are. */
SINEW_API sinew_result sinew_character_evaluate(sinew_character character, sinew_error *error);

/* For a game with fixed ticks. Characters created with `between_ticks` publish the pose that is
 * `alpha` of the way from the tick before to the last one, blended in local space. Call it as often
 * as you draw. */
SINEW_API sinew_result sinew_world_interpolate(sinew_world *world, float alpha, sinew_error *error);

typedef struct sinew_body {
    sinew_mesh_bone bone;
    sinew_vec3 position; /* In world space, as sinew_character_place has it. */
    sinew_quat rotation;
    float weight;
    uint64_t reserved[1];
} sinew_body;

/* After a frame: bones take their bodies' places, others follow, and each is blended with the
 * animation by its weight in local space. The result is published until the next frame, and reaches
 * the graph only through a snapshot. List the bones as "physics_bones", or pin them, so that they
 * stay animated. */
SINEW_API sinew_result sinew_character_blend_physics(sinew_character character,
                                                     const sinew_body *bodies, uint32_t count,
                                                     sinew_error *error);

/* What a renderer needs for one frame. */
typedef struct sinew_packet_frame {
    sinew_transform world;
    const sinew_matrix *skin_matrices; /* Of all the mesh's skins. */
    const float *morph_weights;
    uint64_t reserved[4];
} sinew_packet_frame;

/* It stays as it is, for any thread to read, until it is released: even past its character and
 * world. */
typedef struct sinew_packet {
    const sinew_mesh *mesh;
    uint64_t revision;
    uint32_t lod;
    sinew_box bounds;            /* In model space. */
    const sinew_matrix *sockets; /* The same, one for each. */
    const float *curves;         /* One for each of the mesh's, its material curves among them. */

    /* `previous` is the packet before. It equals `current` in the first one, after a teleport, a
     * reset, a change of mesh or a hidden spell, and for bones that have just come back into the
     * level of detail. */
    sinew_packet_frame current, previous;
} sinew_packet;

/* It allocates in its first two calls, and then only while you hold more of a character's packets
 * than ever before. */
SINEW_API sinew_result sinew_character_hand_off(sinew_character character, const sinew_packet **out,
                                                sinew_error *error);
SINEW_API void sinew_packet_release(const sinew_packet *packet);

#ifdef __cplusplus
}
#endif
#endif
