/* What the parts of the FBX importer share.
 *
 * assimp makes the triangles. All that a pose depends on is read from the records, as assimp's
 * scene has no tangents, take ranges or scale inheritance. */
#ifndef SINEW_IO_FBX_H
#define SINEW_IO_FBX_H

#include "../names.h"
#include "../scene.h"
#include "curves.h"

typedef struct fbx_link fbx_link;
typedef struct fbx_node fbx_node;
typedef struct fbx_layer fbx_layer;

/* How one layer of the current take moves one property. */
typedef struct fbx_motion {
    const fbx_layer *layer;
    const fbx_curve *curves[3];
    double values[3]; /* Where there is no curve. */
    struct fbx_motion *next;
} fbx_motion;

/* A property that takes may move. A single number uses the first place. */
typedef struct fbx_property {
    double rest[3];
    fbx_motion *motions; /* From the lowest layer up. */
} fbx_property;

typedef enum fbx_blend { FBX_ADDS, FBX_OVERRIDES, FBX_MIXES } fbx_blend;

struct fbx_layer {
    fbx_blend blend;
    fbx_property weight;                /* In per cent. */
    bool whole_rotations, whole_scales; /* They multiply, rather than add by channel. */
};

/* A blend shape's slider. */
typedef struct fbx_channel {
    fbx_property percent;
    uint64_t history; /* A hash of how all takes move it. */
    uint32_t first_morph, morph_count;
    double *peaks; /* The per cent at which each morph is whole. */
    const fbx_record **shapes;
    const struct fbx_object *geometry;
    sio_bytes old_property; /* In FBX 7.1, the slider is this property of the geometry. */
    fbx_array point_shares; /* Blender's per cent for each point of the shape, or none. */
} fbx_channel;

typedef struct fbx_object {
    const fbx_record *record, *properties, *defaults;
    uint64_t id;
    sio_bytes subtype;
    fbx_link *inputs, *outputs; /* In the file's order. */
    size_t link_count;

    /* What was made of it, by its type. */
    fbx_node *node;
    fbx_curve *curve;
    fbx_channel *channel;
    uint32_t made;   /* A material's index in the scene, plus 1. */
    bool moves;      /* A take that is not empty. */
    bool has_morphs; /* A geometry whose channels are read. Its instances share them. */
} fbx_object;

struct fbx_link {
    fbx_object *from, *to;
    sio_bytes property; /* Of `to`; empty if the link is to all of it. */
    fbx_link *next_input, *next_output;
};

typedef enum fbx_part {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_PART_COUNT
} fbx_part;

extern const char *const sio_fbx_part_names[FBX_PART_COUNT];

/* What a parent's scale does to a child, besides moving it. The numbers are InheritType's. */
typedef enum fbx_inherit {
    FBX_SCALES_BY_AXIS,
    FBX_SCALES_AS_MATRIX,
    FBX_DOES_NOT_SCALE
} fbx_inherit;

struct fbx_node {
    fbx_object *object;
    const char *name;
    fbx_node *parent;
    fbx_object *geometry; /* NULL if it draws nothing. */
    fbx_property parts[FBX_PART_COUNT];
    int rotation_order;
    bool oriented; /* Its rotation order, pre-rotation and post-rotation count. */
    fbx_inherit inherit;
    const fbx_node *scale_source; /* The node whose whole scale multiplies its own by axis. */

    bool joint, animated, has_children, lesser_detail;
    bool carries; /* Some vertices follow it for want of a joint. */
    bool uneven;  /* Its scale is ever 0, or differs between axes. */
    /* No one bone could hold its scale and keep it from a child's axes, so a second bone does. */
    bool split;
    int32_t bone, scaled_bone; /* The same unless it is split; SINEW_NONE if it is no bone. */
};

typedef struct fbx {
    fbx_file file;
    sio_job *job;
    const sio_source *source;
    sio_scene *scene;

    double unit;     /* In metres. */
    sinew_quat turn; /* From the file's up axis to Y. */
    double second;   /* In ticks. */
    double frame;    /* Likewise. */

    fbx_object settings;
    fbx_object *objects, *objects_end;
    fbx_node *nodes, *nodes_end; /* Depth first. */
    sio_list channels;           /* Of fbx_channel *. */
    sio_list moved;              /* Of fbx_property *: those that have motions. */
    uint32_t plain_material;     /* Its index plus 1, once it is made. */
    sio_names images;            /* By path; the value is an image's index plus 1. */
    sio_names files;
} fbx;

#define FBX_EACH_OBJECT(object, f) \
    for (fbx_object * (object) = (f)->objects; (object) < (f)->objects_end; (object)++)
#define FBX_EACH_NODE(node, f) \
    for (fbx_node * (node) = (f)->nodes; (node) < (f)->nodes_end; (node)++)
#define FBX_EACH_INPUT(link, object) \
    for (const fbx_link *(link) = (object)->inputs; link; (link) = (link)->next_input)
#define FBX_EACH_OUTPUT(link, object) \
    for (const fbx_link *(link) = (object)->outputs; link; (link) = (link)->next_output)

/* The steps of an import, in order. */
bool sio_fbx_read_objects(fbx *f);
bool sio_fbx_read_nodes(fbx *f);
bool sio_fbx_read_channels(fbx *f);
bool sio_fbx_survey_takes(fbx *f);
bool sio_fbx_name_morphs(fbx *f);
bool sio_fbx_survey_skins(fbx *f);
bool sio_fbx_make_bones(fbx *f);
bool sio_fbx_read_surfaces(fbx *f);
bool sio_fbx_read_takes(fbx *f);

/* Objects. A NULL `subtype` matches any. */
bool sio_fbx_is_a(const fbx_object *object, const char *type, const char *subtype);
fbx_object *sio_fbx_input(const fbx_object *object, const char *type, const char *subtype);
/* Spends the steps of looking through its links and records, as any number may share it. */
bool sio_fbx_visit(fbx *f, const fbx_object *object);
/* Never NULL. */
const char *sio_fbx_name(fbx *f, const fbx_object *object);
/* The object's own record of the property, or its type's, or NULL. */
const fbx_record *sio_fbx_property(fbx *f, const fbx_object *object, const char *name);
double sio_fbx_scalar(fbx *f, const fbx_object *object, const char *name, double fallback);
void sio_fbx_vector(fbx *f, const fbx_object *object, const char *name, double fallback,
                    double out[3]);
#define FBX_FIRST_PROPERTY_VALUE 4

/* Values in the current take. Times are in ticks. */
typedef struct fbx_local {
    sinew_transform bone;
    sinew_vec3 split_scale; /* Of its second bone. */
} fbx_local;

void sio_fbx_evaluate(const fbx_property *property, bool is_scale, double time, double out[3]);
/* The steps that one evaluation takes. */
uint64_t sio_fbx_cost(const fbx_property *property);
fbx_local sio_fbx_local(const fbx *f, const fbx_node *node, double time);
/* Whether the scales of the node's ancestors enter into that. */
bool sio_fbx_needs_ancestors(const fbx_node *node);
sinew_matrix sio_fbx_geometric_matrix(fbx *f, const fbx_node *node);
bool sio_fbx_is_uneven(const double scale[3]);
float sio_fbx_morph_weight(const fbx_channel *channel, uint32_t morph, double time);

/* The current take's tracks, between two times. */
bool sio_fbx_bake(fbx *f, double start, double stop, sio_list *tracks);

/* The joints of a mesh's points, `width` for each; it is 0 if they are rigid. */
typedef struct fbx_weights {
    uint32_t skin, width;
    uint16_t *joints;
    float *weights;
} fbx_weights;

bool sio_fbx_read_skin(fbx *f, const fbx_node *node, size_t point_count, fbx_weights *out);

/* A surface, and the mesh's point that each of its vertices comes from. */
typedef struct fbx_piece {
    sinew_surface surface;
    uint32_t *points;
    sio_list targets; /* Its morph targets, while they grow. */
} fbx_piece;

bool sio_fbx_add_morph_targets(fbx *f, const fbx_object *geometry, size_t point_count,
                               fbx_piece *pieces, size_t piece_count);

/* The material's index in the scene. NULL gives a plain one. */
uint32_t sio_fbx_material(fbx *f, fbx_object *object);
/* Its base colour's texture, or NULL. */
fbx_object *sio_fbx_texture(const fbx_object *material);

#endif
