#include "film.h"

#include "motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void label(cli_still *still, const char *separator, const char *word) {
    size_t used = strlen(still->states);
    snprintf(still->states + used, sizeof still->states - used, "%s%s", used ? separator : "",
             word);
}

static sinew_result take(const cli_stage *stage, cli_still *still, sinew_error *error) {
    const sinew_mesh *mesh = sinew_character_mesh(stage->character);
    if (sinew_mesh_hash(mesh) != sinew_mesh_hash(stage->asset->mesh)) {
        return sinew_error_set(error, SINEW_ERROR_MISMATCH,
                               "a reload changed the model, and a picture can show only one");
    }
    size_t bones = sinew_mesh_bone_count(mesh), morphs = sinew_mesh_morph_count(mesh);
    still->model = calloc(bones, sizeof *still->model);
    still->morph_weights = calloc(morphs + 1, sizeof(float));
    if (!still->model || !still->morph_weights) return FAIL_MEMORY(error);
    sinew_matrix place = sinew_matrix_from_transform(sinew_character_placement(stage->character));
    const sinew_matrix *matrices = sinew_character_matrices(stage->character);
    for (size_t i = 0; i < bones; i++)
        still->model[i] = sinew_matrix_multiply(&place, &matrices[i]);
    if (morphs) {
        memcpy(still->morph_weights, sinew_character_morph_weights(stage->character),
               morphs * sizeof(float));
    }
    still->time = stage->time;

    const char *machine, *state;
    for (uint32_t node = 0; cli_stage_next_state(stage, &node, &machine, &state);) {
        label(still, ", ", state);
    }
    sinew_montage_info montage;
    if (!sinew_montage_get_info(sinew_montage_find(stage->character, NULL), &montage, NULL)) {
        label(still, ", ", montage.name);
        if (montage.section[0]) label(still, ": ", montage.section);
    }
    return cli_check_finite(mesh, still->model, error);
}

sinew_result cli_record(cli_stage *stage, cli_still *stills, uint32_t count, sinew_error *error) {
    for (bool last = false; !last;) {
        if (stage->frame < stage->script.frames) TRY(cli_stage_step(stage, error));
        last = stage->frame == stage->script.frames;
        double reach =
            last ? INFINITY : stage->time + cli_script_dt(&stage->script, stage->frame + 1) / 2;
        for (cli_still *still = stills; still < stills + count; still++) {
            if (still->model || still->time >= reach || !take(stage, still, error)) continue;
            sinew_error_prefix(error, "%s: frame %u", stage->asset->path, stage->frame);
            return error->code;
        }
    }
    cli_stage_warn(stage);
    return SINEW_OK;
}

void cli_free_stills(cli_still *stills, uint32_t count) {
    for (uint32_t i = 0; stills && i < count; i++) {
        free(stills[i].model);
        free(stills[i].morph_weights);
    }
    free(stills);
}
