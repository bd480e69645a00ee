/* UTF-16 names, backslashes, drives, devices, and files that are held open. */
#include "../../os/wide.h"
#include "fixture.h"

#include <string.h>

static void enter(const char *folder) {
    wchar_t wide[MAX_PATH];
    assert_true(MultiByteToWideChar(CP_UTF8, 0, folder, -1, wide, MAX_PATH));
    assert_true(SetCurrentDirectoryW(wide));
}

static int begin_in_folder(void **state) {
    fixture_begin(state);
    enter(path_of(""));
    return 0;
}

static int leave_folder(void **state) {
    enter(path_of(".."));
    return fixture_end(state);
}

static void other_programs_see_the_same_name(void **state) {
    (void)state;
    expect_ok(sinew_save_bytes("\xE8\xB8\x8A\xF0\x9F\x92\x83.txt", "a\nb\x1A!", 5, &last_error));
    WIN32_FILE_ATTRIBUTE_DATA facts;
    assert_true(GetFileAttributesExW(L"\x8E0A\xD83D\xDC83.txt", GetFileExInfoStandard, &facts));
    assert_int_equal(facts.nFileSizeLow, 5);

    write_file("a.bvh", blob_of(two_joint_bvh));
    assert_true(MoveFileW(L"a.bvh", L"\x042F\x00E9.bvh"));
    const sinew_model *model = load_path(".\\\xD0\xAF\xC3\xA9.bvh");
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), "\xD0\xAF\xC3\xA9");
    expect_error(try_load_path("\xE9.bvh"), SINEW_ERROR_INVALID_ARGUMENT, "the path is not UTF-8");
}

static void expect_graph_loads(const char *path, const char *model) {
    write_file(path, blob_of(text_of(
                         "{\"sinew\": 1, \"model\": \"%s\", \"root\": {\"type\": \"reference\"}}",
                         model)));
    sinew_graph *graph;
    expect_ok(sinew_load_graph(path, NULL, &graph, &last_error));
    sinew_graph_release(graph);
}

static void files_are_found_beside_a_path_with_backslashes(void **state) {
    (void)state;
    const char *body = add_character();
    assert_int_equal(make_folder("in"), 0);
    write_file("in/a.bin", gltf_buffer());
    const char *whole = write_file("in/a.gltf", blob_of(gltf_text(body, "A.BIN")));
    expect_ok(try_load_path("IN\\a.gltf"));
    expect_ok(try_load_path(text_of("%.2sin\\a.gltf", whole)));
    expect_graph_loads("in\\a.json", "a.gltf");
    assert_int_equal(whole[1], ':');
    expect_graph_loads("in\\a.json", whole);
}

static void a_device_is_written_to_and_never_read(void **state) {
    (void)state;
    expect_ok(sinew_save_bytes("NUL", "gone", 4, &last_error));
    assert_int_equal(count_files("."), 0);
    expect_error(try_load_path("NUL"), SINEW_ERROR_IO, "a device or a pipe, not a file");
}

static void a_file_that_is_held_open_stays_whole(void **state) {
    (void)state;
    const char *path = write_file("held", blob_of("precious"));
    HANDLE held = CreateFileW(L"held", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    sinew_result result = sinew_save_bytes(path, "new", 3, &last_error);
    CloseHandle(held);
    expect_error(result, SINEW_ERROR_IO, "held: cannot replace it");
    assert_string_equal(read_file(path).bytes, "precious");
    assert_int_equal(count_files("."), 1);
    expect_ok(sinew_save_bytes(path, "new", 3, &last_error));
    assert_string_equal(read_file(path).bytes, "new");
}

#define FOLDER_TEST(name) cmocka_unit_test_setup_teardown(name, begin_in_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(other_programs_see_the_same_name),
        FOLDER_TEST(files_are_found_beside_a_path_with_backslashes),
        FOLDER_TEST(a_device_is_written_to_and_never_read),
        FOLDER_TEST(a_file_that_is_held_open_stays_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
