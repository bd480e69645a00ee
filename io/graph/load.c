/* Graph files. The JSON goes into a builder as it is, and the builder judges it. */
#include "../platform.h"
#include "../scene.h"
#include "loader.h"

static void pass_on(const sinew_error *problem, void *user) {
    graph_loader *loader = user;
    const sinew_load_options *load = &loader->job.options;
    sinew_error named = *problem;
    sio_graph_name_link(loader, &named);
    sinew_error_prefix(&named, "%s", loader->job.name);
    if (named.code && !loader->first_error.code) loader->first_error = named;
    if (!named.code && load->warning) load->warning(named.message, load->user);
    if (loader->options.report) loader->options.report(&named, loader->options.user);
}

void sio_graph_report(graph_loader *loader, const sinew_error *problem) {
    sio_enter_host(&loader->job);
    pass_on(problem, loader);
    sio_leave_host(&loader->job);
}

static sinew_graph *finish(graph_loader *loader) {
    sinew_graph *graph = NULL;
    sinew_error error;
    sinew_builder_limit_memory(loader->builder, loader->job.allowance);
    sio_enter_host(&loader->job);
    sinew_result result = sinew_builder_finish(loader->builder, pass_on, loader, &graph, &error);
    /* Errors that came before a lack of memory was noticed may be due to it. */
    if (result == SINEW_ERROR_OUT_OF_MEMORY) loader->first_error.code = SINEW_OK;
    if (result && !loader->first_error.code) pass_on(&error, loader);
    sio_leave_host(&loader->job);
    return graph;
}

static bool make_builder(graph_loader *loader, bool packed) {
    sinew_builder_desc desc = {
        .model = loader->model, .extensions = loader->options.extensions, .packed = packed};
    return !sinew_builder_create(&desc, &loader->builder, &loader->job.failure);
}

static bool get_model(graph_loader *loader, json_t *path) {
    sio_job *job = &loader->job;
    if (loader->options.model) {
        loader->model = sinew_model_retain(loader->options.model);
        return true;
    }
    if (!path || json_is_null(path))
        return sio_fail(
            job, SINEW_ERROR_BAD_DATA,
            "\"model\" is missing; it gives the character's file, such as \"hero.glb\"");
    if (!json_is_string(path))
        return sio_fail(job, SINEW_ERROR_BAD_DATA, "model: expected a path, such as \"hero.glb\"");
    sinew_error error;
    if (!sio_graph_read_file(loader, json_string_value(path), NULL, NULL, &loader->model, &error))
        return true;
    return sio_fail(job, error.code, "model: %s", error.message);
}

static void check_version(graph_loader *loader, json_t *version) {
    if (version && !json_is_null(version)) return;
    sinew_error error;
    sinew_error_set(&error, SINEW_ERROR_BAD_DATA, SIO_NO_VERSION, SINEW_GRAPH_VERSION);
    sio_graph_report(loader, &error);
}

static bool read_document(graph_loader *loader, json_t *root) {
    check_version(loader, json_object_get(root, "sinew"));
    if (!get_model(loader, json_object_get(root, "model")) ||
        !sio_graph_map_model(loader, json_string_value(json_object_get(root, "humanoid"))) ||
        !make_builder(loader, false))
        return false;
    sio_count_input(&loader->job, sinew_pack_size(loader->model));
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at))
        sio_copy_json(sinew_builder_top(loader->builder), json_object_iter_key(at),
                      json_object_iter_value(at));
    sio_graph_embed_links(loader);
    if (sio_ok(&loader->job)) sio_graph_add_clips(loader);
    return sio_ok(&loader->job);
}

static bool refuse_model(sio_job *job, const char *what) {
    return sio_fail(job, SINEW_ERROR_MISMATCH,
                    "this is %s; \"sinew init\" writes a graph file for a model", what);
}

json_t *sio_graph_parse(sio_job *job, sio_bytes bytes) {
    sio_bytes text = sio_text_of_file(job, bytes);
    if (sio_model_format_of(text) != SIO_NO_MODEL) refuse_model(job, "a model, not a graph");
    json_t *root = sio_ok(job) ? sio_parse_relaxed(job, text) : NULL;
    if (!root || json_is_object(root)) return root;
    sio_fail(job, SINEW_ERROR_BAD_DATA, "a graph file is one JSON object, in curly brackets");
    json_decref(root);
    return NULL;
}

static bool read_text(graph_loader *loader, sio_bytes bytes) {
    json_t *root = sio_graph_parse(&loader->job, bytes);
    bool read = root && read_document(loader, root);
    json_decref(root);
    return read;
}

static bool read_pack(graph_loader *loader, sio_bytes bytes) {
    sio_job *job = &loader->job;
    if (job->options.skeleton)
        return sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
                        "a pack's graph cannot be merged into another skeleton; load its graph "
                        "file instead");
    if (job->options.mapping)
        return sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
                        "a pack's graph cannot be given a mapping; load its graph file instead");
    loader->model = sio_copy_pack(job, bytes);
    if (!loader->model) return false;
    if (!sinew_model_has_graph(loader->model)) return refuse_model(job, "a pack with no graph");
    return make_builder(loader, true);
}

static bool begin(graph_loader *loader, const char *name, const sinew_graph_options *options,
                  bool arguments_given, sinew_graph **out) {
    *loader = (graph_loader){0};
    if (options) loader->options = *options;
    sio_begin(&loader->job, name, loader->options.load);
    sio_limit_memory(&loader->job);
    if (out) *out = NULL;
    if (!arguments_given || !out) {
        sio_fail(&loader->job, SINEW_ERROR_INVALID_ARGUMENT, "a required argument is NULL");
        return false;
    }
    sio_check_reserved(&loader->job, loader->options.reserved, SIO_COUNT(loader->options.reserved));
    return sio_ok(&loader->job);
}

static void load(graph_loader *loader, sio_bytes bytes, sinew_graph **out) {
    bool is_pack = sinew_pack_detect(bytes.data, bytes.size);
    if (!(is_pack ? read_pack(loader, bytes) : read_text(loader, bytes))) return;
    sinew_graph *graph = finish(loader);
    if (loader->first_error.code)
        sinew_graph_release(graph);
    else
        *out = graph;
}

static sinew_result end(graph_loader *loader, sinew_error *error) {
    sinew_builder_destroy(loader->builder);
    sinew_model_release(loader->model);
    sio_graph_name_link(loader, &loader->job.failure);
    loader->links = NULL;
    sio_end(&loader->job, NULL);
    if (!sio_ok(&loader->job)) pass_on(&loader->job.failure, loader);
    if (error && loader->first_error.code) *error = loader->first_error;
    return loader->first_error.code;
}

sinew_result sinew_load_graph(const char *path, const sinew_graph_options *options,
                              sinew_graph **out, sinew_error *error) {
    graph_loader loader;
    if (begin(&loader, path ? path : "sinew_load_graph", options, path, out)) {
        size_t size = 0;
        void *bytes = sio_read_file(&loader.job, path, &size);
        if (bytes) load(&loader, (sio_bytes){bytes, size}, out);
        sinew_free(loader.job.options.allocator, bytes);
    }
    return end(&loader, error);
}

sinew_result sinew_load_graph_memory(const void *bytes, size_t size, const char *name,
                                     const sinew_graph_options *options, sinew_graph **out,
                                     sinew_error *error) {
    graph_loader loader;
    if (begin(&loader, name && *name ? name : "memory", options, bytes || !size, out)) {
        loader.from_memory = true;
        load(&loader, (sio_bytes){bytes ? bytes : "", size}, out);
    }
    return end(&loader, error);
}
