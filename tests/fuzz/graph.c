/* Graph files and their expressions, on the mannequin. */
#include "fuzz.h"

#include "fixture.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char expressions[] =
    "{\"sinew\": 1, \"params\": {\"v\": 0, \"on\": false, \"aim\": [0, 0, 1]}, /* Both kinds. */\n"
    "\"root\": {\"type\": \"set_curve\", \"input\": {\"type\": \"reference\"}, \"curves\": {\n"
    "\"smile\": \"on && !(v >= 2) || v != 1 ? clamp(v * 2 - aim.x / 3, -1, 1e3) : curve(blink)\",\n"
    "\"frown\": \"min(abs(v), max(sqrt(v), -v))\",}}} // The end.";

static void seed_the_schemas_cases(void) {
    json_t *cases = json_load_file(SOURCE_FOLDER "/schema/cases.json", 0, NULL);
    json_t *good = json_object_get(cases, "good");
    fuzz_require(good);
    for (void *at = json_object_iter(good); at; at = json_object_iter_next(good, at)) {
        json_t *graph = json_copy(json_object_get(cases, "base"));
        json_object_update(graph, json_object_iter_value(at));
        char *text = json_dumps(graph, JSON_COMPACT);
        fuzz_seed(text, strlen(text));
        free(text);
        json_decref(graph);
    }
    json_decref(cases);
}

void fuzz_begin(void) {
    static const char *const examples[] = {"combo", "crowd", "feet", "locomotion", "reach"};
    for (uint32_t i = 0; i < COUNT(examples); i++) {
        blob file = read_file(text_of("%s/examples/%s.json", SOURCE_FOLDER, examples[i]));
        fuzz_seed(file.bytes, file.size);
    }
    fuzz_seed(expressions, strlen(expressions));
    seed_the_schemas_cases();
}

/* Whatever the path, so that changing it does not end the run. */
static bool supply(const char *uri, const void **bytes, size_t *size, void *user) {
    static const char linked[] = "{\"sinew\": 1, \"root\": {\"type\": \"input\"}}";
    static void *pack;
    static size_t pack_size;
    (void)user;
    if (!pack) {
        pack_size = sinew_pack_size(fuzz_mannequin());
        pack = sinew_allocate(NULL, pack_size, 1);
        fuzz_require(!sinew_pack_write(fuzz_mannequin(), pack, pack_size, NULL));
    }
    const char *text = strstr(uri, "link") ? linked : strstr(uri, ".json") ? "{}" : NULL;
    *bytes = text ? text : pack;
    *size = text ? strlen(text) : pack_size;
    return true;
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    sinew_error error;
    sinew_graph *graph;
    sinew_load_options load = {.exact = true, .read = supply};
    sinew_graph_options given = {.load = &load, .model = fuzz_mannequin()};
    if (!fuzz_accepted(sinew_load_graph_memory(bytes, size, "file", &given, &graph, &error),
                       &error))
        return false;
    fuzz_play_graph(graph);
    sinew_graph_release(graph);
    return true;
}
