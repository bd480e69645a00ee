/* data_springs TRACE EARLY_MM LATE_MM: an avatar's springs follow another implementation's trace,
 * within the first distance for half a second and the second after that. */
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EARLY_SECONDS 0.5

static sinew_error error;

static void must(bool succeeded, const char *problem) {
    if (succeeded) return;
    fprintf(stderr, "data_springs: %s\n", problem);
    exit(1);
}

/* Of a file that the trace names, relative to itself. It lasts until the next call. */
static const char *path_of(const char *trace_path, const json_t *trace, const char *key) {
    static char path[4096];
    const char *slash = strrchr(trace_path, '/'),
               *name = json_string_value(json_object_get(trace, key));
    must(name, "the trace names no avatar or no motion");
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - trace_path) : 0, trace_path,
             name);
    return path;
}

static sinew_model *load(const char *path, const json_t *trace) {
    sinew_load_options options = {.exact = true};
    sinew_model *avatar, *model;
    must(!sinew_load(path_of(path, trace, "avatar"), &options, &avatar, &error), error.message);
    must(!sinew_load_clips(avatar, path_of(path, trace, "motion"), &options, &model, &error),
         error.message);
    sinew_model_release(avatar);
    return model;
}

static const sinew_matrix *matrix_of(sinew_character character, json_int_t node) {
    const sinew_mesh *mesh = sinew_character_mesh(character);
    int32_t bone = 0, count = (int32_t)sinew_mesh_bone_count(mesh);
    while (bone < count && sinew_mesh_get_bone(mesh, (sinew_mesh_bone){bone}).tag != node + 1)
        bone++;
    must(bone < count, "a node of the trace is no bone");
    return &sinew_character_matrices(character)[bone];
}

/* Of the joint that is farthest from its place. */
static double millimetres_from(sinew_character character, const json_t *joints) {
    double worst = 0;
    must(json_array_size(joints), "a sample has no joints");
    for (size_t i = 0; i < json_array_size(joints); i++) {
        const json_t *joint = json_array_get(joints, i), *columns = json_object_get(joint, "model");
        const sinew_matrix *got =
            matrix_of(character, json_integer_value(json_object_get(joint, "node")));
        double own = 0;
        for (size_t k = 0; k < 3; k++)
            own = hypot(
                own, 1000 * (got->rows[k][3] - json_number_value(json_array_get(columns, 12 + k))));
        if (own > worst || isnan(own)) worst = own;
    }
    return worst;
}

int main(int argc, char **argv) {
    must(argc == 4, "usage: data_springs TRACE EARLY_MM LATE_MM");
    json_error_t problem;
    json_t *trace = json_load_file(argv[1], 0, &problem);
    must(trace, problem.text);
    const json_t *samples = json_object_get(trace, "samples");
    double dt = json_number_value(json_object_get(trace, "dt"));
    must(json_array_size(samples), "the trace has no samples");

    sinew_model *model = load(argv[1], trace);
    const char *clip = sinew_clip_name(sinew_model_clip(model, sinew_model_clip_count(model) - 1));
    sinew_world *world;
    sinew_character character;
    must(!sinew_world_create(&(sinew_world_desc){0}, &world, &error) &&
             !sinew_character_create(world, &(sinew_character_desc){.model = model}, &character,
                                     &error) &&
             !sinew_character_play(character, clip, NULL, &error) &&
             !sinew_character_place(character, sinew_transform_identity(), true, &error) &&
             !sinew_world_step(world, 0, &error),
         error.message);

    bool right = true;
    int steps = 0;
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *sample = json_array_get(samples, i);
        for (; steps < json_integer_value(json_object_get(sample, "step")); steps++)
            must(!sinew_world_step(world, dt, &error), error.message);
        double off = millimetres_from(character, json_object_get(sample, "joints")),
               most = strtod(argv[steps * dt < EARLY_SECONDS ? 2 : 3], NULL);
        printf("%s: %s, step %d: %.3f mm off, of %g allowed\n", off <= most ? "ok" : "FAILED",
               argv[1], steps, off, most);
        right &= off <= most;
    }
    sinew_world_destroy(world);
    sinew_model_release(model);
    json_decref(trace);
    return !right;
}
