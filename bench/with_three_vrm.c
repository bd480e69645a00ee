/* three/avatar_peer.mjs describes the requests. */
#include "with_three_vrm.h"

#include "platform.h"

static child node;

static bool ask(void) {
    return fputs("}\n", node.input) >= 0 && fflush(node.input) == 0;
}

static bool hear(void *reply, size_t size) {
    return fread(reply, 1, size, node.output) == size;
}

static void must(bool answered) {
    if (!answered) fail("three-vrm stopped answering");
}

static double send_for_number(void) {
    double reply = 0;
    must(ask() && hear(&reply, sizeof reply));
    return reply;
}

bool three_vrm_open(const char *avatar, const char *motion) {
    char *arguments[] = {"node", THREE_VRM_SCRIPT, (char *)avatar, (char *)motion, NULL};
    if (!child_start(&node, arguments)) {
        note("no baseline: three-vrm needs node on PATH");
        return false;
    }
    double loaded = 0;
    fputs("{\"do\":\"hello\"", node.input);
    bool answered = ask() && hear(&loaded, sizeof loaded);
    if (answered && loaded != 0) return true;
    note(answered ? "no baseline: node cannot load three-vrm; `scripts/setup npm` installs it"
                  : "no baseline: three-vrm cannot read these as a VRM and a VRMA");
    three_vrm_close();
    return false;
}

void three_vrm_close(void) {
    child_finish(&node);
}

void three_vrm_start(const double *frames, uint32_t count) {
    fputs("{\"do\":\"start\",\"frames\":[", node.input);
    for (uint32_t i = 0; i < count; i++) fprintf(node.input, "%s%.17g", i ? "," : "", frames[i]);
    fputc(']', node.input);
    send_for_number();
}

double three_vrm_run(void) {
    fputs("{\"do\":\"run\"", node.input);
    return send_for_number();
}

static uint32_t tag_of(const sinew_mesh *mesh, uint32_t bone) {
    return sinew_mesh_get_bone(mesh, (sinew_mesh_bone){(int32_t)bone}).tag;
}

void three_vrm_read(const sinew_mesh *mesh, sinew_matrix *matrices, float *morph_weights) {
    uint32_t bones = sinew_mesh_bone_count(mesh), morphs = sinew_mesh_morph_count(mesh);
    fputs("{\"do\":\"read\",\"bones\":[", node.input);
    for (uint32_t i = 0, written = 0; i < bones; i++)
        if (tag_of(mesh, i)) fprintf(node.input, "%s%u", written++ ? "," : "", tag_of(mesh, i) - 1);
    fputs("],\"morphs\":[", node.input);
    for (uint32_t i = 0, target = 0, last = 0; i < morphs; i++) {
        uint32_t tag = sinew_mesh_get_morph(mesh, (int32_t)i).tag;
        target = tag == last ? target + 1 : 0;
        last = tag;
        fprintf(node.input, "%s[%u,%u]", i ? "," : "", tag - 1, target);
    }
    fputc(']', node.input);
    must(ask());
    for (uint32_t i = 0; i < bones; i++)
        if (tag_of(mesh, i)) must(hear(&matrices[i], sizeof *matrices));
    must(hear(morph_weights, morphs * sizeof *morph_weights));
}
