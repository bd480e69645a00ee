/* Honest saves of every kind of graph, to alter and then to play. They need the timeline's stage.
 */
#ifndef SINEW_TESTS_GRAPH_FORGERY_H
#define SINEW_TESTS_GRAPH_FORGERY_H

#include "rewind.h"

enum { SPECIMENS = 24 };

typedef struct specimen {
    const sinew_graph *graph;
    sinew_graph *sequel; /* To reload into. */
    uint8_t *bytes;
    size_t size;
    /* Where to alter it. A save is mostly unused room, so these are its words of 8 bytes that are
     * in use or just after such. */
    uint32_t *places, place_count;
} specimen;

/* Those with an odd index have poses. */
extern specimen specimens[SPECIMENS];

void specimens_create(void);
void specimens_destroy(void);

/* Seals an altered copy of a specimen's bytes. Unless that is refused, it restores a character and
 * puts it through all that reads a state. Gives whether it was accepted. */
bool play_forgery(const specimen *original, uint8_t *bytes);

#endif
