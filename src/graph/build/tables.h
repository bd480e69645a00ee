/* Shorthand for the built-in field tables. A file defines OWNER as the struct that they fill. */
#ifndef SN_GRAPH_BUILD_TABLES_H
#define SN_GRAPH_BUILD_TABLES_H

#include <sinew/field.h>

/* Only the schema reads the help, and a build that has to be small can leave it out. */
#ifdef SINEW_NO_HELP
#define HELP_OR 1 ? NULL:
#else
#define HELP_OR
#endif

/* The key has its member's name. The help comes first in the rest, and designators may follow. */
#define FIELD(member, type, ...) KEYED_FIELD(#member, member, type, __VA_ARGS__)
#define KEYED_FIELD(key, member, type, ...)                                           \
    {                                                                                 \
        .name = (key), .kind = SINEW_FIELD_##type, .offset = offsetof(OWNER, member), \
        .help = HELP_OR __VA_ARGS__                                                   \
    }

/* Designators. */
#define SECONDS .min = 0, .max = 1e9
#define OF(type, table) .size = sizeof(type), .fields = (table)
#define REQUIRED SINEW_FIELD_REQUIRED

#endif
