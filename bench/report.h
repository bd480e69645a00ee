/* Prints a row as a line of JSON, or as a line of the table for each figure. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <stdbool.h>

typedef struct report {
    bool json;
    const char *peer; /* Its name, or NULL. */
    const char *row;  /* The table names a row on its first line only. */
} report;

typedef struct figure {
    const char *key;  /* The peer's key is its name, "_" and this. */
    const char *unit; /* NULL: not for the table. */
    double ours;
    double theirs; /* NaN: none. */
    double ratio;  /* Likewise. */
} figure;

void report_heading(const report *r);
void report_begin(report *r, const char *row);
void report_figure(report *r, figure f);
void report_value(report *r, const char *key, const char *unit, double value);
void report_end(const report *r);

#endif
