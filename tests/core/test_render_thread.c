/* The crowd as a game runs it: workers animate, the caller gives orders meanwhile, and another
 * thread reads the packets of the frame before. It is meant for ThreadSanitizer above all. */
#include "check.h"
#include "crowd.h"
#include "digest.h"

typedef struct picture {
    const sinew_packet *packets[CROWD_SIZE];
    uint64_t hash;
} picture;

static void take(picture *p, const crowd *c) {
    for (uint32_t i = 0; i < CROWD_SIZE; i++)
        expect_ok(sinew_character_hand_off(c->cast[i], &p->packets[i], &last_error));
}

static void absorb_frame(uint64_t *hash, const sinew_packet_frame *frame) {
    absorb(hash, &frame->world, sizeof frame->world);
    absorb(hash, frame->skin_matrices, SCENE_JOINTS * sizeof(sinew_matrix));
    absorb(hash, frame->morph_weights, SCENE_MORPHS * sizeof(float));
}

static void draw(void *context) {
    picture *p = context;
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        const sinew_packet *packet = p->packets[i];
        absorb_frame(&p->hash, &packet->current);
        absorb_frame(&p->hash, &packet->previous);
        absorb(&p->hash, &packet->bounds, sizeof packet->bounds);
        absorb(&p->hash, packet->sockets, sizeof *packet->sockets);
        absorb(&p->hash, packet->curves, sizeof *packet->curves);
        sinew_packet_release(packet);
    }
}

static uint64_t draw_alone(const scene *s) {
    static picture p;
    crowd *c = crowd_create();
    crowd_open(c, s, (sinew_world_desc){0});
    for (uint32_t frame = 1; frame <= CROWD_FRAMES; frame++) {
        crowd_run(c, STEPPED, frame);
        take(&p, c);
        draw(&p);
    }
    crowd_destroy(c);
    return p.hash;
}

/* The renderer holds a frame's packets while the next are filled, and the last outlive the world.
 */
static uint64_t draw_meanwhile(const scene *s) {
    static picture pictures[2];
    sos_thread renderer;
    crowd *c = crowd_create();
    crowd_open(c, s, (sinew_world_desc){.threads = 4});
    for (uint32_t frame = 1; frame <= CROWD_FRAMES; frame++) {
        picture *p = &pictures[frame % 2];
        crowd_run(c, BEGUN_AND_ENDED, frame);
        take(p, c);
        if (frame > 1) sos_thread_join(&renderer);
        p->hash = pictures[1 - frame % 2].hash;
        assert_int_equal(sos_thread_start(&renderer, draw, p), 0);
    }
    uint64_t hash = c->hash;
    crowd_destroy(c);
    sos_thread_join(&renderer);
    assert_int_equal(hash, GOLDEN_CROWD);
    return pictures[CROWD_FRAMES % 2].hash;
}

static void a_render_thread_sees_what_a_lone_thread_would(void **state) {
    (void)state;
    scene s;
    expect_ok(scene_create(&s, 1, NULL, &last_error));
    assert_int_equal(draw_meanwhile(&s), draw_alone(&s));
    scene_release(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_render_thread_sees_what_a_lone_thread_would)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
