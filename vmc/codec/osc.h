/* The sizes of OSC's parts. */
#ifndef SVMC_OSC_H
#define SVMC_OSC_H

#include "support.h"

#include <sinew/osc.h>

#define BUNDLE_MARK "#bundle"
enum { BUNDLE_HEAD = 16, VARIES = -1, UNDEFINED = -2 };

static inline size_t svmc_padded(size_t size) {
    return (size + 3) & ~(size_t)3;
}

static inline int svmc_type_size(char type) {
    switch (type) {
    case 'i':
    case 'f':
    case 'c':
    case 'r':
    case 'm':
        return 4;
    case 'h':
    case 'd':
    case 't':
        return 8;
    case 's':
    case 'S':
    case 'b':
        return VARIES;
    default:
        return type && strchr("TFNI[]", type) ? 0 : UNDEFINED;
    }
}

#endif
