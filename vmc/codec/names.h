/* The names of bones and expressions on the wire. */
#ifndef SVMC_NAMES_H
#define SVMC_NAMES_H

#include <sinew/vmc.h>

enum { SVMC_NAME_SIZE = sizeof((sinew_captured_expression *)0)->name };

bool svmc_same_in_any_case(const char *a, const char *b);

/* The human bone, or SINEW_NONE. "ThumbProximal" means one bone in VRM 0.x and the next in 1.0, so
 * *new_thumbs remembers which of the two the sender last showed itself to speak. */
int32_t svmc_find_bone(const char *name, bool *new_thumbs);

void svmc_spell_bone(sinew_human_bone bone, bool new_thumbs, char name[SVMC_NAME_SIZE]);

/* Adds a name unless it is there or the list is full. */
void svmc_list_name(sinew_vmc_names *list, const char *name);

#endif
