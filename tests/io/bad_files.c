/* Truncated, inconsistent and unsupported files. */
#include "fixture.h"

#include <math.h>
#include <string.h>

typedef struct fault {
    const char *old, *replacement, *message;
} fault;

static void expect_faults(const char *text, const fault *faults, size_t count, sinew_result code) {
    for (size_t i = 0; i < count; i++) {
        char *old = (char *)text_of("%s", faults[i].old);
        char *replacement = (char *)text_of("%s", faults[i].replacement);
        for (char *at; (at = strchr(old, '\'')) || (at = strchr(replacement, '\''));) *at = '"';
        expect_error(try_load(blob_of(replaced(text, old, replacement))), code, faults[i].message);
    }
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    const char *body = add_character();
    blob files[] = {glb_of(body), blob_of(gltf_text(body, NULL)), blob_of(two_joint_bvh),
                    pack_of(load(blob_of(two_joint_bvh)))};
    files[2].size--; /* A BVH is whole without its last line end. */
    for (uint32_t i = 0; i < COUNT(files); i++) {
        expect_ok(try_load(files[i]));
        for (size_t size = 0; size < files[i].size; size++) {
            sinew_result result = try_load((blob){files[i].bytes, size});
            if (result || i != 2 || files[i].bytes[size - 1] != '\n')
                expect_error(result, SINEW_ERROR_BAD_DATA, "");
        }
    }
    /* A BVH that is cut just after a frame cannot be told from one whose count is off. */
    assert_int_equal(warning_count, 2);
    expect_warning("\"Frames:\" says 3, but there are 1; the file may be truncated");
    expect_warning("\"Frames:\" says 3, but there are 2; the file may be truncated");
}

static void inconsistent_gltf_names_the_place_and_the_cause(void **state) {
    (void)state;
    const char *body = add_character();
    add_floats("SCALAR", 1, 0.5f);
    add_floats("SCALAR", 0, NAN);
    add_floats("SCALAR", -1, 0);
    add_bytes("SCALAR", 0, 1, 3);
    const fault faults[] = {
        {"'scene':0,", "'scene':0", "line 4, column 17: bad JSON"},
        {"'asset'", "'other'", "this JSON is not glTF"},
        {"'children':[2]", "'children':[9]",
         "nodes[1].children[0]: refers to nodes[9], but the file has only 6"},
        {"'children':[4,5]", "'children':[4,5,0]", "nodes[0]: this node is its own ancestor"},
        {"'children':[4,5]", "'children':[4,1]", "nodes[1] is already a child of nodes[0]"},
        {"'children':[2]", "'children':2", "nodes[1].children: expected an array"},
        {"'mesh':1", "'mesh':-1", "nodes[4].mesh: expected a whole number"},
        {"[0,0.5,0]", "[0,0.5]", "nodes[2].translation: expected 3 numbers, found 2"},
        {"[0,0.5,0]", "[0,1e99,0]", "nodes[2].translation[1]: expected a number that fits"},
        {"'name':'hat'", "'name':7", "nodes[4].name: expected a string"},
        {"'joints':[1,2]", "'joints':[1,2,5]", "2 matrices are too few for 3 joints"},
        {"'joints':[1,2]", "'joints':[1]", "JOINTS_0: vertex 0 follows joint 1, but its skin has"},
        {"'joints':[1,2]", "'joints':[]", "skins[0].joints: a skin needs at least one joint"},
        {",'WEIGHTS_0':2", "", "attributes: \"WEIGHTS_0\" is missing"},
        {"'indices':8", "'indices':12", "indices: index 2 is 3, but there are only 3 vertices"},
        {"'indices':8", "'indices':5", "indices must be unsigned integers"},
        {"{'POSITION':4}", "{'POSITION':6}", "POSITION: it has 2 elements, but POSITION has 3"},
        {"'skin':0", "'skin':0,'weights':[0,0]", "nodes[3].weights: 2 weights for 1 morph"},
        {"'input':5", "'input':9", "samplers[0]: key 1 is at 0.5 s, before key 0 at 1 s"},
        {"'input':5", "'input':10", "accessors[10]: element 1 is not a finite number"},
        {"'input':5", "'input':11", "key 0 is at -1 s"},
        {"'output':6", "'output':0", "2 key times need 2 values, but the output has 3"},
        {"'output':6", "'output':7", "accessors[7] holds VEC4, but VEC3 is needed here"},
        {"'output':6", "'output':6,'interpolation':'BEZIER'", "CUBICSPLINE; found \"BEZIER\""},
        {"'sampler':1", "'sampler':3", "channels[1]: it uses samplers[3]"},
        {"'node':2,'path':'rotation'", "'node':1,'path':'translation'",
         "already animates the translation of nodes[1]"},
        {"'count':3", "'count':4000000000", "accessors[0]: its 4000000000 elements end at byte"},
        {"'count':3", "'count':0", "accessors[0]: its count is 0"},
        {"5126", "5124", "componentType 5124 is unknown"},
        {"'byteOffset':0", "'byteOffset':4294967290", "bufferViews[0]: it ends at byte 4294967326"},
        {"'byteOffset':0", "'byteOffset':0,'byteStride':8", "8 does not suit elements of 12"},
        {"[{'byteLength':", "[{'byteLength':9", "buffers[0]: byteLength is 9"},
        {"base64,", "base64,*", "buffers[0].uri: character 0 of the data is not base64"},
        {"'count':3",
         "'count':3,'sparse':{'count':3,'values':{'bufferView':0},"
         "'indices':{'bufferView':13,'componentType':5121}}",
         "sparse.indices: index 2 is 3, but there are only 3"},
    };
    expect_faults(gltf_text(body, NULL), faults, COUNT(faults), SINEW_ERROR_BAD_DATA);
}

static void inconsistent_bvh_names_the_line(void **state) {
    (void)state;
    const fault faults[] = {
        {"0 0.5 0", "0,0.5,0", "line 8: expected a number of OFFSET, found \"0,0.5,0\"; in BVH, a"},
        {"0 0.5 0", "0, 1, 0", "found \"0,\"; in BVH, a comma can only be a decimal mark"},
        {"0 1 1 90", "0 1 1,250 90",
         "line 20: the comma in \"1,250\" may mark decimals or thousands"},
        {"Frames: 3", "Frames: 3,000", "line 17: expected the number of frames"},
        {"0 0.5 0", "0 1e39 0", "line 8: expected a number"},
        {"3 Zrotation", "3 Wrotation", "line 9: expected a channel such as"},
        {"CHANNELS 3", "CHANNELS 2", "line 9: expected JOINT, End Site or \"}\", found \"Yrot"},
        {"CHANNELS 3", "CHANNELS 99999", "line 9: expected 0 to 9 CHANNELS"},
        {"}\nMOTION", "MOTION", "line 15: expected JOINT"},
        {"\n0 1 2 90 90 0 -90 0 0\n", "",
         "line 20: the file ends after 2 of its 3 frames; it is truncated, or else \"Frames:\" is "
         "wrong"},
        {"Frames: 3", "Frames: -3", "line 17: expected the number of frames"},
        {"Time: 0.5", "Time: 0", "line 18: expected a Frame Time above 0"},
        {"0 1 1 90", "0 1 90", "line 20: a frame of 8 numbers, but the joints have 9 channels"},
        {"0 0\n0 1 2", "0\n0 0 1 2", "line 20: a frame of 8 numbers"},
        {"0 1 1 90", "0 1 nan 90", "line 20: expected a number, found \"nan\""},
    };
    expect_faults(two_joint_bvh, faults, COUNT(faults), SINEW_ERROR_BAD_DATA);
}

static void unsupported_files_say_what_to_do(void **state) {
    (void)state;
    const char *body = add_character();
    const fault faults[] = {
        {"'2.0'", "'1.0'", "asset.version: this is glTF \"1.0\""},
        {"'scene':0", "'extensionsRequired':['KHR_texture_transform','ACME_bones']",
         "extensionsRequired[1]: sinew does not support \"ACME_bones\""},
        {"{", "version https://git-lfs", "git lfs pull"},
    };
    expect_faults(gltf_text(body, NULL), faults, COUNT(faults), SINEW_ERROR_UNSUPPORTED);
    blob old = glb_of(body);
    old.bytes[4] = 1;
    expect_error(try_load(old), SINEW_ERROR_UNSUPPORTED, "byte 4: GLB version 1");
    expect_error(try_load(blob_of("hello")), SINEW_ERROR_BAD_DATA, "unknown format");
}

static void a_small_file_cannot_ask_for_much_memory(void **state) {
    (void)state;
    add_accessor_json("{'componentType':5126,'count':100000000,'type':'VEC3'}");
    add_accessor_json("{'componentType':5126,'count':1000,'type':'VEC3'}");
    const char *body = "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':"
                       "{'POSITION':0}}]}]";
    expect_error(try_load(glb_of(body)), SINEW_ERROR_LIMIT, "accessors[0]: the file unpacks to");

    blob modest = glb_of(replaced(body, "'POSITION':0", "'POSITION':1"));
    expect_ok(try_load(modest));
    options.memory_limit = 10000;
    expect_error(try_load(modest), SINEW_ERROR_LIMIT, "raise memory_limit");
}

static void damaged_bytes_give_a_model_or_a_message(void **state) {
    (void)state;
    blob files[] = {glb_of(add_character()), blob_of(two_joint_bvh)};
    uint32_t random = 1, refused = 0;
    for (uint32_t round = 0; round < 3000; round++) {
        blob file = files[round % 2];
        random = random * 1664525 + 1013904223;
        uint8_t *byte = &file.bytes[(random >> 8) % file.size], before = *byte;
        *byte = (uint8_t)(round % 4 < 2 ? '0' + (random >> 24) % 10 : random >> 24);
        refused += try_load(file) != SINEW_OK;
        *byte = before;
    }
    assert_in_range(refused, 1000, 2900);
}

static void wrong_calls_are_refused(void **state) {
    (void)state;
    const sinew_load_options wrong[] = {{.scale = -1},
                                        {.scale = NAN},
                                        {.tolerance = -1},
                                        {.up = SINEW_AXIS_X, .forward = SINEW_AXIS_MINUS_X},
                                        {.reserved = {1}}};
    for (uint32_t i = 0; i < COUNT(wrong); i++) {
        options = wrong[i];
        expect_error(try_load(blob_of(two_joint_bvh)), SINEW_ERROR_INVALID_ARGUMENT, "");
    }
    sinew_model *model = NULL;
    assert_int_equal(sinew_load(NULL, NULL, &model, NULL), SINEW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(sinew_load("a", NULL, NULL, NULL), SINEW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(sinew_save_glb(NULL, "a", NULL, NULL), SINEW_ERROR_INVALID_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_truncation_is_refused),
        FIXTURE_TEST(inconsistent_gltf_names_the_place_and_the_cause),
        FIXTURE_TEST(inconsistent_bvh_names_the_line),
        FIXTURE_TEST(unsupported_files_say_what_to_do),
        FIXTURE_TEST(a_small_file_cannot_ask_for_much_memory),
        FIXTURE_TEST(damaged_bytes_give_a_model_or_a_message),
        FIXTURE_TEST(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
