/* A character's last seconds: a save after each frame, and what it was told on the way there. */
#ifndef SINEW_VIEW_HISTORY_H
#define SINEW_VIEW_HISTORY_H

#include "support.h"

/* Where the view's clock stands. */
typedef struct sv_clock {
    uint64_t frame;
    double time;
    uint32_t reloads;
} sv_clock;

typedef struct sv_moment {
    sv_clock clock;
    sinew_save *save;
    char *calls; /* The recording since the moment before; NULL if there is none. */
    sinew_vec3 position;
} sv_moment;

/* A ring of consecutive frames. Start with zeros. */
typedef struct sv_history {
    sv_moment *moments;
    uint32_t first, count, capacity; /* The last is a power of two. */
} sv_history;

void sv_history_free(sv_history *history);

/* Forgets what is over `seconds` old. Without memory it forgets everything. */
void sv_history_add(sv_history *history, sinew_character character, sv_clock clock, double seconds,
                    bool recorded);
void sv_history_forget_after(sv_history *history, uint64_t frame);

/* From the oldest; `index` must be below `count`. */
static inline sv_moment *sv_history_at(const sv_history *history, uint32_t index) {
    return &history->moments[(history->first + index) & (history->capacity - 1)];
}

/* NULL if it does not hold that frame. */
sv_moment *sv_history_find(const sv_history *history, uint64_t frame);

/* The nearest that it holds; NULL if it is empty. */
sv_moment *sv_history_near_frame(const sv_history *history, double frame);
sv_moment *sv_history_near_time(const sv_history *history, double time);

/* What has been recorded since the last call, for the caller to free; NULL if nothing records. */
char *sv_take_calls(sinew_character character);

#endif
