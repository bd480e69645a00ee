#include "trace.h"

#include "bones.h"
#include "sample.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { INDENT = 16 };

static void json_event(cli_json *json, const sinew_event *event) {
    cli_json_object(json, NULL);
    cli_json_text(json, "type", sinew_event_type_name(event->type));
    cli_json_text(json, "name", event->name);
    if (event->machine) cli_json_text(json, "machine", event->machine);
    if (event->from) cli_json_text(json, "from", event->from);
    if (event->source) {
        cli_json_text(json, "source", event->source);
        cli_json_float(json, "weight", event->weight);
    }
    if (event->payload) cli_json_item(json, "payload", event->payload);
    if (event->montage) cli_json_count(json, "montage", event->montage);
    if (event->section && event->section[0]) cli_json_text(json, "section", event->section);
    if (event->reason) cli_json_text(json, "reason", sinew_reason_name(event->reason));
    if (event->interrupted || event->reason || event->type == SINEW_EVENT_TRANSITION_ENDED) {
        cli_json_bool(json, "interrupted", event->interrupted);
    }
    cli_json_end(json);
}

static void json_dump_line(const sinew_dump_line *line, void *user) {
    static const char *const kinds[] = {NULL,         "param", "node",    "clip",    "state",
                                        "transition", "op",    "warning", "montage", "window"};
    cli_json *json = user;
    cli_json_object(json, NULL);
    cli_json_text(json, "kind", line->kind < LENGTH_OF(kinds) ? kinds[line->kind] : NULL);
    cli_json_count(json, "depth", line->depth);
    cli_json_text(json, "name", line->name);
    cli_json_text(json, "place", line->item ? cli_item_path(line->item).text : NULL);
    cli_json_float(json, "weight", line->weight);
    cli_json_double(json, "time", line->time);
    cli_json_text(json, "text", line->text);
    cli_json_end(json);
}

static sinew_result json_montages(cli_json *json, sinew_character character, sinew_error *error) {
    static const char *const phases[] = {NULL, "blending_in", "playing", "blending_out"};
    uint32_t count = sinew_character_montages(character, NULL, 0);
    sinew_montage *plays = calloc(count + 1, sizeof *plays);
    if (!plays) return FAIL_MEMORY(error);
    sinew_character_montages(character, plays, count);
    cli_json_array(json, "montages");
    for (uint32_t i = 0; i < count; i++) {
        sinew_montage_info info;
        if (sinew_montage_get_info(plays[i], &info, NULL)) continue;
        cli_json_object(json, NULL);
        cli_json_text(json, "name", info.name);
        cli_json_double(json, "time", info.time);
        cli_json_float(json, "weight", info.weight);
        if (info.section[0]) cli_json_text(json, "section", info.section);
        cli_json_text(json, "phase", phases[info.phase]);
        cli_json_end(json);
    }
    cli_json_end(json);
    free(plays);
    return SINEW_OK;
}

static void json_activity(cli_json *json, sinew_activity activity) {
    cli_json_object(json, "activity");
    cli_json_count(json, "lod", activity.lod);
    cli_json_count(json, "rate", activity.rate);
    cli_json_bool(json, "visible", activity.visible);
    cli_json_bool(json, "updated", activity.updated);
    cli_json_bool(json, "evaluated", activity.evaluated);
    cli_json_end(json);
}

static sinew_result json_logic(cli_json *json, const cli_stage *stage, sinew_error *error) {
    const char *machine, *state;
    cli_json_object(json, "states");
    for (uint32_t node = 0; cli_stage_next_state(stage, &node, &machine, &state);) {
        cli_json_text(json, machine, state);
    }
    cli_json_end(json);

    cli_json_array(json, "events");
    for (uint32_t i = 0; i < stage->happening_count; i++) {
        if (!stage->happenings[i].action) json_event(json, &stage->happenings[i].event);
    }
    cli_json_end(json);

    TRY(json_montages(json, stage->character, error));
    cli_json_rigid(json, "root_motion", stage->motion);
    cli_json_rigid(json, "place", sinew_character_placement(stage->character));
    json_activity(json, sinew_character_get_activity(stage->character));

    /* As text, since most readers of JSON would round a number of 64 bits. */
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, sinew_character_hash(stage->character));
    cli_json_text(json, "hash", hash);
    return SINEW_OK;
}

sinew_result cli_json_frame(const cli_trace *trace, bool dump, sinew_error *error) {
    sinew_character character = trace->stage->character;
    cli_json json = {0};
    cli_json_object(&json, NULL);
    cli_json_count(&json, "frame", trace->stage->frame);
    cli_json_double(&json, "time", trace->stage->time);
    TRY(json_logic(&json, trace->stage, error));
    if (dump) {
        cli_json_array(&json, "dump");
        TRY(sinew_character_dump(character, json_dump_line, &json, error));
        cli_json_end(&json);
    }
    cli_sample sample = {sinew_character_mesh(character), sinew_character_matrices(character),
                         sinew_character_morph_weights(character), trace->isa, trace->vertices};
    TRY(cli_json_sample(&json, &sample, error));
    cli_json_end(&json);
    return SINEW_OK;
}

static void print_clip(const sinew_dump_line *line, void *printed) {
    if (line->kind != SINEW_DUMP_CLIP && line->kind != SINEW_DUMP_MONTAGE) return;
    if (*(bool *)printed) fputs(", ", stdout);
    *(bool *)printed = true;
    if (line->kind == SINEW_DUMP_MONTAGE) fputs("montage ", stdout);
    cli_put(stdout, line->name, 0);
    printf(" %.2f s", line->time);
    if (line->weight < 0.995f) printf(" %.0f%%", 100 * line->weight);
}

/* A window that ticks shows once on the frame's line, in place of a line for each Tick. */
static void print_window(const sinew_dump_line *line, void *unused) {
    (void)unused;
    if (line->kind != SINEW_DUMP_WINDOW) return;
    fputs(" <", stdout);
    cli_put(stdout, line->name, 0);
    putchar('>');
}

static void print_travel(const cli_stage *stage) {
    sinew_vec3 t = stage->motion.translation;
    sinew_quat q = stage->motion.rotation;
    bool carried = stage->travel != 0;
    if (!carried &&
        fabsf(t.x) + fabsf(t.y) + fabsf(t.z) + fabsf(q.x) + fabsf(q.y) + fabsf(q.z) < 1e-6f)
        return;
    printf("  -> %s", cli_place_brief(sinew_character_placement(stage->character)).text);
}

static void print_activity(sinew_activity activity) {
    if (activity.lod) printf("  (lod %u)", activity.lod);
    if (!activity.visible) fputs("  (hidden)", stdout);
    if (!activity.updated) fputs("  (skipped)", stdout);
}

static sinew_result print_summary(const cli_stage *stage, sinew_error *error) {
    printf("%5u %8.3f  ", stage->frame, stage->time);
    const char *machine, *state;
    for (uint32_t node = 0; cli_stage_next_state(stage, &node, &machine, &state);) {
        putchar('[');
        cli_put(stdout, machine, 0);
        fputs(": ", stdout);
        cli_put(stdout, state, 0);
        fputs("] ", stdout);
    }
    bool printed = false;
    TRY(sinew_character_dump(stage->character, print_clip, &printed, error));
    if (!printed) fputs("no clips", stdout);
    TRY(sinew_character_dump(stage->character, print_window, NULL, error));
    print_travel(stage);
    print_activity(sinew_character_get_activity(stage->character));
    putchar('\n');
    return SINEW_OK;
}

static void print_detail(const char *before, const char *text) {
    if (!text || !text[0]) return;
    fputs(before, stdout);
    cli_put(stdout, text, 0);
}

static void print_happening(const cli_happening *happening) {
    const sinew_event *event = &happening->event;
    if (happening->action) {
        printf("%*s> %s ", INDENT, "", sinew_item_key(happening->action));
        cli_put(stdout, cli_item_brief(happening->action).text, 0);
        putchar('\n');
        return;
    }
    if (event->type == SINEW_EVENT_TICK) return;
    printf("%*s* %s ", INDENT, "", sinew_event_type_name(event->type));
    if (event->machine) {
        cli_put(stdout, event->machine, 0);
        fputs(": ", stdout);
    }
    if (event->from) {
        cli_put(stdout, event->from, 0);
        fputs(" -> ", stdout);
    }
    cli_put(stdout, event->name ? event->name : "", 0);
    print_detail(" from ", event->source);
    print_detail(": ", event->section);
    if (event->source && event->type != SINEW_EVENT_END) {
        if (event->weight < 0.995f) printf(" %.0f%%", 100 * event->weight);
        if (event->payload) print_detail("  ", cli_item_brief(event->payload).text);
    }
    if (event->reason) printf(" (%s)", sinew_reason_name(event->reason));
    puts(event->interrupted && !event->reason ? " (interrupted)" : "");
}

static void print_dump_line(const sinew_dump_line *line, void *unused) {
    (void)unused;
    printf("%*s| %*s", INDENT, "", 2 * (int)line->depth, "");
    cli_put(stdout, line->text, 0);
    putchar('\n');
}

sinew_result cli_print_frame(const cli_trace *trace, bool dump, sinew_error *error) {
    const cli_stage *stage = trace->stage;
    if (stage->frame == 1)
        puts("frame     time  [machine: state] clips, with time and weight <open window> -> place");
    TRY(print_summary(stage, error));
    for (uint32_t i = 0; i < stage->happening_count; i++) print_happening(&stage->happenings[i]);
    for (uint32_t i = 0; i < trace->bones.count; i++) {
        sinew_matrix matrix;
        const char *name =
            cli_bone_name(sinew_character_mesh(stage->character), trace->bones.items[i]);
        TRY(sinew_character_locate(stage->character, name, &matrix, error));
        sinew_vec3 at = sinew_matrix_translation(&matrix);
        printf("%*s@ ", INDENT, "");
        cli_put(stdout, trace->bones.items[i], 0);
        printf(" %.4f %.4f %.4f\n", at.x, at.y, at.z);
    }
    return dump ? sinew_character_dump(stage->character, print_dump_line, NULL, error) : SINEW_OK;
}
