#include "studio.h"

enum { MOST_DOLLS = 256, MOST_TEXT = 4096 };

puppet doll;

static struct made {
    sinew_model *model;
    sinew_humanoid *humanoid;
} made[MOST_DOLLS];
static uint32_t newest;

int studio_open(void **state) {
    new_doll(false);
    return stage_open(state);
}

int studio_close(void **state) {
    for (uint32_t i = 0; i <= newest; i++) {
        sinew_humanoid_release(made[i].humanoid);
        sinew_model_release(made[i].model);
    }
    memset(made, 0, sizeof made);
    newest = 0;
    return rewind_close(state);
}

void new_doll(bool faces_back) {
    puppet_describe(&doll, 1 + faces_back, faces_back);
    doll_changed();
}

void doll_changed(void) {
    newest += made[newest].model != NULL;
    assert_true(newest < MOST_DOLLS);
}

const sinew_model *doll_model(void) {
    if (!made[newest].model)
        expect_ok(puppet_model(&doll, &stage.allocator, &made[newest].model, &last_error));
    return made[newest].model;
}

const sinew_mesh *doll_mesh(void) {
    return sinew_model_mesh(doll_model());
}

const sinew_humanoid *doll_humanoid(void) {
    if (!made[newest].humanoid)
        expect_ok(sinew_humanoid_create(doll_mesh(), NULL, &made[newest].humanoid, &last_error));
    return made[newest].humanoid;
}

sinew_pose *dancing(double time) {
    return pose_at(doll_mesh(), sinew_model_clip(doll_model(), 0), time);
}

int32_t curve_of(int expression) {
    char name[64];
    snprintf(name, sizeof name, "expression.%s", doll.expressions[expression].name);
    return sinew_mesh_find_curve(doll_mesh(), name);
}

sinew_result try_doll_graph(const char *text, sinew_graph **out) {
    char whole[MOST_TEXT];
    assert_true(snprintf(whole, sizeof whole, "{sinew: 1, params: {v: 0, spot: vector}, %s}",
                         text) < MOST_TEXT);
    text = json(whole);
    sinew_graph_options options = {.model = doll_model()};
    sinew_result result =
        sinew_load_graph_memory(text, strlen(text), "test.json", &options, out, &last_error);
    if (*out) keep_graph(*out);
    return result;
}

sinew_graph *doll_graph(const char *format, ...) {
    char text[MOST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sinew_graph *graph;
    expect_ok(try_doll_graph(text, &graph));
    return graph;
}

void give(const char *source, const sinew_capture *capture) {
    expect_ok(sinew_character_set_capture(hero, source, capture, &last_error));
}

void set_spot(vec spot) {
    expect_ok(sinew_character_set_vector(hero, "spot", to_vec3(spot), &last_error));
}

void stand(place where, bool teleport) {
    sinew_transform world = {to_vec3(where.at), to_quat(where.turn), {1, 1, 1}};
    expect_ok(sinew_character_place(hero, world, teleport, &last_error));
}

double morph(int index) {
    return sinew_character_morph_weights(hero)[index];
}

void capture_bone(sinew_capture *capture, sinew_human_bone bone, quat turn) {
    capture->bones |= BIT(bone);
    capture->rotations[bone] = to_quat(turn);
}

void capture_weight(sinew_capture *capture, const char *name, float weight) {
    sinew_captured_expression *own = &capture->expressions[capture->expression_count++];
    snprintf(own->name, sizeof own->name, "%s", name);
    own->weight = weight;
}

double matrices_error(const sinew_matrix *got, const plain_pose *want) {
    static const vec probes[] = {{0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}};
    double worst = 0;
    for (int32_t i = 0; i < PUPPET_BONES; i++) {
        place own = plain_place(&doll, want, i);
        for (uint32_t k = 0; k < COUNT(probes); k++) {
            double error = gap(vec_of(sinew_matrix_point(&got[i], to_vec3(probes[k]))),
                               point_in(own, probes[k]));
            if (error > worst || isnan(error)) worst = error;
        }
    }
    return worst;
}

double pose_error(const sinew_pose *got, const plain_pose *want) {
    sinew_matrix matrices[PUPPET_BONES];
    sinew_pose_to_model(got, matrices);
    return matrices_error(matrices, want);
}
