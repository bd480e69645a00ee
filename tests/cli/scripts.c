#include "scripts.h"

#include <stdlib.h>
#include <string.h>

void write_script(double dt, int frames, const char *entries) {
    char text[1024];
    snprintf(text, sizeof text, "{'dt': %g, 'frames': %d, 'do': [%s]}", dt, frames, entries);
    write_json("s.json", text);
}

void play_script(const char *graph, double dt, int frames, const char *entries) {
    write_graph("g.json", graph);
    write_script(dt, frames, entries);
    run_lines(0, "run g.json --script s.json --exact --json");
}

void refuse_script(const char *graph, const char *entries, const char *message) {
    write_graph("g.json", graph);
    write_script(0.25, 1, entries);
    refused(1, "run g.json --script s.json", message);
}

void expect_json(const char *path, const char *want) {
    char *got = json_dumps(at(path), JSON_COMPACT);
    for (char *c = got; (c = strchr(c, '"'));) *c = '\'';
    assert_string_equal(got, want);
    free(got);
}
