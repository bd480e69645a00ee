#define _POSIX_C_SOURCE 200809L

#include "program.h"

#include "check.h"

#include <sys/wait.h>
#include <unistd.h>

FILE *output_of(const char *program) {
    FILE *output = tmpfile();
    assert_non_null(output);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        execl(program, program, (char *)NULL);
        _exit(127);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(fseek(output, 0, SEEK_SET), 0);
    return output;
}
