/* HTTP and WebSocket, on civetweb's threads. They see only the post, and immutable meshes. */
#ifndef SINEW_VIEW_SERVER_SERVER_H
#define SINEW_VIEW_SERVER_SERVER_H

#include "post.h"

#include <sinew/view.h>

struct mg_connection;

typedef struct sv_server {
    struct mg_context *context;
    sv_post *post;
    char *page_folder; /* NULL: the page that is built in. */
    bool loopback;
    uint16_t port;
    char host[16], url[40];
} sv_server;

/* It must not move afterwards. Stop it even if starting fails. */
sinew_result sv_server_start(sv_server *server, const sinew_view_desc *desc, sinew_error *error);
void sv_server_stop(sv_server *server);

/* guard.c: whether a request comes from our own page, and if not, answers it. */
bool sv_admit(const sv_server *server, struct mg_connection *connection);

/* routes.c */
void sv_answer(const sv_server *server, struct mg_connection *connection);
void sv_send_error(struct mg_connection *connection, int status, const char *why);

/* socket.c */
void sv_serve_sockets(sv_server *server);

#endif
