#include "gym.h"

#include "digest.h"
#include "puppet.h"
#include "shows.h"

#include <math.h>

enum { CAST = 10, FRAMES = 60 };

/* Drawn first, as this file's own arithmetic would follow the floating-point mode. */
static struct {
    puppet puppet;
    cue cues[FRAMES][CAST];
} script;

static void write_script(void) {
    puppet_describe(&script.puppet, 5, false);
    rng r = {6};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < CAST; i++) {
            cue *q = &script.cues[frame][i];
            *q = draw_cue(&r);
            /* In turn slowly enough for a foot to stay, and too fast. */
            int gone = frame / 12 * 6 + (frame % 12 > 6 ? frame % 12 - 6 : 0);
            q->place = (sinew_transform){
                {(float)i / 8, 0, (float)(gone * i + frame) / 256},
                sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, frame * i / 256.0),
                {1, 1, 1}};
        }
    }
}

/* Workers call it in the default mode. */
static void answer(sinew_ground_query *queries, uint32_t count, void *user) {
    (void)user;
    for (sinew_ground_query *q = queries; q < queries + count; q++) {
        q->distance = q->origin.y - (floorf(q->origin.z * 4) / 16 - q->origin.x / 8);
        q->hit = q->distance >= 0 && q->distance <= q->length;
        q->normal = (sinew_vec3){0.125f, 1, 0};
    }
}

/* Gives a node that takes what follows as its input. Keys and their texts end with NULL. */
static sinew_item *chain(sinew_item *above, const char *type, const char *const *texts) {
    sinew_item *node =
        sinew_item_node(above, sinew_item_get(above, "type") ? "input" : "root", type);
    for (; *texts; texts += 2) sinew_item_set_text(node, texts[0], texts[1]);
    return node;
}

#define CHAIN(above, type, ...) chain(above, type, (const char *const[]){__VA_ARGS__, NULL})

static void list_bone(sinew_item *node, const char *key, const char *bone) {
    sinew_item_set_text(sinew_item_list(node, key), NULL, bone);
}

sinew_graph *make_gym_graph(const sinew_model *model) {
    sinew_builder *builder;
    must(!sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &show_error));
    sinew_builder_add_param(builder, "spot", SINEW_PARAM_VECTOR);
    sinew_builder_add_param(builder, "x", SINEW_PARAM_FLOAT);
    sinew_item *top = sinew_builder_top(builder), *at = CHAIN(top, "springs", "wind", "spot");
    list_bone(at, "chains", "hair");
    at = CHAIN(at, "twist", "source", "leftHand");
    list_bone(at, "bones", "twist");
    at = CHAIN(at, "two_bone_ik", "end", "leftHand", "target_bone", "head", "pole", "spot",
               "rotation", "turn");
    sinew_builder_add_param(builder, "turn", SINEW_PARAM_QUATERNION);
    sinew_item_set_number(at, "soften", 0.25);
    at = CHAIN(at, "fabrik", "root", "chest", "end", "rightHand", "target", "spot", "alpha", "x");
    sinew_item_set_number(at, "cone", 70);
    at = CHAIN(at, "look_at", "target", "spot", "space", "world");
    list_bone(at, "bones", "neck");
    list_bone(at, "bones", "head");
    at = CHAIN(at, "foot_placement", "alpha", "x + 0.75");
    sinew_item_set_number(at, "lock_height", 0.25);
    at = CHAIN(at, "stride_warp", "scale", "1 + x / 64");
    at = CHAIN(at, "orientation_warp", "angle", "x");
    at = CHAIN(at, "mirror", "when", "x > 0");
    at = CHAIN(at, "clip", "clip", "image");
    sinew_item_set_number(at, "rate", 0.125);
    sinew_item_set_text(sinew_item_object(sinew_item_object(top, "clips"), "image"), "mirror",
                        "dance");
    sinew_graph *graph;
    must(!sinew_builder_finish(builder, NULL, NULL, &graph, &show_error));
    sinew_builder_destroy(builder);
    return graph;
}

uint64_t run_gym(sinew_world_desc desc, void (*enter_mode)(void)) {
    sinew_model *model;
    write_script();
    must(!puppet_model(&script.puppet, NULL, &model, &show_error));
    if (enter_mode) enter_mode();
    sinew_graph *graph = make_gym_graph(model);
    sinew_world *world;
    sinew_character cast[CAST];
    desc.ground = answer;
    must(!sinew_world_create(&desc, &world, &show_error));
    for (int i = 0; i < CAST; i++)
        must(!sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &cast[i],
                                     &show_error));
    uint64_t hash = EMPTY_HASH;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < CAST; i++) {
            const cue *q = &script.cues[frame][i];
            must(!sinew_character_set_float(cast[i], "x", q->x, &show_error) &&
                 !sinew_character_set_vector(cast[i], "spot", (sinew_vec3){-q->x, 1.25f, q->y},
                                             &show_error) &&
                 !sinew_character_place(cast[i], q->place, false, &show_error));
        }
        must(!sinew_world_step(world, 0.03125, &show_error));
        for (int i = 0; i < CAST; i++) absorb_pose(&hash, cast[i]);
    }
    sinew_world_destroy(world);
    sinew_graph_release(graph);
    sinew_model_release(model);
    return hash;
}
