/* libsinew_vmc: every message of the Virtual Motion Capture protocol 3.1, in both directions.
 *
 * Positions and rotations are in sinew's axes here, and in Unity's on the wire. Text is the
 * sender's: it may not be UTF-8, and you should never open it as a path. */
#ifndef SINEW_VMC_MESSAGE_H
#define SINEW_VMC_MESSAGE_H

#include "maths.h"
#include "osc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each with its address after "/VMC/Ext/", and its member of `as`. */
typedef uint32_t sinew_vmc_kind;
enum {
    SINEW_VMC_ROOT = 1,              /* Root/Pos: root */
    SINEW_VMC_BONE = 2,              /* Bone/Pos: pose */
    SINEW_VMC_EXPRESSION = 3,        /* Blend/Val: expression */
    SINEW_VMC_APPLY = 4,             /* Blend/Apply */
    SINEW_VMC_STATE = 5,             /* OK: state */
    SINEW_VMC_TIME = 6,              /* T: time */
    SINEW_VMC_CAMERA = 7,            /* Cam: camera */
    SINEW_VMC_BUTTON = 8,            /* Con: button */
    SINEW_VMC_KEY = 9,               /* Key: key */
    SINEW_VMC_MIDI_NOTE = 10,        /* Midi/Note: note */
    SINEW_VMC_MIDI_KNOB = 11,        /* Midi/CC/Val: knob */
    SINEW_VMC_MIDI_SWITCH = 12,      /* Midi/CC/Bit: knob */
    SINEW_VMC_HEADSET = 13,          /* Hmd/Pos: pose, at the avatar's scale */
    SINEW_VMC_CONTROLLER = 14,       /* Con/Pos: likewise */
    SINEW_VMC_TRACKER = 15,          /* Tra/Pos: likewise */
    SINEW_VMC_HEADSET_LOCAL = 16,    /* Hmd/Pos/Local: pose, at the room's scale */
    SINEW_VMC_CONTROLLER_LOCAL = 17, /* Con/Pos/Local: likewise */
    SINEW_VMC_TRACKER_LOCAL = 18,    /* Tra/Pos/Local: likewise */
    SINEW_VMC_LISTENING = 19,        /* Rcv: listening */
    SINEW_VMC_LIGHT = 20,            /* Light: light */
    SINEW_VMC_MODEL = 21,            /* VRM: model */
    SINEW_VMC_REMOTE_MODEL = 22,     /* Remote: remote */
    SINEW_VMC_OPTION = 23,           /* Opt: text */
    SINEW_VMC_CONFIG = 24,           /* Config: text */
    SINEW_VMC_BACKGROUND = 25,       /* Setting/Color: color */
    SINEW_VMC_WINDOW = 26,           /* Setting/Win: window */
    SINEW_VMC_THRU = 27,             /* Any address under /VMC/Thru/: thru */

    /* These go only to a performer. */
    SINEW_VMC_SET_PERIOD = 28,      /* Set/Period: period */
    SINEW_VMC_SET_GAZE = 29,        /* Set/Eye: gaze */
    SINEW_VMC_REQUEST = 30,         /* Set/Req */
    SINEW_VMC_RESPONSE = 31,        /* Set/Res: text */
    SINEW_VMC_CALIBRATE_READY = 32, /* Set/Calib/Ready */
    SINEW_VMC_CALIBRATE = 33,       /* Set/Calib/Exec: mode */
    SINEW_VMC_SET_CONFIG = 34,      /* Set/Config: text */
    SINEW_VMC_SHORTCUT = 35         /* Set/Shortcut: text */
};

/* A camera or a light points along its own +Z. */
typedef struct sinew_vmc_pose {
    const char *name; /* A device's is its serial number. */
    sinew_vec3 position;
    sinew_quat rotation; /* Normalised when read. All zeros is written as the identity. */
} sinew_vmc_pose;

typedef struct sinew_vmc_state {
    int32_t loaded;
    int32_t calibration; /* Optional: 0 none, 1 waiting, 2 running, 3 done. */
    int32_t mode;        /* With it: 0 normal, 1 mixed reality, 2 the same with a fixed floor. */
    int32_t tracking;    /* Optional. */
} sinew_vmc_state;

typedef struct sinew_vmc_message {
    sinew_vmc_kind kind;

    /* How many of the wire's arguments count, where later ones are optional. Those that were not
     * read are 0 or "". For writing, 0 means just the required ones, and NULL text is "". */
    uint32_t argument_count;

    union {
        sinew_vmc_pose pose;
        struct {
            sinew_vmc_pose pose;
            sinew_vec3 scale, offset; /* Optional, for mixed reality. */
        } root;
        struct {
            const char *name;
            float weight;
        } expression;
        sinew_vmc_state state;
        float time;
        struct {
            sinew_vmc_pose pose;
            float field_of_view; /* In degrees, as sent. */
        } camera;
        struct {
            int32_t state; /* 0 up, 1 down, 2 an axis moved. */
            const char *name;
            int32_t is_left, is_touch, is_axis;
            float axis[3];
        } button;
        struct {
            int32_t down;
            const char *name;
            int32_t code;
        } key;
        struct {
            int32_t on, channel, number;
            float velocity;
        } note;
        struct {
            int32_t number;
            float value; /* Of a knob. */
            int32_t on;  /* Of a switch. */
        } knob;
        struct {
            int32_t on, port;
            const char *address; /* Optional. */
        } listening;
        struct {
            sinew_vmc_pose pose;
            float color[4];
        } light;
        struct {
            const char *path, *title;
            const char *hash; /* Optional. */
        } model;
        struct {
            const char *service, *json;
        } remote;
        const char *text;
        float color[4];
        struct {
            int32_t topmost, transparent, click_through, borderless;
        } window;
        struct {
            const char *address; /* The whole of it. */
            const char *text;
            char type; /* Of the second argument: 'f', 'i', or 0 for none. */
            float number;
            int32_t integer;
        } thru;
        struct {
            int32_t state, root, bones, expressions, camera, devices; /* Every nth frame. */
        } period;
        struct {
            int32_t on;
            sinew_vec3 target;
        } gaze;
        int32_t mode;
        uint64_t room[16]; /* Keeps the size for later members. */
    } as;
    uint64_t reserved[3];
} sinew_vmc_message;

/* Such as "/VMC/Ext/Cam". NULL for 0 and past the last. */
SINEW_API const char *sinew_vmc_address(sinew_vmc_kind kind);

/* Its text points into the packet. Surplus arguments are ignored. An unknown address is
 * SINEW_ERROR_NOT_FOUND. SINEW_ERROR_BAD_DATA, which still sets `kind`, is for too few arguments,
 * a wrong type, a number that is not finite, a position beyond 1e9 or a zero quaternion. */
SINEW_API sinew_result sinew_vmc_read(const sinew_osc_message *osc, sinew_vmc_message *message,
                                      sinew_error *error);

/* As sinew_osc_write_message. */
SINEW_API sinew_result sinew_vmc_write(const sinew_vmc_message *message, void *bytes,
                                       size_t capacity, size_t *size, sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
