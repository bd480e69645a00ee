/* A third-person game: the whole of its integration with sinew. The hero runs, jumps and fights,
 * targets reel, and a crowd circles them over hills at several levels of detail. All play
 * game.json, which has the timing. This file has the rules, and renderer.c draws. Start at `step`.
 */
#include "game.h"

#include "../../common/workers.h"
#include "ground.h"

#include <SDL.h>
#include <mannequin.h>
#include <math.h>
#include <sinew/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FULL_HEALTH = 35 };
#define TURN ((float)(2 * SINEW_PI))
#define GRAVITY 9.8f
#define FIELD_RADIUS 50.0f
#define BODY_HEIGHT 1.8f
#define BODY_WIDTH 0.6f
#define LOCK_ON 2.0f     /* Blows are warped to a target within this distance. */
#define REACH 0.78f      /* How far from it the hero then stands. */
#define HIT_RADIUS 0.35f /* A fist lands within this of the neck. */
#define PATIENCE 0.3f    /* Seconds for which a press of attack waits for its chance. */

sinew_error error;

void check(sinew_result result) {
    if (result == SINEW_OK) return;
    fprintf(stderr, "sinew-game: %s\n", error.message);
    exit(1);
}

/* Foot placement asks this in batches, from the workers. Characters stay upright here, so every ray
 * points straight down; with a physics engine, cast it as it is. */
static void cast_rays(sinew_ground_query *queries, uint32_t count, void *user) {
    (void)user;
    for (sinew_ground_query *ray = queries; ray < queries + count; ray++) {
        ground_spot spot = ground_at(ray->origin.x, ray->origin.z);
        ray->distance = ray->origin.y - spot.height;
        ray->normal = spot.normal;
        ray->hit = ray->distance >= 0 && ray->distance <= ray->length;
    }
}

/* ---- Places. sinew keeps each character's, and the game alone changes it. ---- */

sinew_vec3 position_of(const actor *a) {
    return sinew_character_placement(a->character).translation;
}

static float yaw_of(const actor *a) {
    sinew_quat q = sinew_character_placement(a->character).rotation;
    return 2 * atan2f(q.y, q.w);
}

static sinew_vec3 ahead(sinew_vec3 from, float yaw, float metres) {
    return (sinew_vec3){from.x + metres * sinf(yaw), from.y, from.z + metres * cosf(yaw)};
}

static float bearing(sinew_vec3 from, sinew_vec3 to) {
    return atan2f(to.x - from.x, to.z - from.z);
}

static float distance(sinew_vec3 a, sinew_vec3 b) {
    return hypotf(hypotf(a.x - b.x, a.z - b.z), a.y - b.y);
}

static float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

static void put(const actor *a, sinew_vec3 at, float yaw) {
    float ground = ground_at(at.x, at.z).height;
    if (!a->airborne || at.y < ground) at.y = ground;
    sinew_transform place = {at, sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, yaw), {1, 1, 1}};
    check(sinew_character_place(a->character, place, false, &error));
}

sinew_vec3 locate_on(const actor *a, const char *bone, sinew_vec3 offset) {
    sinew_matrix matrix;
    check(sinew_character_locate(a->character, bone, &matrix, &error));
    return sinew_matrix_point(&matrix, offset);
}

sinew_vec3 locate(const actor *a, const char *bone) {
    return locate_on(a, bone, (sinew_vec3){0});
}

const char *state_of(const actor *a) {
    sinew_state_info state;
    check(sinew_character_get_state(a->character, "legs", NULL, &state, &error));
    return state.name ? state.name : "";
}

/* ---- Before the update: tell the characters what the game wants. ---- */

/* The player has the hero back as soon as the last blow starts to fade. */
static bool is_attacking(const actor *hero) {
    sinew_montage_info combo;
    sinew_montage play = sinew_montage_find(hero->character, "combo");
    if (!play.id) return false;
    check(sinew_montage_get_info(play, &combo, &error));
    return combo.phase != SINEW_MONTAGE_BLENDING_OUT;
}

/* The keys are relative to the camera. The graph is told the speed, and matches the feet to it. */
static void steer(game *g, const input *in, float dt) {
    actor *hero = g->actors;
    bool attacking = is_attacking(hero), crouching = strcmp(state_of(hero), "crouch") == 0;
    float wanted = 0, yaw = yaw_of(hero);
    if ((in->right != 0 || in->forward != 0) && !attacking) {
        float off = remainderf(g->camera.yaw + atan2f(-in->right, in->forward) - yaw, TURN);
        float most = (hero->airborne ? 2.0f : 11.0f) * dt;
        put(hero, position_of(hero), yaw + clamp(off, -most, most));
        if (!crouching) wanted = in->walk ? MANNEQUIN_WALK_SPEED : MANNEQUIN_RUN_SPEED;
    }
    float grip = (attacking ? 40.0f : 12.0f) * dt;
    if (!hero->airborne) hero->speed += clamp(wanted - hero->speed, -grip, grip);

    check(sinew_character_set_float(hero->character, "speed", hero->speed, &error));
    check(sinew_character_set_bool(hero->character, "grounded", !hero->airborne, &error));
    if (in->jump && !attacking) check(sinew_character_trigger(hero->character, "jump", &error));
}

/* A press starts the combo, or while a "chain" window is open, links the blow that it names. */
static void attack(game *g, const input *in, float dt) {
    const actor *hero = g->actors;
    g->attack_wish = in->attack ? PATIENCE : fmaxf(g->attack_wish - dt, 0);
    if (g->attack_wish == 0 || hero->airborne || strcmp(state_of(hero), "crouch") == 0) return;

    sinew_event chain;
    if (!is_attacking(hero)) {
        check(sinew_montage_play(hero->character, "combo", NULL, NULL, &error));
        g->attack_wish = 0;
    } else if (sinew_character_open_windows(hero->character, "chain", &chain, 1)) {
        sinew_montage combo = {hero->character, chain.montage};
        sinew_montage_info now;
        check(sinew_montage_get_info(combo, &now, &error));
        check(sinew_montage_link(combo, now.section, sinew_item_text(chain.payload), &error));
        g->attack_wish = 0;
    }
}

/* Warp windows bend each blow's root motion to the nearest target, and turn a target that reels to
 * face the hero. With no target near, a blow travels as it was authored. */
static void aim(game *g) {
    const actor *hero = g->actors;
    sinew_vec3 from = position_of(hero);
    float nearest = LOCK_ON;
    check(sinew_character_clear_warp_target(hero->character, "foe", &error));
    for (const actor *target = hero + 1; target <= hero + TARGETS; target++) {
        sinew_vec3 to = position_of(target);
        float yaw = bearing(from, to);
        check(
            sinew_character_set_warp_target(target->character, "foe", to, yaw + TURN / 2, &error));
        if (distance(from, to) > nearest) continue;
        nearest = distance(from, to);
        check(sinew_character_set_warp_target(hero->character, "foe", ahead(to, yaw, -REACH), yaw,
                                              &error));
    }
}

/* The graph's "lods" turn a size on screen into fewer bones and fewer updates. The margin keeps
 * those whose shadows may be in view. */
static void choose_detail(const game *g, const actor *a) {
    sinew_vec3 middle = position_of(a);
    middle.y += BODY_HEIGHT / 2;
    on_screen seen = renderer_project(g->renderer, g->camera, middle, 2.5f);
    check(sinew_character_set_visible(a->character, seen.visible, &error));
    check(sinew_character_set_screen_size(a->character, BODY_HEIGHT * seen.metre, &error));
}

static void toggle_feet(game *g) {
    g->place_feet = !g->place_feet;
    for (int i = 0; i < g->actor_count; i++)
        check(sinew_character_set_bool(g->actors[i].character, "feet", g->place_feet, &error));
}

/* ---- After it: move the characters, and once they are posed, hear what happened. ---- */

static sinew_vec3 collide(const game *g, const actor *a, sinew_vec3 at) {
    for (const actor *other = g->actors + 1; other < g->actors + g->actor_count; other++) {
        sinew_vec3 there = position_of(other);
        there.y = at.y;
        if (other != a && distance(at, there) < BODY_WIDTH)
            at = ahead(there, bearing(there, at), BODY_WIDTH);
    }
    sinew_vec3 centre = {0, at.y, 0};
    return ahead(centre, bearing(centre, at), fminf(distance(centre, at), FIELD_RADIUS));
}

/* Running and falling are the game's own motion. Blows and stumbles are root motion. */
static void move_fighter(const game *g, actor *a, float dt) {
    check(sinew_character_apply_motion(a->character, NULL, &error));
    sinew_vec3 at = collide(g, a, ahead(position_of(a), yaw_of(a), a->speed * dt));
    if (a->airborne) {
        at.y += (a->rise - GRAVITY * dt / 2) * dt;
        a->rise -= GRAVITY * dt;
        a->airborne = at.y > ground_at(at.x, at.z).height || a->rise > 0;
    }
    put(a, at, yaw_of(a));
    a->flash = fmaxf(a->flash - 5 * dt, 0);
}

/* Each goes round the middle of the field, the way that it faces. */
static void move_walker(const actor *a, float dt) {
    sinew_vec3 at = position_of(a), centre = {0, at.y, 0};
    float radius = distance(centre, at), angle = bearing(centre, at);
    float way = copysignf(1, sinf(yaw_of(a) - angle));
    angle += way * a->speed * dt / radius;
    put(a, ahead(centre, angle, radius), angle + way * TURN / 4);
}

/* Playing "reel" again cross-fades from the copy that is still playing. */
static void try_to_land(game *g, const sinew_event *blow) {
    const char *fist = sinew_item_text(sinew_item_get(blow->payload, "fist"));
    int damage = (int)sinew_item_number(sinew_item_get(blow->payload, "damage"));
    for (actor *target = g->actors + 1; target <= g->actors + TARGETS; target++) {
        if (target->struck) continue;
        if (distance(locate(g->actors, fist), locate(target, "Neck")) > HIT_RADIUS) continue;
        target->struck = g->wants_picture = true;
        target->flash = 1;
        target->health = SDL_max(target->health - damage, 0);
        check(sinew_montage_play(target->character, "reel", NULL, NULL, &error));
        if (g->folder)
            printf("{\"frame\": %d, \"hit\": \"%s\", \"health\": %d}\n", g->frame, blow->source,
                   target->health);
    }
}

static void react(game *g, const sinew_event *event) {
    actor *a = event->character_user;
    if (event->type == SINEW_EVENT_BEGIN && event->id == sinew_id_of("hit")) {
        for (int i = 1; i <= TARGETS; i++) g->actors[i].struck = false;
    } else if (event->type == SINEW_EVENT_TICK && event->id == sinew_id_of("hit")) {
        try_to_land(g, event);
    } else if (event->type == SINEW_EVENT_STATE_ENTERED && event->id == sinew_id_of("air")) {
        /* The graph says when the feet leave the ground: from a stand, only after the crouch. */
        a->airborne = true;
        a->rise = MANNEQUIN_JUMP_SPEED;
    } else if (event->type == SINEW_EVENT_MONTAGE_BLEND_OUT && event->id == sinew_id_of("reel") &&
               !event->interrupted && a->health == 0) {
        /* A good loser. Any clip plays in a slot, with no entry in the graph. */
        check(sinew_montage_play(a->character, "wave", NULL, NULL, &error));
        a->health = FULL_HEALTH;
    }
}

/* ---- The frame ---- */

static void follow_hero(game *g, const input *in, float dt) {
    const float boom = 3.8f, pull = 1 - expf(-10 * dt);
    sinew_vec3 hero = position_of(g->actors), *focus = &g->focus;
    focus->x += pull * (hero.x - focus->x);
    focus->y += pull * (ground_at(hero.x, hero.z).height + 1.25f - focus->y);
    focus->z += pull * (hero.z - focus->z);

    camera *view = &g->camera;
    view->yaw += in->turn;
    view->pitch = clamp(view->pitch + in->tilt, -0.15f, 1.2f);
    view->eye = ahead(*focus, view->yaw, -boom * cosf(view->pitch));
    view->eye.y = fmaxf(focus->y + boom * sinf(view->pitch),
                        ground_at(view->eye.x, view->eye.z).height + 0.3f);
}

void step(game *g, const input *in, float dt) {
    g->show_lods ^= in->show_lods;
    if (in->toggle_feet) toggle_feet(g);
    follow_hero(g, in, dt);
    attack(g, in, dt);
    steer(g, in, dt);
    aim(g);
    for (int i = FIGHTERS; i < g->actor_count; i++) choose_detail(g, &g->actors[i]);

    /* They move before they are posed, so that feet find the ground where they are drawn. */
    check(sinew_world_update(g->world, dt, &error));
    for (int i = FIGHTERS; i < g->actor_count; i++) move_walker(&g->actors[i], dt);
    for (int i = 0; i < FIGHTERS; i++) move_fighter(g, &g->actors[i], dt);
    check(sinew_world_evaluate(g->world, &error));
    check(sinew_world_finish(g->world, &error));
    for (sinew_event event; sinew_world_poll(g->world, &event);) react(g, &event);
}

void draw(const game *g) {
    static const sinew_vec3 lod_colours[] = {
        {0.05f, 0.7f, 0.1f}, {0.05f, 0.55f, 0.9f}, {0.4f, 0.1f, 0.9f}, {0.05f, 0.05f, 0.05f}};
    static figure figures[SDL_arraysize(g->actors)];
    uint32_t count = 0;
    for (int i = 0; i < g->actor_count; i++) {
        const actor *a = &g->actors[i];
        sinew_activity activity = sinew_character_get_activity(a->character);
        bool blocks_view = i > 0 && distance(locate(a, "Neck"), g->camera.eye) < 1.3f;
        if (!activity.visible || blocks_view) continue;
        figures[count++] =
            (figure){.place = sinew_character_placement(a->character),
                     .skin = a->skin,
                     .morph_weights = sinew_character_morph_weights(a->character),
                     .colour = g->show_lods && i >= FIGHTERS ? lod_colours[SDL_min(activity.lod, 3)]
                                                             : a->colour,
                     .flash = a->flash,
                     .has_bar = a->health < FULL_HEALTH,
                     .bar = (float)a->health / FULL_HEALTH};
    }
    renderer_draw(g->renderer, g->camera, figures, count);
}

/* ---- Setting up ---- */

static actor *add_actor(game *g, const sinew_graph *graph, sinew_vec3 at, float yaw,
                        sinew_vec3 colour) {
    actor *a = &g->actors[g->actor_count++];
    *a = (actor){.colour = colour, .health = FULL_HEALTH};
    check(sinew_character_create(g->world, &(sinew_character_desc){.graph = graph, .user = a},
                                 &a->character, &error));
    uint32_t joints = sinew_mesh_joint_count(sinew_character_mesh(a->character));
    a->skin = sinew_allocate(NULL, joints, sizeof *a->skin);
    if (!a->skin) check(sinew_error_set(&error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory"));
    check(sinew_character_set_skin_buffer(a->character, a->skin, &error));
    put(a, at, yaw);
    return a;
}

/* From 0 to 1, with neighbours far apart. */
static float scatter(int index) {
    return fmodf(0.618034f * (float)index, 1);
}

/* Those in one lane share a speed and a direction, so they never meet. */
static void add_walker(game *g, const sinew_graph *graph, int index) {
    static const sinew_vec3 colours[] = {
        {0.1f, 0.3f, 0.6f},   {0.12f, 0.36f, 0.16f}, {0.7f, 0.68f, 0.6f}, {0.28f, 0.16f, 0.48f},
        {0.1f, 0.11f, 0.13f}, {0.4f, 0.55f, 0.7f},   {0.5f, 0.52f, 0.14f}};
    enum { LANES = 20 };
    int lane = index % LANES;
    float angle = TURN * scatter(index / LANES + 7 * lane * lane);
    actor *a = add_actor(g, graph, ahead((sinew_vec3){0}, angle, 10.5f + 1.1f * (float)lane),
                         angle + (lane % 2 ? TURN : -TURN) / 4,
                         colours[(size_t)index % SDL_arraysize(colours)]);
    a->speed = lane % 5 == 3 ? MANNEQUIN_RUN_SPEED : 1.1f + 0.4f * scatter(lane);
    check(sinew_character_set_float(a->character, "speed", a->speed, &error));
    check(sinew_character_play(a->character, "move",
                               &(sinew_play_options){.start = 0.7 * scatter(index)}, &error));

    /* Out of sight it keeps time, and needs no pose. */
    sinew_pacing pacing = {.when_hidden = SINEW_HIDDEN_UPDATE, .hidden_rate = 8};
    check(sinew_character_set_pacing(a->character, &pacing, &error));
}

void set_up(game *g, int crowd) {
    sinew_model *model;
    sinew_graph *graph;
    check(mannequin_create(&model, &error));
    check(sinew_load_graph(GAME_GRAPH, &(sinew_graph_options){.model = model}, &graph, &error));
    sinew_world_desc world = {.threads = most_workers(), .ground = cast_rays};
    check(sinew_world_create(&world, &g->world, &error));
    g->place_feet = true;

    const sinew_vec3 red = {0.9f, 0.1f, 0.05f}, teal = {0.02f, 0.5f, 0.45f};
    const sinew_vec3 spots[TARGETS] = {{0.5f, 0, 3.4f}, {-3, 0, 7}, {4.2f, 0, 1.5f}};
    g->focus = position_of(add_actor(g, graph, (sinew_vec3){0, 0, -5}, 0, red));
    g->focus.y += 1.25f;
    g->camera.pitch = 0.22f;
    for (int i = 0; i < TARGETS; i++)
        add_actor(g, graph, spots[i], bearing(spots[i], g->focus), teal);
    for (int i = 0; i < crowd; i++) add_walker(g, graph, i);

    renderer_desc desc = {sinew_character_mesh(g->actors->character), "sweater",
                          (uint32_t)g->actor_count};
    check(renderer_create(&desc, &g->renderer, &error));
    sinew_graph_release(graph); /* The characters keep their assets alive. */
    sinew_model_release(model);
}

void tear_down(game *g) {
    renderer_destroy(g->renderer);
    sinew_world_destroy(g->world);
    for (int i = 0; i < g->actor_count; i++) sinew_free(NULL, g->actors[i].skin);
}
