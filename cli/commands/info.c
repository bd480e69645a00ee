#include "asset.h"
#include "avatar_report.h"
#include "clip_report.h"
#include "sample.h"
#include "text.h"

#include <stdlib.h>

typedef struct info_arguments {
    bool tree, json;
    cli_load_arguments load;
} info_arguments;

#define FIELD(name) offsetof(info_arguments, name)

static const cli_option options[] = {
    {"tree", NULL, CLI_SWITCH, FIELD(tree), .help = "also print the bones, as a tree"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print JSON, with every bone"},
    {0}};

static sinew_bone bone_at(const sinew_mesh *mesh, int32_t index) {
    return sinew_mesh_get_bone(mesh, (sinew_mesh_bone){index});
}

static void begin_item(cli_json *json, const char *name) {
    cli_json_object(json, NULL);
    cli_json_text(json, "name", name);
}

static void json_rig(cli_json *json, const sinew_mesh *mesh) {
    cli_json_array(json, "bones");
    for (int32_t i = 0; i < (int32_t)sinew_mesh_bone_count(mesh); i++) {
        sinew_bone bone = bone_at(mesh, i);
        begin_item(json, bone.name);
        cli_json_index(json, "parent", bone.parent);
        cli_json_index(json, "node", cli_node(bone.tag));
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_array(json, "sockets");
    for (int32_t i = 0; i < (int32_t)sinew_mesh_socket_count(mesh); i++) {
        sinew_socket socket = sinew_mesh_get_socket(mesh, i);
        begin_item(json, socket.name);
        cli_json_index(json, "bone", socket.bone.index);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_array(json, "morphs");
    for (int32_t i = 0; i < (int32_t)sinew_mesh_morph_count(mesh); i++) {
        sinew_morph morph = sinew_mesh_get_morph(mesh, i);
        begin_item(json, morph.name);
        cli_json_index(json, "node", cli_node(morph.tag));
        cli_json_float(json, "default_weight", morph.default_weight);
        cli_json_end(json);
    }
    cli_json_end(json);
}

static void json_geometry(cli_json *json, const sinew_mesh *mesh) {
    cli_json_array(json, "skins");
    for (uint32_t i = 0; i < sinew_mesh_skin_count(mesh); i++) {
        sinew_skin skin = sinew_mesh_get_skin(mesh, i);
        begin_item(json, skin.name);
        cli_json_count(json, "joints", skin.joint_count);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_array(json, "surfaces");
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        begin_item(json, surface.name);
        cli_json_index(json, "node", cli_node(surface.tag));
        cli_json_count(json, "primitive", surface.subtag);
        cli_json_count(json, "skin", surface.skin);
        cli_json_count(json, "vertices", surface.vertex_count);
        cli_json_count(json, "triangles", surface.index_count / 3);
        cli_json_count(json, "influences", surface.influence_count);
        cli_json_end(json);
    }
    cli_json_end(json);
}

static void print_json(const cli_asset *asset) {
    cli_json json = {0};
    cli_json_object(&json, NULL);
    cli_json_text(&json, "file", asset->path);
    cli_json_float(&json, "size", sinew_mesh_size(asset->mesh));
    cli_json_bool(&json, "graph", cli_asset_has_graph(asset));
    json_rig(&json, asset->mesh);
    json_geometry(&json, asset->mesh);
    cli_json_avatar(&json, asset->mesh);
    cli_json_clips(&json, asset->model);
    cli_json_end(&json);
}

static void print_surfaces(const sinew_mesh *mesh) {
    uint32_t count = sinew_mesh_surface_count(mesh);
    if (count == 0) return;
    int width = 4;
    for (uint32_t i = 0; i < count; i++) {
        width = cli_widen(width, sinew_mesh_get_surface(mesh, i).name);
    }
    printf("\n%7s  %-*s %9s %9s %5s %6s %10s\n", "surface", width, "name", "vertices", "triangles",
           "skin", "joints", "influences");
    for (uint32_t i = 0; i < count; i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        printf("%7u  ", i);
        cli_put(stdout, surface.name, width);
        printf(" %9u %9u %5u %6u %10u\n", surface.vertex_count, surface.index_count / 3,
               surface.skin, sinew_mesh_get_skin(mesh, surface.skin).joint_count,
               surface.influence_count);
    }
}

static void print_names(const sinew_mesh *mesh) {
    for (int32_t i = 0; i < (int32_t)sinew_mesh_morph_count(mesh); i++) {
        fputs(i ? "  " : "\nmorphs\n  ", stdout);
        cli_put(stdout, sinew_mesh_get_morph(mesh, i).name, 0);
        putchar('\n');
    }
    for (int32_t i = 0; i < (int32_t)sinew_mesh_socket_count(mesh); i++) {
        sinew_socket socket = sinew_mesh_get_socket(mesh, i);
        fputs(i ? "  " : "\nsockets\n  ", stdout);
        cli_put(stdout, socket.name, 0);
        fputs(" on ", stdout);
        cli_put(stdout, bone_at(mesh, socket.bone.index).name, 0);
        putchar('\n');
    }
}

/* Depth first, with no recursion, since a chain may be thousands of bones long. */
static sinew_result print_tree(const sinew_mesh *mesh, sinew_error *error) {
    enum { DEEPEST_INDENT = 40 };
    uint32_t count = sinew_mesh_bone_count(mesh);
    struct {
        int32_t child, sibling; /* The root is nobody's, so 0 stands for none. */
    } *links = calloc(count, sizeof *links);
    if (!links) return FAIL_MEMORY(error);
    for (int32_t i = (int32_t)count - 1; i > 0; i--) {
        int32_t parent = bone_at(mesh, i).parent;
        links[i].sibling = links[parent].child;
        links[parent].child = i;
    }
    puts("\nbones");
    int32_t bone = 0, depth = 1;
    do {
        printf("%*s", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
        cli_put(stdout, bone_at(mesh, bone).name, 0);
        putchar('\n');
        if (links[bone].child) {
            bone = links[bone].child;
            depth++;
            continue;
        }
        for (; bone > 0 && !links[bone].sibling; depth--) bone = bone_at(mesh, bone).parent;
        bone = links[bone].sibling;
    } while (bone > 0);
    free(links);
    return SINEW_OK;
}

static sinew_result info(cli_asset *asset, const void *data, sinew_error *error) {
    const info_arguments *arguments = data;
    const sinew_mesh *mesh = asset->mesh;
    if (arguments->json) {
        print_json(asset);
        return SINEW_OK;
    }
    cli_put(stdout, asset->path, 0);
    printf(": %s, %s, %s, %s, %s, %s; %.3g across\n",
           cli_count(sinew_mesh_bone_count(mesh), "bone").text,
           cli_count(sinew_mesh_skin_count(mesh), "skin").text,
           cli_count(sinew_mesh_surface_count(mesh), "surface").text,
           cli_count(sinew_mesh_morph_count(mesh), "morph").text,
           cli_count(sinew_mesh_socket_count(mesh), "socket").text,
           cli_count(sinew_model_clip_count(asset->model), "clip").text, sinew_mesh_size(mesh));
    if (cli_asset_has_graph(asset)) puts("It holds a graph, which 'sinew check --verbose' lists.");
    print_surfaces(mesh);
    print_names(mesh);
    cli_print_avatar(mesh);
    cli_print_clips(asset->model);
    return arguments->tree ? print_tree(mesh, error) : SINEW_OK;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    return cli_with_asset(path, &((const info_arguments *)data)->load, info, data, error);
}

const cli_command cli_info = {
    .name = "info",
    .summary = "list a file's bones, surfaces, morphs, avatar and clips",
    .about = "Lists what a file holds. Clips are shown as they are stored; 'sinew pack' reports "
             "what compression makes of them.",
    .examples = "  sinew info hero.glb --tree\n"
                "  sinew info hero.glb --clips combat.glb --json\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0}, {"Loading", cli_load_options, FIELD(load)}},
    .arguments_size = sizeof(info_arguments),
    .run = run};
