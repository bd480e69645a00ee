/* Levels of detail as a graph describes them. The world makes bone sets of them for each mesh. */
#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"

#define OWNER sn_lod
const sinew_field sn_lod_fields[] = {
    FIELD(detail, NUMBER, "Drop the bones that reach less than this share of the model's size.",
          .min = 0, .max = 1),
    FIELD(bones, BONE, "Or keep just these, and those above them.", .flags = SINEW_FIELD_LIST),
    FIELD(without, BONE, "Then drop these, and those below them.", .flags = SINEW_FIELD_LIST),
    FIELD(rate, INTEGER,
          "Run once in this many frames, unless the character's pacing says otherwise.",
          .fallback = 1, .min = 1, .max = SINEW_MAX_UPDATE_RATE),
    FIELD(interpolate, FLAG, "Move the pose smoothly between those runs."),
    FIELD(screen_size, NUMBER,
          "It is for characters below this share of the screen's height. By default, 0.4 of the "
          "one before.",
          .fallback = -1, .min = 0, .max = 1000),
    {0}};
#undef OWNER

#define OWNER sn_curve_lod
const sinew_field sn_curve_lod_fields[] = {
    FIELD(max_lod, INTEGER, "The curve is dropped beyond this level of detail.", .fallback = 255,
          .min = 0, .max = 255),
    FIELD(bones, BONE, "Or when none of these bones is animated.", .flags = SINEW_FIELD_LIST),
    {0}};

void sn_complete_lods(sinew_build *b) {
    /* On a person these drop the fingers and face, then the hands and toes, then the feet and head.
     */
    static const double usual_details[] = {0, 0.06, 0.11, 0.16};
    sinew_list *list = &b->graph->lods;
    sn_lod *lods = (sn_lod *)list->items;
    if (!list->count) {
        list->items = lods = SN_PILE_NEW(b->pile, sn_lod, 4);
        for (; lods && list->count < 4; list->count++)
            lods[list->count] =
                (sn_lod){.detail = usual_details[list->count], .rate = 1, .screen_size = -1};
    }
    for (uint32_t i = 0; i < list->count; i++) {
        if (lods[i].screen_size < 0) lods[i].screen_size = i ? 0.4 * lods[i - 1].screen_size : 1;
    }
}
