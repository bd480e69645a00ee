#ifndef SINEW_TESTS_EXAMPLES_PROGRAM_H
#define SINEW_TESTS_EXAMPLES_PROGRAM_H

#include <stdio.h>

/* Runs it with no arguments, and expects success. The caller closes the file. */
FILE *output_of(const char *program);

#endif
