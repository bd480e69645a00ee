#include "load_arguments.h"

#include "text.h"

#define FIELD(name) offsetof(cli_load_arguments, name)
#define AXES "x|y|z|-x|-y|-z"
#define OUTSIDE_OPTION                                                         \
    {                                                                          \
        "allow-outside-files", NULL, CLI_SWITCH, FIELD(allow_outside_files),   \
            .help = "let a glTF or FBX that you trust read outside its folder" \
    }
#define LIMIT_OPTION(name, value, most, text)                                           \
    {                                                                                   \
#name "-limit", value, CLI_COUNT, FIELD(name##_limit), .min = 1, .max = (most), \
                                                               .help = (text)           \
    }
#define FILE_LIMIT_OPTION           \
    LIMIT_OPTION(file, "MIB", 4095, \
                 "the largest file to read (default 1024, but none for a .vmcrec)")
#define DURATION_LIMIT_OPTION \
    LIMIT_OPTION(duration, "SECONDS", UINT32_MAX, "the longest clip or recording (default 86400)")
#define LIMIT_OPTIONS                                                                             \
    FILE_LIMIT_OPTION,                                                                            \
        LIMIT_OPTION(memory, "MIB", 1e7,                                                          \
                     "the most that a file may unpack to (default 64, plus 256 times its size)"), \
        LIMIT_OPTION(bone, "N", SINEW_MAX_BONES, "the most bones (default 16384)"),               \
        LIMIT_OPTION(key, "N", UINT32_MAX, "the most keys in a track (default 4194304)"),         \
        DURATION_LIMIT_OPTION,                                                                    \
        LIMIT_OPTION(depth, "N", 2000, "how deeply JSON or FBX may nest (default 200)")
#define MAP_OPTION                                                                  \
    {                                                                               \
        "map", "MAP.json", CLI_TEXT, FIELD(map),                                    \
            .help = "name the model's human bones and expressions; see 'sinew map'" \
    }
#define MOTION_MAP_OPTION                                                   \
    {                                                                       \
        "motion-map", "MAP.json", CLI_TEXT, FIELD(motion_map),              \
            .help = "the same for the rig of the motion that is retargeted" \
    }

#define HIPS_MODE_OPTION                                                                           \
    {                                                                                              \
        "hips-mode", CLI_HIPS_CHOICES, CLI_CHOICE, FIELD(hips_mode),                               \
            .min = SINEW_HIPS_AUTO,                                                                \
            .help = "where retargeted hips go: as in the motion, scaled by height, with the feet " \
                    "on the "                                                                      \
                    "ground, or nowhere (auto: scaled from a VRMA to a VRM, else grounded)"        \
    }

const cli_option cli_load_options[] = {
    {"scale", "METRES", CLI_NUMBER, FIELD(scale), .min = 1e-9, .max = 1e9,
     .help = "metres per file unit, such as 0.01 for centimetres"},
    {"up", AXES, CLI_CHOICE, FIELD(up), .min = SINEW_AXIS_X,
     .help = "the file's up axis (default y)"},
    {"forward", AXES, CLI_CHOICE, FIELD(forward), .min = SINEW_AXIS_X,
     .help = "where its character faces (default z; -y if up is z)"},
    {"clips", "OTHER_FILE", CLI_TEXTS, FIELD(clip_files),
     .help = "add the clips of another file or of a folder, bound by name; repeatable"},
    {"retarget", NULL, CLI_SWITCH, FIELD(retarget),
     .help = "retarget those clips from their humanoid instead, as a VRMA's always are"},
    MAP_OPTION,
    MOTION_MAP_OPTION,
    HIPS_MODE_OPTION,
    {"hips", "BONE", CLI_TEXT, FIELD(hips),
     .help = "keep the model's proportions below this bone, and scale its motion to fit"},
    {"trim", "NAME=CLIP:START:END", CLI_TEXTS, FIELD(trims),
     .help = "add a clip cut from another, in seconds (no END: to its end); repeatable"},
    {"exact", NULL, CLI_SWITCH, FIELD(exact), .help = "do not compress clips"},
    OUTSIDE_OPTION,
    LIMIT_OPTIONS,
    {0}};

const cli_option cli_reading_options[] = {OUTSIDE_OPTION, LIMIT_OPTIONS, {0}};

const cli_option cli_avatar_options[] = {MAP_OPTION, OUTSIDE_OPTION, LIMIT_OPTIONS, {0}};

const cli_option cli_recording_options[] = {FILE_LIMIT_OPTION, DURATION_LIMIT_OPTION, {0}};

const cli_option cli_mapping_options[] = {MAP_OPTION, MOTION_MAP_OPTION, HIPS_MODE_OPTION, {0}};

const cli_option cli_tolerance_options[] = {
    {"tolerance", "METRES", CLI_NUMBER, FIELD(tolerance), .min = 1e-12, .max = 1e9,
     .help = "the most that compression may move a point (default 1/4000 of the model's size)"},
    {"compact", NULL, CLI_SWITCH, FIELD(compact),
     .help = "compress clips to a third to a half of the size, at some cost in speed"},
    {0}};

sinew_result cli_check_load_arguments(const cli_load_arguments *load, sinew_error *error) {
    if (load->exact && (load->tolerance > 0 || load->compact)) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "give --exact or --%s, not both",
                               load->compact ? "compact" : "tolerance");
    }
    sinew_space space;
    if (sinew_space_init(&(sinew_space_desc){.up = load->up, .forward = load->forward}, &space,
                         NULL)) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "--up and --forward lie along one line");
    }
    return SINEW_OK;
}

void cli_load_warn(const char *message, void *load) {
    const cli_load_arguments *arguments = load;
    sinew_error note;
    cli_warn(message, NULL);
    sinew_error_set(&note, SINEW_OK, "%s", message);
    if (arguments->report) arguments->report(&note, arguments->user);
}

sinew_load_options cli_load_options_of(const cli_load_arguments *load) {
    return (sinew_load_options){.exact = true,
                                .scale = (float)load->scale,
                                .up = load->up,
                                .forward = load->forward,
                                .allow_outside_files = load->allow_outside_files,
                                .memory_limit = (uint64_t)load->memory_limit << 20,
                                .file_limit = (uint64_t)load->file_limit << 20,
                                .duration_limit = load->duration_limit,
                                .bone_limit = load->bone_limit,
                                .key_limit = load->key_limit,
                                .depth_limit = load->depth_limit,
                                .mapping = load->map,
                                .hips = load->hips_mode,
                                .warning = cli_warn};
}
