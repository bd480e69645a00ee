/* What the player asks for, from the keyboard and the mouse. */
#ifndef GAME_INPUT_H
#define GAME_INPUT_H

#include <stdbool.h>

#define INPUT_HELP                                                                   \
    "W A S D: run    Shift: walk    Space: jump    J or click, three times: combo\n" \
    "Arrows or right drag: look    F: foot placement    L: levels of detail    Esc: quit\n"

typedef struct input {
    float right, forward; /* From -1 to 1, as the camera sees it. */
    float turn, tilt;     /* Radians for the camera, since the last read. */
    bool walk;
    bool jump, attack, toggle_feet, show_lods, quit; /* Pressed since the last read. */
} input;

input input_read(float dt);

/* Queues the key events that a short recorded game has in this frame, counted from 1 at 60 a
 * second. The last one quits. */
void input_play_script(int frame);

#endif
