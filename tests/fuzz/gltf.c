/* glTF and GLB. */
#include "fuzz.h"

#include "fixture.h"

#include <meshoptimizer.h>
#include <string.h>

static void seed(const char *body) {
    const char *text = gltf_text(body, NULL);
    fuzz_seed(text, strlen(text));
    blob glb = glb_of(body);
    fuzz_seed(glb.bytes, glb.size);
}

static void seed_meshopt(void) {
    static const int16_t corners[] = {9000, 0, 32767, 0, 0, 9000, 32767, 0, 0, 0, 32767, 0};
    uint8_t packed[512];
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, corners, 3, 8);
    const char *filters[] = {"OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
    for (uint32_t i = 0; i < COUNT(filters); i++) {
        forget_accessors();
        add_view(packed, size,
                 text_of(",'byteStride':8,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
                         "'byteLength':%zu,'byteStride':8,'count':3,'mode':'ATTRIBUTES',"
                         "'filter':'%s'}}",
                         size, filters[i]));
        add_accessor_json("{'bufferView':0,'componentType':5122,'count':3,'type':'VEC3'}");
        seed("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]");
    }
}

void fuzz_begin(void) {
    const char *body = add_character();
    seed(body);
    blob exported = export_of(load_gltf(body));
    fuzz_seed(exported.bytes, exported.size);

    add_accessor_json(
        "{'componentType':5126,'count':3,'type':'VEC3','sparse':{'count':2,"
        "'indices':{'bufferView':8,'componentType':5121},'values':{'bufferView':6}}}");
    add_floats("SCALAR", 0, 0, 1, 1, 1, 0);
    body = replaced(body, "[{'POSITION':4}]", "[{'POSITION':9,'NORMAL':4}]");
    body = replaced(body, "'output':5", "'output':10,'interpolation':'CUBICSPLINE'");
    body = replaced(body, "'output':6", "'output':6,'interpolation':'STEP'");
    body = replaced(body, "{'POSITION':0}", "{'POSITION':0,'NORMAL':0,'COLOR_0':2},'mode':5");
    seed(replaced(body, "'translation':[0.25,0,0]", "'matrix':[0,2,0,0,1,0,0,0,0,0,1,0,1,2,3,1]"));
    seed_meshopt();
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    return fuzz_model_file(bytes, size);
}
