#include "rewind.h"

enum { MOST_KEPT = 32 };

static struct {
    sinew_save *saves[MOST_KEPT];
    sinew_world *worlds[MOST_KEPT];
    uint32_t save_count, world_count;
} kept;

int rewind_close(void **state) {
    while (kept.world_count) sinew_world_destroy(kept.worlds[--kept.world_count]);
    while (kept.save_count) sinew_save_destroy(kept.saves[--kept.save_count]);
    return stage_close(state);
}

const char duel[] = PARAMS
    "lods: [{}, {without: [head]}], "
    "clips: {walk: {loop: true, root_motion: true, notifies: [{name: step, time: 0.2}, "
    "    {name: dust, time: 0.25, chance: 0.5}]}, "
    "  arc: {root_motion: true, warps: [{target: foe}]}, ramp: {loop: true}}, "
    "montages: {slash: {slot: body, segments: [arc], blend_in: 0.4, "
    "  sections: [{name: rise, time: 0}, {name: fall, time: 0.6}], "
    "  notifies: [{name: blade, time: 0.1, duration: 0.15}, {name: whoosh, time: 0.22}]}}, "
    "root: {type: inertial, input: {type: blend, alpha: w, inputs: [" SLOT(MACHINE(
        "states: {idle: {type: random, clips: [ramp06, ramp08, fast]}, rest: @x3, "
        "  move: {type: blend, name: legs, alpha: v, inputs: [@walk, @ramp]}}, "
        "transitions: [{from: idle, to: move, when: go, duration: 0.5}, "
        "  {from: move, to: idle, when: hit, duration: 0.3, inertial: true}]")) ", "
                                                                                "  {type: "
                                                                                "snapshot, pose: "
                                                                                "held}]}}";

void give_orders(uint32_t tick) {
    set("v", (float)(tick % 16) / 32);
    set("w", 0.25f);
    if (tick == 40) expect_ok(sinew_character_snapshot(hero, "held", NULL, &last_error));
    if (tick == 85) trigger("go");
    if (tick == 88) aim_at("foe", 2, 0, 1, 30);
    if (tick == 89) perform("slash", NULL);
    if (tick == 100) trigger("hit");
    if (tick % 7 == 0) expect_ok(sinew_character_apply_motion(hero, NULL, &last_error));
}

void run_ticks(uint32_t from, uint32_t to, digest *out) {
    for (uint32_t tick = from; tick < to; tick++) {
        give_orders(tick);
        expect_ok(sinew_character_step(hero, TICK, &last_error));
        digest own = digest_of(hero);
        if (out) out[tick - from] = own;
    }
}

sinew_save *new_save(void) {
    assert_true(kept.save_count < MOST_KEPT);
    expect_ok(sinew_save_create(&stage.allocator, &kept.saves[kept.save_count], &last_error));
    return kept.saves[kept.save_count++];
}

sinew_save *save_hero(uint32_t flags) {
    sinew_save *save = new_save();
    expect_ok(sinew_character_save(hero, save, flags, &last_error));
    return save;
}

sinew_world *new_world(void) {
    assert_true(kept.world_count < MOST_KEPT);
    expect_ok(sinew_world_create(&(sinew_world_desc){.allocator = &stage.allocator},
                                 &kept.worlds[kept.world_count], &last_error));
    return kept.worlds[kept.world_count++];
}

sinew_character character_in(sinew_world *world, sinew_character_desc desc) {
    sinew_character character;
    expect_ok(sinew_character_create(world, &desc, &character, &last_error));
    return character;
}

void restore(const sinew_save *save, uint32_t flags) {
    expect_ok(sinew_character_restore(hero, save, flags, &last_error));
}

void write_bytes(const sinew_save *save, saved_bytes *out) {
    out->size = sinew_save_size(save);
    expect_ok(sinew_save_write(save, out->bytes, sizeof out->bytes, &last_error));
}

void check_digests(const digest *got, const digest *want, uint32_t count, const char *file,
                   int line) {
    for (uint32_t i = 0; i < count; i++) {
        if (memcmp(&got[i], &want[i], sizeof *got) == 0) continue;
        print_error("frame %u of %u has other %s\n", i + 1, count,
                    digest_difference(got[i], want[i]));
        _fail(file, line);
    }
}
