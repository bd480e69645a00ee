#include "graph/run/players.h"
#include "pose/curves.h"
#include "world/states.h"

const sinew_graph *sinew_character_graph(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    return own ? own->kit->graph : NULL;
}

const sinew_mesh *sinew_character_mesh(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    return own ? own->kit->mesh : NULL;
}

void *sinew_character_user(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    return own ? own->instance.user : NULL;
}

const sinew_matrix *sinew_character_matrices(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    return own ? sn_matrices_of(own->front) : NULL;
}

const float *sinew_character_morph_weights(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    return own ? sn_output_part(own->front, own->kit->morphs) : NULL;
}

sinew_transform sinew_character_placement(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    return own ? own->instance.state->world : sinew_transform_identity();
}

sinew_result sinew_character_locate(sinew_character character, const char *name, sinew_matrix *out,
                                    sinew_error *error) {
    const sn_character *own = sn_character_of(character);
    if (!own) return sn_no_character(character, error);
    REQUIRE(out, error);
    const sinew_mesh *mesh = own->instance.mesh;
    sinew_socket socket = sinew_mesh_get_socket(mesh, sinew_mesh_find_socket(mesh, name));
    sinew_mesh_bone bone = socket.name ? socket.bone : sinew_mesh_find_bone(mesh, name);
    if (bone.index == SINEW_NONE) return sn_names_missing(&mesh->bones.names, "bone", name, error);
    uint64_t mode = sinew_float_mode_enter();
    sinew_matrix world = sinew_matrix_from_transform(own->instance.state->world);
    *out = sinew_matrix_multiply(&world, &sn_matrices_of(own->front)[bone.index]);
    if (socket.name) {
        sinew_matrix offset = sinew_matrix_from_transform(socket.offset);
        *out = sinew_matrix_multiply(out, &offset);
    }
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

const sinew_op *sinew_character_plan(sinew_character character, uint32_t *op_count) {
    sn_character *own;
    bool readable = !sn_character_get(character, &own, NULL);
    if (readable && own->plan_is_stale) sn_replan(own);
    if (op_count) *op_count = readable ? own->instance.op_count : 0;
    return readable ? own->instance.ops : NULL;
}

bool sinew_character_curve(sinew_character character, const char *name, float *value) {
    sn_character *own;
    *value = 0;
    if (!name || sn_character_get(character, &own, NULL)) return false;
    const sn_instance *instance = &own->instance;
    int32_t curve = sinew_mesh_find_curve(instance->mesh, name);
    if (curve != SINEW_NONE && (own->evaluated || sn_is_follower(own) || own->share > 0)) {
        const sn_output *output = sn_seat_of(own)->wrote ? own->back : own->front;
        *value = ((const float *)sn_output_part(output, own->kit->curves))[curve];
        return ((const bool *)sn_output_part(output, own->kit->present))[curve];
    }
    if (sn_is_follower(own))
        return !sn_outfit_stale(character.world, NULL) && own->top &&
               sinew_character_curve(sn_handle_at(character.world, own->top - 1), name, value);
    if (own->plan_is_stale) sn_replan(own);
    uint32_t lod = instance->state->view.lod;
    return !sn_curve_is_dropped(instance->graph, instance->mesh, sn_bones_at(own, lod), lod,
                                name) &&
           sn_plan_curve(instance->ops, instance->op_count, NULL, name, value);
}

sinew_result sinew_character_get_pose(sinew_character character, sinew_pose *pose,
                                      sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(pose, error);
    if (pose->mesh != own->instance.mesh)
        return FAIL(error, MISMATCH, "the pose is not of the character's mesh");
    TRY(sn_outfit_stale(character.world, error));

    if (sn_is_follower(own)) {
        sn_pose_from_output(own, pose);
    } else if (sn_departs_from_plan(own)) {
        sn_pose_copy(pose, sn_shown_pose(own));
    } else {
        sn_peek(own, (sinew_evaluation){.local = pose,
                                        .bones = sn_bones_at(own, own->instance.state->view.lod)});
    }
    return SINEW_OK;
}

sinew_result sinew_character_get_state(sinew_character character, const char *machine,
                                       const char *state, sinew_state_info *out,
                                       sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(out, error);
    const sn_machine *m;
    uint32_t index = 0;
    TRY(state ? sn_find_state(own, machine, sinew_id_of(state), state, &m, &index, error)
              : sn_find_machine(own->instance.graph, machine, &m, error));
    sinew_update u = sn_update_at_rest(&own->instance);
    const uint8_t *frame = sn_frame_of(&u, m->node);
    *out = (sinew_state_info){0};
    if (!frame || !sn_is_live(&u, sn_header_of(m->node, frame))) return SINEW_OK;
    const sn_machine_state *s = sn_state_of(m->node, frame);
    const sn_activation *current = sn_current_activation(&u, s);
    if (!current) return SINEW_OK;
    if (!state) index = current->state;
    const sn_activation *newest = sn_newest_activation(&u, s, index);
    *out = (sinew_state_info){
        m->states[index].name,     sinew_id_of(m->states[index].name),
        newest ? newest->time : 0, sn_state_weight(&u, s, index),
        newest == current,         .fading = s->entries[s->count - 1].flags & SN_ENTRY_FADING};
    return SINEW_OK;
}

static void keep_heaviest(const sinew_update *u, const sinew_node *node, uint8_t *frame,
                          void *context) {
    sinew_player_info *best = context, info = sn_describe_players(u, node, frame);
    if (info.clip && (!best->clip || info.weight > best->weight)) *best = info;
}

sinew_result sinew_character_get_player(sinew_character character, const char *name,
                                        sinew_player_info *out, sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(out, error);
    *out = (sinew_player_info){.remaining = INFINITY};
    return sn_visit_named(own, name, keep_heaviest, out, error);
}

sinew_warnings sinew_character_get_warnings(sinew_character character) {
    sn_character *own;
    if (sn_character_get(character, &own, NULL)) return (sinew_warnings){0};
    const sn_state *state = own->instance.state;
    return (sinew_warnings){state->inertial_cuts, state->early_drops,
                            state->broken_plans,  state->dropped_events,
                            state->cut_steps,     .bad_branches = state->bad_branches};
}

sinew_result sinew_character_dump(sinew_character character, sinew_dump_fn write, void *user,
                                  sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(write, error);
    if (own->plan_is_stale) sn_replan(own);
    sn_phase phase = character.world->phase;
    character.world->phase = SN_WORKING;
    uint64_t mode = sinew_float_mode_enter();
    sn_instance_dump(&own->instance, write, user);
    sinew_float_mode_leave(mode);
    character.world->phase = phase;
    return SINEW_OK;
}

typedef struct printer {
    sn_text text;
    bool in_plan;
} printer;

static void print_line(const sinew_dump_line *line, void *user) {
    printer *p = user;
    bool is_op = line->kind == SINEW_DUMP_OP;
    if (is_op && !p->in_plan) sn_write(&p->text, "plan\n");
    p->in_plan = is_op;
    sn_write(&p->text, "%*s%s\n", (int)(2 * (line->depth + is_op)), "", line->text);
}

size_t sinew_character_dump_text(sinew_character character, char *buffer, size_t size) {
    printer p = {sn_text_in(buffer, size), false};
    sinew_character_dump(character, print_line, &p, NULL);
    return p.text.length;
}
