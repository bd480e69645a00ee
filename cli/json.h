/* Streams JSON to standard output, a document a line. `key` is NULL inside an array. */
#ifndef SINEW_CLI_JSON_H
#define SINEW_CLI_JSON_H

#include <sinew/sinew.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start with zeros. */
typedef struct cli_json {
    uint64_t arrays; /* A bit for each open bracket, the innermost lowest. */
    int depth;
    bool needs_comma;
} cli_json;

void cli_json_object(cli_json *json, const char *key);
void cli_json_array(cli_json *json, const char *key);
void cli_json_end(cli_json *json);

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
void cli_json_text(cli_json *json, const char *key, const char *text);
void cli_json_bool(cli_json *json, const char *key, bool value);
void cli_json_count(cli_json *json, const char *key, uint64_t count);
/* A negative index is null. */
void cli_json_index(cli_json *json, const char *key, int64_t index);

/* With enough digits to read back to the same bits. What is not finite is null. */
void cli_json_float(cli_json *json, const char *key, float value);
void cli_json_double(cli_json *json, const char *key, double value);
void cli_json_floats(cli_json *json, const char *key, const float *values, size_t count);

/* As {"translation", "rotation"}. */
void cli_json_rigid(cli_json *json, const char *key, sinew_transform transform);
void cli_json_item(cli_json *json, const char *key, const sinew_item *item);

#endif
