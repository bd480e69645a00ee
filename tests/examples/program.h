#ifndef SINEW_TESTS_EXAMPLES_PROGRAM_H
#define SINEW_TESTS_EXAMPLES_PROGRAM_H

#include <stdio.h>

/* Runs the program EXAMPLE with no arguments, and expects success. The caller closes the file. */
FILE *example_output(void);

/* The same as a group's set-up, into `printed`. */
int run_example(void **state);
extern char printed[4096];
int times_printed(const char *words);

#endif
