/* A graph in a pack is its items, which are compiled when it is opened. So a pack does not depend
 * on how any release lays a graph out. */
#include "graph/build/builder.h"

enum { SECTION_ITEMS = 1, SECTION_BOUND };

/* Depth first: an item's children follow it. */
typedef struct item_record {
    double number;
    uint32_t kind, count, key, text;
} item_record;

typedef struct bound_record {
    uint32_t key, clip;
} bound_record;

static void write_item(sn_blob_writer *writer, const sinew_item *item) {
    item_record record = {item->number, item->kind, item->count, 0, 0};
    record.key = sn_blob_append_string(writer, item->key);
    record.text = sn_blob_append_string(writer, item->text);
    sn_blob_append(writer, SECTION_ITEMS, &record, 1, sizeof record);
    EACH_ITEM(child, item) write_item(writer, child);
}

static sinew_result to_model(const sn_source *source, sn_arena *scratch, sinew_model **out,
                             sinew_error *error) {
    const sinew_model *model = source->model;
    const sinew_clip **clips;
    ALLOCATE(clips, scratch, (size_t)model->clip_count + source->clip_count, error);
    sinew_model_desc desc = {.mesh = model->mesh, .clips = clips};
    for (uint32_t i = 0; i < model->clip_count; i++) clips[desc.clip_count++] = model->clips[i];

    sn_blob_writer writer;
    sn_blob_begin(&writer, &scratch->allocator);
    write_item(&writer, source->tree.top);
    for (uint32_t i = 0; i < source->clip_count; i++) {
        const sn_bound_clip *bound = &source->clips[i];
        bound_record record = {sn_blob_append_string(&writer, bound->name), 0};
        while (record.clip < desc.clip_count &&
               sinew_clip_hash(clips[record.clip]) != sinew_clip_hash(bound->clip))
            record.clip++;
        if (record.clip == desc.clip_count) clips[desc.clip_count++] = bound->clip;
        sn_blob_append(&writer, SECTION_BOUND, &record, 1, sizeof record);
    }
    sn_blob blob;
    TRY(sn_blob_finish(&writer, SINEW_OK, &blob, error));
    sinew_result result = sinew_model_create(&desc, out, error);
    if (!result) sn_model_set_graph(*out, &blob);
    sn_storage_release(blob.storage);
    return result;
}

sinew_result sinew_graph_to_model(const sinew_graph *graph, sinew_model **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(graph, error);
    sn_work work = sn_work_begin(sn_asset_allocator(graph));
    return sn_work_end(&work, to_model(&graph->source, &work.scratch, out, error));
}

bool sinew_model_has_graph(const sinew_model *model) {
    return model->asset.blob.bytes != NULL;
}

typedef struct reader {
    const sn_blob *blob;
    const item_record *next, *end;
} reader;

/* False if the records are damaged. A failure of the tree's own stays in the tree. */
static bool read_children(reader *r, sinew_item *parent, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (r->next == r->end) return false;
        const item_record *record = r->next++;
        if (record->kind > SINEW_ITEM_OBJECT || (record->count && record->kind < SINEW_ITEM_LIST))
            return false;
        const char *key =
            parent->kind == SINEW_ITEM_OBJECT ? sn_blob_string(r->blob, record->key) : NULL;
        if (record->kind == SINEW_ITEM_TEXT) {
            sinew_item_set_text(parent, key, sn_blob_string(r->blob, record->text));
        } else if (record->kind == SINEW_ITEM_NUMBER) {
            sinew_item_set_number(parent, key, record->number);
        } else if (record->kind == SINEW_ITEM_BOOL) {
            sinew_item_set_bool(parent, key, record->number != 0);
        } else {
            sinew_item *item = sn_item_set(parent, key, record->kind);
            if (!item || !read_children(r, item, record->count)) return false;
        }
    }
    return true;
}

sinew_result sn_source_unpack(sn_source *source, sinew_error *error) {
    const sinew_model *model = source->model;
    if (!sinew_model_has_graph(model)) return FAIL(error, NOT_FOUND, "the model holds no graph");
    const sn_blob *blob = &model->asset.blob;
    uint32_t item_count, bound_count;
    const item_record *items = sn_blob_section(blob, SECTION_ITEMS, sizeof *items, &item_count);
    const bound_record *bound = sn_blob_section(blob, SECTION_BOUND, sizeof *bound, &bound_count);
    bool whole = item_count && bound_count <= SINEW_MAX_ITEM_MEMBERS &&
                 read_children(&(reader){blob, items + 1, items + item_count}, source->tree.top,
                               items->count);
    for (uint32_t i = 0; whole && i < bound_count; i++) {
        whole = bound[i].clip < model->clip_count;
        if (whole)
            sn_source_bind(source, sn_blob_string(blob, bound[i].key), model->clips[bound[i].clip]);
    }
    TRY(sn_tree_check(&source->tree, error));
    return whole ? SINEW_OK
                 : FAIL(error, BAD_DATA, "the pack's graph is damaged; make the pack again");
}
