#include "troupe.h"

#include "digest.h"
#include "puppet.h"
#include "shows.h"

enum { KINDS = 3, CAST = 12, FRAMES = 40 };

/* Drawn first, as this file's own arithmetic would follow the floating-point mode. */
static struct {
    puppet puppets[KINDS];
    sinew_capture captures[FRAMES];
    cue cues[FRAMES][CAST];
    double times[FRAMES];
} script;

/* The second faces -Z and looks by expressions. The third has its bones guessed and straightened.
 */
static void write_script(void) {
    for (uint32_t i = 0; i < KINDS; i++) puppet_describe(&script.puppets[i], 1 + i, i == 1);
    script.puppets[1].avatar.gaze.kind = SINEW_GAZE_EXPRESSIONS;
    script.puppets[1].avatar.gaze.outer.output = 1;
    script.puppets[2].avatar.human_bones = NULL;
    script.puppets[2].avatar.t_pose = false;
    script.puppets[2].bones[P_LEFT_ARM].reference.rotation.w += 0.25f;
    rng r = {4};
    for (int frame = 0; frame < FRAMES; frame++) {
        script.times[frame] = frame / 20.0;
        puppet_capture(&r, &script.captures[frame]);
        for (int i = 0; i < CAST; i++) script.cues[frame][i] = draw_cue(&r);
    }
}

typedef struct kind {
    sinew_model *model;
    sinew_graph *graph;
    sinew_humanoid *humanoid;
    sinew_pose *pose;
    sinew_clip *borrowed; /* The next kind's dance. */
} kind;

static void open_kinds(kind *kinds) {
    for (int i = 0; i < KINDS; i++) {
        kind *own = &kinds[i];
        must(!puppet_model(&script.puppets[i], NULL, &own->model, &show_error));
        const sinew_mesh *mesh = sinew_model_mesh(own->model);
        must(!puppet_graph(own->model, &own->graph, &show_error) &&
             !sinew_humanoid_create(mesh, NULL, &own->humanoid, &show_error) &&
             !sinew_pose_create(mesh, &own->pose, &show_error));
    }
}

static void borrow_dances(kind *kinds) {
    for (int i = 0; i < KINDS; i++) {
        const kind *next = &kinds[(i + 1) % KINDS];
        sinew_retargeter_desc desc = {next->humanoid, .target = kinds[i].humanoid};
        sinew_retargeter *retargeter;
        must(!sinew_retargeter_create(&desc, &retargeter, &show_error) &&
             !sinew_retarget_clip(retargeter, sinew_model_clip(next->model, 0), &kinds[i].borrowed,
                                  &show_error));
        sinew_retargeter_destroy(retargeter);
    }
}

static void direct(sinew_character c, int frame, const cue *q, const sinew_capture *dance) {
    must(!sinew_character_set_float(c, "x", q->x, &show_error) &&
         !sinew_character_set_vector(c, "spot", q->place.translation, &show_error) &&
         !sinew_character_place(c, q->place, q->dice == 0, &show_error));
    if (q->dice % 4 == 1)
        must(!sinew_character_set_capture(c, "body", q->dice < 20 ? dance : &script.captures[frame],
                                          &show_error));
    if (q->dice % 3 == 1)
        must(!sinew_character_set_capture(c, "face", &script.captures[frame], &show_error));
}

uint64_t run_troupe(sinew_world_desc desc, void (*enter_mode)(void)) {
    static const double steps[] = {1.0 / 60, 0.004, 0.033, 0, 1.0 / 60, 0.1, 0.007, 0.021};
    static sinew_capture dance;
    kind kinds[KINDS];
    write_script();
    open_kinds(kinds);
    if (enter_mode) enter_mode();
    borrow_dances(kinds);

    sinew_world *world;
    sinew_character cast[CAST];
    must(!sinew_world_create(&desc, &world, &show_error));
    for (int i = 0; i < CAST; i++)
        must(!sinew_character_create(world,
                                     &(sinew_character_desc){.graph = kinds[i % KINDS].graph},
                                     &cast[i], &show_error));
    uint64_t hash = EMPTY_HASH;
    for (int frame = 0; frame < FRAMES; frame++) {
        const kind *dancer = &kinds[frame % KINDS];
        must(!sinew_pose_sample(dancer->pose, dancer->borrowed, script.times[frame], &show_error) &&
             !sinew_humanoid_read(dancer->humanoid, dancer->pose, NULL, &dance, &show_error));
        absorb(&hash, dance.rotations, sizeof dance.rotations);
        absorb(&hash, dance.positions, sizeof dance.positions);
        for (int i = 0; i < CAST; i++) direct(cast[i], frame, &script.cues[frame][i], &dance);
        must(!sinew_world_step(world, steps[frame % 8], &show_error));
        for (int i = 0; i < CAST; i++) absorb_pose(&hash, cast[i]);
    }
    sinew_world_destroy(world);
    for (kind *own = kinds; own < kinds + KINDS; own++) {
        sinew_clip_release(own->borrowed);
        sinew_pose_destroy(own->pose);
        sinew_humanoid_release(own->humanoid);
        sinew_graph_release(own->graph);
        sinew_model_release(own->model);
    }
    return hash;
}
