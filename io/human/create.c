#include "../names.h"
#include "human.h"

#include <stdio.h>
#include <string.h>

sinew_humanoid *sio_humanoid(sio_job *job, const sinew_mesh *mesh, const char *whose) {
    sinew_humanoid *humanoid = NULL;
    sinew_error *failure = &job->failure;
    if (!sio_ok(job) || !sinew_humanoid_create(mesh, NULL, &humanoid, failure)) return humanoid;
    if (whose) sinew_error_prefix(failure, "%s", whose);
    size_t used = strlen(failure->message);
    if (failure->code == SINEW_ERROR_MISMATCH)
        snprintf(failure->message + used, sizeof failure->message - used,
                 "; if it is one, name its bones in a mapping file, such as {\"bones\": {\"hips\": "
                 "\"Pelvis\"}}, which \"sinew map\" starts for you");
    return NULL;
}

const char *sio_preset_named(const char *name) {
    const char *preset;
    for (uint32_t i = 0; (preset = sinew_preset_name(i, false)); i++) {
        const char *old = sinew_preset_name(i, true);
        if (sio_same_letters(name, preset) || (old && sio_same_letters(name, old))) break;
    }
    return preset;
}
