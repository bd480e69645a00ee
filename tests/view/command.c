/* sinew view, which runs in real time. So these wait for what they expect, or pause it first. */
#define _POSIX_C_SOURCE 200809L

#include "browser.h"

#include <sinew/io.h>
#include <sinew/vmc_recording.h>
#include <sinew/vmc_udp.h>

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SLIDING(rate)                                                                           \
    "'params': {'on': true}, 'clips': {'Slide': {'loop': true, 'root_motion': true}}, 'root': " \
    "{'type': 'clip', 'clip': 'Slide', 'rate': 'on * " #rate "'}"

static int child;

static char *await_line(const char *path) {
    for (int naps = 0;; nap(&naps)) {
        char *text = file_exists(path) ? read_file(path, NULL) : NULL;
        if (text && strchr(text, '\n')) return text;
        free(text);
        text = read_file("stderr", NULL);
        if (strstr(text, "sinew: ")) fail_msg("%s", text);
        free(text);
    }
}

static void connect_to_child(void) {
    char *url = await_line("address");
    aim_at(url);
    free(url);
    open_page();
}

static void start(const char *words) {
    char line[256];
    snprintf(line, sizeof line, "view --port 0 --no-open %s", words);
    child = start_into("address", line);
    connect_to_child();
}

static int stop(void **state) {
    (void)state;
    close_page();
    int ending = child;
    child = 0;
    return ending && (kill(ending, SIGINT) || finish(ending)) ? -1 : 0;
}

static void step(int frames) {
    double goal = seen_number("frame.frame") + frames;
    tell("{'type': 'step', 'frames': %d}", frames);
    await("frame.frame", NULL, goal);
    assert_true(seen_number("frame.frame") == goal);
}

static void pause_it(void) {
    tell("{'type': 'pause', 'paused': true}");
}

static float bone_at(const char *name, int axis) {
    for (size_t i = 0; i < seen_count("scene.bones"); i++) {
        const json_t *own = json_object_get(json_array_get(seen("scene.bones"), i), "name");
        if (!strcmp(json_string_value(own), name))
            return seen_floats("bones")[12 * i + 4 * (size_t)axis + 3];
    }
    fail_msg("no bone %s", name);
    return 0;
}

static void with_no_file_the_mannequin_walks_jumps_and_draws_a_crowd(void **state) {
    (void)state;
    start("--set speed=2");
    pause_it();
    step(30);
    assert_string_equal(seen_text("frame.machines.0.current"), "move");
    double z = seen_number("frame.place.translation.2");
    step(30);
    expect_near(seen_number("frame.place.translation.2"), z + 1, 1e-4);
    tell("{'type': 'trigger', 'param': 'jump'}");
    step(18);
    expect_near(seen_number("frame.place.translation.1"), 2.94 * 2.94 / (2 * 9.8), 1e-3);
    step(30);
    assert_string_equal(seen_text("frame.machines.0.current"), "move");

    tell("{'type': 'camera', 'position': [0, 1, %g], 'fov': 50}", z + 2);
    tell("{'type': 'crowd', 'count': 300}");
    await("frame.crowd.count", NULL, 300);
    step(2);
    assert_true(seen_number("frame.crowd.lods.0") > 0 && seen_number("frame.crowd.lods.1") > 0);
    assert_true(seen_number("frame.cost") > 0);
    tell("{'type': 'clip', 'index': 1}");
    tell("{'type': 'crowd', 'count': 0}");
    catch_up();
    assert_true(json_is_null(seen("frame.crowd")));
}

static void a_model_a_bvh_and_a_pack_open_on_their_first_clip(void **state) {
    (void)state;
    run(0, "pack arm.gltf -o arm.sinew");
    const char *const files[] = {"arm.gltf", "arm.sinew", "take.bvh --scale 0.01"};
    for (uint32_t i = 0; i < COUNT(files); i++) {
        start(files[i]);
        assert_string_equal(seen_text("frame.mode"), "clip");
        await("frame.clip.time", NULL, 0.01);
        pause_it();
        tell("{'type': 'clip', 'index': 0, 'time': 0.5}");
        expect_near(bone_at("Tip", i < 2 ? 0 : 2), 1, 1e-3);
        assert_int_equal(seen_count("scene.surfaces"), i < 2);
        if (i == 0) {
            tell("{'type': 'clip', 'index': null}");
            tell("{'type': 'playState', 'machine': 'main', 'state': 'Lift'}");
            step(9);
            expect_export_replays("arm.gltf", 1, (int)seen_number("frame.frame"));
        }
        assert_int_equal(stop(NULL), 0);
    }
}

static void save_by_renaming(const char *rest) {
    write_graph("draft", rest);
    assert_int_equal(rename("draft", "g.json"), 0);
}

static void expect_stride(double metres_a_second) {
    double x = seen_number("frame.place.translation.0");
    step(6);
    expect_near(seen_number("frame.place.translation.0"), x + metres_a_second / 10, 1e-3);
}

static void saving_reloads_in_place_and_a_broken_file_changes_nothing(void **state) {
    (void)state;
    write_graph("g.json", SLIDING(1));
    start("g.json");
    pause_it();
    expect_stride(2);
    int before = (int)seen_number("frame.frame");
    double x = seen_number("frame.place.translation.0");
    double time = seen_number("frame.nodes.0.clips.0.time");

    save_by_renaming(SLIDING(3));
    await("status.reloads", NULL, 1);
    catch_up();
    assert_string_equal(seen_text("graph.nodes.0.settings.rate"), "on * 3");
    expect_near(seen_number("frame.place.translation.0"), x, 0);
    expect_near(seen_number("frame.nodes.0.clips.0.time"), time, 1e-6);
    expect_stride(6);
    tell("{'type': 'export'}");
    assert_int_equal(seen_number("script.first"), before + 2);
    expect_export_replays("g.json", before + 2, before + 6);

    /* The past has the graph of its time, and goes on with the new one. */
    tell("{'type': 'scrub', 'frame': %d}", before - 2);
    assert_string_equal(seen_text("graph.nodes.0.settings.rate"), "on * 1");
    tell("{'type': 'resume'}");
    pause_it();
    expect_stride(6);

    write_graph("g.json", "'root': {'type': 'clip', 'clip': 'Slid', 'rat': 1}");
    await("status.error", "g.json: root.clip", 0);
    expect_text(seen_text("status.error"), "\"rate\"");
    expect_stride(6);
    assert_int_equal(unlink("g.json"), 0);
    await("status.error", "no such file", 0);
    write_json("g.json", "{'sinew': 1, 'model': 'new.gltf', " SLIDING(2) "}");
    await("status.error", "new.gltf", 0);
    assert_int_equal(seen_number("scene.id"), 1);

    x = seen_number("frame.place.translation.0");
    write_arm("new.gltf", "Tip");
    await("status.reloads", NULL, 2);
    assert_true(json_is_null(seen("status.error")));
    write_arm("new.gltf", "Renamed");
    await("status.reloads", NULL, 3);
    catch_up();
    expect_near(bone_at("Renamed", 1), 1, 1e-3);
    expect_near(seen_number("frame.place.translation.0"), x, 0);
    expect_stride(4);
}

static void a_linked_graph_is_watched_too(void **state) {
    (void)state;
    write_graph("inner.json", SLIDING(1));
    write_graph("g.json",
                "'graphs': {'in': 'inner.json'}, 'root': {'type': 'link', 'graph': 'in'}");
    start("g.json");
    pause_it();
    write_graph("inner.json", SLIDING(2.5));
    await("status.reloads", NULL, 1);
    expect_stride(5);
}

static void a_script_plays_to_its_end_and_again_after_a_rewind(void **state) {
    (void)state;
    write_graph("g.json", SLIDING(1));
    run(0, "pack g.json -o g.sinew");
    write_json("s.json", "{'dt': 0.01, 'frames': 20, 'do': [{'frame': 11, 'set': {'on': false}}]}");
    run_lines(0, "run g.sinew --script s.json --json");
    start("g.sinew --script s.json");
    for (int lap = 0; lap < 2; lap++) {
        await("frame.frame", NULL, 20);
        catch_up();
        assert_true(json_is_true(seen("frame.paused")));
        assert_string_equal(seen_text("frame.hash"), text_at("samples.19.hash"));
        expect_near(seen_number("frame.place.translation.0"), 0.2, 1e-3);
        tell("{'type': 'scrub', 'frame': 5}");
        tell("{'type': 'resume'}");
    }
}

static sinew_result keep_datagram(const void *bytes, size_t size, void *recorder,
                                  sinew_error *error) {
    return sinew_vmc_recorder_write(recorder, bytes, size, 0, error);
}

static void capture_moves_the_avatar_live_or_from_a_recording(void **state) {
    (void)state;
    static sinew_capture capture = {.bones = 1 << SINEW_HUMAN_HIPS,
                                    .rotations[SINEW_HUMAN_HIPS].w = 1,
                                    .positions[SINEW_HUMAN_HIPS] = {0.5f, 0.94f, 0}};
    start("--vmc 0 --no-smoothing --hips-mode sent");
    assert_true(json_is_null(seen("frame.vmc.silence")));
    sinew_vmc_sender *sender;
    sinew_vmc_sender_desc to = {.port = (uint16_t)seen_number("frame.vmc.port")};
    expect_ok(sinew_vmc_sender_create(&to, &sender, &last_error));
    expect_ok(sinew_vmc_send(sender, &capture, 0, &last_error));
    sinew_vmc_sender_destroy(sender);
    await("frame.vmc.frames", NULL, 1);
    await("frame.frame", NULL, seen_number("frame.frame") + 2);
    expect_near(bone_at("Hips", 0), 0.5, 1e-3);
    expect_text(seen_text("frame.vmc.sender"), "127.0.0.1:");
    expect_refusal("{'type': 'export'}", "live capture");
    assert_int_equal(stop(NULL), 0);

    sinew_vmc_recorder *recorder;
    expect_ok(sinew_vmc_recorder_create(&(sinew_vmc_recorder_desc){.path = "take.vmcrec"},
                                        &recorder, &last_error));
    expect_ok(sinew_vmc_encode(&capture, 0, NULL, keep_datagram, recorder, &last_error));
    sinew_vmc_recorder_destroy(recorder);
    start("take.vmcrec --hips-mode sent");
    assert_string_equal(seen_text("graph.clips.0.name"), "take");
    expect_near(bone_at("hips", 0), 0.5, 1e-3);
}

/* The only opener on the PATH is one that notes its arguments. */
static void the_browser_gets_the_address_unless_that_is_turned_off(void **state) {
    (void)state;
    needs_native_command();
    static const char opener[] = "#!/bin/sh\necho \"$#:$1\" >opened\n";
    char path[4096];
    snprintf(path, sizeof path, "%s", getenv("PATH") ? getenv("PATH") : "");
    const char *const names[] = {"xdg-open", "open"};
    for (uint32_t i = 0; i < COUNT(names); i++) {
        write_file(names[i], opener, strlen(opener));
        assert_int_equal(chmod(names[i], 0700), 0);
    }
    setenv("PATH", ".", 1);
    start("arm.gltf");
    assert_int_equal(stop(NULL), 0);
    assert_false(file_exists("opened"));
    child = start_into("address", "view arm.gltf --port 0");
    setenv("PATH", path, 1);
    char *url = await_line("address"), *opened = await_line("opened");
    assert_memory_equal(opened, "1:", 2);
    assert_string_equal(opened + 2, url);
    free(url);
    free(opened);
}

static void mistakes_end_it_before_it_prints_an_address(void **state) {
    (void)state;
    refused(1, "view --port 0 --no-open absent.glb", "absent.glb");
    refused(1, "view --port 0 --no-open arm.gltf --set z=1", "--set");
    refused(1, "view --port 0 --no-open arm.gltf --vmc 0", "arm.gltf");
    refused(2, "view --port 0 --no-open arm.gltf --bind here", "--bind");
    refused(2, "view --port 0 --no-open arm.gltf --avatar arm.gltf", "--clips");
    refused(2, "view --port 0 --no-open --no-springs", "need --vmc");
}

static void the_example_serves_both_its_boxers(void **state) {
    (void)state;
    write_file("address", "", 0);
    write_file("stderr", "", 0);
    child = fork();
    if (child == 0) {
        dup2(open("address", O_WRONLY), STDOUT_FILENO);
        execl(EXAMPLE, EXAMPLE, (char *)NULL);
        _exit(127);
    }
    connect_to_child();
    tell("{'type': 'scrub', 'frame': 1}");
    assert_string_equal(seen_text("frame.montages.0.name"), "combo");
    tell("{'type': 'select', 'character': 1}");
    tell("{'type': 'scrub', 'frame': 1}");
    assert_string_equal(seen_text("frame.montages.0.name"), "reel");
}

#define TEST(name) cmocka_unit_test_teardown(name, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(with_no_file_the_mannequin_walks_jumps_and_draws_a_crowd),
        TEST(a_model_a_bvh_and_a_pack_open_on_their_first_clip),
        TEST(saving_reloads_in_place_and_a_broken_file_changes_nothing),
        TEST(a_linked_graph_is_watched_too),
        TEST(a_script_plays_to_its_end_and_again_after_a_rewind),
        TEST(capture_moves_the_avatar_live_or_from_a_recording),
        TEST(the_browser_gets_the_address_unless_that_is_turned_off),
        TEST(mistakes_end_it_before_it_prints_an_address),
        TEST(the_example_serves_both_its_boxers),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
