/* Writes the demo's mannequin.glb, without the seconds that the demo spends on its films. */
#include <mannequin.h>
#include <sinew/io.h>
#include <stdio.h>

int main(int argc, char **argv) {
    sinew_model *model = NULL;
    sinew_error error = {.message = "usage: sinew-write-mannequin OUT.glb"};
    bool written = argc == 2 && mannequin_create(&model, &error) == SINEW_OK &&
                   sinew_save_glb(model, argv[1], NULL, &error) == SINEW_OK;
    if (!written) fprintf(stderr, "%s\n", error.message);
    sinew_model_release(model);
    return !written;
}
