/* All that plain HTTP serves: the page, and the geometry and images of the meshes on offer. No part
 * of a request ever becomes a path. */
#include "describe/geometry.h"
#include "server.h"

#include <civetweb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The build makes these. */
extern const unsigned char sv_index_html[], sv_app_js[], sv_app_css[];
extern const size_t sv_index_html_size, sv_app_js_size, sv_app_css_size;

static const struct page_file {
    const char *route, *name, *type;
    const unsigned char *bytes;
    const size_t *size;
} page_files[] = {
    {"/", "index.html", "text/html; charset=utf-8", sv_index_html, &sv_index_html_size},
    {"/app.js", "app.js", "text/javascript; charset=utf-8", sv_app_js, &sv_app_js_size},
    {"/app.css", "app.css", "text/css; charset=utf-8", sv_app_css, &sv_app_css_size}};

/* Only a request that was admitted has a Host that is fit to repeat. */
static void respond(struct mg_connection *connection, int status, const char *type,
                    const void *bytes, size_t size) {
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %lu\r\n"
              "Connection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\nReferrer-Policy: no-referrer\r\n"
              "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
              "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; "
              "frame-ancestors 'none'; connect-src 'self'%s%s\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, (unsigned long)size,
              status == 200 ? " ws://" : "",
              status == 200 ? mg_get_header(connection, "Host") : "");
    if (size) mg_write(connection, bytes, size);
}

void sv_send_error(struct mg_connection *connection, int status, const char *why) {
    respond(connection, status, "text/plain; charset=utf-8", why, strlen(why));
}

static bool send_from_folder(struct mg_connection *connection, const char *folder,
                             const struct page_file *page) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, page->name);
    FILE *file = sos_open(path, "rb");
    if (!file) return false;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size + 1) : NULL;
    if (bytes) respond(connection, 200, page->type, bytes, fread(bytes, 1, (size_t)size, file));
    fclose(file);
    bool sent = bytes;
    free(bytes);
    return sent;
}

static bool send_page(const sv_server *server, struct mg_connection *connection,
                      const char *route) {
    for (const struct page_file *page = page_files; page < page_files + LENGTH_OF(page_files);
         page++) {
        if (strcmp(route, page->route) != 0) continue;
        if (server->page_folder) return send_from_folder(connection, server->page_folder, page);
        respond(connection, 200, page->type, page->bytes, *page->size);
        return true;
    }
    return false;
}

/* Steps over `word` and the number after it. */
static bool read_part(const char **route, const char *word, uint32_t *number) {
    if (strncmp(*route, word, strlen(word)) != 0) return false;
    const char *digits = *route + strlen(word);
    size_t count = strspn(digits, "0123456789");
    if (count == 0 || count > 9) return false;
    *number = (uint32_t)strtoul(digits, NULL, 10);
    *route = digits + count;
    return true;
}

static bool send_part_of(struct mg_connection *connection, const sinew_mesh *mesh,
                         const char *route) {
    if (strcmp(route, "/geometry") == 0) {
        sv_message *geometry = sv_geometry_bytes(mesh);
        if (!geometry) return false;
        respond(connection, 200, "application/octet-stream", geometry->bytes, geometry->size);
        sv_message_release(geometry);
        return true;
    }
    uint32_t index;
    if (!read_part(&route, "/images/", &index) || *route) return false;
    sinew_image image = sinew_mesh_get_image(mesh, index);
    const char *type = sv_image_type(image);
    if (type) respond(connection, 200, type, image.bytes, image.size);
    return type;
}

static bool send_asset(const sv_server *server, struct mg_connection *connection,
                       const char *route) {
    uint32_t id;
    sinew_mesh *mesh =
        read_part(&route, "/scenes/", &id) ? sv_post_find_mesh(server->post, id) : NULL;
    bool sent = mesh && send_part_of(connection, mesh, route);
    sinew_mesh_release(mesh);
    return sent;
}

void sv_answer(const sv_server *server, struct mg_connection *connection) {
    const char *route = mg_get_request_info(connection)->local_uri_raw;
    if (!send_page(server, connection, route) && !send_asset(server, connection, route))
        sv_send_error(connection, 404, "There is nothing here.");
}
