/* The crowd's part of a frame. Poses are sent for those nearest the camera, as many as a page can
 * take in each frame. */
#ifndef SINEW_VIEW_CROWD_H
#define SINEW_VIEW_CROWD_H

#include "state.h"

typedef struct sv_crowd {
    struct sv_member *members; /* Nearest first. For the caller to free. */
    uint32_t count, posed;
    uint32_t lods[SINEW_MAX_LODS];
} sv_crowd;

sv_crowd sv_gather_crowd(const sinew_view *view, const sinew_mesh *mesh);
json_t *sv_describe_crowd(const sv_crowd *crowd);

/* Four floats for each member, and the skin matrices of those that are posed. */
void sv_write_crowd(const sv_crowd *crowd, float *markers, sinew_matrix *skins);

#endif
