/* What the C and the shaders agree on. Both languages read this file, so it has macros alone.
 *
 * A *quad* is four 32-bit words. The *library* is one buffer with every clip, mask and bone set. */
#ifndef SGPU_SHADERS_LAYOUT_H
#define SGPU_SHADERS_LAYOUT_H

#define BINDING_LIBRARY 0
#define BINDING_TABLES 1
#define BINDING_PLANS 2
#define BINDING_GIVEN 3
#define BINDING_OUTPUTS 4 /* Model matrices, skin matrices, positions and normals. */
#define BINDING_COUNT 8

/* A page's plans start with a quad for each character:
 *   x  the quad of its first step, or its place among the matrices that the CPU gives
 *   y  its count of steps, or GIVEN
 *   z  the word of its bone set in the library, a bit for each mesh bone; 0 for all
 * Morph weights follow, and then the steps. */
#define GIVEN 0xffffffffu

/* A step is a quad, and acts on a running sum:
 *   x  its kind and flags, and from STEP_SHIFT on, the quad of a segment's record, or a place
 *   y  the byte of a clip's frame, or the word of a mask, a weight for each mesh bone; 0 for none
 *   z  the share of the way to the next frame
 *   w  the weight */
#define STEP_CLIP 0u
#define STEP_REST 1u
#define STEP_LOAD 2u  /* Adds the pose in the place. */
#define STEP_PUSH 3u  /* Moves the sum to the place, and starts another. */
#define STEP_CLOSE 4u /* Makes the sum's pose its one term. */
/* These close the sum, and go back to the one in the place. */
#define STEP_END 5u
#define STEP_STORE 6u /* The pose goes to place y. */
#define STEP_LAYER 7u
#define STEP_ADD 8u
#define STEP_SUBTRACT 9u
#define STEP_KIND 15u

#define STEP_ADDITIVE 16u /* The rest pose is no difference. */
#define STEP_FIT 32u      /* The clip was not made for just this mesh. */
#define STEP_SHIFT 6
#define PLACE_COUNT 12

#define WEIGHT_EPSILON 1e-5f
#define SMALLEST_SCALE 1e-8f

/* A clip is its blob, unchanged, and for each of its segments a record of two quads:
 *   the words of its entries and of its constants, the bytes in a frame, its count of groups
 *   the words of its lane bits and of its lengths; 0 for the skeleton's */
#define RECORD_QUADS 2

#define FORMAT_BASE 0u
#define FORMAT_CONSTANT 1u
#define FORMAT_LINE16 2u
#define FORMAT_ARC16 3u
#define FORMAT_FLOAT 4u
#define FORMAT_PACKED 5u
#define FORMAT_NARROW 6u
#define FORMAT_COUNT 7u

/* A mesh's tables start with rows of a quad for each bone. The skeleton's reference pose follows
 * the mesh's, and in each the length of the translation follows it. */
#define ROW_REST 0     /* Translation and length; rotation; scale, and slot and mode. */
#define ROW_SKELETON 3 /* The same. */
#define BONE_ROWS 6
#define MODE_SHIFT 16
#define MODE_REFERENCE 1u
#define MODE_SCALED 2u

#define SKIN_GROUP_SIZE 128

#endif
