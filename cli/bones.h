/* Bones that the user names. */
#ifndef SINEW_CLI_BONES_H
#define SINEW_CLI_BONES_H

#include "command.h"

/* The mesh's name for a human bone, such as "rightHand". Any other name comes back as it is, as
 * does one that the mesh has for a bone or socket. */
const char *cli_bone_name(const sinew_mesh *mesh, const char *name);

#endif
