/* Advice on how a performer fits an avatar. */
#ifndef SINEW_CLI_VMC_FIT_H
#define SINEW_CLI_VMC_FIT_H

#include "command.h"

/* True, with a note, if by default the avatar would float or sink, and scaling would mend that. */
bool cli_hips_misfit(const sinew_humanoid *humanoid, const sinew_capture *capture,
                     sinew_error *note);

/* True, with a note, if the capture has expressions that the mesh lacks. */
bool cli_face_misfit(const sinew_mesh *mesh, const sinew_capture *capture, sinew_error *note);

#endif
