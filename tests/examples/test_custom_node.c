/* Runs examples/custom_node.c, and holds what it prints against a damped spring's formula. */
#include "check.h"
#include "program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The answer to a step of 20 degrees, at 1.5 Hz with a damping ratio of a half. */
static double degrees_at(double time) {
    double decay = 0.5 * 2 * SINEW_PI * 1.5, swing = decay * sqrt(3);
    return 20 * (1 - exp(-decay * time) * (cos(swing * time) + sin(swing * time) / sqrt(3)));
}

static void the_head_swings_over_on_a_spring(void **state) {
    (void)state;
    const double spine_to_head = 1.51 - 1.04;
    FILE *output = example_output();
    char line[256], described[32];
    for (int i = 1; i <= 10; i++) {
        assert_non_null(fgets(line, sizeof line, output));
        const char *offset = strstr(line, " is ");
        assert_non_null(offset);
        expect_near(strtod(offset + 4, NULL),
                    spine_to_head * sin(degrees_at(0.1 * i) * SINEW_PI / 180), 0.001);
    }
    bool found = false;
    snprintf(described, sizeof described, "%.1f degrees", degrees_at(1));
    while (fgets(line, sizeof line, output)) found |= strstr(line, described) != NULL;
    assert_true(found);
    fclose(output);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_head_swings_over_on_a_spring)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
