/* What the package's JavaScript cannot do by calling the C API itself: it knows no struct's layout
 * but those of the small frozen ones, so descriptors are filled in here, and results taken apart.
 */
#ifndef SINEW_WEB_GLUE_H
#define SINEW_WEB_GLUE_H

#include <sinew/io.h>
#include <sinew/vmc.h>

#define SW_IMPORT(name) __attribute__((import_module("host"), import_name(name)))

/* These build a JavaScript value. Each sets a member of the open object, or with a NULL key appends
 * to the open list. NULL text is null. */
SW_IMPORT("number") void sw_number(const char *key, double value);
SW_IMPORT("flag") void sw_flag(const char *key, bool value);
SW_IMPORT("text") void sw_text(const char *key, const char *value);
SW_IMPORT("object") void sw_object(const char *key);
SW_IMPORT("list") void sw_list(const char *key);
SW_IMPORT("end") void sw_end(void);

/* NULL if the host has not got that file. */
SW_IMPORT("read") const void *sw_read(const char *path, size_t *size);
/* Whether the host has yet to fetch a file that was asked for, and so will load again. */
SW_IMPORT("waiting") bool sw_waiting(void);

/* A sinew_ground_fn. `key` is what sw_create_world was given. */
SW_IMPORT("ground") void sw_ground(sinew_ground_query *queries, uint32_t count, void *key);

/* For format.c and libc.c. The first writes no NUL, and gives the length. */
SW_IMPORT("format_number")
size_t sw_format_number(double value, bool fixed, int precision, char *text, size_t size);
SW_IMPORT("parse_number") double sw_parse_number(const char *text);
SW_IMPORT("random") int32_t sw_random(void);

/* load.c: each lists its warnings. `base` and `model` may be NULL. */
void sw_set_load_options(bool exact, float tolerance, float scale, sinew_axis up,
                         sinew_axis forward, bool allow_outside_files, bool retarget,
                         sinew_hips_mode hips);
sinew_result sw_load_model(const void *bytes, size_t size, const char *name, const char *mapping,
                           const sinew_model *base, sinew_model **out, sinew_error *error);
sinew_result sw_load_graph(const void *bytes, size_t size, const char *name, const char *mapping,
                           const sinew_model *model, sinew_graph **out, sinew_error *error);

/* describe.c: each builds the value of that name in types.ts. */
void sw_describe_rig(const sinew_mesh *mesh);
void sw_describe_model(const sinew_model *model);
void sw_describe_graph(const sinew_graph *graph);
void sw_describe_events(sinew_world *world);
sinew_result sw_describe_state(sinew_character character, const char *machine, sinew_error *error);
sinew_result sw_describe_player(sinew_character character, const char *name, sinew_error *error);
void sw_describe_montage(sinew_montage montage);
void sw_describe_vmc_status(const sinew_vmc_decoder *decoder);

/* world.c: with a NULL key, the ground is flat. */
sinew_result sw_create_world(void *ground_key, sinew_world **out, sinew_error *error);

/* character.c */
sinew_result sw_create(sinew_world *world, const sinew_graph *graph, const sinew_model *model,
                       uint64_t seed, uint32_t max_events, bool between_ticks, void *user,
                       sinew_character *out, sinew_error *error);
sinew_result sw_play(sinew_character character, const char *name, const char *machine, double fade,
                     double start, sinew_easing easing, sinew_looping loop, bool inertial,
                     bool only_if_different, sinew_error *error);
sinew_result sw_play_montage(sinew_character character, const char *name, float rate, double start,
                             const char *section, double blend_in, double blend_out,
                             sinew_easing easing, bool inertial, bool hold, bool loop,
                             bool root_motion, const char *slot, const char *sync,
                             sinew_montage *out, sinew_error *error);
sinew_result sw_override(sinew_character character, const char *clip, const char *with,
                         sinew_error *error);
sinew_result sw_set_pacing(sinew_character character, uint32_t rate, uint32_t hidden_rate,
                           sinew_when_hidden when_hidden, bool interpolate, sinew_error *error);
/* A transform for each bone. `pose` is for the character's mesh. */
sinew_result sw_get_locals(sinew_character character, sinew_pose *pose, sinew_transform *locals,
                           sinew_error *error);

#endif
