/* What the viewer's server gives out, and to whom. */
#define _POSIX_C_SOURCE 200809L

#include "game.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static void only_the_page_and_the_assets_are_served_to_the_page(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    expect_text(get("/?stage").body, "app.js");
    expect_text(get("/app.js").head, "text/javascript");
    expect_text(get("/app.css").head, "Content-Security-Policy: default-src 'none'");
    assert_int_equal(request("GET / HTTP/1.1\r\nHost: localhost:%u").status, 200);
    const char *absent[] = {
        "/g.json",    "/../g.json",         "/%%2e%%2e/g.json",  "/scenes/2/geometry",
        "/scenes/1/", "/scenes/1/images/0", "/socket/../g.json", "/scenes/4294967297/geometry"};
    for (uint32_t i = 0; i < COUNT(absent); i++) assert_int_equal(get(absent[i]).status, 404);
    assert_int_equal(get("/socket").status, 400);
    assert_int_equal(request("PUT /app.js HTTP/1.1\r\nHost: 127.0.0.1:%u").status, 405);

    /* These are only words in requests to our own server. */
    const char *strangers[] = {
        "GET / HTTP/1.0",
        "GET / HTTP/1.1\r\nHost: other.example:%u",
        "GET / HTTP/1.1\r\nHost: 127.0.0.1.example",
        "GET / HTTP/1.1\r\nHost: 192.0.2.1:%u",
        "GET / HTTP/1.1\r\nHost: localhost:1; script-src *",
        "GET /scenes/1/geometry HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nOrigin: http://other.example"};
    for (uint32_t i = 0; i < COUNT(strangers); i++)
        assert_int_equal(request(strangers[i]).status, 403);
    const char *origins[] = {"null", "http://other.example", "http://127.0.0.1:1",
                             "http://127.0.0.1:%u.example"};
    for (uint32_t i = 0; i < COUNT(origins); i++) assert_int_equal(open_socket(origins[i]), -1);
}

static void an_image_is_served_only_if_it_is_one(void **state) {
    (void)state;
    static const char png[] = "\x89PNG\r\n\x1a\n and so on", html[] = "<script>1</script>";
    sinew_mesh *mesh;
    sinew_model *model;
    sinew_character painted;
    sinew_mesh_desc desc = {.bones = &(sinew_bone){"root", .parent = SINEW_NONE},
                            .images =
                                (sinew_image[]){{"a", "text/html", png, .size = sizeof png},
                                                {"b", "image/png", html, .size = sizeof html}},
                            .bone_count = 1,
                            .image_count = 2};
    start((sinew_view_desc){0});
    expect_ok(sinew_mesh_create(&desc, &mesh, &last_error));
    expect_ok(sinew_model_create(&(sinew_model_desc){.mesh = mesh}, &model, &last_error));
    expect_ok(sinew_character_create(world, &(sinew_character_desc){.model = model}, &painted,
                                     &last_error));
    sinew_model_release(model);
    sinew_mesh_release(mesh);
    expect_ok(sinew_view_watch(view, painted, NULL, &last_error));
    tell("{'type': 'select', 'character': 1}");
    response image = get(seen_text("scene.images.0.url"));
    expect_text(image.head, "Content-Type: image/png");
    assert_int_equal(image.size, sizeof png);
    assert_memory_equal(image.body, png, sizeof png);
    assert_true(json_is_null(seen("scene.images.1.url")));
    assert_int_equal(get("/scenes/2/images/1").status, 404);
}

static void a_wrong_descriptor_or_a_taken_port_is_an_error(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    sinew_view *other;
    expect_error(sinew_view_create(&(sinew_view_desc){.port = (uint16_t)port}, &other, &last_error),
                 SINEW_ERROR_IO, "in use");
    expect_error(sinew_view_create(&(sinew_view_desc){.address = "1,2"}, &other, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "not an IPv4 address");
    expect_error(sinew_view_create(&(sinew_view_desc){.reserved[3] = 1}, &other, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "reserved");
    expect_error(sinew_view_create(&(sinew_view_desc){.history = NAN}, &other, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "history");
    assert_null(other);
    expect_error(sinew_view_watch(view, hero, "again", &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "already");
}

/* It asks for far more than its socket holds, and reads none of it. A game that waited for it would
 * never get through these steps. */
static void a_page_that_stops_reading_or_vanishes_holds_up_nobody(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    static sinew_character crowd[8000];
    sinew_character other = add_character();
    for (uint32_t i = 0; i < COUNT(crowd); i++) crowd[i] = other;
    expect_ok(sinew_view_set_crowd(view, crowd, COUNT(crowd), &last_error));
    int deaf = open_socket(NULL), gone = open_socket(NULL);
    assert_int_equal(write(gone, "\x81\xfe\x10", 3), 3);
    close(gone);
    static const char next[] = "{\"type\": \"next\"}";
    for (int frame = 1; frame <= 100; frame++) {
        send_piece(deaf, 0x81, next, strlen(next));
        step_by(DT);
        await("frame.frame", NULL, frame);
    }
    assert_int_equal(seen_number("frame.crowd.count"), COUNT(crowd));
    assert_int_equal(seen_number("frame.crowd.posed"), 1000);
    close(deaf);
    tell("{'type': 'scrub', 'frame': 99}");
    assert_int_equal(seen_number("frame.frame"), 99);
}

static void a_page_too_many_is_turned_away(void **state) {
    (void)state;
    start((sinew_view_desc){0});
    int others[12];
    for (uint32_t i = 0; i < COUNT(others); i++) {
        uint8_t first = 0;
        others[i] = open_socket(NULL);
        assert_int_equal(read(others[i], &first, 1), 1);
        assert_int_equal(first, i < 11 ? 0x81 : 0x88); /* Text, or a close. */
    }
    assert_int_equal(get("/").status, 200);
    step(1);
    for (uint32_t i = 0; i < COUNT(others); i++) close(others[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(only_the_page_and_the_assets_are_served_to_the_page),
        GAME_TEST(an_image_is_served_only_if_it_is_one),
        GAME_TEST(a_wrong_descriptor_or_a_taken_port_is_an_error),
        GAME_TEST(a_page_that_stops_reading_or_vanishes_holds_up_nobody),
        GAME_TEST(a_page_too_many_is_turned_away),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
