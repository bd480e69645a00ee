#include "studio.h"

const sinew_model *studio_model;
static sinew_model *own_model;

static const sinew_clip *named_clip(const sinew_mesh *mesh, const char *name,
                                    const sinew_track *tracks, uint32_t count) {
    sinew_clip *clip;
    expect_ok(sinew_clip_create(
        &(sinew_clip_desc){mesh, .name = name, .tracks = tracks, .track_count = count}, &clip,
        &last_error));
    return keep_clip(clip);
}

static const sinew_clip *make_sweep(const sinew_mesh *mesh) {
    sinew_matrix chest = matrix_of(pose_of(mesh), P_CHEST), back;
    assert_true(sinew_matrix_invert(&chest, &back));
    sinew_vec3 rest = sinew_mesh_get_bone(mesh, MESH_BONE(P_RIGHT_ARM)).reference.translation,
               along = sinew_matrix_direction(&back, (sinew_vec3){1, 0, 0});
    const sinew_vec3 keys[] = {plus(rest, along, 0.6), plus(rest, along, 3.6)};
    sinew_track track =
        track_of("rightUpperArm", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), &keys->x);
    return named_clip(mesh, "sweep", &track, 1);
}

int studio_open(void **state) {
    static puppet description;
    stage_open(state);
    puppet_describe(&description, 7, false);
    sinew_model *plain;
    sinew_mesh *mesh;
    expect_ok(puppet_model(&description, &stage.allocator, &plain, &last_error));
    sinew_socket grip = {.name = "grip", .bone = {P_RIGHT_HAND}, .offset.translation.y = 0.05f};
    expect_ok(sinew_mesh_derive(sinew_model_mesh(plain),
                                &(sinew_mesh_changes){.sockets = &grip, .socket_count = 1}, &mesh,
                                &last_error));
    keep_mesh(mesh);
    sinew_quat turned = yaw(60);
    sinew_track stroll[] = {
        track_of("root", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 1, 0, 2)),
        track_of("root", SINEW_CHANNEL_ROTATION, 2, FLOATS(0, 1),
                 FLOATS(0, 0, 0, 1, 0, turned.y, 0, turned.w))};
    const sinew_clip *clips[] = {sinew_model_clip(plain, 0),
                                 named_clip(mesh, "stroll", stroll, COUNT(stroll)),
                                 make_sweep(mesh)};
    expect_ok(sinew_model_create(&(sinew_model_desc){mesh, clips, .clip_count = COUNT(clips)},
                                 &own_model, &last_error));
    sinew_model_release(plain);
    studio_model = own_model;
    return 0;
}

int studio_close(void **state) {
    sinew_model_release(own_model);
    return stage_close(state);
}

const sinew_mesh *studio_mesh(void) {
    return sinew_model_mesh(studio_model);
}

sinew_result try_in_studio(const char *text, sinew_graph **out) {
    return try_graph_on(studio_model, text, out);
}

sinew_graph *studio_graph(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    assert_true(vsnprintf(text, sizeof text, format, arguments) < (int)sizeof text);
    va_end(arguments);
    sinew_graph *graph;
    expect_ok(try_in_studio(text, &graph));
    return graph;
}

void set_vector(const char *param, float x, float y, float z) {
    expect_ok(sinew_character_set_vector(hero, param, (sinew_vec3){x, y, z}, &last_error));
}

void place_hero(float x, float y, float z, double degrees) {
    expect_ok(sinew_character_place(hero, (sinew_transform){{x, y, z}, yaw(degrees), {1, 1, 1}},
                                    false, &last_error));
}

sinew_matrix matrix_of(const sinew_pose *pose, int bone) {
    sinew_matrix model[128];
    assert_true(sinew_mesh_bone_count(sinew_pose_mesh(pose)) <= COUNT(model));
    sinew_pose_to_model(pose, model);
    return model[bone];
}

sinew_vec3 place_in(const sinew_pose *pose, int bone) {
    sinew_matrix matrix = matrix_of(pose, bone);
    return sinew_matrix_translation(&matrix);
}

sinew_vec3 minus(sinew_vec3 a, sinew_vec3 b) {
    return plus(a, b, -1);
}

sinew_vec3 plus(sinew_vec3 a, sinew_vec3 b, double times) {
    return (sinew_vec3){(float)(a.x + b.x * times), (float)(a.y + b.y * times),
                        (float)(a.z + b.z * times)};
}

double dot(sinew_vec3 a, sinew_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

double apart(sinew_vec3 a, sinew_vec3 b) {
    return sqrt(dot(minus(a, b), minus(a, b)));
}

double degrees_between(sinew_vec3 a, sinew_vec3 b) {
    double along = dot(a, b), square = dot(a, a) * dot(b, b) - along * along;
    return atan2(sqrt(square < 0 ? 0 : square), along) / DEGREES;
}

sinew_vec3 carried_by(const sinew_mesh *mesh, int bone, sinew_matrix now, sinew_vec3 direction) {
    sinew_pose *rest;
    expect_ok(sinew_pose_create(mesh, &rest, &last_error));
    sinew_matrix was = matrix_of(rest, bone), back;
    sinew_pose_destroy(rest);
    assert_true(sinew_matrix_invert(&was, &back));
    return sinew_matrix_direction(&now, sinew_matrix_direction(&back, direction));
}
