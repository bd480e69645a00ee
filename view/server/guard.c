/* Any site that the user visits can make the browser call a local port. It either gives its own
 * Origin away, or has pointed a name of its own at this machine, which then shows in Host. */
#define _POSIX_C_SOURCE 200809L

#include "../../os/sockets.h"
#include "server.h"

#include <civetweb.h>
#include <string.h>

/* The port may be any, so that a tunnel works. */
static bool is_own_host(const sv_server *server, const char *host) {
    char name[INET_ADDRSTRLEN];
    size_t length = strcspn(host, ":");
    const char *port = host + length + (host[length] == ':');
    if (length >= sizeof name || strlen(port) > 5 || port[strspn(port, "0123456789")]) return false;
    memcpy(name, host, length);
    name[length] = 0;
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) != 1) return mg_strcasecmp(name, "localhost") == 0;
    return !server->loopback || ntohl(address.s_addr) >> 24 == 127;
}

static bool is_own_origin(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return strncmp(origin, scheme, strlen(scheme)) == 0 &&
           mg_strcasecmp(origin + strlen(scheme), host) == 0;
}

bool sv_admit(const sv_server *server, struct mg_connection *connection) {
    const char *host = mg_get_header(connection, "Host");
    const char *origin = mg_get_header(connection, "Origin");
    if (!host || !is_own_host(server, host)) {
        sv_send_error(connection, 403, "Open the viewer by its address, not by another name.");
    } else if (origin && !is_own_origin(origin, host)) {
        sv_send_error(connection, 403, "Only the viewer's own page may ask for this.");
    } else if (strcmp(mg_get_request_info(connection)->request_method, "GET") != 0) {
        sv_send_error(connection, 405, "Only GET is served.");
    } else {
        return true;
    }
    return false;
}
