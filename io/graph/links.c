/* The graph files that a graph links. Each takes the place of its name under "graphs", so the
 * builder sees one document, and a pack needs no other file. */
#include "../../os/paths.h"
#include "../platform.h"
#include "loader.h"

#include <string.h>

/* A few files that each link the next twice would otherwise fill any memory. */
enum { MOST_LINKS = 256, LONGEST_CHAIN = 16 };

struct graph_link {
    const char *place; /* Such as "graphs.arms.graphs.rifle". */
    const char *name;  /* From the top file's folder. */
    const char *path;  /* To open, and for messages. */
    const char *tidy;  /* To compare. */
    const graph_link *owner, *earlier;
    uint32_t depth;
};

/* Drops each "." and each folder that a ".." leaves. */
static char *tidy_path(sio_job *job, const char *path) {
    char *tidy = sio_allocate(job, strlen(path) + 2, 1), *end = tidy;
    if (!tidy) return NULL;
    if (*path == '/') *end++ = '/';
    char *fixed = end;
    for (size_t length; *path; path += length + (path[length] != 0)) {
        length = strcspn(path, "/\\");
        bool up = length == 2 && memcmp(path, "..", 2) == 0;
        if (up && end > fixed) {
            do end--;
            while (end > fixed && end[-1] != '/');
        } else if (length > 1 || (length == 1 && *path != '.')) {
            memcpy(end, path, length);
            end += length;
            *end++ = '/';
            if (up) fixed = end;
        }
    }
    end[end > tidy ? -1 : 0] = 0;
    return tidy;
}

/* What `name` in a linked file means from the top file's folder. On disk a folder may be a link, so
 * ".." is left to the system there. */
static const char *from_top(sio_job *job, const graph_link *file, const char *name) {
    size_t folder = sos_is_rooted(name) || !*name ? 0 : sos_folder_length(file->name);
    char *joined = sio_format(job, "%.*s%s", (int)folder, file->name, name);
    for (char *at = joined; at && (at = strchr(at, '\\'));) *at = '/';
    return joined && folder && job->options.read ? tidy_path(job, joined) : joined;
}

void sio_graph_name_link(const graph_loader *loader, sinew_error *problem) {
    const graph_link *best = NULL;
    size_t best_length = 0;
    for (const graph_link *link = loader->links; link; link = link->earlier) {
        size_t length = strlen(link->place);
        if (length <= best_length || strncmp(problem->message, link->place, length) != 0) continue;
        if (problem->message[length] != '.' && problem->message[length] != ':') continue;
        best = link;
        best_length = length;
    }
    if (!best) return;
    sinew_error whole = *problem;
    const char *rest = whole.message + best_length + 1;
    sinew_error_set(problem, whole.code, "%s: %s: %s", best->place, best->path,
                    rest + (*rest == ' '));
}

static const char *chain_of(sio_job *job, const graph_link *link) {
    if (!link->owner) return link->name;
    const char *before = chain_of(job, link->owner);
    return before ? sio_format(job, "%s -> %s", before, link->name) : NULL;
}

static bool check_chain(graph_loader *loader, const graph_link *link) {
    sio_job *job = &loader->job;
    for (const graph_link *owner = link->owner; owner; owner = owner->owner) {
        const char *chain = strcmp(owner->tidy, link->tidy) == 0 ? chain_of(job, link) : NULL;
        if (chain)
            return sio_fail(job, SINEW_ERROR_BAD_DATA, "a graph cannot link to itself: %s", chain);
    }
    if (link->depth > LONGEST_CHAIN)
        return sio_fail(job, SINEW_ERROR_LIMIT, "files are linked more than %d deep",
                        LONGEST_CHAIN);
    if (loader->link_count > MOST_LINKS)
        return sio_fail(job, SINEW_ERROR_LIMIT, "more than %d files are linked", MOST_LINKS);
    return sio_ok(job);
}

static json_t *parse(sio_job *job, sio_bytes bytes) {
    if (sinew_pack_detect(bytes.data, bytes.size)) {
        sio_fail(job, SINEW_ERROR_MISMATCH, "this is a pack; only a graph file can be linked");
        return NULL;
    }
    json_t *root = sio_graph_parse(job, bytes), *version = json_object_get(root, "sinew");
    if (!root || (version && !json_is_null(version))) return root;
    sio_fail(job, SINEW_ERROR_BAD_DATA, SIO_NO_VERSION, SINEW_GRAPH_VERSION);
    json_decref(root);
    return NULL;
}

static json_t *read_link(graph_loader *loader, const graph_link *link) {
    sio_job *job = &loader->job;
    size_t size = 0;
    if (job->options.read) {
        const void *bytes = NULL;
        if (!sio_host_read(job, link->name, &bytes, &size)) return NULL;
        return parse(job, (sio_bytes){size ? bytes : "", size});
    }
    if (loader->from_memory) {
        sio_fail(job, SINEW_ERROR_NOT_FOUND, SIO_NO_CALLBACK);
        return NULL;
    }
    void *bytes = sio_read_file(job, link->path, &size);
    json_t *root = bytes ? parse(job, (sio_bytes){bytes, size}) : NULL;
    sinew_free(job->options.allocator, bytes);
    return root;
}

static const graph_link *add_link(graph_loader *loader, const graph_link *owner,
                                  const sinew_item *entry) {
    sio_job *job = &loader->job;
    char place[sizeof job->failure.message];
    sinew_item_path(entry, place, sizeof place);
    if (!*sinew_item_text(entry))
        sio_fail(job, SINEW_ERROR_BAD_DATA, "%s: the path is empty", place);
    const char *name = from_top(job, owner, sinew_item_text(entry));
    graph_link *link = sio_allocate(job, 1, sizeof *link);
    if (!name || !link) return NULL;
    size_t folder = job->options.read || sos_is_rooted(name) ? 0 : sos_folder_length(job->name);
    *link = (graph_link){.place = sio_format(job, "%s", place),
                         .name = name,
                         .path = sio_format(job, "%.*s%s", (int)folder, job->name, name),
                         .tidy = tidy_path(job, name),
                         .owner = owner,
                         .earlier = loader->links,
                         .depth = owner->depth + 1};
    if (!link->place || !link->path || !link->tidy) return NULL;
    loader->links = link;
    loader->link_count++;
    return link;
}

/* A clip of the same name in the top file's model would silently stand in for the one meant. */
static void warn_of_other_model(graph_loader *loader, const graph_link *link, const char *own) {
    sio_job *job = &loader->job;
    const char *top = sinew_item_text(sinew_item_get(sinew_builder_top(loader->builder), "model"));
    const char *joined = own && top ? from_top(job, link, own) : NULL;
    if (!joined || loader->options.model) return;
    const char *a = tidy_path(job, joined), *b = tidy_path(job, top);
    if (!a || !b || strcmp(a, b) == 0) return;
    sinew_error note;
    sinew_error_set(&note, SINEW_OK,
                    "%s.model: a linked graph's model is not read; its clips come from %s unless "
                    "they have a \"file\"",
                    link->place, top);
    sio_graph_report(loader, &note);
}

static const graph_link *embed(graph_loader *loader, const graph_link *owner, sinew_item *graphs,
                               const sinew_item *entry) {
    const graph_link *link = add_link(loader, owner, entry);
    if (!link) return NULL;
    json_t *root = check_chain(loader, link) ? read_link(loader, link) : NULL;
    if (!root) {
        sinew_error_prefix(&loader->job.failure, "%s", link->place);
        return NULL;
    }
    sio_copy_json(graphs, sinew_item_key(entry), root);
    warn_of_other_model(loader, link, json_string_value(json_object_get(root, "model")));
    json_decref(root);
    return link;
}

/* NULL if the member is anything but an object, which is for the builder to judge. */
static sinew_item *object_in(sinew_item *parent, const char *key) {
    return sinew_item_get_kind(sinew_item_get(parent, key)) == SINEW_ITEM_OBJECT
               ? sinew_item_object(parent, key)
               : NULL;
}

static void move_clip_paths(sio_job *job, sinew_item *clips, const graph_link *file) {
    static const char *const keys[] = {"file", "humanoid"};
    SIO_EACH(clip, clips) {
        for (size_t i = 0; i < SIO_COUNT(keys); i++) {
            const char *name = sinew_item_text(sinew_item_get(clip, keys[i]));
            const char *moved = name ? from_top(job, file, name) : NULL;
            if (moved) sinew_item_set_text(object_in(clips, sinew_item_key(clip)), keys[i], moved);
        }
    }
}

static void embed_all(graph_loader *loader, sinew_item *document, const graph_link *file) {
    if (file->owner) move_clip_paths(&loader->job, object_in(document, "clips"), file);
    sinew_item *graphs = object_in(document, "graphs");
    SIO_EACH(entry, graphs) {
        const graph_link *own = sinew_item_text(entry) ? embed(loader, file, graphs, entry) : file;
        if (!own || !sio_ok(&loader->job)) return;
        embed_all(loader, object_in(graphs, sinew_item_key(entry)), own);
    }
}

void sio_graph_embed_links(graph_loader *loader) {
    sio_job *job = &loader->job;
    graph_link *top = sio_allocate(job, 1, sizeof *top);
    if (!top) return;
    top->name = top->tidy = job->name + sos_folder_length(job->name);
    embed_all(loader, sinew_builder_top(loader->builder), top);
}
