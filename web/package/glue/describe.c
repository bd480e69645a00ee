#include "glue.h"

static void describe_skin(sinew_skin skin) {
    sw_object(NULL);
    sw_number("firstJoint", skin.first_joint);
    sw_list("bones");
    for (uint32_t i = 0; i < skin.joint_count; i++) sw_number(NULL, skin.bones[i].index);
    sw_end();
    sw_end();
}

static void describe_bone(sinew_bone bone) {
    sw_object(NULL);
    sw_text("name", bone.name);
    sw_number("parent", bone.parent);
    sw_number("node", bone.tag - 1.0);
    sw_end();
}

static void describe_morph(sinew_morph morph) {
    sw_object(NULL);
    sw_text("name", morph.name);
    sw_number("node", morph.tag - 1.0);
    sw_end();
}

void sw_describe_rig(const sinew_mesh *mesh) {
    sw_object(NULL);
    sw_list("bones");
    for (int32_t i = 0; i < (int32_t)sinew_mesh_bone_count(mesh); i++)
        describe_bone(sinew_mesh_get_bone(mesh, (sinew_mesh_bone){i}));
    sw_end();
    sw_list("morphs");
    for (int32_t i = 0; i < (int32_t)sinew_mesh_morph_count(mesh); i++)
        describe_morph(sinew_mesh_get_morph(mesh, i));
    sw_end();
    sw_list("sockets");
    for (int32_t i = 0; i < (int32_t)sinew_mesh_socket_count(mesh); i++)
        sw_text(NULL, sinew_mesh_get_socket(mesh, i).name);
    sw_end();
    sw_list("skins");
    for (uint32_t i = 0; i < sinew_mesh_skin_count(mesh); i++)
        describe_skin(sinew_mesh_get_skin(mesh, i));
    sw_end();
    sw_number("jointCount", sinew_mesh_joint_count(mesh));
    sw_end();
}

static void describe_timeline(const char *name, double duration) {
    sw_object(NULL);
    sw_text("name", name);
    sw_number("duration", duration);
    sw_end();
}

void sw_describe_model(const sinew_model *model) {
    sw_list(NULL);
    const sinew_clip *clip;
    for (uint32_t i = 0; (clip = sinew_model_clip(model, i)); i++)
        describe_timeline(sinew_clip_name(clip), sinew_clip_duration(clip));
    sw_end();
}

static void describe_param(sinew_param_info param) {
    static const char *const types[] = {"float",  "int",        "bool",     "trigger",
                                        "vector", "quaternion", "transform"};
    sw_object(NULL);
    sw_text("name", param.name);
    sw_text("type", types[param.type]);
    sw_end();
}

void sw_describe_graph(const sinew_graph *graph) {
    sw_object(NULL);
    sw_list("params");
    sinew_param_info param;
    for (uint32_t i = 0; (param = sinew_graph_get_param(graph, i)).name; i++) describe_param(param);
    sw_end();
    sw_list("clips");
    sinew_graph_clip_info clip;
    for (uint32_t i = 0; (clip = sinew_graph_get_clip(graph, i)).name; i++)
        describe_timeline(clip.name, sinew_clip_duration(clip.clip));
    sw_end();
    sw_list("montages");
    sinew_montage_info montage;
    for (uint32_t i = 0; (montage = sinew_graph_get_montage(graph, i)).name; i++)
        describe_timeline(montage.name, montage.duration);
    sw_end();
    sw_end();
}

static void describe_item(const char *key, const sinew_item *item) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    if (kind == SINEW_ITEM_BOOL) {
        sw_flag(key, sinew_item_number(item) != 0);
    } else if (kind == SINEW_ITEM_NUMBER) {
        sw_number(key, sinew_item_number(item));
    } else if (kind == SINEW_ITEM_LIST || kind == SINEW_ITEM_OBJECT) {
        (kind == SINEW_ITEM_LIST ? sw_list : sw_object)(key);
        for (const sinew_item *in = sinew_item_first(item); in; in = sinew_item_next(in))
            describe_item(kind == SINEW_ITEM_LIST ? NULL : sinew_item_key(in), in);
        sw_end();
    } else {
        sw_text(key, sinew_item_text(item));
    }
}

static void describe_event(const sinew_event *event) {
    sw_object(NULL);
    sw_text("type", sinew_event_type_name(event->type));
    sw_text("name", event->name);
    sw_number("character", (uintptr_t)event->character_user);
    sw_number("montage", event->montage);
    sw_text("reason", event->reason ? sinew_reason_name(event->reason) : NULL);
    sw_flag("interrupted", event->interrupted);
    sw_text("machine", event->machine);
    sw_text("from", event->from);
    sw_text("section", event->section);
    sw_text("source", event->source);
    describe_item("payload", event->payload);
    sw_number("weight", event->weight);
    sw_number("time", event->time);
    sw_number("duration", event->duration);
    sw_number("dt", event->dt);
    sw_end();
}

void sw_describe_events(sinew_world *world) {
    sw_list(NULL);
    for (sinew_event event; sinew_world_poll(world, &event);) describe_event(&event);
    sw_end();
}

sinew_result sw_describe_state(sinew_character character, const char *machine, sinew_error *error) {
    sinew_state_info state;
    sinew_result result = sinew_character_get_state(character, machine, NULL, &state, error);
    if (result || !state.name) return result;
    sw_object(NULL);
    sw_text("name", state.name);
    sw_number("time", state.time);
    sw_number("weight", state.weight);
    sw_flag("fading", state.fading);
    sw_end();
    return SINEW_OK;
}

sinew_result sw_describe_player(sinew_character character, const char *name, sinew_error *error) {
    sinew_player_info player;
    sinew_result result = sinew_character_get_player(character, name, &player, error);
    if (result || !player.clip) return result;
    sw_object(NULL);
    sw_text("clip", sinew_clip_name(player.clip));
    sw_number("time", player.time);
    sw_number("progress", player.progress);
    sw_number("laps", player.laps);
    sw_number("weight", player.weight);
    sw_flag("finished", player.finished);
    sw_end();
    return SINEW_OK;
}

void sw_describe_montage(sinew_montage montage) {
    static const char *const phases[] = {NULL, "blending_in", "playing", "blending_out"};
    sinew_montage_info info;
    if (sinew_montage_get_info(montage, &info, NULL)) return;
    sw_object(NULL);
    sw_text("name", info.name);
    sw_text("section", info.section);
    sw_text("phase", phases[info.phase]);
    sw_number("time", info.time);
    sw_number("duration", info.duration);
    sw_number("weight", info.weight);
    sw_number("rate", info.rate);
    sw_flag("paused", info.paused);
    sw_end();
}

void sw_describe_vmc_status(const sinew_vmc_decoder *decoder) {
    const sinew_vmc_status *status = sinew_vmc_decoder_status(decoder);
    sw_object(NULL);
    sw_number("packets", (double)status->packets);
    sw_number("frames", (double)status->frames);
    sw_number("badPackets", (double)status->bad_packets);
    sw_number("badMessages", (double)status->bad_messages);
    sw_number("silence", status->silence);
    sw_list("unmatchedBones");
    for (uint32_t i = 0; i < status->unmatched_bone_names.count; i++)
        sw_text(NULL, status->unmatched_bone_names.names[i]);
    sw_end();
    sw_end();
}
