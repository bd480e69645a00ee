/* libFuzzer's entry points. With --seeds=FOLDER, a fuzzer first writes its seeds there. */
#include "fuzz.h"

#include "fixture.h"

#include <mannequin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char *seed_folder;
static sinew_error refusal;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static const char flag[] = "--seeds=";
    for (int i = 1; i < *argc; i++) {
        if (strncmp((*argv)[i], flag, strlen(flag)) == 0) seed_folder = (*argv)[i] + strlen(flag);
    }
    fixture_begin(NULL);
    fuzz_begin();
    fixture_end(NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_one(bytes, size);
    return 0;
}
/* NOLINTEND(readability-identifier-naming, readability-non-const-parameter) */

void fuzz_seed(const void *bytes, size_t size) {
    static int count;
    if (!seed_folder) return;
    if (!fuzz_one(bytes, size)) fuzz_stop(refusal.message, "refused seed", count);
    sinew_error error;
    fuzz_require(
        !sinew_save_bytes(text_of("%s/seed-%d", seed_folder, count++), bytes, size, &error));
}

void fuzz_stop(const char *what, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s\n", file, line, what);
    abort();
}

bool fuzz_accepted(sinew_result result, const sinew_error *error) {
    if (result == SINEW_OK) return true;
    fuzz_require(error->code == result && error->message[0]);
    refusal = *error;
    return false;
}

const sinew_model *fuzz_mannequin(void) {
    static sinew_model *model;
    if (!model) fuzz_require(!mannequin_create(&model, NULL));
    return model;
}
