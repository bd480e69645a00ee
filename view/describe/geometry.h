/* A mesh's vertices in the form that the page draws. They come from the mesh and not from its file,
 * so joints and morphs are in the order of the frames' matrices and weights. */
#ifndef SINEW_VIEW_DESCRIBE_GEOMETRY_H
#define SINEW_VIEW_DESCRIBE_GEOMETRY_H

#include "server/message.h"

/* The surfaces, with the place of each array among the bytes. */
json_t *sv_describe_surfaces(const sinew_mesh *mesh);
sv_message *sv_geometry_bytes(const sinew_mesh *mesh);

/* By its content, as a file may claim any type. NULL unless it is a PNG, JPEG or WebP. */
const char *sv_image_type(sinew_image image);

#endif
