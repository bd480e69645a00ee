/* Rollback on combo.json. A client hears of the rival's buttons six frames late, so it guesses, and
 * when a guess was wrong it restores a save and runs the frames again. A server that has every
 * input on time, and computes no pose, supplies the hashes to check against. */
#include <inttypes.h>
#include <mannequin.h>
#include <sinew/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HERO, RIVAL, PLAYERS };
enum { FRAMES = 200, DELAY = 6, RING = DELAY + 1, MOST_SOUNDS = 64 };
enum { WALK = 1, ATTACK = 2 };
#define DT (1.0 / 50)

/* All of this game's state is in its characters. A larger one saves its own beside theirs. */
typedef struct game {
    sinew_world *world;
    sinew_character players[PLAYERS];
    unsigned buttons[FRAMES][PLAYERS]; /* As far as it knows. */
} game;

typedef struct client {
    game game;
    sinew_save *saves[RING][PLAYERS]; /* From the start of each recent frame. */
    uint64_t hashes[FRAMES];
    uint64_t heard[PLAYERS][MOST_SOUNDS];
    int heard_count[PLAYERS];
} client;

static const char *const names[] = {"hero", "rival"};
static sinew_error error;

static void check(sinew_result result) {
    if (result == SINEW_OK) return;
    fprintf(stderr, "sinew-rollback: %s\n", error.message);
    exit(1);
}

static unsigned pressed(int player, int frame) {
    if (player == HERO) return frame == 24 || frame == 124 ? ATTACK : 0;
    return frame == 120 ? ATTACK : frame >= 10 && frame < 30 ? WALK : 0;
}

static game start_game(const sinew_graph *graph) {
    game g = {0};
    check(sinew_world_create(NULL, &g.world, &error));
    for (int p = 0; p < PLAYERS; p++)
        check(sinew_character_create(g.world, &(sinew_character_desc){.graph = graph},
                                     &g.players[p], &error));
    return g;
}

static uint64_t hash_of(const game *g) {
    return 31 * sinew_character_hash(g->players[HERO]) + sinew_character_hash(g->players[RIVAL]);
}

/* An event has the same key each time its frame is run, so no sound plays twice. */
static void play_sound(client *c, int player, const sinew_event *event, int frame) {
    for (int i = 0; i < c->heard_count[player] && i < MOST_SOUNDS; i++) {
        if (c->heard[player][i] != event->key) continue;
        printf("     frame %d again: the %s's %s has been heard\n", frame, names[player],
               event->name);
        return;
    }
    c->heard[player][c->heard_count[player]++ % MOST_SOUNDS] = event->key;
    printf("     frame %d: sound of the %s's %s\n", frame, names[player], event->name);
}

/* The rules, which are the same on both sides. Only a client has ears. */
static void run_frame(game *g, int frame, client *ears) {
    for (int p = 0; p < PLAYERS; p++) {
        unsigned buttons = g->buttons[frame][p];
        check(sinew_character_set_bool(g->players[p], "walking", buttons & WALK, &error));
        if (buttons & ATTACK && !sinew_montage_find(g->players[p], NULL).id)
            check(sinew_montage_play(g->players[p], "combo", NULL, NULL, &error));
    }
    check(sinew_world_update(g->world, DT, &error));
    check(sinew_world_finish(g->world, &error));
    for (int p = 0; p < PLAYERS; p++)
        check(sinew_character_apply_motion(g->players[p], NULL, &error));
    for (sinew_event event; sinew_world_poll(g->world, &event);) {
        int p = event.character.index == g->players[HERO].index ? HERO : RIVAL;
        if (event.type == SINEW_EVENT_BEGIN && event.id == sinew_id_of("hit"))
            check(sinew_montage_play(g->players[!p], "reel", NULL, NULL, &error));
        if (event.type == SINEW_EVENT_MONTAGE_START && ears) play_sound(ears, p, &event, frame);
    }
}

static void save_and_run(client *c, int frame) {
    for (int p = 0; p < PLAYERS; p++)
        check(sinew_character_save(c->game.players[p], c->saves[frame % RING][p],
                                   SINEW_SAVE_WITHOUT_POSES, &error));
    run_frame(&c->game, frame, c);
    c->hashes[frame] = hash_of(&c->game);
}

/* The guess for each later frame is that the rival holds what it last held. */
static void receive(client *c, int frame, unsigned buttons, int now) {
    if (c->game.buttons[frame][RIVAL] == buttons) return;
    printf("%3d  the guess for frame %d was wrong; back %d frames\n", now, frame, now - frame);
    c->game.buttons[frame][RIVAL] = buttons;
    for (int later = frame + 1; later < FRAMES; later++)
        c->game.buttons[later][RIVAL] = buttons & WALK;
    for (int p = 0; p < PLAYERS; p++)
        check(sinew_character_restore(c->game.players[p], c->saves[frame % RING][p], 0, &error));
    for (; frame < now; frame++) save_and_run(c, frame);
}

static int play(game *server, client *c) {
    uint64_t truth[FRAMES];
    int mistaken = 0, confirmed = 0;
    for (int now = 0; now < FRAMES; now++) {
        for (int p = 0; p < PLAYERS; p++) server->buttons[now][p] = pressed(p, now);
        run_frame(server, now, NULL);
        truth[now] = hash_of(server);

        int late = now - DELAY;
        if (late >= 0) {
            receive(c, late, server->buttons[late][RIVAL], now);
            confirmed += c->hashes[late] == truth[late];
        }
        c->game.buttons[now][HERO] = pressed(HERO, now);
        save_and_run(c, now);
        check(sinew_world_evaluate(c->game.world, &error)); /* Only the frame that is drawn. */
        mistaken += c->hashes[now] != truth[now];
    }
    printf("%d frames were drawn from a wrong guess; %d of %d agree once confirmed\n", mistaken,
           confirmed, FRAMES - DELAY);
    printf("client %016" PRIx64 "\nserver %016" PRIx64 "\n", hash_of(&c->game), hash_of(server));
    return confirmed == FRAMES - DELAY ? 0 : 1;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        bool asked = argc == 2 && strcmp(argv[1], "--help") == 0;
        fputs("usage: sinew-rollback\nPrints a fight in which one player's inputs come late.\n",
              asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    sinew_model *model;
    sinew_graph *graph;
    check(mannequin_create(&model, &error));
    check(sinew_load_graph(COMBO_GRAPH, &(sinew_graph_options){.model = model}, &graph, &error));
    game server = start_game(graph);
    client c = {.game = start_game(graph)};
    for (int i = 0; i < RING * PLAYERS; i++)
        check(sinew_save_create(NULL, &c.saves[i / PLAYERS][i % PLAYERS], &error));

    int status = play(&server, &c);

    for (int i = 0; i < RING * PLAYERS; i++) sinew_save_destroy(c.saves[i / PLAYERS][i % PLAYERS]);
    sinew_world_destroy(c.game.world);
    sinew_world_destroy(server.world);
    sinew_graph_release(graph);
    sinew_model_release(model);
    return status;
}
