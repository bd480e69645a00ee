/* What the parts of the BVH importer and exporter share. */
#ifndef SINEW_IO_BVH_H
#define SINEW_IO_BVH_H

#include "../scene.h"

#define BVH_MAX_CHANNELS 9

/* Splits text into words. Braces and colons are words of their own. */
typedef struct bvh_scanner {
    sio_job *job;
    sio_bytes rest;
    sio_bytes word; /* Empty at the end of the file. */
    size_t line;    /* Of the word, from 1. */

    bool has_points, has_commas; /* As decimal marks beyond doubt, in the numbers so far. */
    bool in_frames;
} bvh_scanner;

/* Skips comments, from a word that starts with "#" or "//" to the end of its line. */
bool sio_bvh_next(bvh_scanner *scanner);
/* Reads on to the end of the line or an opening brace, as a name may hold spaces or "#". */
sio_bytes sio_bvh_name(bvh_scanner *scanner);
/* `keyword` is in lower case. */
bool sio_bvh_is(const bvh_scanner *scanner, const char *keyword);
/* Fails, saying what was expected in place of the current word. */
bool sio_bvh_unexpected(bvh_scanner *scanner, const char *expected);
/* These read the next word. `what` is for the message. */
bool sio_bvh_keyword(bvh_scanner *scanner, const char *keyword, const char *what);
double sio_bvh_number(bvh_scanner *scanner, const char *what);
uint32_t sio_bvh_count(bvh_scanner *scanner, uint32_t most, const char *what);

/* One number of a frame. */
typedef struct bvh_column {
    uint32_t bone;
    sinew_channel channel;
    uint32_t axis;
} bvh_column;

/* Reads all that follows the word MOTION. Bones before `first_joint` are not the file's. */
bool sio_bvh_motion(bvh_scanner *scanner, const sio_list *columns, int32_t first_joint,
                    sio_scene *scene);

/* The whole text for an exact clip, to be freed with sinew_free and the job's allocator. */
void *sio_write_bvh(sio_job *job, const sinew_mesh *mesh, const sinew_clip *clip, double rate,
                    size_t *size);

#endif
