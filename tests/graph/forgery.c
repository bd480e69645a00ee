#include "forgery.h"

#include "everything.h"
#include "gym.h"
#include "moves.h"
#include "puppet.h"
#include "seal.h"

#include <stdlib.h>
#include <string.h>

specimen specimens[SPECIMENS];

static sinew_model *puppet_body, *generated_body;

static sinew_graph *with_fewer_windows(const sinew_graph *graph) {
    sinew_builder *builder;
    sinew_graph *edited;
    expect_ok(sinew_builder_from_graph(graph, &builder, &last_error));
    sinew_item_set_number(sinew_builder_top(builder), "max_windows", 2);
    expect_ok(sinew_builder_finish(builder, NULL, NULL, &edited, &last_error));
    sinew_builder_destroy(builder);
    return edited;
}

static void list_places(specimen *own) {
    enum { CHECKSUMMED = 16, REACH = 24 };
    own->places = calloc(own->size / 8, sizeof *own->places);
    for (size_t at = CHECKSUMMED; at + 8 <= own->size; at += 8) {
        bool near_use = false;
        for (size_t i = at < REACH ? 0 : at - REACH; i < at + 8; i++)
            near_use |= own->bytes[i] != 0;
        if (near_use) own->places[own->place_count++] = (uint32_t)at;
    }
}

static void take_specimens(specimen *pair) {
    sinew_graph *sequel = keep_graph(with_fewer_windows(sinew_character_graph(hero)));
    for (specimen *own = pair; own < pair + 2; own++) {
        const sinew_save *save = save_hero(own == pair ? SINEW_SAVE_WITHOUT_POSES : 0);
        own->graph = keep_graph(sinew_graph_retain(sinew_character_graph(hero)));
        own->sequel = sequel;
        own->size = sinew_save_size(save);
        own->bytes = malloc(own->size);
        expect_ok(sinew_save_write(save, own->bytes, own->size, &last_error));
        list_places(own);
    }
    expect_ok(sinew_world_add_graph(stage.world, pair->graph, &last_error));
    sinew_character_destroy(hero);
}

static void run_duel(void) {
    start("%s", duel);
    sinew_override swap = {"walk", .with = "sprint"};
    expect_ok(sinew_character_override(hero, &swap, 1, &last_error));
    sinew_pacing pacing = {.rate = 2, .interpolate = true};
    expect_ok(sinew_character_set_pacing(hero, &pacing, &last_error));
    run_ticks(0, 104, NULL);
    perform("turn", OPTIONS(.root_motion = true, .loop = true));
    play("rest", 0.3);
}

static void run_everything(uint32_t frames) {
    start("%s", everything);
    for (uint32_t frame = 0; frame < frames; frame++) {
        drive(hero, 3, frame);
        if (frame + 4 > frames) play(frame % 2 ? "move" : "odd", 1);
        step(0.03);
    }
}

static void run_puppet(sinew_graph *graph) {
    static sinew_capture capture;
    hero = character_of(keep_graph(graph));
    rng r = {1};
    for (int frame = 0; frame < 4; frame++) {
        puppet_capture(&r, &capture);
        for (uint32_t i = 0; sinew_graph_get_live_source(graph, i); i++)
            expect_ok(sinew_character_set_capture(hero, sinew_graph_get_live_source(graph, i),
                                                  &capture, &last_error));
        set("x", 0.5f);
        step(0.02);
    }
}

static void run_generated(uint64_t seed) {
    repertoire own;
    repertoire_create(&own, generated_body, seed);
    own.kinds = MOVE_TIMELINES | MOVE_PACING | MOVE_MORPHS;
    own.traces = false;
    hero = character_of(own.graphs[0].graph);
    for (uint32_t frame = 0; frame < 30; frame++) {
        rng r = dice_for(seed, frame, 0);
        step(0.02);
        for (int i = 0; i < 3; i++) make_moves(&own, &r, hero, hero);
    }
    repertoire_release(&own);
}

void specimens_create(void) {
    static puppet description;
    puppet_describe(&description, 5, false);
    expect_ok(puppet_model(&description, NULL, &puppet_body, &last_error));
    generated_body = generate_model(1, NULL);
    sinew_graph *avatar;
    expect_ok(puppet_graph(puppet_body, &avatar, &last_error));
    for (uint32_t i = 0; i < SPECIMENS / 2; i++) {
        if (i == 0) run_duel();
        if (i == 1) run_everything(50);
        if (i == 2) run_puppet(avatar);
        if (i == 3) run_puppet(make_gym_graph(puppet_body));
        if (i > 3) run_generated(i);
        take_specimens(&specimens[(size_t)2 * i]);
    }
}

void specimens_destroy(void) {
    for (specimen *own = specimens; own < specimens + SPECIMENS; own++) {
        free(own->bytes);
        free(own->places);
    }
    memset(specimens, 0, sizeof specimens);
    sinew_model_release(puppet_body);
    sinew_model_release(generated_body);
}

static void look_at(sinew_character c) {
    sinew_character_dump_text(c, NULL, 0);
    sinew_character_open_windows(c, NULL, NULL, 0);
    sinew_character_ik_targets(c, NULL, 0);
    expect_ok(sinew_character_get_player(c, NULL, &(sinew_player_info){0}, &last_error));
    for (sinew_event event; sinew_world_poll(c.world, &event);)
        assert_int_equal(event.id, sinew_id_of(event.name));
}

/* The calls may be refused, as when the montages leave no room for another. */
static void give_any_orders(sinew_character c, const sinew_graph *graph, uint32_t frame) {
    for (uint32_t i = 0; sinew_graph_get_param(graph, i).name; i++) {
        float value = (float)((frame + i) % 2);
        sinew_character_set_param(c, sinew_id_of(sinew_graph_get_param(graph, i).name), &value, 1,
                                  NULL);
    }
    sinew_montage plays[2] = {0};
    sinew_character_montages(c, plays, 2);
    sinew_montage_follow(plays[0], plays[1], NULL);
    sinew_montage_play(c, sinew_graph_get_montage(graph, 0).name, NULL, NULL, NULL);
    sinew_character_apply_motion(c, NULL, NULL);
}

static void put_through_its_paces(sinew_character c, const specimen *original, sinew_save *save) {
    static const double steps[] = {0, 0.02, 0.4, 0.02};
    for (uint32_t frame = 0; frame < COUNT(steps); frame++) {
        if (frame == 2) give_any_orders(c, original->graph, frame);
        expect_ok(sinew_world_step(c.world, steps[frame], &last_error));
    }
    look_at(c);
    expect_ok(sinew_character_restore(c, save, SINEW_RESTORE_RECONCILE, &last_error));
    expect_ok(sinew_character_set_graph(c, original->sequel, &last_error));
    give_any_orders(c, original->sequel, 1);
    expect_ok(sinew_world_step(c.world, 0.1, &last_error));
    expect_ok(sinew_character_save(c, save, 0, &last_error));
}

bool play_forgery(const specimen *original, uint8_t *bytes) {
    sinew_world *world = stage.world;
    sinew_save *save, *fresh;
    seal_save(bytes, original->size);

    expect_ok(sinew_save_create(NULL, &save, &last_error));
    expect_ok(sinew_save_create(NULL, &fresh, &last_error));
    sinew_result result = sinew_save_read(save, world, bytes, original->size, &last_error);
    if (!result) {
        sinew_character_desc desc = {.graph = original->graph, .no_first_pose = true};
        sinew_character c = character_in(world, desc);
        expect_ok(sinew_character_save(c, fresh, SINEW_SAVE_WITHOUT_POSES, &last_error));
        sinew_save_diff(save, fresh, NULL, 0);
        result = sinew_character_restore(c, save, SINEW_RESTORE_RECONCILE, &last_error);
        if (!result) look_at(c);
        if (!result) put_through_its_paces(c, original, save);
        sinew_character_destroy(c);
    }
    if (result) assert_null(strstr(last_error.message, "checksum"));
    sinew_save_destroy(save);
    sinew_save_destroy(fresh);
    return !result;
}
