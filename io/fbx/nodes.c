/* Puts the file's models in a tree, and reads what places each. */
#include "fbx.h"

#define DEEPEST_NODE 1024

const char *const sio_fbx_part_names[FBX_PART_COUNT] = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};

static bool links_models(const fbx_link *link) {
    return !link->property.size && sio_fbx_is_a(link->from, "Model", NULL) &&
           sio_fbx_is_a(link->to, "Model", NULL);
}

/* Of several parents, the first counts. */
static const fbx_link *link_to_parent(const fbx_object *model) {
    FBX_EACH_OUTPUT(link, model) {
        if (links_models(link)) return link;
    }
    return NULL;
}

static void read_placing(fbx *f, fbx_node *node) {
    const fbx_object *model = node->object;
    for (int part = 0; part < FBX_PART_COUNT; part++)
        sio_fbx_vector(f, model, sio_fbx_part_names[part], part == FBX_SCALING,
                       node->parts[part].rest);
    node->uneven = sio_fbx_is_uneven(node->parts[FBX_SCALING].rest);
    node->oriented = sio_fbx_scalar(f, model, "RotationActive", 1) != 0 &&
                     sio_fbx_scalar(f, model, "RotationSpaceForLimitOnly", 0) == 0;
    double order = sio_fbx_scalar(f, model, "RotationOrder", 0);
    node->rotation_order = node->oriented && order >= 0 && order <= 5 ? (int)order : 0;

    double inherit = sio_fbx_scalar(f, model, "InheritType", FBX_SCALES_AS_MATRIX);
    node->inherit = FBX_SCALES_AS_MATRIX;
    if (!node->parent || (inherit != FBX_SCALES_BY_AXIS && inherit != FBX_DOES_NOT_SCALE)) return;
    node->inherit = (fbx_inherit)inherit;
    node->scale_source = inherit == FBX_SCALES_BY_AXIS ? node->parent : node->parent->scale_source;
}

static bool add_node(fbx *f, fbx_object *model, fbx_node *parent, int depth) {
    if (depth == DEEPEST_NODE)
        return sio_fail(f->job, SINEW_ERROR_LIMIT,
                        "model \"%s\" is deeper in the hierarchy than the limit of %d",
                        sio_fbx_name(f, model), DEEPEST_NODE);
    fbx_node *node = model->node = f->nodes_end++;
    *node = (fbx_node){.object = model, .name = sio_fbx_name(f, model), .parent = parent};
    node->bone = node->scaled_bone = SINEW_NONE;
    node->joint = sio_fbx_is(model->subtype, "LimbNode") || sio_fbx_is(model->subtype, "Limb") ||
                  sio_fbx_is(model->subtype, "Root");
    if (parent) {
        bool levels = sio_fbx_is(parent->object->subtype, "LodGroup");
        node->lesser_detail = parent->lesser_detail || (levels && parent->has_children);
        parent->has_children = true;
    }
    if (!node->lesser_detail) node->geometry = sio_fbx_input(model, "Geometry", "Mesh");
    read_placing(f, node);
    FBX_EACH_INPUT(link, model) {
        if (links_models(link) && sio_fbx_visit(f, link->from) &&
            link == link_to_parent(link->from) && !add_node(f, link->from, node, depth + 1))
            return false;
    }
    return sio_ok(f->job);
}

static void warn_of_constraints(fbx *f) {
    sio_mentions names = {0};
    FBX_EACH_NODE(node, f) {
        bool constrained = false;
        FBX_EACH_OUTPUT(link, node->object) {
            bool driven = sio_fbx_is(link->property, "Constrained Object") ||
                          sio_fbx_is(link->property, "Constrained object (Child)") ||
                          sio_fbx_is(link->property, "First Joint");
            constrained = constrained || (driven && sio_fbx_is_a(link->to, "Constraint", NULL) &&
                                          sio_fbx_scalar(f, link->to, "Active", 1) != 0);
        }
        if (constrained) sio_mention(&names, node->name);
    }
    if (names.count)
        sio_warn(f->job,
                 "constraints are not solved, so only their own keys move %s; export with the "
                 "animation baked",
                 sio_mentions_text(f->job, &names));
}

bool sio_fbx_read_nodes(fbx *f) {
    size_t count = 0;
    FBX_EACH_OBJECT(object, f) count += sio_fbx_is_a(object, "Model", NULL);
    if (!count) return sio_fail(f->job, SINEW_ERROR_BAD_DATA, "this FBX file has no models in it");
    f->nodes = f->nodes_end = sio_allocate(f->job, count, sizeof *f->nodes);
    if (!f->nodes) return false;
    FBX_EACH_OBJECT(object, f) {
        if (sio_fbx_is_a(object, "Model", NULL) && !link_to_parent(object) &&
            !add_node(f, object, NULL, 0))
            return false;
    }
    FBX_EACH_OBJECT(object, f) {
        if (sio_fbx_is_a(object, "Model", NULL) && !object->node)
            return sio_fbx_fail(&f->file, object->record, "the parents of \"%s\" form a loop",
                                sio_fbx_name(f, object));
    }
    warn_of_constraints(f);
    return sio_ok(f->job);
}
