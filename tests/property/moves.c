#include "moves.h"

/* Some levels of detail for the generator's small skeleton, with rates of their own. */
static void write_lods(rng *r, sinew_item *lods) {
    sinew_item_object(lods, NULL);
    bool paced = one_in(r, 2);
    for (uint32_t i = 1; i < 4; i++) {
        sinew_item *lod = sinew_item_object(lods, NULL);
        sinew_item_set_text(sinew_item_list(lod, "without"), NULL,
                            numbered("bone", GEN_BONES - 3 * i + rng_below(r, 3)).text);
        if (!paced) continue;
        sinew_item_set_number(lod, "rate", 1 + rng_below(r, 4));
        sinew_item_set_bool(lod, "interpolate", one_in(r, 3));
    }
}

static void copy_item(sinew_item *parent, const char *key, const sinew_item *item) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    if (kind == SINEW_ITEM_NULL) sinew_item_set_null(parent, key);
    if (kind == SINEW_ITEM_BOOL) sinew_item_set_bool(parent, key, sinew_item_number(item) != 0);
    if (kind == SINEW_ITEM_NUMBER) sinew_item_set_number(parent, key, sinew_item_number(item));
    if (kind == SINEW_ITEM_TEXT) sinew_item_set_text(parent, key, sinew_item_text(item));
    if (kind < SINEW_ITEM_LIST) return;
    sinew_item *copy = (kind == SINEW_ITEM_LIST ? sinew_item_list : sinew_item_object)(parent, key);
    for (const sinew_item *part = sinew_item_first(item); part; part = sinew_item_next(part))
        copy_item(copy, sinew_item_key(part), part);
}

/* The root is blended with a snapshot, so that what is stored in that shows. */
static void extend(rng *r, sinew_graph **graph) {
    sinew_graph *old = *graph;
    sinew_builder *builder;
    expect_ok(sinew_builder_from_graph(old, &builder, &last_error));
    sinew_item *top = sinew_builder_top(builder), *root = sinew_item_node(top, "root", "blend");
    sinew_item *inputs = sinew_item_list(root, "inputs");
    sinew_item_set_number(root, "alpha", 0.125);
    copy_item(inputs, NULL, sinew_item_get(sinew_graph_top(old), "root"));
    sinew_item_set_text(sinew_item_node(inputs, NULL, "snapshot"), "pose", "held");
    write_lods(r, sinew_item_list(top, "lods"));
    expect_ok(sinew_builder_finish(builder, NULL, NULL, graph, &last_error));
    sinew_builder_destroy(builder);
    sinew_graph_release(old);
}

rng dice_for(uint64_t seed, uint32_t frame, uint32_t actor) {
    uint64_t mixed = (seed << 24 ^ (uint64_t)frame << 8 ^ actor) * UINT64_C(0x9e3779b97f4a7c15);
    return (rng){mixed ^ mixed >> 29};
}

void repertoire_create(repertoire *out, const sinew_model *model, uint64_t seed) {
    rng r = dice_for(seed, UINT16_MAX, 0);
    out->seed = seed;
    out->kinds = rng_below(&r, MOVE_KINDS);
    if (!one_in(&r, 3)) out->kinds |= MOVE_TIMELINES;
    for (uint32_t i = 0; i < REPERTOIRE; i++) {
        generate_eventful_graph(model, REPERTOIRE * seed + i, &out->graphs[i]);
        extend(&r, &out->graphs[i].graph);
    }
}

void repertoire_release(repertoire *own) {
    for (uint32_t i = 0; i < REPERTOIRE; i++) sinew_graph_release(own->graphs[i].graph);
}

typedef struct mover {
    const repertoire *repertoire;
    rng *r;
    sinew_character c, other;
} mover;

static sinew_result steer(const mover *m) {
    static const generated_graph edited; /* It has no states to play. */
    const generated_graph *graph = &edited, *known = m->repertoire->graphs;
    for (uint32_t i = REPERTOIRE; i-- > 0;) {
        if (sinew_graph_hash(known[i].graph) == sinew_graph_hash(sinew_character_graph(m->c)))
            graph = &known[i];
    }
    generated_frame frame = {0};
    generate_frame(graph, m->r, &frame);
    apply_frame(&frame, m->c);
    return SINEW_OK;
}

static sinew_result take_motion(const mover *m) {
    return sinew_character_take_motion(m->c, &(sinew_transform){.scale.x = 0}, &last_error);
}

static sinew_result apply_motion(const mover *m) {
    return sinew_character_apply_motion(m->c, NULL, &last_error);
}

static sinew_result order(const mover *m) {
    make_random_call(m->r, m->c, m->other, true);
    return SINEW_OK;
}

static sinew_result set_lod(const mover *m) {
    return one_in(m->r, 2)
               ? sinew_character_set_lod(m->c, rng_below(m->r, 5), &last_error)
               : sinew_character_set_screen_size(m->c, rng_between(m->r, 0, 0.6f), &last_error);
}

static sinew_result set_visible(const mover *m) {
    return sinew_character_set_visible(m->c, !one_in(m->r, 3), &last_error);
}

static sinew_result set_pacing(const mover *m) {
    sinew_pacing pacing = {.rate = rng_below(m->r, 5)};
    pacing.hidden_rate = rng_below(m->r, 4);
    pacing.when_hidden = rng_below(m->r, 4);
    pacing.interpolate = one_in(m->r, 2);
    pacing.evaluation_only = one_in(m->r, 4);
    pacing.skip_in_montages = one_in(m->r, 3);
    return sinew_character_set_pacing(m->c, &pacing, &last_error);
}

static sinew_result set_turn(const mover *m) {
    return sinew_character_set_turn(m->c, rng_below(m->r, 12), &last_error);
}

static sinew_result refresh(const mover *m) {
    return sinew_character_refresh(m->c, generate_step(m->r), &last_error);
}

static sinew_result teleport(const mover *m) {
    sinew_transform place = sinew_transform_identity();
    place.translation = rng_vec3(m->r, 5);
    return sinew_character_place(m->c, place, true, &last_error);
}

static sinew_result snapshot(const mover *m) {
    return sinew_character_snapshot(m->c, "held", NULL, &last_error);
}

static sinew_result evaluate(const mover *m) {
    return sinew_character_evaluate(m->c, &last_error);
}

static sinew_result reset(const mover *m) {
    return sinew_character_reset(m->c, &last_error);
}

static sinew_result reload(const mover *m) {
    const generated_graph *to = &m->repertoire->graphs[rng_below(m->r, REPERTOIRE)];
    return sinew_character_set_graph(m->c, to->graph, &last_error);
}

static sinew_result set_morph(const mover *m) {
    short_name name = numbered("curve", rng_below(m->r, GEN_CURVES));
    return one_in(m->r, 2) ? sinew_character_clear_morph_override(m->c, name.text, &last_error)
                           : sinew_character_override_morph(m->c, name.text,
                                                            rng_between(m->r, 0, 1), &last_error);
}

static sinew_result pin(const mover *m) {
    short_name name = numbered("bone", rng_below(m->r, GEN_BONES));
    return sinew_character_pin_bone(m->c, name.text, one_in(m->r, 2), &last_error);
}

#define MOVE(function, kind, percent) \
    { #function, function, kind, percent }

static const struct move {
    const char *name;
    sinew_result (*make)(const mover *m);
    uint32_t kind, percent; /* Of frames. */
} moves[] = {MOVE(steer, 0, 30),
             MOVE(take_motion, 0, 15),
             MOVE(apply_motion, 0, 40),
             MOVE(order, MOVE_TIMELINES, 60),
             MOVE(set_lod, MOVE_DETAIL, 15),
             MOVE(set_visible, MOVE_DETAIL, 20),
             MOVE(set_pacing, MOVE_PACING, 12),
             MOVE(set_turn, MOVE_PACING, 3),
             MOVE(refresh, MOVE_PACING, 4),
             MOVE(teleport, MOVE_POSES, 5),
             MOVE(snapshot, MOVE_POSES, 8),
             MOVE(evaluate, MOVE_POSES, 8),
             MOVE(reset, MOVE_GRAPHS, 3),
             MOVE(reload, MOVE_GRAPHS, 4),
             MOVE(set_morph, MOVE_MORPHS, 8),
             MOVE(pin, MOVE_PINS, 8)};

void make_moves(const repertoire *own, rng *r, sinew_character character, sinew_character other) {
    mover m = {own, r, character, other};
    for (uint32_t i = 0; i < COUNT(moves); i++) {
        const struct move *move = &moves[rng_below(r, COUNT(moves))];
        if (rng_below(r, 100) >= move->percent || (move->kind & ~own->kinds)) continue;
        if (own->traces) fprintf(stderr, "  %u: %s\n", character.index, move->name);
        expect_ok(move->make(&m));
    }
}
