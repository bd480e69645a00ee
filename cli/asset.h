/* The file that a command works on. It is loaded exact, and only the clips that the command goes
 * on to use get compressed, so looking at one clip of a large library is quick. */
#ifndef SINEW_CLI_ASSET_H
#define SINEW_CLI_ASSET_H

#include "load_arguments.h"

typedef struct cli_asset {
    const char *path;
    const cli_load_arguments *arguments;
    sinew_model *model;
    const sinew_mesh *mesh;
    sinew_model *pack;  /* The file as it was loaded, if it is a pack. */
    sinew_graph *graph; /* Of a graph file, with `model` its model; or a pack's, once opened. */

    /* The clips in use, in the order they were asked for. The asset owns them. */
    const sinew_clip **clips;
    uint32_t clip_count;
} cli_asset;

typedef sinew_result (*cli_asset_fn)(cli_asset *asset, const void *arguments, sinew_error *error);

/* Loads the file, hands it to `work` along with `arguments`, and frees it. */
sinew_result cli_with_asset(const char *path, const cli_load_arguments *load, cli_asset_fn work,
                            const void *arguments, sinew_error *error);

/* The same, but the file may be a graph file, whose clips are all compressed as it loads. */
sinew_result cli_with_asset_or_graph(const char *path, const cli_load_arguments *load,
                                     cli_asset_fn work, const void *arguments, sinew_error *error);

/* Adds a file's clips to the model. */
sinew_result cli_asset_add_clips(cli_asset *asset, const char *path,
                                 const sinew_load_options *options, sinew_error *error);

/* Takes that many clips from the start of the model's. */
sinew_result cli_asset_drop_first(cli_asset *asset, uint32_t count, sinew_error *error);

/* If the model is no humanoid, the error lists the missing bones and points to --map. */
sinew_result cli_asset_check_humanoid(const cli_asset *asset, sinew_error *error);

/* One of the model's, by index or name. */
sinew_result cli_asset_find_clip(const cli_asset *asset, const char *name, const sinew_clip **clip,
                                 sinew_error *error);

/* Adds or replaces a clip of the model for each NAME=CLIP:START:END. No clip may be in use. */
sinew_result cli_asset_trim(cli_asset *asset, const cli_texts *trims, sinew_error *error);

/* Appends to `clips`: one of the model's, those given by index or name, or all of them. */
sinew_result cli_asset_use(cli_asset *asset, const sinew_clip *clip, sinew_error *error);
sinew_result cli_asset_use_named(cli_asset *asset, const char *const *names, uint32_t count,
                                 sinew_error *error);
sinew_result cli_asset_use_named_or_all(cli_asset *asset, const cli_texts *names,
                                        sinew_error *error);

/* Replaces the clips in use with their compressed form, unless --exact was given. A pack plays as
 * it would in a game, so its exact clips stay exact unless it is `repacking` or an option asks. */
sinew_result cli_asset_compress(cli_asset *asset, bool repacking, sinew_error *error);

/* As sinew_clips_compress, with the asset's size, every processor and a progress line. */
sinew_result cli_compress(const cli_asset *asset, const sinew_clip *const *clips, uint32_t count,
                          sinew_compress_options options, sinew_clip **out, sinew_error *error);

/* Makes the clips in use the model's only ones. */
sinew_result cli_asset_keep_used(cli_asset *asset, sinew_error *error);

/* Leaves none in use. */
void cli_asset_drop_used(cli_asset *asset);

/* The size of the clips in use. */
uint64_t cli_asset_used_bytes(const cli_asset *asset);

/* Refuses to write over a file that was read. */
sinew_result cli_check_output(const char *path, const cli_load_arguments *load, const char *output,
                              sinew_error *error);

/* Reads a graph file, or a pack that holds a graph. */
sinew_result cli_load_graph(const char *path, const cli_load_arguments *load, sinew_graph **out,
                            sinew_error *error);

bool cli_asset_has_graph(const cli_asset *asset);

/* Sets `graph` if the file is a pack that holds one. */
sinew_result cli_asset_open_packed_graph(cli_asset *asset, sinew_error *error);

/* For such a pack, if the command line asks for other compression than it has. */
void cli_asset_warn_of_stored_clips(const cli_asset *asset, bool repacking);

/* Refuses to write over a file that a graph file names. */
sinew_result cli_asset_check_output(const cli_asset *asset, const char *output, sinew_error *error);

#endif
