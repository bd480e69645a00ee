#include "shows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sinew_error show_error;

void must(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "%s\n", show_error.message[0] ? show_error.message : "out of memory");
    exit(1);
}

/* Sets keys from "key=value;key=value". A value is true, false or text, which may be an expression.
 */
static sinew_item *with(sinew_item *item, const char *keys) {
    char key[32], value[64];
    for (int used; sscanf(keys, "%31[^=]=%63[^;]%n", key, value, &used) == 2;) {
        if (strcmp(value, "true") == 0 || strcmp(value, "false") == 0) {
            sinew_item_set_bool(item, key, value[0] == 't');
        } else {
            sinew_item_set_text(item, key, value);
        }
        keys += used + (keys[used] == ';');
    }
    return item;
}

static sinew_item *number(sinew_item *item, const char *key, double value) {
    sinew_item_set_number(item, key, value);
    return item;
}

/* A key that ends in "s" is a list to append to. */
static sinew_item *node(sinew_item *parent, const char *key, const char *type, const char *keys) {
    bool listed = key[strlen(key) - 1] == 's';
    if (listed) parent = sinew_item_list(parent, key);
    return with(sinew_item_node(parent, listed ? NULL : key, type), keys);
}

static void add_sample(sinew_item *space, const char *clip, double x, double y) {
    sinew_item *sample = with(sinew_item_object(sinew_item_list(space, "samples"), NULL), clip);
    number(number(sinew_item_list(sample, "at"), NULL, x), NULL, y);
}

static void write_assets(sinew_builder *builder) {
    sinew_builder_add_param(builder, "x", SINEW_PARAM_FLOAT);
    sinew_builder_add_param(builder, "y", SINEW_PARAM_FLOAT);
    sinew_builder_add_param(builder, "armed", SINEW_PARAM_BOOL);
    sinew_builder_add_param(builder, "go", SINEW_PARAM_TRIGGER);
    sinew_builder_add_param(builder, "spot", SINEW_PARAM_VECTOR);
    sinew_item *top = sinew_builder_top(builder), *clips = sinew_item_object(top, "clips");
    number(with(sinew_item_object(clips, "gentle"), "loop=true"), "rate", 0.8);
    with(sinew_item_object(clips, "awkward"), "loop=true");
    with(sinew_item_object(with(sinew_item_object(clips, "lean"), "name=gentle"), "additive"),
         "clip=for other");
    with(sinew_item_object(with(sinew_item_object(clips, "aim"), "name=gentle"), "additive"),
         "space=model");
    with(sinew_item_object(with(sinew_item_object(clips, "look"), "name=for other"), "additive"),
         "space=model");
    sinew_item *mask = sinew_item_object(sinew_item_object(top, "masks"), "upper");
    number(sinew_item_object(mask, "bone4"), "depth", 3);
    sinew_item *profile = sinew_item_object(sinew_item_object(top, "profiles"), "quick");
    number(sinew_item_object(profile, "bones"), "bone6", 0.4);

    sinew_item *move =
        node(sinew_item_object(top, "poses"), "move", "blend_space", "x=x;y=y;rate=0.5 + x");
    number(move, "smooth_x", 0.1);
    add_sample(move, "clip=gentle", 0, 0);
    add_sample(move, "clip=wild", 1, 0.1);
    add_sample(move, "clip=awkward", 0.1, 1);
    add_sample(move, "clip=for other", 0.8, 0.7);
}

static void write_machine(sinew_item *machine) {
    with(sinew_item_add_state(machine, "move", "cached"), "pose=move;resume=true");
    with(sinew_item_add_state(machine, "which", "conduit"), "when=y > 0.1");
    sinew_item *fidget = number(sinew_item_add_state(machine, "fidget", "random"), "duration", 0.1);
    sinew_item_set_text(sinew_item_list(fidget, "clips"), NULL, "wild");
    sinew_item_set_text(sinew_item_list(fidget, "clips"), NULL, "gentle");
    sinew_item_set_text(sinew_item_list(fidget, "clips"), NULL, "awkward");

    sinew_item *act = with(sinew_item_add_state(machine, "act", "state_machine"), "name=inner");
    with(sinew_item_add_state(act, "strike", "clip"), "clip=wild;rate=1 + y");
    sinew_item *mix = sinew_item_add_state(act, "recover", "mix");
    node(mix, "inputs", "clip_at", "clip=awkward;time=x;normalized=true;sweep=true");
    node(mix, "inputs", "snapshot", "pose=kept");
    node(mix, "inputs", "reference", "");
    sinew_item *weights = number(number(sinew_item_list(mix, "weights"), NULL, 0.7), NULL, 0.4);
    sinew_item_set_text(weights, NULL, "sqrt(y) * abs(curve('glow'))");
    with(sinew_item_add_transition(act, "strike", "recover", NULL, 0.15), "at_end=true");

    with(sinew_item_add_transition(machine, "*", "act", "go && armed", 0.2),
         "reenter=true;curve=smoothstep;profile=quick");
    sinew_item_add_transition(machine, "move", "which", "go", 0);
    with(sinew_item_add_transition(machine, "which", "fidget", NULL, 0.25), "curve=ease_in");
    with(sinew_item_add_transition(machine, "fidget", "move", "state_time > x", 0.3),
         "inertial=true");
    with(sinew_item_add_transition(machine, "act", "move", "!armed", 0.2), "interruption=source");
}

sinew_graph *make_graph(const scene *s) {
    sinew_builder *builder;
    must(!sinew_builder_create(&(sinew_builder_desc){.model = s->model}, &builder, &show_error));
    write_assets(builder);
    sinew_item *at = node(sinew_builder_top(builder), "root", "set_curve", "mode=add;alpha=y");
    with(sinew_item_object(at, "curves"), "morph0=x / (1 + y)");
    at = node(at, "input", "copy_bone", "from=bone9;to=bone12;scale=false;alpha=x");
    at = node(at, "input", "modify_bone", "bone=bone7;translation=spot;space=world");
    sinew_item_set_text(number(number(sinew_item_list(at, "rotation"), NULL, 10), NULL, -20), NULL,
                        "90 * y");
    number(with(sinew_item_object(at, "alpha"), "value=x"), "smooth", 0.07);
    at = node(at, "input", "aim_offset", "yaw=x;pitch=y;mask=upper");
    add_sample(at, "clip=aim", 0, 0);
    add_sample(at, "clip=look", 1, 1);
    at = node(at, "base", "model_additive", "weight=y");
    sinew_item *difference = node(at, "add", "difference", "");
    node(difference, "input", "cached", "pose=move");
    node(difference, "base", "clip", "clip=gentle;rate=-1");
    at = node(at, "base", "additive", "");
    number(with(sinew_item_object(at, "weight"), "value=armed"), "blend_in", 0.3);
    node(at, "add", "clip", "clip=lean;loop=true");
    at = node(at, "base", "layer", "mask=upper;space=model;curves=max;weight=0.3 + x");
    write_machine(node(node(at, "base", "inertial", ""), "input", "state_machine", "name=main"));

    at = node(node(at, "over", "inertial", "method=dead_blend"), "input", "select",
              "index=armed;inertial=true");
    node(number(at, "duration", 0.25), "inputs", "clip", "clip=awkward");
    at = node(at, "inputs", "blend", "alpha=y");
    node(at, "inputs", "clip", "clip=gentle");
    node(at, "inputs", "cached", "pose=move");

    sinew_graph *graph;
    must(!sinew_builder_finish(builder, NULL, NULL, &graph, &show_error));
    sinew_builder_destroy(builder);
    return graph;
}

void give_cue(sinew_character c, sinew_character star, const cue *q) {
    (void)star;
    must(!sinew_character_set_float(c, "x", q->x, &show_error) &&
         !sinew_character_set_float(c, "y", q->y, &show_error) &&
         !sinew_character_set_vector(c, "spot", q->place.translation, &show_error) &&
         !sinew_character_place(c, q->place, q->dice == 0, &show_error));
    if (q->dice % 7 == 1) must(!sinew_character_set_bool(c, "armed", q->dice % 2, &show_error));
    if (q->dice % 5 == 2) must(!sinew_character_trigger(c, "go", &show_error));
    if (q->dice == 3) must(!sinew_character_snapshot(c, "kept", NULL, &show_error));
    sinew_play_options options = {.fade = 0.15, .start = 0.1};
    if (q->dice == 4) must(!sinew_character_play(c, "recover", &options, &show_error));
}

static sinew_item *append(sinew_item *owner, const char *list, const char *keys) {
    return with(sinew_item_object(sinew_item_list(owner, list), NULL), keys);
}

static sinew_item *mark(sinew_item *owner, const char *list, const char *keys, double time) {
    return number(append(owner, list, keys), "time", time);
}

static void write_timelines(sinew_item *clips) {
    sinew_item *walk = with(sinew_item_object(clips, "gentle"), "loop=true;root_motion=true");
    mark(walk, "markers", "name=left", 0.05);
    mark(walk, "markers", "name=right", 0.3);
    mark(walk, "notifies", "name=step;payload=left", 0);
    number(mark(walk, "notifies", "name=dust;followers=true", 0.3), "chance", 0.5);
    number(mark(walk, "notifies", "name=planted", 0.1), "duration", 0.15);

    sinew_item *run = with(sinew_item_object(clips, "awkward"), "loop=true");
    with(sinew_item_object(run, "root_motion"), "lock=first_frame");
    mark(run, "markers", "name=right", 0.1);
    mark(run, "markers", "name=left", 0.35);
    number(mark(run, "notifies", "name=step;payload=right", 0.1), "min_weight", 0.4);

    sinew_item *lunge = sinew_item_object(clips, "wild");
    with(sinew_item_object(lunge, "root_motion"), "planar=false");
    number(mark(lunge, "warps", "target=foe", 0.05), "duration", 0.3);
    number(mark(lunge, "notifies", "name=hit;when=y > 0.2", 0.2), "duration", 0.2);
    sinew_item_object(with(sinew_item_object(clips, "flinch"), "name=gentle"), "additive");
}

static void write_combo(sinew_item *combo) {
    append(combo, "segments", "clip=wild");
    number(number(append(combo, "segments", "clip=gentle"), "end", 0.3), "repeat", 2);
    number(append(combo, "segments", "clip=awkward"), "rate", -1.5);
    mark(combo, "sections", "name=strike", 0);
    mark(combo, "sections", "name=spin;next=spin", 0.3);
    mark(combo, "sections", "name=recover", 0.8);
    with(sinew_item_object(mark(combo, "notifies", "name=choose", 0.55), "branch"),
         "when=x > 0.6;jump=recover");
    number(mark(combo, "notifies", "name=cancel", 0.25), "duration", 0.4);
    number(mark(combo, "warps", "target=foe;vertical=false", 0.8), "duration", 0.2);
    number(with(sinew_item_object(combo, "blend_in"), "curve=smoothstep"), "duration", 0.12);
}

sinew_graph *make_eventful_graph(const scene *s) {
    sinew_builder *builder;
    must(!sinew_builder_create(&(sinew_builder_desc){.model = s->model}, &builder, &show_error));
    sinew_builder_add_param(builder, "x", SINEW_PARAM_FLOAT);
    sinew_builder_add_param(builder, "y", SINEW_PARAM_FLOAT);
    sinew_item *top = sinew_builder_top(builder);
    write_timelines(sinew_item_object(top, "clips"));
    write_combo(with(sinew_item_object(sinew_item_object(top, "montages"), "combo"), "slot=body"));

    sinew_item *at = node(node(top, "root", "slot", "name=react"), "input", "inertial", "");
    at = node(node(at, "input", "slot", "name=body"), "input", "blend", "alpha=y");
    node(at, "inputs", "clip", "clip=gentle;sync=feet;rate=2 * x - 0.3");
    at = node(at, "inputs", "blend_space", "x=x;y=y;sync=feet");
    add_sample(at, "clip=gentle", 0, 0);
    add_sample(at, "clip=awkward", 1, 1);

    sinew_graph *graph;
    must(!sinew_builder_finish(builder, NULL, NULL, &graph, &show_error));
    sinew_builder_destroy(builder);
    return graph;
}

void give_eventful_cue(sinew_character c, sinew_character star, const cue *q) {
    static const struct {
        const char *name;
        sinew_montage_options options;
    } plays[] = {{.name = "combo"},
                 {"combo", {.rate = -1.3f, .inertial = true}},
                 {"wild", {.slot = "body", .blend_in = 0.04}},
                 {"awkward", {.slot = "body", .sync = "feet", .loop = true}},
                 {"flinch", {.slot = "react", .easing = SINEW_EASING_OUT}}};
    must(!sinew_character_set_float(c, "x", q->x, &show_error) &&
         !sinew_character_set_float(c, "y", q->y, &show_error) &&
         !sinew_character_set_warp_target(c, "foe", q->place.translation, q->x, &show_error));
    if (q->dice < 5)
        must(!sinew_montage_play(c, plays[q->dice].name, &plays[q->dice].options, NULL,
                                 &show_error));
    sinew_montage newest = sinew_montage_find(c, NULL), combo = sinew_montage_find(c, "combo");
    if (q->dice == 5 && newest.id) must(!sinew_montage_stop(newest, 0.1, &show_error));
    if (q->dice == 6 && combo.id) must(!sinew_montage_jump(combo, "spin", &show_error));
    if (q->dice == 7 && combo.id && c.index != star.index)
        must(!sinew_montage_follow(combo, sinew_montage_find(star, "combo"), &show_error));
    if (q->dice == 8) must(!sinew_character_set_motion_mode(c, q->y < 0.4f, &show_error));
}

cue draw_cue(rng *r) {
    cue q = {.place = sinew_transform_identity()};
    q.x = rng_between(r, -0.1f, 1.1f);
    q.y = rng_between(r, 0, 1);
    q.place.translation = rng_vec3(r, 0.2f);
    q.place.rotation = rng_turn(r, 3);
    q.dice = rng_below(r, 40);
    return q;
}
