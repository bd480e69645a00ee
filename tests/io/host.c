/* Living in a host: its allocator, locale, floating-point mode and callbacks. */
#include "fixture.h"

#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

typedef struct heap {
    int live, until_failure;
} heap;

static void *allocate(size_t size, size_t alignment, void *user) {
    heap *h = user;
    if (h->until_failure-- == 0) return NULL;
    h->live++;
    return allocate_aligned(size, alignment);
}

static void release(void *memory, void *user) {
    ((heap *)user)->live -= memory != NULL;
    free_aligned(memory);
}

/* Loads a model, binds another file's clips to it and exports the result. */
static sinew_result use_everything(const char *model_path, const char *clips_path) {
    sinew_model *model = NULL, *bound = NULL;
    void *bytes = NULL;
    size_t size = 0;
    sinew_export_options how = {.allocator = options.allocator};
    sinew_result result = sinew_load(model_path, &options, &model, &last_error);
    if (!result) result = sinew_load_clips(model, clips_path, &options, &bound, &last_error);
    if (!result) result = sinew_export_glb(bound, &how, &bytes, &size, &last_error);
    sinew_free(options.allocator, bytes);
    sinew_model_release(bound);
    sinew_model_release(model);
    return result;
}

static void each_failed_allocation_is_an_error_with_no_leak(void **state) {
    (void)state;
    const char *body = add_character();
    write_file("a.bin", gltf_buffer());
    const char *gltf = write_file("a.gltf", blob_of(gltf_text(body, "a.bin")));
    const char *paths[][2] = {
        {gltf, write_file("a.bvh", blob_of(replaced(two_joint_bvh, "head", "x:head")))},
        {write_file("a.sinew", pack_of(load_path(gltf))), gltf}};
    heap h;
    options.allocator = &(sinew_allocator){allocate, release, &h};
    options.exact = false;
    for (uint32_t i = 0; i < COUNT(paths); i++) {
        for (int turn = 0;; turn++) {
            h = (heap){.until_failure = turn};
            sinew_result result = use_everything(paths[i][0], paths[i][1]);
            assert_int_equal(h.live, 0);
            if (h.until_failure >= 0) {
                expect_ok(result);
                assert_true(turn > 50);
                break;
            }
            expect_error(result, SINEW_ERROR_OUT_OF_MEMORY, "memory");
        }
    }
}

static sinew_result use_graphs(const char *path, const char *pack_path) {
    sinew_graph_options how = {.load = &options};
    sinew_graph *graph = NULL, *packed = NULL;
    sinew_result result = sinew_load_graph(path, &how, &graph, &last_error);
    if (!result) result = sinew_load_graph(pack_path, &how, &packed, &last_error);
    sinew_graph_release(graph);
    sinew_graph_release(packed);
    return result;
}

static void the_same_holds_for_graphs(void **state) {
    (void)state;
    write_file("a.glb", glb_of(add_character()));
    write_file("a.bvh", blob_of(two_joint_bvh));
    const char *path = write_file(
        "a.json", blob_of("{\"sinew\": 1, \"model\": \"a.glb\", \"clips\": {\"a\": {\"file\": "
                          "\"a.bvh\"}}, \"root\": {\"type\": \"clip\", \"clip\": \"a\"}}"));
    sinew_graph *graph;
    sinew_model *model;
    expect_ok(sinew_load_graph(path, NULL, &graph, &last_error));
    expect_ok(sinew_graph_to_model(graph, &model, &last_error));
    sinew_graph_release(graph);
    const char *pack_path = write_file("a.sinew", pack_of(keep(model)));

    heap h = {.until_failure = -1};
    options.allocator = &(sinew_allocator){allocate, release, &h};
    options.exact = false;
    expect_ok(use_graphs(path, pack_path));
    assert_true(h.until_failure < -50);
    for (int turn = -h.until_failure - 2; turn >= 0; turn--) {
        h = (heap){.until_failure = turn};
        expect_error(use_graphs(path, pack_path), SINEW_ERROR_OUT_OF_MEMORY, "memory");
        assert_int_equal(h.live, 0);
    }
}

/* The packs of a glTF and a BVH, and an export, with a denormal and some inexact arithmetic. */
static void make_outputs(const char *body, blob outputs[3]) {
    options.exact = false;
    options.scale = 0.3f;
    options.up = SINEW_AXIS_Z;
    const sinew_model *model = load_gltf(replaced(body, "[0,0.5,0]", "[1e-39,0.1,0.7]"));
    outputs[0] = pack_of(model);
    outputs[1] = pack_of(load(blob_of(replaced(two_joint_bvh, "0 0.5 0", "1e-39 0.1 0.7"))));
    outputs[2] = export_of(model);
}

static void expect_same_outputs(const blob a[3], const blob b[3]) {
    for (int i = 0; i < 3; i++) {
        assert_int_equal(a[i].size, b[i].size);
        assert_memory_equal(a[i].bytes, b[i].bytes, a[i].size);
    }
}

static void a_decimal_comma_changes_nothing(void **state) {
    (void)state;
    const char *body = add_character();
    blob plain[3], local[3];
    make_outputs(body, plain);
    if (!use_decimal_comma()) skip();
    make_outputs(body, local);
    const char *half = text_of("%.1f", 0.5);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(half, "0,5");
    expect_same_outputs(plain, local);
}

static void flush_denormals(void) {
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

static bool rounds_up(void) {
    volatile float one = 1, tiny = 1e-20f;
    return one + tiny > 1;
}

static bool note_rounding(float done, void *always_up) {
    (void)done;
    *(bool *)always_up &= rounds_up();
    return true;
}

static void the_hosts_float_mode_changes_nothing_and_is_kept(void **state) {
    (void)state;
    const char *body = add_character();
    blob plain[3], odd[3];
    make_outputs(body, plain);
    bool always_up = true;
    options.progress = note_rounding;
    options.user = &always_up;
    fenv_t usual;
    fegetenv(&usual);
    fesetround(FE_UPWARD);
    flush_denormals();
    make_outputs(body, odd);
    always_up &= rounds_up();
    fesetenv(&usual);
    assert_true(always_up);
    expect_same_outputs(plain, odd);
}

typedef struct watcher {
    float done;
    int calls, cancel_at;
} watcher;

static bool watch(float done, void *user) {
    watcher *w = user;
    assert_true(done >= w->done && done <= 1);
    w->done = done;
    return ++w->calls != w->cancel_at;
}

static void progress_rises_to_one_and_can_cancel_at_any_call(void **state) {
    (void)state;
    blob file = glb_of(replaced(add_character(), "'animations':[",
                                "'animations':[{'samplers':[{'input':5,'output':6}],'channels':"
                                "[{'sampler':0,'target':{'node':2,'path':'translation'}}]},"));
    watcher w = {0};
    options = (sinew_load_options){.progress = watch, .user = &w, .tolerance = 0.01f};
    expect_near(sinew_clip_get_info(sinew_model_clip(load(file), 1)).tolerance, 0.01f, 0);
    expect_near(w.done, 1, 0);
    assert_true(w.calls >= 3);
    for (int call = w.calls; call > 0; call--) {
        w = (watcher){.cancel_at = call};
        expect_error(try_load(file), SINEW_ERROR_CANCELLED, "cancelled");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_failed_allocation_is_an_error_with_no_leak),
        FIXTURE_TEST(the_same_holds_for_graphs),
        FIXTURE_TEST(a_decimal_comma_changes_nothing),
        FIXTURE_TEST(the_hosts_float_mode_changes_nothing_and_is_kept),
        FIXTURE_TEST(progress_rises_to_one_and_can_cancel_at_any_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
