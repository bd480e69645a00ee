/* The file's objects, their properties and the links between them. */
#include "fbx.h"

#include <stdlib.h>
#include <string.h>

bool sio_fbx_is_a(const fbx_object *object, const char *type, const char *subtype) {
    return sio_fbx_is(object->record->name, type) &&
           (!subtype || sio_fbx_is(object->subtype, subtype));
}

fbx_object *sio_fbx_input(const fbx_object *object, const char *type, const char *subtype) {
    FBX_EACH_INPUT(link, object) {
        if (sio_fbx_is_a(link->from, type, subtype)) return link->from;
    }
    return NULL;
}

bool sio_fbx_visit(fbx *f, const fbx_object *object) {
    return sio_fbx_spend(&f->file, 1 + (uint64_t)object->link_count + object->record->descendants);
}

/* Binary files have "name\0\1Type", and text files "Type::name" with quotes escaped. */
const char *sio_fbx_name(fbx *f, const fbx_object *object) {
    char *name = (char *)sio_string(f->job, sio_fbx_value(&f->file, object->record, 1).bytes);
    if (!name) return "";
    if (!f->file.text) return name;
    char *colons = strstr(name, "::"), *to = name;
    for (const char *from = colons ? colons + 2 : name; *from;) {
        bool quote = strncmp(from, "&quot;", 6) == 0;
        *to++ = (char)(quote ? '"' : *from);
        from += quote ? 6 : 1;
    }
    *to = 0;
    return name;
}

/* Of two with one name, the later counts. */
static const fbx_record *find_by_value(fbx *f, const fbx_record *parent, sio_bytes wanted) {
    const fbx_record *found = NULL;
    if (!parent || !sio_fbx_spend(&f->file, parent->descendants)) return NULL;
    FBX_EACH_CHILD(child, parent) {
        if (sio_fbx_same(sio_fbx_value(&f->file, child, 0).bytes, wanted)) found = child;
    }
    return found;
}

const fbx_record *sio_fbx_property(fbx *f, const fbx_object *object, const char *name) {
    sio_bytes wanted = {(const uint8_t *)name, strlen(name)};
    const fbx_record *own = find_by_value(f, object->properties, wanted);
    return own ? own : find_by_value(f, object->defaults, wanted);
}

double sio_fbx_scalar(fbx *f, const fbx_object *object, const char *name, double fallback) {
    return sio_fbx_number(&f->file, sio_fbx_property(f, object, name), FBX_FIRST_PROPERTY_VALUE,
                          fallback);
}

void sio_fbx_vector(fbx *f, const fbx_object *object, const char *name, double fallback,
                    double out[3]) {
    const fbx_record *record = sio_fbx_property(f, object, name);
    for (size_t i = 0; i < 3; i++)
        out[i] = sio_fbx_number(&f->file, record, FBX_FIRST_PROPERTY_VALUE + i, fallback);
}

static int by_id(const void *left, const void *right) {
    const fbx_object *a = *(fbx_object *const *)left, *b = *(fbx_object *const *)right;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a > b) - (a < b);
}

/* The first with that id. The scene's root, 0, is no object. */
static fbx_object *find_object(fbx *f, fbx_object *const *sorted, uint64_t id) {
    size_t count = (size_t)(f->objects_end - f->objects), low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sorted[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return id && low < count && sorted[low]->id == id ? sorted[low] : NULL;
}

static bool read_links(fbx *f, const fbx_record *connections) {
    size_t count = (size_t)(f->objects_end - f->objects);
    fbx_object **sorted = sio_allocate(f->job, count, sizeof(fbx_object *));
    fbx_link *links = sio_allocate(f->job, connections->descendants, sizeof *links), *end = links;
    if (!sorted || !links) return false;
    for (size_t i = 0; i < count; i++) sorted[i] = &f->objects[i];
    qsort(sorted, count, sizeof(fbx_object *), by_id);

    FBX_EACH_CHILD(record, connections) {
        sio_bytes kind = sio_fbx_value(&f->file, record, 0).bytes;
        if (!sio_fbx_is(kind, "OO") && !sio_fbx_is(kind, "OP")) continue;
        *end = (fbx_link){.from = find_object(f, sorted, sio_fbx_value(&f->file, record, 1).id),
                          .to = find_object(f, sorted, sio_fbx_value(&f->file, record, 2).id),
                          .property = sio_fbx_value(&f->file, record, 3).bytes};
        end += end->from && end->to;
    }
    while (end > links) {
        fbx_link *link = --end;
        link->next_input = link->to->inputs;
        link->next_output = link->from->outputs;
        link->to->inputs = link->from->outputs = link;
        link->to->link_count++;
        link->from->link_count++;
    }
    return true;
}

bool sio_fbx_read_objects(fbx *f) {
    const fbx_record *top = f->file.records.items, *objects = sio_fbx_child(top, "Objects");
    const fbx_record *connections = sio_fbx_child(top, "Connections");
    if (!objects || !connections)
        return sio_fail(f->job, SINEW_ERROR_BAD_DATA,
                        "this FBX file has no \"%s\" section; it is truncated or damaged",
                        objects ? "Connections" : "Objects");
    f->settings.properties = sio_fbx_child(sio_fbx_child(top, "GlobalSettings"), "Properties70");

    const fbx_record *definitions = sio_fbx_child(top, "Definitions");
    sio_list list = {0};
    if (!sio_append(f->job, &list, 0, sizeof(fbx_object))) return false;
    FBX_EACH_CHILD(record, objects) {
        fbx_object *object = sio_append(f->job, &list, 1, sizeof *object);
        if (!object) return false;
        const fbx_record *type = find_by_value(f, definitions, record->name);
        *object = (fbx_object){
            .record = record,
            .properties = sio_fbx_child(record, "Properties70"),
            .defaults = sio_fbx_child(sio_fbx_child(type, "PropertyTemplate"), "Properties70"),
            .id = sio_fbx_value(&f->file, record, 0).id,
            .subtype = sio_fbx_value(&f->file, record, 2).bytes};
    }
    f->objects = list.items;
    f->objects_end = f->objects + list.count;
    return read_links(f, connections);
}
