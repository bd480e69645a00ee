/* glTF vertices, materials and the ways that they are stored. */
#include "fixture.h"

#include <meshoptimizer.h>
#include <string.h>

static const char *one_primitive(const char *primitive) {
    return text_of("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{%s}]}]", primitive);
}

static sinew_surface first_surface(const char *body) {
    return sinew_mesh_get_surface(load_mesh(body), 0);
}

static void strips_and_fans_become_triangles_that_face_one_way(void **state) {
    (void)state;
    add_floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0);
    const struct {
        int mode;
        uint32_t count, indices[9];
    } cases[] = {{0, 0, {0}},
                 {4, 3, {0, 1, 2}},
                 {5, 9, {0, 1, 2, 1, 3, 2, 2, 3, 4}},
                 {6, 9, {0, 1, 2, 0, 2, 3, 0, 3, 4}}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        sinew_surface surface = first_surface(
            one_primitive(text_of("'attributes':{'POSITION':0},'mode':%d", cases[i].mode)));
        assert_int_equal(surface.vertex_count, 5);
        assert_int_equal(surface.index_count, cases[i].count);
        assert_memory_equal(surface.indices, cases[i].indices, cases[i].count * sizeof(uint32_t));
    }
}

static void strided_quantized_and_sparse_accessors_are_read(void **state) {
    (void)state;
    add_view(ARRAY(int16_t, 9, 1, -2, 3, 9, 4, 5, -32768), ",'byteStride':8");
    add_view(ARRAY(uint16_t, 1), "");
    add_view(ARRAY(int16_t, 7, 8, 9), "");
    const char *start = "{'componentType':5122,'count':2,'type':'VEC3'";
    const char *base = ",'bufferView':0,'byteOffset':2";
    const char *sparse = ",'sparse':{'count':1,'indices':{'bufferView':1,'componentType':5123},"
                         "'values':{'bufferView':2}}";
    add_accessor_json(text_of("%s%s}", start, base));
    add_accessor_json(text_of("%s%s%s}", start, base, sparse));
    add_accessor_json(text_of("%s%s}", start, sparse));
    const float expected[][6] = {{1, -2, 3, 4, 5, -32768}, {1, -2, 3, 7, 8, 9}, {0, 0, 0, 7, 8, 9}};
    for (uint32_t i = 0; i < COUNT(expected); i++) {
        const char *body = one_primitive(text_of("'attributes':{'POSITION':%u}", i));
        assert_memory_equal(first_surface(body).positions, expected[i], sizeof expected[i]);
    }
}

static void every_set_of_influences_counts_and_weights_are_normalised(void **state) {
    (void)state;
    add_floats("VEC3", 0, 0, 0);
    add_bytes("VEC4", 0, 0, 0, 200);
    add_floats("VEC4", 1, 1, 1, 0);
    add_accessor(5123, "VEC4", ARRAY(uint16_t, 0, 1, 0, 0), "");
    add_accessor(5121, "VEC4", ARRAY(uint8_t, 0, 255, 0, 0), ",'normalized':true");
    const sinew_model *model =
        load_gltf("'nodes':[{'children':[1]},{'translation':[8,0,0]},"
                  "{'mesh':0,'skin':0,'translation':[0,50,0]}],'skins':[{'joints':[0,1]}],"
                  "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,"
                  "'JOINTS_1':3,'WEIGHTS_1':4}}]}]");
    expect_vec3(vertices_of(moment_of(model, SINEW_NONE, 0), 0)[0], 2, 0, 0, 1e-6);
}

static void a_primitive_with_no_joints_in_a_skinned_node_is_rigid(void **state) {
    (void)state;
    const char *body = replaced(add_character(), "'hat','mesh':1", "'hat','mesh':1,'skin':0");
    expect_vec3(vertices_of(moment_of(load_gltf(body), 0, 1), 1)[0], -2, 1.5, 2, 1e-6);
}

static void colours_gain_alpha_and_texture_transforms_are_baked(void **state) {
    (void)state;
    add_floats("VEC3", 0, 0, 0);
    add_accessor(5121, "VEC3", ARRAY(uint8_t, 255, 0, 51), ",'normalized':true");
    add_floats("VEC2", 1, 2);
    sinew_surface surface = first_surface(text_of(
        "%s,'textures':[{}],'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,"
        "'extensions':{'KHR_texture_transform':{'texCoord':1,'offset':[10,20],'scale':[3,4],"
        "'rotation':1.57079633}}}}}]",
        one_primitive("'attributes':{'POSITION':0,'COLOR_0':1,'TEXCOORD_1':2},'material':0")));
    assert_memory_equal(surface.colors, ((float[]){1, 0, 0.2f, 1}), 4 * sizeof(float));
    /* A quarter turn takes U to -V. */
    expect_near(surface.uvs[0], 18, 1e-5);
    expect_near(surface.uvs[1], 17, 1e-5);
}

static void materials_keep_colour_texture_and_wrapping(void **state) {
    (void)state;
    const char *body = replaced(add_character(), "{'source':0}]",
                                "{'extensions':{'EXT_texture_webp':{'source':0}},'sampler':0}],"
                                "'samplers':[{'wrapS':33071,'wrapT':33648}],"
                                "'extensionsRequired':['EXT_texture_webp','KHR_materials_unlit']");
    const sinew_mesh *mesh = load_mesh(replaced(body, "'name':'skin'", "'alphaMode':'MASK'"));
    sinew_material material = sinew_mesh_get_material(mesh, 0);
    expect_near(material.base_color[2], 0.25, 0);
    expect_near(material.alpha_cutoff, 0.5, 0);
    assert_true(material.textured && material.alpha_mode == SINEW_ALPHA_MASK);
    assert_true(material.wrap_u == SINEW_WRAP_CLAMP && material.wrap_v == SINEW_WRAP_MIRROR);
    assert_string_equal(sinew_mesh_get_image(mesh, material.image).mime_type, "image/png");
    assert_int_equal(sinew_mesh_get_image(mesh, material.image).size, 14);

    sinew_material plain = sinew_mesh_get_material(mesh, sinew_mesh_get_surface(mesh, 1).material);
    assert_true(!plain.textured && plain.base_color[2] == 1);
}

static void meshes_of_other_scenes_are_left_out(void **state) {
    (void)state;
    const char *body = replaced(add_character(), "{'nodes':[0,3]}", "{'nodes':[0]},{'nodes':[3]}");
    assert_int_equal(sinew_mesh_surface_count(load_mesh(body)), 1);
    expect_warning("scenes[0]: meshes outside this scene were left out: \"body\"");
}

/* The view's own buffer has no data, as in a file that requires the extension. */
static blob with_meshopt_view(const void *item, size_t stride, const char *filter,
                              const char *accessor, const char *body) {
    uint8_t encoded[256];
    forget_accessors();
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(encoded, sizeof encoded, item, 1, stride);
    add_view(encoded, size, "");
    add_accessor_json(text_of("{'bufferView':0,'count':1,%s}", accessor));
    add_floats("VEC3", 0, 0, 0);
    const char *text = replaced(gltf_text(body, NULL), "}],\n", "},{\"byteLength\":64}],");
    return blob_of(replaced(
        text, text_of("\"buffer\":0,\"byteOffset\":0,\"byteLength\":%zu", size),
        text_of("\"buffer\":1,\"byteLength\":%zu,\"extensions\":{\"EXT_meshopt_compression\":{"
                "\"buffer\":0,\"byteLength\":%zu,\"byteStride\":%zu,\"count\":1,"
                "\"mode\":\"ATTRIBUTES\",\"filter\":\"%s\"}}",
                stride, size, stride, filter)));
}

static sinew_surface surface_of(blob file) {
    return sinew_mesh_get_surface(sinew_model_mesh(load(file)), 0);
}

static void meshopt_filters_undo_the_librarys_encoders(void **state) {
    (void)state;
    uint8_t item[12];
    meshopt_encodeFilterOct(item, 1, 8, 12, (float[]){0.48f, -0.6f, -0.64f, 0});
    blob file = with_meshopt_view(item, 8, "OCTAHEDRAL",
                                  "'componentType':5122,'normalized':true,'type':'VEC3'",
                                  one_primitive("'attributes':{'POSITION':1,'NORMAL':0}"));
    expect_vec3(surface_of(file).normals[0], 0.48, -0.6, -0.64, 1e-3);

    const char *colored = one_primitive("'attributes':{'POSITION':1,'COLOR_0':0}");
    meshopt_encodeFilterQuat(item, 1, 8, 14, (float[]){0.2f, 0.8f, 0.4f, 0.4f});
    file = with_meshopt_view(item, 8, "QUATERNION",
                             "'componentType':5122,'normalized':true,'type':'VEC4'", colored);
    const float *q = surface_of(file).colors;
    expect_quat(((sinew_quat){q[0], q[1], q[2], q[3]}), 0.2, 0.8, 0.4, 0.4, 2e-4);

    /* Luma 100, orange 20 and green -10, with a full alpha. */
    file = with_meshopt_view(ARRAY(uint8_t, 100, 20, 246, 255), "COLOR",
                             "'componentType':5121,'type':'VEC4','normalized':true", colored);
    const float rgba[] = {130, 90, 90, 255};
    for (int i = 0; i < 4; i++) expect_near(surface_of(file).colors[i], rgba[i] / 255, 1e-6);
}

static void meshopt_streams_are_checked(void **state) {
    (void)state;
    blob file = with_meshopt_view(ARRAY(uint32_t, 0xFF000003, 0x02FFFFFF, 0), "EXPONENTIAL",
                                  "'componentType':5126,'type':'VEC3'",
                                  one_primitive("'attributes':{'POSITION':0}"));
    expect_vec3(surface_of(file).positions[0], 1.5, -4, 0, 0);

    const char *text = (const char *)file.bytes, *count = "\"count\":1,\"mode";
    expect_error(try_load(blob_of(replaced(text, count, "\"count\":99,\"mode"))),
                 SINEW_ERROR_BAD_DATA, "EXT_meshopt_compression: the compressed data is damaged");
    expect_error(try_load(blob_of(replaced(text, count, "\"count\":4000000000,\"mode"))),
                 SINEW_ERROR_LIMIT, "memory_limit");
    expect_error(try_load(blob_of(replaced(text, "EXPONENTIAL", "QUATERNION"))),
                 SINEW_ERROR_BAD_DATA, "byteStride 12 do not suit");
#if MESHOPTIMIZER_VERSION < 1000
    /* The stream's first byte goes from A0 to A1. */
    expect_error(try_load(blob_of(replaced(text, "base64,oA", "base64,oQ"))),
                 SINEW_ERROR_UNSUPPORTED, "needs meshoptimizer 1.0");
#endif
}

static const char *add_draco_stream(const uint8_t *stream, size_t size) {
    const char *body = add_character();
    add_view(stream, size, "");
    add_accessor_json("{'componentType':5126,'count':3,'type':'VEC3'}");
    return replaced(body, "{'POSITION':0}}",
                    "{'POSITION':9},'extensions':{'KHR_draco_mesh_compression':"
                    "{'bufferView':10,'attributes':{'POSITION':7}}}}");
}

#define DRACO_MESH(method) 'D', 'R', 'A', 'C', 'O', 2, 2, 1, method, 0, 0 /* Version 2.2. */

/* Draco's simplest form: one triangle, with sequential indices and raw floats. */
static const char *add_draco_hat(size_t missing_bytes) {
    static const uint8_t head[] = {DRACO_MESH(0),
                                   1,
                                   3,
                                   1,
                                   0,
                                   2,
                                   1, // One face, three points, its corners.
                                   1,
                                   1,
                                   0,
                                   9,
                                   3,
                                   0,
                                   7,
                                   0}; // Three floats a position, with id 7.
    static const float positions[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    uint8_t stream[sizeof head + sizeof positions];
    memcpy(stream, head, sizeof head);
    memcpy(stream + sizeof head, positions, sizeof positions);
    return add_draco_stream(stream, sizeof stream - missing_bytes);
}

static void draco_is_decoded_or_only_its_surface_is_lost(void **state) {
    (void)state;
    const sinew_model *model = load_gltf(add_draco_hat(0));
    expect_vec3(position_of(moment_of(model, 0, 1), "hat"), 0, 1.5, 2, 1e-6);
#ifdef SINEW_DRACO
    sinew_surface hat = sinew_mesh_get_surface(sinew_model_mesh(model), 1);
    expect_vec3(hat.positions[hat.indices[1]], 7, 8, 9, 0);
    forget_accessors();
    expect_error(try_load(glb_of(add_draco_hat(5))), SINEW_ERROR_BAD_DATA,
                 "KHR_draco_mesh_compression: the Draco data is damaged");
#else
    assert_int_equal(sinew_mesh_surface_count(sinew_model_mesh(model)), 1);
    expect_warning("built without Draco, so surfaces that need it were dropped: \"hat\"");
#endif
}

#ifdef SINEW_DRACO
#define MILLION 0x80, 0x80, 0x40
#define MANY 0x80, 0x80, 0x80, 0x40 /* 2^27 */

static void huge_counts_in_draco_data_are_refused_unread(void **state) {
    (void)state;
    static const uint8_t streams[][64] = {
        {DRACO_MESH(0), MANY, 3, 1},                      // Faces.
        {DRACO_MESH(0), 0, MANY, 1, 1, 1, 0, 9, 3, 0, 7}, // Points.
        {DRACO_MESH(1), 0, MILLION, MANY, 0, MANY},       // Edgebreaker's faces.
        {DRACO_MESH(1), 0, 100, 0x80, 0x80, 8, 255}};     // Its attributes with seams.
    for (uint32_t i = 0; i < COUNT(streams); i++) {
        expect_error(try_load(glb_of(add_draco_stream(streams[i], sizeof streams[i]))),
                     SINEW_ERROR_LIMIT, "KHR_draco_mesh_compression: the file unpacks to more");
        forget_accessors();
    }
    /* 85 faces and 255 points, with 20 attributes of 255 floats. */
    uint8_t wide[1024] = {DRACO_MESH(0), 85, 0xFF, 1, 1}, *at = wide + 15 + 255;
    *at++ = 1;
    *at++ = 20;
    for (uint8_t id = 0; id < 20; id++, at += 5) memcpy(at, (uint8_t[]){4, 9, 255, 0, id}, 5);
    options.memory_limit = 4 << 20;
    expect_error(try_load(glb_of(add_draco_stream(wide, sizeof wide))), SINEW_ERROR_LIMIT,
                 "KHR_draco_mesh_compression: the file unpacks to more");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(strips_and_fans_become_triangles_that_face_one_way),
        FIXTURE_TEST(strided_quantized_and_sparse_accessors_are_read),
        FIXTURE_TEST(every_set_of_influences_counts_and_weights_are_normalised),
        FIXTURE_TEST(a_primitive_with_no_joints_in_a_skinned_node_is_rigid),
        FIXTURE_TEST(colours_gain_alpha_and_texture_transforms_are_baked),
        FIXTURE_TEST(materials_keep_colour_texture_and_wrapping),
        FIXTURE_TEST(meshes_of_other_scenes_are_left_out),
        FIXTURE_TEST(meshopt_filters_undo_the_librarys_encoders),
        FIXTURE_TEST(meshopt_streams_are_checked),
        FIXTURE_TEST(draco_is_decoded_or_only_its_surface_is_lost),
#ifdef SINEW_DRACO
        FIXTURE_TEST(huge_counts_in_draco_data_are_refused_unread),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
