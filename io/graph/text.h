/* The JSON that people write by hand: graph files, mappings and scripts. */
#ifndef SINEW_IO_GRAPH_TEXT_H
#define SINEW_IO_GRAPH_TEXT_H

#include "../json_text.h"

/* Counts a file's bytes against the limits, and gives them as UTF-8. An empty file fails. */
sio_bytes sio_text_of_file(sio_job *job, sio_bytes bytes);

/* As sio_parse_json, for what must fit an item. */
json_t *sio_parse_relaxed(sio_job *job, sio_bytes text);

/* Sets an item to a copy of the value. */
void sio_copy_json(sinew_item *parent, const char *key, json_t *value);

#endif
