/* A JSON value that knows its place, such as nodes[4].mesh, so that every complaint can name it.
 * A getter that meets the wrong type fails the job and gives its fallback. */
#ifndef SINEW_IO_GLTF_JSON_H
#define SINEW_IO_GLTF_JSON_H

#include "../job.h"

#include <jansson.h>

#define SIO_JSON_DEPTH 10

typedef struct sio_json {
    sio_job *job;
    json_t *root;
    json_t *value; /* NULL if absent or null. */
    uint32_t depth;
    const char *keys[SIO_JSON_DEPTH]; /* NULL for a step into an array. */
    uint32_t indices[SIO_JSON_DEPTH];
} sio_json;

/* Each returns false. sio_json_blame puts the place before a failure that is already recorded. */
bool sio_json_fail(sio_json at, const char *format, ...) SIO_PRINTF(2, 3);
bool sio_json_blame(sio_json at);
void sio_json_warn(sio_json at, const char *format, ...) SIO_PRINTF(2, 3);

sio_json sio_json_get(sio_json object, const char *key);
/* The same, failing if it is absent. */
sio_json sio_json_need(sio_json object, const char *key);
sio_json sio_json_extension(sio_json object, const char *name);
uint32_t sio_json_count(sio_json array);
sio_json sio_json_item(sio_json array, uint32_t index);

/* One of the top-level lists, such as "nodes". */
sio_json sio_json_list(sio_json any, const char *list);
/* An index into such a list, checked; SINEW_NONE if absent. */
int32_t sio_json_index(sio_json value, const char *list);
/* The item that the index names; absent if the index is. */
sio_json sio_json_follow(sio_json value, const char *list);

/* A whole number from 0 to 2^32 - 1. */
uint32_t sio_json_size(sio_json value, uint32_t fallback);
float sio_json_float(sio_json value, float fallback);
/* Leaves `out` alone if the value is absent. */
void sio_json_floats(sio_json value, float *out, uint32_t count);
bool sio_json_bool(sio_json value);
/* "" if absent. Lives as long as the document. */
const char *sio_json_string(sio_json value);
/* The word's position in a list that ends in NULL; 0 if absent. */
uint32_t sio_json_choice(sio_json value, const char *const *words);

/* A copy of an object's "name", which outlives the document. Never NULL. */
const char *sio_json_name(sio_json object);

#endif
