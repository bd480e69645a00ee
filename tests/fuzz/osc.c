/* A datagram, from OSC through VMC to an avatar's pose. No socket is used. */
#include "fuzz.h"

#include "puppet.h"

#include <math.h>
#include <sinew/vmc.h>
#include <string.h>

static sinew_graph *graph;

static sinew_result seed_datagram(const void *bytes, size_t size, void *user, sinew_error *error) {
    (void)user, (void)error;
    fuzz_seed(bytes, size);
    return SINEW_OK;
}

static void seed_each_message(void) {
    for (sinew_vmc_kind kind = 1; sinew_vmc_address(kind); kind++) {
        uint8_t message[256], bundle[512];
        size_t size, bundle_size;
        sinew_vmc_message own = {.kind = kind};
        if (kind == SINEW_VMC_THRU) own.as.thru.address = "/VMC/Thru/a";
        fuzz_require(!sinew_vmc_write(&own, message, sizeof message, &size, NULL) &&
                     !sinew_osc_write_bundle(1, bundle, sizeof bundle, &bundle_size, NULL) &&
                     !sinew_osc_append(message, size, bundle, sizeof bundle, &bundle_size, NULL));
        fuzz_seed(kind % 2 ? message : bundle, kind % 2 ? size : bundle_size);
    }
}

void fuzz_begin(void) {
    static puppet description;
    static sinew_capture capture;
    sinew_model *model;
    puppet_describe(&description, 5, false);
    fuzz_require(!puppet_model(&description, NULL, &model, NULL) &&
                 !puppet_graph(model, &graph, NULL));
    sinew_model_release(model);
    seed_each_message();
    puppet_capture(&(rng){1}, &capture);
    fuzz_require(!sinew_vmc_encode(&capture, 1, NULL, seed_datagram, NULL, NULL));
}

/* What is read can be written. */
static void read_message(const sinew_osc_message *osc, void *user) {
    static uint8_t written[1 << 17];
    (void)user;
    sinew_osc_argument argument;
    for (sinew_osc_message rest = *osc; sinew_osc_next(&rest, &argument);) {
        if (argument.type == 'b' && argument.size < sizeof written)
            memcpy(written, argument.bytes, argument.size);
        if (argument.type == 's') fuzz_require(strlen(argument.text) < osc->size);
    }
    sinew_error error;
    sinew_vmc_message message;
    size_t size;
    if (fuzz_accepted(sinew_vmc_read(osc, &message, &error), &error))
        fuzz_accepted(sinew_vmc_write(&message, written, sizeof written, &size, &error), &error);
}

static sinew_result expect_sound(const void *bytes, size_t size, void *user, sinew_error *error) {
    (void)user;
    return sinew_osc_read(bytes, size, NULL, NULL, error);
}

static void show(const sinew_capture *capture) {
    sinew_world *world;
    sinew_character c;
    fuzz_require(!sinew_world_create(NULL, &world, NULL) &&
                 !sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &c, NULL));
    fuzz_require(!sinew_character_set_capture(c, "body", capture, NULL));
    fuzz_require(!sinew_character_set_capture(c, "face", capture, NULL));
    fuzz_require(!sinew_world_step(world, 0.03, NULL));
    const float *numbers = (const float *)sinew_character_matrices(c);
    for (int i = 0; i < 12 * PUPPET_BONES; i++) fuzz_require(isfinite(numbers[i]));
    for (int i = 0; i < PUPPET_EXPRESSIONS; i++)
        fuzz_require(isfinite(sinew_character_morph_weights(c)[i]));
    sinew_world_destroy(world);
    fuzz_require(!sinew_vmc_encode(capture, 1, NULL, expect_sound, NULL, NULL));
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    sinew_error error;
    sinew_vmc_decoder *decoder;
    sinew_vmc_decoder_desc desc = {.on_osc = read_message};
    fuzz_require(!sinew_vmc_decoder_create(&desc, &decoder, NULL));
    bool sound = fuzz_accepted(sinew_vmc_decoder_feed(decoder, bytes, size, 0, &error), &error);
    /* The same bones again end a frame. */
    if (sound) fuzz_require(!sinew_vmc_decoder_feed(decoder, bytes, size, 0.02, NULL));
    sinew_vmc_decoder_advance(decoder, 0.02 + 1.1 * SINEW_VMC_SILENCE);
    sinew_capture capture = *sinew_vmc_decoder_capture(decoder);
    capture.age = 0;
    if (capture.frame) show(&capture);
    sinew_vmc_decoder_destroy(decoder);
    return sound;
}
