/* Where a character's solvers aim, for drawing and editing. */
#include "graph/nodes/control.h"
#include "world/world.h"

typedef struct listing {
    const sn_character *character;
    sinew_ik_target *targets;
    uint32_t capacity, count;
} listing;

static void add(listing *list, sinew_ik_target target) {
    if (list->count < list->capacity) list->targets[list->count] = target;
    list->count++;
}

static const char *param_of(const sinew_graph *graph, const sinew_vector_input *input) {
    for (const sn_param *param = graph->params; param < graph->params + graph->param_count;
         param++) {
        bool same = param->size == 3;
        for (uint32_t i = 0; i < 3; i++) same &= input->parts[i].param == param->offset + i + 1;
        if (same) return param->name;
    }
    return NULL;
}

static void list_points(listing *list, const sn_control_arguments *a) {
    static const char *const keys[] = {"target", "pole"};
    const sn_instance *instance = &list->character->instance;
    const sn_control *control = a->control;
    for (int i = 0; i < SN_POINTS; i++) {
        const sn_point_keys *point = &control->points[i];
        sinew_mesh_bone anchor = sinew_mesh_from_skeleton(instance->mesh, point->bone);
        if (!sn_has_point(point) || (point->anchor && anchor.index == SINEW_NONE)) continue;
        sinew_transform frame = instance->state->world;
        if (point->anchor) {
            sinew_transform bone =
                sinew_matrix_to_transform(&sn_matrices_of(list->character->front)[anchor.index]);
            frame = sn_frame_under(&frame, sn_anchor_frame(point, instance->mesh, &bone));
        } else if (control->space == SN_WORLD_SPACE) {
            frame = sinew_transform_identity();
        }
        add(list, (sinew_ik_target){(int32_t)control->node->index,
                                    sinew_mesh_from_skeleton(instance->mesh, control->moved[i]),
                                    keys[i], param_of(instance->graph, &point->value),
                                    sn_point_in(&frame, a->aim.points[i]), .frame = frame});
    }
}

static void list_feet(listing *list, const sinew_call *call) {
    const sinew_node *node;
    const sn_legs *legs;
    const sn_footfall *footfall;
    if (!sn_placed_feet(call, &node, &legs, &footfall)) return;
    for (uint32_t i = 0; i < legs->count; i++) {
        const sn_foot *foot = &footfall->feet[i];
        sinew_transform print = sn_frame_under(
            &footfall->world, (sinew_transform){foot->print.point,
                                                sn_print_turn(foot->print.slope, foot->heading),
                                                {1, 1, 1}});
        add(list,
            (sinew_ik_target){
                (int32_t)node->index,
                sinew_mesh_from_skeleton(list->character->instance.mesh, legs->items[i].limb.end),
                "foot", NULL, print.translation, print, .planted = foot->planted});
    }
}

uint32_t sinew_character_ik_targets(sinew_character character, sinew_ik_target *targets,
                                    uint32_t capacity) {
    uint32_t op_count;
    const sinew_op *ops = sinew_character_plan(character, &op_count);
    listing list = {sn_character_of(character), targets, targets ? capacity : 0, 0};
    if (!ops || !list.character) return 0;
    uint64_t mode = sinew_float_mode_enter();
    for (const sinew_op *op = ops; op < ops + op_count; op++) {
        const sinew_call *call = op->source;
        if (op->kind != SINEW_OP_MODIFY) continue;
        if (call->operation->bones == sn_run_control) list_points(&list, call->arguments);
        list_feet(&list, call);
    }
    sinew_float_mode_leave(mode);
    return list.count;
}
