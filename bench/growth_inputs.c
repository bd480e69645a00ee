#include "growth_inputs.h"

#include "support.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { KEY_RATE = 30, LIMB = 5 };

growth_name growth_name_of(char letter, uint32_t number) {
    growth_name name;
    snprintf(name.text, sizeof name.text, "%c%u", letter, number);
    return name;
}

/* Limbs of five joints, with up to four more on the first joint of each. */
static sinew_mesh *make_mesh(uint32_t count) {
    growth_name *names = new_array(count, sizeof *names);
    sinew_bone *bones = new_array(count, sizeof *bones);
    sinew_mesh_bone *joints = new_array(count, sizeof *joints);
    for (int32_t i = 0; i < (int32_t)count; i++) {
        names[i] = growth_name_of('j', (uint32_t)i);
        joints[i].index = i;
        bones[i] = (sinew_bone){
            names[i].text, !i || i % LIMB ? i - 1 : (i / LIMB - 1) / 4 * LIMB,
            .reference.translation = {(float)random_at(1, (uint64_t)i) / 10 - 0.05f, 0.1f, 0}};
    }
    sinew_skin skin = {.bones = joints, .joint_count = count};
    sinew_mesh_desc desc = {.bones = bones, .bone_count = count, .skins = &skin, .skin_count = 1};
    sinew_mesh *mesh;
    sinew_error error;
    require(sinew_mesh_create(&desc, &mesh, &error), &error);
    free_array(names);
    free_array(bones);
    free_array(joints);
    return mesh;
}

static sinew_result pose_key(sinew_pose *pose, uint32_t key, void *clip, sinew_error *error) {
    const sinew_mesh *mesh = sinew_pose_mesh(pose);
    double time = (double)key / KEY_RATE;
    sinew_result result = SINEW_OK;
    for (int32_t i = 0; !result && i < (int32_t)sinew_mesh_bone_count(mesh); i++) {
        sinew_transform local = sinew_mesh_get_bone(mesh, (sinew_mesh_bone){i}).reference;
        double pace = 1 + 4 * random_at(2 + *(const uint32_t *)clip, (uint64_t)i);
        sinew_vec3 axis = {(float)(i % 3 == 1), (float)(i % 3 == 0), (float)(i % 3 == 2)};
        local.rotation = sinew_quat_from_axis_angle(axis, 0.4 * sin(pace * time + i));
        /* Round a room, as a performer would. */
        if (!i) local.translation = (sinew_vec3){(float)sin(time / 2), 1, (float)cos(time / 3)};
        result = sinew_pose_set_local(pose, (sinew_mesh_bone){i}, local, error);
    }
    return result;
}

static sinew_clip *make_clip(const sinew_mesh *mesh, uint32_t index, uint32_t seconds) {
    uint32_t count = seconds * KEY_RATE + 1;
    float *times = new_array(count, sizeof *times);
    for (uint32_t i = 0; i < count; i++) times[i] = (float)((double)i / KEY_RATE);
    growth_name name = growth_name_of('c', index);
    sinew_poses_desc desc = {mesh, name.text, times, count, pose_key, .user = &index};
    sinew_clip *clip;
    sinew_error error;
    require(sinew_clip_from_poses(&desc, &clip, &error), &error);
    free_array(times);
    return clip;
}

growth_file write_growth_model(const growth_shape *shape) {
    sinew_mesh *mesh = make_mesh(shape->joints);
    const sinew_clip **clips = new_array(shape->clips, sizeof(void *));
    for (uint32_t i = 0; i < shape->clips; i++) clips[i] = make_clip(mesh, i, shape->seconds);
    sinew_model *model;
    sinew_error error;
    growth_file file;
    require(sinew_model_create(&(sinew_model_desc){mesh, clips, .clip_count = shape->clips}, &model,
                               &error),
            &error);
    sinew_export_options options = {.frame_rate = KEY_RATE};
    require(shape->bvh ? sinew_export_bvh(mesh, clips[0], &options, &file.bytes, &file.size, &error)
                       : sinew_export_glb(model, NULL, &file.bytes, &file.size, &error),
            &error);
    sinew_model_release(model);
    for (uint32_t i = 0; i < shape->clips; i++) sinew_clip_release(clips[i]);
    free_array((void *)clips);
    sinew_mesh_release(mesh);
    return file;
}

enum { BYTES_A_STATE = 512 };

static void append(growth_file *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    file->size +=
        (size_t)vsnprintf((char *)file->bytes + file->size, BYTES_A_STATE / 2, format, arguments);
    va_end(arguments);
}

growth_file write_growth_graph(const growth_shape *shape) {
    uint32_t count = shape->states;
    growth_file file = {sinew_allocate(NULL, count + 1, BYTES_A_STATE), 0};
    if (!file.bytes) fail("out of memory");
    append(&file, "{\"sinew\": 1, \"params\": {\"x\": 0}, \"clips\": {");
    for (uint32_t i = 0; i < count; i++)
        append(&file,
               "\"e%u\": {\"name\": \"c%u\", \"notifies\": [{\"name\": \"n\", \"time\": 0.1}]},", i,
               i % shape->clips);
    append(&file, "}, \"root\": {\"type\": \"state_machine\", \"name\": \"main\", \"states\": {");
    for (uint32_t i = 0; i < count; i++)
        append(&file, "\"c%u\": {\"type\": \"clip\", \"clip\": \"e%u\"},", i, i);
    append(&file, "}, \"transitions\": [");
    for (uint32_t i = 0; i < count; i++)
        append(&file,
               "{\"from\": \"c%u\", \"to\": \"c%u\", \"exit_time\": 0.2, \"duration\": 0.1},"
               "{\"from\": \"c%u\", \"to\": \"c%u\", \"when\": \"x > 1\"},"
               "{\"from\": \"c%u\", \"to\": \"c0\", \"when\": \"x < 0\"},",
               i, (i + 1) % count, i, i * 7 % count, i);
    append(&file, "]}}");
    return file;
}
