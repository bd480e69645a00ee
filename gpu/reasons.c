#include "support.h"

const char *sinew_gpu_reason_name(sinew_gpu_reason reason) {
    static const char *const names[] = {"on_device",    "operation",  "pose",         "model_space",
                                        "keyed_tracks", "key_format", "library_full", "large_plan",
                                        "large_mesh",   "kept_pose"};
    return reason < LENGTH_OF(names) ? names[reason] : NULL;
}
