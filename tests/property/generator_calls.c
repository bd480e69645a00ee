/* Random calls on a character with an eventful graph. */
#include "generator.h"

/* A call may be refused for one reason, such as a section that its montage does not have. */
#define expect_ok_or(code, call) check_ok(unless(code, call), __FILE__, __LINE__)

static sinew_result unless(sinew_result excused, sinew_result result) {
    return result == excused ? SINEW_OK : result;
}

static short_name some_name(rng *r, const char *stem, uint32_t count) {
    return numbered(stem, rng_below(r, count));
}

static float some_rate(rng *r) {
    static const float rates[] = {1, 1, 1, -1, 0, 0.5f, 3, -2.5f};
    return rates[rng_below(r, COUNT(rates))];
}

static double some_fade(rng *r) {
    return one_in(r, 4) ? SINEW_INSTANT : 0.05 * rng_below(r, 8);
}

static sinew_montage play(rng *r, sinew_character c, bool outside_clips) {
    sinew_montage_options options = {.rate = some_rate(r)};
    if (one_in(r, 4)) options.start = 0.05 * rng_below(r, 20);
    if (one_in(r, 2)) options.blend_in = some_fade(r);
    if (one_in(r, 2)) options.blend_out = some_fade(r);
    options.easing = rng_below(r, 4);
    options.inertial = one_in(r, 8);
    options.hold = one_in(r, 8);
    if (one_in(r, 8)) options.sync = "group0";
    short_name name = some_name(r, "montage", GEN_MONTAGES), slot = some_name(r, "slot", GEN_SLOTS);
    if (one_in(r, 3)) {
        name = some_name(r, outside_clips && one_in(r, 3) ? "moving" : "full", GEN_MOVING_CLIPS);
        if (one_in(r, 5)) name = some_name(r, one_in(r, 2) ? "added" : "aim", 3);
        options.slot = slot.text;
        options.loop = one_in(r, 3);
        options.root_motion = outside_clips && name.text[0] != 'a' && one_in(r, 3);
    } else if (one_in(r, 4)) {
        options.section = "section0";
    }
    sinew_montage started;
    sinew_result result = sinew_montage_play(c, name.text, &options, &started, &last_error);
    if (options.root_motion) result = unless(SINEW_ERROR_MISMATCH, result);
    expect_ok_or(SINEW_ERROR_LIMIT, options.sync ? unless(SINEW_ERROR_NOT_FOUND, result) : result);
    return started;
}

static sinew_montage some_play(rng *r, sinew_character c) {
    sinew_montage named = sinew_montage_find(c, some_name(r, "montage", GEN_MONTAGES).text);
    return named.id ? named : sinew_montage_find(c, NULL);
}

static void steer(rng *r, sinew_montage m, sinew_character other) {
    sinew_error *error = &last_error;
    short_name section = some_name(r, "section", GEN_SECTIONS), next = some_name(r, "section", 2);
    switch (rng_below(r, 8)) {
    case 0:
        expect_ok(sinew_montage_stop(m, one_in(r, 3) ? SINEW_OWN_FADE : some_fade(r), error));
        break;
    case 1:
        expect_ok_or(SINEW_ERROR_NOT_FOUND, sinew_montage_jump(m, section.text, error));
        break;
    case 2:
        expect_ok_or(SINEW_ERROR_NOT_FOUND,
                     sinew_montage_link(m, section.text, one_in(r, 3) ? NULL : next.text, error));
        break;
    case 3:
        expect_ok(sinew_montage_seek(m, 0.05 * rng_below(r, 40), error));
        break;
    case 4:
        expect_ok(sinew_montage_set_rate(m, some_rate(r), error));
        break;
    case 5:
        expect_ok(sinew_montage_pause(m, one_in(r, 2), error));
        break;
    default: /* A cycle is refused. */
        expect_ok_or(SINEW_ERROR_INVALID_ARGUMENT,
                     sinew_montage_follow(m, some_play(r, other), error));
    }
}

static void override(rng *r, sinew_character c, bool outside_clips) {
    short_name clip = some_name(r, "full", GEN_MOVING_CLIPS);
    short_name with =
        some_name(r, outside_clips && one_in(r, 2) ? "moving" : "full", GEN_MOVING_CLIPS);
    sinew_override swap = {.clip = clip.text, .with = one_in(r, 4) ? NULL : with.text};
    expect_ok(sinew_character_override(c, &swap, 1, &last_error));
}

static void move_target(rng *r, sinew_character c) {
    short_name target = some_name(r, "target", GEN_TARGETS);
    sinew_vec3 position = rng_vec3(r, 3);
    float angle = rng_between(r, -4, 4);
    expect_ok_or(SINEW_ERROR_NOT_FOUND,
                 one_in(r, 5) ? sinew_character_clear_warp_target(c, target.text, &last_error)
                              : sinew_character_set_warp_target(c, target.text, position, angle,
                                                                &last_error));
}

static void change_clock(rng *r, sinew_character c) {
    switch (rng_below(r, 4)) {
    case 0:
        expect_ok(sinew_character_pause(c, one_in(r, 4), &last_error));
        break;
    case 1:
        expect_ok(sinew_character_set_rate(c, some_rate(r), &last_error));
        break;
    case 2:
        expect_ok(sinew_character_seek(c, NULL, 0.05 * rng_below(r, 30), &last_error));
        break;
    default:
        expect_ok(sinew_character_set_motion_mode(c, rng_below(r, 6) % 4, &last_error));
    }
}

sinew_montage make_random_call(rng *r, sinew_character c, sinew_character other,
                               bool outside_clips) {
    uint32_t dice = rng_below(r, 16);
    sinew_montage playing = some_play(r, c);
    if (dice < 2) {
        move_target(r, c);
    } else if (dice < 4) {
        change_clock(r, c);
    } else if (dice < 5) {
        override(r, c, outside_clips);
    } else if (dice < 12 && playing.id) {
        steer(r, playing, other);
    } else {
        return play(r, c, outside_clips);
    }
    return (sinew_montage){0};
}
