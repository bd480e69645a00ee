/* A frame: the length of its JSON, the JSON, and then floats. */
#include "crowd.h"
#include "describe/describe.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MATRIX = sizeof(sinew_matrix) / sizeof(float), TRAIL_STRIDE = 4 };

typedef enum array { PLACE, BONES, SOCKETS, SKIN, MORPHS, TRAIL, CROWD, CROWD_SKIN, ARRAYS } array;

typedef struct picture {
    const sinew_mesh *mesh;
    const sinew_matrix *model;
    const float *morph_weights;
    sinew_transform place;
    const sv_history *trail; /* NULL: none. */
    sv_crowd crowd;
    size_t starts[ARRAYS + 1];
} picture;

/* The same frames as the history slides on, so that the line holds still. */
static bool is_on_trail(const sv_history *history, uint32_t index) {
    return sv_history_at(history, index)->clock.frame % TRAIL_STRIDE == 0 ||
           index + 1 == history->count;
}

static void lay_out(picture *p) {
    size_t points = 0, joints = sinew_mesh_joint_count(p->mesh);
    for (uint32_t i = 0; p->trail && i < p->trail->count; i++) points += is_on_trail(p->trail, i);
    size_t lengths[ARRAYS] = {[PLACE] = MATRIX,
                              [BONES] = MATRIX * (size_t)sinew_mesh_bone_count(p->mesh),
                              [SOCKETS] = MATRIX * (size_t)sinew_mesh_socket_count(p->mesh),
                              [SKIN] = MATRIX * joints,
                              [MORPHS] = sinew_mesh_morph_count(p->mesh),
                              [TRAIL] = 3 * points,
                              [CROWD] = 4 * (size_t)p->crowd.count,
                              [CROWD_SKIN] = MATRIX * joints * p->crowd.posed};
    for (int i = 0; i < ARRAYS; i++) p->starts[i + 1] = p->starts[i] + lengths[i];
}

static picture picture_of(const sinew_view *view) {
    sinew_character shown = sv_shown(view);
    picture p = {sinew_character_mesh(shown), view->preview.model, view->preview.morph_weights,
                 .place = sinew_transform_identity()};
    if (!view->preview.graph) {
        p.model = sinew_character_matrices(shown);
        p.morph_weights = sinew_character_morph_weights(shown);
        p.place = sinew_character_placement(shown);
        p.trail = &sv_selected(view)->history;
    }
    p.crowd = sv_gather_crowd(view, p.mesh);
    lay_out(&p);
    return p;
}

static void write_floats(const picture *p, float *floats) {
    const size_t *at = p->starts;
    *(sinew_matrix *)(floats + at[PLACE]) = sinew_matrix_from_transform(p->place);
    memcpy(floats + at[BONES], p->model, (at[BONES + 1] - at[BONES]) * sizeof(float));
    for (int32_t i = 0; i < (int32_t)sinew_mesh_socket_count(p->mesh); i++)
        ((sinew_matrix *)(floats + at[SOCKETS]))[i] = sinew_socket_matrix(p->mesh, i, p->model);
    sinew_skin_matrices(p->mesh, SINEW_ALL_SKINS, p->model, (sinew_matrix *)(floats + at[SKIN]),
                        NULL);
    for (size_t i = at[MORPHS]; i < at[MORPHS + 1]; i++)
        floats[i] = p->morph_weights[i - at[MORPHS]];
    sinew_vec3 *point = (sinew_vec3 *)(floats + at[TRAIL]);
    for (uint32_t i = 0; p->trail && i < p->trail->count; i++) {
        if (is_on_trail(p->trail, i)) *point++ = sv_history_at(p->trail, i)->position;
    }
    sv_write_crowd(&p->crowd, floats + at[CROWD], (sinew_matrix *)(floats + at[CROWD_SKIN]));
}

static json_t *describe_arrays(const picture *p) {
    static const char *const names[ARRAYS] = {"place",  "bones", "sockets", "skin",
                                              "morphs", "trail", "crowd",   "crowdSkin"};
    json_t *arrays = json_object();
    for (int i = 0; i < ARRAYS; i++) {
        json_object_set_new(arrays, names[i],
                            json_pack("[II]", (json_int_t)p->starts[i],
                                      (json_int_t)(p->starts[i + 1] - p->starts[i])));
    }
    return arrays;
}

static sinew_box bounds_in_world(const picture *p) {
    sinew_box own = sinew_mesh_bounds(p->mesh, p->model, p->morph_weights);
    sinew_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    sinew_matrix place = sinew_matrix_from_transform(p->place);
    for (int corner = 0; corner < 8; corner++) {
        sinew_vec3 v = sinew_matrix_point(&place, (sinew_vec3){corner & 1 ? own.max.x : own.min.x,
                                                               corner & 2 ? own.max.y : own.min.y,
                                                               corner & 4 ? own.max.z : own.min.z});
        box.min = (sinew_vec3){fminf(box.min.x, v.x), fminf(box.min.y, v.y), fminf(box.min.z, v.z)};
        box.max = (sinew_vec3){fmaxf(box.max.x, v.x), fmaxf(box.max.y, v.y), fmaxf(box.max.z, v.z)};
    }
    return box;
}

static json_t *describe_history(const sv_history *history, sv_clock now) {
    sv_clock first = history->count ? sv_history_at(history, 0)->clock : now;
    return json_pack("{sI sI so so}", "first", (json_int_t)first.frame, "last",
                     (json_int_t)now.frame, "start", sv_number(first.time), "end",
                     sv_number(now.time));
}

static json_t *describe_vmc(const sv_vmc *vmc) {
    if (!vmc->port) return json_null();
    const sinew_vmc_status *s = &vmc->status.decoder;
    json_t *unmatched = json_array();
    for (uint32_t i = 0; i < s->unmatched_bone_names.count; i++)
        sv_append(unmatched, sv_text(s->unmatched_bone_names.names[i]));
    return json_pack("{si so so so sI sI sI sI so}", "port", vmc->port, "sender",
                     sv_text(vmc->status.last.sender), "silence",
                     isfinite(s->silence) ? sv_number(s->silence) : json_null(), "rate",
                     sv_number(vmc->rate), "frames", (json_int_t)s->frames, "packets",
                     (json_int_t)s->packets, "badPackets", (json_int_t)s->bad_packets,
                     "lostPackets", (json_int_t)vmc->status.lost_packets, "unmatchedBones",
                     unmatched);
}

static json_t *describe_frame(const sinew_view *view, const picture *p) {
    const sv_preview *preview = &view->preview;
    sv_clock clock = sv_shows_past(view) ? view->past.clock : view->clock;
    const char *mode = preview->graph ? "clip" : sv_shows_past(view) ? "past" : "live";
    json_t *clip = !preview->graph ? json_null()
                                   : json_pack("{si so}", "index", (int)preview->index, "time",
                                               sv_number(preview->time));
    json_t *frame = json_pack(
        "{si si ss sI so so sb so so so so so so so so so}", "scene", (int)view->published.scene_id,
        "graph", (int)view->published.graph_id, "mode", mode, "frame", (json_int_t)clock.frame,
        "time", sv_number(clock.time), "history",
        describe_history(&sv_selected(view)->history, view->clock), "paused", view->wishes.paused,
        "speed", sv_number(view->wishes.speed), "clip", clip, "hash",
        json_sprintf("%016" PRIx64, sinew_character_hash(sv_shown(view))), "place",
        sv_transform(p->place), "bounds", sv_box(bounds_in_world(p)), "crowd",
        sv_describe_crowd(&p->crowd), "cost", view->cost > 0 ? sv_number(view->cost) : json_null(),
        "vmc", describe_vmc(&view->vmc), "arrays", describe_arrays(p));
    sv_describe_logic(frame, sv_shown(view));
    json_object_set_new(frame, "targets", sv_describe_targets(view));
    return frame;
}

sv_message *sv_make_frame(const sinew_view *view) {
    picture p = picture_of(view);
    sv_message *text = sv_message_of(describe_frame(view, &p));
    uint32_t length = text ? ((uint32_t)text->size + 3) & ~3u : 0;
    size_t head = sizeof length + length;
    sv_message *frame = text ? sv_message_create(head + p.starts[ARRAYS] * sizeof(float)) : NULL;
    if (frame) {
        memset(frame->bytes, ' ', head);
        memcpy(frame->bytes, &length, sizeof length);
        memcpy(frame->bytes + sizeof length, text->bytes, text->size);
        write_floats(&p, (float *)(frame->bytes + head));
    }
    sv_message_release(text);
    free(p.crowd.members);
    return frame;
}
