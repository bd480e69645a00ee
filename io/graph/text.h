/* The JSON of graph files, which people write by hand: it may have comments and trailing commas. */
#ifndef SINEW_IO_GRAPH_TEXT_H
#define SINEW_IO_GRAPH_TEXT_H

#include "../bytes.h"

#include <jansson.h>

/* `text` is UTF-8. Release the result with json_decref. */
json_t *sio_parse_relaxed(sio_job *job, sio_bytes text);

/* Sets an item to a copy of the value. */
void sio_copy_json(sinew_item *parent, const char *key, json_t *value);

typedef enum sio_json_format { SIO_JSON_OTHER, SIO_JSON_GLTF, SIO_JSON_GRAPH } sio_json_format;

/* Judges by the keys at the top, so a file with bad syntax is told apart too. Cannot fail. */
sio_json_format sio_json_format_of(sio_bytes text);

#endif
