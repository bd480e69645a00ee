#include "save.h"

#include "text.h"

#include <string.h>

bool cli_holds_one_clip(const char *output) {
    return cli_has_extension(output, ".bvh") || cli_has_extension(output, ".vrma");
}

sinew_result cli_check_model_output(const char *output, sinew_error *error) {
    if (cli_holds_one_clip(output) || cli_has_extension(output, ".glb") ||
        cli_has_extension(output, ".sinew"))
        return SINEW_OK;
    return sinew_error_set(error, CLI_WRONG_USAGE,
                           "%s: the output must end in .glb, .bvh, .vrma or .sinew", output);
}

static sinew_result save_clip(const sinew_model *model, const char *output,
                              const sinew_export_options *options, sinew_error *error) {
    uint32_t count = sinew_model_clip_count(model);
    if (count == 0)
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "%s: there is no clip to write",
                               output);
    if (count > 1)
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: this format holds one clip, but there are %u; choose one with "
                               "--clip",
                               output, count);
    const sinew_clip *clip = sinew_model_clip(model, 0);
    TRY((cli_has_extension(output, ".bvh") ? sinew_save_bvh : sinew_save_vrma)(
        sinew_model_mesh(model), clip, output, options, error));
    cli_put(stdout, output, 0);
    fputs(": clip \"", stdout);
    cli_put(stdout, sinew_clip_name(clip), 0);
    printf("\", %.3f s\n", sinew_clip_duration(clip));
    return SINEW_OK;
}

sinew_result cli_save_model(const sinew_model *model, const char *output, uint32_t sample_limit,
                            sinew_error *error) {
    TRY(cli_check_model_output(output, error));
    sinew_export_options options = {.warning = cli_warn, .sample_limit = sample_limit};
    if (cli_holds_one_clip(output)) return save_clip(model, output, &options, error);
    TRY(cli_has_extension(output, ".glb") ? sinew_save_glb(model, output, &options, error)
                                          : sinew_save_pack(model, output, error));
    const sinew_mesh *mesh = sinew_model_mesh(model);
    cli_put(stdout, output, 0);
    printf(": %s, %s, %s\n", cli_count(sinew_mesh_bone_count(mesh), "bone").text,
           cli_count(sinew_mesh_surface_count(mesh), "surface").text,
           cli_count(sinew_model_clip_count(model), "clip").text);
    return SINEW_OK;
}

sinew_result cli_save_text(const char *text, const char *output, sinew_error *error) {
    if (output) return sinew_save_bytes(output, text, strlen(text), error);
    fputs(text, stdout);
    return SINEW_OK;
}
