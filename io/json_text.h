/* JSON as people save it, with comments and trailing commas. */
#ifndef SINEW_IO_JSON_TEXT_H
#define SINEW_IO_JSON_TEXT_H

#include "bytes.h"

#include <jansson.h>

/* In other programs' files, the last of two equal keys wins and text may hold \u0000. */
typedef enum sio_json_rules { SIO_JSON_OURS, SIO_JSON_FOREIGN } sio_json_rules;

/* `text` is UTF-8. Every number becomes a real. Release the result with json_decref. */
json_t *sio_parse_json(sio_job *job, sio_bytes text, sio_json_rules rules);

typedef enum sio_json_format { SIO_JSON_OTHER, SIO_JSON_GLTF, SIO_JSON_GRAPH } sio_json_format;

/* Judges by the keys at the top, so a file with bad syntax is told apart too. Cannot fail. */
sio_json_format sio_json_format_of(sio_bytes text);

#endif
