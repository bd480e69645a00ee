/* The files that harness.h describes, written without the library's help. */
#include "harness.h"

#include <string.h>

typedef struct arm_buffer {
    float positions[12], morph[12], weights[16];
    uint16_t joints[16], indices[6];
    float inverse_binds[32], one_second[2], two_seconds[2], slide[6], lift[6], turn[8];
} arm_buffer;

static const arm_buffer buffer = {
    .positions = {-0.25f, 1, 0, -0.25f, 0, 0, 0.25f, 0, 0, 0.25f, 1, 0},
    .morph = {0, 0, 0.5f},
    .weights = {[0] = 1, [4] = 1, [8] = 1, [12] = 1},
    .joints = {[0] = 1, [12] = 1},
    .indices = {0, 1, 2, 0, 2, 3},
    .inverse_binds = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1},
    .one_second = {0, 1},
    .two_seconds = {0, 2},
    .slide = {0, 0, 0, 2, 0, 0},
    .lift = {0, 1, 0, 0, 3, 0},
    .turn = {0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f}};

static void put_accessors(FILE *file) {
    enum { SHORT = 5123, FLOAT = 5126 };
    static const struct {
        size_t offset;
        int component, count;
        const char *type;
    } accessors[] = {{offsetof(arm_buffer, positions), FLOAT, 4, "VEC3"},
                     {offsetof(arm_buffer, morph), FLOAT, 4, "VEC3"},
                     {offsetof(arm_buffer, weights), FLOAT, 4, "VEC4"},
                     {offsetof(arm_buffer, joints), SHORT, 4, "VEC4"},
                     {offsetof(arm_buffer, indices), SHORT, 6, "SCALAR"},
                     {offsetof(arm_buffer, inverse_binds), FLOAT, 2, "MAT4"},
                     {offsetof(arm_buffer, one_second), FLOAT, 2, "SCALAR"},
                     {offsetof(arm_buffer, two_seconds), FLOAT, 2, "SCALAR"},
                     {offsetof(arm_buffer, slide), FLOAT, 2, "VEC3"},
                     {offsetof(arm_buffer, lift), FLOAT, 2, "VEC3"},
                     {offsetof(arm_buffer, turn), FLOAT, 2, "VEC4"}};
    for (uint32_t i = 0; i < COUNT(accessors); i++) {
        fprintf(file,
                "%s{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%d,"
                "\"type\":\"%s\"}",
                i ? "," : "", accessors[i].offset, accessors[i].component, accessors[i].count,
                accessors[i].type);
    }
}

static void put_clip(FILE *file, const char *name, int node, const char *path, int times,
                     int values, const char *after) {
    fprintf(file,
            "{\"name\":\"%s\",\"samplers\":[{\"input\":%d,\"output\":%d}],"
            "\"channels\":[{\"sampler\":0,\"target\":{\"node\":%d,\"path\":\"%s\"}}]}%s",
            name, times, values, node, path, after);
}

void write_arm(const char *path, const char *tip_name) {
    write_file("arm.bin", &buffer, sizeof buffer);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file,
            "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0,1]}],"
            "\"nodes\":[{\"name\":\"Body\",\"mesh\":0,\"skin\":0},"
            "{\"name\":\"Root\",\"children\":[2]},{\"name\":\"%s\",\"translation\":[0,1,0]}],"
            "\"skins\":[{\"joints\":[1,2],\"inverseBindMatrices\":5}],"
            "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorFactor\":[0.8,0,0,1]}}],"
            "\"meshes\":[{\"primitives\":[{\"indices\":4,\"material\":0,\"attributes\":"
            "{\"POSITION\":0,\"WEIGHTS_0\":2,\"JOINTS_0\":3},\"targets\":[{\"POSITION\":1}]}]}],"
            "\"buffers\":[{\"uri\":\"arm.bin\",\"byteLength\":%zu}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"accessors\":[",
            tip_name, sizeof buffer, sizeof buffer);
    put_accessors(file);
    fputs("],\"animations\":[", file);
    put_clip(file, "Slide", 1, "translation", 6, 8, ",");
    put_clip(file, "Lift", 2, "translation", 7, 9, ",");
    put_clip(file, "Turn", 1, "rotation", 6, 10, ",");
    put_clip(file, "Smile", 0, "weights", 6, 6, "]}");
    assert_int_equal(fclose(file), 0);
}

void write_take(const char *path) {
    const char *text = "HIERARCHY\nROOT Root\n{\nOFFSET 0 0 0\n"
                       "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
                       "JOINT Tip\n{\nOFFSET 0 100 0\nCHANNELS 1 Zrotation\n"
                       "JOINT Tail\n{\nOFFSET 0 100 0\nCHANNELS 1 Zrotation\n"
                       "End Site\n{\nOFFSET 0 10 0\n}\n}\n}\n}\n"
                       "MOTION\nFrames: 3\nFrame Time: 1\n"
                       "0 0 0 0 0 0 0 0\n0 0 200 0 0 0 0 10\n0 0 400 0 0 0 0 20\n";
    write_file(path, text, strlen(text));
}
