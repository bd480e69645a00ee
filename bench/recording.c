#include "recording.h"

#include <string.h>

recording *recording_create(const game *g, uint32_t count, bool far) {
    recording *r = new_array(1, sizeof *r);
    r->host = host_create(g, count, far, (sinew_world_desc){0});
    r->host.events = 0;
    r->stored = new_array(count, ROUND_FRAMES * sizeof *r->stored);
    return r;
}

void recording_destroy(recording *r) {
    host_destroy(&r->host);
    free_array(r->stored);
    free_array(r);
}

static game_clip identify(const sinew_clip *clip) {
    for (game_clip which = WALK; which < GAME_CLIPS; which++)
        if (strcmp(sinew_clip_name(clip), game_clip_names[which]) == 0) return which;
    fail("the game plays \"%s\", which is not one of its clips", sinew_clip_name(clip));
}

static float montage_weight(sinew_character character) {
    sinew_error error;
    sinew_montage_info info;
    require(sinew_montage_get_info(sinew_montage_find(character, NULL), &info, &error), &error);
    return info.weight;
}

/* Gives the count of clips. */
static uint32_t take_shot(sinew_character character, shot *s) {
    uint32_t op_count, clips = 0;
    const sinew_op *ops = sinew_character_plan(character, &op_count);
    float total = 0;
    *s = (shot){0};
    for (const sinew_op *op = ops; op < ops + op_count; op++) {
        if (op->kind != SINEW_OP_CLIP) continue;
        clips++;
        game_clip which = identify(op->source);
        if (which == MONTAGE) {
            s->montage = (layer){which, montage_weight(character), op->time};
        } else if (which == ADDITIVE) {
            s->additive = (layer){which, ADDITIVE_WEIGHT, op->time};
        } else {
            if (s->gait_count == MAX_GAITS) fail("the game blends more gaits than it should");
            s->gaits[s->gait_count++] = (layer){which, op->weight, op->time};
            total += op->weight;
        }
    }
    if (!(total > 0) || s->additive.weight == 0) fail("the game leaves out one of its layers");
    for (uint32_t i = 0; i < s->gait_count; i++) s->gaits[i].weight /= total;
    return clips;
}

static shot *shots_of(const recording *r, uint32_t frame) {
    return r->stored + (size_t)(frame % ROUND_FRAMES) * r->host.count;
}

static void record_frame(recording *r) {
    host_set_inputs(&r->host);
    host_update(&r->host);
    host_read_results(&r->host);
    shot *shots = shots_of(r, r->frame_count++);
    for (uint32_t i = 0; i < r->host.count; i++)
        r->clips += take_shot(r->host.actors[i].character, &shots[i]);
}

void recording_seek(recording *r, uint32_t frame) {
    while (r->frame_count <= frame || r->frame_count % ROUND_FRAMES != 0) record_frame(r);
    r->shots = shots_of(r, frame);
}
