/* The game that the manual's fragments are taken to be part of: the names that they use without
 * declaring them, with values from the mannequin. Each page is a program that starts with this. */
#ifndef MANUAL_PREAMBLE_H
#define MANUAL_PREAMBLE_H

#include <sinew/io.h>
#include <sinew/sinew.h>
#include <sinew/vmc.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

static sinew_error error;
static sinew_world *world;
static sinew_graph *graph;
static sinew_character hero, character, walker, double_of_hero, extra, coat;
static sinew_model *model, *coat_model, *knight, *dwarf, *with_walk;
static const sinew_mesh *mesh, *actor_mesh, *hero_mesh;
static sinew_mesh *fitted, *armed;
static const sinew_skeleton *skeleton;
static const sinew_clip *walk, *run, *wave, *breathing, *flinch, *exact;
static sinew_clip *clip, *compressed, *additive, *hero_walk;
static sinew_pose *pose, *actor_pose, *hero_pose;
static sinew_mask *mask, *arm_mask;
static sinew_feet *feet;
static sinew_builder *builder;
static sinew_vmc_decoder *decoder;
static sinew_playhead playhead;
static sinew_transform transform, motion;
static sinew_matrix *matrices, *skin_matrices;
static sinew_vec3 *positions, *normals;
static float *morph_weights;
static uint32_t i, joint_count;
static double dt = 1.0 / 60, tick = 1.0 / 120, unspent, now, rate = 1, time, t, u, v, w;
static bool playing;

/* A datagram of OSC. */
static const char bytes[] = "/VMC/Ext/OK\0,i\0\0\0\0\0\1";
static const size_t size = sizeof bytes - 1;

enum { count = 2 };
static sinew_evaluation evaluations[count];
static struct {
    const sinew_mesh *mesh;
    sinew_op plan[1];
    uint32_t op_count;
    sinew_matrix *matrices;
} crowd[count];

/* The game's own types and functions. */

struct player {
    float health;
};
typedef struct job_group job_group;
static void *physics, *scheduler;

static double seconds_now(void) {
    return now += 0.0005;
}
static void draw(const sinew_mesh *drawn, const sinew_matrix *current, const sinew_matrix *last) {
}
static void follow(const void *node, void *spring, double target, double seconds) {
}
static sinew_transform move_capsule(sinew_transform step) {
    return step;
}

/* The ground is flat, and rays go straight down. */
static bool cast_ray(void *scene, sinew_vec3 origin, sinew_vec3 direction, float length,
                     float *distance, sinew_vec3 *normal) {
    *distance = origin.y;
    *normal = (sinew_vec3){0, 1, 0};
    return origin.y >= 0 && origin.y <= length;
}

static job_group *job_group_create(void *owner) {
    return NULL;
}
static void job_group_add(job_group *group, sinew_task_fn task, void *context, uint32_t index) {
    task(context, index);
}
static void job_group_wait(job_group *group) {
}

static void *start_tasks(sinew_task_fn task, void *context, uint32_t tasks, void *user) {
    for (uint32_t index = 0; index < tasks; index++) task(context, index);
    return NULL;
}
static void wait_for_tasks(void *ticket, void *user) {
}

/* What c_blocks.py puts around the blocks. */

static volatile bool never; /* Keeps code that is not run, for the linker. */

static sinew_result checked(sinew_result result, const char *call, const sinew_error *cause,
                            const char *file, int line) {
    if (!result) return result;
    fprintf(stderr, "%s:%d: %s failed: %s\n", file, line, call, cause->message);
    exit(1);
}
#define MUST(call) checked(call, #call, &error, __FILE__, __LINE__)

/* A character runs the graph that the page saved under its name, or else locomotion.json. */
static sinew_graph *graph_for(const char *file) {
    FILE *saved = fopen(file, "r");
    if (saved) fclose(saved);
    sinew_graph *loaded;
    MUST(sinew_load_graph(saved ? file : "locomotion.json", &(sinew_graph_options){.model = model},
                          &loaded, &error));
    return loaded;
}

static sinew_character spawn(const sinew_graph *its_graph) {
    sinew_character spawned;
    MUST(sinew_character_create(world, &(sinew_character_desc){.graph = its_graph}, &spawned,
                                &error));
    return spawned;
}

/* Fills a world that the block made, then runs a frame, where the block's requests take effect. */
static void after_block(void) {
    static const sinew_world *filled;
    MUST(error.code); /* From a call that returns something else. */
    if (world != filled) {
        filled = world;
        character = hero = spawn(graph);
        walker = spawn(graph_for("walker.json"));
        double_of_hero = spawn(graph_for("double_of_hero.json"));
    }
    MUST(sinew_world_step(world, dt, &error));
}

static const sinew_clip *clip_named(const char *name) {
    const sinew_clip *found = sinew_model_find_clip(model, name, &error);
    MUST(found ? SINEW_OK : error.code);
    return found;
}

static void load_assets(void) {
    MUST(sinew_load("mannequin.glb", &(sinew_load_options){.exact = true}, &model, &error));
    coat_model = knight = model;
    mesh = actor_mesh = hero_mesh = sinew_model_mesh(model);
    skeleton = sinew_mesh_skeleton(mesh);
    graph = graph_for("hero.json");
    exact = walk = clip_named("walk");
    run = clip_named("run");
    wave = clip_named("wave");
    breathing = clip_named("idle");
    flinch = clip_named("hit");
    sinew_mask_branch arm = {"RightShoulder", 1, 0};
    sinew_mask_desc desc = {.skeleton = skeleton, .branches = &arm, .branch_count = 1};
    MUST(sinew_mask_create(&desc, &arm_mask, &error));
}

static void make_buffers(void) {
    uint32_t bone_count = sinew_mesh_bone_count(mesh);
    uint32_t vertex_count = sinew_mesh_get_surface(mesh, i).vertex_count;
    joint_count = sinew_mesh_joint_count(mesh);
    matrices = calloc(bone_count, sizeof *matrices);
    skin_matrices = calloc(joint_count, sizeof *skin_matrices);
    positions = calloc(vertex_count, sizeof *positions);
    normals = calloc(vertex_count, sizeof *normals);
    morph_weights = calloc(sinew_mesh_morph_count(mesh), sizeof *morph_weights);
    for (int member = 0; member < count; member++) {
        crowd[member].mesh = mesh;
        crowd[member].plan[0] = sinew_op_clip(walk, 0, 1);
        crowd[member].op_count = 1;
        crowd[member].matrices = calloc(bone_count, sizeof *matrices);
    }
}

static void set_up(void) {
    load_assets();
    make_buffers();
    transform = sinew_transform_identity();
    MUST(sinew_pose_create(mesh, &pose, &error));
    MUST(sinew_pose_create(mesh, &actor_pose, &error));
    MUST(sinew_pose_create(mesh, &hero_pose, &error));
    sinew_legs *legs;
    MUST(sinew_legs_create(&(sinew_legs_desc){.mesh = mesh}, &legs, &error));
    MUST(sinew_feet_create(legs, NULL, &feet, &error));
    MUST(sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &error));
    MUST(sinew_vmc_decoder_create(NULL, &decoder, &error));
    MUST(sinew_world_create(&(sinew_world_desc){0}, &world, &error));
    after_block();
}

#endif
