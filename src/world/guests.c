/* A character's state holds no pointers, so it names a clip from outside its graph by a place in
 * this list. Nothing counts those mentions: from time to time, a sweep looks for them. */
#include "graph/run/copy.h"
#include "world/world.h"

static bool is_same(const sn_take *a, const sn_take *b, bool moves) {
    return a->clip == b->clip && a->rate == b->rate && a->loop == b->loop &&
           a->force_lock == b->force_lock && (a->travel != NULL) == moves &&
           (!moves || (a->motion.bone == b->motion.bone && a->motion.lock == b->motion.lock &&
                       a->motion.planar == b->motion.planar));
}

static sinew_result find_travel(const sinew_mesh *mesh, sn_take *take, sinew_error *error) {
    sn_travel_settings settings = take->motion;
    uint32_t depth = UINT32_MAX;
    if (settings.bone == SINEW_NONE)
        TRY(sn_find_motion_bone(mesh, take->clip, &settings.bone, &depth, error));
    if (settings.bone == SINEW_NONE) settings.bone = 0;
    sn_travel *travel;
    TRY(sn_travel_create(mesh, take->clip, &settings, &travel, error));
    take->travel = travel;
    return SINEW_OK;
}

sinew_result sn_guest_acquire(sinew_world *world, const sinew_mesh *mesh, const sn_take *take,
                              bool moves, uint32_t *number, sinew_error *error) {
    if (!sn_skeletons_fit(take->clip->skeleton, mesh->skeleton))
        return sn_clip_mismatch(take->clip, mesh->skeleton, error);
    uint32_t place = world->guest_count;
    for (uint32_t i = world->guest_count; i-- > 0;) {
        *number = SN_FIRST_GUEST + i;
        if (!world->host.guests[i].clip) place = i;
        if (!is_same(&world->host.guests[i], take, moves)) continue;
        world->host.guests[i].used = true;
        return SINEW_OK;
    }
    sn_job_join(world);
    if (place == SN_FIRST_GUEST - 2)
        return FAIL(error, LIMIT, "over %u clips from outside the graphs are in use", place);
    TRY(sn_world_reserve(world, &world->host.guests, &world->guest_capacity, place + 1,
                         sizeof *take, error));
    sn_take guest = *take;

    guest.used = true;
    guest.name = take->clip->name;
    if (moves) TRY(find_travel(mesh, &guest, error));
    sn_take_complete(&guest);
    world->guest_count = sn_max_u32(world->guest_count, place + 1);
    world->host.guests[place] = guest;
    sinew_clip_retain(take->clip);
    *number = SN_FIRST_GUEST + place;
    return SINEW_OK;
}

static void note(uint16_t *number, void *mentioned) {
    ((uint64_t *)mentioned)[(*number - SN_FIRST_GUEST) / 64] |= UINT64_C(1) << *number % 64;
}

static bool is_in_a_plan(const sinew_world *world, const sn_take *guest) {
    for (uint32_t i = 0; i < world->seat_count; i++) {
        const sn_character *character = world->seats[i].character;
        for (uint32_t k = 0; character && k < character->instance.op_count; k++) {
            const void *source = character->instance.ops[k].source;
            if (source == guest->clip || (guest->travel && source == guest->travel->locked))
                return true;
        }
    }
    return false;
}

/* One goes when two sweeps in a row find no mention, as events may point into it after the first.
 */
void sn_guests_sweep(sinew_world *world) {
    if (!world->guest_count) return;
    uint64_t mentioned[SN_FIRST_GUEST / 64] = {0};
    for (uint32_t i = 0; i < world->seat_count; i++) {
        const sn_character *character = world->seats[i].character;
        if (character)
            sn_each_guest(character->instance.graph, character->instance.state, note, mentioned);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->guest_count; i++) {
        sn_take *guest = &world->host.guests[i];
        bool used = mentioned[i / 64] >> i % 64 & 1;
        if (guest->clip && !used && !guest->used && !is_in_a_plan(world, guest)) {
            sn_take_release(guest);
            *guest = (sn_take){0};
        }
        guest->used = used;
        if (guest->clip) count = i + 1;
    }
    world->guest_count = count;
}
