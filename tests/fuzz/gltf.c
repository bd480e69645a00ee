/* glTF and GLB. */
#include "fuzz.h"

#include "fixture.h"

#include <string.h>

static void seed(const char *body) {
    const char *text = gltf_text(body, NULL);
    fuzz_seed(text, strlen(text));
    blob glb = glb_of(body);
    fuzz_seed(glb.bytes, glb.size);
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
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    return fuzz_model_file(bytes, size);
}
