/* Expressions: finding them by a tracker's names, and turning them into morph weights. */
#include "base/maths.h"
#include "rig/mesh.h"

static const struct preset {
    const char *names[2];
    uint8_t group;
} presets[] = {{{"happy", "Joy"}, SN_FACE_GROUPS},
               {{"angry", "Angry"}, SN_FACE_GROUPS},
               {{"sad", "Sorrow"}, SN_FACE_GROUPS},
               {{"relaxed", "Fun"}, SN_FACE_GROUPS},
               {{"surprised", NULL}, SN_FACE_GROUPS},
               {{"neutral", "Neutral"}, SN_FACE_GROUPS},
               {{"aa", "A"}, SN_MOUTH},
               {{"ih", "I"}, SN_MOUTH},
               {{"ou", "U"}, SN_MOUTH},
               {{"ee", "E"}, SN_MOUTH},
               {{"oh", "O"}, SN_MOUTH},
               {{"blink", "Blink"}, SN_BLINK},
               {{"blinkLeft", "Blink_L"}, SN_BLINK},
               {{"blinkRight", "Blink_R"}, SN_BLINK},
               {{"lookUp", "LookUp"}, SN_LOOK},
               {{"lookDown", "LookDown"}, SN_LOOK},
               {{"lookLeft", "LookLeft"}, SN_LOOK},
               {{"lookRight", "LookRight"}, SN_LOOK}};

enum { PRESET_COUNT = sizeof presets / sizeof *presets };

const char *sinew_preset_name(uint32_t index, bool old) {
    return index < PRESET_COUNT ? presets[index].names[old] : NULL;
}

/* The same for names that differ only in ASCII case. */
static uint64_t folded_id(const char *name) {
    uint64_t id = UINT64_C(0xcbf29ce484222325);
    for (; *name; name++) id = (id ^ (uint8_t)sn_lower(*name)) * UINT64_C(0x100000001b3);
    return id;
}

static void match_preset(sn_face_entry *entry) {
    for (const struct preset *preset = presets; preset < presets + PRESET_COUNT; preset++) {
        uint64_t newer = folded_id(preset->names[0]),
                 older = preset->names[1] ? folded_id(preset->names[1]) : newer;
        if (entry->folded[0] != newer && entry->folded[0] != older) continue;
        entry->folded[1] = entry->folded[0] == newer ? older : newer;
        if (entry->preset) entry->group = preset->group;
    }
}

sinew_result sn_face_open(sinew_mesh *mesh, sinew_error *error) {
    const sn_avatar *avatar =
        mesh->avatar && mesh->avatar->own.expression_count ? mesh->avatar : NULL;
    sn_face *face = &mesh->face;
    face->of_expressions = avatar;
    face->count = avatar ? avatar->own.expression_count : mesh->curve_count;
    if (face->count) ALLOCATE(face->entries, &mesh->asset.arena, face->count, error);
    for (uint32_t i = 0; i < face->count; i++) {
        const sinew_expression *own = avatar ? &avatar->own.expressions[i] : NULL;
        const char *name = own ? own->name : mesh->curves[i].name;
        bool preset = own && own->preset;
        uint64_t folded = folded_id(name);
        face->entries[i] =
            (sn_face_entry){preset ? 0 : sn_name_id(name),
                            {folded, folded},
                            own ? (uint32_t)sinew_mesh_find_curve(mesh, avatar->curve_names[i]) : i,
                            SN_FACE_GROUPS,
                            preset};
        if (preset || !own) match_preset(&face->entries[i]);
    }
    return SINEW_OK;
}

int32_t sn_face_find(const sn_face *face, const char *name) {
    uint64_t id = sn_name_id(name), folded = folded_id(name);
    int32_t best = SINEW_NONE, best_rank = 0;
    for (int32_t i = 0; i < (int32_t)face->count; i++) {
        const sn_face_entry *entry = &face->entries[i];
        if (entry->folded[0] != folded && entry->folded[1] != folded) continue;
        if (entry->id == id) return i;
        int32_t rank = entry->preset ? 3 : entry->folded[0] == folded ? 2 : 1;
        if (rank <= best_rank) continue;
        best = i;
        best_rank = rank;
    }
    return best;
}

int32_t sinew_mesh_find_expression(const sinew_mesh *mesh, const char *name) {
    int32_t entry = mesh && name ? sn_face_find(&mesh->face, name) : SINEW_NONE;
    return entry == SINEW_NONE ? SINEW_NONE : (int32_t)mesh->face.entries[entry].curve;
}

static float input_of(const sinew_mesh *mesh, const float *curves, uint32_t index) {
    float weight = (float)sn_clamp(curves[mesh->face.entries[index].curve], 0, 1);
    return mesh->avatar->own.expressions[index].binary ? (float)(weight > 0.5f) : weight;
}

static void sum_overrides(const sinew_mesh *mesh, const float *curves, float *sums) {
    for (uint32_t i = 0; i < mesh->face.count; i++) {
        const sinew_expression *expression = &mesh->avatar->own.expressions[i];
        const sinew_overriding modes[] = {expression->mouth, expression->blink, expression->look};
        for (uint32_t group = 0; group < SN_FACE_GROUPS; group++) {
            if (!modes[group] || group == mesh->face.entries[i].group) continue;
            float weight = input_of(mesh, curves, i);
            sums[group] += modes[group] == SINEW_OVERRIDES_BLOCK ? (float)(weight > 0) : weight;
        }
    }
}

static float final_weight(const sinew_mesh *mesh, const float *curves, const float *sums,
                          uint32_t index) {
    float against = sums[mesh->face.entries[index].group];
    if (against >= 1 || (against > 0 && mesh->avatar->own.expressions[index].binary)) return 0;
    return input_of(mesh, curves, index) * (1 - against);
}

void sinew_mesh_expression_weights(const sinew_mesh *mesh, const float *curves, float *weights) {
    if (!mesh || !mesh->face.of_expressions) return;
    uint64_t mode = sinew_float_mode_enter();
    float sums[SN_FACE_GROUPS + 1] = {0};
    sum_overrides(mesh, curves, sums);
    for (uint32_t i = 0; i < mesh->face.count; i++)
        weights[i] = final_weight(mesh, curves, sums, i);
    sinew_float_mode_leave(mode);
}

void sn_add_expressions(const sinew_mesh *mesh, const float *curves, const bool *present,
                        float *morph_weights) {
    if (!mesh->face.of_expressions) return;
    const sinew_expression *expressions = mesh->avatar->own.expressions;
    /* An expression that is present takes its morphs' defaults away, but adds to their curves. */
    for (uint32_t i = 0; i < mesh->face.count; i++) {
        for (uint32_t k = 0; present[mesh->face.entries[i].curve] && k < expressions[i].morph_count;
             k++) {
            uint32_t morph = expressions[i].morphs[k].morph;
            morph_weights[morph] = curves[mesh->morph_curves[morph]];
        }
    }
    float sums[SN_FACE_GROUPS + 1] = {0};
    sum_overrides(mesh, curves, sums);
    for (uint32_t i = 0; i < mesh->face.count; i++) {
        float weight = final_weight(mesh, curves, sums, i);
        for (uint32_t k = 0; weight > 0 && k < expressions[i].morph_count; k++)
            morph_weights[expressions[i].morphs[k].morph] +=
                weight * expressions[i].morphs[k].weight;
    }
}
