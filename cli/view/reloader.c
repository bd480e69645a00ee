#include "reloader.h"

#include "files.h"
#include "platform.h"

#include <stdatomic.h>
#include <stdlib.h>

#define POLL_SECONDS 0.05

struct cli_reloader {
    const char *path;
    const cli_view_arguments *arguments;
    cli_files files;
    sos_thread thread;
    atomic_bool stopping;
    _Atomic(cli_show *) latest;
};

static void discard(cli_show *show) {
    if (show) cli_show_free(show);
    free(show);
}

static void reload(cli_reloader *r) {
    sinew_error error;
    cli_show *show = malloc(sizeof *show);
    if (!show) return;
    cli_find_files(&r->files, r->path, r->arguments);
    cli_show_load(show, r->path, r->arguments, &error);
    /* What was read in the middle of a save is not worth showing, and will be read again. */
    bool settled = cli_stamp_files(&r->files) == r->files.stamp;
    discard(settled ? atomic_exchange(&r->latest, show) : show);
}

/* It waits for the files to look the same twice, as saving takes several steps. */
static void watch(void *data) {
    cli_reloader *r = data;
    for (uint64_t before = r->files.stamp; !r->stopping;) {
        sos_sleep(POLL_SECONDS);
        uint64_t now = cli_stamp_files(&r->files);
        if (now == before && now != r->files.stamp) reload(r);
        before = now;
    }
}

sinew_result cli_reloader_create(const char *path, const cli_view_arguments *arguments,
                                 cli_reloader **out, sinew_error *error) {
    cli_reloader *r = calloc(1, sizeof *r);
    if (!r) return FAIL_MEMORY(error);
    r->path = path;
    r->arguments = arguments;
    cli_find_files(&r->files, path, arguments);
    if (sos_thread_start(&r->thread, watch, r) == 0) {
        *out = r;
        return SINEW_OK;
    }
    cli_forget_files(&r->files);
    free(r);
    return sinew_error_set(error, SINEW_ERROR_LIMIT, "cannot start a thread to watch the files");
}

void cli_reloader_destroy(cli_reloader *reloader) {
    if (!reloader) return;
    reloader->stopping = true;
    sos_thread_join(&reloader->thread);
    discard(reloader->latest);
    cli_forget_files(&reloader->files);
    free(reloader);
}

bool cli_reloader_take(cli_reloader *reloader, cli_show *show) {
    cli_show *latest = atomic_exchange(&reloader->latest, NULL);
    if (!latest) return false;
    *show = *latest;
    free(latest);
    return true;
}
