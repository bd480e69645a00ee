/* FBX files in all their forms, sound and damaged, and sets of them as Mixamo gives. */
#include "fbx_files.h"

#include <stdlib.h>
#include <string.h>

static void every_form_gives_the_same_pack(void **state) {
    (void)state;
    add_fbx_character();
    blob want = pack_of(load_fbx());
    blob forms[] = {
        fbx_binary(7400, false), fbx_binary(7400, true), fbx_binary(7700, true),
        blob_of(replaced(fbx_text(), "; FBX 7.4.0 project file", "\xEF\xBB\xBF; mine\r"))};
    for (uint32_t i = 0; i < COUNT(forms); i++) {
        blob got = pack_of(load(forms[i]));
        assert_int_equal(got.size, want.size);
        assert_memory_equal(got.bytes, want.bytes, want.size);
    }
}

static void other_versions_are_refused_with_what_to_do(void **state) {
    (void)state;
    add_fbx_character();
    blob old[] = {fbx_binary(6100, false), blob_of("; FBX 6.1.0 project file\n}"),
                  blob_of(replaced(fbx_text(), "7400", "6100"))};
    for (uint32_t i = 0; i < COUNT(old); i++)
        expect_error(try_load(old[i]), SINEW_ERROR_UNSUPPORTED,
                     "this is FBX 6.1, but sinew reads only version 7; export it again");
    expect_error(try_load(fbx_binary(8000, false)), SINEW_ERROR_UNSUPPORTED, "FBX 8.0");
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    add_fbx_character();
    blob files[] = {fbx_binary(7400, true), fbx_binary(7500, false), blob_of(fbx_text())};
    files[2].size--; /* Its last line's end. */
    for (uint32_t i = 0; i < COUNT(files); i++) {
        for (size_t size = 21; size < files[i].size; size += size + 60 < files[i].size ? 3 : 1)
            expect_error(try_load((blob){files[i].bytes, size}), SINEW_ERROR_BAD_DATA, "truncated");
    }
}

static void faults_are_named_with_their_place(void **state) {
    (void)state;
    add_fbx_character();
    const char *const faults[][3] = {
        {"0,1,2,-4", "0,1,7,-4",
         "line 30: Geometry: polygon 0 of \"body\" uses point 7, but there are only 4"},
        {"a: 0,0,0,1,0,0", "a: 0,0,x,1,0,0", "line 31: Vertices: item 2 is not a number"},
        {"a: 0,0,0,1,0,0", "a: 0,-1.#IND,0,1,0,0", "Vertices: item 1 is not a finite number"},
        {"\"\",0,1,0", "\"\",0,nan,0", "line 13: P: value 6 is not a finite number"},
        {"1,1,0.25", "1,1", "joint \"hips\" has 3 Indexes for 2 Weights"},
        {"a: 0,46186158000", "a: 46186158000,0", "key 1 is at 0 s, before key 0 at 1 s"},
        {"a: 0,46186158000", "a: 0", "1 key times for 2 values"},
        {"C: \"OO\",1,0", "C: \"OO\",1,2", "the parents of \"hips\" form a loop"},
        {"\"\",100", "\"\",0", "UnitScaleFactor is 0; set scale"},
        {"Objects: {", "Objects: { }}", "line 10: expected \"Name:\""},
    };
    for (uint32_t i = 0; i < COUNT(faults); i++)
        expect_error(try_load(blob_of(replaced(fbx_text(), faults[i][0], faults[i][1]))),
                     SINEW_ERROR_BAD_DATA, faults[i][2]);
}

static void limits_hold_in_both_forms(void **state) {
    (void)state;
    int head = add_joint("head", "", add_joint("hips", "", 0));
    add_take("nod", 0, 2);
    animate(head, "Lcl Rotation", "X", {0, 0}, {1, 10}, {2, 0});
    const struct {
        sinew_load_options enough, too_low;
        const char *message;
    } cases[] = {
        {{.bone_limit = 2}, {.bone_limit = 1}, "more bones than the limit of 1 "},
        {{.key_limit = 3},
         {.key_limit = 2},
         "a curve has 3 keys, which is more than the limit of 2 "},
        {{.duration_limit = 2}, {.duration_limit = 1.5}, "clip \"nod\" lasts 2 s, which is longer"},
        {{.depth_limit = 3}, {.depth_limit = 2}, "records are nested deeper than the limit of 2 "}};
    blob files[] = {fbx_binary(7400, true), blob_of(fbx_text())};
    for (uint32_t i = 0; i < 2 * COUNT(cases); i++) {
        options = cases[i / 2].enough;
        expect_ok(try_load(files[i % 2]));
        options = cases[i / 2].too_low;
        expect_error(try_load(files[i % 2]), SINEW_ERROR_LIMIT, cases[i / 2].message);
    }
}

static void damaged_bytes_give_a_model_or_a_message(void **state) {
    (void)state;
    add_fbx_character();
    blob files[] = {fbx_binary(7400, false), fbx_binary(7500, true), blob_of(fbx_text())};
    options.warning = NULL;
    options.memory_limit = 1 << 20;
    uint32_t random = 1, refused = 0;
    for (uint32_t round = 0; round < 1500; round++) {
        blob file = files[round % 3];
        random = random * 1664525 + 1013904223;
        uint8_t *byte = &file.bytes[(random >> 8) % file.size], before = *byte;
        *byte = (uint8_t)(round % 2 ? '0' + (random >> 24) % 10 : random >> 24);
        refused += try_load(file) != SINEW_OK;
        *byte = before;
    }
    assert_in_range(refused, 200, 1300);
}

typedef struct heap {
    int live, until_failure;
} heap;

static void *allocate(size_t size, size_t alignment, void *user) {
    heap *h = user;
    h->live += h->until_failure != 0;
    return h->until_failure-- ? aligned_alloc(alignment, (size / alignment + 1) * alignment) : NULL;
}

static void release(void *memory, void *user) {
    ((heap *)user)->live -= memory != NULL;
    free(memory);
}

static void each_failed_allocation_is_an_error_with_no_leak(void **state) {
    (void)state;
    add_fbx_character();
    blob file = fbx_binary(7400, true);
    heap h = {.until_failure = -1};
    options.allocator = &(sinew_allocator){allocate, release, &h};
    expect_ok(try_load(file));
    assert_true(h.until_failure < -50);
    for (int turn = -h.until_failure - 2; turn >= 0; turn--) {
        h = (heap){.until_failure = turn};
        expect_error(try_load(file), SINEW_ERROR_OUT_OF_MEMORY, "memory");
        assert_int_equal(h.live, 0);
    }
}

/* In centimetres, with an empty take first. The hips travel `distance` metres in a second. */
static const char *write_mixamo(const char *name, const char *prefix, bool skin, double distance) {
    begin_fbx(P("UnitScaleFactor", "1"));
    int hips = add_joint(text_of("%sHips", prefix), AT("0,100,0"), 0);
    int spine = add_joint(text_of("%sSpine", prefix), AT("0,50,0"), hips);
    add_joint(text_of("%sHead", prefix), AT("0,25,0"), spine);
    if (skin) {
        int square = add_square(add_object("Model", "Body", "Mesh", "", 0), "");
        add_cluster(add_object("Deformer", "", "Skin", "", square), hips, "0,1,2,3", "1,1,1,1",
                    100);
    }
    add_take("Take 001", 0, 3);
    add_curve_node(hips, "Lcl Rotation");
    add_take("mixamo.com", 0, 1);
    animate(hips, "Lcl Translation", "Z", {0, 0}, {1, distance * 100});
    animate(spine, "Lcl Rotation", "X", {0, 0}, {1, 90});
    return write_file(name, fbx_binary(7700, true));
}

static void mixamo_clips_are_named_after_their_files_and_fit_any_namespace(void **state) {
    (void)state;
    const sinew_model *model = load_path(write_mixamo("Y Bot.fbx", "mixamorig:", true, 0));
    const char *files[] = {"Walking", "Fast Run", "Jump"},
               *prefixes[] = {"mixamorig:", "mixamorig7:", ""};
    for (uint32_t i = 0; i < COUNT(files); i++) {
        sinew_model *more = NULL;
        const char *path = write_mixamo(text_of("%s.fbx", files[i]), prefixes[i], i == 2, i + 1);
        expect_ok(sinew_load_clips(model, path, &options, &more, &last_error));
        model = keep(more);
        assert_int_equal(sinew_model_clip_count(model), i + 2);
        assert_string_equal(sinew_clip_name(sinew_model_clip(model, i + 1)), files[i]);
        expect_vec3(position_of(moment_of(model, (int32_t)i + 1, 1), "mixamorig:Head"), 0, 1.5,
                    i + 1.25, 1e-5);
    }
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), "Y Bot");
    assert_int_equal(warning_count, 0);

    sinew_graph *graph = NULL;
    const char *text = "{\"sinew\": 1, \"model\": \"Y Bot.fbx\", \"clips\": {\"run\": {\"file\": "
                       "\"Fast Run.fbx\"}}, \"root\": {\"type\": \"clip\", \"clip\": \"run\"}}";
    expect_ok(sinew_load_graph(write_file("hero.json", blob_of(text)),
                               &(sinew_graph_options){.load = &options}, &graph, &last_error));
    sinew_graph_release(graph);
    assert_int_equal(warning_count, 0);
}

static void namespaces_that_tell_bones_apart_are_not_ignored(void **state) {
    (void)state;
    const sinew_model *model = load_path(write_mixamo("hero.fbx", "", false, 0));
    begin_fbx("");
    add_take("duel", 0, 1);
    animate(add_joint("left:Hips", "", 0), "Lcl Translation", "X", {0, 0}, {1, 1});
    animate(add_joint("right:Hips", "", 0), "Lcl Translation", "X", {0, 0}, {1, 1});
    sinew_model *bound = NULL;
    expect_error(sinew_load_clips(model, write_file("duel.fbx", blob_of(fbx_text())), &options,
                                  &bound, &last_error),
                 SINEW_ERROR_MISMATCH, "no track matches");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FBX_TEST(every_form_gives_the_same_pack),
        FBX_TEST(other_versions_are_refused_with_what_to_do),
        FBX_TEST(every_truncation_is_refused),
        FBX_TEST(faults_are_named_with_their_place),
        FBX_TEST(limits_hold_in_both_forms),
        FBX_TEST(damaged_bytes_give_a_model_or_a_message),
        FBX_TEST(each_failed_allocation_is_an_error_with_no_leak),
        FBX_TEST(mixamo_clips_are_named_after_their_files_and_fit_any_namespace),
        FBX_TEST(namespaces_that_tell_bones_apart_are_not_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
