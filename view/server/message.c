#include "message.h"

#include <stdlib.h>
#include <string.h>

sv_message *sv_message_create(size_t size) {
    sv_message *message = malloc(sizeof *message + size);
    if (!message) return NULL;
    atomic_init(&message->references, 1);
    message->size = size;
    return message;
}

sv_message *sv_message_of(json_t *json) {
    char *text = json ? json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(12)) : NULL;
    sv_message *message = text ? sv_message_create(strlen(text)) : NULL;
    if (message) memcpy(message->bytes, text, message->size);
    free(text);
    json_decref(json);
    return message;
}

sv_message *sv_message_retain(sv_message *message) {
    if (message) atomic_fetch_add(&message->references, 1);
    return message;
}

void sv_message_release(sv_message *message) {
    if (message && atomic_fetch_sub(&message->references, 1) == 1) free(message);
}

sv_message *sv_refusal(const char *command, const char *why) {
    return sv_message_of(json_pack("{ss so so}", "type", "refusal", "command", sv_text(command),
                                   "message", sv_text(why)));
}
