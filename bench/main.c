/* sinew-bench: the standard workloads, timed in turns with a peer and checked. */
#include "avatar_rows.h"
#include "growth.h"
#include "rows.h"
#include "with_three_vrm.h"

#include <sinew/io.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ROUNDS = 21, MAX_ROUNDS = 100000 };

typedef struct options {
    const char *model, *motion, *only;
    sinew_isa isa;
    uint32_t rounds;
    bool json, growth;
    bool scaling;
} options;

static void print_help(void) {
    puts("Usage: sinew-bench MODEL [--motion FILE] [--only WORKLOAD] [--isa NAME] [--rounds N] "
         "[--json]\n"
         "       sinew-bench MODEL --scaling [--isa NAME] [--rounds N] [--json]\n"
         "       sinew-bench --growth [--only WORKLOAD] [--rounds N] [--json]\n"
         "\n"
         "Times sinew on a glTF, GLB, BVH or pack, beside ozz or three.js, and checks the output.\n"
         "\n"
         "  --motion FILE    time a VRM that plays this VRMA instead, beside three-vrm\n"
         "  --growth         time generated files of the usual size and of ten times that\n"
         "  --scaling        time a game of 100,000 on up to every processor instead\n"
         "  --only WORKLOAD  one workload, or all whose names start with this\n"
         "  --isa NAME       scalar, sse2, avx2, avx512 or neon (default: the best there is)\n"
         "  --rounds N       turns that each library takes (default: 21)\n"
         "  --json           a line of JSON for each workload\n"
         "\n"
         "Workloads:");
    for (const row *r = rows; r->name; r++) printf("  %s\n", r->name);
    puts("\nWith --motion:");
    for (const avatar_row *r = avatar_rows; r->name; r++) printf("  %s\n", r->name);
    puts("\nWith --growth:");
    for (const growth_row *r = growth_rows; r->name; r++) printf("  %s\n", r->name);
}

static _Noreturn void wrong_usage(const char *problem, const char *argument) {
    note("%s \"%s\"; see sinew-bench --help", problem, argument);
    exit(2);
}

static sinew_isa parse_isa(const char *name) {
    sinew_isa isa = SINEW_ISA_BEST;
    while (sinew_isa_name(isa) && strcmp(sinew_isa_name(isa), name) != 0) isa++;
    if (!sinew_isa_name(isa) && strcmp(name, "avx512") != 0)
        wrong_usage("unknown instruction set", name);
    if (!sinew_isa_name(isa) || !sinew_isa_available(isa))
        fail("--isa %s: not available in this build on this processor", name);
    return isa;
}

static uint32_t parse_rounds(const char *text) {
    char *end;
    long rounds = strtol(text, &end, 10);
    if (*end || rounds < 1 || rounds > MAX_ROUNDS)
        wrong_usage("--rounds takes a whole number from 1 to 100000, not", text);
    return (uint32_t)rounds;
}

static const char *value_after(char ***argument) {
    if (!(*argument)[1]) wrong_usage("a value must follow", **argument);
    return *++*argument;
}

static options parse_options(char **argument) {
    options o = {.only = "", .rounds = DEFAULT_ROUNDS};
    for (; *argument; argument++) {
        if (strcmp(*argument, "--help") == 0 || strcmp(*argument, "-h") == 0) {
            print_help();
            exit(0);
        }
        if (strcmp(*argument, "--json") == 0)
            o.json = true;
        else if (strcmp(*argument, "--growth") == 0)
            o.growth = true;
        else if (strcmp(*argument, "--scaling") == 0)
            o.scaling = true;
        else if (strcmp(*argument, "--motion") == 0)
            o.motion = value_after(&argument);
        else if (strcmp(*argument, "--only") == 0)
            o.only = value_after(&argument);
        else if (strcmp(*argument, "--isa") == 0)
            o.isa = parse_isa(value_after(&argument));
        else if (strcmp(*argument, "--rounds") == 0)
            o.rounds = parse_rounds(value_after(&argument));
        else if (**argument == '-' || o.model)
            wrong_usage("unexpected argument", *argument);
        else
            o.model = *argument;
    }
    if (o.growth && o.model) wrong_usage("--growth makes its own files; leave out", o.model);
    if (!o.growth && !o.model) wrong_usage("missing argument", "MODEL");
    return o;
}

/* A whole name selects that row alone, although crowd-dense-1000 starts crowd-dense-10000. */
static bool selected(const row *candidate, const char *only) {
    for (const row *r = rows; r->name; r++)
        if (strcmp(r->name, only) == 0) return r == candidate;
    return strncmp(candidate->name, only, strlen(only)) == 0;
}

static bool selects_any(const char *only) {
    for (const row *r = rows; r->name; r++)
        if (selected(r, only)) return true;
    return false;
}

static subject load_subject(const char *path) {
    sinew_load_options load = {.exact = true, .allocator = &counting_allocator};
    sinew_model *model;
    sinew_error error;
    require(sinew_load(path, &load, &model, &error), &error);
    subject s = subject_create(model, path);
    sinew_model_release(model);
    return s;
}

static bool starts_with(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

static bool selects_avatar_rows(const char *only) {
    for (const avatar_row *r = avatar_rows; r->name; r++)
        if (starts_with(r->name, only)) return true;
    return false;
}

static sinew_model *load_avatar(const options *o) {
    sinew_load_options load = {.allocator = &counting_allocator};
    sinew_model *avatar, *model;
    sinew_error error;
    require(sinew_load(o->model, &load, &avatar, &error), &error);
    load.retarget = true;
    require(sinew_load_clips(avatar, o->motion, &load, &model, &error), &error);
    sinew_model_release(avatar);
    return model;
}

static bool measure_avatar(const options *o) {
    if (!selects_avatar_rows(o->only))
        wrong_usage("with --motion, no workload's name starts with", o->only);
    sinew_model *model = load_avatar(o);
    note("%s: %u joints, %s, %u rounds", o->model, sinew_mesh_bone_count(sinew_model_mesh(model)),
         sinew_isa_name(o->isa == SINEW_ISA_BEST ? sinew_isa_best() : o->isa), o->rounds);
    bool has_peer = three_vrm_open(o->model, o->motion), right = true;
    avatar_bench b = {model, o->isa, o->rounds, {o->json, has_peer ? "three_vrm" : NULL, ""}};
    report_heading(&b.report);
    for (const avatar_row *r = avatar_rows; r->name; r++)
        if (starts_with(r->name, o->only)) right &= r->measure(&b, r->name);
    if (has_peer) three_vrm_close();
    sinew_model_release(model);
    return right;
}

static bool measure_growth_rows(const options *o) {
    report r = {o->json, NULL, ""};
    bool any = false, right = true;
    for (const growth_row *own = growth_rows; own->name; own++) {
        if (!starts_with(own->name, o->only)) continue;
        if (!any) report_heading(&r);
        any = true;
        right &= measure_growth(own, o->rounds, &r);
    }
    if (!any) wrong_usage("with --growth, no workload's name starts with", o->only);
    return right;
}

int main(int count, char **arguments) {
    options o = parse_options(arguments + (count > 0));
    if (o.growth) return measure_growth_rows(&o) ? 0 : 1;
    if (o.motion) return measure_avatar(&o) ? 0 : 1;
    if (!selects_any(o.only) && selects_avatar_rows(o.only))
        wrong_usage("--motion is needed for", o.only);
    if (!selects_any(o.only)) wrong_usage("no workload's name starts with", o.only);

    subject s = load_subject(o.model);
    note("%s: %u joints, %s, %u rounds", o.model, s.bone_count,
         sinew_isa_name(o.isa == SINEW_ISA_BEST ? sinew_isa_best() : o.isa), o.rounds);
    const contender *peer = peer_open(&s);
    bench b = {&s, &sinew_contender, peer, o.isa, o.rounds, {o.json, peer ? peer->name : NULL, ""}};

    bool right = true;
    report_heading(&b.report);
    if (o.scaling) right = scaling_row.measure(&b, &scaling_row);
    for (const row *r = rows; r->name && !o.scaling; r++)
        if (selected(r, o.only)) right &= r->measure(&b, r);

    if (peer) peer_close();
    subject_destroy(&s);
    return right ? 0 : 1;
}
