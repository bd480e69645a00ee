#include "command.h"

static const cli_command *const commands[] = {
    &cli_vmc_listen, &cli_vmc_send, &cli_vmc_record, &cli_vmc_replay, &cli_vmc_convert,
    &cli_vmc_relay,  NULL};

const cli_command cli_vmc = {
    .name = "vmc",
    .summary = "live motion capture: listen, send, record, replay, convert and relay",
    .about = "Speaks the Virtual Motion Capture protocol, which most body and face trackers send. "
             "'sinew vmc COMMAND --help' lists the options.",
    .examples = "  sinew vmc listen --avatar me.vrm\n"
                "  sinew vmc send walk.bvh --loop\n"
                "  sinew vmc record -o take.vmcrec\n"
                "  sinew vmc convert take.vmcrec -o take.vrma\n",
    .commands = commands};
