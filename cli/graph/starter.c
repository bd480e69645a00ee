#include "starter.h"

#include "roles.h"
#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { GAITS = CLI_ROLE_JUMP };

#define SHORTEST_ACTION 0.1 /* Seconds. Anything less is a pose, which would only flash by. */

typedef struct entry {
    const char *name;
    cli_words words;
    char key[64];
    bool in_base; /* The first state plays it. */
    bool loops;
    bool holds; /* Its state is left only by a trigger. */
} entry;

typedef struct starter {
    entry *entries, *end, *roles[CLI_ROLE_OTHER];
    const entry *base; /* NULL if the first state is a blend space. */
    bool has_actions, has_holds;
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

static void list_clips(starter *s, const sinew_model *model) {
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
        *e = (entry){.name = name, .words = cli_words_of(name)};
        e->loops = cli_sounds_looping(&e->words);
        e->holds =
            e->loops || cli_sounds_final(&e->words) || sinew_clip_duration(clip) < SHORTEST_ACTION;
    }
}

static void cast_roles(starter *s) {
    static const char *const keys[] = {"idle", "walk", "run", "jump"};
    for (cli_role role = 0; role < CLI_ROLE_OTHER; role++) {
        entry *best = NULL;
        for (entry *e = s->entries; e < s->end; e++) {
            int cost = *e->key ? -1 : cli_role_cost(role, &e->words);
            if (cost >= 0 && (!best || cost < cli_role_cost(role, &best->words))) best = e;
        }
        s->roles[role] = best;
        if (!best) continue;
        snprintf(best->key, sizeof best->key, "%s", keys[role]);
        best->loops = best->in_base = role != CLI_ROLE_JUMP;
        best->holds = false;
    }
}

static bool is_taken(const starter *s, const char *key) {
    for (const entry *e = s->entries; e < s->end; e++) {
        if (strcmp(e->key, key) == 0) return true;
    }
    return strcmp(key, "move") == 0;
}

static void name_the_rest(starter *s) {
    for (entry *e = s->entries; e < s->end; e++) {
        s->has_actions = s->has_actions || !e->in_base;
        s->has_holds = s->has_holds || (!e->in_base && e->holds);
        if (*e->key) continue;
        char key[sizeof e->key];
        const char *stem = *e->words.text ? e->words.text : "clip";
        snprintf(key, sizeof key, "%s", stem);
        for (int i = 2; is_taken(s, key); i++) snprintf(key, sizeof key, "%s_%d", stem, i);
        memcpy(e->key, key, sizeof key);
    }
}

/* The prefix makes any key a name that an expression can use. */
static const char *prefix_of(const starter *s, const entry *e) {
    return e == s->roles[CLI_ROLE_JUMP] ? "" : "play_";
}

static void put_params(starter *s) {
    open_block(s, 2, "params", '{');
    if (!s->base) {
        next_line(s, 2);
        put(s, "\"speed\": 0.0");
    }
    for (const entry *e = s->entries; e < s->end; e++) {
        if (e->in_base) continue;
        next_line(s, 2);
        put(s, "\"%s%s\": \"trigger\"", prefix_of(s, e), e->key);
    }
    if (s->has_holds) {
        next_line(s, 2);
        put(s, "\"stop\": \"trigger\"");
    }
    close_block(s, 2, '}');
}

static void put_clips(starter *s) {
    open_block(s, 2, "clips", '{');
    for (const entry *e = s->entries; e < s->end; e++) {
        next_line(s, 2);
        put(s, "\"%s\": {\"name\": ", e->key);
        put_string(s, e->name);
        put(s, "%s}", e->loops ? ", \"loop\": true" : "");
    }
    close_block(s, 2, '}');
}

static void put_blend_space(starter *s) {
    static const char *const speeds[GAITS] = {"0", "1.5", "4"}; /* Metres a second. */
    put(s, "\"move\": {");
    s->first = true;
    next_line(s, 6);
    put(s, "\"type\": \"blend_space\"");
    next_line(s, 6);
    put(s, "\"x\": \"speed\"");
    open_block(s, 8, "samples", '[');
    for (int gait = 0; gait < GAITS; gait++) {
        if (!s->roles[gait]) continue;
        next_line(s, 8);
        put(s, "{\"clip\": \"%s\", \"at\": %s}", s->roles[gait]->key, speeds[gait]);
    }
    close_block(s, 8, ']');
    close_block(s, 6, '}');
}

static void put_states(starter *s) {
    open_block(s, 4, "states", '{');
    if (!s->base) {
        next_line(s, 4);
        put_blend_space(s);
    }
    for (const entry *e = s->entries; e < s->end; e++) {
        if (e->in_base && e != s->base) continue;
        next_line(s, 4);
        put(s, "\"%s\": {\"type\": \"clip\", \"clip\": \"%s\"}", e->key, e->key);
    }
    close_block(s, 4, '}');
}

static void put_transitions(starter *s, const char *base) {
    open_block(s, 4, "transitions", '[');
    for (const entry *e = s->entries; e < s->end; e++) {
        if (e->in_base) continue;
        next_line(s, 4);
        put(s, "{\"from\": \"%s\", \"to\": \"%s\", \"when\": \"%s%s\", \"duration\": 0.1}",
            e == s->roles[CLI_ROLE_JUMP] ? base : "*", e->key, prefix_of(s, e), e->key);
        if (e->holds) continue;
        next_line(s, 4);
        put(s, "{\"from\": \"%s\", \"to\": \"%s\", \"at_end\": true, \"duration\": 0.15}", e->key,
            base);
    }
    if (s->has_holds) {
        next_line(s, 4);
        put(s, "{\"from\": \"*\", \"to\": \"%s\", \"when\": \"stop\", \"duration\": 0.2}", base);
    }
    close_block(s, 4, ']');
}

/* Leaves the node open for more keys. */
static void open_node(starter *s, const char *key, const char *type) {
    open_block(s, 2, key, '{');
    next_line(s, 2);
    put(s, "\"type\": \"%s\"", type);
}

static void put_machine(starter *s, const char *key) {
    const char *base = s->base ? s->base->key : "move";
    open_node(s, key, "state_machine");
    next_line(s, 2);
    put(s, "\"name\": \"main\"");
    next_line(s, 2);
    put(s, "\"start\": \"%s\"", base);
    put_states(s);
    put_transitions(s, base);
    close_block(s, 2, '}');
}

static bool is_humanoid(const sinew_mesh *mesh) {
    sinew_humanoid *humanoid;
    sinew_result result = sinew_humanoid_create(mesh, NULL, &humanoid, NULL);
    sinew_humanoid_release(humanoid);
    return result == SINEW_OK;
}

static void put_live_nodes(starter *s) {
    open_node(s, "input", "live_morphs");
    next_line(s, 2);
    put(s, "\"input\": {\"type\": \"live_bones\", \"input\": {\"type\": \"reference\"}}");
    close_block(s, 2, '}');
}

static void put_graph(starter *s, const sinew_mesh *mesh) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    bool wrapped = avatar && !avatar->motion_only, has_clips = s->end > s->entries;
    if (has_clips && (s->has_actions || !s->base)) put_params(s);
    put_clips(s);
    if (wrapped) {
        open_node(s, "root", "avatar");
        s->margin = 2;
    }
    const char *key = wrapped ? "input" : "root";
    if (has_clips) {
        put_machine(s, key);
    } else if (wrapped && is_humanoid(mesh)) {
        put_live_nodes(s);
    } else {
        cli_warn("the model has no clips to play, so the graph shows its rest pose", NULL);
        put(s, ",\n%*s\"%s\": {\"type\": \"reference\"}", s->margin + 2, "", key);
    }
    s->margin = 0;
    if (wrapped) close_block(s, 2, '}');
}

/* The gaits first, then the jump, then the rest as the model has them. */
static void bring_roles_forward(starter *s) {
    entry *next = s->entries;
    for (cli_role role = 0; role < CLI_ROLE_OTHER; role++) {
        entry *from = s->roles[role];
        if (!from) continue;
        entry moved = *from;
        memmove(next + 1, next, (size_t)(from - next) * sizeof *next);
        *next = moved;
        for (cli_role later = role + 1; later < CLI_ROLE_OTHER; later++) {
            if (s->roles[later] && s->roles[later] < from) s->roles[later]++;
        }
        s->roles[role] = next++;
    }
}

static void choose_base(starter *s) {
    uint32_t gaits = 0;
    for (int gait = 0; gait < GAITS; gait++) gaits += s->roles[gait] != NULL;
    if (gaits > 1 || s->end == s->entries) return;
    entry *first = s->entries + (s->entries == s->roles[CLI_ROLE_JUMP] && s->entries + 1 < s->end);
    first->loops = first->in_base = true;
    s->base = first;
}

sinew_result cli_write_starter(const sinew_model *model, const char *model_path, char **text,
                               sinew_error *error) {
    starter s = {0};
    s.entries = s.end = calloc(sinew_model_clip_count(model) + 1, sizeof *s.entries);
    if (!s.entries) return cli_out_of_memory(error);
    list_clips(&s, model);
    cast_roles(&s);
    bring_roles_forward(&s);
    choose_base(&s);
    name_the_rest(&s);

    put(&s, "{\n  \"sinew\": %d,\n  \"model\": ", SINEW_GRAPH_VERSION);
    put_string(&s, model_path);
    put_graph(&s, sinew_model_mesh(model));
    put(&s, "\n}\n");
    free(s.entries);
    if (s.failed) free(s.text);
    *text = s.failed ? NULL : s.text;
    return s.failed ? cli_out_of_memory(error) : SINEW_OK;
}
