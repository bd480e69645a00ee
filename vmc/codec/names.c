#include "names.h"

#include <stdio.h>
#include <string.h>

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool svmc_same_in_any_case(const char *a, const char *b) {
    while (*a && lower(*a) == lower(*b)) a++, b++;
    return !*a && !*b;
}

static const char *const old_thumbs[2][2] = {{"LeftThumbProximal", "LeftThumbIntermediate"},
                                             {"RightThumbProximal", "RightThumbIntermediate"}};

static int32_t find_by_new_name(svmc_dialect *dialect, const char *name) {
    int32_t bone = dialect->next[dialect->last];
    if (!svmc_same_in_any_case(name, sinew_human_bone_name((sinew_human_bone)bone)))
        bone = sinew_find_human_bone(name);
    if (bone != SINEW_NONE) dialect->last = dialect->next[dialect->last] = (uint8_t)bone;
    return bone;
}

int32_t svmc_find_bone(svmc_dialect *dialect, const char *name) {
    int32_t bone = find_by_new_name(dialect, name);
    for (int32_t side = 0; side < 2; side++) {
        int32_t thumb = SINEW_HUMAN_THUMB + side * SINEW_HUMAN_RIGHT;
        if (bone == thumb) dialect->new_thumbs = true;
        if (bone == thumb + 1 && !dialect->new_thumbs) return thumb;
        if (bone == SINEW_NONE && svmc_same_in_any_case(name, old_thumbs[side][1])) {
            dialect->new_thumbs = false;
            return thumb + 1;
        }
    }
    return bone;
}

void svmc_spell_bone(sinew_human_bone bone, bool new_thumbs, char name[SVMC_NAME_SIZE]) {
    const char *text = sinew_human_bone_name(bone);
    for (uint32_t side = 0; side < 2 && !new_thumbs; side++) {
        uint32_t joint = bone - (SINEW_HUMAN_THUMB + side * SINEW_HUMAN_RIGHT);
        if (joint < 2) text = old_thumbs[side][joint];
    }
    memcpy(name, text, strlen(text) + 1);
    name[0] = (char)(lower(name[0]) - 'a' + 'A');
}

void svmc_list_name(sinew_vmc_names *list, const char *name) {
    if (list->count == SINEW_VMC_LISTED_NAMES) return;
    for (uint32_t i = 0; i < list->count; i++) {
        if (strncmp(list->names[i], name, sizeof *list->names - 1) == 0) return;
    }
    snprintf(list->names[list->count++], sizeof *list->names, "%s", name);
}
