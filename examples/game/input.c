#include "input.h"

#include <SDL.h>

#define RADIANS_A_SECOND 2.0f
#define RADIANS_A_PIXEL 0.005f

/* Kept from events, as SDL's own table does not see those that the script queues. */
static bool held[SDL_NUM_SCANCODES];

static float axis(SDL_Scancode less, SDL_Scancode more) {
    return (float)(held[more] - held[less]);
}

static void read_key(const SDL_KeyboardEvent *event, input *in) {
    SDL_Scancode key = event->keysym.scancode;
    held[key] = event->type == SDL_KEYDOWN;
    if (!held[key] || event->repeat) return;
    in->jump |= key == SDL_SCANCODE_SPACE;
    in->attack |= key == SDL_SCANCODE_J;
    in->toggle_feet |= key == SDL_SCANCODE_F;
    in->show_lods |= key == SDL_SCANCODE_L;
    in->quit |= key == SDL_SCANCODE_ESCAPE;
}

input input_read(float dt) {
    input in = {0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) read_key(&event.key, &in);
        in.quit |= event.type == SDL_QUIT;
        in.attack |= event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT;
        if (event.type == SDL_MOUSEMOTION && (event.motion.state & SDL_BUTTON_RMASK)) {
            in.turn -= RADIANS_A_PIXEL * (float)event.motion.xrel;
            in.tilt += RADIANS_A_PIXEL * (float)event.motion.yrel;
        }
    }
    in.right = axis(SDL_SCANCODE_A, SDL_SCANCODE_D);
    in.forward = axis(SDL_SCANCODE_S, SDL_SCANCODE_W);
    in.turn += RADIANS_A_SECOND * dt * axis(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT);
    in.tilt += RADIANS_A_SECOND * dt * axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN) / 2;
    in.walk = held[SDL_SCANCODE_LSHIFT] || held[SDL_SCANCODE_RSHIFT];
    return in;
}

void input_play_script(int frame) {
    static const struct {
        SDL_Scancode key;
        int down, up;
    } script[] = {
        /* Run and leap to the first target, and look at it from the side. */
        {SDL_SCANCODE_W, 10, 125},
        {SDL_SCANCODE_SPACE, 55, 60},
        {SDL_SCANCODE_LEFT, 125, 172},
        /* The whole combo. */
        {SDL_SCANCODE_J, 175, 178},
        {SDL_SCANCODE_J, 190, 193},
        {SDL_SCANCODE_J, 220, 223},
        /* Walk towards the camera, throw a jab at nobody, and jump on the spot. */
        {SDL_SCANCODE_LSHIFT, 300, 410},
        {SDL_SCANCODE_S, 300, 410},
        {SDL_SCANCODE_J, 425, 428},
        {SDL_SCANCODE_L, 470, 473},
        {SDL_SCANCODE_SPACE, 480, 483},
        /* Walk up the steps, turn to stand on two of them, and do without foot placement. */
        {SDL_SCANCODE_L, 560, 563},
        {SDL_SCANCODE_LSHIFT, 570, 700},
        {SDL_SCANCODE_D, 570, 642},
        {SDL_SCANCODE_S, 642, 652},
        {SDL_SCANCODE_RIGHT, 660, 675},
        {SDL_SCANCODE_F, 735, 738},
        {SDL_SCANCODE_ESCAPE, 770, 771},
    };
    for (size_t i = 0; i < SDL_arraysize(script); i++) {
        if (frame != script[i].down && frame != script[i].up) continue;
        SDL_Event event = {.key = {.type = frame == script[i].down ? SDL_KEYDOWN : SDL_KEYUP,
                                   .keysym = {.scancode = script[i].key}}};
        SDL_PushEvent(&event);
    }
}
