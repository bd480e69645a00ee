#include "fit.h"

#include "text.h"

#include <math.h>

/* Of the height of the avatar's hips. */
#define NOTICEABLE 0.08

static float hips_height(const sinew_humanoid *humanoid, const sinew_capture *capture,
                         sinew_hips_mode mode, sinew_pose *pose) {
    sinew_capture_options options = {mode, .no_root = true};
    if (sinew_humanoid_write(humanoid, capture, &options, pose, NULL)) return 0;
    return sinew_pose_get_model(pose, sinew_humanoid_bone(humanoid, SINEW_HUMAN_HIPS))
        .translation.y;
}

/* A jump leaves the ground with or without scaling, and so is no misfit. */
bool cli_hips_misfit(const sinew_humanoid *humanoid, const sinew_capture *capture,
                     sinew_error *note) {
    sinew_pose *pose;
    if (sinew_pose_create(sinew_humanoid_mesh(humanoid), &pose, NULL)) return false;
    double standing = hips_height(humanoid, capture, SINEW_HIPS_GROUNDED, pose),
           sent = hips_height(humanoid, capture, SINEW_HIPS_AUTO, pose) - standing,
           scaled = hips_height(humanoid, capture, SINEW_HIPS_SCALED, pose) - standing;
    sinew_pose_destroy(pose);
    double least = NOTICEABLE * sinew_humanoid_height(humanoid);
    if (fabs(sent) - fabs(scaled) < least || fabs(scaled) > fabs(sent) / 2) return false;
    sinew_error_set(note, SINEW_OK,
                    "the avatar %s by %.2f m, as the performer is %s; add --hips-mode scaled",
                    sent > 0 ? "floats" : "sinks", fabs(sent), sent > 0 ? "taller" : "shorter");
    return true;
}

bool cli_face_misfit(const sinew_mesh *mesh, const sinew_capture *capture, sinew_error *note) {
    const char *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < capture->expression_count; i++) {
        const char *name = capture->expressions[i].name;
        if (sinew_mesh_find_expression(mesh, name) == SINEW_NONE && count++ == 0) first = name;
    }
    if (!first) return false;
    sinew_error_set(note, SINEW_OK,
                    "the avatar lacks %u of the %s, such as \"%s\"; --map can give it some", count,
                    cli_count(capture->expression_count, "expression").text, first);
    return true;
}
