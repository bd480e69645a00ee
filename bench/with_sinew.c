/* The workloads as a user of sinew writes them. */
#include "contender.h"
#include "with_game.h"
#include "with_limbs.h"
#include "with_world.h"

#include <string.h>

typedef struct job {
    const workload *w;
    const sinew_mesh *mesh;
    sinew_model *copies;
    const sinew_clip **clips;
    sinew_op *ops;

    sinew_pose *pose, *inputs[MAX_INPUTS];
    sinew_evaluator *evaluator;
    sinew_evaluation *evaluations;
    sinew_matrix *matrices;

    sinew_world *world;
    sinew_character *characters;
    game_job *game;
    limb_job *limbs;

    float *morph_weights;
    sinew_vec3 *vertices;
    sinew_error error;
} job;

/* Opening a pack that lists each clip many times is far quicker than compressing it as often. */
static sinew_model *store_apart(job *j, uint32_t clip_count) {
    sinew_model_desc desc = {.mesh = j->mesh, .clips = j->clips, .clip_count = clip_count};
    sinew_model *shared, *apart;
    require(sinew_model_create(&desc, &shared, &j->error), &j->error);
    size_t size = sinew_pack_size(shared), clip_bytes = 0;
    for (uint32_t i = 0; i < clip_count; i++) clip_bytes += sinew_clip_get_info(j->clips[i]).bytes;
    if (size < clip_bytes / 2) fail("the pack shares equal clips, so they are not stored apart");

    void *bytes = new_array(size, 1);
    sinew_pack_options options = {
        .allocator = &counting_allocator, .release = free_array, .release_user = bytes};
    require(sinew_pack_write(shared, bytes, size, &j->error), &j->error);
    require(sinew_pack_open(bytes, size, &options, &apart, &j->error), &j->error);
    sinew_model_release(shared);
    return apart;
}

static void start_layers(job *j) {
    const workload *w = j->w;
    uint32_t clip_count = w->desc.copies * SET_SIZE;
    j->clips = new_array(clip_count, sizeof(const sinew_clip *));
    for (uint32_t i = 0; i < clip_count; i++) j->clips[i] = w->set->compressed[i % SET_SIZE];
    if (w->desc.copies > 1) {
        j->copies = store_apart(j, clip_count);
        j->mesh = sinew_model_mesh(j->copies);
        for (uint32_t i = 0; i < clip_count; i++) j->clips[i] = sinew_model_clip(j->copies, i);
    }
    j->ops = new_array(w->layer_count, sizeof *j->ops);
}

static sinew_pose *new_pose(job *j, const sinew_transform *locals) {
    sinew_pose *pose;
    require(sinew_pose_create(j->mesh, &pose, &j->error), &j->error);
    require(sinew_pose_set_isa(pose, j->w->isa, &j->error), &j->error);
    for (uint32_t i = 0; locals && i < j->w->subject->bone_count; i++) {
        sinew_mesh_bone bone = {(int32_t)i};
        require(sinew_pose_set_local(pose, bone, locals[i], &j->error), &j->error);
    }
    return pose;
}

static sinew_matrix *output_matrices(const job *j, uint32_t item) {
    return j->matrices + (size_t)(item % j->w->desc.outputs) * j->w->subject->bone_count;
}

static void start_evaluations(job *j) {
    const workload_desc *desc = &j->w->desc;
    sinew_evaluator_desc settings = {
        .threads = j->w->threads, .isa = j->w->isa, .allocator = &counting_allocator};
    require(sinew_evaluator_create(&settings, &j->evaluator, &j->error), &j->error);
    j->matrices = new_array(desc->outputs, j->w->subject->bone_count * sizeof *j->matrices);
    j->evaluations = new_array(desc->outputs, sizeof *j->evaluations);
    if (desc->kind == TO_MODEL) {
        j->ops = new_array(desc->outputs, sizeof *j->ops);
        for (uint32_t i = 0; i < desc->outputs; i++) j->ops[i] = sinew_op_pose(j->inputs[0], 1);
    }
    for (uint32_t i = 0; i < desc->outputs; i++)
        j->evaluations[i] = (sinew_evaluation){.mesh = j->mesh,
                                               .ops = j->ops + (size_t)i * desc->inputs,
                                               .op_count = desc->inputs,
                                               .model = output_matrices(j, i)};
}

static void *start(const workload *w, uint32_t variant) {
    if (variant > 0) return NULL;
    job *j = new_array(1, sizeof *j);
    j->w = w;
    j->mesh = w->subject->mesh;
    if (w->game) {
        j->game = game_job_start(w);
        return j;
    }
    if (w->limbs) {
        j->limbs = limb_job_start(w);
        return j;
    }
    if (w->desc.playback == STEPPED) {
        j->characters = new_array(w->desc.items, sizeof *j->characters);
        j->world = world_of_crowd(w, j->characters);
        return j;
    }
    if (w->layers) start_layers(j);
    j->pose = new_pose(j, NULL);
    for (int k = 0; k < MAX_INPUTS && w->poses[k]; k++) j->inputs[k] = new_pose(j, w->poses[k]);
    if (w->desc.kind == TO_MODEL || w->desc.kind == CROWD) start_evaluations(j);
    if (w->desc.kind == SKIN) {
        j->morph_weights = new_array(sinew_mesh_morph_count(j->mesh), sizeof *j->morph_weights);
        j->vertices = new_array(w->surface.vertex_count, 2 * sizeof *j->vertices);
    }
    return j;
}

static void finish(void *context) {
    job *j = context;
    if (j->game) game_job_finish(j->game);
    if (j->limbs) limb_job_finish(j->limbs);
    sinew_world_destroy(j->world);
    sinew_evaluator_destroy(j->evaluator);
    sinew_pose_destroy(j->pose);
    for (int k = 0; k < MAX_INPUTS; k++) sinew_pose_destroy(j->inputs[k]);
    sinew_model_release(j->copies);
    void *arrays[] = {j->clips,         j->ops,      j->evaluations, j->matrices,
                      j->morph_weights, j->vertices, j->characters,  j};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free_array(arrays[i]);
}

static void seek(void *context) {
    job *j = context;
    if (j->limbs) limb_job_seek(j->limbs);
    for (size_t i = 0; !j->world && i < j->w->layer_count; i++) {
        const layer *l = &j->w->layers[i];
        j->ops[i] = sinew_op_clip(j->clips[l->clip], l->time, l->weight);
    }
}

static sinew_result skin(job *j) {
    sinew_skinning skinning = {.mesh = j->mesh,
                               .surface = j->w->surface_index,
                               .isa = j->w->isa,
                               .skin_matrices = j->w->palette,
                               .morph_weights = j->morph_weights,
                               .positions = j->vertices,
                               .normals = j->vertices + j->w->surface.vertex_count};
    return sinew_skin_vertices(&skinning, &j->error);
}

/* One call of the API, which does as many items as there are outputs. */
static sinew_result call(job *j, uint32_t item) {
    const workload *w = j->w;
    switch (w->desc.kind) {
    case SAMPLE:
        return sinew_pose_sample(j->pose, j->ops[item].source, j->ops[item].time, &j->error);
    case BLEND:
        return sinew_pose_blend(j->pose, (const sinew_pose *const *)j->inputs, w->weights,
                                w->desc.inputs, &j->error);
    case SKIN:
        return skin(j);
    case LIMBS:
        limb_job_run(j->limbs);
        return SINEW_OK;
    case GAME:
        game_job_run(j->game);
        return SINEW_OK;
    default:
        if (j->world) return sinew_world_step(j->world, FRAME_TIME, &j->error);
        if (w->desc.kind == CROWD || w->desc.outputs > 1)
            return sinew_evaluate(j->evaluator, j->evaluations, w->desc.outputs, &j->error);
        sinew_pose_to_model(j->inputs[0], j->matrices);
        return SINEW_OK;
    }
}

static void run(void *context, uint32_t first_item, uint32_t count) {
    job *j = context;
    for (uint32_t item = first_item; item < first_item + count; item += j->w->desc.outputs)
        if (call(j, item) != SINEW_OK) fail("%s", j->error.message);
}

static void read_output(void *context, uint32_t item, void *out) {
    const job *j = context;
    uint32_t bone_count = j->w->subject->bone_count;
    if (j->vertices) {
        memcpy(out, j->vertices, 2 * sizeof *j->vertices * j->w->surface.vertex_count);
    } else if (j->game) {
        memcpy(out, game_job_pose(j->game, item), bone_count * sizeof *j->matrices);
    } else if (j->world) {
        memcpy(out, sinew_character_matrices(j->characters[item]),
               bone_count * sizeof *j->matrices);
    } else if (j->matrices) {
        memcpy(out, output_matrices(j, item), bone_count * sizeof *j->matrices);
    } else {
        const sinew_pose *pose = j->limbs ? limb_job_pose(j->limbs, item) : j->pose;
        sinew_transform *locals = out;
        for (uint32_t i = 0; i < bone_count; i++)
            locals[i] = sinew_pose_get_local(pose, (sinew_mesh_bone){(int32_t)i});
    }
}

static void split(void *context, double parts[PART_COUNT]) {
    game_job_split(((const job *)context)->game, parts);
}

static bool results_are_right(void *context) {
    return game_job_results_are_right(((const job *)context)->game);
}

static uint64_t clip_bytes(void *context) {
    const job *j = context;
    uint64_t bytes = 0;
    for (int i = 0; i < SET_SIZE; i++) bytes += sinew_clip_get_info(j->clips[i]).bytes;
    return bytes;
}

const contender sinew_contender = {.name = "sinew",
                                   .between_keys = SLERP,
                                   .between_layers = NLERP,
                                   .sampling_tolerance = SINEW_DEFAULT_TOLERANCE,
                                   .start = start,
                                   .finish = finish,
                                   .seek = seek,
                                   .run = run,
                                   .read = read_output,
                                   .split = split,
                                   .results_are_right = results_are_right,
                                   .clip_bytes = clip_bytes,
                                   .allocated = counting_allocator_tally};
