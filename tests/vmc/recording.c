#define _POSIX_C_SOURCE 200809L

#include "wire.h"

#include <sinew/io.h>
#include <sinew/vmc_recording.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char path[64];

static int name_file(void **state) {
    (void)state;
    snprintf(path, sizeof path, "prise-\xC3\xA9-\xE8\xB8\x8A-%ld.vmcrec", (long)getpid());
    return 0;
}

static int remove_file(void **state) {
    (void)state;
    return remove_tree(path);
}

static sinew_vmc_recorder *open_recorder(void) {
    sinew_vmc_recorder *recorder;
    expect_ok(sinew_vmc_recorder_create(&(sinew_vmc_recorder_desc){path, .replace = true},
                                        &recorder, &last_error));
    return recorder;
}

static sinew_vmc_reader *open_reader(void) {
    sinew_vmc_reader *reader;
    expect_ok(
        sinew_vmc_reader_create(&(sinew_vmc_reader_desc){.path = path}, &reader, &last_error));
    return reader;
}

static void put(sinew_vmc_recorder *recorder, double time, packet p) {
    expect_ok(sinew_vmc_recorder_write(recorder, p.bytes, p.size, time, &last_error));
}

static sinew_vmc_record next(sinew_vmc_reader *reader) {
    sinew_vmc_record record;
    expect_ok(sinew_vmc_reader_next(reader, &record, &last_error));
    return record;
}

static void expect_file(const char *want, size_t size) {
    char got[256];
    FILE *file = sos_open(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(got, 1, sizeof got, file), size);
    fclose(file);
    assert_memory_equal(got, want, size);
}

static const char two_records[] = "\0\0\0\0\0\0\0\3abc"
                                  "\0\x0f\x42\x41\0\0\0\2de";

static void records_reach_the_file_before_it_is_closed(void **state) {
    (void)state;
    sinew_vmc_recorder *recorder = open_recorder(), *second;
    put(recorder, 500, (packet){3, "abc"});
    put(recorder, 500.5, (packet){0});
    put(recorder, 501.000001, (packet){2, "de"});
    expect_error(
        sinew_vmc_recorder_create(&(sinew_vmc_recorder_desc){.path = path}, &second, &last_error),
        SINEW_ERROR_IO, "there already");
    expect_file(two_records, sizeof two_records - 1);
    sinew_vmc_recorder_destroy(recorder);
}

static void an_old_take_makes_way_only_for_a_finished_one(void **state) {
    (void)state;
    sinew_vmc_recorder *recorder = open_recorder();
    put(recorder, 0, (packet){3, "abc"});
    put(recorder, 1.000001, (packet){2, "de"});
    sinew_vmc_recorder_destroy(recorder);
    sinew_vmc_recorder_destroy(open_recorder());
    recorder = open_recorder();
    put(recorder, 0, (packet){0});
    expect_error(sinew_vmc_recorder_write(recorder, "x", 1, NAN, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "not finite");
    put(recorder, 7, (packet){1, "z"});
    expect_file(two_records, sizeof two_records - 1);

    /* A second take finds a name of its own to grow under. */
    sinew_vmc_recorder *second = open_recorder();
    put(second, 7, (packet){1, "y"});
    expect_ok(sinew_vmc_recorder_finish(recorder, &last_error));
    expect_file("\0\0\0\0\0\0\0\1z", 9);
    expect_error(sinew_vmc_recorder_write(recorder, "x", 1, 8, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "the take is finished");
    sinew_vmc_recorder_destroy(recorder);
    sinew_vmc_recorder_destroy(second);
    expect_file("\0\0\0\0\0\0\0\1y", 9);
}

static void a_file_cut_anywhere_gives_its_whole_records(void **state) {
    (void)state;
    for (size_t size = 0; size < sizeof two_records; size++) {
        expect_ok(sinew_save_bytes(path, two_records, size, &last_error));
        sinew_vmc_reader *reader = open_reader();
        if (size >= 11) assert_memory_equal(next(reader).bytes, "abc", 3);
        if (size == 21) expect_near(next(reader).time, 1.000001, 1e-9);
        sinew_vmc_record end = next(reader);
        assert_null(end.bytes);
        assert_int_equal(end.cut_short, size != 0 && size != 11 && size != 21);
        sinew_vmc_reader_destroy(reader);
    }
}

static void time_goes_on_past_32_bits_of_microseconds(void **state) {
    (void)state;
    const double times[] = {0, 4294.967295, 4294.967296, 4294.967296, 20000.5};
    remove_tree(path);
    sinew_vmc_recorder *recorder = open_recorder();
    for (uint32_t i = 0; i < COUNT(times); i++) {
        put(recorder, i == 3 ? 7 : times[i], (packet){1, "x"});
        if (i == 2)
            expect_file("\0\0\0\0\0\0\0\1x\xff\xff\xff\xff\0\0\0\1x\xff\xff\xff\xff\0\0\0\0\0\0\0\0"
                        "\0\0\0\1x",
                        35);
    }
    sinew_vmc_recorder_destroy(recorder);
    sinew_vmc_reader *reader = open_reader();
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < COUNT(times); i++) expect_near(next(reader).time, times[i], 1e-7);
        assert_null(next(reader).bytes);
        expect_ok(sinew_vmc_reader_rewind(reader, &last_error));
    }
    sinew_vmc_reader_destroy(reader);
}

static void damage_is_an_error_with_its_place(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"\0\0\0\5\0\0\0\1x\0\0\0\4\0\0\0\1x", "byte 9: the time goes back"},
        {"\0\0\0\5\0\0\0\1x\0\0\0\6\0\1\0\0x", "byte 9: the record is larger"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        expect_ok(sinew_save_bytes(path, cases[i][0], 18, &last_error));
        sinew_vmc_reader *reader = open_reader();
        sinew_vmc_record record = next(reader);
        expect_error(sinew_vmc_reader_next(reader, &record, &last_error), SINEW_ERROR_BAD_DATA,
                     cases[i][1]);
        sinew_vmc_reader_destroy(reader);
    }
    sinew_vmc_recorder *recorder;
    if (access("/dev/full", W_OK)) skip();
    expect_ok(sinew_vmc_recorder_create(&(sinew_vmc_recorder_desc){"/dev/full", .replace = true},
                                        &recorder, &last_error));
    expect_error(sinew_vmc_recorder_write(recorder, "x", 1, 0, &last_error), SINEW_ERROR_IO,
                 "/dev/full: cannot write");
    sinew_vmc_recorder_destroy(recorder);
}

static void a_clip_has_each_frame_at_the_time_it_came(void **state) {
    (void)state;
    sinew_mesh *mesh;
    sinew_humanoid *humanoid;
    sinew_pose *pose;
    sinew_clip *clip;
    expect_ok(sinew_standard_humanoid(NULL, &mesh, &last_error));
    expect_ok(sinew_humanoid_create(mesh, NULL, &humanoid, &last_error));
    expect_ok(sinew_pose_create(mesh, &pose, &last_error));
    remove_tree(path);
    sinew_vmc_recorder *recorder = open_recorder();
    put(recorder, 0, OK);
    sinew_vmc_clip_desc desc = {open_reader(), .humanoid = humanoid};
    expect_error(sinew_vmc_clip_create(&desc, &clip, &last_error), SINEW_ERROR_BAD_DATA,
                 "no bones");

    /* Frames end here by repetition, by a marker, several in one datagram, and by silence. */
    for (int i = 0; i < 3000; i++) {
        packet head = bone("Head", i % 50);
        put(recorder, 1 + i * 0.01, i % 3 == 1 ? BUNDLE(bone("Head", 80), head, OK) : head);
    }
    sinew_vmc_recorder_destroy(recorder);
    expect_ok(sinew_vmc_clip_create(&desc, &clip, &last_error));
    expect_near(sinew_clip_duration(clip), 29.99, 1e-5);
    for (int i = 0; i < 3000; i++) {
        expect_ok(sinew_pose_sample(pose, clip, i * 0.01, &last_error));
        expect_near(
            degrees_of(sinew_pose_get_local(pose, (sinew_mesh_bone){SINEW_HUMAN_HEAD}).rotation),
            i % 50, 0.02);
    }
    sinew_clip_release(clip);
    sinew_vmc_reader_destroy(desc.reader);
    sinew_pose_destroy(pose);
    sinew_humanoid_release(humanoid);
    sinew_mesh_release(mesh);
}

static void zeros_end_a_recording_however_many_there_are(void **state) {
    (void)state;
    /* The last record would be damage, if it were reached. */
    static char bytes[9 + 80000 + 8] = "\0\0\0\0\0\0\0\1x";
    memset(bytes + sizeof bytes - 8, 0xff, 8);
    expect_ok(sinew_save_bytes(path, bytes, sizeof bytes, &last_error));
    sinew_vmc_reader *reader = open_reader();
    assert_int_equal(next(reader).size, 1);
    assert_true(next(reader).cut_short);
    sinew_vmc_reader_destroy(reader);
}

static sinew_result convert_under(sinew_vmc_reader_desc file, sinew_vmc_clip_desc desc) {
    sinew_mesh *mesh;
    sinew_humanoid *humanoid;
    sinew_clip *clip = NULL;
    expect_ok(sinew_standard_humanoid(NULL, &mesh, &last_error));
    expect_ok(sinew_humanoid_create(mesh, NULL, &humanoid, &last_error));
    file.path = path;
    desc.humanoid = humanoid;
    sinew_result result = sinew_vmc_reader_create(&file, &desc.reader, &last_error);
    if (!result) result = sinew_vmc_clip_create(&desc, &clip, &last_error);
    sinew_clip_release(clip);
    sinew_vmc_reader_destroy(desc.reader);
    sinew_humanoid_release(humanoid);
    sinew_mesh_release(mesh);
    return result;
}

static void each_limit_holds_at_its_edge(void **state) {
    (void)state;
    remove_tree(path);
    sinew_vmc_recorder *recorder = open_recorder();
    packet head = bone("Head", 10);
    for (int i = 0; i < 10; i++) put(recorder, i * 10000, head);
    sinew_vmc_recorder_destroy(recorder);

    /* 90,000 s hold 20 laps of the clock, each of which is an empty record. */
    sinew_vmc_reader_desc file = {.file_limit = 10 * (8 + head.size) + 20 * 8};
    sinew_vmc_clip_desc clip = {.key_limit = 10, .memory_limit = 20000};
    expect_error(convert_under(file, clip), SINEW_ERROR_LIMIT, "limit of 86400 s");
    file.duration_limit = 89999;
    expect_error(convert_under(file, clip), SINEW_ERROR_LIMIT, "duration_limit");
    file.duration_limit = 90000;
    expect_ok(convert_under(file, clip));
    expect_error(convert_under(file, (sinew_vmc_clip_desc){.key_limit = 9}), SINEW_ERROR_LIMIT,
                 "key_limit");
    expect_error(convert_under(file, (sinew_vmc_clip_desc){.memory_limit = 10000}),
                 SINEW_ERROR_LIMIT, "memory_limit");
    file.file_limit--;
    expect_error(convert_under(file, clip), SINEW_ERROR_LIMIT, "file_limit");
}

static void a_file_that_grows_is_held_to_its_limit(void **state) {
    (void)state;
    remove_tree(path);
    sinew_vmc_recorder *recorder = open_recorder();
    sinew_vmc_reader *reader;
    expect_ok(sinew_vmc_reader_create(&(sinew_vmc_reader_desc){path, .file_limit = 17}, &reader,
                                      &last_error));
    for (int i = 0; i < 2; i++) put(recorder, 0, (packet){1, "x"});
    sinew_vmc_recorder_destroy(recorder);
    sinew_vmc_record record = next(reader);
    expect_error(sinew_vmc_reader_next(reader, &record, &last_error), SINEW_ERROR_LIMIT,
                 "file_limit");
    sinew_vmc_reader_destroy(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_reach_the_file_before_it_is_closed),
        cmocka_unit_test(an_old_take_makes_way_only_for_a_finished_one),
        cmocka_unit_test(a_file_cut_anywhere_gives_its_whole_records),
        cmocka_unit_test(time_goes_on_past_32_bits_of_microseconds),
        cmocka_unit_test(zeros_end_a_recording_however_many_there_are),
        cmocka_unit_test(each_limit_holds_at_its_edge),
        cmocka_unit_test(a_file_that_grows_is_held_to_its_limit),
        cmocka_unit_test(damage_is_an_error_with_its_place),
        cmocka_unit_test(a_clip_has_each_frame_at_the_time_it_came)};
    return cmocka_run_group_tests(tests, name_file, remove_file);
}
