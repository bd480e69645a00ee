/* Each limit lets a file through at its value, and names itself just past it. */
#include "fixture.h"
#include "vrm_files.h"

#include <string.h>

static sinew_result try_graph(const char *path) {
    sinew_graph *graph = NULL;
    sinew_result result =
        sinew_load_graph(path, &(sinew_graph_options){.load = &options}, &graph, &last_error);
    sinew_graph_release(graph);
    return result;
}

static const char *advice(const char *name) {
    return text_of("raise %s_limit, or --%s-limit on the command line", name, name);
}

#define expect_edge(call, name, enough, too_low)                  \
    do {                                                          \
        options = (sinew_load_options){.name##_limit = (enough)}; \
        expect_ok(call);                                          \
        options.name##_limit = (too_low);                         \
        expect_error(call, SINEW_ERROR_LIMIT, advice(#name));     \
    } while (0)

static void in_a_gltf(void **state) {
    (void)state;
    const char *body = add_character();
    blob file = glb_of(body);
    expect_edge(try_load(file), file, file.size, file.size - 1);
    expect_edge(try_load_path(write_file("a.glb", file)), file, file.size, file.size - 1);
    expect_edge(try_load(file), key, 2, 1);
    expect_edge(try_load(file), duration, 1, 0.99);
    /* As far as a morph target's object. */
    expect_edge(try_load(file), depth, 7, 6);
    /* The armature, hips, head and hat. */
    expect_edge(try_load(file), bone, 4, 3);
}

static void in_a_bvh_and_a_pack(void **state) {
    (void)state;
    blob files[] = {blob_of(two_joint_bvh), pack_of(load(blob_of(two_joint_bvh)))};
    for (uint32_t i = 0; i < COUNT(files); i++) {
        blob file = files[i];
        expect_edge(try_load(file), file, file.size, file.size - 1);
        expect_edge(try_load(file), bone, 2, 1);
        expect_edge(try_load_path(write_file("a", file)), duration, 1, 0.99);
    }
    expect_edge(try_load(files[0]), key, 3, 2);
    blob two_roots = blob_of(replaced(two_joint_bvh, "MOTION", "ROOT b { OFFSET 0 0 0 } MOTION"));
    expect_edge(try_load(two_roots), bone, 4, 3);
}

static void in_each_file_that_another_names(void **state) {
    (void)state;
    static const char *const names[] = {"g.json", "inner.json", "map.json", "a.gltf", "a.bvh"};
    const char *body = add_character();
    write_file("a.bin", gltf_buffer());
    const char *graph = "{\"sinew\": 1, \"model\": \"a.gltf\", \"humanoid\": \"map.json\", "
                        "\"graphs\": {\"g\": \"inner.json\"}, \"clips\": {\"a\": {\"file\": "
                        "\"a.bvh\"}}, \"root\": {\"type\": \"reference\"}}";
    const char *texts[] = {graph, "{\"sinew\": 1, \"root\": {\"type\": \"input\"}}", "{}",
                           gltf_text(body, "a.bin"), two_joint_bvh};
    for (uint32_t large = 0; large < COUNT(names); large++) {
        for (uint32_t i = 0; i < COUNT(names); i++)
            write_file(names[i], blob_of(text_of("%-*s", i == large ? 9000 : 0, texts[i])));
        expect_edge(try_graph(path_of("g.json")), file, 9000, 8999);
        expect_error(try_graph(path_of("g.json")), SINEW_ERROR_LIMIT, names[large]);
    }
}

static const char *nested(size_t depth) {
    char *text = scratch(2 * depth + 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return text;
}

static void only_a_gltf_may_nest_deeper_than_the_default(void **state) {
    (void)state;
    const char *body = add_character();
    blob deep = glb_of(text_of("'extras':%s,%s", nested(1999), body));
    expect_edge(try_load(deep), depth, 2000, 0);
    options.depth_limit = UINT32_MAX;
    expect_error(try_load(glb_of(text_of("'extras':%s,%s", nested(2000), body))), SINEW_ERROR_LIMIT,
                 "line 4: the JSON is nested deeper than the limit of 2000 (the most that");
    expect_error(try_graph(write_file("g.json", blob_of(nested(300)))), SINEW_ERROR_LIMIT,
                 "more than 200 deep, which only a glTF may be");
}

static void json_counts_as_memory(void **state) {
    (void)state;
    const char *many = repeated("{},", 20000);
    blob model = glb_of(text_of("'extras':[%s{}],%s", many, add_character()));
    expect_edge(try_load(model), memory, 16 << 20, 1 << 20);
    expect_error(try_graph(write_file("g.json", blob_of(text_of("{\"a\": [%s]}", many)))),
                 SINEW_ERROR_LIMIT, advice("memory"));
}

/* Each is a few bytes of the file, but together they take the product of their numbers. */
static void clips_count_once_for_each_bone(void **state) {
    (void)state;
    add_character();
    blob file = glb_of(
        text_of("'nodes':[%s{}],'animations':[%s{}]", repeated("{},", 999), repeated("{},", 999)));
    expect_edge(try_load(file), memory, 32 << 20, 4 << 20);
}

#define POINTS "{'attributes':{'POSITION':0}"

/* `things` has a %s for the part that is used many times. Only its size differs. */
static void expect_counted_for_each_use(const char *things, const char *small, const char *large) {
    forget_accessors();
    add_floats("VEC3", 0, 0, 0, 1, 1, 1);
    add_floats("SCALAR", 0, 1);
    options = (sinew_load_options){.memory_limit = 4 << 20};
    expect_ok(try_load(glb_of(replaced(things, "%s", small))));
    expect_edge(try_load(glb_of(replaced(things, "%s", large))), memory, 256 << 20, 4 << 20);
}

static const char *list_of(const char *item, size_t count) {
    return text_of("[%s%s]", repeated(text_of("%s,", item), count - 1), item);
}

static void shared_names_count_once_for_each_use(void **state) {
    (void)state;
    const char *name = repeated("x", 20000), *primitives = list_of(POINTS "}", 300);
    const char *clip = "{'samplers':[{'input':1,'output':%d}],'channels':[{'sampler':0,'target':"
                       "{'node':0,'path':'%s'}}]}";
    const char *const files[] = {
        text_of("'nodes':[{'mesh':0}],'meshes':[{'name':'%%s','primitives':%s}]", primitives),
        text_of("'nodes':[{'mesh':0,'name':'%%s'}],'meshes':[{'primitives':%s}]", primitives),
        text_of("'nodes':[{'mesh':0,'name':'%%s'}],'meshes':[{'primitives':[" POINTS
                ",'targets':%s}]}]",
                list_of("{}", 100)),
        text_of("'nodes':[{'name':'%%s'}],'animations':%s",
                list_of(text_of(clip, 0, "scale"), 100)),
        text_of("'nodes':[{'mesh':0}],'meshes':[{'primitives':[" POINTS ",'targets':[{}]}],"
                "'extras':{'targetNames':['%%s']}}],'animations':%s",
                list_of(text_of(clip, 1, "weights"), 100))};
    for (uint32_t i = 0; i < COUNT(files); i++) expect_counted_for_each_use(files[i], "x", name);
}

static void shared_lists_count_once_for_each_use(void **state) {
    (void)state;
    const char *nodes = list_of("{'mesh':0}", 30);
    const char *targets = list_of(POINTS ",'targets':[{}]}", 30);
    expect_counted_for_each_use(text_of("'nodes':%s,'meshes':[{'primitives':%%s}]", nodes), targets,
                                list_of(text_of(POINTS ",'targets':%s}", list_of("{}", 60)), 30));
    /* Each bind is warned of for each node. */
    expect_counted_for_each_use(
        text_of("'nodes':%s,'meshes':[{'primitives':[" POINTS "}]}],'extensions':{'VRM':{"
                "'blendShapeMaster':{'blendShapeGroups':[{'name':'a','binds':%%s}]}}}",
                nodes),
        "[{'mesh':0}]", list_of("{'mesh':0}", 100));

    forget_accessors();
    add_floats("VEC3", 0, 0, 0);
    add_bytes("VEC4", 0, 0, 0, 0);
    add_floats("VEC4", 1, 0, 0, 0);
    blob file = glb_of(text_of(
        "'nodes':[{},{'mesh':0,'skin':0}],'skins':[{'joints':%s}],'meshes':[{'primitives':%s}]",
        list_of("0", 2000),
        list_of("{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}", 200)));
    expect_edge(try_load(file), memory, 32 << 20, 4 << 20);
}

/* The default limit is a little over 64 MiB plus 256 times 100,000 bytes. */
static void a_file_that_is_named_again_earns_no_more_memory(void **state) {
    (void)state;
    static const char *const spellings[] = {"./", ".//", "././", ".\\\\"};
    write_file("a.png", (blob){scratch(100000), 100000});
    add_character();
    for (int count = 200; count <= 800; count *= 4) {
        const char *images = "", *textures = "", *materials = "";
        for (int i = 0; i < count; i++) {
            images = text_of("%s,{'uri':'%sa.png'}", images, spellings[i % 4]);
            textures = text_of("%s,{'source':%d}", textures, i);
            materials = text_of("%s,{'pbrMetallicRoughness':{'baseColorTexture':{'index':%d}}}",
                                materials, i);
        }
        const char *path = write_file(
            "a.glb", glb_of(text_of("'nodes':[{}],'images':[%s],'textures':[%s],'materials':[%s]",
                                    images + 1, textures + 1, materials + 1)));
        if (count == 200)
            expect_ok(try_load_path(path));
        else
            expect_error(try_load_path(path), SINEW_ERROR_LIMIT, advice("memory"));
    }
}

static void a_far_key_costs_nothing_once_it_is_allowed(void **state) {
    (void)state;
    blob file = blob_of(replaced(two_joint_bvh, "Time: 0.5", "Time: 5e8"));
    expect_error(try_load(file), SINEW_ERROR_LIMIT,
                 "clip \"test\" lasts 1e+09 s, which is longer than the limit of 86400 s");
    options = (sinew_load_options){.duration_limit = 1e9};
    const sinew_model *model = load(file);
    assert_true(sinew_pack_size(model) < 8192);
    expect_near(position_of(moment_of(model, 0, 2.5e8), "hips").z, 0.5, 1e-3);
}

static const sinew_model *load_vrm(vrm_version version) {
    blob file;
    vrm_begin(version);
    file.bytes = vrm_bytes(&file.size);
    return load(file);
}

static void retargeting_counts_the_keys_that_it_would_add(void **state) {
    (void)state;
    const sinew_model *avatar = load_vrm(VRM1);
    const sinew_mesh *mesh = sinew_model_mesh(load_vrm(VRMA));
    sinew_clip *clip;
    sinew_model *source, *both;
    expect_ok(sinew_clip_create(&(sinew_clip_desc){.mesh = mesh, .name = "wait", .duration = 80000},
                                &clip, &last_error));
    sinew_model_desc desc = {.mesh = mesh, .clips = (const sinew_clip *[]){clip}, .clip_count = 1};
    expect_ok(sinew_model_create(&desc, &source, &last_error));
    sinew_clip_release(clip);
    expect_error(sinew_bind_clips(avatar, keep(source), NULL, &both, &last_error),
                 SINEW_ERROR_LIMIT, "retargeting 80000 s: the file unpacks to more than the limit");
    const char *path = write_file("wait.sinew", pack_of(source));
    expect_error(sinew_load_clips(avatar, path, NULL, &both, &last_error), SINEW_ERROR_LIMIT,
                 advice("memory"));
}

/* It turns for 100 frames and then rests, which takes next to no bytes. */
static void a_compact_clip_counts_as_its_keys(void **state) {
    (void)state;
    enum { KEYS = 20000 };
    static sinew_quat keys[KEYS];
    for (int i = 0; i < KEYS; i++)
        keys[i] = sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, i < 100 ? 0.1 * (i % 3) : 0);
    const sinew_mesh *mesh = sinew_model_mesh(load(blob_of(two_joint_bvh)));
    sinew_track track = {sinew_mesh_get_bone(mesh, (sinew_mesh_bone){0}).name,
                         SINEW_CHANNEL_ROTATION, .key_count = KEYS, .frame_time = 0.01,
                         .values = &keys->x};
    sinew_clip *exact, *clip;
    sinew_model *model;
    expect_ok(sinew_clip_create(&(sinew_clip_desc){mesh, .tracks = &track, .track_count = 1},
                                &exact, &last_error));
    expect_ok(
        sinew_clip_compress(exact, &(sinew_compress_options){.compact = true}, &clip, &last_error));
    sinew_model_desc desc = {
        .mesh = mesh, .clips = (const sinew_clip *const *)&clip, .clip_count = 1};
    expect_ok(sinew_model_create(&desc, &model, &last_error));
    sinew_clip_release(exact);
    sinew_clip_release(clip);
    blob file = pack_of(keep(model));
    assert_true(file.size < KEYS);
    expect_edge(try_load(file), key, KEYS, KEYS - 1);
    expect_edge(try_load(file), memory, 17 * KEYS, 15 * KEYS);
}

static const char *write_graph_of(const char *entry, uint32_t count) {
    const char *clips = "";
    for (uint32_t i = 0; i < count; i++)
        clips = text_of("%s\"c%u\": %s,", clips, i,
                        strstr(entry, "HERE") ? replaced(entry, "HERE", repeated("./", i)) : entry);
    return write_file("g.json",
                      blob_of(text_of("{\"sinew\": 1, \"model\": \"a.bvh\", \"clips\": {%s}, "
                                      "\"root\": {\"type\": \"reference\"}}",
                                      clips)));
}

/* A few of each fit in the limit. Many are refused, whatever it is that they would make. */
static void a_graph_counts_the_clips_that_it_makes(void **state) {
    (void)state;
    static const char *const entries[] = {"{\"name\": \"a\", \"additive\": true}",
                                          "{\"name\": \"a\", \"additive\": {\"space\": \"model\"}}",
                                          "{\"name\": \"a\", \"curves\": {\"c\": 1}}",
                                          "{\"name\": \"a\", \"root_motion\": true}",
                                          "{\"name\": \"a\", \"contacts\": {\"left\": \"head\"}}",
                                          "{\"mirror\": \"a\"}"};
    const char *start = replaced(two_joint_bvh, "Frames: 3", "Frames: 303");
    write_file("a.bvh", blob_of(text_of("%s%s", start,
                                        repeated("0 1 0 0 0 0 0 0 0\n0 2 1 9 0 0 9 0 0\n", 150))));
    options.memory_limit = 3 << 20;
    for (uint32_t i = 0; i < COUNT(entries); i++) {
        expect_ok(try_graph(write_graph_of(entries[i], 2)));
        const char *many = write_graph_of(entries[i], 400);
        expect_error(try_graph(many), SINEW_ERROR_LIMIT, advice("memory"));
        expect_error(try_graph(many), SINEW_ERROR_LIMIT, "clips.c");
    }
}

static void a_file_may_have_a_path_from_each_linked_graph(void **state) {
    (void)state;
    write_file("a.bvh", blob_of(two_joint_bvh));
    expect_ok(try_graph(write_graph_of("{\"file\": \"HEREa.bvh\"}", 32)));
    expect_error(try_graph(write_graph_of("{\"file\": \"HEREa.bvh\"}", 33)), SINEW_ERROR_LIMIT,
                 "clips.c32.file: the graph has more paths to this file than the limit of 32");

    write_file("part.json", blob_of("{\"sinew\": 1, \"clips\": {\"c\": {\"file\": \"a.bvh\"}}, "
                                    "\"root\": {\"type\": \"clip\", \"clip\": \"c\"}}"));
    const char *links = "";
    for (uint32_t i = 0; i < 60; i++)
        links = text_of("%s\"g%u\": \"%spart.json\",", links, i, repeated("./", i));
    expect_ok(try_graph(write_file(
        "g.json", blob_of(text_of("{\"sinew\": 1, \"model\": \"a.bvh\", \"graphs\": {%s}, "
                                  "\"root\": {\"type\": \"link\", \"graph\": \"g59\"}}",
                                  links)))));
}

/* Bones that keep still cost little, or a graph would be refused sooner the better it packs. */
static void a_large_rig_may_have_many_clips_made_of_a_small_one(void **state) {
    (void)state;
    const char *joints = "";
    for (uint32_t i = 0; i < 300; i++)
        joints = text_of("%sJOINT j%u { OFFSET 0 1 0 }\n", joints, i);
    write_file("a.bvh",
               blob_of(replaced(two_joint_bvh, "JOINT head", text_of("%sJOINT head", joints))));
    expect_ok(try_graph(
        write_graph_of("{\"name\": \"a\", \"contacts\": {\"l\": \"j1\", \"r\": \"j2\"}}", 1000)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(in_a_gltf),
        FIXTURE_TEST(in_a_bvh_and_a_pack),
        FIXTURE_TEST(in_each_file_that_another_names),
        FIXTURE_TEST(only_a_gltf_may_nest_deeper_than_the_default),
        FIXTURE_TEST(a_compact_clip_counts_as_its_keys),
        FIXTURE_TEST(json_counts_as_memory),
        FIXTURE_TEST(a_file_may_have_a_path_from_each_linked_graph),
        FIXTURE_TEST(a_large_rig_may_have_many_clips_made_of_a_small_one),
        FIXTURE_TEST(a_graph_counts_the_clips_that_it_makes),
        FIXTURE_TEST(clips_count_once_for_each_bone),
        FIXTURE_TEST(shared_names_count_once_for_each_use),
        FIXTURE_TEST(shared_lists_count_once_for_each_use),
        FIXTURE_TEST(a_file_that_is_named_again_earns_no_more_memory),
        FIXTURE_TEST(a_far_key_costs_nothing_once_it_is_allowed),
        FIXTURE_TEST(retargeting_counts_the_keys_that_it_would_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
