/* Over budget, the character with the lowest significance times rate is slowed by one, again and
 * again. That takes every step whose product is below some threshold, so the threshold is searched
 * for instead. */
#include "world/world.h"

#include <string.h>

enum { USUAL_MAX_RATE = 10, USUAL_INTERPOLATED = 16, FRAMES_BETWEEN_SIGNALS = 30 };

/* A character whose rate is still open, from `low` to `high`. */
struct sn_claim {
    sn_seat *seat;
    float significance, cost;
    uint8_t low, high, tried;
};

sinew_result sn_reserve_budget(sinew_world *world, uint32_t count, sinew_error *error) {
    return sn_world_reserve(world, &world->claims, &world->claim_capacity, count,
                            sizeof(sn_claim) + sizeof(sn_ranked), error);
}

static double load_at(sn_claim *claims, uint32_t count, uint32_t threshold_bits) {
    float threshold;
    memcpy(&threshold, &threshold_bits, sizeof threshold);
    double load = 0;
    for (sn_claim *claim = claims; claim < claims + count; claim++) {
        uint8_t rate = claim->low;
        while (rate < claim->high && claim->significance * (float)rate <= threshold) rate++;
        claim->tried = rate;
        load += (double)claim->cost / rate;
    }
    return load;
}

/* Those that are left tie at the threshold, where the latest created is slowed first. */
static void settle_ties(const sn_claim *claims, uint32_t count, double room, sn_ranked *order) {
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (sn_ranked){~claims[i].seat->born, i};
        room -= (double)claims[i].cost / claims[i].low;
    }
    sn_sort(order, count);
    for (uint32_t i = 0; i < count; i++) {
        const sn_claim *claim = &claims[order[i].index];
        claim->seat->granted = room < 0 ? claim->high : claim->low;
        room += (double)claim->cost / claim->low - (double)claim->cost / claim->seat->granted;
    }
}

static void search(sn_claim *claims, uint32_t count, double room, sn_ranked *order) {
    /* The bits of positive floats are in their order. Too much runs at `low`, and not at `high`. */
    for (uint32_t low = 0, high = 0x7f800000; count && high - low > 1;) {
        uint32_t middle = low + (high - low) / 2, open = 0;
        bool fits = load_at(claims, count, middle) <= room;
        *(fits ? &high : &low) = middle;
        for (sn_claim *claim = claims; claim < claims + count; claim++) {
            *(fits ? &claim->high : &claim->low) = claim->tried;
            if (claim->low < claim->high) {
                claims[open++] = *claim;
            } else {
                claim->seat->granted = claim->low;
                room -= (double)claim->cost / claim->low;
            }
        }
        count = open;
    }
    settle_ties(claims, count, room, order);
}

static void grant_rates(sinew_world *world, sn_ranked *order) {
    uint8_t most = (uint8_t)world->budget.max_rate;
    double room = world->budget.seconds * (1 + 1e-6), load = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->seat_count; i++) {
        sn_seat *seat = &world->seats[i];
        if (!seat->character) continue;
        float cost = seat->cost > 0 ? seat->cost : 0;
        seat->granted = 1;
        if (seat->follows) continue;
        if (seat->never_skip) {
            room -= cost;
        } else {
            world->claims[count++] = (sn_claim){seat, seat->significance, cost, 1, most, 1};
            load += cost;
        }
    }
    world->over_budget = load / most > room;
    for (uint32_t i = 0; world->over_budget && i < count; i++)
        world->claims[i].seat->granted = most;
    if (!world->over_budget && load > room) search(world->claims, count, room, order);
}

/* Keeps the best so far in order, as few of a crowd get past the last of them. */
static void grant_interpolation(sinew_world *world, sn_ranked *best) {
    uint32_t count = 0, most = world->budget.never_interpolate ? 0 : world->budget.max_interpolated;
    for (uint32_t i = 0; i < world->seat_count; i++) {
        sn_seat *seat = &world->seats[i];
        seat->interpolates = false;
        if (!seat->character || seat->granted == 1 || !most ||
            (seat->hidden && !seat->character->seen))
            continue;
        uint64_t key = sn_key_from_double(seat->significance);
        if (count == most && key <= best[count - 1].key) continue;
        uint32_t at = count < most ? count++ : count - 1;
        for (; at > 0 && best[at - 1].key < key; at--) best[at] = best[at - 1];
        best[at] = (sn_ranked){key, i};
    }
    for (uint32_t i = 0; i < count; i++) {
        sn_seat *seat = &world->seats[best[i].index];
        seat->interpolates = true;
        if (!seat->character->extras || !seat->character->extras->poses[SN_TARGET])
            sn_mark_stale(seat->character);
    }
}

static void signal_changes(sinew_world *world) {
    for (uint32_t i = 0; i < world->seat_count; i++) {
        sn_seat *seat = &world->seats[i];
        bool reduce = world->over_budget && !seat->never_skip;
        if (!seat->character || seat->follows || reduce == seat->reduced ||
            world->turns - seat->signalled_in < FRAMES_BETWEEN_SIGNALS)
            continue;
        sinew_event change = {.type = reduce ? SINEW_EVENT_REDUCE_WORK : SINEW_EVENT_RESTORE_WORK,
                              .character = sn_handle_at(world, i),
                              .character_user = seat->character->instance.user,
                              .name = "budget",
                              .id = sinew_id_of("budget")};
        if (!sn_queue_event(world, change)) return; /* The next frame tries again. */
        seat->reduced = reduce;
        seat->signalled_in = world->turns;
    }
}

void sn_share_budget(sinew_world *world) {
    if (!world->claims) return;
    if (world->budget.seconds > 0) {
        uint64_t mode = sinew_float_mode_enter();
        sn_ranked *order = (sn_ranked *)(world->claims + world->claim_capacity);
        grant_rates(world, order);
        grant_interpolation(world, order);
        sinew_float_mode_leave(mode);
    }
    signal_changes(world);
}

sinew_result sinew_world_set_budget(sinew_world *world, const sinew_budget *budget,
                                    sinew_error *error) {
    TRY(sn_world_get(world, error));
    if (!budget) {
        world->budget = (sinew_budget){0};
        world->over_budget = false;
        for (uint32_t i = 0; i < world->seat_count; i++)
            world->seats[i].granted = world->seats[i].interpolates = 0;
        return SINEW_OK;
    }
    REQUIRE_DESC(budget, error);
    if (!(budget->seconds > 0 && budget->seconds <= 1e9))
        return FAIL(error, INVALID_ARGUMENT, "the budget must be above 0 seconds");
    if (budget->max_rate > SINEW_MAX_UPDATE_RATE)
        return FAIL(error, LIMIT, "max_rate is over the limit of %d", SINEW_MAX_UPDATE_RATE);
    TRY(sn_reserve_budget(world, world->character_count + 1, error));
    world->budget = *budget;
    if (!budget->max_rate) world->budget.max_rate = USUAL_MAX_RATE;
    if (!budget->max_interpolated) world->budget.max_interpolated = USUAL_INTERPOLATED;
    return SINEW_OK;
}

bool sinew_world_over_budget(const sinew_world *world) {
    return world->over_budget;
}

/* The workers do not read this or the cost, so neither has to wait for them. */
sinew_result sinew_character_set_significance(sinew_character character, float significance,
                                              sinew_error *error) {
    if (!sn_character_of(character)) return sn_no_character(character, error);
    if (!(significance >= 1e-20f && significance <= 1e20f))
        return FAIL(error, INVALID_ARGUMENT, "the significance must be from 1e-20 to 1e20");
    character.world->seats[character.index].significance = significance;
    return SINEW_OK;
}

static void add_sample(sn_seat *seat, double seconds) {
    seat->cost = (float)(seat->cost < 0 ? seconds : seat->cost + 0.1 * (seconds - seat->cost));
}

sinew_result sinew_character_report_cost(sinew_character character, double seconds,
                                         sinew_error *error) {
    if (!sn_character_of(character)) return sn_no_character(character, error);
    TRY(sn_check_seconds(seconds, "the cost", error));
    add_sample(&character.world->seats[character.index], seconds);
    return SINEW_OK;
}

sinew_result sinew_world_report_cost(sinew_world *world, double seconds, sinew_error *error) {
    TRY(sn_world_get(world, error));
    TRY(sn_check_seconds(seconds, "the cost", error));
    uint32_t ran = 0;
    for (uint32_t i = 0; i < world->seat_count; i++) ran += world->seats[i].ran;
    for (uint32_t i = 0; ran && i < world->seat_count; i++) {
        if (world->seats[i].ran) add_sample(&world->seats[i], seconds / ran);
    }
    return SINEW_OK;
}
