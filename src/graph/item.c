#include "graph/item.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static void write_path(sn_text *text, const sinew_item *item) {
    if (!item->parent) return;
    write_path(text, item->parent);
    if (item->key) {
        sn_write(text, "%s%s", item->parent->parent ? "." : "", item->key);
    } else {
        sn_write(text, "[%u]", item->index);
    }
}

size_t sinew_item_path(const sinew_item *item, char *buffer, size_t size) {
    sn_text text = sn_text_in(buffer, size);
    if (item && !item->parent) sn_write(&text, "top level");
    if (item) write_path(&text, item);
    return text.length;
}

/* Puts the item's place before the message. */
static void item_blame(const sinew_item *item, sinew_error *error) {
    char path[sizeof error->message];
    sinew_item_path(item, path, sizeof path);
    sinew_error_prefix(error, "%s", path);
}

void sn_item_mistake(const sinew_item *item, const sinew_error *cause) {
    if (item->tree->mistake.code) return;
    item->tree->mistake = *cause;
    item_blame(item, &item->tree->mistake);
}

static sinew_item *refuse(const sinew_item *item, sinew_result code, const char *format,
                          int number) {
    sinew_error cause;
    sinew_error_set(&cause, code, format, number);
    sn_item_mistake(item, &cause);
    return NULL;
}

sinew_result sn_tree_check(const sn_tree *tree, sinew_error *error) {
    if (tree->pile.failed) return FAIL_MEMORY(error);
    if (tree->mistake.code && error) *error = tree->mistake;
    return tree->mistake.code;
}

static sinew_item *find(const sinew_item *object, const char *key) {
    if (!object || !key || object->kind != SINEW_ITEM_OBJECT) return NULL;
    sinew_id id = sn_name_id(key), bits = id;
    sinew_item *member = object->first;
    for (; member && (member->key_id != id || strcmp(member->key, key) != 0); bits >>= 1)
        member = member->branches[bits & 1];
    return member;
}

/* Makes it the last child, where `find` finds it. */
static sinew_item *attach(sinew_item *parent, sinew_item *item) {
    item->index = parent->count++;
    item->branches[0] = item->branches[1] = NULL;
    sinew_item **place = &parent->first;
    for (sinew_id bits = item->key_id; item->key && *place; bits >>= 1)
        place = &(*place)->branches[bits & 1];
    if (!*place) *place = item;
    if (parent->last) parent->last->next = item;
    return parent->last = item;
}

static sinew_item *append(sinew_item *parent, const char *key) {
    if (parent->depth == SINEW_MAX_ITEM_DEPTH)
        return refuse(parent, SINEW_ERROR_LIMIT, "it is nested deeper than the limit of %d",
                      SINEW_MAX_ITEM_DEPTH);
    if (key && parent->count == SINEW_MAX_ITEM_MEMBERS)
        return refuse(parent, SINEW_ERROR_LIMIT, "it has more keys than the limit of %d",
                      SINEW_MAX_ITEM_MEMBERS);
    sn_pile *pile = &parent->tree->pile;
    const char *own_key = key ? sn_pile_text(pile, key) : NULL;
    sinew_item *item = key && !own_key ? NULL : SN_PILE_NEW(pile, sinew_item, 1);
    if (!item) return NULL;
    *item = (sinew_item){.depth = parent->depth + 1,
                         .key = own_key,
                         .key_id = sinew_id_of(key),
                         .parent = parent,
                         .tree = parent->tree};
    return attach(parent, item);
}

static void clear(sinew_item *item, sinew_item_kind kind) {
    item->kind = kind;
    item->count = 0;
    item->first = item->last = NULL;
    item->text = NULL;
    item->number = 0;
}

sinew_item *sn_item_set(sinew_item *parent, const char *key, sinew_item_kind kind) {
    if (!parent) return NULL;
    if (parent->kind != (key ? SINEW_ITEM_OBJECT : SINEW_ITEM_LIST)) {
        return refuse(parent, SINEW_ERROR_INVALID_ARGUMENT,
                      key ? "only an object takes a key" : "the key is NULL, but this is no list",
                      0);
    }
    sinew_item *item = find(parent, key);
    if (!item) item = append(parent, key);
    if (item) clear(item, kind);
    return item;
}

void sn_item_copy(sinew_item *to, const sinew_item *from) {
    if (!to) return;
    clear(to, from->kind);
    to->number = from->number;
    if (from->text) to->text = sn_pile_text(&to->tree->pile, from->text);
    EACH_ITEM(child, from) sn_item_copy(append(to, child->key), child);
}

sinew_result sn_tree_init(sn_tree *tree, sn_arena *arena, const sinew_item *top,
                          sinew_error *error) {
    tree->pile = (sn_pile){.arena = arena};
    tree->top = SN_PILE_NEW(&tree->pile, sinew_item, 1);
    if (tree->top) *tree->top = (sinew_item){.kind = SINEW_ITEM_OBJECT, .tree = tree};
    if (top) sn_item_copy(tree->top, top);
    return sn_tree_check(tree, error);
}

uint64_t sn_item_hash(uint64_t seed, const sinew_item *item) {
    uint64_t words[] = {item->kind, item->count, item->key_id, sinew_id_of(item->text), 0};
    memcpy(&words[4], &item->number, sizeof item->number);
    seed = sn_hash(seed, words, sizeof words);
    EACH_ITEM(child, item) seed = sn_item_hash(seed, child);
    return seed;
}

void sinew_item_set_null(sinew_item *parent, const char *key) {
    sn_item_set(parent, key, SINEW_ITEM_NULL);
}

void sinew_item_set_bool(sinew_item *parent, const char *key, bool value) {
    sinew_item *item = sn_item_set(parent, key, SINEW_ITEM_BOOL);
    if (item) item->number = value;
}

void sinew_item_set_number(sinew_item *parent, const char *key, double value) {
    sinew_item *item = sn_item_set(parent, key, SINEW_ITEM_NUMBER);
    if (item && isfinite(value)) item->number = value;
    if (item && !isfinite(value))
        refuse(item, SINEW_ERROR_INVALID_ARGUMENT, "the number is not finite", 0);
}

void sinew_item_set_text(sinew_item *parent, const char *key, const char *text) {
    const char *copy = parent && text ? sn_pile_text(&parent->tree->pile, text) : NULL;
    sinew_item *item = sn_item_set(parent, key, copy ? SINEW_ITEM_TEXT : SINEW_ITEM_NULL);
    if (item) item->text = copy;
}

static sinew_item *container(sinew_item *parent, const char *key, sinew_item_kind kind) {
    sinew_item *item = find(parent, key);
    return item && item->kind == kind ? item : sn_item_set(parent, key, kind);
}

sinew_item *sinew_item_object(sinew_item *parent, const char *key) {
    return container(parent, key, SINEW_ITEM_OBJECT);
}

sinew_item *sinew_item_list(sinew_item *parent, const char *key) {
    return container(parent, key, SINEW_ITEM_LIST);
}

sinew_item *sinew_item_node(sinew_item *parent, const char *key, const char *type) {
    sinew_item *node = sn_item_set(parent, key, SINEW_ITEM_OBJECT);
    sinew_item_set_text(node, "type", type);
    return node;
}

void sinew_item_remove(sinew_item *parent, const sinew_item *child) {
    if (!parent) return;
    sinew_item *first = parent->first;
    parent->count = 0;
    parent->first = parent->last = NULL;
    for (sinew_item *own = first; own; own = own->next) {
        if (own != child) attach(parent, own);
    }
    if (parent->last) parent->last->next = NULL;
}

sinew_item_kind sinew_item_get_kind(const sinew_item *item) {
    return item ? item->kind : SINEW_ITEM_NULL;
}

const char *sinew_item_key(const sinew_item *item) {
    return item ? item->key : NULL;
}

double sinew_item_number(const sinew_item *item) {
    return item ? item->number : 0;
}

const char *sinew_item_text(const sinew_item *item) {
    return item ? item->text : NULL;
}

const sinew_item *sinew_item_get(const sinew_item *object, const char *key) {
    return find(object, key);
}

const sinew_item *sn_item_given(const sinew_item *object, const char *key) {
    const sinew_item *member = find(object, key);
    return member && member->kind != SINEW_ITEM_NULL ? member : NULL;
}

const sinew_item *sinew_item_first(const sinew_item *parent) {
    return parent ? parent->first : NULL;
}

const sinew_item *sinew_item_next(const sinew_item *item) {
    return item ? item->next : NULL;
}
