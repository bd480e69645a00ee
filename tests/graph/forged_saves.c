/* Saves that were altered and then given the right checksum. It is the sanitizers that show most
 * faults here. To try more: test_graph_forged_saves COUNT. */
#include "forgery.h"
#include "seal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t tries_of_each = 120;

static void alter(uint8_t *word, rng *r) {
    static const double numbers[] = {-1, 2, 1e-30, 1e9, 3e38, -3e38, INFINITY, NAN};
    double number = numbers[rng_below(r, COUNT(numbers))];
    float narrow = (float)number;
    uint8_t *byte = word + rng_below(r, 8), *half = word + (size_t)4 * rng_below(r, 2);
    uint32_t way = rng_below(r, 6);
    if (way == 0) memcpy(word, &number, sizeof number);
    if (way == 1) memcpy(half, &narrow, sizeof narrow);
    if (way == 2) memset(half, 0, 4);
    if (way == 3) *byte = (uint8_t)rng_below(r, 256);
    if (way > 3) *byte = (uint8_t)(way == 4 ? *byte + 1 : *byte - 1);
}

static void a_forged_save_is_refused_or_safe_to_play(void **state) {
    (void)state;
    specimens_create();
    rng r = {1};
    uint32_t accepted = 0, tries = tries_of_each * SPECIMENS;
    for (const specimen *own = specimens; own < specimens + SPECIMENS; own++) {
        uint8_t *bytes = memcpy(malloc(own->size), own->bytes, own->size);
        assert_true(play_forgery(own, bytes));
        for (uint32_t i = 0; i < tries_of_each; i++) {
            memcpy(bytes, own->bytes, own->size);
            alter(bytes + own->places[rng_below(&r, own->place_count)], &r);
            accepted += play_forgery(own, bytes);
        }
        free(bytes);
    }
    specimens_destroy();
    assert_in_range(accepted, tries / 4, tries - tries / 10);
}

/* The only double that is 0.25 is the clip's time. */
static void a_refusal_names_the_part_and_leaves_the_save_as_it_was(void **state) {
    (void)state;
    static saved_bytes file;
    start("root: @ramp");
    step(0.25);
    sinew_save *save = save_hero(SINEW_SAVE_WITHOUT_POSES);
    write_bytes(save, &file);
    for (size_t at = 0; at < file.size; at += 8) {
        double time;
        memcpy(&time, file.bytes + at, sizeof time);
        if (time == 0.25) memcpy(file.bytes + at, &(double){1.5}, sizeof time);
    }
    seal_save(file.bytes, file.size);
    expect_error(sinew_save_read(save, stage.world, file.bytes, file.size, &last_error),
                 SINEW_ERROR_BAD_DATA, "the save was altered: its nodes");
    assert_int_equal(sinew_save_hash(save), sinew_character_hash(hero));
}

static void count_up(sinew_update *update, const void *definition, void *state) {
    (void)definition;
    ++*(uint32_t *)state;
    sinew_update_child(update, NULL, 1);
}

static bool is_below_three(const void *definition, const void *state) {
    (void)definition;
    return *(const uint32_t *)state < 3;
}

static void a_hosts_node_judges_its_own_state(void **state) {
    (void)state;
    static saved_bytes file;
    static const sinew_node_type counter = {.name = "counter",
                                            .needs.state_size = sizeof(uint32_t),
                                            .update = count_up,
                                            .check_state = is_below_three};
    static const sinew_node_type *const types[] = {&counter};
    stage.extensions = (sinew_extensions){types, .node_type_count = 1};
    start("root: {type: counter}");
    for (int count = 1; count <= 3; count++) {
        step(0.1);
        write_bytes(save_hero(0), &file);
        assert_int_equal(sinew_save_read(new_save(), stage.world, file.bytes, file.size, NULL),
                         count < 3 ? SINEW_OK : SINEW_ERROR_BAD_DATA);
    }
}

int main(int argc, char **argv) {
    if (argc == 2) tries_of_each = (uint32_t)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        REWIND_TEST(a_forged_save_is_refused_or_safe_to_play),
        REWIND_TEST(a_refusal_names_the_part_and_leaves_the_save_as_it_was),
        REWIND_TEST(a_hosts_node_judges_its_own_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
