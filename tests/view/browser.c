#define _POSIX_C_SOURCE 200809L

#include "browser.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { TEXT = 0x81, BINARY = 0x82, PING = 0x89, PONG = 0x8a, PATIENCE = 60000 };

unsigned port;
void (*meanwhile)(void);
int page = -1;

static json_t *latest;
static char *frame_bytes;
static const float *floats;
static uint64_t frames, refusals;
static char last_refusal[1100], incoming[1 << 21];

void aim_at(const char *url) {
    static const char start[] = "http://127.0.0.1:";
    assert_memory_equal(url, start, strlen(start));
    port = (unsigned)strtoul(url + strlen(start), NULL, 10);
}

void nap(int *naps) {
    if (++*naps > PATIENCE) fail_msg("nothing came");
    sos_sleep(0.001);
}

static void put(int socket, const void *bytes, size_t size) {
    assert_int_equal(send(socket, bytes, size, MSG_NOSIGNAL), size);
}

/* Less than `size` only if the server has closed. */
static size_t take(int socket, void *bytes, size_t size) {
    size_t got = 0;
    for (int waits = 0; got < size;) {
        if (poll(&(struct pollfd){socket, .events = POLLIN}, 1, 1) == 0) {
            if (++waits > PATIENCE) fail_msg("nothing came");
            if (meanwhile) meanwhile();
            continue;
        }
        ssize_t count = recv(socket, (char *)bytes + got, size - got, 0);
        if (count <= 0) break;
        got += (size_t)count;
    }
    return got;
}

static int send_head(const char *head) {
    int s = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in to = {.sin_family = AF_INET,
                             .sin_port = htons((uint16_t)port),
                             .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(connect(s, (struct sockaddr *)&to, sizeof to), 0);
    setsockopt(s, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    char text[1024];
    put(s, text, (size_t)snprintf(text, sizeof text, head, port, port));
    put(s, "\r\n\r\n", 4);
    return s;
}

response request(const char *head) {
    int s = send_head(head);
    size_t size = take(s, incoming, sizeof incoming - 1);
    close(s);
    incoming[size] = 0;
    char *end = strstr(incoming, "\r\n\r\n");
    assert_non_null(end);
    *end = 0;
    return (response){(int)strtol(incoming + strlen("HTTP/1.1"), NULL, 10), incoming, end + 4,
                      size - (size_t)(end + 4 - incoming)};
}

response get(const char *path) {
    char head[512];
    snprintf(head, sizeof head, "GET %s HTTP/1.1\r\nHost: 127.0.0.1:%%u", path);
    return request(head);
}

int open_socket(const char *origin) {
    char head[2048] = "";
    snprintf(head, sizeof head,
             "GET /socket HTTP/1.1\r\nHost: 127.0.0.1:%%u\r\nOrigin: %s\r\nUpgrade: websocket\r\n"
             "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
             "Sec-WebSocket-Key: c2luZXcgdmlldyB0ZXN0cw==",
             origin ? origin : "http://127.0.0.1:%u");
    int s = send_head(head);
    memset(head, 0, sizeof head);
    for (size_t i = 0; i < sizeof head - 1 && !strstr(head, "\r\n\r\n"); i++)
        assert_int_equal(take(s, head + i, 1), 1);
    if (strstr(head, "HTTP/1.1 101")) return s;
    close(s);
    return -1;
}

/* With a mask of zeros, which changes nothing. */
void send_piece(int socket, int flags, const void *bytes, size_t size) {
    uint8_t head[8] = {(uint8_t)flags, (uint8_t)(0x80 | (size < 126 ? size : 126))};
    if (size >= 126) memcpy(head + 2, (uint8_t[]){(uint8_t)(size >> 8), (uint8_t)size}, 2);
    put(socket, head, size < 126 ? 6 : 8);
    put(socket, bytes, size);
}

static void send_json(const char *text) {
    char quoted[1024];
    size_t size = 0;
    for (; text[size]; size++) quoted[size] = (char)(text[size] == '\'' ? '"' : text[size]);
    send_piece(page, TEXT, quoted, size);
}

static void keep_frame(char *bytes, size_t size) {
    uint32_t length;
    memcpy(&length, bytes, sizeof length);
    assert_true(length % 4 == 0 && length + 4 <= size);
    assert_int_equal(json_object_set_new(latest, "frame", json_loadb(bytes + 4, length, 0, NULL)),
                     0);
    free(frame_bytes);
    frame_bytes = bytes;
    floats = (const float *)(bytes + 4 + length);
    assert_int_equal(size, 4 + length + 4 * (size_t)seen_number("frame.arrays.crowdSkin.0") +
                               4 * (size_t)seen_number("frame.arrays.crowdSkin.1"));
    assert_true(seen_number("frame.scene") == seen_number("scene.id"));
    assert_true(seen_number("frame.graph") == seen_number("graph.id"));
    frames++;
    send_json("{'type': 'next'}");
}

static void keep_text(const char *bytes, size_t size) {
    json_t *message = json_loadb(bytes, size, 0, NULL);
    const char *type = json_string_value(json_object_get(message, "type"));
    assert_non_null(type);
    json_object_set_new(latest, type, message);
    if (strcmp(type, "refusal") != 0) return;
    if (strcmp(seen_text("refusal.command"), "mark") == 0) {
        refusals++;
    } else {
        snprintf(last_refusal, sizeof last_refusal, "%s", seen_text("refusal.message"));
    }
}

static void read_message(void) {
    uint8_t head[10];
    assert_int_equal(take(page, head, 2), 2);
    size_t extra = head[1] == 127 ? 8 : head[1] == 126 ? 2 : 0, size = extra ? 0 : head[1];
    assert_int_equal(take(page, head + 2, extra), extra);
    for (size_t i = 0; i < extra; i++) size = size << 8 | head[2 + i];
    char *bytes = malloc(size + 1);
    assert_int_equal(take(page, bytes, size), size);
    if (head[0] == BINARY) {
        keep_frame(bytes, size);
        return;
    }
    if (head[0] == PING) send_piece(page, PONG, bytes, size);
    if (head[0] == TEXT) keep_text(bytes, size);
    free(bytes);
}

/* Commands are done in order, so refusing an unknown one marks the place. The next frame may have
 * been made before that, but not the one after. */
void catch_up(void) {
    for (int i = 0; i < 2; i++) {
        send_json("{'type': 'mark'}");
        for (uint64_t before = refusals; refusals == before;) read_message();
        for (uint64_t before = frames; frames == before;) read_message();
    }
}

void open_page(void) {
    latest = json_object();
    page = open_socket(NULL);
    assert_true(page >= 0);
    catch_up();
}

void close_page(void) {
    if (page >= 0) close(page);
    page = -1;
    json_decref(latest);
    free(frame_bytes);
    latest = NULL;
    frame_bytes = NULL;
}

void tell(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    last_refusal[0] = 0;
    send_json(text);
    catch_up();
    assert_string_equal(last_refusal, "");
}

void expect_refusal(const char *command, const char *text) {
    if (command) send_json(command);
    last_refusal[0] = 0;
    catch_up();
    expect_text(last_refusal, text);
}

json_t *seen(const char *path) {
    json_t *json = latest;
    for (size_t length; json && *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        json = json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10))
                                   : json_object_getn(json, path, length);
    }
    return json;
}

double seen_number(const char *path) {
    if (!json_is_number(seen(path))) fail_msg("%s is no number", path);
    return json_number_value(seen(path));
}

const char *seen_text(const char *path) {
    if (!json_is_string(seen(path))) fail_msg("%s is no text", path);
    return json_string_value(seen(path));
}

size_t seen_count(const char *path) {
    if (!json_is_array(seen(path))) fail_msg("%s is no list", path);
    return json_array_size(seen(path));
}

void await(const char *path, const char *text, double least) {
    for (time_t start = time(NULL); time(NULL) - start < PATIENCE / 1000; read_message()) {
        const json_t *value = seen(path);
        if (text ? json_is_string(value) && strstr(json_string_value(value), text)
                 : json_is_number(value) && json_number_value(value) >= least)
            return;
    }
    fail_msg("%s never came to be %s", path, text ? text : "enough");
}

const float *seen_floats(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "frame.arrays.%s.0", name);
    return floats + (size_t)seen_number(path);
}

void expect_export_replays(const char *file, int first, int last) {
    tell("{'type': 'export', 'first': %d, 'last': %d}", first, last);
    assert_int_equal(seen_number("script.first"), first);
    assert_int_equal(seen_number("script.last"), last);
    write_file("span.json", seen_text("script.text"), strlen(seen_text("script.text")));
    char words[256];
    snprintf(words, sizeof words, "run %s --script span.json --json", file);
    run_lines(0, words);
    assert_int_equal(json_array_size(at("samples")), last - first + 1);
    for (int frame = last; frame >= first; frame -= (last - first) / 3 + 1) {
        tell("{'type': 'scrub', 'frame': %d}", frame);
        snprintf(words, sizeof words, "samples.%d.hash", frame - first);
        assert_string_equal(text_at(words), seen_text("frame.hash"));
    }
}
