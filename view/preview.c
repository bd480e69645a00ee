#include "preview.h"

#include "describe/describe.h"

#include <math.h>
#include <stdlib.h>

void sv_preview_close(sv_preview *preview) {
    sinew_graph_release(preview->graph);
    sinew_pose_destroy(preview->pose);
    sinew_pose_destroy(preview->difference);
    sinew_springs_destroy(preview->springs);
    free(preview->model);
    free(preview->morph_weights);
    *preview = (sv_preview){0};
}

static sinew_result evaluate(sv_preview *p, double dt, sinew_error *error) {
    TRY(sinew_pose_sample(p->difference ? p->difference : p->pose, p->clip.clip, p->time, error));
    if (p->difference) {
        sinew_pose_reset(p->pose);
        TRY(sinew_pose_add(p->pose, p->difference, NULL, 1, error));
    }
    sinew_pose_apply_constraints(p->pose);
    if (p->springs && dt > 0)
        TRY(sinew_springs_step(p->springs, p->pose, sinew_transform_identity(), dt, error));
    sinew_pose_to_model(p->pose, p->model);
    sinew_pose_morph_weights(p->pose, p->morph_weights);
    return SINEW_OK;
}

static sinew_result prepare(sv_preview *p, const sinew_mesh *mesh, sinew_error *error) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    TRY(sinew_pose_create(mesh, &p->pose, error));
    if (sinew_clip_get_info(p->clip.clip).additive)
        TRY(sinew_pose_create(mesh, &p->difference, error));
    if (avatar && avatar->spring_count) TRY(sinew_springs_create(mesh, &p->springs, error));
    p->model = calloc(sinew_mesh_bone_count(mesh), sizeof *p->model);
    p->morph_weights = calloc(sinew_mesh_morph_count(mesh) + 1, sizeof *p->morph_weights);
    return p->model && p->morph_weights ? evaluate(p, 0, error) : FAIL_MEMORY(error);
}

sinew_result sv_preview_open(sv_preview *preview, sinew_character character, uint32_t index,
                             double time, sinew_error *error) {
    const sinew_graph *graph = sinew_character_graph(character);
    sinew_graph_clip_info clip = sv_listed_clip(graph, index);
    if (!clip.clip) return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "no clip %u", index);
    sv_preview next = {sinew_graph_retain(graph), clip, index,
                       .time = fmin(time, sinew_clip_duration(clip.clip))};
    sinew_result result = prepare(&next, sinew_character_mesh(character), error);
    sv_preview_close(result ? &next : preview);
    if (!result) *preview = next;
    return result;
}

void sv_preview_advance(sv_preview *preview, double dt) {
    double length = sinew_clip_duration(preview->clip.clip), time = preview->time + dt;
    bool wraps = time < 0 || time > length;
    if (wraps) time = length > 0 ? time - length * floor(time / length) : 0;
    preview->time = time;
    /* A clip that travels jumps back to its start. */
    if (preview->springs && (dt < 0 || (wraps && !preview->clip.loop && length > 0)))
        sinew_springs_reset(preview->springs);
    evaluate(preview, dt, NULL);
}

void sv_preview_follow(sv_preview *preview, sinew_character character) {
    const sinew_graph *graph = sinew_character_graph(character);
    if (!preview->graph || preview->graph == graph) return;
    uint32_t index = 0;
    for (sinew_graph_clip_info clip; (clip = sv_listed_clip(graph, index)).clip; index++) {
        if (strcmp(clip.name, preview->clip.name) == 0) break;
    }
    if (sv_preview_open(preview, character, index, preview->time, NULL)) sv_preview_close(preview);
}
