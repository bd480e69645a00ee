#define _POSIX_C_SOURCE 200809L
#include "libraries.h"

#include <dlfcn.h>
#include <string.h>

static const struct {
    const char *file, *needed_by, *project, *package;
} libraries[FBX_LIBRARY_COUNT] = {{ASSIMP_NAME, "meshes", "assimp", "libassimp-dev"},
                                  {ZLIB_NAME, "compressed arrays", "zlib", "zlib1g"}};

bool sio_fbx_find_function(sio_job *job, fbx_libraries *open, fbx_library library, const char *name,
                           void *function) {
    /* It stays in memory once closed, so only a process's first file waits for it. */
    void **handle = &open->handles[library];
    if (!*handle) *handle = dlopen(libraries[library].file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    void *address = *handle ? dlsym(*handle, name) : NULL;
    memcpy(function, &address, sizeof address);
    if (address) return true;
    const char *why = dlerror();
    return sio_fail(job, SINEW_ERROR_UNSUPPORTED,
                    "the %s of an FBX need %s, which could not be opened (%.200s); install it (%s "
                    "on Debian), or convert the file to glTF",
                    libraries[library].needed_by, libraries[library].project, why ? why : name,
                    libraries[library].package);
}

void sio_fbx_close_libraries(fbx_libraries *open) {
    for (int i = 0; i < FBX_LIBRARY_COUNT; i++) {
        if (open->handles[i]) dlclose(open->handles[i]);
    }
}
