/* The shared libraries that an FBX may need, opened on first use. */
#ifndef SINEW_IO_FBX_LIBRARIES_H
#define SINEW_IO_FBX_LIBRARIES_H

#include "../job.h"

typedef enum fbx_library { FBX_ASSIMP, FBX_ZLIB, FBX_LIBRARY_COUNT } fbx_library;

/* Zero it to begin. */
typedef struct fbx_libraries {
    void *handles[FBX_LIBRARY_COUNT];
} fbx_libraries;

/* Sets the function pointer that `function` points at. */
bool sio_fbx_find_function(sio_job *job, fbx_libraries *open, fbx_library library, const char *name,
                           void *function);
void sio_fbx_close_libraries(fbx_libraries *open);

#endif
