/* Mapping files, and retargeting as files and graphs are loaded. */
#define _POSIX_C_SOURCE 200809L

#include "rigs.h"
#include "tally.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In the text, ' stands for ". */
static blob json(const char *text) {
    blob file = blob_of(text_of("%s", text));
    for (size_t i = 0; i < file.size; i++) {
        if (file.bytes[i] == '\'') file.bytes[i] = '"';
    }
    return file;
}

static sinew_result try_map(const sinew_model *model, const char *text, sinew_model **out) {
    blob file = json(text);
    return sinew_load_mapping_memory(model, file.bytes, file.size, "map.json", &options, out,
                                     &last_error);
}

static const sinew_model *mapped(const sinew_model *model, const char *text) {
    sinew_model *out;
    expect_ok(try_map(model, text, &out));
    return keep(out);
}

static const char *human(const sinew_model *model, sinew_human_bone bone) {
    const sinew_mesh *mesh = sinew_model_mesh(model);
    const char *name = sinew_mesh_get_bone(mesh, sinew_mesh_avatar(mesh)->human_bones[bone]).name;
    return name ? name : "none";
}

static void listed_bones_override_the_guess(void **state) {
    (void)state;
    rig r = rig_of(&schemes[CMU], (style){0});
    const sinew_model *model = mapped(
        dancing(&r, 2),
        "{'bones': {'Neck': 'Neck1', 'leftToes': null, // A comment.\n 'chest': 'Spine1',}}");
    assert_string_equal(human(model, SINEW_HUMAN_NECK), "Neck1");
    assert_string_equal(human(model, SINEW_HUMAN_TOES), "none");
    assert_string_equal(human(model, SINEW_HUMAN_CHEST), "Spine1");
    assert_string_equal(human(model, SINEW_HUMAN_UPPER_CHEST), "none");
    assert_string_equal(human(model, SINEW_HUMAN_TOES + SINEW_HUMAN_RIGHT), "RightToeBase");
    assert_int_equal(sinew_model_clip_count(model), 1);
    assert_false(sinew_mesh_avatar(sinew_model_mesh(model))->t_pose);

    model = load(pack_of(mapped(model, "{'bones': {'leftToes': 'LeftToeBase'}, 't_pose': true}")));
    assert_string_equal(human(model, SINEW_HUMAN_NECK), "Neck1");
    assert_string_equal(human(model, SINEW_HUMAN_TOES), "LeftToeBase");
    assert_true(sinew_mesh_avatar(sinew_model_mesh(model))->t_pose);
}

static void expressions_drive_every_morph_of_a_name(void **state) {
    (void)state;
    rig r = rig_of(&schemes[LEAST], (style){.face = true});
    const sinew_model *model =
        mapped(r.model, "{'expressions': {'Joy': {'smile': 1}, 'wink': {'Blink': 1}}}");
    const sinew_mesh *mesh = sinew_model_mesh(
        mapped(model, "{'expressions': {'happy': {'smile': 0.5, 'Blink': 0.25}}}"));
    assert_int_equal(sinew_mesh_avatar(mesh)->expression_count, 2);
    sinew_pose *pose = pose_of(mesh);
    float weights[3];
    expect_ok(sinew_pose_set_curve(pose, sinew_mesh_find_curve(mesh, "expression.happy"), 0.8f,
                                   &last_error));
    sinew_pose_morph_weights(pose, weights);
    expect_vec3(((sinew_vec3){weights[0], weights[1], weights[2]}), 0.4, 0.2, 0.4, 1e-6);
}

static void bad_mappings_name_the_place_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"{'bones': {", "line 1, column 11: bad JSON"},
        {"[]", "a mapping is one JSON object"},
        {"{'hips': 'Hips'}", "unknown key \"hips\""},
        {"{'bones': []}", "bones: expected an object"},
        {"{'bones': {'leftArm': 'Spine'}}", "bones: \"leftArm\" is no human bone"},
        {"{'bones': {'hips': 3}}", "bones.hips: expected a bone's name or null"},
        {"{'bones': {'hips': 'Hisp'}}",
         "bones.hips: no bone named \"Hisp\". Did you mean \"Hips\"?"},
        {"{'bones': {'hips': ''}}", "bones.hips: no bone named \"\""},
        {"{'bones': {'head': 'Head', 'neck': 'Head'}}", "bones.neck: \"Head\" is head already"},
        {"{'bones': {'neck': 'Head', 'leftHand': null}}",
         "bones: a humanoid also needs head, leftHand"},
        {"{'expressions': 1}", "expressions: expected an object"},
        {"{'expressions': {'aa': 'smile'}}", "expressions.aa: expected"},
        {"{'expressions': {'aa': {'smile': '1'}}}", "expressions.aa.smile: expected a weight"},
        {"{'expressions': {'aa': {'smile': 1e30}}}", "expressions.aa.smile: expected a weight"},
        {"{'expressions': {'aa': {'grin': 1}}}",
         "expressions.aa: no morph named \"grin\"; the model has \"smile\""},
        {"{'t_pose': 1}", "t_pose: expected true or false"}};
    rig r = rig_of(&schemes[LEAST], (style){.face = true});
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        sinew_model *model;
        sinew_result result = try_map(r.model, cases[i][0], &model);
        assert_true(result && !model);
        expect_error(result, result, text_of("map.json: %s", cases[i][1]));
    }
}

static void a_printed_mapping_reads_back(void **state) {
    (void)state;
    scheme odd = schemes[UNNAMED];
    odd.sides[0] = "\"\\\x1b\xc3\xa9";
    rig r = rig_of(&odd, (style){0});
    char *text;
    expect_ok(sinew_export_mapping(r.mesh, NULL, &text, &last_error));
    assert_null(strchr(text, '\x1b'));
    const sinew_model *model = mapped(r.model, text);
    sinew_free(NULL, text);
    assert_memory_equal(sinew_mesh_avatar(sinew_model_mesh(model))->human_bones, r.bones,
                        sizeof r.bones);

    expect_ok(sinew_export_mapping(sinew_model_mesh(load(blob_of(two_joint_bvh))), NULL, &text,
                                   &last_error));
    assert_non_null(strstr(text, "\"leftHand\": null, // required\n"));
    assert_non_null(strstr(text, "\"leftToes\": null,\n"));
    sinew_free(NULL, text);
}

/* Its limbs are named for the wrong sides, which only a mapping can put right. */
#define CROSSED_MAP                                                                         \
    "{'bones': {'leftUpperArm': 'UpperArm.R', 'leftLowerArm': 'LowerArm.R', 'leftHand': "   \
    "'Hand.R', 'rightUpperArm': 'UpperArm.L', 'rightLowerArm': 'LowerArm.L', 'rightHand': " \
    "'Hand.L', 'leftUpperLeg': 'UpperLeg.R', 'leftLowerLeg': 'LowerLeg.R', 'leftFoot': "    \
    "'Foot.R', 'rightUpperLeg': 'UpperLeg.L', 'rightLowerLeg': 'LowerLeg.L', 'rightFoot': " \
    "'Foot.L'}}"

static rig crossed(void) {
    scheme names = schemes[LEAST];
    names.sides[0] = "R";
    names.sides[1] = "L";
    return rig_of(&names, (style){.arm_drop = 30});
}

static void expect_dance(const rig *dancer, const rig *r, const sinew_mesh *mesh,
                         const sinew_clip *clip) {
    sinew_pose *want = pose_of(dancer->mesh), *got = pose_of(mesh);
    contort(dancer, want, 2);
    expect_ok(sinew_pose_sample(got, clip, 2 / 30.0, &last_error));
    expect_same_stance(dancer, want, r, got, 5e-3);
}

static void clips_are_retargeted_when_asked(void **state) {
    (void)state;
    rig a = rig_of(&schemes[CMU], (style){.size = 20}),
        b = rig_of(&schemes[UNREAL], (style){.odd_axes = true});
    const sinew_model *motion = dancing(&a, 4);
    const char *path = path_of("dance.bvh");
    expect_ok(sinew_save_bvh(a.mesh, sinew_model_clip(motion, 0), path, NULL, &last_error));
    sinew_model *model;
    expect_error(sinew_load_clips(b.model, path, &options, &model, &last_error),
                 SINEW_ERROR_MISMATCH, "retarget it");

    options.retarget = true;
    options.exact = false;
    options.hips = SINEW_HIPS_REST;
    expect_ok(sinew_load_clips(dancing(&b, 2), path, &options, &model, &last_error));
    const sinew_clip *clip = sinew_model_clip(keep(model), 1);
    assert_string_equal(sinew_clip_name(clip), "dance_2");
    assert_true(sinew_clip_get_info(clip).compressed);
    expect_dance(&a, &b, b.mesh, clip);
    expect_vec3(position_of(moment_of(model, 1, 0.05), "pelvis"), 0, 1, 0, 1e-3);

    expect_ok(sinew_bind_clips(b.model, motion, &options, &model, &last_error));
    expect_dance(&a, &b, b.mesh, sinew_model_clip(keep(model), 0));
    expect_error(sinew_bind_clips(b.model, a.model, &options, &model, &last_error),
                 SINEW_ERROR_NOT_FOUND, "no clips");

    const char *stick = write_file("stick.bvh", blob_of(two_joint_bvh));
    expect_error(sinew_load_clips(b.model, stick, &options, &model, &last_error),
                 SINEW_ERROR_MISMATCH, "stick.bvh: it is no humanoid");
    expect_error(sinew_load_clips(load_path(stick), path, &options, &model, &last_error),
                 SINEW_ERROR_MISMATCH, "dance.bvh: the model to play it on: it is no humanoid");
    expect_error(sinew_load_clips(b.model, stick, &options, &model, &last_error),
                 SINEW_ERROR_MISMATCH, "rightHand; if it is one, name its bones in a mapping file");
}

static void the_load_option_maps_the_file_that_is_read(void **state) {
    (void)state;
    rig a = crossed(), b = rig_of(&schemes[MIXAMO], (style){0});
    const char *path = write_file("crossed.glb", export_of(dancing(&a, 4)));
    options.mapping = write_file("crossed.json", json(CROSSED_MAP));
    assert_string_equal(human(load_path(path), SINEW_HUMAN_HAND), "Hand.R");
    sinew_model *model;
    expect_ok(sinew_load_clips(b.model, path, &options, &model, &last_error));
    expect_dance(&a, &b, b.mesh, sinew_model_clip(keep(model), 0));

    options.mapping = path_of("absent.json");
    sinew_result result = sinew_load(path, &options, &model, &last_error);
    assert_true(result && !model);
    expect_error(result, result, text_of("%s: %s: ", path, options.mapping));
}

static bool read_beside(const char *uri, const void **bytes, size_t *size, void *user) {
    (void)user;
    if (access(path_of(uri), R_OK)) return false;
    blob file = read_file(path_of(uri));
    *bytes = file.bytes;
    *size = file.size;
    return true;
}

static sinew_result try_graph(const char *text, sinew_graph **graph) {
    return sinew_load_graph(write_file("graph.json", json(text)),
                            &(sinew_graph_options){.load = &options}, graph, &last_error);
}

static void expect_graph_dance(const sinew_graph *graph, const char *name, const rig *dancer,
                               const rig *r) {
    sinew_graph_clip_info use;
    for (uint32_t i = 0;
         (use = sinew_graph_get_clip(graph, i)).name && strcmp(use.name, name) != 0;)
        i++;
    assert_non_null(use.name);
    expect_dance(dancer, r, sinew_model_mesh(sinew_graph_model(graph)), use.clip);
}

static void a_graph_maps_its_model_and_retargets_its_clips(void **state) {
    (void)state;
    rig hero = crossed(), cmu = rig_of(&schemes[CMU], (style){0});
    assert_int_equal(make_folder(path_of("sub")), 0);
    write_file("hero.sinew", pack_of(hero.model));
    write_file("sub/crossed.sinew", pack_of(dancing(&hero, 4)));
    write_file("sub/crossed.json", json(CROSSED_MAP));
    write_file("cmu.sinew", pack_of(dancing(&cmu, 4)));
    write_file("sub/linked.json",
               json("{'sinew': 1, 'clips': {'b': {'file': 'crossed.sinew', 'humanoid': "
                    "'crossed.json'}}, 'root': {'type': 'clip', 'clip': 'b'}}"));
    const char *text = "{'sinew': 1, 'model': 'hero.sinew', 'humanoid': 'sub/crossed.json', "
                       "'clips': {'a': {'file': 'cmu.sinew', 'retarget': true}}, 'graphs': {'in': "
                       "'sub/linked.json'}, "
                       "'root': {'type': 'blend', 'inputs': [{'type': 'clip', 'clip': 'a'}, "
                       "{'type': 'link', 'graph': 'in'}], 'alpha': 0.5}}";
    sinew_graph *graph;
    for (int from_host = 0; from_host < 2; from_host++) {
        options.read = from_host ? read_beside : NULL;
        expect_ok(try_graph(text, &graph));
        expect_graph_dance(graph, "a", &cmu, &hero);
        expect_graph_dance(graph, "in.b", &hero, &hero);
        sinew_model *packed;
        expect_ok(sinew_graph_to_model(graph, &packed, &last_error));
        sinew_graph_release(graph);
        expect_ok(sinew_load_graph(write_file("all.sinew", pack_of(keep(packed))), NULL, &graph,
                                   &last_error));
        assert_string_equal(human(sinew_graph_model(graph), SINEW_HUMAN_HAND), "Hand.R");
        sinew_graph_release(graph);
    }
    expect_error(try_graph(replaced(text, "sub/crossed.json", "no.json"), &graph),
                 SINEW_ERROR_NOT_FOUND, "graph.json: humanoid: no.json");
    expect_error(
        try_graph(replaced(text, "'retarget': true", "'humanoid': 'sub/crossed.json'"), &graph),
        SINEW_ERROR_NOT_FOUND, "clips.a.file: cmu.sinew: sub/crossed.json: bones.leftUpperArm");
    expect_error(try_graph(replaced(text, "'file': 'cmu.sinew', ", ""), &graph),
                 SINEW_ERROR_BAD_DATA, "clips.a: only a clip with a \"file\"");
}

static sinew_result use_everything(const char *path) {
    sinew_model *model = NULL, *both = NULL;
    void *bvh = NULL, *vrma = NULL;
    char *text = NULL;
    size_t size;
    sinew_export_options how = {.allocator = options.allocator};
    sinew_result result = sinew_load(path, &options, &model, &last_error);
    if (!result) result = sinew_load_clips(model, path, &options, &both, &last_error);
    const sinew_mesh *mesh = result ? NULL : sinew_model_mesh(both);
    if (!result)
        result = sinew_export_bvh(mesh, sinew_model_clip(both, 1), &how, &bvh, &size, &last_error);
    if (!result)
        result =
            sinew_export_vrma(mesh, sinew_model_clip(both, 1), &how, &vrma, &size, &last_error);
    if (!result) result = sinew_export_mapping(mesh, options.allocator, &text, &last_error);
    sinew_free(options.allocator, bvh);
    sinew_free(options.allocator, vrma);
    sinew_free(options.allocator, text);
    sinew_model_release(both);
    sinew_model_release(model);
    return result;
}

static void each_failed_allocation_is_an_error_with_no_leak(void **state) {
    (void)state;
    rig r = rig_of(&schemes[LEAST], (style){.face = true, .shoes = true});
    const char *path = write_file("a.sinew", pack_of(dancing(&r, 2)));
    options.mapping = write_file(
        "a.json", json("{'bones': {'head': 'Head'}, 'expressions': {'aa': {'smile': 1}}}"));
    options.warning = NULL;
    tally memory = {0};
    sinew_allocator allocator = tallying_allocator(&memory);
    options.allocator = &allocator;
    expect_ok(use_everything(path));
    assert_true(memory.allocations >= 100);
    for (long turn = memory.allocations; turn > 0; turn--) {
        memory = (tally){.fail_at = turn};
        expect_error(use_everything(path), SINEW_ERROR_OUT_OF_MEMORY, "memory");
        assert_int_equal(memory.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(listed_bones_override_the_guess),
        FIXTURE_TEST(expressions_drive_every_morph_of_a_name),
        FIXTURE_TEST(bad_mappings_name_the_place_and_the_cause),
        FIXTURE_TEST(a_printed_mapping_reads_back),
        FIXTURE_TEST(clips_are_retargeted_when_asked),
        FIXTURE_TEST(the_load_option_maps_the_file_that_is_read),
        FIXTURE_TEST(a_graph_maps_its_model_and_retargets_its_clips),
        FIXTURE_TEST(each_failed_allocation_is_an_error_with_no_leak)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
