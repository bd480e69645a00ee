/* A character is one animated body: the state of a graph, and its latest pose. What you set or ask
 * for takes effect in its next update. */
#ifndef SINEW_CHARACTER_H
#define SINEW_CHARACTER_H

#include "graph.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All are optional. Apart from `on_worker` they run on the world's caller, and may call what an
 * event handler may. */
typedef struct sinew_hooks {
    /* When it is created or reset, or given another graph: before its first pose, and after it. */
    void (*on_init)(sinew_character character, void *user);
    void (*on_ready)(sinew_character character, void *user);

    /* Before each update, with the time that it will cover. What you set counts in that update. */
    void (*before_update)(sinew_character character, double dt, void *user);

    /* On any thread, just before the graph. It may only get and set parameters through `update`. */
    void (*on_worker)(sinew_update *update, void *user);

    /* Before the work is handed out, if there will be an evaluation. */
    void (*before_evaluate)(sinew_character character, void *user);

    /* Once an update's results are published, and before its events. */
    void (*after_update)(sinew_character character, void *user);
    uint64_t reserved[4];
} sinew_hooks;

/* False for a parameter that is not there, the wrong count, or a value that is not valid. */
SINEW_API bool sinew_update_get_param(const sinew_update *update, sinew_id param, float *values,
                                      uint32_t count);
SINEW_API bool sinew_update_set_param(sinew_update *update, sinew_id param, const float *values,
                                      uint32_t count);

typedef struct sinew_character_desc {
    /* Set one. With a model there is no graph to write: its clips are played by name. */
    const sinew_graph *graph;
    const sinew_model *model;

    const sinew_mesh *mesh; /* Another body on the same skeleton. NULL: the model's. */
    uint64_t seed;          /* The same seed and calls give the same bits everywhere. */
    void *user;             /* For events, functions and nodes. */

    /* Of instant notifies and section changes in one update; the latest are dropped and counted.
     * Other events always have room. 0: 32. */
    uint32_t max_events;

    bool on_caller;           /* Update and evaluate it on the caller's thread alone. */
    bool no_first_pose;       /* Show the reference pose until its first frame, which is quicker. */
    bool between_ticks;       /* Keep its last two poses, for sinew_world_interpolate. */
    const sinew_hooks *hooks; /* It must outlive the character. The hooks get `user`. */
    uint64_t reserved[12];
} sinew_character_desc;

/* It has its first pose at once, and keeps the assets alive. */
SINEW_API sinew_result sinew_character_create(sinew_world *world, const sinew_character_desc *desc,
                                              sinew_character *out, sinew_error *error);
SINEW_API void sinew_character_destroy(sinew_character character);
SINEW_API bool sinew_character_exists(sinew_character character);

/* Ends its windows and montages, and starts its graph afresh. It keeps its parameters, overrides
 * and transform. */
SINEW_API sinew_result sinew_character_reset(sinew_character character, sinew_error *error);

/* As sinew_world_step, for this character alone. */
SINEW_API sinew_result sinew_character_step(sinew_character character, double dt,
                                            sinew_error *error);

/* Parameters. The type must be the declared one, but a float takes an int too. */
SINEW_API sinew_result sinew_character_set_float(sinew_character character, const char *name,
                                                 float value, sinew_error *error);
SINEW_API sinew_result sinew_character_set_int(sinew_character character, const char *name,
                                               int32_t value, sinew_error *error);
SINEW_API sinew_result sinew_character_set_bool(sinew_character character, const char *name,
                                                bool value, sinew_error *error);
SINEW_API sinew_result sinew_character_set_vector(sinew_character character, const char *name,
                                                  sinew_vec3 value, sinew_error *error);
SINEW_API sinew_result sinew_character_set_quaternion(sinew_character character, const char *name,
                                                      sinew_quat value, sinew_error *error);
SINEW_API sinew_result sinew_character_set_transform(sinew_character character, const char *name,
                                                     sinew_transform value, sinew_error *error);
/* The transition that it fires spends it. Otherwise it expires at the end of the next update. */
SINEW_API sinew_result sinew_character_trigger(sinew_character character, const char *name,
                                               sinew_error *error);

/* Any type as its floats, by sinew_id_of(name): the quickest way. Bools and triggers are 0 or 1. */
SINEW_API sinew_result sinew_character_set_param(sinew_character character, sinew_id param,
                                                 const float *values, uint32_t count,
                                                 sinew_error *error);
SINEW_API sinew_result sinew_character_get_param(sinew_character character, sinew_id param,
                                                 float *values, uint32_t count, sinew_error *error);

/* Where it stands, for nodes that work in world space. sinew never moves it. A teleport also
 * forgets earlier poses, so that nothing is smoothed across the jump. */
SINEW_API sinew_result sinew_character_place(sinew_character character, sinew_transform world,
                                             bool teleport, sinew_error *error);

typedef struct sinew_play_options {
    const char *machine; /* Needed only if several machines have a state of that name. */
    double fade;         /* Seconds. */
    double start;        /* Seconds into the state's clips. */
    sinew_easing easing;
    sinew_looping loop;
    bool inertial;          /* Cut, and let an inertial node smooth it over `fade`. */
    bool only_if_different; /* If it is playing already, change nothing but a `loop` that is set. */
    uint64_t reserved[6];
} sinew_play_options;

/* Goes to a state whatever its transitions say, or with no graph, to a clip. The current one starts
 * again, fading in over itself. The states around a nested one are entered too. `options` may be
 * NULL, and the last call before an update wins. */
SINEW_API sinew_result sinew_character_play(sinew_character character, const char *name,
                                            const sinew_play_options *options, sinew_error *error);
SINEW_API sinew_result sinew_character_play_id(sinew_character character, sinew_id state,
                                               const sinew_play_options *options,
                                               sinew_error *error);

/* With no graph: fades to the reference pose. */
SINEW_API sinew_result sinew_character_stop(sinew_character character, double fade,
                                            sinew_error *error);

typedef struct sinew_blend_sample {
    const char *clip;
    float x, y;
} sinew_blend_sample;

/* With no graph: adds a looping blend space to play by `name`. The parameters "x" and "y" steer it.
 */
SINEW_API sinew_result sinew_character_add_blend_space(sinew_character character, const char *name,
                                                       const sinew_blend_sample *samples,
                                                       uint32_t count, sinew_error *error);

/* While it is paused, its updates have a dt of 0. */
SINEW_API sinew_result sinew_character_pause(sinew_character character, bool paused,
                                             sinew_error *error);

/* Multiplies the rate of all its clips, but not of its fades. Negative plays in reverse. */
SINEW_API sinew_result sinew_character_set_rate(sinew_character character, float rate,
                                                sinew_error *error);

/* Jumps to a time, passing nothing on the way. `name` is a node's or a running state's, and means
 * every clip in it that is not fading out; NULL means the whole graph. */
SINEW_API sinew_result sinew_character_seek(sinew_character character, const char *name,
                                            double time, sinew_error *error);

/* Set `with` or `with_clip`, or neither to end the override. */
typedef struct sinew_override {
    const char *clip; /* One of the graph's, by its key or by its name in the model. */
    const char *with; /* One of the graph's, with its settings, or of the model's. */
    /* Like one of the model's, it takes the loop, rate and root motion of `clip`, but not its
     * notifies, markers or warps. */
    const sinew_clip *with_clip;
    uint64_t reserved[2];
} sinew_override;

/* Plays other clips on this character alone, from the same normalised time. All apply, or none. */
SINEW_API sinew_result sinew_character_override(sinew_character character,
                                                const sinew_override *overrides, uint32_t count,
                                                sinew_error *error);

/* Stores a pose for the "snapshot" nodes that name it. NULL stores the character's present pose. */
SINEW_API sinew_result sinew_character_snapshot(sinew_character character, const char *name,
                                                const sinew_pose *pose, sinew_error *error);

/* Hot reload. Parameters, overrides and the state of each node carry over where the name, or else
 * the path, is still there. A machine whose state is gone goes to its start. */
SINEW_API sinew_result sinew_character_set_graph(sinew_character character,
                                                 const sinew_graph *graph, sinew_error *error);

/* The same for every character that has `old_graph`: all move, or none. One that has been edited,
 * or has layers linked, has a graph of its own and stays. */
SINEW_API sinew_result sinew_world_replace_graph(sinew_world *world, const sinew_graph *old_graph,
                                                 const sinew_graph *graph, sinew_error *error);

/* Finishes a builder made from sinew_character_graph and moves to the result, unless that would
 * remove a state that is playing. Characters with equal edits share one graph. */
SINEW_API sinew_result sinew_character_edit(sinew_character character, const sinew_builder *builder,
                                            sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
