/* Mapping files, for the mannequin. */
#include "fuzz.h"

#include <string.h>

void fuzz_begin(void) {
    static const char by_hand[] =
        "// Few bones.\n{\"bones\": {\"hips\": \"Hips\", \"leftToes\": null,},"
        "\"expressions\": {\"happy\": {\"smile\": 1, \"blink\": 0.5}}}";
    fuzz_seed(by_hand, strlen(by_hand));
    char *whole;
    fuzz_require(!sinew_export_mapping(sinew_model_mesh(fuzz_mannequin()), NULL, &whole, NULL));
    fuzz_seed(whole, strlen(whole));
    sinew_free(NULL, whole);
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    sinew_error error;
    sinew_model *model;
    if (!fuzz_accepted(
            sinew_load_mapping_memory(fuzz_mannequin(), bytes, size, "file", NULL, &model, &error),
            &error))
        return false;
    fuzz_play_model(model);
    sinew_model_release(model);
    return true;
}
