#include "glue.h"

static bool read_file(const char *uri, const void **bytes, size_t *size, void *unused) {
    (void)unused;
    *bytes = sw_read(uri, size);
    return *bytes != NULL;
}

static void list_warning(const char *message, void *unused) {
    (void)unused;
    sw_text(NULL, message);
}

/* Compression is the long part, and is wasted on a load that will be done again. */
static bool go_on(float done, void *unused) {
    (void)done, (void)unused;
    return !sw_waiting();
}

static sinew_load_options options;

void sw_set_load_options(bool exact, float tolerance, float scale, sinew_axis up,
                         sinew_axis forward, bool allow_outside_files, bool retarget,
                         sinew_hips_mode hips) {
    options = (sinew_load_options){.exact = exact,
                                   .tolerance = tolerance,
                                   .scale = scale,
                                   .up = up,
                                   .forward = forward,
                                   .allow_outside_files = allow_outside_files,
                                   .retarget = retarget,
                                   .hips = hips,
                                   .read = read_file,
                                   .warning = list_warning,
                                   .progress = go_on};
}

sinew_result sw_load_model(const void *bytes, size_t size, const char *name, const char *mapping,
                           const sinew_model *base, sinew_model **out, sinew_error *error) {
    options.mapping = mapping;
    if (!base) return sinew_load_memory(bytes, size, name, &options, out, error);

    sinew_load_options exact = options;
    exact.exact = true;
    exact.mapping = NULL;
    sinew_model *source;
    sinew_result result = sinew_load_memory(bytes, size, name, &exact, &source, error);
    if (result) return result;
    result = sinew_bind_clips(base, source, &options, out, error);
    if (result) sinew_error_prefix(error, "%s", name);
    sinew_model_release(source);
    return result;
}

sinew_result sw_load_graph(const void *bytes, size_t size, const char *name, const char *mapping,
                           const sinew_model *model, sinew_graph **out, sinew_error *error) {
    options.mapping = mapping;
    sinew_graph_options graph = {.load = &options, .model = model};
    return sinew_load_graph_memory(bytes, size, name, &graph, out, error);
}
