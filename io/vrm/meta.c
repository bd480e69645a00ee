/* Who made an avatar, and on what terms it may be used. */
#include "vrm.h"

#include <string.h>

typedef struct term {
    const char *key;
    const char *label;    /* NULL for a value that speaks for itself. */
    const char *fallback; /* What the specification takes an absent one to mean. */
} term;

static const term old_terms[] = {{"licenseName", NULL, ""},
                                 {"otherLicenseUrl", NULL, ""},
                                 {"allowedUserName", "users", ""},
                                 {"commercialUssageName", "commercial use", ""},
                                 {"otherPermissionUrl", "other terms", ""},
                                 {0}};

static const term new_terms[] = {{"licenseUrl", NULL, ""},
                                 {"otherLicenseUrl", NULL, ""},
                                 {"avatarPermission", "users", "onlyAuthor"},
                                 {"commercialUsage", "commercial use", "personalNonProfit"},
                                 {"modification", "changes", "prohibited"},
                                 {"creditNotation", "credit", "required"},
                                 {0}};

/* `text` is a list of chars, kept without its terminator. */
static void add(sio_job *job, sio_list *text, const char *between, const char *label,
                const char *value) {
    const char *piece = sio_format(job, "%s%s%s%s", text->count ? between : "", label ? label : "",
                                   label ? ": " : "", value);
    size_t size = piece ? strlen(piece) + 1 : 0;
    char *end = piece && *value ? sio_append(job, text, size, 1) : NULL;
    if (!end) return;
    memcpy(end, piece, size);
    text->count--;
}

void sio_vrm_read_meta(vrm *v) {
    bool old = v->kind == VRM_OLD;
    sio_json meta = sio_vrm_object(v->root, "meta");
    if (!meta.value) return;
    sio_list authors = {0}, licence = {0};
    if (old) add(v->job, &authors, "", NULL, sio_vrm_text(meta, "author"));
    sio_json names = sio_json_get(meta, "authors");
    for (uint32_t i = 0, count = sio_vrm_count(names); i < count; i++) {
        add(v->job, &authors, ", ", NULL, sio_json_string(sio_json_item(names, i)));
        sio_forgive(v->job, "it is ignored");
    }
    for (const term *t = old ? old_terms : new_terms; t->key; t++) {
        const char *value = sio_vrm_text(meta, t->key);
        if (*value && licence.count && t->label && strstr(value, "://") &&
            strstr(licence.items, value))
            continue;
        add(v->job, &licence, "; ", t->label, *value ? value : t->fallback);
    }
    if (!old)
        add(v->job, &licence, "; ", "redistribution",
            sio_vrm_flag(meta, "allowRedistribution") ? "allowed" : "prohibited");
    v->avatar->title = sio_format(v->job, "%s", sio_vrm_text(meta, old ? "title" : "name"));
    v->avatar->authors = authors.items;
    v->avatar->licence = licence.items;
}
