#include "glue.h"

sinew_result sw_create(sinew_world *world, const sinew_graph *graph, const sinew_model *model,
                       uint64_t seed, uint32_t max_events, bool between_ticks, void *user,
                       sinew_character *out, sinew_error *error) {
    sinew_character_desc desc = {.graph = graph,
                                 .model = model,
                                 .seed = seed,
                                 .max_events = max_events,
                                 .between_ticks = between_ticks,
                                 .user = user};
    return sinew_character_create(world, &desc, out, error);
}

sinew_result sw_play(sinew_character character, const char *name, const char *machine, double fade,
                     double start, sinew_easing easing, sinew_looping loop, bool inertial,
                     bool only_if_different, sinew_error *error) {
    sinew_play_options options = {.machine = machine,
                                  .fade = fade,
                                  .start = start,
                                  .easing = easing,
                                  .loop = loop,
                                  .inertial = inertial,
                                  .only_if_different = only_if_different};
    return sinew_character_play(character, name, &options, error);
}

/* The C API has 0 for the montage's own, where JavaScript has NaN. */
static double fade_of(double seconds) {
    return __builtin_isnan(seconds) ? 0 : seconds == 0 ? SINEW_INSTANT : seconds;
}

sinew_result sw_play_montage(sinew_character character, const char *name, float rate, double start,
                             const char *section, double blend_in, double blend_out,
                             sinew_easing easing, bool inertial, bool hold, bool loop,
                             bool root_motion, const char *slot, const char *sync,
                             sinew_montage *out, sinew_error *error) {
    sinew_montage_options options = {.rate = rate,
                                     .start = start,
                                     .section = section,
                                     .blend_in = fade_of(blend_in),
                                     .blend_out = fade_of(blend_out),
                                     .easing = easing,
                                     .inertial = inertial,
                                     .hold = hold,
                                     .loop = loop,
                                     .root_motion = root_motion,
                                     .slot = slot,
                                     .sync = sync};
    return sinew_montage_play(character, name, &options, out, error);
}

sinew_result sw_override(sinew_character character, const char *clip, const char *with,
                         sinew_error *error) {
    return sinew_character_override(character, &(sinew_override){.clip = clip, .with = with}, 1,
                                    error);
}

sinew_result sw_set_pacing(sinew_character character, uint32_t rate, uint32_t hidden_rate,
                           sinew_when_hidden when_hidden, bool interpolate, sinew_error *error) {
    sinew_pacing pacing = {.rate = rate,
                           .hidden_rate = hidden_rate,
                           .when_hidden = when_hidden,
                           .interpolate = interpolate};
    return sinew_character_set_pacing(character, &pacing, error);
}

sinew_result sw_get_locals(sinew_character character, sinew_pose *pose, sinew_transform *locals,
                           sinew_error *error) {
    sinew_result result = sinew_character_get_pose(character, pose, error);
    int32_t count = result ? 0 : (int32_t)sinew_mesh_bone_count(sinew_pose_mesh(pose));
    for (int32_t i = 0; i < count; i++)
        locals[i] = sinew_pose_get_local(pose, (sinew_mesh_bone){i});
    return result;
}
