/* Writes small FBX files. In all their text here, ' stands for ". */
#ifndef SINEW_TESTS_IO_FBX_FILES_H
#define SINEW_TESTS_IO_FBX_FILES_H

#include "fixture.h"

#define FBX_TEST(test) cmocka_unit_test_setup_teardown(test, fbx_begin, fixture_end)
int fbx_begin(void **state);

/* Starts a file in metres, with Y up, at 30 frames a second. `settings` may overrule that. */
void begin_fbx(const char *settings);
const char *fbx_text(void);
/* The same file in binary form. */
blob fbx_binary(uint32_t version, bool deflated);
const sinew_model *load_fbx(void);

/* The name and the values of a property. Several are joined by writing one after the other. */
#define P(name, values) "P: '" name "', '', '', ''," values "\n"
#define PROPERTIES(list) "Properties70: {\n" list "}\n"
#define AT(values) P("Lcl Translation", values)

/* These give the new object's id. An id of 0 is the scene's root. */
int add_object(const char *type, const char *name, const char *subtype, const char *body,
               int owner);
int add_joint(const char *name, const char *properties, int parent);
/* `property` may be NULL. */
void link_objects(int from, int to, const char *property);

/* Adds a take of one layer. Curves go to the latest layer. */
int add_take(const char *name, double start, double stop);
int add_layer(int take, const char *properties);

/* KeyAttrFlags. */
enum { STEPPED = 0x2, LINEAR = 0x4, CUBIC = 0x408, AUTOMATIC = 0x2108, WEIGHTED = 0x3000408 };

/* Those that are left out are 0, and flags of 0 mean LINEAR. */
enum { SECONDS, VALUE, FLAGS, SLOPE_OUT, NEXT_SLOPE_IN, WEIGHTS, KEY_FIELDS };
typedef double key[KEY_FIELDS];

#define KEYS(...) (const key[]){__VA_ARGS__}, sizeof((const key[]){__VA_ARGS__}) / sizeof(key)
int add_curve_node(int object, const char *property);
int add_curve(int curve_node, const char *channel, const key *keys, size_t count, const char *more);
#define animate(object, property, channel, ...) \
    add_curve(add_curve_node(object, property), channel, KEYS(__VA_ARGS__), "")

/* A square from (0,0,0) to (1,2,0), as one polygon. `more` goes in its geometry. */
int add_square(int model, const char *more);
/* The joint stood `height` above the mesh's origin when they were bound. */
void add_cluster(int skin, int joint, const char *points, const char *weights, double height);
/* Gives the channel. */
int add_shape(int geometry, const char *name, const char *points, const char *offsets);

/* A file with a bit of everything. */
void add_fbx_character(void);

#endif
