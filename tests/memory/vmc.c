/* Every call of libsinew_vmc that allocates, without the memory for it. */
#include "attempt.h"
#include "puppet.h"
#include "take.h"

#include <sinew/vmc_udp.h>
#include <stdio.h>

static char path[600];

static void open_sockets(void) {
    sinew_vmc_decoder *decoder;
    sinew_vmc_receiver *receiver;
    sinew_vmc_sender *sender;
    MAKE(decoder, sinew_vmc_decoder_create(&(sinew_vmc_decoder_desc){.allocator = &scarce},
                                           &decoder, ERROR));
    sinew_vmc_receiver_desc in = {(uint16_t[]){0, 0}, 2, .queue_size = 2, .address = "127.0.0.1",
                                  .allocator = &scarce};
    MAKE(receiver, sinew_vmc_receiver_create(&in, &receiver, ERROR));
    sinew_vmc_sender_desc out = {.port = sinew_vmc_receiver_port(receiver, 0),
                                 .allocator = &scarce};
    MAKE(sender, sinew_vmc_sender_create(&out, &sender, ERROR));
    sinew_vmc_sender_destroy(sender);
    sinew_vmc_receiver_destroy(receiver);
    sinew_vmc_decoder_destroy(decoder);
}

/* A try that failed must leave no file, or the next would be refused. */
static void record_a_take(void) {
    static sinew_capture capture;
    take own = {0};
    sinew_vmc_recorder_desc desc = {path, .allocator = &scarce};
    MAKE(own.recorder, sinew_vmc_recorder_create(&desc, &own.recorder, ERROR));
    rng r = {1};
    for (int frame = 0; frame < 4; frame++, own.time += 0.1) {
        puppet_capture(&r, &capture);
        expect_ok(sinew_vmc_encode(&capture, own.time, NULL, record, &own, ERROR));
    }
    sinew_vmc_recorder_destroy(own.recorder);
}

static void tour(void) {
    static puppet description;
    sinew_model *model;
    sinew_humanoid *humanoid;
    sinew_vmc_reader *reader;
    sinew_clip *clip;
    open_sockets();
    record_a_take();
    puppet_describe(&description, 5, false);
    expect_ok(puppet_model(&description, &scarce, &model, ERROR));
    expect_ok(sinew_humanoid_create(sinew_model_mesh(model), NULL, &humanoid, ERROR));
    MAKE(reader, sinew_vmc_reader_create(&(sinew_vmc_reader_desc){path, .allocator = &scarce},
                                         &reader, ERROR));
    MAKE(clip,
         sinew_vmc_clip_create(&(sinew_vmc_clip_desc){reader, .humanoid = humanoid}, &clip, ERROR));
    absorb(&outcome, &(uint64_t){sinew_clip_hash(clip)}, sizeof outcome);
    sinew_clip_release(clip);
    sinew_vmc_reader_destroy(reader);
    sinew_humanoid_release(humanoid);
    sinew_model_release(model);
    assert_int_equal(remove(path), 0);
}

static void decoders_sockets_and_recordings(void **state) {
    (void)state;
    const char *folder = make_temporary_folder();
    snprintf(path, sizeof path, "%s/take.vmcrec", folder);
    run_with_scarce_memory(tour);
    remove_tree(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(decoders_sockets_and_recordings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
