#include "vrm_files.h"

#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define HALF 0.70710678f

static char json[1 << 17];
static float floats[128];
static size_t float_count;

static void put(const char *format, ...) {
    size_t used = strlen(json);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(json + used, sizeof json - used, format, arguments);
    va_end(arguments);
}

static const struct node {
    const char *name, *children;
    float x, y, z;
} nodes[] = {{"hips", "1,3,6", 0, 1, 0.05f},
             {"spine", "2,9,12", 0, 0.2f, 0},
             {"head", "15,18,22", 0, 0.4f, 0},
             {"leftUpperLeg", "4", 0.1f, 0, 0},
             {"leftLowerLeg", "5", 0, -0.5f, 0},
             {"leftFoot", "", 0, -0.45f, 0},
             {"rightUpperLeg", "7", -0.1f, 0, 0},
             {"rightLowerLeg", "8", 0, -0.5f, 0},
             {"rightFoot", "", 0, -0.45f, 0},
             {"leftUpperArm", "10", 0.2f, 0.3f, 0},
             {"leftLowerArm", "11,20", 0.3f, 0, 0},
             {"leftHand", "21", 0.25f, 0, 0},
             {"rightUpperArm", "13", -0.2f, 0.3f, 0},
             {"rightLowerArm", "14", -0.3f, 0, 0},
             {"rightHand", "", -0.25f, 0, 0},
             {"hair", "16", 0, 0.1f, -0.1f},
             {"hair_mid", "17", 0, -0.1f, 0},
             {"hair_end", "", 0, -0.2f, 0},
             {"eye", "", 0.03f, 0.05f, 0.1f},
             {"face", "", 0, 0, 0},
             {"twist", "", 0.1f, 0, 0},
             {"thumb", "", 0.03f, 0, 0.03f},
             {"badge", "", 0, 0.3f, 0}};

enum { HUMAN_NODES = 15 };

static void put_nodes(vrm_version version) {
    double turn = version == VRM0 ? -1 : 1;
    put("'scenes':[{'nodes':[0,19]}],'nodes':[");
    for (uint32_t i = 0; i < COUNT(nodes); i++) {
        struct node own =
            version == VRMA && i == 0 ? (struct node){"hips", "1,3,6", 0, 2, 0} : nodes[i];
        put("%s{'name':'%s','translation':[%g,%g,%g]", i ? "," : "", own.name, own.x * turn, own.y,
            own.z * turn);
        if (*own.children) put(",'children':[%s]", own.children);
        if (i == 19 && version != VRMA) put(",'mesh':0,'skin':0");
        if (i == 20 && version == VRM1)
            put(",'extensions':{'VRMC_node_constraint':{'specVersion':'1.0','constraint':"
                "{'roll':{'source':9,'rollAxis':'Z','weight':0.5}}}}");
        put("}");
    }
    put("],");
}

static void put_accessors(void) {
    static const struct {
        const char *type;
        uint32_t count, size;
        float values[16];
    } all[] = {{"VEC3", 3, 9, {0, 1.8f, 0, 0, 1, 0, 0.8f, 1, 0}},
               {"VEC4", 3, 12, {0}}, /* The joints, which are shorts. */
               {"VEC4", 3, 12, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}},
               {"VEC3", 3, 9, {0, 0.1f, 0}},
               {"SCALAR", 2, 2, {0, 1}},
               {"VEC3", 2, 6, {0, 2, 0, 0, 2, 2}},
               {"VEC4", 2, 8, {0, 0, 0, 1, 0, 0, HALF, HALF}},
               {"VEC3", 2, 6, {-0.5f, 7, 7, 1.5f, 7, 7}},
               {"VEC4", 2, 8, {0, 0, 0, 1, 0, HALF, 0, HALF}},
               {"MAT4", 1, 16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}}};
    float_count = 0;
    put("'accessors':[");
    for (uint32_t i = 0; i < COUNT(all); i++) {
        put("%s{'bufferView':0,'byteOffset':%zu,'componentType':%d,'type':'%s','count':%u}",
            i ? "," : "", float_count * 4, i == 1 ? 5123 : 5126, all[i].type, all[i].count);
        memcpy(floats + float_count, all[i].values, all[i].size * sizeof(float));
        float_count += all[i].size;
    }
    put("],'bufferViews':[{'buffer':0,'byteLength':%zu}],'buffers':[{'byteLength':%zu}],",
        float_count * 4, float_count * 4);
}

static void put_human_bones(vrm_version version) {
    put("'humanoid':{'humanBones':%s", version == VRM0 ? "[" : "{");
    for (int i = 0; i < HUMAN_NODES; i++)
        put(version == VRM0 ? "{'bone':'%s','node':%d}," : "'%s':{'node':%d},", nodes[i].name, i);
    if (version == VRM0)
        put("{'bone':'leftThumbProximal','node':21},{'bone':'leftEye','node':18}]},");
    if (version == VRM1) put("'leftThumbProximal':{'node':21},'leftEye':{'node':18}}},");
    if (version == VRMA) put("'leftThumbProximal':{'node':21}}},");
}

static void put_old(void) {
    put("'extensions':{'VRM':{'specVersion':'0.0',"
        "'meta':{'title':'Doll','author':'Ann','licenseName':'CC0','commercialUssageName':'Allow'}"
        ",");
    put_human_bones(VRM0);
    put("'firstPerson':{'lookAtTypeName':'BlendShape','firstPersonBoneOffset':{'x':0,'y':0.06,'z':"
        "0.1},"
        "'lookAtHorizontalOuter':{'xRange':45,'yRange':2}},"
        "'blendShapeMaster':{'blendShapeGroups':["
        "{'name':'Wink','presetName':'unknown','isBinary':true,'binds':[{'mesh':0,'index':1,'"
        "weight':100}]},"
        "{'name':'Grin','presetName':'joy','binds':[{'mesh':0,'index':0,'weight':80}],'"
        "materialValues':["
        "{'materialName':'skin','propertyName':'_Color','targetValue':[0,1,0,1]},"
        "{'materialName':'skin','propertyName':'_MainTex_ST','targetValue':[1,0.5,0.25,0.125]}]}]},"
        "'secondaryAnimation':{"
        "'colliderGroups':[{'node':1,'colliders':[{'offset':{'x':0,'y':0.1,'z':0.02},'radius':0.05}"
        "]}],"
        "'boneGroups':[{'comment':'braid','bones':[15],'stiffiness':2,'dragForce':0.25,'"
        "gravityPower':0.5,"
        "'gravityDir':{'x':0,'y':0,'z':1},'hitRadius':0.01,'center':-1,'colliderGroups':[0]},{'"
        "bones':[]}]}}}");
}

static void put_new(void) {
    put("'extensions':{'VRMC_vrm':{'specVersion':'1.0','meta':{'name':'Doll','authors':['Ann','Bo']"
        ","
        "'licenseUrl':'https://example.org/terms','allowRedistribution':true},");
    put_human_bones(VRM1);
    put("'lookAt':{'type':'bone','offsetFromHeadBone':[0,0.06,0.1],"
        "'rangeMapHorizontalOuter':{'inputMaxValue':45,'outputScale':20}},"
        "'expressions':{'custom':{'Wink':{'isBinary':true,'morphTargetBinds':[{'node':19,'index':1,"
        "'weight':1}]}},"
        "'preset':{'happy':{'overrideBlink':'blend','overrideMouth':'block',"
        "'morphTargetBinds':[{'node':19,'index':0,'weight':0.8}],"
        "'materialColorBinds':[{'material':0,'type':'color','targetValue':[0,1,0,1]}],"
        "'textureTransformBinds':[{'material':0,'scale':[1,0.5],'offset':[0.25,0.375]}]}}}},"
        "'VRMC_springBone':{'specVersion':'1.0','colliders':["
        "{'node':1,'shape':{'capsule':{'offset':[0,0.1,0],'tail':[0,0.2,0],'radius':0.05}}},"
        "{'node':0,'shape':{'sphere':{'radius':0.01}},'extensions':{'VRMC_springBone_extended_"
        "collider':"
        "{'specVersion':'1.0','shape':{'plane':{'normal':[0,1,0]}}}}},"
        "{'node':2,'extensions':{'VRMC_springBone_extended_collider':"
        "{'shape':{'sphere':{'radius':3,'inside':true}}}}}],"
        "'colliderGroups':[{'colliders':[2,0]},{'colliders':[0,1]}],"
        "'springs':[{'name':'braid','colliderGroups':[0,1],'joints':[{'node':15,'stiffness':2,"
        "'dragForce':0.25,'gravityPower':0.5,'hitRadius':0.01},{'node':17}]}]}}");
}

static void put_motion(void) {
    put("'animations':[{'name':'wave','samplers':[{'input':4,'output':5},{'input':4,'output':6},"
        "{'input':4,'output':7},{'input':4,'output':8}],'channels':["
        "{'sampler':0,'target':{'node':0,'path':'translation'}},"
        "{'sampler':1,'target':{'node':9,'path':'rotation'}},"
        "{'sampler':2,'target':{'node':19,'path':'translation'}},"
        "{'sampler':3,'target':{'node':18,'path':'rotation'}}]}],"
        "'extensions':{'VRMC_vrm_animation':{'specVersion':'1.0',");
    put_human_bones(VRMA);
    put("'expressions':{'preset':{'happy':{'node':19}},'custom':{'Wink':{'node':19}}},'lookAt':{'"
        "node':18}}}");
}

void vrm_begin(vrm_version version) {
    json[0] = 0;
    put("{'asset':{'version':'2.0'},");
    put_nodes(version);
    put_accessors();
    if (version != VRMA)
        put("'skins':[{'joints':[0],'inverseBindMatrices':9}],"
            "'materials':[{'name':'skin','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]}}],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'"
            "material':0,"
            "'targets':[{'POSITION':3},{'POSITION':3}]}],'extras':{'targetNames':['smile','shut']}}"
            "],");
    (version == VRM0 ? put_old : version == VRM1 ? put_new : put_motion)();
    put("}");
}

void vrm_edit(const char *old, const char *replacement) {
    static char rest[sizeof json];
    char *at = strstr(json, old);
    if (!at) fail_msg("the file has no %s", old);
    if (!at) return;
    snprintf(rest, sizeof rest, "%s", at + strlen(old));
    *at = 0;
    put("%s%s", replacement, rest);
}

uint8_t *vrm_bytes(size_t *size) {
    static uint8_t file[sizeof json + sizeof floats + 32];
    size_t length = strlen(json), padded = (length + 3) / 4 * 4;
    *size = 28 + padded + float_count * 4;
    uint32_t head[] = {0x46546C67, 2, (uint32_t)*size, (uint32_t)padded, 0x4E4F534A};
    uint32_t binary_head[] = {(uint32_t)float_count * 4, 0x004E4942};
    memcpy(file, head, sizeof head);
    for (size_t i = 0; i < padded; i++)
        file[20 + i] = (uint8_t)(i >= length ? ' ' : json[i] == '\'' ? '"' : json[i]);
    memcpy(file + 20 + padded, binary_head, sizeof binary_head);
    memcpy(file + 28 + padded, floats, float_count * 4);
    return file;
}
