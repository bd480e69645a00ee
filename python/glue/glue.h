/* The loops that make a batch one call from Python, which has checked the arrays' sizes. */
#ifndef SINEW_PYTHON_GLUE_H
#define SINEW_PYTHON_GLUE_H

#include <sinew/io.h>

/* Arrays with a row for each pose. Those that are NULL are left out. */
typedef struct py_poses {
    sinew_vec3 *translations; /* These five go together. */
    sinew_quat *rotations;
    sinew_vec3 *scales;
    float *curves;
    bool *curves_present;

    float *matrices; /* 4x4, by rows. */
    float *morph_weights;
    sinew_vec3 *vertices; /* Of all surfaces, each in its file's order. */
} py_poses;

sinew_result py_sample_clip(const sinew_mesh *mesh, const sinew_clip *clip, const double *times,
                            size_t count, const py_poses *out, sinew_error *error);
sinew_result py_convert_poses(const sinew_mesh *mesh, const py_poses *locals, size_t count,
                              const py_poses *out, sinew_error *error);
sinew_result py_read_poses(const sinew_character *characters, size_t count, const py_poses *out,
                           sinew_error *error);
void py_sample_curve(const sinew_clip *clip, const char *name, const double *times, size_t count,
                     float *out);

/* Each makes the call of its name for every character, and stops at the first that fails. */
sinew_result py_set_param(const sinew_character *characters, size_t count, const char *name,
                          const float *values, uint32_t size, sinew_error *error);
sinew_result py_get_param(const sinew_character *characters, size_t count, const char *name,
                          float *values, uint32_t size, sinew_error *error);
sinew_result py_trigger(const sinew_character *characters, size_t count, const char *name,
                        sinew_error *error);
sinew_result py_play(const sinew_character *characters, size_t count, const char *name,
                     const sinew_play_options *options, const double *starts, sinew_error *error);
sinew_result py_reset(const sinew_character *characters, size_t count, sinew_error *error);
sinew_result py_get_state(const sinew_character *characters, size_t count, const char *machine,
                          const char **names, sinew_error *error);
sinew_result py_place(const sinew_character *characters, size_t count,
                      const sinew_transform *places, bool teleport, sinew_error *error);
sinew_result py_take_motion(const sinew_character *characters, size_t count, sinew_transform *out,
                            sinew_error *error);
sinew_result py_apply_motion(const sinew_character *characters, size_t count, sinew_transform *out,
                             sinew_error *error);
/* `positions` NULL: clears it. */
sinew_result py_set_warp_target(const sinew_character *characters, size_t count, const char *name,
                                const sinew_vec3 *positions, const float *yaws, sinew_error *error);
sinew_result py_play_montage(const sinew_character *characters, size_t count, const char *name,
                             const sinew_montage_options *options, sinew_error *error);

/* These act on the newest play of `name`, and pass over a character that has none. */
sinew_result py_stop_montage(const sinew_character *characters, size_t count, const char *name,
                             double fade, sinew_error *error);
sinew_result py_jump_to_section(const sinew_character *characters, size_t count, const char *name,
                                const char *section, sinew_error *error);
sinew_result py_link_section(const sinew_character *characters, size_t count, const char *name,
                             const char *section, const char *next, sinew_error *error);
sinew_result py_get_montage(const sinew_character *characters, size_t count, const char *name,
                            sinew_montage_info *out, sinew_error *error);

void py_get_places(const sinew_character *characters, size_t count, sinew_transform *out);
void py_get_hashes(const sinew_character *characters, size_t count, uint64_t *out);
void py_get_curve(const sinew_character *characters, size_t count, const char *name, float *out);

/* One call, so that no Ctrl-C can leave the world in the middle of a frame. */
sinew_result py_step_without_poses(sinew_world *world, double dt, sinew_error *error);

/* Gives how many it took. */
size_t py_poll(sinew_world *world, sinew_event *events, size_t capacity);

/* All that the library exports. Each gives a line that describes an entry of tables.c, or NULL
 * past the last. */
typedef void (*py_address)(void);
SINEW_API const char *sinew_python_function(size_t index, py_address *address);
SINEW_API const char *sinew_python_field(size_t index, size_t *offset, size_t *size,
                                         size_t *struct_size);

#endif
