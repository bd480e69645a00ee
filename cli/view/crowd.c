#include "crowd.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For a graph that has none. */
static const char usual_lods[] =
    "[{\"detail\": 0}, {\"detail\": 0.06, \"screen_size\": 0.25},"
    " {\"detail\": 0.11, \"screen_size\": 0.1, \"rate\": 2, \"interpolate\": true},"
    " {\"detail\": 0.16, \"screen_size\": 0.05, \"rate\": 4}]";

/* Of members in a frame, so that a large crowd causes no hitch. */
enum { MOST_ARRIVALS = 250, MOST_JUDGED = 1000 };

#define GOLDEN_RATIO 0.6180339887498949

/* From 0 to 1, and far from its neighbours'. */
static double scatter(uint32_t index) {
    return fmod(index * GOLDEN_RATIO, 1);
}

void cli_crowd_close(cli_crowd *crowd) {
    sinew_world_destroy(crowd->world);
    sinew_graph_release(crowd->graph);
    free(crowd->members);
    uint32_t threads = crowd->threads;
    memset(crowd, 0, sizeof *crowd);
    crowd->threads = threads;
}

static sinew_result start_builder(const sinew_graph *graph, const sinew_clip *clip,
                                  sinew_builder **out, sinew_error *error) {
    if (!clip) return sinew_builder_from_graph(graph, out, error);
    TRY(sinew_builder_create(&(sinew_builder_desc){.model = sinew_graph_model(graph)}, out, error));
    sinew_item_set_bool(sinew_builder_add_clip(*out, "shown", clip), "loop", true);
    sinew_item *top = sinew_builder_top(*out);
    sinew_item *node =
        sinew_clip_get_info(clip).additive
            ? sinew_item_node(sinew_item_node(top, "root", "additive"), "add", "clip")
            : sinew_item_node(top, "root", "clip");
    sinew_item_set_text(node, "clip", "shown");
    return SINEW_OK;
}

static sinew_result open_crowd(cli_crowd *crowd, const sinew_graph *graph, const sinew_clip *clip,
                               sinew_error *error) {
    sinew_builder *builder;
    TRY(start_builder(graph, clip, &builder, error));
    sinew_item *top = sinew_builder_top(builder);
    sinew_result result = sinew_item_get(top, "lods")
                              ? SINEW_OK
                              : sinew_item_set_json(top, "lods", usual_lods, error);
    if (!result) result = sinew_builder_finish(builder, NULL, NULL, &crowd->graph, error);
    sinew_builder_destroy(builder);
    if (result) return result;
    crowd->members = calloc(CLI_MOST_IN_CROWD, sizeof *crowd->members);
    if (!crowd->members) return FAIL_MEMORY(error);
    return sinew_world_create(&(sinew_world_desc){.threads = crowd->threads}, &crowd->world, error);
}

/* Those that differ on the first of them, as they have all been told the same. */
static void copy_params(const cli_crowd *crowd, sinew_character hero, uint32_t first) {
    sinew_param_info param;
    for (uint32_t p = 0; (param = sinew_graph_get_param(crowd->graph, p)).name; p++) {
        float wanted[sizeof(sinew_transform) / sizeof(float)], own[sizeof wanted / sizeof(float)];
        sinew_id id = sinew_id_of(param.name);
        if (sinew_character_get_param(hero, id, wanted, param.size, NULL) ||
            sinew_character_get_param(crowd->members[first], id, own, param.size, NULL))
            continue;
        bool differs = param.type == SINEW_PARAM_TRIGGER
                           ? wanted[0] != 0
                           : memcmp(wanted, own, param.size * sizeof(float)) != 0;
        for (uint32_t i = first; differs && i < crowd->count; i++)
            sinew_character_set_param(crowd->members[i], id, wanted, param.size, NULL);
    }
}

static void copy_montage(cli_crowd *crowd, sinew_character hero) {
    sinew_montage newest = sinew_montage_find(hero, NULL);
    sinew_montage_info info;
    bool is_new = newest.id != crowd->montage && !sinew_montage_get_info(newest, &info, NULL);
    crowd->montage = newest.id;
    for (uint32_t i = 0; is_new && i < crowd->count; i++) {
        sinew_montage_options options = {.section = *info.section ? info.section : NULL};
        sinew_montage_play(crowd->members[i], info.name, &options, NULL, NULL);
    }
}

static sinew_result add_member(cli_crowd *crowd, sinew_character hero, sinew_error *error) {
    uint32_t index = crowd->count;
    sinew_character *member = &crowd->members[index];
    sinew_character_desc desc = {crowd->graph, .seed = index + 1, .no_first_pose = true};
    TRY(sinew_character_create(crowd->world, &desc, member, error));
    crowd->count++;
    copy_params(crowd, hero, index);
    sinew_character_set_rate(*member, (float)(0.92 + 0.16 * scatter(7 * index)), NULL);
    return sinew_character_step(*member, 2 * scatter(index), error);
}

static sinew_result resize(cli_crowd *crowd, const sinew_view_wishes *wishes, sinew_character hero,
                           sinew_error *error) {
    const sinew_graph *graph = sinew_character_graph(hero);
    uint64_t source = sinew_graph_hash(graph) + (wishes->clip ? sinew_clip_hash(wishes->clip) : 0);
    if (!wishes->crowd || source != crowd->source) cli_crowd_close(crowd);
    if (!wishes->crowd) return SINEW_OK;
    if (source != crowd->source) {
        crowd->source = source; /* One attempt is enough. */
        TRY(open_crowd(crowd, graph, wishes->clip, error));
    }
    while (crowd->count > wishes->crowd) sinew_character_destroy(crowd->members[--crowd->count]);
    for (int i = 0; crowd->world && i < MOST_ARRIVALS && crowd->count < wishes->crowd; i++)
        TRY(add_member(crowd, hero, error));
    return SINEW_OK;
}

sinew_result cli_crowd_follow(cli_crowd *crowd, sinew_view *view, sinew_character hero,
                              sinew_error *error) {
    sinew_view_wishes wishes = sinew_view_get_wishes(view);
    uint32_t count = crowd->count;
    uint64_t source = crowd->source;
    sinew_result result = resize(crowd, &wishes, hero, error);
    if (crowd->count != count || crowd->source != source) {
        sinew_view_set_crowd(view, NULL, 0,
                             NULL); /* The old world may be gone, and the next may fail. */
        TRY(sinew_view_set_crowd(view, crowd->members, crowd->count, error));
    }
    if (!crowd->count) return result;
    copy_params(crowd, hero, 0);
    copy_montage(crowd, hero);
    return result;
}

void cli_crowd_step(cli_crowd *crowd, double dt) {
    if (crowd->world) sinew_world_step(crowd->world, dt, NULL);
}

/* As the seeds of a sunflower, which lie evenly whatever their number. */
static sinew_transform spot_of(uint32_t index, sinew_transform middle, float size) {
    float angle = (float)(2 * SINEW_PI * scatter(index));
    float radius = 0.42f * size * sqrtf((float)index + 4);
    middle.translation.x += radius * sinf(angle);
    middle.translation.z += radius * cosf(angle);
    return middle;
}

void cli_crowd_place(cli_crowd *crowd, const sinew_view *view, sinew_character hero) {
    sinew_view_wishes wishes = sinew_view_get_wishes(view);
    sinew_transform middle =
        wishes.clip ? sinew_transform_identity() : sinew_character_placement(hero);
    float size = sinew_mesh_size(sinew_character_mesh(hero));
    for (uint32_t i = 0; i < crowd->count; i++)
        sinew_character_place(crowd->members[i], spot_of(i, middle, size), false, NULL);

    for (uint32_t i = 0; wishes.field_of_view > 0 && i < crowd->count && i < MOST_JUDGED; i++) {
        sinew_character member = crowd->members[crowd->next_judged++ % crowd->count];
        sinew_vec3 at = sinew_character_placement(member).translation, eye = wishes.camera;
        float distance = hypotf(hypotf(at.x - eye.x, at.z - eye.z), at.y - eye.y);
        float seen = 2 * fmaxf(distance, size) * tanf(wishes.field_of_view / 2);
        sinew_character_set_screen_size(member, 0.7f * size / seen, NULL);
    }
}
