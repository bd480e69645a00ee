/* One table says how each message lies on the wire, for reading and for writing. */
#include "support.h"

#include <sinew/vmc_message.h>

#include <math.h>

enum { MOST_PARTS = 8, MOST_ARGUMENTS = 14 };

/* A part is `count` values in a row. Beside OSC's i, f and s, there are x, the three floats of a
 * point, and q, the four of a rotation. From an `optional` part on, the message may be cut off. */
typedef struct part {
    char type;
    uint8_t count, offset;
    bool optional;
} part;

typedef struct form {
    const char *address;
    part parts[MOST_PARTS];
} form;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PART(type, count, member, optional) {type, count, offsetof(sinew_vmc_message, as.member), optional}
#define INT(member) PART('i', 1, member, false)
#define FLOATS(count, member) PART('f', count, member, false)
#define TEXT(member) PART('s', 1, member, false)
#define POINT(member) PART('x', 3, member, false)
#define POSE(member) TEXT(member.name), POINT(member.position), PART('q', 4, member.rotation, false)
/* NOLINTEND(bugprone-macro-parentheses) */
#define EXT "/VMC/Ext/"

static const form forms[] = {
    [SINEW_VMC_ROOT] = {EXT "Root/Pos", {POSE(root.pose), PART('f', 3, root.scale, true), POINT(root.offset)}},
    [SINEW_VMC_BONE] = {EXT "Bone/Pos", {POSE(pose)}},
    [SINEW_VMC_EXPRESSION] = {EXT "Blend/Val", {TEXT(expression.name), FLOATS(1, expression.weight)}},
    [SINEW_VMC_APPLY] = {.address = EXT "Blend/Apply"},
    [SINEW_VMC_STATE] = {EXT "OK", {INT(state.loaded), PART('i', 1, state.calibration, true),
                                    INT(state.mode), PART('i', 1, state.tracking, true)}},
    [SINEW_VMC_TIME] = {EXT "T", {FLOATS(1, time)}},
    [SINEW_VMC_CAMERA] = {EXT "Cam", {POSE(camera.pose), FLOATS(1, camera.field_of_view)}},
    [SINEW_VMC_BUTTON] = {EXT "Con", {INT(button.state), TEXT(button.name), INT(button.is_left),
                                      INT(button.is_touch), INT(button.is_axis), FLOATS(3, button.axis)}},
    [SINEW_VMC_KEY] = {EXT "Key", {INT(key.down), TEXT(key.name), INT(key.code)}},
    [SINEW_VMC_MIDI_NOTE] = {EXT "Midi/Note", {INT(note.on), INT(note.channel), INT(note.number),
                                               FLOATS(1, note.velocity)}},
    [SINEW_VMC_MIDI_KNOB] = {EXT "Midi/CC/Val", {INT(knob.number), FLOATS(1, knob.value)}},
    [SINEW_VMC_MIDI_SWITCH] = {EXT "Midi/CC/Bit", {INT(knob.number), INT(knob.on)}},
    [SINEW_VMC_HEADSET] = {EXT "Hmd/Pos", {POSE(pose)}},
    [SINEW_VMC_CONTROLLER] = {EXT "Con/Pos", {POSE(pose)}},
    [SINEW_VMC_TRACKER] = {EXT "Tra/Pos", {POSE(pose)}},
    [SINEW_VMC_HEADSET_LOCAL] = {EXT "Hmd/Pos/Local", {POSE(pose)}},
    [SINEW_VMC_CONTROLLER_LOCAL] = {EXT "Con/Pos/Local", {POSE(pose)}},
    [SINEW_VMC_TRACKER_LOCAL] = {EXT "Tra/Pos/Local", {POSE(pose)}},
    [SINEW_VMC_LISTENING] = {EXT "Rcv", {INT(listening.on), INT(listening.port),
                                         PART('s', 1, listening.address, true)}},
    [SINEW_VMC_LIGHT] = {EXT "Light", {POSE(light.pose), FLOATS(4, light.color)}},
    [SINEW_VMC_MODEL] = {EXT "VRM", {TEXT(model.path), TEXT(model.title), PART('s', 1, model.hash, true)}},
    [SINEW_VMC_REMOTE_MODEL] = {EXT "Remote", {TEXT(remote.service), TEXT(remote.json)}},
    [SINEW_VMC_OPTION] = {EXT "Opt", {TEXT(text)}},
    [SINEW_VMC_CONFIG] = {EXT "Config", {TEXT(text)}},
    [SINEW_VMC_BACKGROUND] = {EXT "Setting/Color", {FLOATS(4, color)}},
    [SINEW_VMC_WINDOW] = {EXT "Setting/Win", {INT(window.topmost), INT(window.transparent),
                                              INT(window.click_through), INT(window.borderless)}},
    [SINEW_VMC_THRU] = {"/VMC/Thru/", {TEXT(thru.text)}},
    [SINEW_VMC_SET_PERIOD] = {EXT "Set/Period", {INT(period.state), INT(period.root), INT(period.bones),
                                                 INT(period.expressions), INT(period.camera),
                                                 INT(period.devices)}},
    [SINEW_VMC_SET_GAZE] = {EXT "Set/Eye", {INT(gaze.on), POINT(gaze.target)}},
    [SINEW_VMC_REQUEST] = {.address = EXT "Set/Req"},
    [SINEW_VMC_RESPONSE] = {EXT "Set/Res", {TEXT(text)}},
    [SINEW_VMC_CALIBRATE_READY] = {.address = EXT "Set/Calib/Ready"},
    [SINEW_VMC_CALIBRATE] = {EXT "Set/Calib/Exec", {INT(mode)}},
    [SINEW_VMC_SET_CONFIG] = {EXT "Set/Config", {TEXT(text)}},
    [SINEW_VMC_SHORTCUT] = {EXT "Set/Shortcut", {TEXT(text)}}};

static const part thru_number[] = {TEXT(thru.text), FLOATS(1, thru.number), {0}},
                  thru_integer[] = {TEXT(thru.text), INT(thru.integer), {0}};
/* clang-format on */

const char *sinew_vmc_address(sinew_vmc_kind kind) {
    return kind < LENGTH_OF(forms) ? forms[kind].address : NULL;
}

static bool is_thru(const char *address) {
    const char *start = forms[SINEW_VMC_THRU].address;
    return address && strncmp(address, start, strlen(start)) == 0;
}

static const part *parts_of(const sinew_vmc_message *message) {
    int type = message->kind == SINEW_VMC_THRU ? message->as.thru.type : 0;
    return type == 'f' ? thru_number : type == 'i' ? thru_integer : forms[message->kind].parts;
}

static char wire_type(const part *p) {
    return (char)(p->type == 'x' || p->type == 'q' ? 'f' : p->type);
}

/* Between Unity's axes and ours, either way. Subtracting keeps a zero positive. */
static void mirror(const part *p, float *values) {
    if (p->type == 'x') values[0] = 0 - values[0];
    if (p->type != 'q') return;
    values[1] = 0 - values[1];
    values[2] = 0 - values[2];
}

static bool are_sound(const part *p, const float *values) {
    for (int i = 0; i < p->count; i++) {
        if (!isfinite(values[i]) || (p->type == 'x' && fabsf(values[i]) > SVMC_FARTHEST))
            return false;
    }
    return true;
}

static double length_of(const float *q) {
    double sum = 0;
    for (int i = 0; i < 4; i++) sum += (double)q[i] * q[i];
    return sqrt(sum);
}

/* Whether the types start with those of the parts up to the next optional one. */
static bool has_group(const part *first, const char *types) {
    for (const part *p = first; p->type && (p == first || !p->optional); p++) {
        for (int i = 0; i < p->count; i++) {
            if (*types++ != wire_type(p)) return false;
        }
    }
    return true;
}

/* Gives what is wrong, or NULL. */
static const char *read_part(const part *p, sinew_osc_message *rest, void *field) {
    sinew_osc_argument argument = {0};
    float values[4] = {0};
    for (int i = 0; i < p->count; i++) {
        if (!sinew_osc_next(rest, &argument)) return "an argument is cut short";
        values[i] = (float)argument.number;
    }
    if (p->type == 's') *(const char **)field = argument.text;
    if (p->type == 'i') *(int32_t *)field = (int32_t)argument.integer;
    if (wire_type(p) != 'f') return NULL;
    if (!are_sound(p, values)) return "a number is not finite, or a position is beyond 1e9";
    if (p->type == 'q') {
        double length = length_of(values);
        if (length == 0) return "the quaternion is zero";
        for (int i = 0; i < 4; i++) values[i] = (float)(values[i] / length);
    }
    mirror(p, values);
    memcpy(field, values, p->count * sizeof *values);
    return NULL;
}

static const char *read_parts(sinew_osc_message rest, sinew_vmc_message *message) {
    const part *p = parts_of(message);
    if (!has_group(p, rest.types)) return "its arguments are too few, or of the wrong types";
    for (bool present = true; p->type; p++) {
        void *field = (char *)message + p->offset;
        if (p->optional) present = present && has_group(p, rest.types);
        if (!present && p->type == 's') *(const char **)field = "";
        if (!present) continue;
        const char *problem = read_part(p, &rest, field);
        if (problem) return problem;
        message->argument_count += p->count;
    }
    return NULL;
}

static sinew_vmc_kind kind_of(const char *address) {
    for (sinew_vmc_kind kind = 1; kind < LENGTH_OF(forms); kind++) {
        if (strcmp(address, forms[kind].address) == 0) return kind;
    }
    return is_thru(address) ? SINEW_VMC_THRU : 0;
}

sinew_result sinew_vmc_read(const sinew_osc_message *osc, sinew_vmc_message *message,
                            sinew_error *error) {
    REQUIRE(osc && osc->address && osc->types, error);
    REQUIRE(message, error);
    memset(message, 0, sizeof *message);
    message->kind = kind_of(osc->address);
    if (!message->kind) return FAIL(error, NOT_FOUND, "the address is none of the protocol's");
    if (message->kind == SINEW_VMC_THRU) {
        message->as.thru.address = osc->address;
        if (osc->types[0] && (osc->types[1] == 'f' || osc->types[1] == 'i'))
            message->as.thru.type = osc->types[1];
    }
    const char *problem = read_parts(*osc, message);
    if (!problem) return SINEW_OK;
    return FAIL(error, BAD_DATA, "%s: %s", forms[message->kind].address, problem);
}

static bool write_part(const part *p, const void *field, sinew_osc_argument *arguments) {
    float values[4] = {0};
    if (wire_type(p) == 'f') memcpy(values, field, p->count * sizeof *values);
    if (p->type == 'q' && length_of(values) == 0) values[3] = 1;
    mirror(p, values);
    for (int i = 0; i < p->count; i++)
        arguments[i] = (sinew_osc_argument){.type = wire_type(p), .number = values[i]};
    if (p->type == 's') arguments->text = *(const char *const *)field;
    if (p->type == 'i') arguments->integer = *(const int32_t *)field;
    return are_sound(p, values);
}

sinew_result sinew_vmc_write(const sinew_vmc_message *message, void *bytes, size_t capacity,
                             size_t *size, sinew_error *error) {
    REQUIRE_DESC(message, error);
    const char *address = sinew_vmc_address(message->kind);
    if (!address) return FAIL(error, INVALID_ARGUMENT, "the message's kind is unknown");
    if (message->kind == SINEW_VMC_THRU) {
        if (!is_thru(message->as.thru.address))
            return FAIL(error, INVALID_ARGUMENT, "the address must start with %s", address);
        address = message->as.thru.address;
    }
    sinew_osc_argument arguments[MOST_ARGUMENTS];
    uint32_t count = 0;
    for (const part *p = parts_of(message); p->type; count += p++->count) {
        if (p->optional && count >= message->argument_count) break;
        if (!write_part(p, (const char *)message + p->offset, arguments + count))
            return FAIL(error, BAD_DATA, "%s: a number is not finite, or a position is beyond 1e9",
                        address);
    }
    return sinew_osc_write_message(address, arguments, count, bytes, capacity, size, error);
}
