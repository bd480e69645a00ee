/* Makes small glTF files, loads them, and looks at the results. */
#ifndef SINEW_TESTS_IO_FIXTURE_H
#define SINEW_TESTS_IO_FIXTURE_H

#include "check.h"

#include <sinew/io.h>

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_begin, fixture_end)
int fixture_begin(void **state);
int fixture_end(void **state);

/* What the loads below use: exact clips, the file's vertex order, and warnings kept. */
extern sinew_load_options options;
extern char warnings[8192];
extern int warning_count;
void keep_warning(const char *message, void *user);

#define expect_warning(text) check_warning(text, __FILE__, __LINE__)
void check_warning(const char *text, const char *file, int line);

typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;

/* Everything that these give lasts until the test ends. */
void *scratch(size_t size);
const char *text_of(const char *format, ...);
const char *replaced(const char *text, const char *old, const char *replacement);
const char *repeated(const char *text, size_t count);
blob blob_of(const char *text);
const sinew_model *keep(sinew_model *model);

/* Views and accessors are numbered in the order that they are added; an accessor adds a view too,
 * unless it is given as JSON. In all JSON here, ' stands for ". */
void forget_accessors(void);
void add_view(const void *bytes, size_t size, const char *more_json);
void add_accessor_json(const char *json);
void add_accessor(int component, const char *type, const void *bytes, size_t size,
                  const char *more_json);
#define ARRAY(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})
#define add_floats(type, ...) add_accessor(5126, type, ARRAY(float, __VA_ARGS__), "")
#define add_bytes(type, ...) add_accessor(5121, type, ARRAY(uint8_t, __VA_ARGS__), "")

/* `body` is the rest of the top-level object. A NULL `uri` embeds the buffer. */
const char *gltf_text(const char *body, const char *uri);
blob gltf_buffer(void);
blob glb_of(const char *body);

/* Adds the accessors of a small character with a bit of everything, and gives its body. */
const char *add_character(void);
extern const char two_joint_bvh[];

/* The file is called "dir/test.file" in messages. try_load expects no model on failure. */
sinew_result try_load(blob file);
const sinew_model *load(blob file);
const sinew_model *load_gltf(const char *body);
const sinew_mesh *load_mesh(const char *body);

/* In a temporary folder of the test's own. */
const char *path_of(const char *name);
const char *write_file(const char *name, blob content);
blob read_file(const char *path);
sinew_result try_load_path(const char *path);
const sinew_model *load_path(const char *path);

/* A model at one moment; `clip` SINEW_NONE is the reference pose. */
typedef struct moment {
    const sinew_mesh *mesh;
    sinew_pose *pose;
    sinew_matrix *model;
    float *weights;
} moment;

moment moment_of(const sinew_model *model, int32_t clip, double time);
sinew_transform local_of(moment at, const char *bone);
sinew_vec3 position_of(moment at, const char *bone);
sinew_vec3 socket_of(moment at, const char *socket);
/* A surface's vertices, in the order of the file. */
sinew_vec3 *vertices_of(moment at, uint32_t index);
const char *bone_name(const sinew_mesh *mesh, int32_t bone);
blob pack_of(const sinew_model *model);
blob export_of(const sinew_model *model);

#endif
