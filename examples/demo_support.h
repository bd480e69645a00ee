/* What the tour in demo.c needs besides animation: errors, files, and a camera. */
#ifndef DEMO_SUPPORT_H
#define DEMO_SUPPORT_H

#include <sinew/io.h>

enum { MAX_BONES = 64, MAX_MORPHS = 8, FRAMES_PER_SECOND = 25 };
enum { RUNNER, BOXER, JUMPER, ACTOR_COUNT };

/* Pass &last_error to a call inside check, which prints the message and exits if the call failed.
 */
extern sinew_error last_error;
void check(sinew_result result);
void *allocate(size_t count, size_t item_size);

/* Makes it the current folder, creating it and its parents if need be. */
void enter_folder(const char *path);
void copy_file(const char *from, const char *to);
double file_kilobytes(const char *path);
double seconds_now(void);

typedef struct actor {
    sinew_matrix model[MAX_BONES];
    float morph_weights[MAX_MORPHS];
    float height;
} actor;

typedef struct shot {
    actor actors[ACTOR_COUNT];
    double speed, distance; /* The runner's, as is the state. */
    const char *state;
} shot;

/* The runner circles the other two, once in `lap_length` metres. */
void save_film(const sinew_mesh *mesh, const shot *shots, uint32_t shot_count, double lap_length,
               const char *path);

#endif
