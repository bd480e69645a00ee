#include "script.h"

#include "actions.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(cli_script_arguments, name)
#define MAX_FRAMES 1e7
#define RECORDING_VERSION 1

/* The two members of the store. */
#define FROM_FILE "file"
#define FROM_OPTIONS "options"

const cli_option cli_script_options[] = {
    {"script", "FILE", CLI_TEXT, FIELD(path), .help = "JSON that says what happens in which frame"},
    {"set", "NAME=VALUE", CLI_TEXTS, FIELD(sets),
     .help = "set a parameter in the first frame, as in speed=2, jump=true or aim=0,1,2; "
             "repeatable"},
    {"play", "NAME", CLI_TEXT, FIELD(play), .help = "start in this state, or a model's clip"},
    {"montage", "NAME", CLI_TEXT, FIELD(montage),
     .help = "play this montage, or a clip in the outermost slot, from the first frame"},
    {"travel", "SPEED", CLI_NUMBER, FIELD(travel), .min = -1e6, .max = 1e6,
     .help = "carry the character along its +Z, for clips that walk on the spot"},
    {"frames", "N", CLI_COUNT, FIELD(frames), .min = 1, .max = MAX_FRAMES,
     .help = "how many to run (default: the script's)"},
    {"duration", "SECONDS", CLI_NUMBER, FIELD(duration), .min = 1e-6, .max = 1e6,
     .help = "the same as a time"},
    {"dt", "SECONDS", CLI_NUMBER, FIELD(dt), .min = 1e-6, .max = 1e6,
     .help = "the step of a frame (default: the script's)"},
    {"seed", "N", CLI_OVERRIDE, FIELD(seed), .max = UINT32_MAX,
     .help = "for random choices (default: the script's, or 0)"},
    {"event-limit", "N", CLI_COUNT, FIELD(event_limit), .min = 1, .max = 4096,
     .help = "the most notifies in one frame; later ones are dropped (default 4096)"},
    {0}};

static const cli_key frame_key = {"frame", CLI_REAL, .min = 1, .max = MAX_FRAMES, .whole = true};
static const cli_key on_key = {"on", .kinds = CLI_STRING};
static const cli_key script_keys[] = {
    {"recording", CLI_REAL, .min = 1, .max = 1e9, .whole = true},
    {"graph_hash", .kinds = CLI_STRING},
    {"dt", CLI_SECONDS},
    {"frames", CLI_REAL, .max = MAX_FRAMES, .whole = true},
    {"seed", CLI_REAL, .max = UINT32_MAX, .whole = true},
    {"do", CLI_LIST, .each = &(const cli_key){.kinds = CLI_OBJECT}},
    {0}};

bool cli_script_given(const cli_script_arguments *arguments) {
    return arguments->path || arguments->play || arguments->montage || arguments->sets.count ||
           arguments->frames || arguments->seed.given || arguments->duration > 0 ||
           arguments->dt > 0 || arguments->travel != 0;
}

void cli_script_blame(const cli_script *script, const sinew_item *item, sinew_error *error) {
    cli_line path = cli_item_path(item);
    const char *dot = strchr(path.text, '.');
    if (strncmp(path.text, FROM_OPTIONS, strlen(FROM_OPTIONS)) == 0) {
        const char *key = !dot ? NULL : strcmp(dot, ".play_montage") == 0 ? "montage" : dot + 1;
        if (key) sinew_error_prefix(error, "--%.*s", (int)strcspn(key, "."), key);
        return;
    }
    if (dot) sinew_error_prefix(error, "%s", dot + 1);
    sinew_error_prefix(error, "%s", script->path);
}

/* The value is JSON, but the brackets of a list may be left out. */
sinew_result cli_read_setting(sinew_item *set, const char *setting, sinew_error *error) {
    size_t length = strcspn(setting, "="), size = strlen(setting) + 4;
    const char *value = setting + length + (setting[length] == '=');
    char *name = malloc(size);
    if (!name) return FAIL_MEMORY(error);
    bool bare_list = strchr(value, ',') && !strpbrk(value, "[{");
    snprintf(name, size, bare_list ? "%.*s=[%s]" : "%.*s=%s", (int)length, setting, value);
    name[length] = 0;
    bool read = length && !sinew_item_set_json(set, name, name + length + 1, NULL);
    free(name);
    if (read) return SINEW_OK;
    return sinew_error_set(error, CLI_WRONG_USAGE,
                           "--set: \"%s\" is not NAME=VALUE, such as speed=2, armed=true or "
                           "aim=0,1,2",
                           setting);
}

static sinew_result read_options(sinew_item *entry, const cli_script_arguments *arguments,
                                 sinew_error *error) {
    sinew_item_set_number(entry, "frame", 1);
    for (uint32_t i = 0; i < arguments->sets.count; i++) {
        TRY(cli_read_setting(sinew_item_object(entry, "set"), arguments->sets.items[i], error));
    }
    if (arguments->play) sinew_item_set_text(entry, "play", arguments->play);
    if (arguments->montage) sinew_item_set_text(entry, "play_montage", arguments->montage);
    return SINEW_OK;
}

static sinew_result read_handler(cli_cue *cue, const char *on, sinew_error *error) {
    size_t length = strcspn(on, ":");
    if (!on[length] || !on[length + 1]) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA,
                               "expected \"type:name\", such as \"state_entered:jump\"");
    }
    cue->on_name = on + length + 1;
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)length, on);
    cli_guess guess = {.typed = typed, .length = strlen(typed)};
    sinew_error all = {0};
    for (const char *name; (name = sinew_event_type_name(++cue->on));) {
        if (strcmp(name, typed) == 0) return SINEW_OK;
        cli_guess_offer(&guess, name);
        cli_list_word(&all, name);
    }
    return cli_refuse_word("event type", typed, guess.best, all.message, error);
}

static sinew_result refuse_action(const char *name, sinew_error *error) {
    cli_guess guess = {.typed = name, .length = strlen(name)};
    sinew_error all = {0};
    cli_guess_offer(&guess, frame_key.name);
    cli_guess_offer(&guess, on_key.name);
    for (const cli_action *action = cli_actions; action->key.name; action++) {
        cli_guess_offer(&guess, action->key.name);
        cli_list_word(&all, action->key.name);
    }
    return cli_refuse_word("action", name, guess.best, all.message, error);
}

static sinew_result check_member(const sinew_item *entry, const sinew_item *member,
                                 const sinew_item **place, sinew_error *error) {
    const char *name = sinew_item_key(member);
    if (strcmp(name, frame_key.name) == 0) return cli_check_shape(member, &frame_key, place, error);
    if (strcmp(name, on_key.name) == 0) return cli_check_shape(member, &on_key, place, error);
    const cli_action *action = cli_find_action(name);
    if (!action) return refuse_action(name, error);
    if (action->beside && !sinew_item_get(entry, action->beside)) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "\"%s\" needs \"%s\" beside it", name,
                               action->beside);
    }
    bool handler = sinew_item_get(entry, on_key.name) != NULL;
    if (action->only == (handler ? CLI_IN_FRAMES : CLI_IN_HANDLERS)) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "\"%s\" needs \"%s\", not \"%s\"", name,
                               handler ? "frame" : "on", handler ? "on" : "frame");
    }
    return cli_check_shape(member, &action->key, place, error);
}

static sinew_result add_cue(cli_script *script, const sinew_item *entry, const sinew_item **place,
                            sinew_error *error) {
    const sinew_item *on = sinew_item_get(entry, "on"), *frame = sinew_item_get(entry, "frame");
    EACH_ITEM(member, entry) {
        *place = entry;
        TRY(check_member(entry, member, place, error));
    }
    *place = entry;
    if (!on == !frame) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA,
                               "expected either \"frame\" or \"on\", to say when it happens");
    }
    cli_cue *cue = &script->cues[script->cue_count];
    *cue = (cli_cue){
        .item = entry, .frame = (uint32_t)sinew_item_number(frame), .order = script->cue_count++};
    if (!on) return SINEW_OK;
    script->handler_count++;
    *place = on;
    return read_handler(cue, sinew_item_text(on), error);
}

static int compare_cues(const void *first, const void *second) {
    const cli_cue *a = first, *b = second;
    if (a->frame != b->frame) return a->frame < b->frame ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* The command line's entry goes after the file's, so that it wins. */
static sinew_result read_cues(cli_script *script, const sinew_item *file, const sinew_item *options,
                              const sinew_item **place, sinew_error *error) {
    if (cli_number_of(file, "recording", 0) > RECORDING_VERSION) {
        *place = sinew_item_get(file, "recording");
        return sinew_error_set(error, SINEW_ERROR_UNSUPPORTED,
                               "it has version %.10g, and this sinew reads up to %d; update sinew",
                               sinew_item_number(*place), RECORDING_VERSION);
    }
    if (file) {
        TRY(cli_check_shape(file, &(cli_key){.kinds = CLI_OBJECT, .keys = script_keys}, place,
                            error));
    }
    const sinew_item *entries = sinew_item_get(file, "do");
    EACH_ITEM(entry, entries) TRY(add_cue(script, entry, place, error));
    TRY(add_cue(script, options, place, error));
    qsort(script->cues, script->cue_count, sizeof *script->cues, compare_cues);
    return SINEW_OK;
}

static sinew_result set_length(cli_script *script, const cli_script_arguments *arguments,
                               const sinew_item *file, double duration, sinew_error *error) {
    const cli_cue *last = &script->cues[script->cue_count - 1];
    double frames = arguments->frames;
    if (arguments->duration > 0) {
        frames = fmax(ceil(arguments->duration / script->dt - 1e-6), 1);
    } else if (frames == 0 && cli_member(file, "frames")) {
        frames = cli_number_of(file, "frames", 0);
        if (last->frame > frames && last->frame > 1) {
            sinew_error note;
            sinew_error_set(&note, SINEW_OK, "frame %u never comes, as the script has %s",
                            last->frame, cli_count((uint64_t)frames, "frame").text);
            cli_script_blame(script, last->item, &note);
            cli_warn(note.message, NULL);
        }
    } else if (frames == 0) {
        frames =
            last->frame - 1 + (script->dt > 0 ? fmax(ceil(duration / script->dt - 1e-6), 1) : 1);
    }
    if (frames > MAX_FRAMES) {
        return sinew_error_set(error, SINEW_ERROR_LIMIT,
                               "steps of %g s make over %.0f frames; raise --dt, or give --frames",
                               script->dt, MAX_FRAMES);
    }
    script->frames = (uint32_t)frames;
    return SINEW_OK;
}

sinew_result cli_script_open(cli_script *script, const cli_script_arguments *arguments,
                             const sinew_load_options *limits, const sinew_model *model, double dt,
                             double duration, sinew_error *error) {
    *script = (cli_script){.path = arguments->path};
    if (arguments->frames && arguments->duration > 0) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "give --frames or --duration, not both");
    }
    TRY(sinew_builder_create(&(sinew_builder_desc){.model = model}, &script->store, error));
    sinew_item *options = sinew_item_object(sinew_builder_top(script->store), FROM_OPTIONS);
    TRY(read_options(options, arguments, error));
    if (script->path) {
        TRY(sinew_item_load_json(sinew_builder_top(script->store), FROM_FILE, script->path, limits,
                                 error));
    }

    const sinew_item *file = sinew_item_get(sinew_builder_top(script->store), FROM_FILE), *place;
    script->cues = calloc(cli_item_count(sinew_item_get(file, "do")) + 1, sizeof *script->cues);
    if (!script->cues || !options) return FAIL_MEMORY(error);
    if (read_cues(script, file, options, &place, error)) {
        cli_script_blame(script, place, error);
        return error->code;
    }
    script->dt = arguments->dt > 0 ? arguments->dt : cli_number_of(file, "dt", dt);
    script->seed =
        arguments->seed.given ? arguments->seed.value : (uint64_t)cli_number_of(file, "seed", 0);
    script->is_recording = cli_member(file, "recording");
    script->graph_hash = cli_member(file, "graph_hash");
    return set_length(script, arguments, file, duration, error);
}

void cli_script_close(cli_script *script) {
    sinew_builder_destroy(script->store);
    free(script->cues);
}

double cli_script_dt(const cli_script *script, uint32_t frame) {
    uint32_t first = 0;
    for (uint32_t end = script->cue_count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (script->cues[middle].frame < frame) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    double dt = script->dt;
    for (; first < script->cue_count && script->cues[first].frame == frame; first++) {
        dt = cli_number_of(script->cues[first].item, "dt", dt);
    }
    return dt;
}

double cli_script_duration(const cli_script *script) {
    double time = 0;
    for (uint32_t frame = 1; frame <= script->frames; frame++) time += cli_script_dt(script, frame);
    return time;
}
