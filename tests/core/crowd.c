#include "crowd.h"

#include "digest.h"

#include <stdlib.h>

typedef enum role { ACTOR, FIGHTER, EXTRA, FOLLOWER } role;

static role role_of(uint32_t index) {
    static const role roles[] = {FIGHTER, ACTOR, FOLLOWER, FIGHTER, EXTRA, FIGHTER, FOLLOWER};
    return roles[index % 7];
}

crowd *crowd_create(void) {
    crowd *c = calloc(1, sizeof *c);
    must(c);
    rng r = {4};
    for (uint32_t i = 0; i < CROWD_FRAMES * CROWD_SIZE; i++)
        c->cues[i / CROWD_SIZE][i % CROWD_SIZE] = draw_cue(&r);
    c->hash = EMPTY_HASH;
    return c;
}

static void pace(sinew_character character, rng *r) {
    sinew_pacing pacing = {.rate = 1 + rng_below(r, 4)};
    pacing.hidden_rate = rng_below(r, 6);
    pacing.when_hidden = rng_below(r, 4);
    pacing.interpolate = rng_below(r, 2);
    pacing.evaluation_only = rng_below(r, 4) == 0;
    must(!sinew_character_set_pacing(character, &pacing, &show_error));
}

void crowd_open(crowd *c, const scene *s, sinew_world_desc world_desc) {
    sinew_graph *graphs[] = {[ACTOR] = make_graph(s), [FIGHTER] = make_eventful_graph(s)};
    must(!sinew_world_create(&world_desc, &c->world, &show_error));
    rng r = {5};
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        role own = role_of(i);
        sinew_character_desc desc = {.graph = own < EXTRA ? graphs[own] : NULL,
                                     .model = own < EXTRA ? NULL : s->model,
                                     .mesh = s->meshes[i % 3 ? MESH_OTHER : MESH_PLAIN],
                                     .seed = i,
                                     .on_caller = i % 97 == 0};
        must(!sinew_character_create(c->world, &desc, &c->cast[i], &show_error) &&
             !sinew_character_set_lod(c->cast[i], rng_below(&r, 4), &show_error));
        if (rng_below(&r, 3)) pace(c->cast[i], &r);
        if (own == FOLLOWER) must(!sinew_character_follow(c->cast[i], c->cast[i - 1], &show_error));
    }
    sinew_graph_release(graphs[ACTOR]);
    sinew_graph_release(graphs[FIGHTER]);
}

void crowd_destroy(crowd *c) {
    sinew_world_destroy(c->world);
    free(c);
}

static void give_extra_cue(sinew_character character, const cue *q) {
    static const char *const clips[] = {"gentle", "wild", "awkward", "for other"};
    sinew_play_options options = {.fade = 0.2, .inertial = q->dice % 3 == 0};
    if (q->dice < 8)
        must(!sinew_character_play(character, clips[q->dice % 4], &options, &show_error));
}

static void give_orders(crowd *c) {
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        sinew_character character = c->cast[i];
        const cue *q = &c->cues[c->frame][i];
        if (role_of(i) == ACTOR) give_cue(character, character, q);
        if (role_of(i) == FIGHTER) give_eventful_cue(character, c->cast[i - i % 70], q);
        if (role_of(i) == EXTRA) give_extra_cue(character, q);
        rng r = {(uint64_t)c->frame << 48 | (uint64_t)i << 32};
        uint32_t dice = rng_below(&r, 24);
        if (dice < 2) must(!sinew_character_set_lod(character, rng_below(&r, 4), &show_error));
        if (dice > 18) must(!sinew_character_set_visible(character, dice > 20, &show_error));
        if (dice == 2) pace(character, &r);
    }
}

static void absorb_frame(crowd *c) {
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        sinew_transform travel[2];
        must(!sinew_character_peek_motion(c->cast[i], &travel[0], &show_error) &&
             !sinew_character_apply_motion(c->cast[i], &travel[1], &show_error));
        absorb(&c->hash, travel, sizeof travel);
        absorb_pose(&c->hash, c->cast[i]);
        sinew_activity activity = sinew_character_get_activity(c->cast[i]);
        c->travelled += travel[0].translation.x != 0;
        c->skipped += !activity.updated && role_of(i) != FOLLOWER;
        c->interpolated += activity.interpolating;
        c->hidden += !activity.visible;
        c->coarse += sinew_character_bones(c->cast[i]) != NULL;
    }

    /* Each character's in order. A call in an open frame may bring one's before another's. */
    uint64_t events[CROWD_SIZE] = {0};
    for (sinew_event event; sinew_world_poll(c->world, &event); c->events++)
        absorb_event(&events[event.character.index], &event);
    absorb(&c->hash, events, sizeof events);
}

void crowd_run(crowd *c, crowd_way way, uint32_t frames) {
    static const double steps[] = {0.05, 0.016, 0.1, 0.033, 0, 0.15, 0.07};
    for (; c->frame < frames; c->frame++) {
        double dt = steps[c->frame % 7];
        if (way == STEPPED) must(!sinew_world_step(c->world, dt, &show_error));
        if (way == IN_PHASES)
            must(!sinew_world_update(c->world, dt, &show_error) &&
                 !sinew_world_evaluate(c->world, &show_error) &&
                 !sinew_world_finish(c->world, &show_error));
        if (way == BEGUN_AND_ENDED) must(!sinew_world_begin(c->world, dt, &show_error));
        give_orders(c);
        if (way == BEGUN_AND_ENDED) must(!sinew_world_end(c->world, &show_error));
        absorb_frame(c);
    }
}

bool crowd_was_lively(const crowd *c) {
    return c->events > CROWD_SIZE && c->travelled > CROWD_SIZE && c->skipped > CROWD_SIZE &&
           c->interpolated > CROWD_SIZE && c->hidden > CROWD_SIZE && c->coarse > CROWD_SIZE;
}

static uint8_t bytes[1 << 18];

static void must_file(bool succeeded) {
    if (!succeeded)
        snprintf(show_error.message, sizeof show_error.message, "the file of saves is cut short");
    must(succeeded);
}

void crowd_write(const crowd *c, FILE *file) {
    sinew_save *save;
    must(!sinew_save_create(NULL, &save, &show_error));
    must_file(fwrite((uint64_t[]){c->frame, c->hash}, sizeof(uint64_t), 2, file) == 2);
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        must(!sinew_character_save(c->cast[i], save, 0, &show_error) &&
             !sinew_save_write(save, bytes, sizeof bytes, &show_error));
        uint32_t size = (uint32_t)sinew_save_size(save);
        must_file(fwrite(&size, sizeof size, 1, file) && fwrite(bytes, size, 1, file));
    }
    must_file(!fflush(file));
    sinew_save_destroy(save);
}

void crowd_read(crowd *c, FILE *file) {
    sinew_save *save;
    must(!sinew_save_create(NULL, &save, &show_error));
    uint64_t progress[2] = {0};
    must_file(fread(progress, sizeof progress, 1, file) && progress[0] < CROWD_FRAMES);
    c->frame = (uint32_t)progress[0];
    c->hash = progress[1];
    for (uint32_t i = 0, size = 0; i < CROWD_SIZE; i++) {
        must_file(fread(&size, sizeof size, 1, file) && size <= sizeof bytes &&
                  fread(bytes, size, 1, file));
        must(!sinew_save_read(save, c->world, bytes, size, &show_error) &&
             !sinew_character_restore(c->cast[i], save, 0, &show_error));
    }
    sinew_save_destroy(save);
}
