/* The names of bones and expressions on the wire. */
#ifndef SVMC_NAMES_H
#define SVMC_NAMES_H

#include <sinew/vmc.h>

enum { SVMC_NAME_SIZE = sizeof((sinew_captured_expression *)0)->name };

bool svmc_same_in_any_case(const char *a, const char *b);

/* What a sender has shown of its habits. Zero is a new one. */
typedef struct svmc_dialect {
    bool new_thumbs; /* "ThumbProximal" means one bone in VRM 0.x, and the next in 1.0. */
    uint8_t last, next[SINEW_HUMAN_BONES]; /* Its order of bones, which saves searching. */
} svmc_dialect;

/* The human bone, or SINEW_NONE. */
int32_t svmc_find_bone(svmc_dialect *dialect, const char *name);

void svmc_spell_bone(sinew_human_bone bone, bool new_thumbs, char name[SVMC_NAME_SIZE]);

/* Adds a name unless it is there or the list is full. */
void svmc_list_name(sinew_vmc_names *list, const char *name);

#endif
