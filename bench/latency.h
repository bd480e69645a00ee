/* The time from a tracker's datagrams to an avatar's pose, over loopback. */
#ifndef BENCH_LATENCY_H
#define BENCH_LATENCY_H

#include "avatar_rows.h"

bool live_latency(avatar_bench *b, const char *name);

#endif
