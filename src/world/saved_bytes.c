/* A save as bytes: a header, its guests, its state and its poses. A state has one layout
 * everywhere. */
#include "base/hash.h"
#include "graph/run/audit.h"
#include "world/save.h"

#include <string.h>

#define MAGIC "\x89snsave\n"

/* It must go up with any change to what a state or a history holds. */
enum { LAYOUT_VERSION = 1 };

typedef struct header {
    char magic[8];
    uint64_t checksum; /* Of all that follows it. */
    uint32_t version, guest_count;
    uint64_t graph_hash, mesh_hash, state_size, pose_size;
} header;

static uint64_t checksum_of(const uint8_t *bytes, size_t size) {
    return sn_hash(0, bytes + offsetof(header, version), size - offsetof(header, version));
}

size_t sinew_save_size(const sinew_save *save) {
    return save && save->graph ? sizeof(header) + save->guest_count * sizeof(sn_saved_guest) +
                                     save->graph->layout.size + save->pose_size
                               : 0;
}

static uint8_t *put(uint8_t *at, const void *from, size_t size) {
    if (size) memcpy(at, from, size);
    return at + size;
}

sinew_result sinew_save_write(const sinew_save *save, void *bytes, size_t capacity,
                              sinew_error *error) {
    REQUIRE(bytes, error);
    size_t size = sinew_save_size(save);
    if (!size) return FAIL(error, INVALID_ARGUMENT, "the save is empty");
    if (capacity < size)
        return FAIL(error, INVALID_ARGUMENT,
                    "the save needs %llu bytes, but there is room for %llu",
                    (unsigned long long)size, (unsigned long long)capacity);
    header own = {{0},
                  0,
                  LAYOUT_VERSION,
                  save->guest_count,
                  save->graph->hash,
                  save->pose_size ? save->mesh_hash : 0,
                  save->graph->layout.size,
                  save->pose_size};
    memcpy(own.magic, MAGIC, sizeof own.magic);
    uint8_t *at =
        put(put(bytes, &own, sizeof own), save->guests, save->guest_count * sizeof(sn_saved_guest));
    put(put(at, save->state, save->graph->layout.size), save->poses, save->pose_size);
    own.checksum = checksum_of(bytes, size);
    put(bytes, &own, sizeof own);
    return SINEW_OK;
}

static const sinew_graph *find_graph(const sinew_world *world, uint64_t hash) {
    for (const sn_kit *kit = world->kits; kit; kit = kit->next) {
        if (kit->users && kit->graph->hash == hash) return kit->graph;
    }
    for (uint32_t i = 0; i < world->added_graph_count; i++) {
        if (world->added_graphs[i]->hash == hash) return world->added_graphs[i];
    }
    return NULL;
}

static const sinew_clip *among(const sinew_clip *const *clips, uint32_t count, uint64_t hash) {
    while (count && sinew_clip_hash(clips[count - 1]) != hash) count--;
    return count ? clips[count - 1] : NULL;
}

static const sinew_clip *find_clip(const sinew_world *world, const sinew_graph *graph,
                                   const uint8_t *record) {
    sn_saved_guest guest;
    memcpy(&guest, record, sizeof guest);
    const sinew_clip *clip =
        among(graph->source.model->clips, graph->source.model->clip_count, guest.hash);
    for (uint32_t i = 0; !clip && i < graph->take_count; i++)
        clip = among(&graph->takes[i].clip, 1, guest.hash);
    return clip ? clip : among(world->added_clips, world->added_clip_count, guest.hash);
}

static sinew_result check_header(const uint8_t *bytes, size_t size, header *own,
                                 sinew_error *error) {
    if (size < sizeof *own || memcmp(bytes, MAGIC, sizeof own->magic) != 0)
        return FAIL(error, BAD_DATA, "byte 0: not a sinew save");
    memcpy(own, bytes, sizeof *own);
    if (own->checksum != checksum_of(bytes, size))
        return FAIL(error, BAD_DATA, "the save is truncated or damaged: its checksum is wrong");
    if (own->version != LAYOUT_VERSION)
        return FAIL(error, UNSUPPORTED, "the save was made by another release of sinew");
    uint64_t rest = size - sizeof *own,
             guests = (uint64_t)own->guest_count * sizeof(sn_saved_guest);
    if (own->state_size > rest || own->pose_size > rest ||
        guests + own->state_size + own->pose_size != rest)
        return FAIL(error, BAD_DATA, "the save is damaged: its parts do not add up");
    return SINEW_OK;
}

typedef struct guest_records {
    const sinew_world *world;
    const sinew_graph *graph;
    const uint8_t *bytes;
} guest_records;

static sn_take guest_take(uint32_t index, const void *context) {
    const guest_records *records = context;
    const uint8_t *record = records->bytes + index * sizeof(sn_saved_guest);
    sn_saved_guest guest;
    memcpy(&guest, record, sizeof guest);
    return sn_take_of_guest(&guest, find_clip(records->world, records->graph, record));
}

static bool guest_is_sound(const guest_records *records, uint32_t index) {
    sn_take take = guest_take(index, records);
    bool moves = records->bytes[index * sizeof(sn_saved_guest) + offsetof(sn_saved_guest, moves)];
    return fabsf(take.rate) <= 1e6f && take.motion.lock <= SN_LOCK_IDENTITY &&
           take.motion.bone >= SINEW_NONE &&
           take.motion.bone <
               (int32_t)sinew_skeleton_bone_count(sn_graph_mesh(records->graph)->skeleton) &&
           (!moves || take.kind == SN_FULL_POSE);
}

/* The state follows the guests. It is checked in a copy, as the bytes may have any alignment. */
static sinew_result check_contents(const guest_records *records, uint32_t guest_count,
                                   sinew_error *error) {
    const sinew_world *world = records->world;
    size_t size = records->graph->layout.size;
    bool borrows = size <= world->scratch_size && world->phase != SN_WORKING;
    sn_state *state = borrows ? (void *)world->scratch : sinew_allocate(&world->allocator, size, 1);
    if (!state) return FAIL_MEMORY(error);
    memcpy(state, records->bytes + guest_count * sizeof(sn_saved_guest), size);
    uint64_t mode = sinew_float_mode_enter();
    const char *fault =
        sn_audit_state(records->graph, state, &(sn_guest_list){guest_count, guest_take, records});
    for (uint32_t i = 0; !fault && i < guest_count; i++) {
        if (!guest_is_sound(records, i)) fault = "its clips";
    }
    sinew_float_mode_leave(mode);
    if (!borrows) sinew_free(&world->allocator, state);
    return fault ? FAIL(error, BAD_DATA, "the save was altered: %s cannot be played", fault)
                 : SINEW_OK;
}

sinew_result sinew_save_read(sinew_save *save, sinew_world *world, const void *bytes, size_t size,
                             sinew_error *error) {
    REQUIRE(save, error);
    REQUIRE(world, error);
    REQUIRE(bytes, error);
    header own;
    TRY(check_header(bytes, size, &own, error));
    const sinew_graph *graph = find_graph(world, own.graph_hash);
    if (!graph) {
        return FAIL(
            error, NOT_FOUND,
            "the world has no graph with the hash %016llx, which covers its mesh and clips "
            "too, and any edits, layers and post-process graph; add it with sinew_world_add_graph",
            (unsigned long long)own.graph_hash);
    }
    if (own.state_size != graph->layout.size)
        return FAIL(
            error, MISMATCH,
            "the save's state has another size than its graph's; a custom node may have changed");
    const uint8_t *guests = (const uint8_t *)bytes + sizeof own,
                  *state = guests + own.guest_count * sizeof(sn_saved_guest);
    for (const uint8_t *guest = guests; guest < state; guest += sizeof(sn_saved_guest)) {
        if (!find_clip(world, graph, guest))
            return FAIL(
                error, NOT_FOUND,
                "the save plays a clip that the world lacks; add it with sinew_world_add_clip");
    }
    TRY(check_contents(&(guest_records){world, graph, guests}, own.guest_count, error));
    TRY(sn_save_prepare(save, graph, own.guest_count, (size_t)own.pose_size, error));
    for (const uint8_t *guest = guests; guest < state; guest += sizeof(sn_saved_guest)) {
        memcpy(&save->guests[save->guest_count], guest, sizeof(sn_saved_guest));
        save->clips[save->guest_count++] = sinew_clip_retain(find_clip(world, graph, guest));
    }
    memcpy(save->state, state, graph->layout.size);
    if (save->pose_size) memcpy(save->poses, state + graph->layout.size, save->pose_size);
    save->mesh_hash = own.mesh_hash;
    return SINEW_OK;
}

sinew_result sinew_world_add_graph(sinew_world *world, const sinew_graph *graph,
                                   sinew_error *error) {
    REQUIRE(world, error);
    REQUIRE(graph, error);
    for (uint32_t i = 0; i < world->added_graph_count; i++) {
        if (world->added_graphs[i] == graph) return SINEW_OK;
    }
    TRY(sn_world_reserve(world, (void *)&world->added_graphs, &world->added_graph_capacity,
                         world->added_graph_count + 1, sizeof(void *), error));
    world->added_graphs[world->added_graph_count++] = sinew_graph_retain(graph);
    return SINEW_OK;
}

sinew_result sinew_world_add_clip(sinew_world *world, const sinew_clip *clip, sinew_error *error) {
    REQUIRE(world, error);
    REQUIRE(clip, error);
    if (among(world->added_clips, world->added_clip_count, sinew_clip_hash(clip))) return SINEW_OK;
    TRY(sn_world_reserve(world, (void *)&world->added_clips, &world->added_clip_capacity,
                         world->added_clip_count + 1, sizeof(void *), error));
    world->added_clips[world->added_clip_count++] = sinew_clip_retain(clip);
    return SINEW_OK;
}
