#include "lods.h"

static sinew_result try_each(sinew_character character, cli_lods *lods, sinew_error *error) {
    const sinew_graph *graph = sinew_character_graph(character);
    lods->mesh_bones = sinew_mesh_bone_count(sinew_character_mesh(character));
    for (uint32_t lod = 0; sinew_graph_get_lod(graph, lod).rate; lod = ++lods->count) {
        TRY(sinew_character_set_lod(character, lod, error));
        const sinew_bone_set *bones = sinew_character_bones(character);
        lods->levels[lod].bones = bones ? sinew_bone_set_count(bones) : lods->mesh_bones;
        lods->levels[lod].info = sinew_graph_get_lod(graph, lod);
    }
    return SINEW_OK;
}

/* Bone sets are made for a character's mesh, so a spare character goes through the levels. */
sinew_result cli_find_lods(const sinew_graph *graph, cli_lods *lods, sinew_error *error) {
    *lods = (cli_lods){0};
    sinew_world *world;
    sinew_character spare;
    TRY(sinew_world_create(NULL, &world, error));
    sinew_character_desc desc = {.graph = graph, .no_first_pose = true};
    sinew_result result = sinew_character_create(world, &desc, &spare, error);
    if (!result) result = try_each(spare, lods, error);
    sinew_world_destroy(world);
    return result;
}

void cli_json_lods(cli_json *json, const cli_lods *lods) {
    cli_json_array(json, "lods");
    for (uint32_t i = 0; i < lods->count; i++) {
        cli_json_object(json, NULL);
        cli_json_count(json, "bones", lods->levels[i].bones);
        cli_json_count(json, "rate", lods->levels[i].info.rate);
        cli_json_bool(json, "interpolate", lods->levels[i].info.interpolate);
        cli_json_float(json, "screen_size", lods->levels[i].info.screen_size);
        cli_json_end(json);
    }
    cli_json_end(json);
}

void cli_print_lods(const cli_lods *lods) {
    puts("\nlevels of detail");
    for (uint32_t i = 0; i < lods->count; i++) {
        printf("  %u  %u of %u bones", i, lods->levels[i].bones, lods->mesh_bones);
        sinew_lod_info info = lods->levels[i].info;
        if (i > 0) printf(", below %g of the screen", info.screen_size);
        if (info.rate > 1) printf(", once in %u frames", info.rate);
        puts(info.rate > 1 && info.interpolate ? ", interpolated" : "");
    }
}
