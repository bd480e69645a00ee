/* Recordings of a character's inputs, with every call among the seeds. */
#include "run.h"

#include "rewind.h"

#define ERROR (&last_error)

static void steer(void) {
    set("v", 0.25f);
    trigger("go");
    expect_ok(sinew_character_place(hero, sinew_transform_identity(), true, ERROR));
    step(TICK);
    play("rest", 0.2);
    seek(0.1);
    expect_ok(sinew_character_set_rate(hero, -1.5f, ERROR));
    expect_ok(sinew_character_pause(hero, false, ERROR));
    expect_ok(sinew_character_override(hero, &(sinew_override){"walk", .with = "x2"}, 1, ERROR));
    expect_ok(sinew_character_snapshot(hero, "held", NULL, ERROR));
}

static void perform_montages(void) {
    sinew_montage first = perform("turn", OPTIONS(.loop = true, .root_motion = true));
    sinew_montage slash = perform("slash", NULL);
    aim_at("foe", 1, 0, 2, 30);
    expect_ok(sinew_montage_follow(first, slash, ERROR));
    step(0.15);
    expect_ok(sinew_montage_jump(slash, "fall", ERROR));
    expect_ok(sinew_montage_link(slash, "fall", "rise", ERROR));
    expect_ok(sinew_montage_seek(slash, 0.2, ERROR));
    expect_ok(sinew_montage_set_rate(slash, 2, ERROR));
    expect_ok(sinew_montage_pause(slash, false, ERROR));
    step(TICK);
    stop(slash, 0.1);
    take_motion();
    expect_ok(sinew_character_apply_motion(hero, NULL, ERROR));
    expect_ok(sinew_character_clear_warp_target(hero, "foe", ERROR));
    set_motion_mode(SINEW_MOTION_MONTAGES);
}

static void change_detail(void) {
    expect_ok(sinew_character_set_lod(hero, 1, ERROR));
    expect_ok(sinew_character_pin_bone(hero, "head", true, ERROR));
    expect_ok(sinew_character_set_pacing(hero, &(sinew_pacing){2, .interpolate = true}, ERROR));
    expect_ok(sinew_character_override_morph(hero, "smile", 0.5f, ERROR));
    step(TICK);
    expect_ok(sinew_character_set_visible(hero, false, ERROR));
    expect_ok(sinew_character_enable_post_process(hero, false, ERROR));
    expect_ok(sinew_character_refresh(hero, 0.1, ERROR));
    expect_ok(sinew_character_evaluate(hero, ERROR));
    expect_ok(sinew_character_reset(hero, ERROR));
}

static void edit_and_roll_back(void) {
    reload(graph_of("root: " SLOT("@ramp")));
    step(TICK);
    restore(save_hero(SINEW_SAVE_WITHOUT_POSES), SINEW_RESTORE_KEEP_DETAIL);
}

void fuzz_begin(void) {
    static void (*const games[])(void) = {steer, perform_montages, change_detail,
                                          edit_and_roll_back};
    static char text[1 << 15];
    const sinew_graph *graph = fuzz_begin_running();
    for (uint32_t i = 0; i < COUNT(games); i++) {
        hero = character_of(graph);
        expect_ok(sinew_character_record(hero, true, ERROR));
        games[i]();
        steps(2, TICK);
        size_t length = sinew_character_recording(hero, text, sizeof text);
        fuzz_require(length < sizeof text);
        fuzz_seed(text, length);
    }
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    return fuzz_run_script(bytes, size);
}
