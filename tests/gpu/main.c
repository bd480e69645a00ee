#include "compare.h"

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], "hazard") == 0) return plant_hazard();
    if (count > 1) cmocka_set_test_filter(words[1]);
    int failed = test_plans();
    failed += test_characters();
    failed += test_limits();
    failed += test_host();
    printf("The farthest point was %.4f mm from the CPU's.\n", farthest * 1e3);
    return failed > 0;
}
