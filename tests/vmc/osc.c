#include "wire.h"

#include <string.h>

typedef struct seen {
    uint32_t count;
    sinew_osc_message messages[8];
} seen;

static void note(const sinew_osc_message *osc, void *user) {
    seen *s = user;
    s->messages[s->count++] = *osc;
}

static seen read_all(const void *bytes, size_t size) {
    seen s = {0};
    expect_ok(sinew_osc_read(bytes, size, note, &s, &last_error));
    return s;
}

static const char every_type[] = "/all\0\0\0\0"
                                 ",ifsbhdtScrmTFNI[i]\0"
                                 "\xff\xff\xff\xfe"
                                 "\x3f\xc0\0\0"
                                 "four\0\0\0\0"
                                 "\0\0\0\5\1\0\3\4\5\0\0\0"
                                 "\xff\xff\xff\0\0\0\0\0"
                                 "\xc0\x04\0\0\0\0\0\0"
                                 "\0\0\0\2\0\0\0\3"
                                 "\0\0\0\0"
                                 "\0\0\0x"
                                 "\xff\0\x80\x40"
                                 "\0\x90\x3c\x7f"
                                 "\0\0\0\7";

static const sinew_osc_argument every_value[] = {{'i', .integer = -2},
                                                 {'f', .number = 1.5},
                                                 {'s', .text = "four"},
                                                 {'b', .bytes = "\1\0\3\4\5", .size = 5},
                                                 {'h', .integer = -(INT64_C(1) << 40)},
                                                 {'d', .number = -2.5},
                                                 {'t', .integer = 0x200000003},
                                                 {'S', .text = ""},
                                                 {'c', .integer = 'x'},
                                                 {'r', .integer = 0xff008040},
                                                 {'m', .integer = 0x903c7f},
                                                 {'T', .integer = 1},
                                                 {.type = 'F'},
                                                 {.type = 'N'},
                                                 {.type = 'I'},
                                                 {.type = '['},
                                                 {'i', .integer = 7},
                                                 {.type = ']'}};

static void every_type_is_read(void **state) {
    (void)state;
    sinew_osc_message rest = read_all(every_type, sizeof every_type - 1).messages[0];
    assert_string_equal(rest.address, "/all");
    sinew_osc_argument got;
    for (const sinew_osc_argument *want = every_value; want < every_value + COUNT(every_value);
         want++) {
        assert_true(sinew_osc_next(&rest, &got));
        assert_int_equal(got.type, want->type);
        assert_true(got.integer == want->integer && got.number == want->number);
        assert_int_equal(got.size, want->size);
        if (want->text) assert_string_equal(got.text, want->text);
        if (want->size) assert_memory_equal(got.bytes, want->bytes, want->size);
    }
    assert_false(sinew_osc_next(&rest, &got));
}

static void every_type_is_written_or_nothing_is(void **state) {
    (void)state;
    uint8_t bytes[sizeof every_type - 1], untouched[sizeof bytes];
    memset(bytes, 0xaa, sizeof bytes);
    memset(untouched, 0xaa, sizeof bytes);
    size_t size = 0;
    expect_error(sinew_osc_write_message("/all", every_value, COUNT(every_value), bytes,
                                         sizeof bytes - 1, &size, &last_error),
                 SINEW_ERROR_LIMIT, "needs 100 bytes");
    assert_memory_equal(bytes, untouched, sizeof bytes);
    expect_ok(sinew_osc_write_message("/all", every_value, COUNT(every_value), bytes, sizeof bytes,
                                      &size, &last_error));
    assert_int_equal(size, sizeof bytes);
    assert_memory_equal(bytes, every_type, size);

    const sinew_osc_argument bad[] = {{.type = 'z'}, {'i', .integer = INT64_MAX}, {'b', .size = 1}};
    for (uint32_t i = 0; i < COUNT(bad); i++)
        expect_error(sinew_osc_write_message("/a", &bad[i], 1, bytes, 64, &size, &last_error),
                     SINEW_ERROR_INVALID_ARGUMENT, "argument 0");
}

static void bundles_are_walked_depth_first_with_their_times(void **state) {
    (void)state;
    packet inner = BUNDLE(message("/b", ""), bundle_of(NULL, 0), message("/c", ""));
    inner.bytes[15] = 9;
    packet outer = BUNDLE(message("/a", ""), inner, message("/d", ""));
    seen s = read_all(outer.bytes, outer.size);
    assert_int_equal(s.count, 4);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(s.messages[i].address[1], 'a' + i);
        assert_int_equal(s.messages[i].time_tag, i == 1 || i == 2 ? 9 : SINEW_OSC_NOW);
    }

    packet own, want = BUNDLE(inner);
    expect_ok(sinew_osc_write_bundle(SINEW_OSC_NOW, own.bytes, want.size, &own.size, &last_error));
    expect_ok(
        sinew_osc_append(inner.bytes, inner.size, own.bytes, want.size, &own.size, &last_error));
    expect_error(sinew_osc_append("/e\0", 4, own.bytes, want.size + 7, &own.size, &last_error),
                 SINEW_ERROR_LIMIT, "room");
    assert_int_equal(own.size, want.size);
    assert_memory_equal(own.bytes, want.bytes, want.size);
}

static void nesting_has_a_limit(void **state) {
    (void)state;
    packet p = message("/deep", "");
    for (int i = 0; i < SINEW_OSC_MAX_DEPTH; i++) p = BUNDLE(p);
    assert_int_equal(read_all(p.bytes, p.size).count, 1);
    p = BUNDLE(p);
    expect_error(sinew_osc_read(p.bytes, p.size, NULL, NULL, &last_error), SINEW_ERROR_BAD_DATA,
                 "nest too deeply");
}

static void missing_and_unknown_types_just_end_the_arguments(void **state) {
    (void)state;
    sinew_osc_argument got;
    sinew_osc_message rest = read_all("/old\0\0\0\0\0\0\0\1", 12).messages[0];
    assert_false(sinew_osc_next(&rest, &got));
    rest = read_all("/a\0\0,izi\0\0\0\0\0\0\0\6", 16).messages[0];
    assert_true(sinew_osc_next(&rest, &got) && got.integer == 6);
    assert_false(sinew_osc_next(&rest, &got));
}

static void a_fault_anywhere_withholds_every_message(void **state) {
    (void)state;
    const struct {
        packet bad;
        const char *cause;
    } cases[] = {{{4, "/abc"}, "byte 32: the address has no end"},
                 {{8, "/a\0\0,iii"}, "byte 36: the list of types has no end"},
                 {{12, "/a\0\0,ii\0\0\0\0\1"}, "byte 44: an argument is cut short"},
                 {{12, "/a\0\0,s\0\0text"}, "cut short"},
                 {{16, "/a\0\0,b\0\0\0\0\0\5abcd"}, "cut short"},
                 {{12, "/a\0\0,b\0\0\xff\xff\xff\xfc"}, "cut short"},
                 {{4, "GET "}, "neither"},
                 {{8, "#bundle"}, "neither"},
                 {{3, "/a"}, "multiple of 4"},
                 {{0, ""}, "multiple of 4"},
                 {{20, "#bundle\0\0\0\0\0\0\0\0\0\xff\xff\xff\xfc"}, "overruns"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        packet p = BUNDLE(message("/ok", ""), cases[i].bad);
        seen s = {0};
        expect_error(sinew_osc_read(p.bytes, p.size, note, &s, &last_error), SINEW_ERROR_BAD_DATA,
                     cases[i].cause);
        assert_int_equal(s.count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_read),
        cmocka_unit_test(every_type_is_written_or_nothing_is),
        cmocka_unit_test(bundles_are_walked_depth_first_with_their_times),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(missing_and_unknown_types_just_end_the_arguments),
        cmocka_unit_test(a_fault_anywhere_withholds_every_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
