/* Says how the clips' rig differs from the model's, in one message for each kind of difference. */
#include "bind.h"

#include "scene.h"

#include <string.h>

/* Rigs that differ in size by more than this factor are likely in different units. */
#define SUSPECT_SIZE_RATIO 2.0

static sinew_bone model_bone(const binding *b, int32_t index) {
    return sinew_skeleton_get_bone(b->skeleton, (sinew_skeleton_bone){index});
}

/* Whether the two are equal but for the case of ASCII letters. */
static const char *after_namespace(const char *name) {
    for (const char *at = name; *at; at++) {
        if (*at == ':' || *at == '|') name = at + 1;
    }
    return name;
}

static bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return end_length > 2 && length > end_length && strcmp(text + length - end_length, end) == 0;
}

/* How the names differ, if only by a prefix or by case. */
static const char *near_miss(const char *ours, const char *theirs) {
    if (sio_same_letters(ours, theirs)) return "case";
    bool prefixed = ends_with(ours, theirs) || ends_with(theirs, ours) ||
                    strcmp(after_namespace(ours), after_namespace(theirs)) == 0;
    return prefixed ? "a prefix" : NULL;
}

/* A model bone that some track drives already cannot be what another track meant. Never NULL. */
static const char *suggest_cause(const binding *b, const sio_mentions *unmatched) {
    int32_t count = (int32_t)sinew_skeleton_bone_count(b->skeleton);
    bool *taken = sio_allocate(b->job, (size_t)count, sizeof *taken);
    if (!taken) return "";
    for (const bind_bone *bone = b->bones; bone < b->bones + b->bone_count; bone++) {
        if (bone->match.index != SINEW_NONE) taken[bone->match.index] = true;
    }
    for (uint32_t i = 0; i < unmatched->count && i < SIO_COUNT(unmatched->first); i++) {
        for (int32_t other = 0; other < count; other++) {
            const char *ours = unmatched->first[i], *theirs = model_bone(b, other).name;
            const char *difference = taken[other] ? NULL : near_miss(ours, theirs);
            if (!difference) continue;
            const char *text = sio_format(b->job,
                                          "; \"%s\" differs from the model's \"%s\" only by %s, so "
                                          "rename the bones in one of the files",
                                          ours, theirs, difference);
            return text ? text : "";
        }
    }
    return "";
}

#define RETARGET_ADVICE                                                                          \
    "; to move it between humanoids, retarget it (--retarget, or \"retarget\": true in a graph " \
    "or the load options)"

static bool refuse(const binding *b, const sio_mentions *unmatched) {
    sio_mentions available = {0};
    for (int32_t i = 0; i < (int32_t)sinew_skeleton_bone_count(b->skeleton); i++)
        sio_mention(&available, model_bone(b, i).name);
    const char *cause = suggest_cause(b, unmatched);
    const char *ours = sio_mentions_text(b->job, unmatched->count ? unmatched : &b->unknown_curves);
    const char *theirs = sio_mentions_text(b->job, &available);
    return sio_fail(
        b->job, SINEW_ERROR_MISMATCH,
        "no track matches the model by name: the clips move %s, but the model has %s%s%s", ours,
        theirs, cause, unmatched->count ? RETARGET_ADVICE : "");
}

static const char *parent_name(const binding *b, const bind_bone *bone, bool in_model) {
    int32_t parent = in_model ? model_bone(b, bone->match.index).parent : bone->own.parent;
    if (parent == SINEW_NONE) return "";
    return in_model ? model_bone(b, parent).name : b->bones[parent].own.name;
}

static bool has_same_parent(const binding *b, const bind_bone *bone) {
    int32_t ours = bone->own.parent, theirs = model_bone(b, bone->match.index).parent;
    if (ours == SINEW_NONE || theirs == SINEW_NONE) return ours == theirs;
    return b->bones[ours].match.index == theirs;
}

static void report_parents(const binding *b) {
    sio_mentions moved = {0}, turned = {0};
    const bind_bone *first = NULL;
    for (const bind_bone *bone = b->bones; bone < b->bones + b->bone_count; bone++) {
        if (bone->turned) sio_mention(&turned, bone->own.name);
        if (!bone->animated || bone->match.index == SINEW_NONE || bone->top ||
            has_same_parent(b, bone))
            continue;
        sio_mention(&moved, bone->own.name);
        if (!first) first = bone;
    }
    if (first)
        sio_warn(b->job,
                 "bones with another parent in the model may move wrongly: %s; \"%s\" is under "
                 "\"%s\" here and under \"%s\" there",
                 sio_mentions_text(b->job, &moved), first->own.name, parent_name(b, first, false),
                 parent_name(b, first, true));
    if (turned.count)
        sio_warn(b->job,
                 "the nodes above %s face another way in the model; the tracks were turned so "
                 "that the motion keeps its direction",
                 sio_mentions_text(b->job, &turned));
}

static void report_size(const binding *b) {
    double ours = 0, theirs = 0;
    for (const bind_bone *bone = b->bones; bone < b->bones + b->bone_count; bone++) {
        if (!bone->animated || bone->match.index == SINEW_NONE || bone->top) continue;
        sinew_bone other = model_bone(b, bone->match.index);
        ours += sio_length(bone->own.reference.translation);
        theirs += sio_length(other.reference.translation);
    }
    if (ours > 0 && theirs > 0 &&
        (ours > theirs * SUSPECT_SIZE_RATIO || theirs > ours * SUSPECT_SIZE_RATIO))
        sio_warn(b->job,
                 "the clips' bones are %.3g times as long as the model's; if the units differ, "
                 "multiply the clips' scale by %.3g",
                 ours / theirs, theirs / ours);
}

bool sio_report_binding(binding *b) {
    sio_mentions unmatched = {0};
    uint32_t matched = 0;
    for (const bind_bone *bone = b->bones; bone < b->bones + b->bone_count; bone++) {
        matched += bone->animated && bone->match.index != SINEW_NONE;
        if (bone->animated && bone->match.index == SINEW_NONE)
            sio_mention(&unmatched, bone->own.name);
    }
    if (!b->matched_tracks && (unmatched.count || b->unknown_curves.count))
        return refuse(b, &unmatched);
    if (unmatched.count)
        sio_warn(b->job, "the model lacks these bones, so their tracks were left out: %s%s%s",
                 sio_mentions_text(b->job, &unmatched), suggest_cause(b, &unmatched),
                 unmatched.count > matched && unmatched.count >= 10 ? RETARGET_ADVICE : "");
    report_parents(b);
    report_size(b);
    if (b->unknown_curves.count)
        sio_warn(b->job, "the model has no morph or curve for these curves: %s",
                 sio_mentions_text(b->job, &b->unknown_curves));
    if (b->renamed_clips.count)
        sio_warn(b->job, "clips whose names were taken are now %s",
                 sio_mentions_text(b->job, &b->renamed_clips));
    return sio_ok(b->job);
}
