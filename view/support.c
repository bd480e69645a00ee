#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *copy_part(const char *text, size_t length) {
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *sv_copy(const char *text) {
    return text ? copy_part(text, strlen(text)) : copy_part("", 0);
}

json_t *sv_text_part(const char *text, size_t length) {
    json_t *string = json_stringn(text, length);
    char *plain = string ? NULL : copy_part(text, length);
    if (!plain) return string;
    for (char *at = plain; *at; at++) {
        if (*at & 0x80) *at = '?';
    }
    string = json_string(plain);
    free(plain);
    return string;
}

json_t *sv_text(const char *text) {
    return text ? sv_text_part(text, strlen(text)) : json_null();
}

json_t *sv_number(double number) {
    return json_real(isfinite(number) ? number : 0);
}

json_t *sv_floats(const float *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) sv_append(list, sv_number(values[i]));
    return list;
}

json_t *sv_vector(sinew_vec3 vector) {
    return sv_floats((float[]){vector.x, vector.y, vector.z}, 3);
}

json_t *sv_transform(sinew_transform transform) {
    sinew_quat q = transform.rotation;
    return json_pack("{so so so}", "translation", sv_vector(transform.translation), "rotation",
                     sv_floats((float[]){q.x, q.y, q.z, q.w}, 4), "scale",
                     sv_vector(transform.scale));
}

json_t *sv_box(sinew_box box) {
    return json_pack("{so so}", "min", sv_vector(box.min), "max", sv_vector(box.max));
}
