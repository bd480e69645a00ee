/* Small VRM and VRMA files. They share these nodes, of which only the hips are in a skin:
 *
 *   0 hips at (0, 1, 0.05), 1 spine, 2 head at y = 1.6      3-8 legs, 9-14 arms; the left first
 *   15 hair, 16 hair_mid and 17 hair_end, from the head      18 eye, 22 badge, also on the head
 *   19 face: a red triangle with the morphs smile and shut   20 twist, 21 thumb: on the left arm
 *
 * In the VRMA the hips are at (0, 2, 0), and node 19 has no mesh. Over 1 s the hips move 2 along Z,
 * the left upper arm turns 90 degrees about Z, node 19 goes from x = -0.5 to 1.5, and node 18 turns
 * 90 degrees about Y. */
#ifndef SINEW_TESTS_IO_VRM_FILES_H
#define SINEW_TESTS_IO_VRM_FILES_H

#include <stddef.h>
#include <stdint.h>

typedef enum vrm_version { VRM0, VRM1, VRMA } vrm_version;

/* Starts a file afresh. */
void vrm_begin(vrm_version version);
/* Changes the first `old` in its JSON, where ' stands for ". */
void vrm_edit(const char *old, const char *replacement);
/* As a GLB, which lasts until the next call. */
uint8_t *vrm_bytes(size_t *size);

#endif
