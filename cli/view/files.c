#include "files.h"

#include "folder.h"
#include "platform.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 1024 };

typedef struct search {
    cli_files *files;
    sinew_model *model; /* Builders parse JSON as graph files are parsed, and need one. */
} search;

static uint64_t add_stamp(uint64_t stamp, const char *path) {
    cli_file_facts facts = cli_look_at(path);
    char text[128];
    snprintf(text, sizeof text, "%ju %ju %ju", (uintmax_t)facts.number, (uintmax_t)facts.size,
             (uintmax_t)facts.changed);
    return stamp * 31 + sinew_id_of(text);
}

uint64_t cli_stamp_files(const cli_files *files) {
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < files->paths.count; i++)
        stamp = add_stamp(stamp, files->paths.items[i]);
    return stamp;
}

static void add_file(const search *s, const char *path);

static void add_named(const search *s, const char *owner, const char *name) {
    char *path = name ? cli_path_named(owner, name) : NULL;
    if (!path) return;
    add_file(s, path);
    free(path);
}

static void add_uris(const search *s, const char *owner, const sinew_item *list) {
    EACH_ITEM(entry, list) {
        const char *uri = cli_text_of(entry, "uri");
        char *name = uri && !strchr(uri, ':') ? cli_join("", 0, uri) : NULL;
        for (char *at = name; at && (at = strchr(at, '%')) && at[1] && at[2]; at++) {
            *at = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            memmove(at + 1, at + 3, strlen(at + 3) + 1);
        }
        add_named(s, owner, name);
        free(name);
    }
}

static void add_all_named(const search *s, const char *path, const sinew_item *document) {
    add_named(s, path, cli_text_of(document, "model"));
    add_named(s, path, cli_text_of(document, "humanoid"));
    EACH_ITEM(clip, sinew_item_get(document, "clips")) {
        add_named(s, path, cli_text_of(clip, "file"));
        add_named(s, path, cli_text_of(clip, "humanoid"));
    }
    EACH_ITEM(inner, sinew_item_get(document, "graphs")) {
        add_named(s, path, sinew_item_text(inner));
        add_all_named(s, path, inner);
    }
    add_uris(s, path, sinew_item_get(document, "buffers"));
    add_uris(s, path, sinew_item_get(document, "images"));
}

/* A binary file fails at its first zero. */
static void look_inside(const search *s, const char *path) {
    sinew_builder *store = NULL;
    if (s->model && cli_is_regular_file(path) &&
        !sinew_builder_create(&(sinew_builder_desc){.model = s->model}, &store, NULL) &&
        !sinew_item_load_json(sinew_builder_top(store), "file", path, NULL, NULL))
        add_all_named(s, path, sinew_item_get(sinew_builder_top(store), "file"));
    sinew_builder_destroy(store);
}

static void add_file(const search *s, const char *path) {
    cli_texts *paths = &s->files->paths;
    if (!path || paths->count == MOST_FILES) return;
    for (uint32_t i = 0; i < paths->count; i++) {
        if (strcmp(paths->items[i], path) == 0 || cli_same_file(paths->items[i], path)) return;
    }
    if (!cli_keep_text(paths, cli_join("", 0, path))) return;
    s->files->stamp = add_stamp(s->files->stamp, path);
    look_inside(s, path);
}

void cli_find_files(cli_files *files, const char *path, const cli_view_arguments *arguments) {
    cli_forget_files(files);
    search s = {.files = files};
    sinew_mesh *mesh;
    if (!sinew_standard_humanoid(NULL, &mesh, NULL))
        sinew_model_create(&(sinew_model_desc){.mesh = mesh}, &s.model, NULL);
    add_file(&s, path);
    add_file(&s, arguments->avatar);
    add_file(&s, arguments->load.map);
    add_file(&s, arguments->load.motion_map);
    for (uint32_t i = 0; i < arguments->load.clip_files.count; i++)
        add_file(&s, arguments->load.clip_files.items[i]);
    cli_texts clips = {0};
    cli_list_clip_files(&arguments->load.clip_files, path, &clips, NULL);
    for (uint32_t i = 0; i < clips.count; i++) add_file(&s, clips.items[i]);
    cli_free_texts(&clips);
    sinew_model_release(s.model);
    sinew_mesh_release(mesh);
}

void cli_forget_files(cli_files *files) {
    cli_free_texts(&files->paths);
    *files = (cli_files){0};
}
