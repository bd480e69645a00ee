/* A build without assimp. */
#include "fbx_files.h"

static void an_fbx_is_refused_with_what_to_do(void **state) {
    (void)state;
    add_fbx_character();
    blob files[] = {blob_of(fbx_text()), fbx_binary(7400, false)};
    for (uint32_t i = 0; i < COUNT(files); i++)
        expect_error(try_load(files[i]), SINEW_ERROR_UNSUPPORTED,
                     "sinew was built without assimp; convert it to glTF");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FBX_TEST(an_fbx_is_refused_with_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
