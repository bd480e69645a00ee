#define _POSIX_C_SOURCE 200809L

#include "program.h"

#include "check.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

FILE *example_output(void) {
    FILE *output = tmpfile();
    assert_non_null(output);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        execl(EXAMPLE, EXAMPLE, (char *)NULL);
        _exit(127);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(fseek(output, 0, SEEK_SET), 0);
    return output;
}

char printed[4096];

int run_example(void **state) {
    (void)state;
    FILE *output = example_output();
    size_t size = fread(printed, 1, sizeof printed - 1, output);
    fclose(output);
    return size == 0;
}

int times_printed(const char *words) {
    int found = 0;
    for (const char *at = printed; (at = strstr(at, words)); at++) found++;
    return found;
}
