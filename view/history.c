#include "history.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 256, MOST_MOMENTS = 8192 };

void sv_history_free(sv_history *history) {
    for (uint32_t i = 0; history->moments && i < history->capacity; i++) {
        sinew_save_destroy(history->moments[i].save);
        free(history->moments[i].calls);
    }
    free(history->moments);
    *history = (sv_history){0};
}

char *sv_take_calls(sinew_character character) {
    size_t length = sinew_character_take_recording(character, NULL, 0);
    char *text = length ? malloc(length + 1) : NULL;
    if (text) sinew_character_take_recording(character, text, length + 1);
    return text;
}

static void forget_oldest(sv_history *history) {
    history->first = (history->first + 1) & (history->capacity - 1);
    history->count--;
}

static bool make_room(sv_history *history) {
    if (history->count == MOST_MOMENTS) forget_oldest(history);
    if (history->count < history->capacity) return true;
    uint32_t capacity = history->capacity ? 2 * history->capacity : FIRST_CAPACITY;
    sv_moment *moments = calloc(capacity, sizeof *moments);
    if (!moments) return false;
    for (uint32_t i = 0; i < history->count; i++) moments[i] = *sv_history_at(history, i);
    free(history->moments);
    *history = (sv_history){moments, 0, history->count, capacity};
    return true;
}

void sv_history_add(sv_history *history, sinew_character character, sv_clock clock, double seconds,
                    bool recorded) {
    while (history->count > 1 && sv_history_at(history, 1)->clock.time <= clock.time - seconds)
        forget_oldest(history);
    sv_moment *moment = make_room(history) ? sv_history_at(history, history->count) : NULL;
    if (!moment || (!moment->save && sinew_save_create(NULL, &moment->save, NULL)) ||
        sinew_character_save(character, moment->save, 0, NULL)) {
        sv_history_free(history);
        return;
    }
    free(moment->calls);
    moment->calls = recorded ? sv_take_calls(character) : NULL;
    moment->clock = clock;
    moment->position = sinew_character_placement(character).translation;
    history->count++;
}

void sv_history_forget_after(sv_history *history, uint64_t frame) {
    while (history->count && sv_history_at(history, history->count - 1)->clock.frame > frame)
        history->count--;
}

sv_moment *sv_history_near_frame(const sv_history *history, double frame) {
    if (!history->count) return NULL;
    double index = round(frame - (double)sv_history_at(history, 0)->clock.frame);
    return sv_history_at(history, (uint32_t)fmin(fmax(index, 0), history->count - 1));
}

sv_moment *sv_history_find(const sv_history *history, uint64_t frame) {
    sv_moment *moment = sv_history_near_frame(history, (double)frame);
    return moment && moment->clock.frame == frame ? moment : NULL;
}

sv_moment *sv_history_near_time(const sv_history *history, double time) {
    if (!history->count) return NULL;
    uint32_t index = history->count - 1;
    for (; index > 0; index--) {
        double later = sv_history_at(history, index)->clock.time;
        if (time >= (later + sv_history_at(history, index - 1)->clock.time) / 2) break;
    }
    return sv_history_at(history, index);
}
