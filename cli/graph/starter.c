#include "starter.h"

#include "journeys.h"
#include "roles.h"
#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { GAITS = CLI_ROLE_AIR };

#define SHORTEST_ACTION 0.1 /* Seconds. Anything less is a pose. */

typedef struct entry {
    const sinew_clip *clip;
    const char *name;
    const char *key; /* Only if the machine plays it. */
    cli_clip_source source;
    cli_words words;
    int32_t carrier;
    bool loops, holds, travels;
} entry;

typedef struct starter {
    entry *entries, *end, *roles[CLI_ROLE_OTHER];
    entry *base; /* NULL if the first state is a blend space. */
    int32_t motion_bone;
    int margin; /* Added to every indent. */
    char *text;
    size_t size, capacity;
    bool failed, first;
} starter;

static void put(starter *s, const char *format, ...) {
    enum { LONGEST_PIECE = 512 };
    if (s->size + LONGEST_PIECE > s->capacity) {
        char *larger = realloc(s->text, 2 * s->capacity + LONGEST_PIECE);
        s->failed = s->failed || !larger;
        if (!larger) return;
        s->text = larger;
        s->capacity = 2 * s->capacity + LONGEST_PIECE;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->text + s->size, LONGEST_PIECE, format, arguments);
    va_end(arguments);
    s->size += strlen(s->text + s->size);
}

static void put_string(starter *s, const char *text) {
    put(s, "\"");
    while (*text) {
        const char *start = text;
        uint32_t character = cli_next_character(&text);
        if (cli_is_control(character)) {
            put(s, "\\u%04x", (unsigned)character);
        } else {
            put(s, "%s%.*s", character == '"' || character == '\\' ? "\\" : "", (int)(text - start),
                start);
        }
    }
    put(s, "\"");
}

/* Members go one to a line, between open_block and close_block. */
static void open_block(starter *s, int indent, const char *key, char bracket) {
    put(s, ",\n%*s\"%s\": %c", s->margin + indent, "", key, bracket);
    s->first = true;
}

static void next_line(starter *s, int indent) {
    put(s, "%s\n%*s", s->first ? "" : ",", s->margin + indent + 2, "");
    s->first = false;
}

static void close_block(starter *s, int indent, char bracket) {
    if (!s->first) put(s, "\n%*s", s->margin + indent, "");
    put(s, "%c", bracket);
    s->first = false;
}

static void list_clips(starter *s, const sinew_model *model, const cli_clip_source *sources) {
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        const char *name = sinew_clip_name(clip);
        bool findable =
            *name && cli_is_utf8(name) && sinew_model_find_clip(model, name, NULL) == clip;
        if (!findable || sinew_clip_get_info(clip).additive) {
            sinew_error note;
            sinew_error_set(&note, SINEW_OK, "clip %u, \"%s\", is left out: it %s", i, name,
                            findable ? "is additive" : "has no name of its own");
            cli_warn(note.message, NULL);
            continue;
        }
        entry *e = s->end++;
        *e = (entry){clip, name, .words = cli_words_of(name), .carrier = SINEW_NONE};
        if (sources) e->source = sources[i];
        if (sinew_clip_duration(clip) < SHORTEST_ACTION) continue;
        e->holds = cli_sounds_final(&e->words);
        e->loops = !e->holds && cli_sounds_looping(&e->words);
    }
}

/* A graph has one motion bone. A body that falls is not going anywhere. */
static sinew_result find_travel(starter *s, const sinew_mesh *mesh, sinew_error *error) {
    s->motion_bone = SINEW_NONE;
    for (entry *e = s->entries; e < s->end; e++) {
        if (!e->holds) TRY(cli_find_carrier(mesh, e->clip, &e->carrier, error));
        if (e->carrier != SINEW_NONE &&
            (s->motion_bone == SINEW_NONE || e->carrier < s->motion_bone))
            s->motion_bone = e->carrier;
    }
    for (entry *e = s->entries; e < s->end; e++)
        e->travels = e->carrier != SINEW_NONE && e->carrier == s->motion_bone;
    return SINEW_OK;
}

static const char *const role_keys[] = {"idle", "walk", "run", "air", "jump", "land", "jump"};

/* A key must not hide another of the model's clips. */
static const char *key_for(const starter *s, const entry *own, const char *key) {
    for (const entry *e = s->entries; e < s->end; e++) {
        if (strcmp(e->name, key) == 0) return own->name;
    }
    return key;
}

static entry *best_for(const starter *s, cli_role role) {
    entry *best = NULL;
    for (entry *e = s->entries; e < s->end; e++) {
        int cost = e->key ? -1 : cli_role_cost(role, &e->words);
        if (cost >= 0 && (!best || cost < cli_role_cost(role, &best->words))) best = e;
    }
    return best;
}

static void cast(starter *s, cli_role role) {
    entry *best = s->roles[role] = best_for(s, role);
    if (!best) return;
    best->key = key_for(s, best, role_keys[role]);
    best->loops = role <= CLI_ROLE_AIR;
}

/* The parts of a jump come before a whole one, which cannot wait for the ground. */
static void cast_roles(starter *s) {
    for (int gait = 0; gait < GAITS; gait++) cast(s, (cli_role)gait);
    if (best_for(s, CLI_ROLE_JUMP) || best_for(s, CLI_ROLE_TAKE_OFF)) cast(s, CLI_ROLE_AIR);
    if (s->roles[CLI_ROLE_AIR]) cast(s, CLI_ROLE_TAKE_OFF);
    if (s->roles[CLI_ROLE_AIR]) cast(s, CLI_ROLE_LAND);
    if (!s->roles[CLI_ROLE_TAKE_OFF]) cast(s, CLI_ROLE_JUMP);
}

/* With no gait, it is the first clip that has no role, or else the one that has. */
static void choose_base(starter *s) {
    uint32_t gaits = 0;
    for (int gait = 0; gait < GAITS; gait++) {
        if (s->roles[gait]) s->base = gaits++ ? NULL : s->roles[gait];
    }
    if (gaits) return;
    s->base = s->entries;
    while ((s->base->key || sinew_clip_duration(s->base->clip) < SHORTEST_ACTION) &&
           s->base + 1 < s->end)
        s->base++;
    if (s->base->key) {
        for (entry *e = s->entries; e < s->end; e++) e->key = NULL;
        for (cli_role role = 0; role < CLI_ROLE_OTHER; role++) s->roles[role] = NULL;
    }
    s->base->key = s->base->name;
    s->base->loops = true;
}

static const entry *jump_of(const starter *s) {
    return s->roles[s->roles[CLI_ROLE_TAKE_OFF] ? CLI_ROLE_TAKE_OFF : CLI_ROLE_JUMP];
}

static void put_line(starter *s, int indent, const char *text) {
    next_line(s, indent);
    put(s, "%s", text);
}

static void put_params(starter *s) {
    if (s->base && !jump_of(s) && !s->roles[CLI_ROLE_AIR]) return;
    open_block(s, 2, "params", '{');
    if (!s->base) put_line(s, 2, "\"speed\": 0.0");
    if (jump_of(s)) put_line(s, 2, "\"jump\": \"trigger\"");
    if (s->roles[CLI_ROLE_AIR]) put_line(s, 2, "\"grounded\": true");
    close_block(s, 2, '}');
}

/* Fades would cut an action's travel short, unless montages alone give motion. */
static void put_motion(starter *s, const sinew_mesh *mesh) {
    if (s->motion_bone == SINEW_NONE) return;
    bool in_machine = false;
    for (const entry *e = s->entries; e < s->end; e++)
        in_machine = in_machine || (e->key && e->travels);
    const char *bone = sinew_mesh_get_bone(mesh, (sinew_mesh_bone){s->motion_bone}).name;
    if (cli_is_utf8(bone)) {
        put(s, ",\n  \"motion_bone\": ");
        put_string(s, bone);
    }
    if (!in_machine) put(s, ",\n  \"motion_mode\": \"montages\"");
}

/* Other gaits are left for a blend space. */
static bool is_montage(const entry *e) {
    return !e->key && (e->holds || (e->loops && !cli_sounds_like_gait(&e->words)));
}

static void put_clip(starter *s, const entry *e) {
    const char *file = e->source.file, *name = file                          ? e->source.name
                                               : e->key && e->key != e->name ? e->name
                                                                             : NULL;
    bool loops = e->loops && !is_montage(e);
    if (!e->key && !loops && !e->travels && !file) return;
    next_line(s, 2);
    put_string(s, e->key ? e->key : e->name);
    put(s, ": {%s", file ? "\"file\": " : "");
    if (file) put_string(s, file);
    if (name) put(s, "%s\"name\": ", file ? ", " : "");
    if (name) put_string(s, name);
    if (loops) put(s, "%s\"loop\": true", file || name ? ", " : "");
    if (e->travels) put(s, "%s\"root_motion\": true", file || name || loops ? ", " : "");
    put(s, "}");
}

static void put_clips(starter *s) {
    static const cli_role order[] = {CLI_ROLE_IDLE,     CLI_ROLE_WALK, CLI_ROLE_RUN, CLI_ROLE_JUMP,
                                     CLI_ROLE_TAKE_OFF, CLI_ROLE_AIR,  CLI_ROLE_LAND};
    open_block(s, 2, "clips", '{');
    if (s->base) put_clip(s, s->base);
    for (int i = 0; i < CLI_ROLE_OTHER; i++) {
        if (s->roles[order[i]] && s->roles[order[i]] != s->base) put_clip(s, s->roles[order[i]]);
    }
    for (const entry *e = s->entries; e < s->end; e++) {
        if (!e->key) put_clip(s, e);
    }
    close_block(s, 2, '}');
}

static void put_montages(starter *s) {
    bool any = false;
    for (const entry *e = s->entries; e < s->end; e++) {
        if (!is_montage(e)) continue;
        if (!any) open_block(s, 2, "montages", '{');
        any = true;
        next_line(s, 2);
        put_string(s, e->name);
        put(s, ": {\"slot\": \"body\", \"clip\": ");
        put_string(s, e->name);
        put(s, e->holds
                   ? ", \"hold\": true}"
                   : ", \"sections\": [{\"name\": \"loop\", \"time\": 0, \"next\": \"loop\"}]}");
    }
    if (any) close_block(s, 2, '}');
}

static void put_blend_space(starter *s) {
    static const char *const speeds[GAITS] = {"0", "1.5", "4"}; /* Metres a second. */
    put_line(s, 6, "\"move\": {\"type\": \"blend_space\", \"x\": \"speed\", \"samples\": [");
    s->first = true;
    for (int gait = 0; gait < GAITS; gait++) {
        if (!s->roles[gait]) continue;
        put_line(s, 8, "{\"clip\": ");
        put_string(s, s->roles[gait]->key);
        put(s, ", \"at\": %s}", speeds[gait]);
    }
    put(s, "]}");
}

static void put_state(starter *s, const char *name, const entry *e) {
    if (!e) return;
    next_line(s, 6);
    put(s, "\"%s\": {\"type\": \"clip\", \"clip\": ", name);
    put_string(s, e->key);
    put(s, "}");
}

static void put_transition(starter *s, const char *from, const char *to, const char *when,
                           double duration) {
    next_line(s, 6);
    put(s, "{\"from\": \"%s\", \"to\": \"%s\", ", from, to);
    if (when) {
        put(s, "\"when\": \"%s\"", when);
    } else {
        put(s, "\"at_end\": true");
    }
    put(s, ", \"duration\": %g}", duration);
}

static void put_transitions(starter *s, const char *base) {
    const entry *air = s->roles[CLI_ROLE_AIR], *land = s->roles[CLI_ROLE_LAND];
    if (!jump_of(s) && !air) return;
    open_block(s, 6, "transitions", '[');
    if (jump_of(s)) put_transition(s, base, "jump", "jump", 0.1);
    if (air) put_transition(s, base, "air", "!grounded", 0.2);
    if (jump_of(s)) put_transition(s, "jump", air ? "air" : base, NULL, 0.15);
    if (air) put_transition(s, "air", land ? "land" : base, "grounded", 0.1);
    if (land && jump_of(s)) put_transition(s, "land", "jump", "jump", 0.1);
    if (land) put_transition(s, "land", "air", "!grounded", 0.2);
    if (land && !s->base) put_transition(s, "land", base, "speed > 0.5", 0.3);
    if (land) put_transition(s, "land", base, NULL, 0.15);
    close_block(s, 6, ']');
}

static void put_slot(starter *s, const char *key) {
    const char *base = s->base ? "base" : "move";
    for (int gait = 0; s->base && gait < GAITS; gait++) {
        if (s->roles[gait]) base = role_keys[gait];
    }
    open_block(s, 2, key, '{');
    put_line(s, 2, "\"type\": \"slot\", \"name\": \"body\", \"always_update\": true");
    open_block(s, 4, "input", '{');
    put_line(s, 4, "\"type\": \"state_machine\", \"name\": \"main\"");
    open_block(s, 6, "states", '{');
    if (!s->base) put_blend_space(s);
    put_state(s, base, s->base);
    put_state(s, "jump", jump_of(s));
    put_state(s, "air", s->roles[CLI_ROLE_AIR]);
    put_state(s, "land", s->roles[CLI_ROLE_LAND]);
    close_block(s, 6, '}');
    put_transitions(s, base);
    close_block(s, 4, '}');
    close_block(s, 2, '}');
}

static bool is_humanoid(const sinew_mesh *mesh) {
    sinew_humanoid *humanoid;
    sinew_result result = sinew_humanoid_create(mesh, NULL, &humanoid, NULL);
    sinew_humanoid_release(humanoid);
    return result == SINEW_OK;
}

static void put_root(starter *s, const sinew_mesh *mesh) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    bool wrapped = avatar && !avatar->motion_only;
    const char *key = wrapped ? "input" : "root";
    if (wrapped) {
        open_block(s, 2, "root", '{');
        put_line(s, 2, "\"type\": \"avatar\"");
        s->margin = 2;
    }
    if (s->end > s->entries) {
        put_slot(s, key);
    } else if (wrapped && is_humanoid(mesh)) {
        open_block(s, 2, key, '{');
        put_line(s, 2, "\"type\": \"live_morphs\"");
        put_line(s, 2,
                 "\"input\": {\"type\": \"live_bones\", \"input\": {\"type\": \"reference\"}}");
        close_block(s, 2, '}');
    } else {
        cli_warn("the model has no clips to play, so the graph shows its rest pose", NULL);
        put(s, ",\n%*s\"%s\": {\"type\": \"reference\"}", s->margin + 2, "", key);
    }
    s->margin = 0;
    if (wrapped) close_block(s, 2, '}');
}

sinew_result cli_write_starter(const sinew_model *model, const char *model_path,
                               const cli_clip_source *sources, char **text, sinew_error *error) {
    starter s = {0};
    s.entries = s.end = calloc(sinew_model_clip_count(model) + 1, sizeof *s.entries);
    if (!s.entries) return FAIL_MEMORY(error);
    list_clips(&s, model, sources);
    sinew_result result = find_travel(&s, sinew_model_mesh(model), error);

    put(&s, "{\n  \"sinew\": %d,\n  \"model\": ", SINEW_GRAPH_VERSION);
    put_string(&s, model_path);
    if (s.end > s.entries) {
        cast_roles(&s);
        choose_base(&s);
        put_motion(&s, sinew_model_mesh(model));
        put_params(&s);
        put_clips(&s);
        put_montages(&s);
    } else {
        put(&s, ",\n  \"clips\": {}");
    }
    put_root(&s, sinew_model_mesh(model));
    put(&s, "\n}\n");
    free(s.entries);
    if (!result && s.failed) result = FAIL_MEMORY(error);
    if (result) free(s.text);
    *text = result ? NULL : s.text;
    return result;
}
