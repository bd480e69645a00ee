/* The grounds of --ground. Each passes through the origin, and goes on for ever. */
#ifndef SINEW_CLI_GRAPH_TERRAIN_H
#define SINEW_CLI_GRAPH_TERRAIN_H

#include <sinew/sinew.h>

#define CLI_TERRAINS "flat|stairs|slope|hills"
enum { CLI_NO_TERRAIN, CLI_FLAT, CLI_STAIRS, CLI_SLOPE, CLI_HILLS };

typedef struct cli_terrain {
    uint32_t shape;
    double metre; /* In the model's units. */
} cli_terrain;

cli_terrain cli_terrain_for(uint32_t shape, const sinew_mesh *mesh);

/* The depth of a stair. The height jumps only at multiples of it. */
double cli_terrain_tread(const cli_terrain *terrain);

double cli_terrain_height(const cli_terrain *terrain, double x, double z);
void cli_terrain_answer(const cli_terrain *terrain, sinew_ground_query *query);

#endif
