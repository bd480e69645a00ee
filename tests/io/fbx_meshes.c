/* An FBX file's polygons, skins, blend shapes and materials. */
#include "fbx_files.h"

#include <math.h>
#include <sys/stat.h>

#define NEAR 2e-4

/* Where the vertex is that the file has at (x, y). */
static uint32_t vertex_at(sinew_surface surface, float x, float y) {
    for (uint32_t i = 0; i < surface.vertex_count; i++) {
        if (fabsf(surface.positions[i].x - x) + fabsf(surface.positions[i].y - y) < 1e-6f) return i;
    }
    fail_msg("no vertex is at %g, %g", x, y);
    return 0;
}

static sinew_vec3 moved(moment at, uint32_t surface, float x, float y) {
    return vertices_of(at, surface)[vertex_at(sinew_mesh_get_surface(at.mesh, surface), x, y)];
}

static void skins_and_shapes_move_the_vertices(void **state) {
    (void)state;
    add_fbx_character();
    const sinew_model *model = load_fbx();
    expect_vec3(moved(moment_of(model, SINEW_NONE, 0), 0, 1, 2), 1, 2, 0, NEAR);
    /* The hips are stretched to twice their height, which lifts the head to 3. */
    moment at = moment_of(model, 0, 1);
    expect_vec3(moved(at, 0, 0, 0), 0, -1, 1, NEAR);
    expect_vec3(moved(at, 0, 1, 0), 1, -1, 0, NEAR);
    expect_vec3(moved(at, 0, 1, 2), 1, 3, 0, NEAR);
    expect_vec3(socket_of(at, "hat"), 0, 3, 0.5, NEAR);
    assert_int_equal(sinew_mesh_get_surface(at.mesh, 0).vertex_count, 4);
    assert_int_equal(sinew_mesh_get_surface(at.mesh, 0).index_count, 6);
    assert_int_equal(warning_count, 0);
}

static void weights_are_shared_and_the_rest_stays_with_the_mesh(void **state) {
    (void)state;
    begin_fbx(P("UnitScaleFactor", "1"));
    int a = add_joint("a", AT("100,1,0"), 0), b = add_joint("b", AT("0,1,100"), 0);
    int mesh = add_object("Model", "mesh", "Mesh", PROPERTIES(AT("0,500,0")), 0);
    int skin = add_object("Deformer", "", "Skin", "SkinningType: 'DualQuaternion'\n",
                          add_square(mesh, ""));
    add_cluster(skin, a, "0,1", "1,1", 1);
    add_cluster(skin, b, "0,9", "3,1", 1);
    moment at = moment_of(load_fbx(), SINEW_NONE, 0);
    expect_vec3(moved(at, 0, 0, 0), 0.25, 0, 0.75, 1e-6);
    expect_vec3(moved(at, 0, 0, 0.02f), 0, 5.02, 0, 1e-6);
    expect_warning("dual quaternions, second skins and vertex caches are not read, so \"mesh\"");
}

static void a_geometric_transform_moves_the_mesh_alone(void **state) {
    (void)state;
    int mesh = add_object("Model", "mesh", "Mesh",
                          PROPERTIES(AT("0,0,1") P("GeometricTranslation", "5,0,0") P(
                              "GeometricRotation", "0,0,90") P("GeometricScaling", "2,1,1")),
                          0);
    int square = add_square(mesh, "");
    link_objects(square, add_object("Model", "copy", "Mesh", PROPERTIES(AT("0,0,1")), mesh), NULL);
    moment at = moment_of(load_fbx(), SINEW_NONE, 0);
    expect_vec3(moved(at, 0, 1, 2), 3, 2, 1, NEAR);
    expect_vec3(moved(at, 1, 1, 2), 1, 2, 2, NEAR);
}

static void only_the_finest_level_of_detail_is_read(void **state) {
    (void)state;
    int group = add_object("Model", "group", "LodGroup", "", 0);
    add_square(add_object("Model", "fine", "Mesh", "", group), "");
    add_square(add_object("Model", "coarse", "Mesh", "", group), "");
    const sinew_mesh *mesh = sinew_model_mesh(load_fbx());
    assert_int_equal(sinew_mesh_surface_count(mesh), 1);
    assert_string_equal(sinew_mesh_get_surface(mesh, 0).name, "fine");
}

static void polygons_are_split_by_material_and_keep_their_attributes(void **state) {
    (void)state;
    int model = add_object("Model", "mesh", "Mesh", "", 0);
    /* An L of area 3, which a fan from its first corner would spill out of, and a triangle. */
    add_object("Geometry", "", "Mesh",
               "Vertices: *18 { a: 2,0,0, 2,1,0, 1,1,0, 1,2,0, 0,2,0, 0,0,0 }\n"
               "PolygonVertexIndex: *9 { a: 1,2,3,4,5,-1, 0,2,-2 }\n"
               "LayerElementNormal: 0 { MappingInformationType: 'ByPolygon'\n"
               "ReferenceInformationType: 'Direct' Normals: *6 { a: 0,0,2, 0,0,-1 } }\n"
               "LayerElementUV: 0 { MappingInformationType: 'ByPolygonVertex'\n"
               "ReferenceInformationType: 'IndexToDirect' UV: *4 { a: 0,0, 0.5,0.25 }\n"
               "UVIndex: *9 { a: 0,0,0,0,0,0, 0,1,0 } }\n"
               "LayerElementMaterial: 0 { MappingInformationType: 'ByPolygon' Materials: *2 { a: "
               "1,0 } }\n",
               model);
    add_object("Material", "glass", "", PROPERTIES(P("DiffuseColor", "0,0,1") P("Opacity", "0.5")),
               model);
    add_object("Material", "brick", "", PROPERTIES(P("DiffuseColor", "1,0.25,0")), model);
    const sinew_mesh *mesh = sinew_model_mesh(load_fbx());
    assert_int_equal(sinew_mesh_surface_count(mesh), 2);
    for (uint32_t i = 0; i < 2; i++) {
        sinew_surface s = sinew_mesh_get_surface(mesh, i);
        sinew_material material = sinew_mesh_get_material(mesh, s.material);
        bool brick = s.subtag == 1;
        double area = 0;
        for (const uint32_t *t = s.indices; t < s.indices + s.index_count; t += 3) {
            sinew_vec3 a = s.positions[t[0]], b = s.positions[t[1]], c = s.positions[t[2]];
            area += fabsf((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
        }
        expect_near(area, brick ? 3 : 0.5, 1e-6);
        expect_vec3(s.normals[0], 0, 0, brick ? 1 : -1, 0);
        expect_near(s.uvs[2 * vertex_at(s, 1, 1) + 1], brick ? 1 : 0.75, 0);
        assert_string_equal(material.name, brick ? "brick" : "glass");
        expect_near(material.base_color[1], brick ? 0.25 : 0, 0);
        assert_int_equal(material.alpha_mode, brick ? SINEW_ALPHA_OPAQUE : SINEW_ALPHA_BLEND);
    }
    assert_int_equal(warning_count, 0);
}

static void in_between_shapes_take_turns(void **state) {
    (void)state;
    int channel = add_shape(add_square(add_object("Model", "face", "Mesh", "", 0), ""),
                            "shapes.blink", "0", "1,0,0");
    add_object("Geometry", "", "Shape", "Indexes: *1 { a: 0 }\nVertices: *3 { a: 0,1,0 }\n",
               channel);
    add_take("blink", 0, 1);
    animate(channel, "DeformPercent", "DeformPercent", {0, 0}, {1, 100});
    const sinew_model *model =
        load(blob_of(replaced(fbx_text(), "\"BlendShapeChannel\" {",
                              "\"BlendShapeChannel\" { FullWeights: *2 { a: 20,100 }")));
    assert_string_equal(sinew_mesh_get_morph(sinew_model_mesh(model), 0).name, "blink_20");
    assert_string_equal(sinew_mesh_get_morph(sinew_model_mesh(model), 1).name, "blink");
    expect_vec3(moved(moment_of(model, 0, 0.1), 0, 0, 0), 0.5, 0, 0, NEAR);
    expect_vec3(moved(moment_of(model, 0, 0.8), 0, 0, 0), 0.25, 0.75, 0, NEAR);
}

static void version_7_1_keeps_shapes_in_the_geometry(void **state) {
    (void)state;
    int square = add_square(
        add_object("Model", "face", "Mesh", "", 0),
        PROPERTIES(
            P("puff", "25")) "Shape: 'puff' { Indexes: *1 { a: 2 }\nVertices: *3 { a: 0,0,4 } }\n");
    add_take("puff", 0, 1);
    animate(square, "puff", "puff", {0, 0}, {1, 100});
    const sinew_model *model = load_fbx();
    expect_vec3(moved(moment_of(model, SINEW_NONE, 0), 0, 1, 2), 1, 2, 1, NEAR);
    expect_vec3(moved(moment_of(model, 0, 0.5), 0, 1, 2), 1, 2, 2, NEAR);
}

static void morphs_share_a_name_only_if_they_move_alike(void **state) {
    (void)state;
    add_take("talk", 0, 1);
    for (int teeth = 0; teeth < 2; teeth++) {
        int square = add_square(add_object("Model", teeth ? "teeth" : "face", "Mesh", "", 0), "");
        animate(add_shape(square, "open", "0", "0,0,1"), "DeformPercent", "DeformPercent", {0, 0},
                {1, 100});
        animate(add_shape(square, "smile", "0", "0,0,1"), "DeformPercent", "DeformPercent", {0, 0},
                {1, teeth ? 50 : 100});
    }
    moment at = moment_of(load_fbx(), 0, 1);
    const char *names[] = {"open", "face.smile", "open", "teeth.smile"};
    for (int32_t i = 0; i < 4; i++) {
        assert_string_equal(sinew_mesh_get_morph(at.mesh, i).name, names[i]);
        expect_near(at.weights[i], i == 3 ? 0.5 : 1, NEAR);
    }
}

static const sinew_mesh *textured(const char *video) {
    begin_fbx("");
    int model = add_object("Model", "mesh", "Mesh", "", 0);
    add_square(model, "");
    int material =
        add_object("Material", "cloth", "", PROPERTIES(P("DiffuseColor", "0,0,0")), model);
    int texture = add_object("Texture", "", "", PROPERTIES(P("WrapModeU", "1")), 0);
    link_objects(texture, material, "DiffuseColor");
    add_object("Video", "", "Clip", video, texture);
    return sinew_model_mesh(load_path(write_file("hero.fbx", blob_of(fbx_text()))));
}

static void a_texture_is_embedded_or_beside_the_file(void **state) {
    (void)state;
    const sinew_mesh *mesh = textured("RelativeFilename: 'cloth.png'\nContent: , 'iVA=', 'Tkch'\n");
    sinew_material material = sinew_mesh_get_material(mesh, 0);
    assert_true(material.textured && material.wrap_u == SINEW_WRAP_CLAMP);
    expect_near(material.base_color[0], 1, 0);
    assert_int_equal(sinew_mesh_get_image(mesh, 0).size, 5);
    assert_memory_equal(sinew_mesh_get_image(mesh, 0).bytes, "\x89PNG!", 5);
    assert_string_equal(sinew_mesh_get_image(mesh, 0).mime_type, "image/png");

    const char *elsewhere = "RelativeFilename: 'C:\\art\\cloth.png'\n";
    assert_int_equal(warning_count, 0);
    assert_int_equal(sinew_mesh_get_image(textured(elsewhere), 0).size, 0);
    expect_warning("image \"C:/art/cloth.png\" is neither embedded nor in the file's folder");
    write_file("cloth.png", blob_of("picture"));
    assert_int_equal(sinew_mesh_get_image(textured(elsewhere), 0).size, 7);
}

static void a_texture_outside_the_folder_needs_permission(void **state) {
    (void)state;
    const char *secret = write_file("secret", blob_of("private"));
    textured(text_of("RelativeFilename: '%s'\n", secret));
    assert_int_equal(mkdir(path_of("inner"), 0700), 0);
    const char *path = write_file("inner/hero.fbx", blob_of(fbx_text()));
    assert_int_equal(sinew_mesh_get_image(sinew_model_mesh(load_path(path)), 0).size, 0);
    options.allow_outside_files = true;
    assert_int_equal(sinew_mesh_get_image(sinew_model_mesh(load_path(path)), 0).size, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FBX_TEST(skins_and_shapes_move_the_vertices),
        FBX_TEST(weights_are_shared_and_the_rest_stays_with_the_mesh),
        FBX_TEST(a_geometric_transform_moves_the_mesh_alone),
        FBX_TEST(only_the_finest_level_of_detail_is_read),
        FBX_TEST(polygons_are_split_by_material_and_keep_their_attributes),
        FBX_TEST(in_between_shapes_take_turns),
        FBX_TEST(version_7_1_keeps_shapes_in_the_geometry),
        FBX_TEST(morphs_share_a_name_only_if_they_move_alike),
        FBX_TEST(a_texture_is_embedded_or_beside_the_file),
        FBX_TEST(a_texture_outside_the_folder_needs_permission),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
