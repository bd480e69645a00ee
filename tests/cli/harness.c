#define _POSIX_C_SOURCE 200809L

#include "harness.h"

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

char *out, *err;
static json_t *document;
static char latest_words[1024];
static char workspace[] = "workspace-XXXXXX";

static void forget_run(void) {
    free(out);
    free(err);
    json_decref(document);
    out = err = NULL;
    document = NULL;
}

int enter_workspace(void **state) {
    (void)state;
    if (!mkdtemp(workspace) || chdir(workspace) != 0) return -1;
    write_arm("arm.gltf", "Tip");
    write_take("take.bvh");
    return 0;
}

int leave_workspace(void **state) {
    (void)state;
    forget_run();
    char here[4096];
    DIR *folder = getcwd(here, sizeof here) && strstr(here, workspace) ? opendir(".") : NULL;
    if (!folder) return -1;
    for (const struct dirent *entry; (entry = readdir(folder));) unlink(entry->d_name);
    closedir(folder);
    return chdir("..") || rmdir(workspace);
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_json(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    for (; *text; text++) fputc(*text == '\'' ? '"' : *text, file);
    assert_int_equal(fclose(file), 0);
}

void write_graph(const char *path, const char *rest) {
    char text[4096];
    snprintf(text, sizeof text, "{'sinew': 1, 'model': 'arm.gltf', %s}", rest);
    write_json(path, text);
}

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    size_t length = (size_t)ftell(file);
    char *bytes = calloc(length + 1, 1);
    assert_non_null(bytes);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size) *size = length;
    return bytes;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

void needs_native_command(void) {
    if (getenv("SINEW_COMMAND")) skip();
}

/* They last until the next call. */
static char **arguments_of(const char *words) {
    static char line[1024], *arguments[64];
    char *other = getenv("SINEW_COMMAND");
    snprintf(latest_words, sizeof latest_words, "%s", words);
    snprintf(line, sizeof line, "%s", words);
    arguments[0] = other ? other : SINEW_COMMAND;
    uint32_t count = 1;
    for (char *word = strtok(line, " "); word && count < COUNT(arguments) - 1;
         word = strtok(NULL, " ")) {
        arguments[count++] = word;
    }
    arguments[count] = NULL;
    return arguments;
}

int start_after(void (*prepare)(void), const char *words) {
    char **arguments = arguments_of(words);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child) return child;
    dup2(open("stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600), 1);
    dup2(open("stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600), 2);
    prepare();
    execv(arguments[0], arguments);
    _exit(127);
}

int start_into(const char *output_path, const char *words) {
    char **arguments = arguments_of(words);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, output_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    assert_int_equal(posix_spawn(&child, arguments[0], &files, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    return child;
}

/* Lines such as "compressing:  85%" come only on a machine that is slow or busy. */
static void drop_progress(char *text) {
    for (char *line = text, *end; (end = strchr(line, '\n'));) {
        const char *rest = line + strspn(line, "abcdefghijklmnopqrstuvwxyz ");
        if (*rest == ':' && strspn(rest + 1, " 0123456789") == 4 && rest[5] == '%' &&
            rest + 6 == end)
            memmove(line, end + 1, strlen(end + 1) + 1);
        else
            line = end + 1;
    }
}

int finish(int child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);

    forget_run();
    err = read_file("stderr", NULL);
    drop_progress(err);
    /* A sanitizer also exits with 1, which would pass for a refusal. */
    if (!WIFEXITED(status) || strstr(err, "Sanitizer") || strstr(err, "runtime error")) {
        fail_msg("sinew %s: crashed\n%s", latest_words, err);
    }
    return WEXITSTATUS(status);
}

int run_into(const char *output_path, const char *words) {
    return finish(start_into(output_path, words));
}

static void finish_with(int status, int child) {
    int got = finish(child);
    out = read_file("stdout", NULL);
    if (got != status)
        fail_msg("sinew %s: exit %d, expected %d\n%s", latest_words, got, status, err);
}

void run(int status, const char *words) {
    finish_with(status, start_into("stdout", words));
}

void expect_text(const char *whole, const char *part) {
    if (!strstr(whole, part)) fail_msg("no \"%s\" in:\n%s", part, whole);
}

void refused(int status, const char *words, const char *text) {
    run(status, words);
    assert_string_equal(out, "");
    expect_text(err, text);
}

json_t *run_json(const char *words) {
    run(0, words);
    json_error_t error;
    document = json_loads(out, JSON_REJECT_DUPLICATES, &error);
    if (!document) fail_msg("sinew %s: %s", words, error.text);
    return document;
}

void run_lines(int status, const char *words) {
    finish_lines(status, start_into("stdout", words));
}

void finish_lines(int status, int child) {
    finish_with(status, child);
    document = json_pack("{s[]}", "samples");
    for (const char *line = out, *end; (end = strchr(line, '\n')); line = end + 1) {
        json_error_t error;
        json_t *value = json_loadb(line, (size_t)(end - line), JSON_REJECT_DUPLICATES, &error);
        if (!value) fail_msg("sinew %s: %s", latest_words, error.text);
        json_array_append_new(at("samples"), value);
    }
}

json_t *at(const char *path) {
    char steps[128];
    snprintf(steps, sizeof steps, "%s", path);
    json_t *value = document;
    for (char *step = strtok(steps, "."); step; step = strtok(NULL, ".")) {
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_get(value, step);
    }
    if (!value) fail_msg("no %s in:\n%s", path, out);
    return value;
}

double number_at(const char *path) {
    assert_true(json_is_number(at(path)));
    return json_number_value(at(path));
}

const char *text_at(const char *path) {
    assert_true(json_is_string(at(path)));
    return json_string_value(at(path));
}

sinew_matrix joint_matrix(size_t sample, const char *name) {
    json_t *joints = json_object_get(json_array_get(at("samples"), sample), "joints");
    json_t *model = NULL;
    for (size_t i = 0; i < json_array_size(joints); i++) {
        json_t *joint = json_array_get(joints, i);
        if (strcmp(json_string_value(json_object_get(joint, "name")), name) != 0) continue;
        model = json_object_get(joint, "model");
    }
    assert_int_equal(json_array_size(model), 16);
    sinew_matrix matrix;
    for (size_t i = 0; i < 16; i++) {
        float value = (float)json_number_value(json_array_get(model, i));
        if (i % 4 < 3) matrix.rows[i % 4][i / 4] = value;
        if (i % 4 == 3) expect_near(value, i == 15, 0);
    }
    return matrix;
}

sinew_vec3 joint_position(size_t sample, const char *name) {
    sinew_matrix matrix = joint_matrix(sample, name);
    return sinew_matrix_translation(&matrix);
}
