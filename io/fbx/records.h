/* An FBX file, binary or text, as a tree of records. Each has a name, values and children. */
#ifndef SINEW_IO_FBX_RECORDS_H
#define SINEW_IO_FBX_RECORDS_H

#include "../bytes.h"
#include "../limit.h"
#include "libraries.h"

#define FBX_BINARY_START "Kaydara FBX Binary  "

typedef enum fbx_kind { FBX_NUMBER, FBX_STRING, FBX_ARRAY } fbx_kind;

typedef struct fbx_value {
    fbx_kind kind;
    uint32_t count; /* Of an array, whose bytes are decoded when they are asked for. */
    char type;      /* Of a binary array's items. */
    bool deflated;
    double number;
    uint64_t id; /* All the bits of a whole number. */
    sio_bytes bytes;
} fbx_value;

/* Records are stored depth first, so a record's descendants follow it. */
typedef struct fbx_record {
    sio_bytes name;
    size_t place; /* Its byte, or in text its line. */
    size_t descendants, first_value, value_count;
} fbx_record;

typedef struct fbx_file {
    sio_job *job;
    fbx_libraries libraries;
    sio_list records, values; /* The first record stands for the whole file. */
    uint32_t version;         /* Such as 7400. */
    bool text, big_endian;
    uint64_t free_steps, earnable_steps;
} fbx_file;

typedef struct fbx_array {
    double *items;
    size_t count;
} fbx_array;

#define FBX_EACH_CHILD(child, parent)                                         \
    for (const fbx_record *(child) = sio_fbx_next_child(parent, NULL); child; \
         (child) = sio_fbx_next_child(parent, child))

bool sio_fbx_parse_binary(fbx_file *file, sio_bytes bytes);
bool sio_fbx_parse_text(fbx_file *file, sio_bytes text);
bool sio_fbx_check_version(fbx_file *file);

/* Counts work that takes no memory, in steps of about 10 ns, such as visiting a record or a link.
 * Parts can be shared, so a small file can ask for any amount. Steps beyond the free ones
 * count towards the memory limit. */
bool sio_fbx_spend(fbx_file *file, uint64_t steps);
/* A file's size gives it some free steps. Its keys earn more, as sparse curves take many samples.
 */
void sio_fbx_begin_steps(fbx_file *file, size_t bytes);
void sio_fbx_earn_steps(fbx_file *file, size_t keys);

/* For the parsers. A record's values are added before its children. */
size_t sio_fbx_begin_record(fbx_file *file, sio_bytes name, size_t place);
bool sio_fbx_add_value(fbx_file *file, fbx_value value);
bool sio_fbx_end_record(fbx_file *file, size_t record);
double *sio_fbx_decode_binary(fbx_file *file, const fbx_record *record, const fbx_value *array);
double *sio_fbx_decode_text(fbx_file *file, const fbx_record *record, const fbx_value *array);

/* These take NULL for an absent record, and give NULL, nothing or the fallback for it. */
const fbx_record *sio_fbx_next_child(const fbx_record *parent, const fbx_record *child);
const fbx_record *sio_fbx_child(const fbx_record *parent, const char *name);
fbx_value sio_fbx_value(const fbx_file *file, const fbx_record *record, size_t index);
double sio_fbx_number(fbx_file *file, const fbx_record *record, size_t index, double fallback);
sio_bytes sio_fbx_child_text(const fbx_file *file, const fbx_record *parent, const char *name);
/* The numbers of a child, in new memory. Those that are not finite are an error. */
fbx_array sio_fbx_array(fbx_file *file, const fbx_record *parent, const char *name);
/* The same, but they become 0. */
fbx_array sio_fbx_untidy_array(fbx_file *file, const fbx_record *parent, const char *name);

bool sio_fbx_is(sio_bytes bytes, const char *text);
/* Whether they are equal and not empty. */
bool sio_fbx_same(sio_bytes a, sio_bytes b);

/* Fails with SINEW_ERROR_BAD_DATA, at the record's place and name. */
bool sio_fbx_fail(fbx_file *file, const fbx_record *record, const char *format, ...)
    SIO_PRINTF(3, 4);

#endif
