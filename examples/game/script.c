/* The scripted game, which saves some pictures and says what they should show. */
#include "game.h"

#include <SDL.h>
#include <stdio.h>

static void take_picture(const game *g) {
    static const char *const bones[] = {"Chest", "LeftLowerArm", "RightLowerArm", "LeftToes",
                                        "RightToes"};
    char path[4096];
    snprintf(path, sizeof path, "%s/%03d.png", g->folder, g->frame);
    draw(g);
    check(renderer_save(g->renderer, path, &error));
    renderer_show(g->renderer, "sinew");

    int lods[SINEW_MAX_LODS] = {0}, posed = 0;
    for (int i = FIGHTERS; i < g->actor_count; i++) {
        sinew_activity activity = sinew_character_get_activity(g->actors[i].character);
        lods[activity.lod] += activity.visible;
        posed += activity.evaluated;
    }
    sinew_vec3 at = position_of(g->actors);
    printf("{\"frame\": %d, \"state\": \"%s\", \"hero\": [%.3f, %.3f, %.3f], "
           "\"lods\": [%d, %d, %d, %d], \"posed\": %d, \"pixels\": {",
           g->frame, state_of(g->actors), at.x, at.y, at.z, lods[0], lods[1], lods[2], lods[3],
           posed);
    for (size_t i = 0; i < SDL_arraysize(bones); i++) {
        on_screen p = renderer_project(g->renderer, g->camera, locate(g->actors, bones[i]), 0);
        printf("%s\"%s\": [%.0f, %.0f]", i ? ", " : "", bones[i], p.x, p.y);
    }
    puts("}}");
}

/* The heel, the ball and the upturned tip of each sole. */
static void print_feet(const game *g, int index) {
    static const char *const bones[] = {"LeftFoot",  "LeftToes",  "LeftToes",
                                        "RightFoot", "RightToes", "RightToes"};
    static const sinew_vec3 offsets[] = {
        {0, -0.09f, -0.055f}, {0, -0.02f, 0}, {0, -0.007f, 0.084f}};
    const actor *a = &g->actors[index];
    sinew_vec3 at = position_of(a);
    printf("{\"frame\": %d, \"actor\": %d, \"at\": [%.4f, %.4f, %.4f], \"speed\": %.2f, "
           "\"airborne\": %s, \"soles\": [",
           g->frame, index, at.x, at.y, at.z, a->speed, a->airborne ? "true" : "false");
    for (size_t i = 0; i < SDL_arraysize(bones); i++) {
        sinew_vec3 p = locate_on(a, bones[i], offsets[i % 3]);
        printf("%s[%.4f, %.4f, %.4f]", i ? ", " : "", p.x, p.y, p.z);
    }
    puts("]}");
}

void play_script(game *g) {
    static const int pictures[] = {70, 180, 400, 510, 730, 760}; /* And one of each hit. */
    const float dt = 1.0f / 60;
    for (g->frame = 1;; g->frame++) {
        input_play_script(g->frame);
        input in = input_read(dt);
        if (in.quit) return;
        g->wants_picture = false;
        for (size_t i = 0; i < SDL_arraysize(pictures); i++)
            g->wants_picture |= g->frame == pictures[i];
        step(g, &in, dt);
        if (g->wants_picture) take_picture(g);
        for (int i = 0; i < g->actor_count; i++) {
            sinew_activity activity = sinew_character_get_activity(g->actors[i].character);
            if (i == 0 || (g->wants_picture && activity.visible && activity.lod <= 1))
                print_feet(g, i);
        }
    }
}
