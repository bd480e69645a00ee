/* A character as the world holds it. */
#ifndef SN_WORLD_CHARACTER_H
#define SN_WORLD_CHARACTER_H

#include "graph/run/instance.h"
#include "pose/evaluator.h"
#include "rig/bone_set.h"

#include <sinew/detail.h>
#include <sinew/save.h>

/* The bones of each level of detail; NULL for all of them. */
typedef struct sn_lods {
    const sinew_bone_set *sets[SINEW_MAX_LODS];
} sn_lods;

/* A graph on a mesh: what characters share, with the layout of each one's memory. */
typedef struct sn_kit {
    const sinew_graph *graph;
    const sinew_mesh *mesh;
    sn_lods lods;
    size_t morphs, curves, present, lanes, output_size; /* In an output. */
    bool runs_curves, interpolates;

    struct sn_kit *next;
    uint32_t max_events, users;
    uint32_t event_room; /* All that a character can hold, of any type. */
    uint32_t idle_since; /* The frame in which it lost its last user. */
    bool automatic;      /* The world made the graph, to play a model's clips. */
    size_t state, ops, arguments, events, snapshots, pins, output, poses, history, size;
    size_t history_offsets[];
} sn_kit;

/* A published pose. Its matrices, morph weights and curves follow it, and a bit for each bone that
 * was animated. */
typedef struct sn_output {
    _Alignas(SN_CACHE_LINE) uint64_t revision;
    uint32_t cuts; /* How often the pose has jumped. */
    uint32_t lod;
} sn_output;

enum { SN_SHOWN, SN_TARGET, SN_BEFORE, SN_BLENDED, SN_KEPT_POSES, SN_MOST_SOURCES = 8 };

typedef struct sn_packet sn_packet;
typedef struct sn_recording sn_recording;

/* What only some characters need, and all of it depends on the mesh. */
typedef struct sn_extras {
    /* The local pose that is shown, the one that it moves towards, that of the tick before, and the
     * one with physics. With the first, every pose passes through it on its way out. */
    sinew_pose *poses[SN_KEPT_POSES];
    sinew_op ops[2]; /* The plan that publishes it. */

    bool has_target;
    bool blended,
        has_physics; /* The last of the poses is published; by physics, not between ticks. */
    sn_lods lods;    /* With its pins and its followers' bones. */
    uint64_t lods_made_for;

    int32_t *leader_bones; /* Per bone and then per curve: the leader's, or SINEW_NONE. */
    uint64_t leader_mesh, leader_revision;
    uint32_t leader_cuts, leader_teleports, leader_born;
    sn_packet *packets; /* The latest first. */
} sn_extras;

typedef struct sn_pose_source {
    sinew_id name;
    sinew_character character;
} sn_pose_source;

/* What the host chose, and that outlasts a change of graph. */
typedef struct sn_settings {
    sinew_matrix *skin_buffer;
    sn_pose_source *sources; /* SN_MOST_SOURCES of them, or NULL. */
    sn_recording *recording;
    uint32_t leader_index, leader_generation;
    uint32_t pin_changes, teleports;
    bool own_mesh;  /* It keeps its mesh whatever graph it moves to. */
    bool automatic; /* It plays its model's clips by name. */
    bool on_caller, between_ticks, keeps_pose;
    bool touched, edited;  /* Since it was created. */
    bool doomed, to_reset; /* It was asked for at a time when it had to wait. */
} sn_settings;

/* One allocation, which starts with this. Its state follows at once. */
typedef struct sn_character {
    sn_instance instance;
    sn_kit *kit;
    sn_output *front, *back; /* `back` is NULL until the world's frames are begun and ended. */
    sn_output *spare;        /* Whichever of them is an allocation of its own. */
    sn_extras *extras;

    /* This frame's. */
    float share; /* Of the way to its target pose; 0 if it does not interpolate. */
    bool wants_pose, settled, snaps, evaluated;
    bool jumps;      /* Its next pose does not continue the last. */
    bool holds_pose; /* Since its last update, by sn_hold_pose. */
    bool seen;       /* Through a follower. */
    bool plan_is_stale, skin_is_stale;
    uint32_t top, first_follower, next_follower; /* Seats plus 1. */

    sn_settings settings;
} sn_character;

static inline sinew_matrix *sn_matrices_of(const sn_output *output) {
    return (sinew_matrix *)(output + 1);
}

static inline void *sn_output_part(const sn_output *output, size_t offset) {
    return (char *)output + offset;
}

static inline uint8_t *sn_lanes_of(const sn_character *character, const sn_output *output) {
    return sn_output_part(output, character->kit->lanes);
}

static inline bool sn_has_lane(const uint8_t *lanes, uint32_t slot) {
    return lanes[slot / SN_LANES] >> slot % SN_LANES & 1;
}

static inline uint32_t sn_snapshot_places(const sinew_graph *graph) {
    return graph->snapshots.count + (graph->snapshots.count > 0);
}

static inline bool *sn_pins_of(const sn_character *character) {
    return (bool *)character + character->kit->pins;
}

static inline bool sn_is_follower(const sn_character *character) {
    return character->settings.leader_generation != 0;
}

static inline const sinew_bone_set *sn_bones_at(const sn_character *character, uint32_t lod) {
    const sn_extras *extras = character->extras;
    return (extras && extras->lods_made_for ? &extras->lods : &character->kit->lods)->sets[lod];
}

/* NULL unless it keeps a local pose. */
static inline const sinew_pose *sn_shown_pose(const sn_character *character) {
    const sn_extras *extras = character->extras;
    return extras ? extras->poses[extras->blended ? SN_BLENDED : SN_SHOWN] : NULL;
}

/* What it shows has been interpolated, or blended with physics. */
static inline bool sn_departs_from_plan(const sn_character *character) {
    return sn_shown_pose(character) &&
           ((character->share > 0 && character->extras->has_target) || character->extras->blended);
}

/* kits.c */
sinew_result sn_kit_acquire(sinew_world *world, const sinew_graph *graph, const sinew_mesh *mesh,
                            uint32_t max_events, sn_kit **out, sinew_error *error);
void sn_kit_release(sinew_world *world, sn_kit *kit);
/* Frees those with no users, once no queued event can point into them. */
void sn_kits_sweep(sinew_world *world);

/* lods.c: `character` adds its pins and its followers' bones, and may be NULL. */
sinew_result sn_lods_make(sn_lods *lods, const sinew_graph *graph, const sinew_mesh *mesh,
                          const sn_character *character, sinew_error *error);
void sn_lods_release(sn_lods *lods);
bool sn_curve_is_dropped(const sinew_graph *graph, const sinew_mesh *mesh,
                         const sinew_bone_set *set, uint32_t lod, const char *name);

/* character.c */
sinew_result sn_character_allocate(sinew_world *world, const sinew_graph *graph,
                                   const sinew_mesh *mesh, uint32_t max_events, sn_character **out,
                                   sinew_error *error);
/* Brings its seat up to date with it. */
void sn_seat_character(sinew_world *world, uint32_t index, sn_character *character);
void sn_character_free(sinew_world *world, sn_character *character);
/* Gives it its first pose, between its hooks. */
void sn_character_start(sinew_character handle, bool plan, bool evaluate);
/* Resets it now, or if it is doomed, destroys it. With no room for its events, it lingers. */
void sn_character_wind_down(sinew_character handle);
/* Does the destroying and resetting that had to wait. */
void sn_finish_waiting(sinew_world *world);

/* edit.c: the successor takes the seat, the settings and what else still fits, but not the state.
 */
sinew_result sn_prepare_successor(const sn_character *old, const sinew_graph *graph,
                                  sn_character **out, sinew_error *error);
sinew_result sn_move_one(sinew_character handle, const sinew_graph *graph, bool is_edit,
                         sinew_error *error);
/* The same by way of another graph, so that what only the two ends have starts afresh. */
sinew_result sn_move_through(sinew_character handle, const sinew_graph *between,
                             const sinew_graph *graph, sinew_error *error);
void sn_succeed(sn_character *successor, sn_character *old);

/* extras.c */
sinew_result sn_need_extras(sn_character *character, sinew_error *error);
sinew_result sn_need_pose(sn_character *character, uint32_t which, sinew_error *error);
void sn_mark_stale(sn_character *character);
/* Allocates whatever the settings have come to need. */
sinew_result sn_outfit_stale(sinew_world *world, sinew_error *error);
void sn_extras_free(sinew_world *world, sn_extras *extras);

/* followers.c */
sinew_result sn_link_followers(sinew_world *world, sinew_error *error);
void sn_show_followers(sinew_world *world);
/* Fills a new skin buffer from the published pose. */
void sn_refresh_skin(sn_character *character, const sn_kernels *kernels);
void sn_copy_leader(sn_character *follower, const sn_kernels *kernels);
/* On the caller's thread: its followers, or if it is one, itself. */
void sn_update_followers_of(sn_character *character);
void sn_copy_pose_sources(sn_character *character);

/* pacing.c: what a character does in a frame. */
typedef struct sn_turn {
    uint32_t rate;
    sinew_when_hidden mode;
    bool updates, poses, eases;
} sn_turn;

sn_turn sn_plan_turn(const sn_character *character, bool forced);
struct sn_seat;
void sn_take_turn(sn_character *character, struct sn_seat *seat, double dt, bool forced,
                  void *scratch);

/* posing.c: gives whether `evaluation` is left to be run, with others, to write `out`. */
bool sn_pose_character(sn_character *character, sn_output *out, sn_worker *worker, void *scratch,
                       sinew_evaluation *evaluation);
bool sn_pose_between_ticks(sn_character *character, float alpha, sinew_evaluation *evaluation);
/* These are for the caller's thread. The first makes a pose that waits for the frame's end the
 * front one. */
void sn_publish(sn_character *character);
void sn_publish_kept(sn_character *character, uint32_t which);
void sn_pose_now(sn_character *character);
/* Writes the plan for its state as it is. */
void sn_replan(sn_character *character);
/* Evaluates the plan, and leaves no trace in the history. */
void sn_peek(sn_character *character, sinew_evaluation evaluation);

/* The pose of its last update, with every bone, kept in the last of the snapshots' places. A plan
 * cannot be saved, but this can. */
const sinew_pose *sn_hold_pose(sn_character *character);

/* Works a local pose out from the published matrices. */
void sn_pose_from_output(const sn_character *character, sinew_pose *pose);

/* packets.c */
void sn_packets_release(sn_packet *first);

/* record.c: each of `kinds` is 's' for text or 'n' for a double; 'f' takes floats and their count.
 */
void sn_record_call(sn_character *character, const char *name, const char *kinds, ...);
void sn_record_graph(sn_character *character);
void sn_record_save(sn_character *character, const sinew_save *save, bool keeps_detail);
void sn_record_frame(sn_character *character, double dt, bool forced);
void sn_recording_free(sinew_world *world, sn_recording *recording);

#define RECORD(character, ...)                                                       \
    do {                                                                             \
        if (!(character)->settings.touched) (character)->settings.touched = true;    \
        if ((character)->settings.recording) sn_record_call(character, __VA_ARGS__); \
    } while (0)

#endif
