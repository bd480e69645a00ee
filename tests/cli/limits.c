/* Each input past a default limit is refused by name, under caps on memory and processor time. */
#define _XOPEN_SOURCE 700

#include "harness.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The sanitizers reserve terabytes, and are slow. */
static void cap(void) {
#ifndef SANITIZED
    if (setrlimit(RLIMIT_AS, &(struct rlimit){256 << 20, 256 << 20}) ||
        setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1}))
        _exit(126);
#endif
}

static void run_capped(int status, const char *words) {
    if (finish(start_after(cap, words)) != status) fail_msg("sinew %s\n%s", words, err);
}

static void refused_by(const char *option, const char *words) {
    run_capped(1, words);
    expect_text(err, "than the limit of");
    expect_text(err, option);
}

/* In the texts, ' stands for ". */
static void append(const char *path, const char *text, size_t times) {
    char *copy = strdup(text);
    FILE *file = fopen(path, "ab");
    if (!copy || !file) abort();
    for (char *at = copy; (at = strchr(at, '\''));) *at = '"';
    while (times--) fputs(copy, file);
    assert_int_equal(fclose(file), 0);
    free(copy);
}

static void write_repeats(const char *path, const char *head, const char *part, size_t times,
                          const char *tail) {
    write_json(path, head);
    append(path, part, times);
    append(path, tail, 1);
}

#define GLTF "{'asset': {'version': '2.0'}, "
#define BVH "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition "

static void file_size(void **state) {
    (void)state;
    write_json("huge", "{");
    assert_int_equal(truncate("huge", (1 << 30) + 1), 0);
    write_json("a.gltf", GLTF
               "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': "
               "{'POSITION': 0}}]}], 'accessors': [{'bufferView': 0, 'componentType': 5126, "
               "'count': 3, 'type': 'VEC3'}], 'bufferViews': [{'buffer': 0, 'byteLength': 36}], "
               "'buffers': [{'byteLength': 1073741825, 'uri': 'huge'}]}");
    write_graph("linked.json", "'graphs': {'g': 'huge'}, 'root': {'type': 'reference'}");
    const char *const uses[] = {"info huge",
                                "info a.gltf",
                                "info arm.gltf --clips huge",
                                "info arm.gltf --map huge",
                                "run arm.gltf --script huge",
                                "run linked.json"};
    for (uint32_t i = 0; i < COUNT(uses); i++) refused_by("--file-limit", uses[i]);

    write_repeats("wide.json", "{", " ", 1 << 20, "}");
    refused_by("--file-limit", "run arm.gltf --script wide.json --file-limit 1");
    run(0, "run arm.gltf --script wide.json --file-limit 2");
}

static void bones(void **state) {
    (void)state;
    write_repeats("a.gltf", GLTF "'nodes': [", "{},", 100000, "{}]}");
    refused_by("--bone-limit", "info a.gltf");
    write_repeats("a.bvh", BVH, "JOINT b { OFFSET 0 1 0 }\n", 16384,
                  "} MOTION Frames: 0 Frame Time: 1");
    refused_by("--bone-limit", "info a.bvh");
    run(0, "info a.bvh --bone-limit 16385");
}

/* Its keys are all 0, so they take no room in the file. */
static void write_keys(const char *count) {
    char text[1024];
    snprintf(text, sizeof text,
             GLTF "'nodes': [{}], 'accessors': [{'componentType': 5126, 'count': %s, 'type': "
                  "'SCALAR'}, {'componentType': 5126, 'count': %s, 'type': 'VEC4'}], 'animations': "
                  "[{'samplers': [{'input': 0, 'output': 1}], 'channels': [{'sampler': 0, "
                  "'target': {'node': 0, 'path': 'rotation'}}]}]}",
             count, count);
    write_json("a.gltf", text);
}

static void keys(void **state) {
    (void)state;
    write_keys("4000000000");
    refused_by("--key-limit", "info a.gltf");
    write_repeats("a.bvh", BVH "} MOTION Frames: 4194305 Frame Time: 0.001\n", "0\n", 4194305, "");
    refused_by("--key-limit", "info a.bvh");
    refused_by("--key-limit", "info take.bvh --key-limit 1");
}

static void duration(void **state) {
    (void)state;
    write_json("a.bvh", BVH "} MOTION Frames: 2 Frame Time: 1e9\n0\n1\n");
    refused_by("--duration-limit", "pack a.bvh -o a.sinew");
    run_capped(0, "pack a.bvh -o a.sinew --duration-limit 1000000000");
    run_capped(0, "export a.bvh -o a.glb --duration-limit 1000000000");
    run_capped(0, "run a.sinew --play a --duration-limit 1000000000");
    refused_by("--duration-limit", "info a.sinew");
    refused_by("--duration-limit", "info a.glb");
    write_json("a.bvh",
               "HIERARCHY ROOT a { OFFSET 0 0 0 } MOTION Frames: 4000000000 Frame Time: 1");
    refused_by("-limit", "info a.bvh");
}

static void nesting(void **state) {
    (void)state;
    write_repeats("a.gltf", GLTF "'extras': ", "[", 1000000, "");
    refused_by("--depth-limit", "info a.gltf");
    write_repeats("a.json", "{'sinew': 1, 'root': ", "{'input': ", 100000, "");
    refused_by("--depth-limit", "run a.json");
    refused_by("--depth-limit", "run arm.gltf --script a.json");
    refused_by("--depth-limit", "info arm.gltf --map a.json");
    refused_by("--depth-limit", "info arm.gltf --depth-limit 2");
}

static void decoded_size(void **state) {
    (void)state;
    write_keys("4000000");
    refused_by("--memory-limit", "info a.gltf");
    write_repeats("a.gltf",
                  GLTF "'nodes': [{'mesh': 0}], 'accessors': [{'componentType': 5126, 'count': "
                       "90000, 'type': 'VEC3'}], 'meshes': [{'primitives': [",
                  "{'attributes': {'POSITION': 0}},", 1000, "]}]}");
    refused_by("--memory-limit", "info a.gltf");
    write_repeats("a.gltf", GLTF "'nodes': [", "{},", 16000, "], 'animations': [");
    append("a.gltf", "{},", 16000);
    append("a.gltf", "]}", 1);
    refused_by("--memory-limit", "info a.gltf");
}

static void events(void **state) {
    (void)state;
    write_graph("a.json", "'clips': {'Slide': {'loop': true, 'notifies': [{'name': 'step', 'time': "
                          "0.5}]}}, 'root': {'type': 'clip', 'clip': 'Slide'}");
    run_capped(0, "run a.json --frames 1 --dt 1000000");
    expect_text(err, "--event-limit");
    run_capped(0, "run a.json --frames 1 --dt 100 --event-limit 100");
    assert_null(strstr(err, "was lost"));
    run_capped(0, "run a.json --frames 1 --dt 100 --event-limit 10");
    expect_text(err, "was lost");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_size), cmocka_unit_test(bones),   cmocka_unit_test(keys),
        cmocka_unit_test(duration),  cmocka_unit_test(nesting), cmocka_unit_test(decoded_size),
        cmocka_unit_test(events),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
