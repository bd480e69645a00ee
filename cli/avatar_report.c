#include "avatar_report.h"

#include "text.h"

static const char *const overrides[] = {"none", "block", "blend"};
static const char *const gazes[] = {"default", "bones", "expressions"};
static const char *const constraints[] = {"rotation", "roll", "aim"};
static const char *const shapes[] = {"sphere", "capsule", "plane"};

static const char *name_of(const sinew_mesh *mesh, sinew_mesh_bone bone) {
    return sinew_mesh_get_bone(mesh, bone).name;
}

static bool is_mapped(const sinew_avatar *avatar, sinew_human_bone bone) {
    return avatar->human_bones && avatar->human_bones[bone].index != SINEW_NONE;
}

static void json_expression(cli_json *json, const sinew_expression *expression) {
    cli_json_object(json, NULL);
    cli_json_text(json, "name", expression->name);
    cli_json_bool(json, "preset", expression->preset);
    cli_json_bool(json, "binary", expression->binary);
    cli_json_text(json, "override_mouth", overrides[expression->mouth]);
    cli_json_text(json, "override_blink", overrides[expression->blink]);
    cli_json_text(json, "override_look", overrides[expression->look]);
    cli_json_array(json, "morphs");
    for (uint32_t i = 0; i < expression->morph_count; i++) {
        cli_json_object(json, NULL);
        cli_json_count(json, "morph", expression->morphs[i].morph);
        cli_json_float(json, "weight", expression->morphs[i].weight);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_array(json, "materials");
    for (uint32_t i = 0; i < expression->material_count; i++) {
        cli_json_object(json, NULL);
        cli_json_count(json, "material", expression->materials[i].material);
        cli_json_text(json, "property", expression->materials[i].property);
        cli_json_floats(json, "target", expression->materials[i].target, 4);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_end(json);
}

static void json_spring(cli_json *json, const sinew_spring *spring) {
    cli_json_object(json, NULL);
    cli_json_text(json, "name", spring->name);
    cli_json_index(json, "center", spring->has_center ? spring->center.index : SINEW_NONE);
    cli_json_array(json, "bones");
    for (uint32_t i = 0; i < spring->joint_count; i++)
        cli_json_index(json, NULL, spring->joints[i].bone.index);
    cli_json_end(json);
    cli_json_array(json, "colliders");
    for (uint32_t i = 0; i < spring->collider_count; i++)
        cli_json_count(json, NULL, spring->colliders[i]);
    cli_json_end(json);
    cli_json_end(json);
}

static void json_secondary(cli_json *json, const sinew_avatar *avatar) {
    cli_json_array(json, "constraints");
    for (uint32_t i = 0; i < avatar->constraint_count; i++) {
        cli_json_object(json, NULL);
        cli_json_text(json, "kind", constraints[avatar->constraints[i].kind]);
        cli_json_index(json, "bone", avatar->constraints[i].bone.index);
        cli_json_index(json, "source", avatar->constraints[i].source.index);
        cli_json_float(json, "weight", avatar->constraints[i].weight);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_array(json, "springs");
    for (uint32_t i = 0; i < avatar->spring_count; i++) json_spring(json, &avatar->springs[i]);
    cli_json_end(json);
    cli_json_array(json, "colliders");
    for (uint32_t i = 0; i < avatar->collider_count; i++) {
        cli_json_object(json, NULL);
        cli_json_text(json, "shape", shapes[avatar->colliders[i].shape]);
        cli_json_index(json, "bone", avatar->colliders[i].bone.index);
        cli_json_float(json, "radius", avatar->colliders[i].radius);
        cli_json_bool(json, "inside", avatar->colliders[i].inside);
        cli_json_end(json);
    }
    cli_json_end(json);
}

/* NULL for a motion that leaves the eyes alone. */
static const char *gaze_of(const sinew_avatar *avatar) {
    if (avatar->has_gaze_source) return "animated";
    return avatar->motion_only ? NULL : gazes[avatar->gaze.kind];
}

void cli_json_avatar(cli_json *json, const sinew_mesh *mesh) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    if (!avatar) {
        cli_json_text(json, "avatar", NULL);
        return;
    }
    cli_json_object(json, "avatar");
    cli_json_text(json, "title", avatar->title);
    cli_json_text(json, "authors", avatar->authors);
    cli_json_text(json, "licence", avatar->licence);
    cli_json_bool(json, "motion_only", avatar->motion_only);
    cli_json_object(json, "human_bones");
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (is_mapped(avatar, i))
            cli_json_index(json, sinew_human_bone_name(i), avatar->human_bones[i].index);
    }
    cli_json_end(json);
    cli_json_text(json, "gaze", gaze_of(avatar));
    cli_json_array(json, "expressions");
    for (uint32_t i = 0; i < avatar->expression_count; i++)
        json_expression(json, &avatar->expressions[i]);
    cli_json_end(json);
    json_secondary(json, avatar);
    cli_json_end(json);
}

static void print_field(const char *label, const char *text) {
    if (!text || !*text) return;
    printf("  %-8s ", label);
    cli_put(stdout, text, 0);
    putchar('\n');
}

static void print_human_bones(const sinew_mesh *mesh, const sinew_avatar *avatar) {
    uint32_t count = 0;
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) count += is_mapped(avatar, i);
    if (count) printf("\nhuman bones (%u of %d)\n", count, SINEW_HUMAN_BONES);
    for (sinew_human_bone i = 0; count && i < SINEW_HUMAN_BONES; i++) {
        bool mapped = is_mapped(avatar, i);
        if (!mapped && !sinew_human_bone_is_required(i)) continue;
        printf("  %-24s ", sinew_human_bone_name(i));
        cli_put(stdout, mapped ? name_of(mesh, avatar->human_bones[i]) : "(missing)", 0);
        putchar('\n');
    }
}

static void print_expressions(const sinew_avatar *avatar) {
    int width = 0;
    for (uint32_t i = 0; i < avatar->expression_count; i++)
        width = cli_widen(width, avatar->expressions[i].name);
    for (uint32_t i = 0; i < avatar->expression_count; i++) {
        const sinew_expression *own = &avatar->expressions[i];
        fputs(i ? "  " : "\nexpressions\n  ", stdout);
        cli_put(stdout, own->name, width);
        fputs(own->preset ? "  preset" : "  custom", stdout);
        if (!avatar->motion_only) printf(", %s", cli_count(own->morph_count, "morph").text);
        if (own->material_count) printf(", %s", cli_count(own->material_count, "material").text);
        if (own->binary) fputs(", binary", stdout);
        if (own->mouth) printf(", %ss the mouth", overrides[own->mouth]);
        if (own->blink) printf(", %ss blinking", overrides[own->blink]);
        if (own->look) printf(", %ss the gaze", overrides[own->look]);
        putchar('\n');
    }
}

static void print_secondary(const sinew_mesh *mesh, const sinew_avatar *avatar) {
    for (uint32_t i = 0; i < avatar->constraint_count; i++) {
        const sinew_constraint *own = &avatar->constraints[i];
        printf("%s  %-8s ", i ? "" : "\nconstraints\n", constraints[own->kind]);
        cli_put(stdout, name_of(mesh, own->bone), 0);
        fputs(own->kind == SINEW_CONSTRAINT_AIM ? " at " : " from ", stdout);
        cli_put(stdout, name_of(mesh, own->source), 0);
        printf(", weight %g\n", own->weight);
    }
    for (uint32_t i = 0; i < avatar->spring_count; i++) {
        const sinew_spring *own = &avatar->springs[i];
        fputs(i ? "  " : "\nsprings\n  ", stdout);
        cli_put(stdout, own->name, 0);
        printf("%s%s", *own->name ? ": " : "", cli_count(own->joint_count, "joint").text);
        if (own->joint_count) {
            fputs(" from ", stdout);
            cli_put(stdout, name_of(mesh, own->joints[0].bone), 0);
        }
        printf(", %s\n", cli_count(own->collider_count, "collider").text);
    }
}

void cli_print_avatar(const sinew_mesh *mesh) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    if (!avatar) return;
    puts(avatar->motion_only ? "\nmotion for any avatar" : "\navatar");
    print_field("title", avatar->title);
    print_field("authors", avatar->authors);
    print_field("licence", avatar->licence);
    print_field("gaze", gaze_of(avatar));
    print_human_bones(mesh, avatar);
    print_expressions(avatar);
    print_secondary(mesh, avatar);
}
