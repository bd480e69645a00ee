/* The files that the tests load. */
#include "fixture.h"

#include <string.h>

static uint8_t buffer[1 << 14];
static size_t buffer_size;
static const char *views, *accessors;
static int view_count;

void forget_accessors(void) {
    memset(buffer, 0, sizeof buffer);
    buffer_size = 0;
    views = accessors = "";
    view_count = 0;
}

void add_view(const void *bytes, size_t size, const char *more_json) {
    assert_true(buffer_size + size + 4 < sizeof buffer);
    memcpy(buffer + buffer_size, bytes, size);
    views = text_of("%s%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", views,
                    *views ? "," : "", buffer_size, size, more_json);
    buffer_size += (size + 3) / 4 * 4;
    view_count++;
}

void add_accessor_json(const char *json) {
    accessors = text_of("%s%s%s", accessors, *accessors ? "," : "", json);
}

void add_accessor(int component, const char *type, const void *bytes, size_t size,
                  const char *more_json) {
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t component_size = component <= 5121 ? 1 : component <= 5123 ? 2 : 4;
    add_accessor_json(text_of("{'bufferView':%d,'componentType':%d,'count':%zu,'type':'%s'%s}",
                              view_count, component, size / width / component_size, type,
                              more_json));
    add_view(bytes, size, "");
}

static const char *document(const char *body, const char *uri_member) {
    char *text = (char *)text_of("{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu%s}],\n"
                                 "'bufferViews':[%s],\n'accessors':[%s],\n%s}",
                                 buffer_size, uri_member, views, accessors, body);
    for (char *at = text; (at = strchr(at, '\''));) *at = '"';
    return text;
}

static const char *data_uri(void) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = (buffer_size + 2) / 3 * 4;
    char *text = scratch(length + 1);
    for (size_t i = 0; i < length; i++) {
        size_t bit = i * 6;
        int pair = buffer[bit / 8] << 8 | buffer[bit / 8 + 1];
        text[i] = (char)(bit < buffer_size * 8 ? digits[pair >> (10 - bit % 8) & 63] : '=');
    }
    return text_of("data:application/octet-stream;base64,%s", text);
}

const char *gltf_text(const char *body, const char *uri) {
    return document(body, text_of(",'uri':'%s'", uri ? uri : data_uri()));
}

blob gltf_buffer(void) {
    return (blob){buffer, buffer_size};
}

blob glb_of(const char *body) {
    const char *json = document(body, "");
    size_t length = strlen(json) / 4 * 4 + 4, size = 28 + length + buffer_size;
    uint32_t head[] = {0x46546C67, 2, (uint32_t)size, (uint32_t)length, 0x4E4F534A};
    uint32_t binary_head[] = {(uint32_t)buffer_size, 0x004E4942};
    uint8_t *bytes = scratch(size);
    memcpy(bytes, head, 20);
    memcpy(bytes + 20, text_of("%s    ", json), length);
    memcpy(bytes + 20 + length, binary_head, 8);
    memcpy(bytes + 28 + length, buffer, buffer_size);
    return (blob){bytes, size};
}

/* Hips at (0,1,0) with a head 0.5 above. The body's vertices follow the head, both, and the hips;
 * the hat is the same triangle, rigid on the head. Over 1 s the hips move 2 along Z, the head turns
 * 90 degrees about Z, and the smile moves vertex 1 by 1 along Z. */
const char *add_character(void) {
    add_floats("VEC3", 0, 2, 0, 1, 1.5f, 0, 0, 0, 0);
    add_bytes("VEC4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    add_floats("VEC4", 1, 0, 0, 0, 0.5f, 0.5f, 0, 0, 1, 0, 0, 0);
    add_floats("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1, //
               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.5f, 0, 1);
    add_floats("VEC3", 0, 0, 0, 0, 0, 1, 0, 0, 0);
    add_floats("SCALAR", 0, 1);
    add_floats("VEC3", 0, 1, 0, 0, 1, 2);
    add_floats("VEC4", 0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f);
    add_bytes("SCALAR", 0, 1, 2);
    add_view("\x89PNG and so on", 14, "");
    return "'scene':0,'scenes':[{'nodes':[0,3]}],\n"
           "'nodes':[{'name':'armature','children':[1]},"
           "{'name':'hips','translation':[0,1,0],'children':[2]},"
           "{'name':'head','translation':[0,0.5,0],'children':[4,5]},"
           "{'name':'body','mesh':0,'skin':0},{'name':'hat','mesh':1},"
           "{'name':'eye','translation':[0.25,0,0]}],\n"
           "'skins':[{'joints':[1,2],'inverseBindMatrices':3}],\n"
           "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},"
           "'indices':8,'material':0,'targets':[{'POSITION':4}]}],"
           "'extras':{'targetNames':['smile']}},"
           "{'primitives':[{'attributes':{'POSITION':0}}]}],\n"
           "'materials':[{'name':'skin','pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0.25,1],"
           "'baseColorTexture':{'index':0}}}],'textures':[{'source':0}],"
           "'images':[{'bufferView':9}],\n"
           "'animations':[{'name':'nod','samplers':[{'input':5,'output':6},{'input':5,'output':7},"
           "{'input':5,'output':5}],'channels':["
           "{'sampler':0,'target':{'node':1,'path':'translation'}},"
           "{'sampler':1,'target':{'node':2,'path':'rotation'}},"
           "{'sampler':2,'target':{'node':3,'path':'weights'}}]}]";
}

const char two_joint_bvh[] =
    "HIERARCHY\n"
    "ROOT hips\n"
    "{\n"
    "  OFFSET 0 1 0\n"
    "  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
    "  JOINT head\n"
    "  {\n"
    "    OFFSET 0 0.5 0\n"
    "    CHANNELS 3 Zrotation Xrotation Yrotation\n"
    "    End Site\n"
    "    {\n"
    "      OFFSET 0 0.25 0\n"
    "    }\n"
    "  }\n"
    "}\n"
    "MOTION\n"
    "Frames: 3\n"
    "Frame Time: 0.5\n"
    "0 1 0 0 0 0 0 0 0\n"
    "0 1 1 90 0 0 0 0 0\n"
    "0 1 2 90 90 0 -90 0 0\n";
