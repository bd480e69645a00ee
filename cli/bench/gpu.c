#include "bench/gpu.h"

#include "platform.h"
#include "text.h"

#include <sinew/gpu.h>

#include <math.h>

enum { WHOLE, UPDATE, UPLOAD, DEVICE, SKIN };
enum { MOST_CHECKED = 500 };

/* A tenth of a millimetre, and in proportion on a model larger than a tall person with arms out. */
#define TOLERANCE 1e-4
#define PERSON_SIZE 3

const cli_option cli_gpu_options[] = {
    {"gpu", NULL, CLI_SWITCH, offsetof(cli_gpu_arguments, on),
     .help = "pose the crowd with Vulkan, and check it against the CPU"},
    {"device", "NAME", CLI_TEXT, offsetof(cli_gpu_arguments, device),
     .help = "a part of the device's name (default: a discrete GPU first)"},
    {"skin", NULL, CLI_SWITCH, offsetof(cli_gpu_arguments, skin),
     .help = "also write skin matrices, positions and normals"},
    {0}};

typedef struct session {
    const cli_crowd *crowd;
    bool skins;
    sinew_gpu *gpu;
    sinew_gpu_crowd *on_device;

    /* For checking one character. */
    sinew_evaluator *evaluator;
    sinew_matrix *model, *skin_matrices;
    float *morph_weights;
    sinew_vec3 *positions;
    void *read;
    uint32_t checked;
    double error;
} session;

static sinew_result run_frame(const cli_crowd *crowd, void *user, double *seconds,
                              sinew_error *error) {
    const session *s = user;
    double start = sos_seconds();
    TRY(sinew_gpu_crowd_set_plans(s->on_device, crowd->evaluations, crowd->count, error));
    seconds[UPDATE] = sos_seconds() - start;
    TRY(sinew_gpu_crowd_run(s->on_device, error));
    seconds[WHOLE] = sos_seconds() - start;
    sinew_gpu_report report = sinew_gpu_crowd_get_report(s->on_device);
    seconds[UPLOAD] = report.upload_seconds;
    seconds[DEVICE] = report.pose_seconds + report.skin_seconds;
    seconds[SKIN] = report.skin_seconds;
    return SINEW_OK;
}

static void compare(session *s, sinew_vec3 a, sinew_vec3 b) {
    double x = a.x - b.x, y = a.y - b.y, z = a.z - b.z, distance = sqrt(x * x + y * y + z * z);
    s->error = isnan(distance) ? INFINITY : fmax(s->error, distance);
}

/* At the points where a clip's tolerance holds. */
static sinew_result check_bones(session *s, uint32_t character, sinew_error *error) {
    const sinew_mesh *mesh = s->crowd->asset->mesh;
    float reach = sinew_mesh_size(mesh) / 20;
    const sinew_vec3 points[] = {{0, 0, 0}, {reach, 0, 0}, {0, reach, 0}, {0, 0, reach}};
    TRY(sinew_gpu_crowd_read(s->on_device, SINEW_GPU_MODEL_MATRICES, character, 1, s->read, error));
    const sinew_matrix *read = s->read;
    for (uint32_t bone = 0; bone < sinew_mesh_bone_count(mesh); bone++) {
        for (size_t i = 0; i < LENGTH_OF(points); i++)
            compare(s, sinew_matrix_point(&read[bone], points[i]),
                    sinew_matrix_point(&s->model[bone], points[i]));
    }
    return SINEW_OK;
}

static sinew_result check_vertices(session *s, uint32_t character, sinew_error *error) {
    const sinew_mesh *mesh = s->crowd->asset->mesh;
    TRY(sinew_gpu_crowd_read(s->on_device, SINEW_GPU_POSITIONS, character, 1, s->read, error));
    const sinew_vec3 *read = s->read;
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        sinew_skinning skinning = {
            .mesh = mesh,
            .surface = i,
            .skin_matrices = s->skin_matrices + sinew_mesh_get_skin(mesh, surface.skin).first_joint,
            .morph_weights = s->morph_weights,
            .positions = s->positions};
        TRY(sinew_skin_vertices(&skinning, error));
        for (uint32_t v = 0; v < surface.vertex_count; v++) compare(s, *read++, s->positions[v]);
    }
    return SINEW_OK;
}

static uint64_t stride_of(const session *s, sinew_gpu_output output) {
    return sinew_gpu_crowd_locate(s->on_device, output, 0).stride;
}

static sinew_result prepare_check(session *s, sinew_error *error) {
    const sinew_mesh *mesh = s->crowd->asset->mesh;
    size_t bones = (size_t)stride_of(s, SINEW_GPU_MODEL_MATRICES);
    size_t vertices = (size_t)stride_of(s, SINEW_GPU_POSITIONS);
    s->model = sinew_allocate(NULL, bones, 1);
    s->skin_matrices = sinew_allocate(NULL, sinew_mesh_joint_count(mesh) + 1, sizeof(sinew_matrix));
    s->morph_weights = sinew_allocate(NULL, sinew_mesh_morph_count(mesh) + 1, sizeof(float));
    s->positions = sinew_allocate(NULL, vertices + 1, 1);
    s->read = sinew_allocate(NULL, bones + vertices, 1);
    if (!s->model || !s->skin_matrices || !s->morph_weights || !s->positions || !s->read)
        return FAIL_MEMORY(error);
    return sinew_evaluator_create(NULL, &s->evaluator, error);
}

/* The last frame, on characters spread evenly from the first to the last. */
static sinew_result check(session *s, sinew_error *error) {
    const cli_crowd *crowd = s->crowd;
    double tolerance =
        TOLERANCE * fmax(1, (double)sinew_mesh_size(crowd->asset->mesh) / PERSON_SIZE);
    TRY(prepare_check(s, error));
    s->checked = crowd->count < MOST_CHECKED ? crowd->count : MOST_CHECKED;
    for (uint64_t i = 0; i < s->checked; i++) {
        uint32_t character = i ? (uint32_t)(i * (crowd->count - 1) / (s->checked - 1)) : 0;
        sinew_evaluation evaluation = crowd->evaluations[character];
        evaluation.model = s->model;
        evaluation.skin_matrices = s->skin_matrices;
        evaluation.morph_weights = s->morph_weights;
        TRY(sinew_evaluate(s->evaluator, &evaluation, 1, error));
        TRY(check_bones(s, character, error));
        if (s->skins) TRY(check_vertices(s, character, error));
        if (s->error > tolerance)
            return sinew_error_set(error, SINEW_ERROR_MISMATCH,
                                   "character %u on %s is %g from the CPU's, and %g is allowed",
                                   character, sinew_gpu_get_info(s->gpu).device_name, s->error,
                                   tolerance);
    }
    return SINEW_OK;
}

static uint64_t output_bytes(const session *s) {
    return stride_of(s, SINEW_GPU_MODEL_MATRICES) + stride_of(s, SINEW_GPU_SKIN_MATRICES) +
           stride_of(s, SINEW_GPU_POSITIONS) + stride_of(s, SINEW_GPU_NORMALS);
}

static void print_json(const session *s) {
    const cli_crowd *crowd = s->crowd;
    sinew_gpu_info info = sinew_gpu_get_info(s->gpu);
    sinew_gpu_report report = sinew_gpu_crowd_get_report(s->on_device);
    double scale = report.timed ? 1e3 : NAN;
    cli_json json = {0};
    cli_crowd_start_json(crowd, &json);
    cli_json_count(&json, "bytes_per_character", output_bytes(s));
    cli_json_count(&json, "clip_bytes", cli_asset_used_bytes(crowd->asset));
    cli_json_text(&json, "device", info.device_name);
    cli_json_bool(&json, "software", info.software);
    cli_json_float(&json, "gpu_ms", (float)(crowd->seconds[DEVICE] * scale));
    cli_json_float(&json, "skin_ms", (float)(crowd->seconds[SKIN] * scale));
    cli_json_float(&json, "upload_ms", (float)(crowd->seconds[UPLOAD] * scale));
    cli_json_float(&json, "cpu_ms", (float)(crowd->seconds[UPDATE] * 1e3));
    cli_json_count(&json, "upload_bytes", report.upload_bytes);
    cli_json_count(&json, "on_cpu", report.on_cpu);
    cli_json_object(&json, "on_cpu_because");
    for (sinew_gpu_reason i = 1; sinew_gpu_reason_name(i); i++) {
        if (report.by_reason[i])
            cli_json_count(&json, sinew_gpu_reason_name(i), report.by_reason[i]);
    }
    cli_json_end(&json);
    cli_json_count(&json, "checked", s->checked);
    cli_json_float(&json, "max_error", (float)s->error);
    cli_json_end(&json);
}

static void print_text(const session *s) {
    const cli_crowd *crowd = s->crowd;
    sinew_gpu_info info = sinew_gpu_get_info(s->gpu);
    sinew_gpu_report report = sinew_gpu_crowd_get_report(s->on_device);
    cli_crowd_print_title(crowd);
    printf("  device        %s%s\n", info.device_name,
           info.software ? ", which is a program on the CPU" : "");
    printf("  CPU update    %.3f ms on %s\n", crowd->seconds[UPDATE] * 1e3,
           cli_count(crowd->cpu.threads, "thread").text);
    if (report.timed) {
        printf("  upload        %.3f ms for %s\n", crowd->seconds[UPLOAD] * 1e3,
               cli_bytes(report.upload_bytes).text);
        printf("  GPU           %.3f ms", crowd->seconds[DEVICE] * 1e3);
        if (s->skins) printf(", of which skinning %.3f ms", crowd->seconds[SKIN] * 1e3);
        printf(", to write %s\n", cli_bytes(output_bytes(s) * crowd->count).text);
    } else {
        puts("  GPU           not timed, as its queue has no timestamps");
    }
    printf("  a frame       %.3f ms, with nothing overlapped (median of %u)\n",
           crowd->seconds[WHOLE] * 1e3, crowd->frames);
    for (sinew_gpu_reason i = 1; sinew_gpu_reason_name(i); i++) {
        if (report.by_reason[i])
            printf("  on the CPU    %s: %s\n", cli_count(report.by_reason[i], "character").text,
                   sinew_gpu_reason_name(i));
    }
    printf("  checked       %s, within %.2g of the CPU's\n",
           cli_count(s->checked, "character").text, s->error);
}

static sinew_result measure(session *s, cli_crowd *crowd, const char *device, sinew_error *error) {
    sinew_gpu_desc desc = {.device_name = device, .cpu = &crowd->cpu};
    TRY(sinew_gpu_create(&desc, &s->gpu, error));
    sinew_gpu_crowd_desc wanted = {
        .mesh = crowd->asset->mesh, .capacity = crowd->count, .outputs = SINEW_GPU_MODEL_MATRICES};
    if (s->skins) wanted.outputs |= SINEW_GPU_POSITIONS | SINEW_GPU_NORMALS;
    if (s->skins && !sinew_mesh_surface_count(wanted.mesh))
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "it has no vertices for --skin");
    TRY(sinew_gpu_crowd_create(s->gpu, &wanted, &s->on_device, error));
    TRY(cli_crowd_populate(crowd, error));
    TRY(cli_crowd_measure(crowd, run_frame, s, error));
    return check(s, error);
}

sinew_result cli_bench_gpu(cli_crowd *crowd, const cli_gpu_arguments *arguments, bool json,
                           sinew_error *error) {
    session s = {.crowd = crowd, .skins = arguments->skin};
    sinew_result result = measure(&s, crowd, arguments->device, error);
    if (result && s.gpu) sinew_error_prefix(error, "%s", crowd->asset->path);
    if (!result) (json ? print_json : print_text)(&s);
    sinew_gpu_destroy(s.gpu);
    sinew_evaluator_destroy(s.evaluator);
    void *blocks[] = {s.model, s.skin_matrices, s.morph_weights, s.positions, s.read};
    for (size_t i = 0; i < LENGTH_OF(blocks); i++) sinew_free(NULL, blocks[i]);
    return result;
}
