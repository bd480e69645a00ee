/* A table of names, for making them unique and for finding them again. */
#ifndef SINEW_IO_NAMES_H
#define SINEW_IO_NAMES_H

#include "job.h"

typedef struct sio_name {
    const char *text; /* Not copied. */
    uint32_t repeats;
    uint32_t value; /* For the caller; 0 at first. */
} sio_name;

/* Zero it to begin. */
typedef struct sio_names {
    sio_name *slots;
    size_t count, capacity;
} sio_names;

#define SIO_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t sio_hash(uint64_t hash, const void *bytes, size_t size);

/* Finds the name or adds it. The entry is valid until the next addition. */
sio_name *sio_names_add(sio_job *job, sio_names *names, const char *text);

/* Takes the name. False, which is no failure, if it is empty or already taken. */
bool sio_names_claim(sio_job *job, sio_names *names, const char *text);

/* Takes `text`, or else the first free one of "text_2", "text_3"... Passes NULL through. */
const char *sio_names_unique(sio_job *job, sio_names *names, const char *text);

/* Equal but for the case of ASCII letters. */
bool sio_same_letters(const char *a, const char *b);

/* For a clip that has none: the file's name, less its folder and extension. */
const char *sio_name_after_file(sio_job *job);

/* Names for a message, such as: "a", "b", "c" and 4 more. Zero it to begin. */
typedef struct sio_mentions {
    const char *first[5];
    uint32_t count;
} sio_mentions;

void sio_mention(sio_mentions *mentions, const char *name);
/* Never NULL. */
const char *sio_mentions_text(sio_job *job, const sio_mentions *mentions);

#endif
