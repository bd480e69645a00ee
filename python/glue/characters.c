/* Calls on many characters. */
#include "glue.h"

/* A function's whole body: `call` is made for each index `i` until one fails. */
#define FOR_EACH(call)                   \
    for (size_t i = 0; i < count; i++) { \
        sinew_result result = (call);    \
        if (result) return result;       \
    }                                    \
    return SINEW_OK

/* The same for each `play` of the montage `name`. */
#define FOR_EACH_PLAY(call) \
    sinew_montage play;     \
    FOR_EACH((play = sinew_montage_find(characters[i], name), play.id ? (call) : SINEW_OK))

sinew_result py_set_param(const sinew_character *characters, size_t count, const char *name,
                          const float *values, uint32_t size, sinew_error *error) {
    sinew_id id = sinew_id_of(name);
    FOR_EACH(sinew_character_set_param(characters[i], id, values + i * size, size, error));
}

sinew_result py_get_param(const sinew_character *characters, size_t count, const char *name,
                          float *values, uint32_t size, sinew_error *error) {
    sinew_id id = sinew_id_of(name);
    FOR_EACH(sinew_character_get_param(characters[i], id, values + i * size, size, error));
}

sinew_result py_trigger(const sinew_character *characters, size_t count, const char *name,
                        sinew_error *error) {
    FOR_EACH(sinew_character_trigger(characters[i], name, error));
}

static sinew_result play_from(sinew_character character, const char *name,
                              sinew_play_options options, double start, sinew_error *error) {
    options.start = start;
    return sinew_character_play(character, name, &options, error);
}

sinew_result py_play(const sinew_character *characters, size_t count, const char *name,
                     const sinew_play_options *options, const double *starts, sinew_error *error) {
    FOR_EACH(play_from(characters[i], name, *options, starts[i], error));
}

sinew_result py_reset(const sinew_character *characters, size_t count, sinew_error *error) {
    FOR_EACH(sinew_character_reset(characters[i], error));
}

static sinew_result state_name(sinew_character character, const char *machine, const char **name,
                               sinew_error *error) {
    sinew_state_info state = {0};
    sinew_result result = sinew_character_get_state(character, machine, NULL, &state, error);
    *name = state.name;
    return result;
}

sinew_result py_get_state(const sinew_character *characters, size_t count, const char *machine,
                          const char **names, sinew_error *error) {
    FOR_EACH(state_name(characters[i], machine, &names[i], error));
}

sinew_result py_place(const sinew_character *characters, size_t count,
                      const sinew_transform *places, bool teleport, sinew_error *error) {
    FOR_EACH(sinew_character_place(characters[i], places[i], teleport, error));
}

sinew_result py_take_motion(const sinew_character *characters, size_t count, sinew_transform *out,
                            sinew_error *error) {
    FOR_EACH(sinew_character_take_motion(characters[i], &out[i], error));
}

sinew_result py_apply_motion(const sinew_character *characters, size_t count, sinew_transform *out,
                             sinew_error *error) {
    FOR_EACH(sinew_character_apply_motion(characters[i], &out[i], error));
}

sinew_result py_set_warp_target(const sinew_character *characters, size_t count, const char *name,
                                const sinew_vec3 *positions, const float *yaws,
                                sinew_error *error) {
    FOR_EACH(positions ? sinew_character_set_warp_target(characters[i], name, positions[i], yaws[i],
                                                         error)
                       : sinew_character_clear_warp_target(characters[i], name, error));
}

sinew_result py_play_montage(const sinew_character *characters, size_t count, const char *name,
                             const sinew_montage_options *options, sinew_error *error) {
    FOR_EACH(sinew_montage_play(characters[i], name, options, NULL, error));
}

sinew_result py_stop_montage(const sinew_character *characters, size_t count, const char *name,
                             double fade, sinew_error *error) {
    FOR_EACH_PLAY(sinew_montage_stop(play, fade, error));
}

sinew_result py_jump_to_section(const sinew_character *characters, size_t count, const char *name,
                                const char *section, sinew_error *error) {
    FOR_EACH_PLAY(sinew_montage_jump(play, section, error));
}

sinew_result py_link_section(const sinew_character *characters, size_t count, const char *name,
                             const char *section, const char *next, sinew_error *error) {
    FOR_EACH_PLAY(sinew_montage_link(play, section, next, error));
}

sinew_result py_get_montage(const sinew_character *characters, size_t count, const char *name,
                            sinew_montage_info *out, sinew_error *error) {
    FOR_EACH_PLAY(sinew_montage_get_info(play, &out[i], error));
}

void py_get_places(const sinew_character *characters, size_t count, sinew_transform *out) {
    for (size_t i = 0; i < count; i++) out[i] = sinew_character_placement(characters[i]);
}

void py_get_hashes(const sinew_character *characters, size_t count, uint64_t *out) {
    for (size_t i = 0; i < count; i++) out[i] = sinew_character_hash(characters[i]);
}

void py_get_curve(const sinew_character *characters, size_t count, const char *name, float *out) {
    for (size_t i = 0; i < count; i++) {
        if (!sinew_character_curve(characters[i], name, &out[i])) out[i] = 0;
    }
}

size_t py_poll(sinew_world *world, sinew_event *events, size_t capacity) {
    size_t count = 0;
    while (count < capacity && sinew_world_poll(world, &events[count])) count++;
    return count;
}

sinew_result py_step_without_poses(sinew_world *world, double dt, sinew_error *error) {
    sinew_result result = sinew_world_update(world, dt, error);
    return result ? result : sinew_world_finish(world, error);
}
