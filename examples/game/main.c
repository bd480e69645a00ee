/* The command line, and the loop for a player. */
#include "game.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_CROWD = 160 };

/* A slow frame is cut into several steps, so that no fist passes through its target. */
static void play(game *g) {
    fputs(INPUT_HELP, stdout);
    char title[80] = "sinew";
    for (Uint64 last = SDL_GetPerformanceCounter();; g->frame++) {
        Uint64 now = SDL_GetPerformanceCounter();
        float seconds = (float)(now - last) / (float)SDL_GetPerformanceFrequency();
        float dt = fminf(seconds, 0.25f);
        last = now;
        input in = input_read(dt);
        if (in.quit) return;
        for (int steps = 1 + (int)(dt * 50), i = 0; i < steps; i++) {
            step(g, &in, dt / (float)steps);
            in = (input){.right = in.right, .forward = in.forward, .walk = in.walk};
        }
        if (g->frame % 30 == 1)
            snprintf(title, sizeof title, "sinew: %d characters, %.1f ms a frame%s", g->actor_count,
                     1000 * (double)seconds, g->place_feet ? "" : ", foot placement off");
        draw(g);
        renderer_show(g->renderer, title);
    }
}

static int usage(FILE *to) {
    fprintf(to,
            "usage: sinew-game [--crowd N] [--script FOLDER]\n"
            "  --crowd N        how many walk around, from 0 to %d; by default %d\n"
            "  --script FOLDER  plays itself, saves pictures there, and prints JSON lines\n\n%s",
            MAX_CROWD, USUAL_CROWD, INPUT_HELP);
    return to == stdout ? 0 : 2;
}

int main(int argc, char **argv) {
    static game g;
    long crowd = USUAL_CROWD;
    for (int i = 1; i < argc; i += 2) {
        char *value = argv[i + 1], *end;
        if (strcmp(argv[i], "--help") == 0) return usage(stdout);
        if (!value || !*value) return usage(stderr);
        if (strcmp(argv[i], "--script") == 0) {
            g.folder = value;
        } else {
            crowd = strtol(value, &end, 10);
            if (strcmp(argv[i], "--crowd") != 0 || *end || crowd < 0 || crowd > MAX_CROWD)
                return usage(stderr);
        }
    }
    set_up(&g, (int)crowd);
    if (g.folder)
        play_script(&g);
    else
        play(&g);
    tear_down(&g);
    return 0;
}
