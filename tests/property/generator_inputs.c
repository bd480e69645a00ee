#include "generator.h"

double generate_step(rng *r) {
    switch (rng_below(r, 32)) {
    case 0:
    case 1:
        return 0;
    case 2:
        return one_in(r, 2) ? 1e-7 : 3e-4;
    case 3:
        return rng_between(r, 2, 12); /* Up to 30 laps at the usual rate. */
    default:
        /* Lengths and durations are multiples of 0.05, so that step lands exactly on their ends. */
        return one_in(r, 2) ? 0.05 : rng_between(r, 0.005f, 0.12f);
    }
}

static void some_command(const generated_graph *graph, rng *r, generated_frame *frame) {
    frame->play = &graph->playable[rng_below(r, graph->playable_count)];
    sinew_play_options *options = &frame->options;
    *options = (sinew_play_options){.machine = frame->play->machine};
    options->fade = 0.05 * rng_below(r, 8);
    options->easing = rng_below(r, 4);
    options->inertial = one_in(r, 4);
    options->only_if_different = one_in(r, 3);
    if (frame->play->takes_offset && one_in(r, 2)) options->start = rng_between(r, 0.01f, 0.35f);
}

void generate_frame(const generated_graph *graph, rng *r, generated_frame *frame) {
    bool first = ++frame->number == 1;
    frame->dt = generate_step(r);
    /* Sixteenths from -0.25 to 1.25: exact in floats, often just 0 or 1, and never on one of the
     * graph's thresholds, which are odd thirty-seconds. */
    for (int i = 0; i < GEN_FLOATS; i++) {
        if (first || one_in(r, 6)) frame->floats[i] = ((float)rng_below(r, 25) - 4) / 16;
    }
    for (int i = 0; i < GEN_BOOLS; i++) frame->bools[i] ^= one_in(r, first ? 2 : 7);
    for (int i = 0; i < GEN_TRIGGERS; i++) frame->triggers[i] = one_in(r, 5);
    if (one_in(r, 5)) frame->n = (int32_t)rng_below(r, 6) - 1;
    if (first || one_in(r, 8)) {
        frame->turn = rng_turn(r, 1);
        frame->place.translation = rng_vec3(r, 0.5f);
        frame->place.rotation = rng_turn(r, 3);
        float scale = rng_between(r, 0.8f, 1.25f);
        frame->place.scale = (sinew_vec3){scale, scale, scale};
    }
    frame->play = NULL;
    if (graph->playable_count && one_in(r, 10)) some_command(graph, r, frame);
}

void apply_frame(const generated_frame *frame, sinew_character c) {
    sinew_error *error = &last_error;
    for (uint32_t i = 0; i < GEN_FLOATS; i++)
        expect_ok(sinew_character_set_float(c, numbered("f", i).text, frame->floats[i], error));
    for (uint32_t i = 0; i < GEN_BOOLS; i++)
        expect_ok(sinew_character_set_bool(c, numbered("b", i).text, frame->bools[i], error));
    for (uint32_t i = 0; i < GEN_TRIGGERS; i++) {
        if (frame->triggers[i]) expect_ok(sinew_character_trigger(c, numbered("t", i).text, error));
    }
    expect_ok(sinew_character_set_int(c, "n", frame->n, error));
    expect_ok(sinew_character_set_quaternion(c, "turn", frame->turn, error));
    expect_ok(sinew_character_place(c, frame->place, false, error));
    if (frame->play) expect_ok(sinew_character_play(c, frame->play->name, &frame->options, error));
}

void print_item(FILE *file, const sinew_item *item) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    if (kind == SINEW_ITEM_NULL) fputs("null", file);
    if (kind == SINEW_ITEM_BOOL) fputs(sinew_item_number(item) != 0 ? "true" : "false", file);
    if (kind == SINEW_ITEM_NUMBER) fprintf(file, "%.9g", sinew_item_number(item));
    if (kind == SINEW_ITEM_TEXT) fprintf(file, "\"%s\"", sinew_item_text(item));
    if (kind != SINEW_ITEM_LIST && kind != SINEW_ITEM_OBJECT) return;
    fputc(kind == SINEW_ITEM_LIST ? '[' : '{', file);
    for (const sinew_item *part = sinew_item_first(item); part; part = sinew_item_next(part)) {
        if (kind == SINEW_ITEM_OBJECT) fprintf(file, "\"%s\": ", sinew_item_key(part));
        print_item(file, part);
        if (sinew_item_next(part)) fputs(", ", file);
    }
    fputc(kind == SINEW_ITEM_LIST ? ']' : '}', file);
}

void print_frame(FILE *file, const generated_frame *frame) {
    fprintf(file, "frame %u: dt %g, n %d", frame->number, frame->dt, frame->n);
    for (int i = 0; i < GEN_FLOATS; i++) fprintf(file, ", f%d %g", i, (double)frame->floats[i]);
    for (int i = 0; i < GEN_BOOLS; i++) fprintf(file, ", b%d %d", i, frame->bools[i]);
    for (int i = 0; i < GEN_TRIGGERS; i++) fprintf(file, ", t%d %d", i, frame->triggers[i]);
    const sinew_play_options *o = &frame->options;
    if (frame->play) {
        fprintf(file, ", play %s from %g over %g%s%s", frame->play->name, o->start, o->fade,
                o->inertial ? " inertial" : "", o->only_if_different ? " if different" : "");
    }
    fputc('\n', file);
}
