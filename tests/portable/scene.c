/* One scripted scene on the demo's mannequin.glb and examples/game/game.json, which must print the
 * same hash on every platform. It is kept easy to write again in another language.
 *
 * The hash is 32-bit FNV-1a over little-endian bytes. `save` stops half way, prints nothing and
 * writes the hash so far and then, for each character, its save's size (both 32 bits) and bytes.
 * `continue` starts from that file, and prints the hash of the whole. */
#include <sinew/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHARACTERS = 4, FRAMES = 480, HALF_WAY = FRAMES / 2, CYCLE = 300, STAGGER = 70 };

static sinew_world *world;
static sinew_character characters[CHARACTERS];
static uint32_t hash = 2166136261u;
static uint32_t event_types; /* A bit for each that has come. */
static sinew_error error;

static void require(bool holds, const char *complaint) {
    if (holds) return;
    fprintf(stderr, "sinew-scene: %s\n", complaint);
    exit(1);
}

static void check(sinew_result result) {
    require(result == SINEW_OK, error.message);
}

static void mix(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u;
}

/* It speeds up, leaps, stops, throws a combo at a target and is hit. */
static void steer(sinew_character character, int tick) {
    check(sinew_character_set_float(character, "speed", tick < 128 ? (float)tick / 32 : 0, &error));
    check(sinew_character_set_bool(character, "grounded", tick < 81 || tick > 110, &error));
    if (tick == 80) check(sinew_character_trigger(character, "jump", &error));
    if (tick == 150) {
        check(sinew_character_set_warp_target(character, "foe", (sinew_vec3){0.5f, 0, 1}, 0.25f,
                                              &error));
        check(sinew_montage_play(character, "combo", NULL, NULL, &error));
    }
    if (tick == 172 || tick == 240)
        check(sinew_montage_play(character, "reel", NULL, NULL, &error));
}

static void run_frame(int frame) {
    for (int i = 0; i < CHARACTERS; i++) steer(characters[i], (frame + i * STAGGER) % CYCLE);
    check(sinew_world_step(world, 1.0 / 60, &error));
    for (int i = 0; i < CHARACTERS; i++) {
        sinew_transform place;
        check(sinew_character_apply_motion(characters[i], &place, &error));
        mix(&place.translation, sizeof place.translation);
        mix(&place.rotation, sizeof place.rotation);
        uint32_t bones = sinew_mesh_bone_count(sinew_character_mesh(characters[i]));
        mix(sinew_character_matrices(characters[i]), bones * sizeof(sinew_matrix));
        uint64_t logic = sinew_character_hash(characters[i]);
        mix(&logic, sizeof logic);
    }
    for (sinew_event event; sinew_world_poll(world, &event);) {
        mix(&event.type, sizeof event.type);
        mix(event.name, strlen(event.name));
        event_types |= 1u << event.type;
    }
}

static void write_saves(FILE *file, sinew_save *save) {
    fwrite(&hash, sizeof hash, 1, file);
    for (int i = 0; i < CHARACTERS; i++) {
        check(sinew_character_save(characters[i], save, 0, &error));
        uint32_t size = (uint32_t)sinew_save_size(save);
        void *bytes = malloc(size);
        check(sinew_save_write(save, bytes, size, &error));
        fwrite(&size, sizeof size, 1, file);
        fwrite(bytes, size, 1, file);
        free(bytes);
    }
}

static void read_saves(FILE *file, sinew_save *save) {
    require(fread(&hash, sizeof hash, 1, file) == 1, "the file of saves is empty");
    for (int i = 0; i < CHARACTERS; i++) {
        uint32_t size = 0;
        void *bytes = fread(&size, sizeof size, 1, file) == 1 ? malloc(size) : NULL;
        require(bytes && fread(bytes, size, 1, file) == 1, "the file of saves is cut short");
        check(sinew_save_read(save, world, bytes, size, &error));
        check(sinew_character_restore(characters[i], save, 0, &error));
        free(bytes);
    }
}

static void with_file(const char *path, const char *mode, void (*use)(FILE *, sinew_save *)) {
    sinew_save *save;
    check(sinew_save_create(NULL, &save, &error));
    FILE *file = fopen(path, mode);
    require(file, "cannot open the file of saves");
    use(file, save);
    require(!ferror(file) && fclose(file) == 0, "cannot use the file of saves");
    sinew_save_destroy(save);
}

static void start(const char *model_path, const char *graph_path) {
    sinew_model *model;
    sinew_graph *graph;
    check(sinew_load(model_path, NULL, &model, &error));
    check(sinew_load_graph(graph_path, &(sinew_graph_options){.model = model}, &graph, &error));
    check(sinew_world_create(NULL, &world, &error));
    for (uint32_t i = 0; i < CHARACTERS; i++)
        check(sinew_character_create(world, &(sinew_character_desc){.graph = graph, .seed = i},
                                     &characters[i], &error));
    sinew_graph_release(graph);
    sinew_model_release(model);
}

int main(int argc, char **argv) {
    bool saving = argc == 5 && strcmp(argv[3], "save") == 0;
    bool continuing = argc == 5 && strcmp(argv[3], "continue") == 0;
    require(argc == 3 || saving || continuing,
            "usage: sinew-scene mannequin.glb game.json [save FILE | continue FILE]");
    start(argv[1], argv[2]);
    if (continuing) with_file(argv[4], "rb", read_saves);
    for (int frame = continuing ? HALF_WAY : 0; frame < (saving ? HALF_WAY : FRAMES); frame++)
        run_frame(frame);
    uint32_t wanted = 1u << SINEW_EVENT_STATE_ENTERED | 1u << SINEW_EVENT_BEGIN |
                      1u << SINEW_EVENT_END | 1u << SINEW_EVENT_MONTAGE_END;
    require((event_types & wanted) == wanted, "the scene lacks transitions, windows or montages");
    if (saving)
        with_file(argv[4], "wb", write_saves);
    else
        printf("%08x\n", (unsigned)hash);
    sinew_world_destroy(world);
    return 0;
}
