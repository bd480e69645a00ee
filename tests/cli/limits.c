/* Each input past a default limit is refused by name, under caps on memory and processor time. */
#define _XOPEN_SOURCE 700

#include "harness.h"

#include <sinew/vmc_udp.h>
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

/* One key at the end of a day is little to read, but much to sample. */
static void what_is_made_of_a_long_clip(void **state) {
    (void)state;
    write_json("day.bvh", BVH "} MOTION Frames: 2 Frame Time: 86000\n0\n1\n");
    write_json("a.json", "{'sinew': 1, 'model': 'day.bvh', 'root': {'type': 'reference'}, 'clips': "
                         "{'day': {'contacts': {'left': 'a', 'right': 'a'}}}}");
    refused_by("--memory-limit", "run a.json");
    write_repeats("wide.bvh", BVH, "JOINT b { OFFSET 0 1 0 }\n", 100,
                  "} MOTION Frames: 2 Frame Time: 86000\n0\n1\n");
    refused_by("--sample-limit", "export wide.bvh -o a.bvh");
}

static void put_number(FILE *file, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) fputc((int)(value >> shift & 255), file);
}

/* A frame in each millisecond, but for that many laps of the clock before the last. */
static void write_recording(uint32_t frames, uint32_t laps) {
    static const char apply[28] = "/VMC/Ext/Blend/Apply\0\0\0\0,";
    FILE *file = fopen("a.vmcrec", "wb");
    if (!file) abort();
    for (uint32_t i = 0; i < frames; i++) {
        for (uint32_t lap = 0; i == frames - 1 && lap < laps; lap++) {
            put_number(file, UINT32_MAX);
            put_number(file, 0);
        }
        put_number(file, i * 1000);
        put_number(file, sizeof apply);
        fwrite(apply, 1, sizeof apply, file);
    }
    assert_int_equal(fclose(file), 0);
}

#define CONVERT "vmc convert a.vmcrec -o a.glb "

static void recordings(void **state) {
    (void)state;
    /* Should a replay not be refused, it reaches only this. */
    sinew_vmc_receiver *receiver;
    expect_ok(sinew_vmc_receiver_create(&(sinew_vmc_receiver_desc){&(uint16_t){0}, .port_count = 1},
                                        &receiver, &last_error));
    char replay[128];
    snprintf(replay, sizeof replay, "vmc replay a.vmcrec --port %u",
             sinew_vmc_receiver_port(receiver, 0));
    char strict[160];
    snprintf(strict, sizeof strict, "%s --file-limit 1", replay);

    write_recording(40000, 0);
    refused_by("--file-limit", CONVERT "--file-limit 1");
    refused_by("--key-limit", CONVERT "--key-limit 39999");
    refused_by("--duration-limit", CONVERT "--duration-limit 39");
    refused_by("--memory-limit", CONVERT "--memory-limit 16");
    refused_by("--file-limit", strict);
    write_recording(2, 21);
    refused_by("--duration-limit", CONVERT);
    refused_by("--duration-limit", replay);
    run_capped(0, CONVERT "--duration-limit 100000 --key-limit 2");

    /* Hours of capture take gigabytes, so the size alone refuses nothing. */
    write_recording(0, 0);
    assert_int_equal(truncate("a.vmcrec", 2000 << 20), 0);
    run_capped(1, CONVERT);
    expect_text(err, "in 0 datagrams");
    run_capped(1, replay);
    expect_text(err, "no datagram");
    refused_by("--file-limit", CONVERT "--file-limit 1999");
    sinew_vmc_receiver_destroy(receiver);
}

static void put_chunk(FILE *file, const char *type, const void *bytes, uint32_t size) {
    put_number(file, size);
    fputs(type, file);
    fwrite(bytes, 1, size, file);
    put_number(file, 0); /* The decoder reads no checksum. */
}

/* A black square of one bit a pixel, whose stream holds `zeros`: a zero, and copies of 258 more in
 * 13 bits each, by deflate's fixed codes. */
static void write_black_png(const char *path, uint32_t side, uint32_t zeros, uint8_t mark) {
    uint32_t copies = zeros / 258 + 1, size = 13 * copies / 8 + 12, bit = 16 + 3 + 8;
    uint8_t *stream = calloc(size, 1);
    FILE *file = fopen(path, "wb");
    if (!stream || !file) abort();
    memcpy(stream, (uint8_t[]){0x78, 0x01, 0x63}, 3);
    for (uint32_t i = 0; i < copies; i++) {
        for (const char *code = "1100010100000"; *code; code++, bit++)
            stream[bit / 8] |= (uint8_t)((*code - '0') << bit % 8);
    }
    uint8_t high = (uint8_t)(side >> 8), low = (uint8_t)side;
    fputs("\x89PNG\r\n\x1a\n", file);
    put_chunk(file, "IHDR", (uint8_t[13]){0, 0, high, low, 0, 0, high, low, 1}, 13);
    put_chunk(file, "maRk", &mark, 1);
    put_chunk(file, "IDAT", stream, size);
    put_chunk(file, "IEND", "", 0);
    assert_int_equal(fclose(file), 0);
    free(stream);
}

/* A grey square of 8 pixels, with that many scans of its one block's mean. */
static void write_progressive_jpeg(const char *path, int scans) {
    static const uint8_t quantisers[71] = {0xff, 0xd8, 0xff, 0xdb, 0, 67};
    static const uint8_t frame[] = {0xff, 0xc2, 0, 11, 8, 0, 8, 0, 8, 1, 1, 0x11, 0};
    static const uint8_t codes[22] = {0xff, 0xc4, 0, 20, 0, 1};
    static const uint8_t scan[] = {0xff, 0xda, 0, 8, 1, 1, 0, 0, 0, 0, 0x7f};
    FILE *file = fopen(path, "wb");
    if (!file) abort();
    fwrite(quantisers, 1, sizeof quantisers, file);
    fwrite(frame, 1, sizeof frame, file);
    fwrite(codes, 1, sizeof codes, file);
    while (scans--) fwrite(scan, 1, sizeof scan, file);
    fputs("\xff\xd9", file);
    assert_int_equal(fclose(file), 0);
}

/* A triangle for each of that many images, which take the files 0.png, 1.png and so on in turn. */
static void write_gallery(uint32_t images, uint32_t files) {
    static const char *const lists[][2] = {
        {"'meshes': [{'primitives': [",
         "{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': #}"},
        {"]}], 'materials': [", "{'pbrMetallicRoughness': {'baseColorTexture': {'index': #}}}"},
        {"], 'textures': [", "{'source': #}"},
        {"], 'images': [", "{'uri': '#.png'}"}};
    write_json(
        "a.gltf",
        GLTF "'nodes': [{'mesh': 0}], 'accessors': [{'componentType': 5126, "
             "'count': 3, 'type': 'VEC3'}, {'componentType': 5126, 'count': 3, 'type': 'VEC2'}], ");
    for (uint32_t list = 0; list < COUNT(lists); list++) {
        append("a.gltf", lists[list][0], 1);
        const char *form = lists[list][1], *place = strchr(form, '#');
        for (uint32_t i = 0; i < images; i++) {
            char text[128];
            snprintf(text, sizeof text, "%s%.*s%u%s", i ? ", " : "", (int)(place - form), form,
                     list == COUNT(lists) - 1 ? i % files : i, place + 1);
            append("a.gltf", text, 1);
        }
    }
    append("a.gltf", "]}", 1);
}

#define RENDER "render a.gltf --size 16 -o a.png "

static void images(void **state) {
    (void)state;
    /* Each decodes to 16 MiB, from 3.3 KiB that earn 6.6 MiB. */
    for (uint8_t i = 0; i < 8; i++) {
        char path[16];
        snprintf(path, sizeof path, "%u.png", i);
        write_black_png(path, 2048, 2048 * 257, i);
    }
    write_gallery(200, 2);
    run_capped(0, RENDER "--memory-limit 32");
    assert_null(strstr(err, "drawn without"));
    run_capped(0, RENDER "--memory-limit 31");
    expect_text(err, "without 1 image, as the images unpack to more than the limit of 31 MiB");
    write_gallery(200, 8);
    run_capped(0, RENDER);
    expect_text(err, "without 1 image, as");
    expect_text(err, "--memory-limit");
    run_capped(0, RENDER "--memory-limit 8 --skeleton");
    assert_null(strstr(err, "drawn without"));

    /* These cost far more than their pixels say. */
    write_gallery(1, 1);
    write_black_png("0.png", 8, 1 << 20, 0);
    run_capped(0, RENDER);
    expect_text(err, "could not be decoded");
    for (int scans = 10; scans <= 1000; scans *= 100) {
        write_progressive_jpeg("0.png", scans);
        run_capped(0, RENDER);
        assert_int_equal(strstr(err, "could not be decoded") != NULL, scans > 10);
    }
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
        cmocka_unit_test(file_size),
        cmocka_unit_test(bones),
        cmocka_unit_test(keys),
        cmocka_unit_test(duration),
        cmocka_unit_test(nesting),
        cmocka_unit_test(decoded_size),
        cmocka_unit_test(what_is_made_of_a_long_clip),
        cmocka_unit_test(events),
        cmocka_unit_test(recordings),
        cmocka_unit_test(images),
    };
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
