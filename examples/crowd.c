/* A crowd around a camera that turns, run three times: in full, with levels of detail and no poses
 * for the hidden, and on a budget too. Each does less than the last, and none loses a footstep. */
#include "../common/workers.h"

#include <mannequin.h>
#include <math.h>
#include <sinew/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 32, PEOPLE = SIDE * SIDE, FRAMES = 120 };
#define DT (1.0 / 60)
#define SPACING 2.5f /* Metres. */
#define HEIGHT 1.8f

/* A game reports the time that it measured. A fixed cost makes every run print the same. */
#define SECONDS_A_RUN 1e-6
#define BUDGET_SECONDS (160 * SECONDS_A_RUN)

typedef enum thrift { IN_FULL, BY_DETAIL, ON_A_BUDGET } thrift;

typedef struct person {
    sinew_character character;
    float distance, bearing; /* From the camera. */
} person;

typedef struct tally {
    long long updates, poses, bones, footsteps;
} tally;

static sinew_error error;

static void check(sinew_result result) {
    if (result == SINEW_OK) return;
    fprintf(stderr, "sinew-crowd: %s\n", error.message);
    exit(1);
}

static person add_person(sinew_world *world, const sinew_graph *graph, int index) {
    int column = index % SIDE, row = index / SIDE;
    sinew_transform place = sinew_transform_identity();
    place.translation.x = SPACING * ((float)column - (SIDE - 1) / 2.0f);
    place.translation.z = SPACING * ((float)row - (SIDE - 1) / 2.0f);
    person p = {.distance = hypotf(place.translation.x, place.translation.z),
                .bearing = atan2f(place.translation.x, place.translation.z)};
    check(sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &p.character,
                                 &error));
    check(sinew_character_place(p.character, place, true, &error));
    check(
        sinew_character_set_float(p.character, "speed", 1.25f + 0.5f * (float)(index % 5), &error));

    /* Out of sight it needs no pose, and its footsteps can come a few frames late. */
    sinew_pacing pacing = {.when_hidden = SINEW_HIDDEN_UPDATE, .hidden_rate = 6};
    check(sinew_character_set_pacing(p.character, &pacing, &error));
    check(sinew_character_report_cost(p.character, SECONDS_A_RUN, &error));
    return p;
}

/* The camera sees 90 degrees across, and 53 from top to bottom. */
static void look_at(const person *p, float camera_yaw) {
    float screen_size = HEIGHT / p->distance;
    bool visible = cosf(p->bearing - camera_yaw) > cosf((float)SINEW_PI / 4);
    check(sinew_character_set_screen_size(p->character, screen_size, &error));
    check(sinew_character_set_visible(p->character, visible, &error));
    check(sinew_character_set_significance(p->character, visible ? screen_size : 0.001f, &error));
}

static void count_work(sinew_character character, tally *total) {
    sinew_activity activity = sinew_character_get_activity(character);
    const sinew_bone_set *bones = sinew_character_bones(character);
    total->updates += activity.updated;
    total->poses += activity.evaluated;
    if (activity.evaluated)
        total->bones += bones ? sinew_bone_set_count(bones)
                              : sinew_mesh_bone_count(sinew_character_mesh(character));
}

static void count_footsteps(sinew_world *world, tally *total) {
    for (sinew_event event; sinew_world_poll(world, &event);)
        total->footsteps += event.type == SINEW_EVENT_NOTIFY && event.id == sinew_id_of("step");
}

static tally run_crowd(const sinew_graph *graph, thrift how, sinew_matrix *skins, size_t joints) {
    static person people[PEOPLE];
    sinew_world *world;
    check(sinew_world_create(&(sinew_world_desc){.threads = most_workers()}, &world, &error));
    for (int i = 0; i < PEOPLE; i++) {
        people[i] = add_person(world, graph, i);
        check(sinew_character_set_skin_buffer(people[i].character, skins + (size_t)i * joints,
                                              &error));
    }
    if (how == ON_A_BUDGET)
        check(sinew_world_set_budget(world, &(sinew_budget){.seconds = BUDGET_SECONDS}, &error));

    tally total = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; how != IN_FULL && i < PEOPLE; i++)
            look_at(&people[i], (float)(0.5 * frame * DT));
        check(sinew_world_begin(world, DT, &error));
        /* The game's own work goes here, while the workers animate and fill `skins`. */
        check(sinew_world_end(world, &error));
        /* And here `skins` is ready to draw from. */
        count_footsteps(world, &total);
        for (int i = 0; i < PEOPLE; i++) count_work(people[i].character, &total);
    }

    /* Those between two runs still have time owed to them. */
    for (int i = 0; i < PEOPLE; i++) {
        check(sinew_character_refresh(people[i].character, 0, &error));
        count_footsteps(world, &total);
    }
    sinew_world_destroy(world);
    return total;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        bool asked = argc == 2 && strcmp(argv[1], "--help") == 0;
        fputs("usage: sinew-crowd\nPrints the work that a crowd takes, in full and with less.\n",
              asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    sinew_model *model;
    sinew_graph *graph;
    check(mannequin_create(&model, &error));
    check(sinew_load_graph(CROWD_GRAPH, &(sinew_graph_options){.model = model}, &graph, &error));

    /* In a game this is a mapped buffer of the GPU's. */
    size_t joints = sinew_mesh_joint_count(sinew_model_mesh(model));
    sinew_matrix *skins = sinew_allocate(NULL, PEOPLE * joints, sizeof *skins);
    if (!skins) check(sinew_error_set(&error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory"));

    printf("%d characters of %u bones, for %d frames\n", PEOPLE,
           sinew_mesh_bone_count(sinew_model_mesh(model)), FRAMES);
    puts("             ------- a frame -------\n             updates   poses   bones   footsteps");
    const char *names[] = {"in full", "by detail", "on a budget"};
    for (thrift how = IN_FULL; how <= ON_A_BUDGET; how++) {
        tally total = run_crowd(graph, how, skins, joints);
        printf("%-12s %7lld %7lld %7lld %11lld\n", names[how], total.updates / FRAMES,
               total.poses / FRAMES, total.bones / FRAMES, total.footsteps);
    }
    sinew_free(NULL, skins);
    sinew_graph_release(graph);
    sinew_model_release(model);
    return 0;
}
