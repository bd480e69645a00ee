/* How much of a character a frame works out: its visibility, rate and level of detail. */
#include "graph/run/motion.h"
#include "graph/run/notifies.h"
#include "world/world.h"

static const sn_lod *lod_of(const sn_instance *instance) {
    return (const sn_lod *)instance->graph->lods.items + instance->state->view.lod;
}

SN_INLINE sn_turn plan_turn(const sn_character *character, bool forced) {
    const sn_instance *instance = &character->instance;
    const sn_view *view = &instance->state->view;
    bool hidden = view->hidden && !character->seen;
    sn_turn turn = {.mode = hidden ? view->when_hidden : SINEW_HIDDEN_EVALUATE};
    turn.rate = view->granted                 ? view->granted
                : hidden && view->hidden_rate ? view->hidden_rate
                : view->rate                  ? view->rate
                                              : (uint32_t)lod_of(instance)->rate;
    if (sn_is_follower(character)) return turn;
    bool due = turn.rate == 1 || forced || view->turn % turn.rate == 0 || !view->started ||
               (view->was_hidden && !hidden) ||
               turn.mode == (view->dark ? SINEW_HIDDEN_EVALUATE : SINEW_HIDDEN_MONTAGES);
    turn.updates =
        turn.mode != SINEW_HIDDEN_PAUSE &&
        (due || view->evaluation_only ||
         (!view->skip_in_montages && !view->montages_stay && sn_montage_moves(instance)));
    turn.poses = turn.mode == SINEW_HIDDEN_EVALUATE && due;
    turn.eases =
        turn.mode == SINEW_HIDDEN_EVALUATE && turn.rate > 1 &&
        (view->granted ? view->granted_interpolation
                       : view->interpolate || (!view->rate && lod_of(instance)->interpolate));
    return turn;
}

sn_turn sn_plan_turn(const sn_character *character, bool forced) {
    return plan_turn(character, forced);
}

SN_RARE void take_any_turn(sn_character *character, double dt, bool forced, void *scratch) {
    sn_instance *instance = &character->instance;
    sn_state *state = instance->state;
    sn_view *view = &state->view;
    sn_seat *seat = sn_seat_of(character);
    sn_turn turn = plan_turn(character, forced);

    /* A budget's rate changes only when the character runs, so that it never waits twice. */
    if ((view->granted | seat->granted) &&
        (turn.rate == 1 || turn.mode == SINEW_HIDDEN_PAUSE ||
         (turn.mode == SINEW_HIDDEN_EVALUATE ? turn.poses : turn.updates))) {
        view->granted = seat->granted;
        view->granted_interpolation = seat->interpolates;
        sn_turn next = sn_plan_turn(character, forced);
        turn.rate = next.rate;
        turn.eases = next.eases;
    }
    view->teleported |= view->dark && turn.poses;
    character->jumps |= view->dark && turn.poses;
    character->snaps |= view->teleported || !view->started;
    /* A run that was not evaluated is still owed its pose. */
    character->wants_pose = turn.poses || (character->wants_pose && !character->evaluated &&
                                           turn.mode == SINEW_HIDDEN_EVALUATE);
    character->settled = false;
    character->share = !turn.eases ? 0
                       : forced    ? 1
                                   : 1 / (float)(turn.rate - view->turn % turn.rate);
    view->turn += !forced;
    view->rate_now = (uint8_t)turn.rate;
    view->dark = turn.mode != SINEW_HIDDEN_EVALUATE;
    view->was_hidden = view->hidden && !character->seen;
    view->started |= turn.updates;
    seat->ran = turn.updates;

    if (turn.updates) {
        sn_instance_update(instance, state->owed + dt, turn.mode != SINEW_HIDDEN_MONTAGES, scratch);
        if (!state->paused) state->owed = 0;
        character->evaluated = false;
        character->holds_pose &= turn.mode == SINEW_HIDDEN_MONTAGES;
        character->plan_is_stale &= turn.mode == SINEW_HIDDEN_MONTAGES;
    } else if (turn.mode == SINEW_HIDDEN_PAUSE) {
        sinew_update u = sn_update_at_rest(instance);
        sn_close_windows(&u, SINEW_REASON_INTERRUPTED);
    } else if (!state->paused) {
        state->owed += dt;
    }
}

/* Most characters are in view, as they were before, and have no budget and no interpolation. */
void sn_take_turn(sn_character *character, sn_seat *seat, double dt, bool forced, void *scratch) {
    sn_instance *instance = &character->instance;
    sn_state *state = instance->state;
    sn_view *view = &state->view;
    if (forced | view->hidden | view->was_hidden | view->dark | view->granted | seat->granted |
            view->interpolate | character->kit->interpolates | view->evaluation_only |
            view->teleported | state->paused | !view->started ||
        !view->montages_stay) {
        take_any_turn(character, dt, forced, scratch);
        return;
    }
    uint32_t rate = view->rate ? view->rate : (uint32_t)lod_of(instance)->rate;
    bool due = seat->ran = rate == 1 || view->turn % rate == 0;
    view->turn++;
    view->rate_now = (uint8_t)rate;
    character->wants_pose = due || (character->wants_pose && !character->evaluated);
    character->settled = false;
    character->share = 0;
    state->owed += dt;
    if (!due) return;
    sn_instance_update(instance, state->owed, true, scratch);
    state->owed = 0;
    character->evaluated = character->holds_pose = character->plan_is_stale = false;
}

sinew_result sinew_character_set_lod(sinew_character character, uint32_t lod, sinew_error *error) {
    CHARACTER(own, character, error);
    lod = sn_min_u32(lod, own->instance.graph->lods.count - 1);
    if (own->instance.state->view.lod != lod) RECORD(own, "lod", "n", (double)lod);
    own->instance.state->view.lod = (uint8_t)lod;
    return SINEW_OK;
}

sinew_result sinew_character_set_screen_size(sinew_character character, float size,
                                             sinew_error *error) {
    CHARACTER(own, character, error);
    if (!(size >= 0)) return FAIL(error, INVALID_ARGUMENT, "the size must be 0 or more");
    const sinew_list *lods = &own->instance.graph->lods;
    uint32_t lod = lods->count - 1;
    while (lod > 0 && size >= ((const sn_lod *)lods->items)[lod].screen_size) lod--;
    return sinew_character_set_lod(character, lod, error);
}

sinew_result sinew_character_set_visible(sinew_character character, bool visible,
                                         sinew_error *error) {
    CHARACTER(own, character, error);
    if (own->instance.state->view.hidden == visible) RECORD(own, "visible", "n", (double)visible);
    sn_seat_of(own)->hidden = own->instance.state->view.hidden = !visible;
    return SINEW_OK;
}

sinew_result sinew_character_set_pacing(sinew_character character, const sinew_pacing *pacing,
                                        sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE_DESC(pacing, error);
    if (pacing->rate > SINEW_MAX_UPDATE_RATE || pacing->hidden_rate > SINEW_MAX_UPDATE_RATE)
        return FAIL(error, LIMIT, "a rate is over the limit of %d", SINEW_MAX_UPDATE_RATE);
    if (pacing->when_hidden > SINEW_HIDDEN_PAUSE)
        return FAIL(error, INVALID_ARGUMENT, "when_hidden is unknown");
    if (pacing->interpolate) TRY(sn_need_pose(own, SN_TARGET, error));
    sn_view *view = &own->instance.state->view;
    view->rate = (uint8_t)pacing->rate;
    view->hidden_rate = (uint8_t)pacing->hidden_rate;
    view->when_hidden = (uint8_t)pacing->when_hidden;
    view->interpolate = pacing->interpolate;
    view->evaluation_only = pacing->evaluation_only;
    view->skip_in_montages = pacing->skip_in_montages;
    sn_seat_of(own)->never_skip = view->never_skip = pacing->never_skip;
    RECORD(own, "pacing", "nnnnnn", (double)view->rate, (double)view->hidden_rate,
           (double)view->when_hidden, (double)view->interpolate, (double)view->evaluation_only,
           (double)view->skip_in_montages);
    return SINEW_OK;
}

sinew_pacing sinew_character_get_pacing(sinew_character character) {
    sn_character *own;
    if (sn_character_get(character, &own, NULL)) return (sinew_pacing){0};
    const sn_view *view = &own->instance.state->view;
    return (sinew_pacing){view->rate,
                          view->hidden_rate,
                          view->when_hidden,
                          view->interpolate,
                          view->evaluation_only,
                          view->skip_in_montages,
                          .never_skip = view->never_skip};
}

sinew_result sinew_character_set_turn(sinew_character character, uint32_t turn,
                                      sinew_error *error) {
    CHARACTER(own, character, error);
    own->instance.state->view.turn = turn;
    RECORD(own, "turn", "n", (double)turn);
    return SINEW_OK;
}

sinew_activity sinew_character_get_activity(sinew_character character) {
    sn_character *own;
    if (sn_character_get(character, &own, NULL)) return (sinew_activity){0};
    const sn_view *view = &own->instance.state->view;
    const sn_seat *seat = sn_seat_of(own);
    sn_turn turn = sn_plan_turn(own, false);
    return (sinew_activity){view->lod,
                            turn.rate,
                            !view->hidden,
                            turn.eases,
                            seat->ran,
                            own->wants_pose && own->evaluated,
                            .cost = sn_max(seat->cost, 0)};
}
