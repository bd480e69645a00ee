/* Reading a character: its pose, its states and clips, and why it does what it does. Nothing here
 * changes it. For a character that is gone, what returns no result gives NULL or 0. Pointers last
 * until its graph changes or it is destroyed. */
#ifndef SINEW_INSPECT_H
#define SINEW_INSPECT_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

SINEW_API const sinew_graph *sinew_character_graph(sinew_character character);
SINEW_API const sinew_mesh *sinew_character_mesh(sinew_character character);
SINEW_API void *sinew_character_user(sinew_character character);

/* From the last evaluation: a model-space matrix for each mesh bone, and a weight for each morph.
 */
SINEW_API const sinew_matrix *sinew_character_matrices(sinew_character character);
SINEW_API const float *sinew_character_morph_weights(sinew_character character);

/* Where sinew_character_place put it. */
SINEW_API sinew_transform sinew_character_placement(sinew_character character);

/* A bone's or socket's matrix in world space, as sinew_character_place has it. */
SINEW_API sinew_result sinew_character_locate(sinew_character character, const char *name,
                                              sinew_matrix *out, sinew_error *error);

/* These work from the last update's plan, whether or not it was evaluated. The last two give what
 * is shown instead if that has been interpolated, blended with physics or taken from a leader. */
SINEW_API const sinew_op *sinew_character_plan(sinew_character character, uint32_t *op_count);
SINEW_API bool sinew_character_curve(sinew_character character, const char *name, float *value);
SINEW_API sinew_result sinew_character_get_pose(sinew_character character, sinew_pose *pose,
                                                sinew_error *error);

typedef struct sinew_state_info {
    const char *name; /* NULL if the machine is not running. */
    sinew_id id;
    double time;  /* Since it was entered. */
    float weight; /* Within its machine, over all its activations. */
    bool current; /* The newest state, which is the target during a fade. */
    bool fading;  /* Its machine is in a fade. */
    uint64_t reserved[4];
} sinew_state_info;

/* `state` NULL: the current one. `machine` NULL: the graph's first. */
SINEW_API sinew_result sinew_character_get_state(sinew_character character, const char *machine,
                                                 const char *state, sinew_state_info *out,
                                                 sinew_error *error);

typedef struct sinew_player_info {
    const sinew_clip *clip; /* NULL if nothing is playing there. */
    double time, progress;  /* In seconds, and as a share of the clip. */
    double remaining;       /* Seconds to the end of the lap at its rate; infinite at rate 0. */
    int32_t laps;
    float weight; /* In the final pose. */
    bool finished;
    uint64_t reserved[4];
} sinew_player_info;

/* The heaviest clip under `name`, which is as for sinew_character_seek. */
SINEW_API sinew_result sinew_character_get_player(sinew_character character, const char *name,
                                                  sinew_player_info *out, sinew_error *error);

/* Whether a window of that name is open: its Begin has been sent, and its End has not. */
SINEW_API bool sinew_character_in_window(sinew_character character, const char *name);

/* Counts those of that name, or with NULL all, and writes as many as fit, as their Begins with no
 * weight. */
SINEW_API uint32_t sinew_character_open_windows(sinew_character character, const char *name,
                                                sinew_event *windows, uint32_t capacity);

/* Where one of its solvers aims. */
typedef struct sinew_ik_target {
    int32_t node;         /* For sinew_graph_get_node. */
    sinew_mesh_bone bone; /* The one that it is for. */
    const char *key;      /* "target", "pole", or for the place of a sole, "foot". */
    const char *param;    /* The vector parameter that it is, or NULL. */
    sinew_vec3 position;  /* In world space. */

    /* In world space: the frame that its numbers are in. A foot's is its own, with +Y the ground's
     * normal and +Z towards the toes. */
    sinew_transform frame;
    bool planted;
    uint64_t reserved[4];
} sinew_ik_target;

/* Counts those of the last update, and writes as many as fit. */
SINEW_API uint32_t sinew_character_ik_targets(sinew_character character, sinew_ik_target *targets,
                                              uint32_t capacity);

/* What went wrong without stopping a frame, since it was created. */
typedef struct sinew_warnings {
    uint32_t inertial_cuts;  /* Inertial switches with no inertial node above them. */
    uint32_t early_drops;    /* Activations dropped, while fading, for lack of room. */
    uint32_t broken_plans;   /* A custom node broke its plan, so the reference pose showed. */
    uint32_t dropped_events; /* Notifies beyond `max_events`, and windows beyond "max_windows". */
    uint32_t cut_steps;      /* Over 1024 changes of section lost a montage the rest of a step. */
    uint32_t bad_branches;   /* A branch function named a section that is not there. */
    uint64_t reserved[4];
} sinew_warnings;

SINEW_API sinew_warnings sinew_character_get_warnings(sinew_character character);

typedef uint32_t sinew_dump_kind;
enum {
    SINEW_DUMP_PARAM = 1,
    SINEW_DUMP_NODE = 2,       /* One that the last update found relevant. */
    SINEW_DUMP_CLIP = 3,       /* Played by the node above. */
    SINEW_DUMP_STATE = 4,      /* An activation of the machine above, oldest first. */
    SINEW_DUMP_TRANSITION = 5, /* A way out of that machine's state, and what holds it back now. */
    SINEW_DUMP_OP = 6,         /* Of the plan. */
    SINEW_DUMP_WARNING = 7,
    SINEW_DUMP_MONTAGE = 8,
    SINEW_DUMP_WINDOW = 9
};

typedef struct sinew_dump_line {
    sinew_dump_kind kind;
    uint32_t depth;
    int32_t node;           /* For sinew_graph_get_node, or SINEW_NONE. */
    float weight;           /* Of a node, clip or state in the final pose; an operation's own. */
    double time;            /* Of a clip or state. */
    const char *name;       /* The parameter, node type, clip, state, target state or operation. */
    const sinew_item *item; /* Of a node or transition; of a state, its last transition in. */
    const char *text;       /* The whole line, for people. */
    const char *detail; /* The end of that: what a node, transition or warning says. Never NULL. */
    double duration;    /* Of a clip, or of the fade into a state if that is under way. */
    double faded;       /* Seconds of that fade so far. */
    bool current;       /* Of a state. */
    uint64_t reserved[4];
} sinew_dump_line;

/* The line lasts for the call, which must not change the world. */
typedef void (*sinew_dump_fn)(const sinew_dump_line *line, void *user);

SINEW_API sinew_result sinew_character_dump(sinew_character character, sinew_dump_fn write,
                                            void *user, sinew_error *error);

/* The same as indented text. Like snprintf, it returns the length that the whole would have. */
SINEW_API size_t sinew_character_dump_text(sinew_character character, char *buffer, size_t size);

#ifdef __cplusplus
}
#endif
#endif
