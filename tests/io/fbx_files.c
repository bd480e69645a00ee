#include "fbx_files.h"

#include <stdlib.h>
#include <string.h>

#define TICKS_A_SECOND 46186158000.0

static const char *settings_text, *objects, *links;
static int last_id, layer;

void begin_fbx(const char *settings) {
    settings_text = settings;
    objects = links = "";
    last_id = 0;
}

int fbx_begin(void **state) {
    begin_fbx("");
    return fixture_begin(state);
}

const char *fbx_text(void) {
    char *text = (char *)text_of(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\n" PROPERTIES(
            P("UnitScaleFactor", "100") "%s") "}\n"
                                              "Objects: {\n%s}\nConnections: {\n%s}\n",
        settings_text, objects, links);
    for (char *at = text; (at = strchr(at, '\''));) *at = '"';
    return text;
}

const sinew_model *load_fbx(void) {
    return load(blob_of(fbx_text()));
}

void link_objects(int from, int to, const char *property) {
    links = property ? text_of("%sC: 'OP',%d,%d, '%s'\n", links, from, to, property)
                     : text_of("%sC: 'OO',%d,%d\n", links, from, to);
}

int add_object(const char *type, const char *name, const char *subtype, const char *body,
               int owner) {
    objects = text_of("%s%s: %d, '%s::%s', '%s' {\n%s}\n", objects, type, ++last_id, type, name,
                      subtype, body);
    link_objects(last_id, owner, NULL);
    return last_id;
}

int add_joint(const char *name, const char *properties, int parent) {
    return add_object("Model", name, "LimbNode", text_of(PROPERTIES("%s"), properties), parent);
}

int add_layer(int take, const char *properties) {
    return layer =
               add_object("AnimationLayer", "", "", text_of(PROPERTIES("%s"), properties), take);
}

int add_take(const char *name, double start, double stop) {
    const char *range = text_of(PROPERTIES(P("LocalStart", "%.0f") P("LocalStop", "%.0f")),
                                start * TICKS_A_SECOND, stop * TICKS_A_SECOND);
    int take = add_object("AnimationStack", name, "", range, 0);
    add_layer(take, "");
    return take;
}

int add_curve_node(int object, const char *property) {
    int node = add_object("AnimationCurveNode", "", "", "", layer);
    link_objects(node, object, property);
    return node;
}

static int32_t bits_of(double number) {
    float value = (float)number;
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static const char *array_of(const char *name, const char *items) {
    size_t count = 1;
    for (const char *at = items; *at; at++) count += *at == ',';
    return text_of("%s: *%zu {\na: %s\n}\n", name, count, items);
}

int add_curve(int curve_node, const char *channel, const key *keys, size_t count,
              const char *more) {
    const char *times = "", *values = "", *flags = "", *data = "", *runs = "";
    for (const key *k = keys; k < keys + count; k++) {
        times = text_of("%s,%.0f", times, (*k)[SECONDS] * TICKS_A_SECOND);
        values = text_of("%s,%.9g", values, (*k)[VALUE]);
        flags = text_of("%s,%d", flags, (*k)[FLAGS] != 0 ? (int)(*k)[FLAGS] : LINEAR);
        data = text_of("%s,%d,%d,%.0f,0", data, bits_of((*k)[SLOPE_OUT]),
                       bits_of((*k)[NEXT_SLOPE_IN]), (*k)[WEIGHTS]);
        runs = text_of("%s,1", runs);
    }
    const char *body = text_of(
        "%s%s%s%s%s%s", array_of("KeyTime", times + 1), array_of("KeyValueFloat", values + 1),
        array_of("KeyAttrFlags", flags + 1), array_of("KeyAttrDataFloat", data + 1),
        array_of("KeyAttrRefCount", runs + 1), more);
    int curve = add_object("AnimationCurve", "", "", body, 0);
    link_objects(curve, curve_node, text_of("d|%s", channel));
    return curve;
}

int add_square(int model, const char *more) {
    return add_object("Geometry", "", "Mesh",
                      text_of("%s%s%s", array_of("Vertices", "0,0,0,1,0,0,1,2,0,0,2,0"),
                              array_of("PolygonVertexIndex", "0,1,2,-4"), more),
                      model);
}

void add_cluster(int skin, int joint, const char *points, const char *weights, double height) {
    const char *matrix = text_of("1,0,0,0,0,1,0,0,0,0,1,0,0,%g,0,1", -height);
    const char *body = text_of("%s%s%s", array_of("Indexes", points), array_of("Weights", weights),
                               array_of("Transform", matrix));
    link_objects(joint, add_object("Deformer", "", "Cluster", body, skin), NULL);
}

int add_shape(int geometry, const char *name, const char *points, const char *offsets) {
    int deformer = add_object("Deformer", "shapes", "BlendShape", "", geometry);
    int channel = add_object("Deformer", name, "BlendShapeChannel", "", deformer);
    add_object("Geometry", name, "Shape",
               text_of("%s%s", array_of("Indexes", points), array_of("Vertices", offsets)),
               channel);
    return channel;
}

void add_fbx_character(void) {
    int hips = add_joint("hips", AT("0,1,0") P("PreRotation", "0,0,0"), 0);
    int head = add_joint("head", AT("0,1,0") P("InheritType", "2"), hips);
    add_object("Model", "hat", "Null", PROPERTIES(AT("0,0.5,0")), head);
    int body = add_object("Model", "body", "Mesh", "", 0);
    int square = add_square(body, "LayerElementUV: 0 {\nMappingInformationType: 'ByVertice'\n"
                                  "UV: *8 {\na: 0,0,1,0,1,1,0,1\n}\n}\n");
    int skin = add_object("Deformer", "", "Skin", "", square);
    add_cluster(skin, hips, "0,1,2", "1,1,0.25", 1);
    add_cluster(skin, head, "2,3", "0.75,1", 2);
    int smile = add_shape(square, "smile", "0", "0,0,1");
    add_object("Material", "skin", "", PROPERTIES(P("DiffuseColor", "1,0.5,0")), body);
    add_take("nod", 0, 1);
    animate(hips, "Lcl Scaling", "Y", {0, 1}, {1, 2});
    animate(head, "Lcl Rotation", "X", {0, 0, CUBIC}, {1, 90, CUBIC});
    animate(smile, "DeformPercent", "DeformPercent", {0, 0}, {1, 100});
}

typedef struct packer {
    const char *text;
    blob out;
    size_t width;
    bool deflated;
} packer;

static void set_bits(uint8_t *at, uint64_t bits, size_t size) {
    for (size_t i = 0; i < size; i++) at[i] = (uint8_t)(bits >> 8 * i);
}

static void put_bits(packer *p, uint64_t bits, size_t size) {
    set_bits(p->out.bytes + p->out.size, bits, size);
    p->out.size += size;
}

static void put_bytes(packer *p, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) put_bits(p, (uint8_t)bytes[i], 1);
}

static void pack_number(packer *p, char type) {
    char *end;
    double number = strtod(p->text, &end);
    uint64_t bits = type == 'd' ? 0 : (uint64_t)(int64_t)number;
    if (type == 'd') memcpy(&bits, &number, sizeof bits);
    put_bits(p, bits, type == 'f' || type == 'i' ? 4 : 8);
    p->text = end + (*end == ',');
}

/* The zlib stream is one stored block, and its Adler-32 sum. */
static void pack_array(packer *p, char type) {
    size_t count = strtoul(p->text + 1, NULL, 10),
           size = count * (type == 'f' || type == 'i' ? 4 : 8);
    p->text = strstr(p->text, "a: ") + 3;
    put_bytes(p, &type, 1);
    put_bits(p, count, 4);
    put_bits(p, p->deflated, 4);
    put_bits(p, size + (p->deflated ? 11 : 0), 4);
    if (p->deflated)
        put_bits(p, 0x010178 | (uint64_t)size << 24 | (uint64_t)(size ^ 0xFFFF) << 40, 7);
    for (size_t i = 0; i < count; i++) pack_number(p, type);
    uint32_t a = 1, b = 0;
    for (size_t i = p->out.size - size; i < p->out.size; i++) {
        a = (a + p->out.bytes[i]) % 65521;
        b = (b + a) % 65521;
    }
    if (p->deflated) put_bits(p, b >> 8 | (b & 255) << 8 | a >> 8 << 16 | (a & 255) << 24, 4);
    p->text += strlen("\n}");
}

static void pack_string(packer *p) {
    const char *start = p->text + 1, *end = strchr(start, '"'), *colons = strstr(start, "::");
    put_bytes(p, "S", 1);
    put_bits(p, (size_t)(end - start), 4);
    if (colons && colons < end) {
        put_bytes(p, colons + 2, (size_t)(end - colons - 2));
        put_bytes(p, "\0\1", 2);
    }
    put_bytes(p, start, (size_t)((colons && colons < end ? colons : end) - start));
    p->text = end + 1;
}

static char array_type(const char *name) {
    if (!strncmp(name, "KeyTime", 7)) return 'l';
    if (!strncmp(name, "KeyAttrData", 11)) return 'f';
    return !strncmp(name, "KeyAttr", 7) || !strncmp(name, "Polygon", 7) ? 'i' : 'd';
}

static void pack_records(packer *p) {
    for (; *p->text && *p->text != '}'; p->text++) {
        const char *name = p->text;
        size_t header = p->out.size, length = strcspn(name, ":"), count = 0;
        p->out.size += 3 * p->width;
        put_bits(p, length, 1);
        put_bytes(p, name, length);
        size_t values = p->out.size;
        for (p->text += length + 1; !strchr("{\n", *(p->text += strspn(p->text, ", "))); count++) {
            bool whole = p->text[strspn(p->text, "-0123456789")] != '.';
            if (*p->text == '"') {
                pack_string(p);
            } else if (*p->text == '*') {
                pack_array(p, array_type(name));
            } else {
                put_bytes(p, whole ? "L" : "D", 1);
                pack_number(p, whole ? 'l' : 'd');
            }
        }
        set_bits(p->out.bytes + header + p->width, count, p->width);
        set_bits(p->out.bytes + header + 2 * p->width, p->out.size - values, p->width);
        if (*p->text == '{') {
            p->text += 2;
            pack_records(p);
            p->text++;
        }
        set_bits(p->out.bytes + header, p->out.size, p->width);
    }
    p->out.size += 3 * p->width + 1;
}

blob fbx_binary(uint32_t version, bool deflated) {
    const char *text = strchr(fbx_text(), '\n') + 1;
    packer p = {text, {scratch(16 * strlen(text)), 0}, version >= 7500 ? 8 : 4, deflated};
    put_bytes(&p, "Kaydara FBX Binary  \0\x1A", 23);
    put_bits(&p, version, 4);
    pack_records(&p);
    return p.out;
}
