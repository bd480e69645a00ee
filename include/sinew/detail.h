/* Doing less for characters that matter less: fewer bones, no pose while hidden, fewer updates, and
 * a budget that chooses among them. Time, events and root motion are kept unless you say otherwise.
 */
#ifndef SINEW_DETAIL_H
#define SINEW_DETAIL_H

#include "bone_set.h"
#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_MAX_LODS 8
#define SINEW_MAX_UPDATE_RATE 255

/* Chooses among the graph's "lods", from 0, the finest. One past the last is the last. */
SINEW_API sinew_result sinew_character_set_lod(sinew_character character, uint32_t lod,
                                               sinew_error *error);

/* Chooses the coarsest whose "screen_size" is above this share of the screen's height. */
SINEW_API sinew_result sinew_character_set_screen_size(sinew_character character, float size,
                                                       sinew_error *error);

/* Keeps a bone animated at every level of detail, as for something attached to it. */
SINEW_API sinew_result sinew_character_pin_bone(sinew_character character, const char *bone,
                                                bool pinned, sinew_error *error);

/* The bones that it animates at its level of detail; NULL for all. */
SINEW_API const sinew_bone_set *sinew_character_bones(sinew_character character);

/* What goes on while it is hidden. A part that stops loses the time, and its windows End. */
typedef uint32_t sinew_when_hidden;
enum {
    SINEW_HIDDEN_EVALUATE = 0, /* Everything. */
    SINEW_HIDDEN_UPDATE = 1,   /* All but the pose, which stays as it was. */
    SINEW_HIDDEN_MONTAGES = 2, /* Only montages, with their events and root motion. */
    SINEW_HIDDEN_PAUSE = 3
};

SINEW_API sinew_result sinew_character_set_visible(sinew_character character, bool visible,
                                                   sinew_error *error);

typedef struct sinew_pacing {
    /* It runs once in this many frames, with their time added up. 0: as its level of detail says.
     */
    uint32_t rate;
    uint32_t hidden_rate; /* 0: the same. */
    sinew_when_hidden when_hidden;

    bool interpolate;      /* Move the pose smoothly between runs, and so show it a little late. */
    bool evaluation_only;  /* Update in every frame, as it does in a montage with root motion. */
    bool skip_in_montages; /* Not even then. */
    bool never_skip;       /* For the budget. */
    uint64_t reserved[4];
} sinew_pacing;

SINEW_API sinew_result sinew_character_set_pacing(sinew_character character,
                                                  const sinew_pacing *pacing, sinew_error *error);
SINEW_API sinew_pacing sinew_character_get_pacing(sinew_character character);

/* It runs when (the count of its frames + offset) is a multiple of its rate. Offsets start in the
 * order of creation, which spreads a crowd evenly. This sets that sum for the next frame. */
SINEW_API sinew_result sinew_character_set_turn(sinew_character character, uint32_t turn,
                                                sinew_error *error);

/* As sinew_character_step, but whatever its rate, and without counting as a frame. */
SINEW_API sinew_result sinew_character_refresh(sinew_character character, double dt,
                                               sinew_error *error);

/* What it is doing, and what it did in the last frame. */
typedef struct sinew_activity {
    uint32_t lod, rate;
    bool visible, interpolating;
    bool updated, evaluated;
    double cost; /* As the budget has it. */
    uint64_t reserved[4];
} sinew_activity;

SINEW_API sinew_activity sinew_character_get_activity(sinew_character character);

/* A budget sets every character's rate, slowing the least significant first. sinew reads no clock:
 * the costs are those that you report. */
typedef struct sinew_budget {
    double seconds;            /* For a frame. */
    uint32_t max_rate;         /* 0: 10. */
    uint32_t max_interpolated; /* The most significant of those slowed. 0: 16. */
    bool never_interpolate;
    uint64_t reserved[4];
} sinew_budget;

/* NULL ends it. */
SINEW_API sinew_result sinew_world_set_budget(sinew_world *world, const sinew_budget *budget,
                                              sinew_error *error);

/* Whether the last frame was over it with nothing left to slow. Characters at the maximum rate then
 * get SINEW_EVENT_REDUCE_WORK, and later SINEW_EVENT_RESTORE_WORK, at most one in 30 frames. */
SINEW_API bool sinew_world_over_budget(const sinew_world *world);

/* Above 0. It starts at 1. */
SINEW_API sinew_result sinew_character_set_significance(sinew_character character,
                                                        float significance, sinew_error *error);

/* The seconds that one run takes. The first report is taken as it is, and later ones move the cost
 * a tenth of the way. For the world, give the last step's time, to be shared by those that ran. */
SINEW_API sinew_result sinew_character_report_cost(sinew_character character, double seconds,
                                                   sinew_error *error);
SINEW_API sinew_result sinew_world_report_cost(sinew_world *world, double seconds,
                                               sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
