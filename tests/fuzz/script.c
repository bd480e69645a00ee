/* Scripts as people write them, with every action among the seeds. */
#include "run.h"

#include "harness.h"

#include <stdio.h>
#include <string.h>

static const char *const seeds[] = {
    "{frame: 1, set: {v: 0.5, on: true}, trigger: [go]}, {frame: 3, dt: 0.4, dump: true}",
    "{frame: 1, play: {state: move, machine: main, duration: 0.2, start: 0.1, curve: ease_in, "
    "loop: true, inertial: false, only_if_different: true}}, "
    "{frame: 2, seek: {time: 0.3, name: legs}, rate: -2}, {frame: 3, pause: true, reset: true}",
    "{frame: 1, override: {walk: sprint, ramp: null}, capture: held, motion_mode: montages}",
    "{frame: 1, add_state: {machine: main, name: new, node: @x2, transitions: "
    "[{from: idle, to: new, when: 'v > 1'}]}}, "
    "{frame: 2, add_transition: {machine: main, from: new, to: rest, duration: 0.1}}, "
    "{frame: 3, remove_transition: {machine: main, from: new, to: rest}, "
    "remove_state: {machine: main, name: new}}",
    "{frame: 1, play_montage: slash, warp_target: {foe: {position: [1, 0, 2], yaw: 30}}}, "
    "{frame: 2, jump_to_section: [slash, fall], link_section: [slash, fall, rise]}, "
    "{frame: 3, montage_rate: {slash: 2}, pause_montage: {slash: false}, seek_montage: {slash: "
    "0.1}}, {frame: 4, stop_montage: slash, blend_out: 0.1}",
    "{frame: 1, play_montage: {name: turn, slot: body, rate: 2, start: 0.1, blend_in: 0.1, "
    "blend_out: 0.2, curve: smoothstep, inertial: true, hold: true, loop: true, root_motion: "
    "true}}, {frame: 2, place: {position: [1, 2, 3], yaw: 90, teleport: true}}",
    "{frame: 1, lod: 1, visible: false, when_hidden: update, pacing: {rate: 2, hidden_rate: 3, "
    "interpolate: true, evaluation_only: false, skip_in_montages: true}}",
    "{frame: 1, play_montage: slash}, {frame: 3, snapshot: a, reload: 'other.json'}, "
    "{frame: 4, restore: a, reconcile: true}",
    "{frame: 1, play_montage: slash}, {on: 'begin:blade', refresh: true, play: rest, reset: true}"};

void fuzz_begin(void) {
    fuzz_begin_running();
    for (uint32_t i = 0; i < COUNT(seeds); i++) {
        char light[1024];
        snprintf(light, sizeof light, "{dt: 0.05, frames: 5, seed: 2, do: [%s]}", seeds[i]);
        fuzz_seed(json(light), strlen(json(light)));
    }
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    return fuzz_run_script(bytes, size);
}
