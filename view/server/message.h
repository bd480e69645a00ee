/* Bytes on their way to browsers. Once shared they never change, and any thread may release them.
 */
#ifndef SINEW_VIEW_SERVER_MESSAGE_H
#define SINEW_VIEW_SERVER_MESSAGE_H

#include "support.h"

#include <stdatomic.h>

typedef struct sv_message {
    atomic_uint references;
    size_t size;
    char bytes[];
} sv_message;

/* These give NULL without memory, which the others accept. The second takes over `json`. */
sv_message *sv_message_create(size_t size);
sv_message *sv_message_of(json_t *json);

sv_message *sv_message_retain(sv_message *message);
void sv_message_release(sv_message *message);

/* Tells a page that its command was not carried out. */
sv_message *sv_refusal(const char *command, const char *why);

#endif
