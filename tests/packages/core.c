/* A user's program that needs only the core: it plays a clip from the pack on standard input. */
#include <sinew/sinew.h>

#include <stdio.h>

int main(void) {
    static char bytes[1 << 22];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    sinew_error error;
    sinew_model *model;
    sinew_world *world;
    sinew_character hero;
    if (sinew_pack_open(bytes, size, NULL, &model, &error) ||
        sinew_world_create(NULL, &world, &error) ||
        sinew_character_create(world, &(sinew_character_desc){.model = model}, &hero, &error) ||
        sinew_character_play(hero, "run", NULL, &error))
        return puts(error.message), 1;

    for (int frame = 0; frame < 30; frame++) {
        if (sinew_world_step(world, 1.0 / 60, &error)) return puts(error.message), 1;
        printf("%a\n", sinew_matrix_translation(&sinew_character_matrices(hero)[1]).y);
    }
    sinew_world_destroy(world);
    sinew_model_release(model);
}
