/* A character's state holds no pointers, so it names a clip from outside its graph by a place in
 * this list. Nothing counts those mentions: from time to time, a sweep looks for them. */
#include "world/world.h"

static bool is_same(const sn_take *a, const sn_take *b) {
    return a->clip == b->clip && a->rate == b->rate && a->loop == b->loop && a->kind == b->kind;
}

sinew_result sn_guest_acquire(sinew_world *world, const sn_take *take, uint32_t *number,
                              sinew_error *error) {
    uint32_t place = world->guest_count;
    for (uint32_t i = world->guest_count; i-- > 0;) {
        *number = SN_FIRST_GUEST + i;
        if (is_same(&world->guests[i], take)) return SINEW_OK;
        if (!world->guests[i].clip) place = i;
    }
    if (place == SN_FIRST_GUEST - 1)
        return FAIL(error, LIMIT, "over %u clips from outside the graphs are in use", place);
    TRY(sn_world_reserve(world, &world->guests, &world->guest_capacity, place + 1, sizeof *take,
                         error));
    world->guest_count = sn_max_u32(world->guest_count, place + 1);
    world->guests[place] = *take;
    sinew_clip_retain(take->clip);
    *number = SN_FIRST_GUEST + place;
    return SINEW_OK;
}

static void mark(sinew_world *world, const sn_instance *instance) {
    for (uint32_t i = 0; i < instance->graph->take_count; i++) {
        uint32_t number = sn_overridden(instance, i);
        if (number >= SN_FIRST_GUEST) world->guests[number - SN_FIRST_GUEST].used = true;
    }
}

void sn_guests_sweep(sinew_world *world) {
    if (!world->guest_count) return;
    for (uint32_t i = 0; i < world->guest_count; i++) world->guests[i].used = false;
    for (uint32_t i = 0; i < world->seat_count; i++) {
        if (world->seats[i].character) mark(world, &world->seats[i].character->instance);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->guest_count; i++) {
        sn_take *guest = &world->guests[i];
        if (guest->used) {
            count = i + 1;
        } else {
            sinew_clip_release(guest->clip);
            *guest = (sn_take){0};
        }
    }
    world->guest_count = count;
}
