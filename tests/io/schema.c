/* The JSON Schema. scripts/check-data tries it with a real validator. */
#include "fixture.h"

#include <jansson.h>
#include <string.h>

static void the_committed_schema_is_current(void **state) {
    (void)state;
    char *text;
    expect_ok(sinew_graph_schema(NULL, NULL, &text, &last_error));
    blob file = read_file(SCHEMA_FILE);
    bool same = file.size == strlen(text) && memcmp(file.bytes, text, file.size) == 0;
    sinew_free(NULL, text);
    if (!same) fail_msg("%s", "out of date; run: build/sinew schema -o schema/graph.schema.json");
}

static void update(sinew_update *update, const void *definition, void *state) {
    (void)update, (void)definition, (void)state;
}

static void expect_json(json_t *got, const char *want) {
    char *text = (char *)text_of("%s", want);
    for (char *at = text; (at = strchr(at, '\''));) *at = '"';
    json_t *wanted = json_loads(text, JSON_DECODE_ANY, NULL);
    if (!json_equal(got, wanted)) fail_msg("got %s, expected %s", json_dumps(got, 0), text);
    json_decref(wanted);
}

static void a_hosts_node_type_gets_its_keys(void **state) {
    (void)state;
    static const sinew_field fields[] = {
        {"gain", SINEW_FIELD_NUMBER, .help = "How \"much\".", .fallback = 0.5, .max = 2},
        {"side", SINEW_FIELD_CHOICE, .choices = "left|right", .fallback = 1},
        {"bones", SINEW_FIELD_BONE, .flags = SINEW_FIELD_REQUIRED | SINEW_FIELD_LIST,
         .min_items = 2},
        {0}};
    const sinew_node_type wobble = {"wobble", "Shakes.", fields, .update = update};
    sinew_extensions extensions = {(const sinew_node_type *[]){&wobble}, .node_type_count = 1};
    char *text;
    expect_ok(sinew_graph_schema(&extensions, NULL, &text, &last_error));
    json_t *schema = json_loads(text, JSON_REJECT_DUPLICATES, NULL), *types, *rules;
    sinew_free(NULL, text);
    assert_int_equal(json_unpack(schema, "{s{s{s{s{so}}so}}}", "definitions", "node", "properties",
                                 "type", "enum", &types, "allOf", &rules),
                     0);
    uint32_t builtin = 0;
    for (const sinew_node_type *type; (type = sinew_builtin_node_type(builtin)); builtin++)
        assert_string_equal(json_string_value(json_array_get(types, builtin)), type->name);
    expect_json(json_array_get(types, builtin), "'wobble'");

    json_t *rule = json_array_get(rules, builtin), *own = json_object_get(rule, "then");
    json_t *keys = json_object_get(own, "properties");
    expect_json(json_object_get(rule, "if"),
                "{'properties': {'type': {'const': 'wobble'}}, 'required': ['type']}");
    expect_json(json_object_get(own, "additionalProperties"), "false");
    expect_json(json_object_get(own, "required"), "['bones']");
    expect_json(json_object_get(keys, "gain"),
                "{'description': 'How \\'much\\'.', 'type': ['number', 'null'], 'minimum': 0, "
                "'maximum': 2, 'default': 0.5}");
    expect_json(json_object_get(keys, "side"),
                "{'enum': ['left', 'right', null], 'default': 'right'}");
    expect_json(json_object_get(keys, "bones"),
                "{'type': 'array', 'items': {'type': 'string'}, 'minItems': 2}");
    json_decref(schema);

    extensions.node_types = NULL;
    expect_error(sinew_graph_schema(&extensions, NULL, &text, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "node_types[0]");
    assert_null(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(the_committed_schema_is_current),
                                       FIXTURE_TEST(a_hosts_node_type_gets_its_keys)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
