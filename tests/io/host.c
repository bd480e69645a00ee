/* Living in a host: its locale, floating-point mode and callbacks. */
#include "fixture.h"

#include <fenv.h>
#include <locale.h>
#include <string.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum { OUTPUTS = 5 };

/* The packs of a glTF and a BVH, exports and the schema, with a denormal and some inexact
 * arithmetic. */
static void make_outputs(const char *body, blob outputs[OUTPUTS]) {
    options.exact = false;
    options.scale = 0.3f;
    options.up = SINEW_AXIS_Z;
    const sinew_model *model = load_gltf(replaced(body, "[0,0.5,0]", "[1e-39,0.1,0.7]"));
    outputs[0] = pack_of(model);
    outputs[1] = pack_of(load(blob_of(replaced(two_joint_bvh, "0 0.5 0", "1e-39 0.1 0.7"))));
    outputs[2] = export_of(model);
    void *bvh;
    char *schema;
    size_t size;
    expect_ok(sinew_export_bvh(sinew_model_mesh(model), sinew_model_clip(model, 0), NULL, &bvh,
                               &size, &last_error));
    expect_ok(sinew_graph_schema(NULL, NULL, &schema, &last_error));
    outputs[3] = (blob){memcpy(scratch(size), bvh, size), size};
    outputs[4] = blob_of(schema);
    sinew_free(NULL, bvh);
    sinew_free(NULL, schema);
}

static void expect_same_outputs(const blob a[OUTPUTS], const blob b[OUTPUTS]) {
    for (int i = 0; i < OUTPUTS; i++) {
        assert_int_equal(a[i].size, b[i].size);
        assert_memory_equal(a[i].bytes, b[i].bytes, a[i].size);
    }
}

static void a_decimal_comma_changes_nothing(void **state) {
    (void)state;
    const char *body = add_character();
    blob plain[OUTPUTS], local[OUTPUTS];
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
    blob plain[OUTPUTS], odd[OUTPUTS];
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
        FIXTURE_TEST(a_decimal_comma_changes_nothing),
        FIXTURE_TEST(the_hosts_float_mode_changes_nothing_and_is_kept),
        FIXTURE_TEST(progress_rises_to_one_and_can_cancel_at_any_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
