/* A .vmcrec file, made into a clip, which is compressed and played. */
#include "fuzz.h"

#include "puppet.h"
#include "take.h"

#include <stdio.h>

static sinew_humanoid *humanoid;

static void seed_take(uint64_t bones, double gap) {
    static sinew_capture capture;
    static uint8_t bytes[1 << 15];
    take own = {0};
    sinew_vmc_recorder_desc desc = {.path = fuzz_path("seed.vmcrec"), .replace = true};
    fuzz_require(!sinew_vmc_recorder_create(&desc, &own.recorder, NULL));
    rng r = {1};
    for (int frame = 0; frame < 3; frame++, own.time += gap) {
        puppet_capture(&r, &capture);
        capture.bones = bones;
        capture.expression_count = 2;
        fuzz_require(!sinew_vmc_encode(&capture, own.time, NULL, record, &own, NULL));
    }
    sinew_vmc_recorder_destroy(own.recorder);
    FILE *file = fopen(desc.path, "rb");
    fuzz_require(file);
    fuzz_seed(bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
}

void fuzz_begin(void) {
    static puppet description;
    sinew_model *model;
    puppet_describe(&description, 5, false);
    fuzz_require(!puppet_model(&description, NULL, &model, NULL) &&
                 !sinew_humanoid_create(sinew_model_mesh(model), NULL, &humanoid, NULL));
    sinew_model_release(model);
    seed_take(1, 1.0 / 60);
    seed_take(0x723, 0.3);
    seed_take(1, 5000); /* Past where its clock starts again. */
}

static void play(const sinew_clip *exact, bool compress) {
    sinew_error error;
    sinew_clip *small = NULL;
    if (compress && !fuzz_accepted(sinew_clip_compress(exact, NULL, &small, &error), &error))
        return;
    const sinew_clip *clip = compress ? small : exact;
    sinew_model *model;
    sinew_model_desc desc = {sinew_humanoid_mesh(humanoid), &clip, .clip_count = 1};
    fuzz_require(!sinew_model_create(&desc, &model, NULL));
    fuzz_play_model(model);
    sinew_model_release(model);
    sinew_clip_release(small);
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    sinew_error error;
    sinew_vmc_reader *reader;
    sinew_clip *clip;
    sinew_vmc_reader_desc file = {.path = fuzz_file("take.vmcrec", bytes, size)};
    fuzz_require(!sinew_vmc_reader_create(&file, &reader, NULL));
    sinew_capture_options options = {.hips = (uint32_t)size / 4 % (SINEW_HIPS_REST + 1),
                                     .raw = size % 7 == 0};
    sinew_vmc_clip_desc desc = {reader, humanoid, .options = &options};
    bool accepted = fuzz_accepted(sinew_vmc_clip_create(&desc, &clip, &error), &error);
    if (accepted) play(clip, size % 3 == 0);
    sinew_clip_release(clip);
    sinew_vmc_reader_destroy(reader);
    return accepted;
}
