#include "print.h"

#include "text.h"

#include <inttypes.h>
#include <string.h>

static void json_place(cli_json *json, sinew_vec3 t, sinew_quat q) {
    cli_json_floats(json, "translation", (const float[]){t.x, t.y, t.z}, 3);
    cli_json_floats(json, "rotation", (const float[]){q.x, q.y, q.z, q.w}, 4);
}

void cli_json_capture(cli_json *json, const sinew_capture *capture) {
    cli_json_object(json, "root");
    json_place(json, capture->root_position, capture->root_rotation);
    cli_json_end(json);
    cli_json_array(json, "bones");
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (!(capture->bones >> i & 1)) continue;
        cli_json_object(json, NULL);
        cli_json_text(json, "name", sinew_human_bone_name(i));
        json_place(json, capture->positions[i], capture->rotations[i]);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_array(json, "expressions");
    for (uint32_t i = 0; i < capture->expression_count; i++) {
        cli_json_object(json, NULL);
        cli_json_text(json, "name", capture->expressions[i].name);
        cli_json_float(json, "weight", capture->expressions[i].weight);
        cli_json_end(json);
    }
    cli_json_end(json);
}

static void print_argument(const sinew_osc_argument *argument) {
    if (argument->text) {
        fputs(" \"", stdout);
        cli_put(stdout, argument->text, 0);
        putchar('"');
    } else if (argument->type == 'b') {
        printf(" (%s)", cli_count(argument->size, "byte").text);
    } else if (strchr("fd", argument->type)) {
        printf(" %g", argument->number);
    } else if (strchr("TFNI[]", argument->type)) {
        printf(" %c", argument->type);
    } else {
        printf(" %" PRId64, argument->integer);
    }
}

void cli_print_osc(const sinew_osc_message *message, const sinew_vmc_arrival *arrival,
                   void *unused) {
    (void)unused;
    printf("%.3f %s ", arrival->time, arrival->sender);
    cli_put(stdout, message->address, 0);
    sinew_osc_argument argument;
    for (sinew_osc_message rest = *message; sinew_osc_next(&rest, &argument);)
        print_argument(&argument);
    putchar('\n');
}
