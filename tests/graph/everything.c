#include "everything.h"

const char everything[] = PARAMS
    "graphs: {arm: {params: {lift: 0}, root: {type: modify_bone, bone: hand, "
    "  translation: [0, lift, 0], input: {type: input}}}}, "
    "masks: {upper: {spine: {depth: 2}}}, profiles: {quick: {bones: {head: 0.5}}}, "
    "clips: {ramp: {loop: true, curves: {smile: [[0, 0], [1, 1]]}}, "
    "  more: {name: fast, additive: {clip: ramp2, follow: true}}, "
    "  aim: {name: x2, additive: {clip: x0, space: model}}}, "
    "poses: {legs: {type: blend_space, x: v, y: w, smooth_x: 0.1, samples: ["
    "  {clip: ramp, at: [0, 0]}, {clip: ramp06, at: [1, 0]}, {clip: ramp2, at: [0, 1]}]}}, "
    "root: {type: inertial, input: {type: slot, name: body, always_update: true,"
    "  input: {type: state_machine, name: main, states: {"
    "  idle: {type: random, clips: [ramp06, ramp08, x3], duration: 0.1}, "
    "  gate: {type: conduit, when: on}, "
    "  move: {type: layer, mask: upper, space: model, base: {type: cached, pose: legs}, over: {"
    "    type: modify_bone, bone: spine, space: model, rotation: [0, '90 * v', 20], input: {"
    "      type: state_machine, name: arms, states: {"
    "        swing: {type: additive, base: {type: cached, pose: legs}, add: @more}, "
    "        point: {type: aim_offset, yaw: w, base: @x1, samples: [{clip: aim, at: 0}]}}, "
    "      transitions: [{from: '*', to: point, when: hit, duration: 0.3, reenter: true}, "
    "                    {from: point, to: swing, exit_time: 0.4, duration: 0.2}]}}}, "
    "  odd: {type: set_curve, curves: {frown: 'curve(smile) + v'}, input: {"
    "    type: copy_bone, from: hand, to: tail, input: {type: mix, weights: [v, w, 0.2, 0.1], "
    "inputs: ["
    "      {type: select, index: '2 * w', duration: 0.2, profile: quick, inputs: ["
    "        {type: clip_at, clip: fast, time: v}, {type: snapshot, pose: held}]}, "
    "      {type: blend, alpha: v, inputs: [{type: reference}, @point]}, "
    "      {type: linked_layer, name: grip, body: {type: link, graph: arm, params: {lift: w}, "
    "        inputs: {held: {type: copy_pose, source: twin}}}}, "
    "      {type: model_additive, add: {type: difference, input: @ramp}}]}}}}, "
    "transitions: [{from: idle, to: move, when: go, duration: 0.3, profile: quick}, "
    "              {from: move, to: gate, when: go}, {from: gate, to: odd, duration: 0.2}, "
    "              {from: odd, to: idle, when: go, duration: 0.2, inertial: true}]}}}";

void drive(sinew_character character, uint32_t seed, uint32_t frame) {
    rng r = {(uint64_t)seed << 32 | frame};
    static const char *const names[] = {"v", "w", "on", "go", "hit"};
    for (uint32_t i = 0; i < COUNT(names); i++) {
        float value = (float)rng_below(&r, 5) / 4;
        if (rng_below(&r, 4) == 0)
            expect_ok(sinew_character_set_param(character, sinew_id_of(names[i]), &value, 1,
                                                &last_error));
    }
}
