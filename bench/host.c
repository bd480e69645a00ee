#include "host.h"

#include "workload.h"

#include <math.h>

/* Frames between a character's changes of state, and between its montages: 2 s on average, and
 * never so few that a montage is cut short. */
enum { SHORTEST_WAIT = 66, LONGEST_WAIT = 174 };

enum { WARM_UP_FRAMES = 64, FAR_RATE = 4, SEEDS = 1 << 30, PLACES };

/* The crowd starts in a square this many hills wide. */
enum { FIELD_WIDTH = 25 };

/* The most that a speed, from 0 to 1, changes in a frame. */
#define WANDER 0.02f

/* In [0, 1). It is timed, so it is as cheap as a game's would be. */
static float draw(actor *a) {
    a->random = a->random * 1664525u + 1013904223u;
    return (float)(a->random >> 8) * 0x1p-24f;
}

static uint16_t draw_wait(actor *a) {
    return (uint16_t)(SHORTEST_WAIT + draw(a) * (LONGEST_WAIT - SHORTEST_WAIT + 1));
}

/* What is left of a wait at a random moment, which is more likely to fall in a long one. */
static uint16_t draw_first_wait(actor *a) {
    float wait;
    do {
        wait = draw_wait(a);
    } while (draw(a) * LONGEST_WAIT > wait);
    return (uint16_t)(1 + draw(a) * wait);
}

bool host_is_far(uint32_t index) {
    return index % 5 != 0;
}

static sinew_transform first_place(const terrain *ground, uint64_t index) {
    sinew_transform place = sinew_transform_identity();
    place.translation.x = (float)(FIELD_WIDTH * random_at(PLACES, 3 * index) / ground->frequency);
    place.translation.z =
        (float)(FIELD_WIDTH * random_at(PLACES, 3 * index + 1) / ground->frequency);
    place.rotation = sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0},
                                                2 * acos(-1) * random_at(PLACES, 3 * index + 2));
    return place;
}

static void stand_on_ground(host *h, const actor *a, bool teleport) {
    sinew_error error;
    sinew_transform *place = &h->places[a - h->actors];
    place->translation.y = terrain_height(h->ground, place->translation.x, place->translation.z);
    require(sinew_character_place(a->character, *place, teleport, &error), &error);
}

static void create_actor(host *h, const game *g, uint32_t index, bool far) {
    sinew_error error;
    actor *a = &h->actors[index];
    a->random = (uint32_t)(random_at(SEEDS, index) * 0x1p32);
    a->speed = draw(a);
    a->busy = draw(a) < 0.5f ? 1.0f : 0.0f;
    a->frames_to_change = draw_first_wait(a);
    a->frames_to_montage = draw_first_wait(a);
    sinew_character_desc desc = {.graph = g->graph, .seed = index, .user = a};
    require(sinew_character_create(h->world, &desc, &a->character, &error), &error);
    require(sinew_character_set_param(a->character, h->busy, &a->busy, 1, &error), &error);
    require(sinew_character_set_param(a->character, h->speed, &a->speed, 1, &error), &error);
    if (h->places) {
        h->places[index] = first_place(h->ground, index);
        stand_on_ground(h, a, true);
    }

    /* A first step of its own length puts each character's clips at other keys. */
    require(sinew_character_refresh(a->character, 10 * draw(a), &error), &error);
    if (!far) return;
    require(sinew_character_set_lod(a->character, SINEW_MAX_LODS - 1, &error), &error);
    require(sinew_character_set_pacing(a->character, &(sinew_pacing){.rate = FAR_RATE}, &error),
            &error);
}

host host_create(const game *g, uint32_t count, bool far, sinew_world_desc settings) {
    host h = {.actors = new_array(count, sizeof *h.actors),
              .count = count,
              .speed = sinew_id_of("speed"),
              .busy = sinew_id_of("busy")};
    sinew_error error;
    if (g->places_feet) {
        h.places = new_array(count, sizeof *h.places);
        h.ground = &g->ground;
        settings.ground = terrain_answer;
        settings.user = (void *)h.ground;
    }
    require(sinew_world_create(&settings, &h.world, &error), &error);
    for (uint32_t i = 0; i < count; i++) create_actor(&h, g, i, far && host_is_far(i));
    for (uint32_t frame = 0; frame < WARM_UP_FRAMES; frame++) {
        host_set_inputs(&h);
        host_update(&h);
        host_read_results(&h);
    }
    return h;
}

void host_destroy(host *h) {
    sinew_world_destroy(h->world);
    free_array(h->actors);
    free_array(h->places);
}

void host_set_inputs(host *h) {
    sinew_error error;
    for (actor *a = h->actors; a < h->actors + h->count; a++) {
        float change = WANDER * (2 * draw(a) - 1), speed = a->speed + change;
        a->speed = speed > 0 && speed < 1 ? speed : a->speed - change;
        require(sinew_character_set_param(a->character, h->speed, &a->speed, 1, &error), &error);
        if (h->places) stand_on_ground(h, a, false);
        if (--a->frames_to_change == 0) {
            a->frames_to_change = draw_wait(a);
            a->busy = 1 - a->busy;
            require(sinew_character_set_param(a->character, h->busy, &a->busy, 1, &error), &error);
        }
        if (--a->frames_to_montage == 0) {
            a->frames_to_montage = draw_wait(a);
            require(sinew_montage_play(a->character, "gesture", NULL, NULL, &error), &error);
        }
    }
}

void host_read_results(host *h) {
    for (sinew_event event; sinew_world_poll(h->world, &event); h->events++)
        ((actor *)event.character_user)->notifies += event.type == SINEW_EVENT_NOTIFY;

    sinew_error error;
    for (actor *a = h->actors; a < h->actors + h->count; a++) {
        sinew_transform step;
        require(sinew_character_take_motion(a->character, &step, &error), &error);
        a->travel.x += step.translation.x;
        a->travel.y += step.translation.y;
        a->travel.z += step.translation.z;
        if (!h->places) continue;
        sinew_transform *place = &h->places[a - h->actors];
        *place = sinew_transform_compose(*place, step);
    }
}

void host_update(host *h) {
    sinew_error error;
    require(sinew_world_update(h->world, FRAME_TIME, &error), &error);
    require(sinew_world_finish(h->world, &error), &error);
}
