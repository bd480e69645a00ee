#include "report.h"

#include "support.h"

#include <math.h>
#include <stdio.h>

#define LABELS "%-22s %-28s"

void report_heading(const report *r) {
    if (r->json) return;
    printf(LABELS " %9s", "workload", "unit", "sinew");
    if (r->peer) printf(" %9s %9s", r->peer, "ratio");
    putchar('\n');
}

void report_begin(report *r, const char *row) {
    r->row = row;
    if (r->json) printf("{\"workload\": \"%s\"", row);
}

static void print_json_number(double value) {
    if (!isfinite(value))
        fputs("null", stdout);
    else
        printf("%.*g", value == floor(value) ? 17 : 6, value);
}

static void print_json(const report *r, figure f) {
    printf(", \"%s\": ", f.key);
    print_json_number(f.ours);
    if (!isnan(f.theirs)) {
        printf(", \"%s_%s\": ", r->peer, f.key);
        print_json_number(f.theirs);
    }
    if (!isnan(f.ratio)) {
        fputs(", \"ratio\": ", stdout);
        print_json_number(f.ratio);
    }
}

static void print_cell(double value) {
    if (!isnan(value)) printf(" %9.*f", value >= 100 || value == floor(value) ? 0 : 2, value);
}

void report_figure(report *r, figure f) {
    if (r->json) {
        print_json(r, f);
    } else if (f.unit) {
        printf(LABELS, r->row, f.unit);
        print_cell(f.ours);
        print_cell(f.theirs);
        print_cell(f.ratio);
        putchar('\n');
        r->row = "";
    }
}

void report_value(report *r, const char *key, const char *unit, double value) {
    report_figure(r, (figure){key, unit, value, NAN, NAN});
}

void report_end(const report *r) {
    if (r->json) puts("}");
    if (fflush(stdout) != 0) fail("cannot write to standard output");
}
