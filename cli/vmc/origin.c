#include "origin.h"

#include <ctype.h>
#include <string.h>

/* What follows `start`, in any case; NULL if the text is NULL or starts otherwise. */
static const char *after(const char *text, const char *start) {
    for (; text && *start; text++, start++) {
        if (tolower((unsigned char)*text) != tolower((unsigned char)*start)) return NULL;
    }
    return text;
}

static bool is_port_or_nothing(const char *rest) {
    return rest && (!*rest || (*rest == ':' && !rest[1 + strspn(rest + 1, "0123456789")]));
}

/* The port may be any, as the page comes from the user's own development server. */
static bool is_local(const char *origin) {
    const char *host = after(origin, "http://");
    if (!host) host = after(origin, "https://");
    return is_port_or_nothing(after(host, "localhost")) ||
           is_port_or_nothing(after(host, "127.0.0.1")) || is_port_or_nothing(after(host, "[::1]"));
}

bool cli_admits_origin(const char *origin, cli_texts allowed) {
    for (uint32_t i = 0; i < allowed.count; i++) {
        const char *rest = after(origin, allowed.items[i]);
        if (rest && !*rest) return true;
    }
    return is_local(origin);
}

bool cli_is_origin(const char *text) {
    const char *host = strstr(text, "://");
    return host ? host[3] && !strpbrk(host + 3, "/*") : strcmp(text, "null") == 0;
}
