/* Reads an FBX file's units, axes and clock, and then takes the steps of the import. */
#include "fbx.h"

#include <math.h>

static void read_axes(fbx *f) {
    double up = sio_fbx_scalar(f, &f->settings, "UpAxis", 1);
    double sign = sio_fbx_scalar(f, &f->settings, "UpAxisSign", 1) < 0 ? -1 : 1;
    f->turn = sinew_quat_identity();
    if (f->job->options.up) return;
    if (up == 0) f->turn = sinew_quat_from_axis_angle((sinew_vec3){0, 0, 1}, sign * SINEW_PI / 2);
    if (up == 1 && sign < 0) f->turn = (sinew_quat){0, 0, 1, 0};
    if (up == 2) f->turn = sinew_quat_from_axis_angle((sinew_vec3){1, 0, 0}, -sign * SINEW_PI / 2);

    double front = sio_fbx_scalar(f, &f->settings, "FrontAxis", up == 2 ? 1 : 2);
    double signs = sign * sio_fbx_scalar(f, &f->settings, "FrontAxisSign", 0) *
                   sio_fbx_scalar(f, &f->settings, "CoordAxisSign", 0);
    if ((front == fmod(up + 1, 3) ? signs : -signs) < 0)
        sio_warn(f->job, "it declares left-handed axes, so it may look mirrored; export it with "
                         "right-handed ones");
}

static void read_clock(fbx *f) {
    /* By TimeMode. A rate of 0 is the file's own. */
    static const double rates[] = {30,         120,        100,        60, 50,  48,         30, 30,
                                   30 / 1.001, 30 / 1.001, 25,         24, 120, 24 / 1.001, 0,  96,
                                   72,         60 / 1.001, 120 / 1.001};
    enum { CLASSIC_TICKS = 127, FIRST_HEADER_WITH_A_CHOICE = 1004 };
    fbx_file *file = &f->file;
    const fbx_record *header = sio_fbx_child(file->records.items, "FBXHeaderExtension");
    const fbx_record *ticks = sio_fbx_child(sio_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool classic = sio_fbx_number(file, ticks, 0, CLASSIC_TICKS) == CLASSIC_TICKS ||
                   sio_fbx_number(file, sio_fbx_child(header, "FBXHeaderVersion"), 0, 0) <
                       FIRST_HEADER_WITH_A_CHOICE;
    f->second = classic ? 46186158000.0 : 141120000.0;

    size_t mode = (size_t)fmin(fmax(sio_fbx_scalar(f, &f->settings, "TimeMode", 0), 0), 100);
    double rate = mode < SIO_COUNT(rates) ? rates[mode] : 0;
    if (rate == 0) rate = sio_fbx_scalar(f, &f->settings, "CustomFrameRate", 0);
    f->frame = f->second / (rate >= 1 && rate <= 240 ? rate : 30);
}

/* The options' scale and up axis replace the file's, and are applied later. */
static bool read_settings(fbx *f) {
    double centimetres = sio_fbx_scalar(f, &f->settings, "UnitScaleFactor", 1);
    f->unit = f->job->options.scale != 0 ? 1 : centimetres / 100;
    if (!(f->unit > 0))
        return sio_fbx_fail(&f->file, sio_fbx_property(f, &f->settings, "UnitScaleFactor"),
                            "UnitScaleFactor is %g; set scale (--scale) to the metres in a unit",
                            centimetres);
    read_axes(f);
    read_clock(f);
    return sio_ok(f->job);
}

bool sio_read_fbx(sio_job *job, const sio_source *source, sio_scene *scene) {
    fbx f = {.file = {.job = job}, .job = job, .source = source, .scene = scene};
    sio_fbx_begin_steps(&f.file, source->bytes.size);
    bool binary = sio_starts_with(source->bytes, FBX_BINARY_START);
    bool ok = (binary ? sio_fbx_parse_binary : sio_fbx_parse_text)(&f.file, source->bytes) &&
              sio_fbx_read_objects(&f) && read_settings(&f) && sio_fbx_read_nodes(&f) &&
              sio_fbx_read_channels(&f) && sio_fbx_survey_takes(&f) && sio_fbx_name_morphs(&f) &&
              sio_fbx_survey_skins(&f) && sio_fbx_make_bones(&f) &&
              (source->clips_only || sio_fbx_read_surfaces(&f)) && sio_fbx_read_takes(&f);
    sio_fbx_close_libraries(&f.file.libraries);
    return ok;
}
