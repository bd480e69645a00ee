/* What a bone's name says about its place in a body. */
#ifndef SN_HUMANOID_WORDS_H
#define SN_HUMANOID_WORDS_H

#include <sinew/avatar.h>

enum {
    SN_NO_PART = 255,
    SN_SOME_LEG = 254, /* A word that rigs use for either half. */
    SN_HELPER = 253    /* A target, a twist bone, an end marker or the like. */
};

typedef struct sn_meaning {
    uint8_t part; /* One of the above, or a human bone of the left side; for a finger, its first. */
    int8_t side;  /* 1 left, -1 right. */
    uint8_t extra; /* Words before those that were understood. */
} sn_meaning;

sn_meaning sn_meaning_of(const char *name);

#endif
