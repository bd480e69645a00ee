#include "figure.h"

sinew_mesh *coat;

static const sinew_packet *held[64];
static uint32_t held_count;

static sinew_matrix bound_at(sinew_vec3 at) {
    return sinew_matrix_from_transform(
        (sinew_transform){{-at.x, -at.y, -at.z}, {0, 0, 0, 1}, {1, 1, 1}});
}

static sinew_mesh *make_figure(void) {
    sinew_bone bones[BONE_COUNT];
    for (int i = 0; i < BONE_COUNT; i++) bones[i] = sinew_mesh_get_bone(stage.mesh, MESH_BONE(i));
    static const sinew_mesh_bone joints[] = {{TAIL}, {HIP}, {HAND}, {HEAD}};
    static const sinew_vec3 rests[] = {{100, 2, 0}, {100, 1, 0}, {100, 4, 0}, {100, 3, 0}};
    sinew_matrix binds[JOINT_COUNT];
    for (int i = 0; i < JOINT_COUNT; i++) binds[i] = bound_at(rests[i]);
    sinew_skin skins[] = {
        {.bones = joints, .inverse_binds = binds, .joint_count = 3},
        {.bones = joints + HEAD_JOINT, .inverse_binds = binds + HEAD_JOINT, .joint_count = 1}};
    sinew_morph_target smile = {
        .first_vertex = HAND_JOINT, .vertex_count = 1, .positions = &(sinew_vec3){0, 0, 1}};
    sinew_surface surface = {.vertex_count = 3,
                             .positions = rests,
                             .joints = (const uint16_t[]){0, 1, 2},
                             .weights = FLOATS(1, 1, 1),
                             .influence_count = 1,
                             .morph_target_count = 1,
                             .morph_targets = &smile};
    sinew_socket pack = {.name = "pack", .bone = {SPINE}, .offset.translation.z = 1};
    sinew_morph morphs[] = {{.name = "smile"}, {.name = "frown", .default_weight = 0.1f}};
    return mesh_from((sinew_mesh_desc){.skeleton = sinew_mesh_skeleton(stage.mesh),
                                       .bones = bones,
                                       .sockets = &pack,
                                       .morphs = morphs,
                                       .curves = &(sinew_curve){.name = "glow", .material = true},
                                       .skins = skins,
                                       .surfaces = &surface,
                                       .bone_count = BONE_COUNT,
                                       .socket_count = 1,
                                       .morph_count = COUNT(morphs),
                                       .curve_count = 1,
                                       .skin_count = COUNT(skins),
                                       .surface_count = 1});
}

static sinew_mesh *make_coat(void) {
    sinew_bone bones[] = {bone_at("root", SINEW_NONE, 0, 0, 0), bone_at("hip", ROOT, 50, 1, 0),
                          bone_at("tail", HIP, 0, 1, 0), bone_at("spine", HIP, 0, 1, 0),
                          bone_at("cape", COAT_SPINE, 0, 0, -1)};
    sinew_skin skin = {.bones = (const sinew_mesh_bone[]){{COAT_CAPE}, {COAT_TAIL}},
                       .inverse_binds = (const sinew_matrix[]){bound_at((sinew_vec3){50, 2, -1}),
                                                               sinew_matrix_identity()},
                       .joint_count = 2};
    sinew_morph morphs[] = {{.name = "flare"}, {.name = "smile"}};
    return mesh_from((sinew_mesh_desc){.skeleton = sinew_mesh_skeleton(stage.mesh),
                                       .bones = bones,
                                       .morphs = morphs,
                                       .skins = &skin,
                                       .bone_count = COUNT(bones),
                                       .morph_count = COUNT(morphs),
                                       .skin_count = 1});
}

int figure_open(void **state) {
    int result = timeline_open(state);
    stage.mesh = make_figure();
    coat = make_coat();
    return result;
}

int figure_close(void **state) {
    stage.handler = NULL;
    stage.memory.fail_at = 0;
    sinew_world_destroy(stage.world);
    stage.world = NULL;
    release_packets();
    return stage_close(state);
}

sinew_graph *graph_on(const sinew_mesh *mesh, const char *text) {
    const sinew_clip *clips[64];
    sinew_model_desc desc = {
        .mesh = mesh, .clips = clips, .clip_count = sinew_model_clip_count(stage_model())};
    assert_true(desc.clip_count <= COUNT(clips));
    for (uint32_t i = 0; i < desc.clip_count; i++) clips[i] = sinew_model_clip(stage_model(), i);
    sinew_model *model;
    expect_ok(sinew_model_create(&desc, &model, &last_error));
    char whole[4096];
    assert_true(snprintf(whole, sizeof whole, "{sinew: 1, %s}", text) < (int)sizeof whole);
    text = json(whole);
    sinew_graph *graph;
    sinew_result result =
        sinew_load_graph_memory(text, strlen(text), "test.json",
                                &(sinew_graph_options){.model = model}, &graph, &last_error);
    sinew_model_release(model);
    expect_ok(result);
    return keep_graph(graph);
}

sinew_character character_from(sinew_character_desc desc) {
    sinew_character character;
    expect_ok(sinew_character_create(stage.world, &desc, &character, &last_error));
    return character;
}

sinew_character coat_for(sinew_character leader) {
    sinew_character character =
        character_of(graph_on(coat, "lods: [{}, {bones: [hip]}], root: @x20"));
    follow(character, leader);
    return character;
}

void set_lod(uint32_t lod) {
    expect_ok(sinew_character_set_lod(hero, lod, &last_error));
}

void pin(sinew_character character, const char *bone, bool pinned) {
    expect_ok(sinew_character_pin_bone(character, bone, pinned, &last_error));
}

void show(sinew_character character, bool visible) {
    expect_ok(sinew_character_set_visible(character, visible, &last_error));
}

void follow(sinew_character character, sinew_character leader) {
    expect_ok(sinew_character_follow(character, leader, &last_error));
}

void move_to(float x, bool teleport) {
    expect_ok(
        sinew_character_place(hero, (sinew_transform){.translation.x = x}, teleport, &last_error));
}

void begin_frame(double dt) {
    expect_ok(sinew_world_begin(stage.world, dt, &last_error));
}

void end_frame(void) {
    expect_ok(sinew_world_end(stage.world, &last_error));
}

void report_cost(sinew_character character, double seconds) {
    expect_ok(sinew_character_report_cost(character, seconds, &last_error));
}

sinew_vec3 place_of(sinew_character character, int bone) {
    return sinew_matrix_translation(&sinew_character_matrices(character)[bone]);
}

double matrix_x(sinew_matrix matrix) {
    return sinew_matrix_translation(&matrix).x;
}

const char *animated(void) {
    static char text[256];
    const sinew_bone_set *set = sinew_character_bones(hero);
    if (!set) return "all";
    for (uint32_t i = 0, length = 0; i < sinew_bone_set_count(set); i++)
        length +=
            (uint32_t)snprintf(text + length, sizeof text - length, i ? " %d" : "%d",
                               sinew_compact_to_mesh(set, (sinew_compact_bone){(int32_t)i}).index);
    return text;
}

const sinew_packet *packet_of(sinew_character character) {
    assert_true(held_count < COUNT(held));
    expect_ok(sinew_character_hand_off(character, &held[held_count], &last_error));
    return held[held_count++];
}

void release_packets(void) {
    while (held_count) sinew_packet_release(held[--held_count]);
}
