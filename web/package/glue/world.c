#include "glue.h"

#include <stddef.h>

#define AT_WORD(field, word) \
    _Static_assert(offsetof(sinew_ground_query, field) == sizeof(float) * (word), "see ground.ts")

AT_WORD(origin, 0);
AT_WORD(direction, 3);
AT_WORD(length, 6);
AT_WORD(hit, 7);
AT_WORD(distance, 8);
AT_WORD(normal, 9);
AT_WORD(velocity, 12);
AT_WORD(character_user, 15);
_Static_assert(sizeof(sinew_ground_query) == sizeof(float[18]), "see ground.ts");

sinew_result sw_create_world(void *ground_key, sinew_world **out, sinew_error *error) {
    sinew_world_desc desc = {.ground = ground_key ? sw_ground : NULL, .user = ground_key};
    return sinew_world_create(&desc, out, error);
}
