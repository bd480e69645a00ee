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

static bool same_word(const char *a, const char *b) {
    for (; *a && *b; a++, b++) {
        bool letter = (*a | 0x20) >= 'a' && (*a | 0x20) <= 'z';
        if (letter ? (*a | 0x20) != (*b | 0x20) : *a != *b) return false;
    }
    return *a == *b;
}

const char *sio_preset_named(const char *name) {
    const char *preset;
    for (uint32_t i = 0; (preset = sinew_preset_name(i, false)); i++) {
        const char *old = sinew_preset_name(i, true);
        if (same_word(name, preset) || (old && same_word(name, old))) break;
    }
    return preset;
}
