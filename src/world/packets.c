/* A packet is shared between its character and whoever holds it, and is used again once only the
 * character does. It has its own copy of the one before, so that holding one holds no others. */
#include "world/world.h"

#include <sinew/hand_off.h>
#include <sinew/skinning.h>

#include <string.h>

struct sn_packet {
    sinew_packet packet;
    int32_t references;
    uint32_t cuts;
    uint8_t *lanes; /* As in its output. */
    sinew_allocator allocator;
    sn_packet *next;
    _Alignas(SN_CACHE_LINE) sinew_matrix matrices[];
};

void sinew_packet_release(const sinew_packet *packet) {
    sn_packet *own = (sn_packet *)packet;
    if (!own || sn_atomic_add(&own->references, -1) > 1) return;
    const sinew_mesh *mesh = packet->mesh;
    sinew_allocator allocator = own->allocator;
    sinew_free(&allocator, own);
    sinew_mesh_release(mesh);
}

void sn_packets_release(sn_packet *first) {
    for (sn_packet *next; first; first = next) {
        next = first->next;
        sinew_packet_release(&first->packet);
    }
}

static sn_packet *create(const sinew_allocator *allocator, const sinew_mesh *mesh) {
    size_t joints = sinew_mesh_joint_count(mesh), matrices = 2 * joints + mesh->socket_count,
           floats = 2 * (size_t)mesh->morph_count + mesh->curve_count;
    sn_packet *own = sinew_allocate(allocator, 1,
                                    sizeof *own + matrices * sizeof(sinew_matrix) +
                                        floats * sizeof(float) + sn_mesh_group_count(mesh));
    if (!own) return NULL;
    const float *weights = (const float *)(own->matrices + matrices);
    own->packet =
        (sinew_packet){.mesh = sinew_mesh_retain(mesh),
                       .sockets = own->matrices + 2 * joints,
                       .curves = weights + 2 * (size_t)mesh->morph_count,
                       .current = {.skin_matrices = own->matrices, .morph_weights = weights},
                       .previous = {.skin_matrices = own->matrices + joints,
                                    .morph_weights = weights + mesh->morph_count}};
    own->lanes = (uint8_t *)(weights + floats);
    own->references = 1;
    own->allocator = *allocator;
    return own;
}

/* Any but the latest, which the new one is about to copy. */
static sn_packet *take_unused(sn_extras *extras) {
    for (sn_packet **link = extras->packets ? &extras->packets->next : &extras->packets, *own;
         (own = *link); link = &own->next) {
        if (sn_atomic_load(&own->references) > 1) continue;
        *link = own->next;
        return own;
    }
    return NULL;
}

static void fill_current(sinew_packet *packet, const sn_character *character) {
    const sinew_mesh *mesh = packet->mesh;
    const sn_output *front = character->front;
    const float *weights = sn_output_part(front, character->kit->morphs);
    packet->revision = front->revision;
    packet->lod = front->lod;
    packet->bounds = sinew_mesh_bounds(mesh, sn_matrices_of(front), weights);
    packet->current.world = character->instance.state->world;
    sinew_skin_matrices(mesh, SINEW_ALL_SKINS, sn_matrices_of(front),
                        (sinew_matrix *)packet->current.skin_matrices, NULL);
    memcpy((void *)packet->current.morph_weights, weights, mesh->morph_count * sizeof(float));
    memcpy((void *)packet->curves, sn_output_part(front, character->kit->curves),
           mesh->curve_count * sizeof(float));
    for (uint32_t i = 0; i < mesh->socket_count; i++)
        ((sinew_matrix *)packet->sockets)[i] =
            sinew_socket_matrix(mesh, (int32_t)i, sn_matrices_of(front));
}

static void fill_previous(sn_packet *own, const sn_packet *earlier) {
    sinew_packet *packet = &own->packet;
    const sinew_packet *before = &earlier->packet;
    const sinew_mesh *mesh = packet->mesh;
    sinew_matrix *matrices = (sinew_matrix *)packet->previous.skin_matrices;
    packet->previous.world = before->current.world;
    memcpy(matrices, before->current.skin_matrices,
           sinew_mesh_joint_count(mesh) * sizeof *matrices);
    memcpy((void *)packet->previous.morph_weights, before->current.morph_weights,
           mesh->morph_count * sizeof(float));
    if (memcmp(own->lanes, earlier->lanes, sn_mesh_group_count(mesh)) == 0) return;
    for (uint32_t s = 0; s < mesh->geometry->skin_count; s++) {
        const sinew_skin *skin = &mesh->geometry->skins[s];
        for (uint32_t i = 0; i < skin->joint_count; i++) {
            uint32_t slot = sn_mesh_slot(mesh, skin->bones[i]);
            if (sn_has_lane(own->lanes, slot) && !sn_has_lane(earlier->lanes, slot))
                matrices[skin->first_joint + i] =
                    packet->current.skin_matrices[skin->first_joint + i];
        }
    }
}

sinew_result sinew_character_hand_off(sinew_character character, const sinew_packet **out,
                                      sinew_error *error) {
    REQUIRE_OUT(out, error);
    CHARACTER(own, character, error);
    TRY(sn_need_extras(own, error));
    sn_packet *before = own->extras->packets, *packet = take_unused(own->extras);
    if (!packet) packet = create(&character.world->allocator, own->instance.mesh);
    if (!packet) return FAIL_MEMORY(error);
    fill_current(&packet->packet, own);
    packet->cuts = own->front->cuts + own->settings.teleports;
    memcpy(packet->lanes, sn_lanes_of(own, own->front), sn_mesh_group_count(own->instance.mesh));
    fill_previous(packet, before && before->cuts == packet->cuts ? before : packet);
    packet->next = before;
    own->extras->packets = packet;
    sn_atomic_add(&packet->references, 1);
    *out = &packet->packet;
    return SINEW_OK;
}
