/* The files that a graph names: its model, and those that hold more clips. */
#include "../../os/paths.h"
#include "../names.h"
#include "../scene.h"
#include "loader.h"

#include <string.h>

/* Long enough for any time that the entry may give. */
#define STAND_IN_SECONDS 86400

/* To one file, and one more for each linked graph. It is read again by each. */
enum { MOST_PATHS = 32 };

/* Stands between a named file and the host, whose `read` takes paths from the graph's folder. */
typedef struct relay {
    const sinew_load_options *host;
    const char *mapping; /* It starts from the graph's folder already. */
    char *path;
    size_t folder_length, capacity;
} relay;

static bool relay_read(const char *uri, const void **bytes, size_t *size, void *user) {
    relay *r = user;
    size_t start = uri[0] == '/' || uri == r->mapping ? 0 : r->folder_length, length = strlen(uri);
    if (start + length >= r->capacity) return false;
    if (start) memcpy(r->path + start, uri, length + 1);
    return r->host->read(start ? r->path : uri, bytes, size, r->host->user);
}

static void relay_warning(const char *message, void *user) {
    const sinew_load_options *host = ((relay *)user)->host;
    if (host->warning) host->warning(message, host->user);
}

static bool relay_progress(float done, void *user) {
    const sinew_load_options *host = ((relay *)user)->host;
    return !host->progress || host->progress(done, host->user);
}

static sinew_result read_from_host(graph_loader *loader, const char *name, const sinew_model *bare,
                                   sinew_load_options options, sinew_model **out,
                                   sinew_error *error) {
    enum { LONGEST_URI = 4096 };
    relay r = {&loader->job.options, options.mapping, NULL, sos_folder_length(name),
               strlen(name) + LONGEST_URI};
    const void *bytes = NULL;
    size_t size = 0;
    if (!options.read(name, &bytes, &size, options.user) || (size && !bytes))
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND,
                               "%s: the read callback has no such file", name);
    r.path = sinew_allocate(options.allocator, r.capacity, 1);
    if (!r.path) return sinew_error_set(error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    memcpy(r.path, name, r.folder_length);

    options.read = relay_read;
    options.warning = relay_warning;
    options.progress = options.progress ? relay_progress : NULL;
    options.user = &r;
    sinew_result result = bare ? sio_load_clips_memory(bare, (sio_bytes){size ? bytes : "", size},
                                                       name, &options, out, error)
                               : sinew_load_memory(bytes, size, name, &options, out, error);
    sinew_free(options.allocator, r.path);
    return result;
}

/* To open, or to give to the host's `read`. */
static sinew_result find_file(graph_loader *loader, const char *name, const char **out,
                              sinew_error *error) {
    sio_job *job = &loader->job;
    if (!*name) return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "the path is empty");
    if (loader->from_memory && !job->options.read)
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "%s: " SIO_NO_CALLBACK, name);

    size_t folder = job->options.read || sos_is_rooted(name) ? 0 : sos_folder_length(job->name);
    char *path = sio_format(job, "%.*s%s", (int)folder, job->name, name);
    if (!path) return sinew_error_set(error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    for (char *at = path + folder; (at = strchr(at, '\\'));) *at = '/';
    *out = path;
    return SINEW_OK;
}

bool sio_graph_map_model(graph_loader *loader, const char *name) {
    sio_job *job = &loader->job;
    const char *path = job->options.mapping;
    if (!path && !name) return true;
    sinew_error error = {0};
    sinew_model *mapped = NULL;
    if (path || !find_file(loader, name, &path, &error)) {
        sio_enter_host(job);
        sinew_load_mapping(loader->model, path, &job->options, &mapped, &error);
        sio_leave_host(job);
    }
    if (!mapped)
        return sio_fail(job, error.code, "%s%s",
                        job->options.mapping ? "" : "humanoid: ", error.message);
    sinew_model_release(loader->model);
    loader->model = mapped;
    return true;
}

static bool is_retargeted(const sinew_item *entry) {
    return sinew_item_number(sinew_item_get(entry, "retarget")) != 0;
}

/* The compiler refuses a word that is none of these. */
static sinew_hips_mode hips_mode(const sio_job *job, const sinew_item *entry) {
    static const char *const words[] = {"auto", "sent", "scaled", "grounded", "rest"};
    const char *word = sinew_item_text(sinew_item_get(entry, "hips"));
    for (sinew_hips_mode mode = 0; word && mode < SIO_COUNT(words); mode++) {
        if (strcmp(word, words[mode]) == 0) return mode;
    }
    return job->options.hips;
}

sinew_result sio_graph_read_file(graph_loader *loader, const char *name, const sinew_model *bare,
                                 const sinew_item *entry, sinew_model **out, sinew_error *error) {
    sio_job *job = &loader->job;
    sinew_load_options options = job->options;
    options.mapping = NULL;
    options.retarget = is_retargeted(entry);
    options.hips = hips_mode(job, entry);
    if (bare) {
        options.exact = true;
        options.progress = NULL;
    }
    const char *path = name, *mapping = sinew_item_text(sinew_item_get(entry, "humanoid"));
    if (find_file(loader, name, &path, error)) return error->code;
    if (mapping && find_file(loader, mapping, &options.mapping, error)) {
        sinew_error_prefix(error, "its \"humanoid\"");
        return error->code;
    }

    sio_enter_host(job);
    sinew_result result = options.read ? read_from_host(loader, path, bare, options, out, error)
                          : bare       ? sinew_load_clips(bare, path, &options, out, error)
                                       : sinew_load(path, &options, out, error);
    sio_leave_host(job);
    return result;
}

/* Its clips are compressed as entries ask for them, as a library may hold hundreds. */
typedef struct clip_file {
    sinew_model *model; /* NULL if it failed. */
    sinew_clip **ready;
} clip_file;

typedef struct clip_files {
    graph_loader *loader;
    sinew_model *bare;  /* With no clips, so that a file's own keep their names. */
    sio_names names;    /* The value is a place in `files`, plus 1. */
    sio_names contents; /* The same, by the hash of their clips. */
    sio_list files;
} clip_files;

/* Lack of memory and a cancel end the load. Other errors leave the rest to be checked. */
static void blame(graph_loader *loader, const sinew_item *item, sinew_error *error) {
    char place[sizeof error->message];
    sinew_item_path(item, place, sizeof place);
    sinew_error_prefix(error, "%s", place);
    if (error->code == SINEW_ERROR_OUT_OF_MEMORY || error->code == SINEW_ERROR_CANCELLED) {
        sio_fail(&loader->job, error->code, "%s", error->message);
        return;
    }
    sio_graph_report(loader, error);
}

/* Each linked graph has its own path to a file that they share, and a folder may be a link. So only
 * the clips tell that a file has been read before. Gives its place in `files`, plus 1. */
static uint32_t find_twin(clip_files *all, const char *path, const sinew_model *model) {
    sio_job *job = &all->loader->job;
    uint64_t hash = SIO_HASH_START;
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++)
        hash =
            sio_hash(hash, &(uint64_t){sinew_clip_hash(sinew_model_clip(model, i))}, sizeof hash);
    const char *key = sio_format(job, "%u %u %s", (uint32_t)(hash >> 32), (uint32_t)hash,
                                 path + sos_folder_length(path));
    sio_name *content = key ? sio_names_add(job, &all->contents, key) : NULL;
    if (!content) return 0;
    if (!content->value) {
        size_t bytes = sinew_pack_size(model) - sinew_pack_size(all->bare);
        sio_count_input(job, bytes);
        sio_charge(job, bytes, 1);
        content->value = (uint32_t)all->files.count;
    }
    if (++content->repeats > MOST_PATHS + all->loader->link_count)
        sio_fail(job, SINEW_ERROR_LIMIT,
                 "the graph has more paths to this file than the limit of %u; spell them alike",
                 content->repeats - 1);
    return content->value;
}

/* A file is read again for an entry that retargets it in another way. */
static clip_file *open_file(clip_files *all, const sinew_item *entry) {
    const sinew_item *item = sinew_item_get(entry, "file");
    const char *path = sinew_item_text(item),
               *mapping = sinew_item_text(sinew_item_get(entry, "humanoid"));
    sio_job *job = &all->loader->job;
    const char *key = sio_format(job, "%d %u %zu %s%s", mapping || is_retargeted(entry),
                                 hips_mode(job, entry), strlen(path), path, mapping ? mapping : "");
    sio_name *name = key ? sio_names_add(job, &all->names, key) : NULL;
    if (!name) return NULL;
    if (name->value) return (clip_file *)all->files.items + name->value - 1;

    clip_file *file = sio_append(job, &all->files, 1, sizeof *file);
    if (!file) return NULL;
    name->value = (uint32_t)all->files.count;
    sinew_error error;
    if (sio_graph_read_file(all->loader, path, all->bare, entry, &file->model, &error)) {
        blame(all->loader, item, &error);
        return file;
    }
    uint32_t twin = find_twin(all, path, file->model);
    if (!sio_ok(job)) {
        sinew_item_path(item, error.message, sizeof error.message);
        sinew_error_prefix(&job->failure, "%s", error.message);
        return NULL;
    }
    if (twin != name->value) {
        sinew_model_release(file->model);
        all->files.count--;
        *file = (clip_file){0};
        name->value = twin;
        return (clip_file *)all->files.items + twin - 1;
    }
    file->ready = sio_allocate(job, sinew_model_clip_count(file->model), sizeof(sinew_clip *));
    return file;
}

static const sinew_clip *prepare(graph_loader *loader, clip_file *file, const sinew_clip *clip) {
    sio_job *job = &loader->job;
    if (job->options.exact || sinew_clip_get_info(clip).compressed) return clip;
    uint32_t index = 0;
    while (sinew_model_clip(file->model, index) != clip) index++;
    sinew_compress_options options = sio_compress_options(job, sinew_model_mesh(loader->model));
    if (!file->ready[index])
        sinew_clip_compress(clip, &options, &file->ready[index], &job->failure);
    return file->ready[index];
}

static const sinew_clip *find_clip(clip_files *all, const sinew_item *entry) {
    const sinew_item *path = sinew_item_get(entry, "file"), *named = sinew_item_get(entry, "name");
    const char *key = sinew_item_key(entry), *name = sinew_item_text(named);
    clip_file *file = open_file(all, entry);
    if (!file || !file->ready) return NULL;
    sinew_error error;
    const sinew_clip *clip = !name && sinew_model_clip_count(file->model) == 1
                                 ? sinew_model_clip(file->model, 0)
                                 : sinew_model_find_clip(file->model, name ? name : key, &error);
    if (clip) return prepare(all->loader, file, clip);
    sinew_error_prefix(&error, "%s", sinew_item_text(path));
    blame(all->loader, name ? named : entry, &error);
    return NULL;
}

/* The builder finds a linked graph's clip by its prefixed name, but binding one also declares it at
 * the top, which has to be undone. */
static void bind_clip(graph_loader *loader, const char *name, bool linked, const sinew_clip *clip) {
    sinew_item *top = sinew_builder_top(loader->builder);
    const sinew_item *clips = sinew_item_get(top, "clips");
    sinew_item_kind kind = sinew_item_get_kind(clips);
    if (kind != SINEW_ITEM_NULL && kind != SINEW_ITEM_OBJECT) return;
    bool declared = sinew_item_get(clips, name);
    const sinew_item *entry = sinew_builder_add_clip(loader->builder, name, clip);
    if (!linked || declared || !entry) return;
    sinew_item_remove(sinew_item_object(top, "clips"), entry);
    if (!clips) sinew_item_remove(top, sinew_item_get(top, "clips"));
}

/* Keeps a clip that failed from being reported again as missing from the model. */
static void add_stand_in(graph_loader *loader, const char *key, bool linked) {
    sinew_clip_desc desc = {
        .mesh = sinew_model_mesh(loader->model), .name = key, .duration = STAND_IN_SECONDS};
    sinew_clip *clip = NULL;
    if (!sinew_clip_create(&desc, &clip, &loader->job.failure))
        bind_clip(loader, key, linked, clip);
    sinew_clip_release(clip);
}

static void close_files(clip_files *all) {
    for (size_t i = 0; i < all->files.count; i++) {
        const clip_file *file = (clip_file *)all->files.items + i;
        for (uint32_t c = 0; file->ready && c < sinew_model_clip_count(file->model); c++)
            sinew_clip_release(file->ready[c]);
        sinew_model_release(file->model);
    }
    sinew_model_release(all->bare);
}

static void add_clips_of(clip_files *all, const sinew_item *document, const char *prefix) {
    sio_job *job = &all->loader->job;
    SIO_EACH(entry, sinew_item_get(document, "clips")) {
        if (!sinew_item_key(entry) || !sinew_item_text(sinew_item_get(entry, "file"))) continue;
        const char *name = sio_format(job, "%s%s", prefix, sinew_item_key(entry));
        if (!name) return;
        const sinew_clip *clip = find_clip(all, entry);
        if (clip)
            bind_clip(all->loader, name, *prefix, clip);
        else if (sio_ok(job))
            add_stand_in(all->loader, name, *prefix);
    }
    SIO_EACH(inner, sinew_item_get(document, "graphs")) {
        const char *key = sinew_item_key(inner);
        const char *longer = key ? sio_format(job, "%s%s.", prefix, key) : NULL;
        if (longer) add_clips_of(all, inner, longer);
    }
}

void sio_graph_add_clips(graph_loader *loader) {
    clip_files all = {.loader = loader};
    if (!sinew_model_create(&(sinew_model_desc){.mesh = sinew_model_mesh(loader->model)}, &all.bare,
                            &loader->job.failure))
        add_clips_of(&all, sinew_builder_top(loader->builder), "");
    close_files(&all);
}
