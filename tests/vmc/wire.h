/* Packets written byte by byte, with no help from the library. */
#ifndef SINEW_TESTS_VMC_WIRE_H
#define SINEW_TESTS_VMC_WIRE_H

#include "check.h"
#include "tally.h"

#include <sinew/vmc.h>

#define EXT "/VMC/Ext/"

typedef struct packet {
    size_t size;
    uint8_t bytes[2048];
} packet;

/* Takes an int for i, a double for f and a string for s. */
packet message(const char *address, const char *types, ...);

packet bundle_of(const packet *parts, size_t count);
#define BUNDLE(...) \
    bundle_of((const packet[]){__VA_ARGS__}, sizeof((const packet[]){__VA_ARGS__}) / sizeof(packet))

/* In Unity's axes: a bone with no offset that turns about +X, which the mirroring leaves alone. */
packet bone(const char *name, double degrees);
packet hips_at(double x, double y, double z);
packet weight(const char *name, double value);
#define APPLY message(EXT "Blend/Apply", "")
#define OK message(EXT "OK", "i", 1)

/* Of a rotation about +X. */
double degrees_of(sinew_quat rotation);

/* Of the last expression with that name, or -1. */
float weight_of(const sinew_capture *capture, const char *name);

#endif
