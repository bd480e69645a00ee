/* sinew vmc, on the mannequin: 0.94 m to its hips, with the morphs smile, blink and frown. */
#define _POSIX_C_SOURCE 200809L

#include "../cli/harness.h"
#include "wire.h"

#include <mannequin.h>
#include <sinew/io.h>
#include <sinew/vmc_recording.h>
#include <sinew/vmc_udp.h>

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE 60
#define LISTEN "vmc listen --duration 60 --json "

static char words[512];
#define WORDS(...) (snprintf(words, sizeof words, __VA_ARGS__), words)

static int set_up(void **state) {
    sinew_model *model;
    if (enter_workspace(state) || mannequin_create(&model, NULL)) return -1;
    sinew_result result = sinew_save_glb(model, "man.glb", NULL, NULL);
    sinew_model_release(model);
    write_json("face.json", "{'expressions': {'happy': {'smile': 0.5}}}");
    return result ? -1 : 0;
}

static char *await_text(const char *path, const char *text) {
    for (int i = 0; i < PATIENCE * 500; i++, sos_sleep(0.002)) {
        char *whole = read_file(path, NULL);
        if (strstr(whole, text)) return whole;
        free(whole);
        whole = read_file("stderr", NULL);
        bool failed = strstr(whole, "Sanitizer") || strstr(whole, "sinew: ");
        free(whole);
        if (failed) break;
    }
    fail_msg("no \"%s\" in %s\n%s", text, path, read_file("stderr", NULL));
    abort();
}

static unsigned ports[2];

/* Starts a command that prints its ports, and waits for those. */
static int start_listening(const char *line) {
    int child = start_into("stdout", line);
    char *first = await_text("stdout", "]}"), *at = strchr(first, '[');
    for (uint32_t i = 0; *at != ']'; i++) ports[i] = (unsigned)strtoul(at + 1, &at, 10);
    free(first);
    return child;
}

static void send_to(uint32_t index, packet p) {
    sinew_vmc_sender *sender;
    expect_ok(sinew_vmc_sender_create(&(sinew_vmc_sender_desc){.port = (uint16_t)ports[index]},
                                      &sender, &last_error));
    expect_ok(sinew_vmc_send_bytes(sender, p.bytes, p.size, &last_error));
    sinew_vmc_sender_destroy(sender);
}

static void send_recording(const char *path) {
    sinew_vmc_reader *reader;
    sinew_vmc_record record;
    expect_ok(
        sinew_vmc_reader_create(&(sinew_vmc_reader_desc){.path = path}, &reader, &last_error));
    while (!sinew_vmc_reader_next(reader, &record, NULL) && record.bytes) {
        packet p = {.size = record.size};
        memcpy(p.bytes, record.bytes, record.size);
        send_to(0, p);
    }
    sinew_vmc_reader_destroy(reader);
}

static sinew_vmc_receiver *open_receiver(void) {
    sinew_vmc_receiver *receiver;
    sinew_vmc_receiver_desc desc = {&(uint16_t){0}, 1, .queue_size = 64};
    expect_ok(sinew_vmc_receiver_create(&desc, &receiver, &last_error));
    ports[0] = sinew_vmc_receiver_port(receiver, 0);
    return receiver;
}

static void listen_poses_a_plain_humanoid_and_names_what_matches_nothing(void **state) {
    (void)state;
    int child = start_listening(
        LISTEN "--port 0 --avatar man.glb --no-smoothing --hips-mode sent --frames 2");
    packet arm = message(EXT "Bone/Pos", "sfffffff", "LeftUpperArm", 0., 0., 0., 0., 0., 1., 1.);
    send_to(0, BUNDLE(hips_at(1, 2, 3), arm, bone("Jaw", 0), bone("Tail\x1b[2J", 0),
                      message(EXT "VRM", "ss", "arm.gltf", "title"), OK));
    send_to(0, BUNDLE(weight("Smile", .5), weight("wink", 1), APPLY, OK));
    finish_lines(0, child);
    assert_int_equal(json_array_size(at("samples")), 3);
    expect_vec3(joint_position(1, "Hips"), -1, 2, 3, 1e-5);
    expect_vec3(joint_position(2, "LeftLowerArm"), -1 + 0.185, 2 + 0.415 - 0.27, 2.99, 1e-4);
    expect_near(number_at("samples.1.morphs.0.weights.0"), 0, 0);
    expect_near(number_at("samples.2.morphs.0.weights.0"), .5, 0);
    expect_text(err, "no human bone: Tail\\x1b[2J\n");
    expect_text(err, "bones that the avatar lacks: jaw\n");
    expect_text(err, "expressions that the avatar lacks: wink\n");
    expect_text(err, "2 frames in 2 packets from 127.0.0.1:");
}

static void listen_merges_ports_by_itself_or_as_a_graph_says(void **state) {
    (void)state;
    write_json("two.json", "{'sinew': 1, 'model': 'man.glb', 'root': {'type': 'live_morphs', "
                           "'source': 'face', 'input': {'type': 'live_bones', 'source': 'body'}}}");
    const char *avatars[] = {"man.glb", "two.json --source body --source face",
                             "two.json --source body,face"};
    for (uint32_t i = 0; i < COUNT(avatars); i++) {
        int child = start_listening(
            WORDS(LISTEN "--port 0,0 --no-smoothing --hips-mode sent --frames 2 --avatar %s",
                  avatars[i]));
        send_to(0, BUNDLE(hips_at(0, 2, 0), OK));
        send_to(1, BUNDLE(weight("smile", .25), APPLY, OK));
        finish_lines(0, child);
        expect_vec3(joint_position(2, "Hips"), 0, 2, 0, 1e-5);
        expect_near(number_at("samples.2.morphs.0.weights.0"), .25, 0);
    }
    refused(2, LISTEN "--port 0 --avatar two.json", "--source of its own");
    refused(2, LISTEN "--port 0,0 --avatar two.json --source body --source body", "\"face\"");
    refused(2, LISTEN "--port 0 --avatar two.json --source body,face", "--source of its own");
    refused(2, LISTEN "--port 0,0 --avatar two.json --source body,", "--source of its own");
}

static void listen_sets_a_graphs_parameters(void **state) {
    (void)state;
    write_json("dial.json", "{'sinew': 1, 'model': 'man.glb', 'params': {'share': 1}, 'root': "
                            "{'type': 'live_morphs', 'alpha': 'share'}}");
    int child = start_listening(
        LISTEN
        "--port 0 --bind localhost --no-smoothing --frames 1 --avatar dial.json --set share=0.5");
    send_to(0, BUNDLE(weight("smile", .5), APPLY, OK));
    finish_lines(0, child);
    expect_near(number_at("samples.1.morphs.0.weights.0"), .25, 1e-6);
    refused(1, LISTEN "--port 0 --avatar dial.json --set shar=1", "dial.json: --set: no parameter");
    refused(2, LISTEN "--port 0 --avatar dial.json --set share", "NAME=VALUE");
    refused(2, LISTEN "--port 0 --set share=1", "need --avatar");
}

static void an_avatar_that_would_float_or_sink_gets_advice(void **state) {
    (void)state;
    write_json("stance.json", "{'t_pose': true}");
    const char *cases[][3] = {{"1.24", "--map stance.json", "floats by 0.30 m"},
                              {"0.64", "--map stance.json", "sinks by 0.30 m"},
                              {"0.94", "--map stance.json", NULL},
                              {"1.24", "--map stance.json --hips-mode sent", NULL},
                              {"1.24", "", NULL}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        run(0, WORDS("vmc send man.glb --clip idle --frames 1 --height %s --force -o tall.vmcrec",
                     cases[i][0]));
        for (int live = 0; live < 2; live++) {
            if (live) {
                int child = start_listening(
                    WORDS(LISTEN "--port 0 --frames 1 --avatar man.glb %s", cases[i][1]));
                send_recording("tall.vmcrec");
                finish_lines(0, child);
            } else {
                run(0,
                    WORDS("vmc convert tall.vmcrec -o tall.bvh --avatar man.glb %s", cases[i][1]));
            }
            assert_int_equal(strstr(err, "--hips-mode scaled") != NULL, cases[i][2] != NULL);
            if (cases[i][2]) expect_text(err, cases[i][2]);
        }
    }
}

static void at_a_rate_the_avatar_steps_whether_or_not_frames_come(void **state) {
    (void)state;
    needs_native_command();
    int child = start_listening(
        LISTEN "--port 0 --avatar man.glb --no-smoothing --hips-mode sent --rate 20");
    free(await_text("stdout", "\"time\": 0.1,"));
    send_to(0, BUNDLE(hips_at(0, 123.5, 0), OK));
    free(await_text("stdout", ", 123.5"));
    kill(child, SIGTERM);
    finish_lines(0, child);
    expect_vec3(joint_position(1, "Hips"), 0, 0.94, 0, 1e-6);
    expect_vec3(joint_position(json_array_size(at("samples")) - 1, "Hips"), 0, 123.5, 0, 1e-4);
}

static void without_an_avatar_text_from_the_network_stays_text(void **state) {
    (void)state;
    packet odd = BUNDLE(hips_at(1, 2, 3), weight("\"\x1b\xff%n", 1), APPLY, OK);
    int child = start_listening(LISTEN "--port 0 --frames 1");
    send_to(0, odd);
    finish_lines(0, child);
    assert_string_equal(text_at("samples.1.expressions.0.name"), "\"\x1b\xef\xbf\xbd%n");
    expect_near(number_at("samples.1.bones.0.translation.0"), -1, 0);

    child = start_into("stdout", "vmc listen --port 0 --duration 60 --frames 1 --messages");
    char *notice = await_text("stderr", "Ctrl-C");
    ports[0] = (unsigned)strtoul(strstr(notice, "port ") + 5, NULL, 10);
    free(notice);
    send_to(0, odd);
    assert_int_equal(finish(child), 0);
    free(await_text("stdout", " /VMC/Ext/Blend/Val \"\"\\x1b\\xff%n\" 1\n"));
}

static void silence_gets_advice_and_mistakes_get_errors(void **state) {
    (void)state;
    run(0, "vmc listen --port 0 --duration 0.01");
    expect_text(err, "nothing has arrived");
    expect_text(err, "--bind 0.0.0.0");
    run(0, "vmc listen --port 0 --duration 0.01 --bind 127.0.0.1");
    expect_text(err, "--bind 0.0.0.0");
    run(0, "help vmc record");
    expect_text(out, "LAN");
    run(0, "vmc --help");
    expect_text(out, "convert");

    sinew_vmc_receiver *receiver = open_receiver();
    write_file("old.vmcrec", "old", 3);
    refused(1, WORDS("vmc listen --port %u", ports[0]), "the port is in use");
    refused(1, WORDS("vmc record -o old.vmcrec --force --port %u", ports[0]), "the port is in use");
    refused(1, WORDS("vmc replay man.glb --port %u", ports[0]), "no .vmcrec file");
    refused(1, WORDS("vmc replay old.vmcrec --port %u", ports[0]), "no datagram");
    sinew_vmc_receiver_destroy(receiver);
    refused(1, "vmc record -o old.vmcrec --port 0", "--force");
    free(await_text("old.vmcrec", "old"));
    refused(1, "vmc record -o none.vmcrec --port 0 --duration 0.01", "nothing to record");
    assert_false(file_exists("none.vmcrec"));
    refused(1, "vmc listen --port 0 --avatar arm.gltf", "leftUpperArm");
    refused(1, "vmc send arm.gltf -o new.vmcrec", "leftUpperArm");
    refused(1, "vmc send old.vmcrec -o new.vmcrec", "sinew vmc replay");
    refused(1, "pose man.glb --motion old.vmcrec", "sinew vmc convert");
    refused(2, "vmc", "COMMAND is missing");
    refused(2, "vmc lisen", "Did you mean listen?");
    refused(2, "vmc listen --port 0.5", "whole number");
    refused(2, "vmc listen --port 0 --bind here", "no IPv4 or IPv6 address");
    refused(2, "vmc send man.glb --loop -o new.vmcrec", "--duration");
    refused(2, "vmc convert old.vmcrec -o new.fbx", ".vrma");
}

static bool has_draft(void) {
    glob_t drafts;
    bool found = glob(".sinew-*.tmp", 0, NULL, &drafts) == 0;
    globfree(&drafts);
    return found;
}

static void whatever_fails_an_old_take_stays_whole(void **state) {
    (void)state;
    write_file("kept.vmcrec", "kept", 4);
    assert_int_equal(symlink("kept.vmcrec", "link.vmcrec"), 0);
    write_json("late.json", "{'do': [{'frame': 3, 'play': 'nothing'}]}");
    const char *failures[][2] = {{"record --port 0 --duration 0.01", "the old take stays"},
                                 {"record --port 0 --bind here", "address"},
                                 {"send arm.gltf", "no humanoid"},
                                 {"send man.glb --clip nothing", "nothing"},
                                 {"send man.glb --exact --script late.json", "do[0].play"}};
    for (uint32_t i = 0; i < 2 * COUNT(failures); i++) {
        refused(i / 2 == 1 ? 2 : 1,
                WORDS("vmc %s --force -o %s.vmcrec", failures[i / 2][0], i % 2 ? "link" : "kept"),
                failures[i / 2][1]);
        char *bytes = read_file("link.vmcrec", NULL);
        assert_string_equal(bytes, "kept");
        free(bytes);
    }
    refused(1, "vmc send man.glb --exact --script late.json -o stump.vmcrec", "do[0].play");
    assert_false(file_exists("stump.vmcrec"));
    refused(1, "vmc send man.glb -o no/new.vmcrec", "no/new.vmcrec: its folder");
    run(0, "vmc send man.glb --frames 2 --force -o link.vmcrec");
    run(0, "vmc convert kept.vmcrec -o kept.bvh");
    assert_false(has_draft());
}

static void only_a_performance_replaces_an_old_take(void **state) {
    (void)state;
    packet idle[] = {{5, "hello"},
                     message("/other", "i", 1),
                     message(EXT "Bone/Pos", "s", "Head"),
                     message(EXT "VRM", "ss", "a.vrm", "title"),
                     BUNDLE(APPLY, OK)};
    write_file("good.vmcrec", "good", 4);
    int child = start_listening(
        "vmc record -o good.vmcrec --force --port 0 --duration 60 --frames 1 --json");
    for (uint32_t i = 0; i < COUNT(idle); i++) send_to(0, idle[i]);
    assert_int_equal(finish(child), 1);
    expect_text(err, "no motion, expression or input came, so the old take stays");
    free(await_text("good.vmcrec", "good"));
    assert_false(file_exists("good.part1.vmcrec"));

    /* What came before the performance is kept too. */
    child = start_listening(
        "vmc record -o good.vmcrec --force --port 0 --duration 60 --frames 2 --json");
    packet last = BUNDLE(bone("Head", 10), OK);
    for (uint32_t i = 0; i < COUNT(idle); i++) send_to(0, idle[i]);
    send_to(0, last);
    finish_lines(0, child);
    size_t size, at = 0;
    char *take = read_file("good.vmcrec", &size);
    for (uint32_t i = 0; i <= COUNT(idle); i++) {
        const packet *p = i < COUNT(idle) ? &idle[i] : &last;
        assert_true(at + 8 + p->size <= size);
        assert_memory_equal(take + at + 8, p->bytes, p->size);
        at += 8 + p->size;
    }
    assert_int_equal(at, size);
    free(take);
}

static void send_replaces_a_file_as_every_writer_does(void **state) {
    (void)state;
    needs_native_command();
    write_file("sent.vmcrec", "old", 3);
    assert_int_equal(chmod("sent.vmcrec", 0604), 0);
    int child = start_into(
        "stdout", "vmc send man.glb --exact --loop --frames 100000 --force -o sent.vmcrec");
    for (int i = 0; i < PATIENCE * 500 && !has_draft(); i++) sos_sleep(0.002);
    assert_true(has_draft());
    kill(child, SIGTERM);
    assert_int_equal(finish(child), 1);
    expect_text(err, "interrupted");
    write_json("empty.json", "{'frames': 0}");
    refused(1, "vmc send man.glb --exact --script empty.json --force -o sent.vmcrec", "no frame");
    free(await_text("sent.vmcrec", "old"));
    assert_false(has_draft());

    run(0, "vmc send man.glb --exact --frames 1 --force -o sent.vmcrec");
    struct stat file;
    assert_int_equal(stat("sent.vmcrec", &file), 0);
    assert_true(file.st_size > 3 && (file.st_mode & 0777) == 0604);
}

static void send_scales_any_performer_to_human_size(void **state) {
    (void)state;
    write_json("move.json", "{'sinew': 1, 'model': 'man.glb', 'clips': {'lunge': {'root_motion': "
                            "true}}, 'root': {'type': 'clip', 'clip': 'lunge'}}");
    sinew_vmc_receiver *receiver = open_receiver();
    sinew_capture got;
    run(0, WORDS("vmc send man.glb --scale 100 --clip wave --frames 3 --port %u", ports[0]));
    for (int i = 0; i < 3; i++)
        assert_true(sinew_vmc_receiver_next(receiver, PATIENCE, &got, NULL));
    expect_near(got.positions[SINEW_HUMAN_LOWER_LEG].y, -0.405 * 0.9 / 0.94, 0.005);
    assert_true(weight_of(&got, "smile") >= 0 && weight_of(&got, "Blink") >= 0);

    run(0, WORDS("vmc send move.json --exact --height 0.47 --frames 1 --dt 5 --port %u", ports[0]));
    assert_true(sinew_vmc_receiver_next(receiver, PATIENCE, &got, NULL));
    expect_vec3(got.root_position, 0, 0, MANNEQUIN_LUNGE_DISTANCE / 2, 0.01);
    sinew_vmc_receiver_destroy(receiver);
}

static void a_killed_recording_replays(void **state) {
    (void)state;
    const int signals[] = {SIGKILL, SIGINT};
    for (uint32_t i = 0; i < COUNT(signals); i++) {
        write_file("take.vmcrec", "old", 3);
        int child =
            start_listening("vmc record -o take.vmcrec --force --port 0 --duration 60 --json");
        packet p = BUNDLE(bone("Head", 10), message(EXT "T", "f", 100.));
        send_to(0, p);
        struct stat file = {0};
        for (int k = 0; k < PATIENCE * 500 && (size_t)file.st_size < 8 + p.size;
             k++, sos_sleep(0.002))
            assert_int_equal(stat("take.part1.vmcrec", &file), 0);
        kill(child, signals[i]);
        if (signals[i] == SIGKILL) {
            assert_int_equal(waitpid(child, NULL, 0), child);
            char *old = read_file("take.vmcrec", NULL);
            assert_string_equal(old, "old");
            free(old);
            assert_int_equal(rename("take.part1.vmcrec", "take.vmcrec"), 0);
        } else {
            finish_lines(0, child);
            expect_near(number_at("samples.1.packets"), 1, 0);
            assert_false(file_exists("take.part1.vmcrec"));
        }

        sinew_vmc_receiver *receiver = open_receiver();
        run(0, WORDS("vmc replay take.vmcrec --loop --duration 0.04 --port %u", ports[0]));
        expect_text(out, "3 packets");
        sinew_capture got;
        for (int k = 0; k < 3; k++)
            assert_true(sinew_vmc_receiver_next(receiver, PATIENCE, &got, NULL));
        expect_near(degrees_of(got.rotations[SINEW_HUMAN_HEAD]), 10, 1e-4);
        sinew_vmc_port_status status;
        sinew_vmc_receiver_status(receiver, 0, &status);
        expect_near(status.decoder.sender_time, 100 + 2. / 60, 1e-4);
        sinew_vmc_receiver_destroy(receiver);
    }
}

static void a_recording_converts_to_the_motion_that_was_sent(void **state) {
    (void)state;
    run_json("pose man.glb --clip wave --time 1 --exact --json");
    sinew_vec3 want = joint_position(0, "RightHand"), hips = joint_position(0, "Hips");
    run(0, "vmc send man.glb --clip wave --height 0.94 -o wave.vmcrec");
    const char *cases[][2] = {{"new.glb --avatar man.glb --hips-mode sent", "RightHand"},
                              {"new.bvh --avatar man.glb --hips-mode sent", "RightHand"},
                              {"new.vrma", "rightHand"},
                              {"new.glb", "rightHand"},
                              {"new.bvh", "rightHand"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        run(0, WORDS("vmc convert wave.vmcrec -o %s", cases[i][0]));
        run_json(WORDS("pose %.*s --clip 0 --time 1 --exact --json", (int)strcspn(cases[i][0], " "),
                       cases[i][0]));
        expect_vec3(joint_position(0, cases[i][1]), want.x, want.y, want.z, i < 2 ? 0.002 : 0.03);
        expect_vec3(joint_position(0, i < 2 ? "Hips" : "hips"), hips.x, hips.y, hips.z, 0.002);
    }
}

static void a_glb_gets_expressions_as_morphs_even_from_a_cut_recording(void **state) {
    (void)state;
    packet p = BUNDLE(weight("Joy", .5), APPLY, OK), file = {0};
    file.bytes[7] = (uint8_t)p.size;
    memcpy(file.bytes + 8, p.bytes, p.size);
    write_file("joy.vmcrec", file.bytes, 8 + p.size + 5);
    run(0, "vmc convert joy.vmcrec --avatar man.glb --map face.json -o joy.glb");
    expect_text(err, "breaks off");
    run_json("pose joy.glb --clip joy --exact --json");
    expect_near(number_at("samples.0.morphs.0.weights.0"), .25, 1e-6);
    run(0, "vmc convert joy.vmcrec --avatar man.glb -o joy.glb");
    expect_text(err, "man.glb: the avatar lacks 1 of the 1 expression, such as \"Joy\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listen_poses_a_plain_humanoid_and_names_what_matches_nothing),
        cmocka_unit_test(listen_merges_ports_by_itself_or_as_a_graph_says),
        cmocka_unit_test(listen_sets_a_graphs_parameters),
        cmocka_unit_test(an_avatar_that_would_float_or_sink_gets_advice),
        cmocka_unit_test(at_a_rate_the_avatar_steps_whether_or_not_frames_come),
        cmocka_unit_test(without_an_avatar_text_from_the_network_stays_text),
        cmocka_unit_test(silence_gets_advice_and_mistakes_get_errors),
        cmocka_unit_test(whatever_fails_an_old_take_stays_whole),
        cmocka_unit_test(only_a_performance_replaces_an_old_take),
        cmocka_unit_test(send_replaces_a_file_as_every_writer_does),
        cmocka_unit_test(send_scales_any_performer_to_human_size),
        cmocka_unit_test(a_killed_recording_replays),
        cmocka_unit_test(a_recording_converts_to_the_motion_that_was_sent),
        cmocka_unit_test(a_glb_gets_expressions_as_morphs_even_from_a_cut_recording)};
    return cmocka_run_group_tests(tests, set_up, leave_workspace);
}
