#include "fuzz.h"

#include "fbx_files.h"

#include <string.h>

static void seed_each_form(void) {
    fuzz_seed(fbx_text(), strlen(fbx_text()));
    blob forms[] = {fbx_binary(7400, false), fbx_binary(7500, true)};
    for (uint32_t i = 0; i < COUNT(forms); i++) fuzz_seed(forms[i].bytes, forms[i].size);
}

void fuzz_begin(void) {
    begin_fbx("");
    add_fbx_character();
    seed_each_form();

    begin_fbx(P("UpAxis", "2") P("TimeMode", "14") P("CustomFrameRate", "12"));
    int hips = add_joint("hips",
                         AT("0,1,0") P("PreRotation", "0,90,0") P("RotationActive", "1")
                             P("RotationOrder", "3") P("RotationPivot", "1,0,0"),
                         0);
    int head = add_joint("head", AT("0,1,0") P("InheritType", "2"), hips);
    int take = add_take("nod", 0, 1);
    animate(head, "Lcl Rotation", "X", {0, 0, CUBIC, 10, 20}, {0.5, 90, AUTOMATIC}, {1, 0});
    add_layer(take, P("Weight", "50") P("BlendMode", "1"));
    animate(hips, "Lcl Scaling", "Y", {0, 1, STEPPED}, {0.5, 2, WEIGHTED}, {1, 1});
    seed_each_form();
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    return fuzz_model_file(bytes, size);
}
