/* JSON text. What jansson's own parser takes must come out the same, and nothing else may be taken
 * but for comments and trailing commas. */
#include "fuzz.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void fuzz_begin(void) {
    static const char *const seeds[] = {
        "{\"a\": [1, -0, 2.5e-3, 1E+9, true, false, null], \"b\": {\"\": {}}, \"c\": []}",
        "\"\\u00e9\\ud83d\\ude00\\n\\\"\\\\\\/ \xC3\xA9\xF0\x9F\x98\x80\"",
        "// One.\r\n[1, /* two */ 2,]"};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) fuzz_seed(seeds[i], strlen(seeds[i]));
}

static void require_same(const sinew_item *item, const json_t *value) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    double number = sinew_item_number(item);
    size_t count = 0;
    for (const sinew_item *child = sinew_item_first(item); child; child = sinew_item_next(child)) {
        const json_t *twin = kind == SINEW_ITEM_LIST
                                 ? json_array_get(value, count)
                                 : json_object_get(value, sinew_item_key(child));
        fuzz_require(twin);
        require_same(child, twin);
        count++;
    }
    fuzz_require(count == json_array_size(value) + json_object_size(value));
    fuzz_require(
        json_is_object(value)    ? kind == SINEW_ITEM_OBJECT
        : json_is_array(value)   ? kind == SINEW_ITEM_LIST
        : json_is_string(value)  ? strcmp(sinew_item_text(item), json_string_value(value)) == 0
        : json_is_boolean(value) ? kind == SINEW_ITEM_BOOL && number == json_is_true(value)
        : json_is_null(value)    ? kind == SINEW_ITEM_NULL
                                 : kind == SINEW_ITEM_NUMBER && number == json_real_value(value) &&
                                    !signbit(number) == !signbit(json_real_value(value)));
}

static bool may_be_relaxed(const char *text) {
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++) {
        char next = comma[1 + strspn(comma + 1, " \t\r\n")];
        if (next == ']' || next == '}') return true;
    }
    /* Text with a byte order mark is converted first. */
    return strstr(text, "//") || strstr(text, "/*") || (uint8_t)text[0] >= 0xEF;
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    char *text = calloc(size + 1, 1);
    sinew_builder *store;
    sinew_error error;
    fuzz_require(text && !sinew_builder_create(&(sinew_builder_desc){.model = fuzz_mannequin()},
                                               &store, NULL));
    memcpy(text, bytes, size);
    sinew_item *top = sinew_builder_top(store);
    bool accepted = fuzz_accepted(sinew_item_set_json(top, "value", text, &error), &error);
    json_t *value =
        json_loads(text, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, NULL);
    if (value && accepted) require_same(sinew_item_get(top, "value"), value);
    fuzz_require(accepted ? value || may_be_relaxed(text)
                          : !value || error.code == SINEW_ERROR_LIMIT);
    json_decref(value);
    sinew_builder_destroy(store);
    free(text);
    return accepted;
}
