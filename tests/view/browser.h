/* Plays the browser's part over loopback sockets, with none of the server's code. In the JSON that
 * tests write, ' stands for ". */
#ifndef SINEW_TESTS_VIEW_BROWSER_H
#define SINEW_TESTS_VIEW_BROWSER_H

#include "../cli/harness.h"

/* Takes the port from an address that a server has given. */
void aim_at(const char *url);
extern unsigned port;

/* Called while waiting, for a view that this thread has to attend to. It may be NULL. */
extern void (*meanwhile)(void);

/* Fails the test once it has been called for a minute since *naps was 0. */
void nap(int *naps);

typedef struct response {
    int status;
    const char *head, *body; /* They last until the next request. */
    size_t size;
} response;

/* `head` is all up to the last header, with %u for the port. */
response request(const char *head);
response get(const char *path);

/* A WebSocket that nothing reads; -1 if it was refused. */
int open_socket(const char *origin);
void send_piece(int socket, int flags, const void *bytes, size_t size);

/* The one page that reads. It keeps the latest message of each type, and "frame". */
void open_page(void);
void close_page(void);
extern int page;

/* These return once the commands so far are done, and a frame has come that shows it. The first
 * expects no refusal. */
void tell(const char *format, ...);
void expect_refusal(const char *command, const char *text);
void catch_up(void);

/* Follows a path such as "frame.machines.0.current". The first gives NULL if it leads nowhere. */
json_t *seen(const char *path);
double seen_number(const char *path);
const char *seen_text(const char *path);
size_t seen_count(const char *path);
/* Reads on until the value is there, and if it is text, holds `text`, or else is at least `least`.
 */
void await(const char *path, const char *text, double least);

/* One of the latest frame's arrays. */
const float *seen_floats(const char *name);

/* Exports those frames, and expects `sinew run FILE` to give the hashes that scrubbing shows. */
void expect_export_replays(const char *file, int first, int last);

#endif
