/* Cached poses are the only nodes with several readers, and so the only way to make a cycle. */
#include "graph/build/compiler.h"

static void declare(sinew_build *b, const sinew_item *item, const char *name) {
    sinew_graph *graph = b->graph;
    if (graph->cache_count == SINEW_MAX_STORED_POSES) {
        sn_refuse(b, item, SINEW_ERROR_LIMIT,
                  "the graph has more cached poses and inputs than the limit of %d",
                  SINEW_MAX_STORED_POSES);
        return;
    }
    sn_cache *cache;
    SN_APPEND(cache, b->pile, graph->caches, graph->cache_count);
    if (cache)
        *cache = (sn_cache){.name = name,
                            .item = item,
                            .kind = SN_ANY_POSE,
                            .scope = b->at.scope,
                            .link = b->at.link};
}

void sn_declare_caches(sinew_build *b, const sinew_item *object) {
    if (!object || !sn_expect(b, object, SINEW_ITEM_OBJECT, "an object")) return;
    EACH_ITEM(item, object) declare(b, item, sn_scoped(b, item->key));
}

void sn_declare_input(sinew_build *b, const sinew_item *item) {
    if (item) declare(b, item, sn_pile_join(b->pile, "input ", item->key, ""));
}

static int32_t read_cache(sinew_build *b, const sinew_item *name, int32_t index) {
    sinew_graph *graph = b->graph;
    if (index == SINEW_NONE) return index;
    sn_cache *cache = &graph->caches[index];
    if (!cache->wanted) cache->kind = b->at.kind;
    cache->wanted = true;
    if (cache->kind != b->at.kind && cache->kind != SN_ANY_POSE && b->at.kind != SN_ANY_POSE) {
        sn_refuse(b, name, SINEW_ERROR_MISMATCH,
                  "\"%s\" is read as %s elsewhere, but %s is needed here", cache->name,
                  sn_kind_name(cache->kind), sn_kind_name(b->at.kind));
    }
    if (b->at.cache != SINEW_NONE) graph->caches[b->at.cache].reads |= UINT64_C(1) << index;
    return index;
}

int32_t sn_read_cache(sinew_build *b, const sinew_item *name) {
    return read_cache(b, name,
                      sn_look_up(b, name, &SN_NAMES(b->graph->caches, b->graph->cache_count),
                                 "cached pose", sn_scoped(b, name->text)));
}

int32_t sn_read_cache_at(sinew_build *b, const sinew_item *reader, const sinew_item *item) {
    int32_t index = (int32_t)b->graph->cache_count - 1;
    while (index != SINEW_NONE && b->graph->caches[index].item != item) index--;
    return read_cache(b, reader, index);
}

/* One that is read, so that its kind is known; or else any that is left. */
static sn_cache *next_to_compile(sinew_graph *graph) {
    sn_cache *next = NULL;
    for (uint32_t i = 0; i < graph->cache_count; i++) {
        sn_cache *cache = &graph->caches[i];
        if (!cache->compiled && (!next || cache->wanted > next->wanted)) next = cache;
    }
    return next;
}

typedef struct sorter {
    sinew_build *b;
    uint64_t seen, open;
    uint8_t path[SINEW_MAX_STORED_POSES];
    uint32_t left;
} sorter;

static void report_cycle(const sorter *s, uint32_t index, uint32_t depth) {
    const sn_cache *caches = s->b->graph->caches;
    char buffer[512];
    sn_text text = sn_text_in(buffer, sizeof buffer);
    for (uint32_t i = 0; i < depth; i++) {
        if (text.length || s->path[i] == index)
            sn_write(&text, "\"%s\" reads ", caches[s->path[i]].name);
    }
    sn_refuse(s->b, caches[index].item, SINEW_ERROR_BAD_DATA, "a cycle: %s\"%s\"", buffer,
              caches[index].name);
}

static void place(sorter *s, uint32_t index, uint32_t depth) {
    const sinew_graph *graph = s->b->graph;
    uint64_t bit = UINT64_C(1) << index;
    if (s->open & bit) report_cycle(s, index, depth);
    if (s->seen & bit) return;
    s->seen |= bit;
    s->open |= bit;
    s->path[depth] = (uint8_t)index;
    for (uint32_t i = graph->cache_count; i-- > 0;) {
        if (graph->caches[index].reads >> i & 1) place(s, i, depth + 1);
    }
    s->open &= ~bit;
    graph->cache_order[--s->left] = (uint8_t)index;
}

void sn_compile_caches(sinew_build *b) {
    sinew_graph *graph = b->graph;
    for (sn_cache *cache; (cache = next_to_compile(graph));) {
        if (!cache->wanted && !cache->link && !((const sn_scope *)cache->scope)->owner)
            sn_warn(b, cache->item, "nothing reads this cached pose");
        cache->compiled = true;
        int32_t index = (int32_t)(cache - graph->caches);
        b->at = (sn_position){
            .cache = index, .open_sums = 1, .scope = cache->scope, .link = cache->link};
        const sinew_node *node = sn_compile_node(b, cache->item, cache->kind);
        graph->caches[index].node = node;
        sn_room_add(&b->frame.room, (sn_room){.ops = 2}, 1);
    }
    graph->cache_order = SN_PILE_NEW(b->pile, uint8_t, graph->cache_count);
    sorter s = {.b = b, .left = graph->cache_count};
    for (uint32_t i = graph->cache_count; graph->cache_order && i-- > 0;) place(&s, i, 0);
}
