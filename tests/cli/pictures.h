/* Reads pictures back, and finds colours in them. */
#ifndef SINEW_TESTS_CLI_PICTURES_H
#define SINEW_TESTS_CLI_PICTURES_H

#include "harness.h"

#include <render.h>

render_image read_png(const char *path);

typedef struct movie {
    render_image frames[16]; /* As a viewer would show them. */
    int frame_count, hundredths;
    bool loops;
} movie;

movie read_gif(const char *path);
void free_movie(movie *film);

enum { RED, GREEN, BLUE };

/* The pixels in which one channel stands well above the others: how many, and their middle. */
typedef struct patch {
    int count;
    double x, y;
} patch;

patch find_patch(const render_image *image, int channel);

/* The largest difference in any channel of any pixel. */
int difference(const render_image *a, const render_image *b);

#endif
