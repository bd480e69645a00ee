#include "plot.h"

#include "text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

/* The steps are each twice the last, and this one is the tolerance that was asked for. */
enum { OWN_STEP = 2 };

enum { WIDTH = 640, HEIGHT = 400, LEFT = 90, RIGHT = 590, TOP = 50, BOTTOM = 340, ROWS = 4 };

static const char *const form_names[CLI_PLOT_FORMS] = {"default", "compact"};
static const char *const form_colours[CLI_PLOT_FORMS] = {"#1f6fb2", "#c2571a"};

static sinew_result measure(const cli_asset *asset, sinew_clip **clips, cli_plot *plot,
                            sinew_error *error) {
    double own = asset->arguments->tolerance;
    if (own == 0) own = SINEW_DEFAULT_TOLERANCE * sinew_mesh_size(asset->mesh);
    for (int i = 0; i < CLI_PLOT_FORMS * CLI_PLOT_STEPS; i++) {
        int form = i / CLI_PLOT_STEPS, step = i % CLI_PLOT_STEPS;
        cli_plot_point *point = &plot->points[form][step];
        *point = (cli_plot_point){.tolerance = (float)ldexp(own, step - OWN_STEP)};
        sinew_compress_options options = {.tolerance = point->tolerance, .compact = form == 1};
        TRY(cli_compress(asset, asset->clips, asset->clip_count, options, clips, error));
        for (uint32_t c = 0; c < asset->clip_count; c++) {
            sinew_clip_info info = sinew_clip_get_info(clips[c]);
            point->bytes += info.bytes;
            point->error = fmaxf(point->error, info.error);
            sinew_clip_release(clips[c]);
        }
    }
    return SINEW_OK;
}

/* The drawing holds no text of the user's, so its length is bounded. */
typedef struct drawing {
    char text[16384];
    size_t length;
    double least_error, most_error, most_bytes;
} drawing;

static void draw(drawing *d, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t room = sizeof d->text - d->length;
    int length = vsnprintf(d->text + d->length, room, format, values);
    va_end(values);
    if (length > 0 && (size_t)length < room) d->length += (size_t)length;
}

static long x_of(const drawing *d, double error) {
    double share =
        log(fmax(error, d->least_error) / d->least_error) / log(d->most_error / d->least_error);
    return lround(LEFT + (RIGHT - LEFT) * share);
}

static long y_of(const drawing *d, double bytes) {
    return lround(BOTTOM - (BOTTOM - TOP) * bytes / d->most_bytes);
}

static void draw_axes(drawing *d) {
    draw(d,
         "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' "
         "font-size='13'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
         "<text x='%d' y='26' font-size='16'>Size of the clips against their worst error</text>\n"
         "<text x='%d' y='%d' text-anchor='middle'>error in mm</text>\n",
         WIDTH, HEIGHT, LEFT, (LEFT + RIGHT) / 2, BOTTOM + 44);
    for (int row = 0; row <= ROWS; row++) {
        double bytes = d->most_bytes * row / ROWS;
        draw(d,
             "<path d='M%d %ldH%d' stroke='#ddd'/><text x='%d' y='%ld' "
             "text-anchor='end'>%s</text>\n",
             LEFT, y_of(d, bytes), RIGHT, LEFT - 8, y_of(d, bytes) + 4,
             cli_bytes((uint64_t)bytes).text);
    }
    static const double marks[] = {1, 2, 5};
    for (int i = 0; i < 15; i++) {
        int decade = i / 3;
        double error = marks[i % 3] * pow(10, floor(log10(d->least_error)) + decade);
        if (error < d->least_error || error > d->most_error) continue;
        draw(d,
             "<path d='M%ld %dV%d' stroke='#ddd'/><text x='%ld' y='%d' "
             "text-anchor='middle'>%g</text>\n",
             x_of(d, error), TOP, BOTTOM, x_of(d, error), BOTTOM + 20, 1000 * error);
    }
}

static void draw_form(drawing *d, const cli_plot_point *points, int form) {
    const char *colour = form_colours[form];
    draw(d, "<polyline fill='none' stroke='%s' stroke-width='2' points='", colour);
    for (const cli_plot_point *p = points; p < points + CLI_PLOT_STEPS; p++)
        draw(d, "%ld,%ld ", x_of(d, p->error), y_of(d, (double)p->bytes));
    draw(d, "'/>\n<text x='%d' y='26' fill='%s'>%s</text>\n", RIGHT - 120 + 64 * form, colour,
         form_names[form]);
    for (const cli_plot_point *p = points; p < points + CLI_PLOT_STEPS; p++) {
        draw(d,
             "<circle cx='%ld' cy='%ld' r='%d' fill='%s'><title>--tolerance %g: "
             "%s</title></circle>\n",
             x_of(d, p->error), y_of(d, (double)p->bytes), p == points + OWN_STEP ? 6 : 3, colour,
             p->tolerance, cli_bytes(p->bytes).text);
    }
}

static sinew_result save_drawing(const cli_plot *plot, const char *path, sinew_error *error) {
    drawing d = {.least_error = plot->points[0][0].tolerance / 8,
                 .most_error = plot->points[0][CLI_PLOT_STEPS - 1].tolerance,
                 .most_bytes = 1024};
    for (int i = 0; i < CLI_PLOT_FORMS * CLI_PLOT_STEPS; i++) {
        uint64_t bytes = plot->points[i / CLI_PLOT_STEPS][i % CLI_PLOT_STEPS].bytes;
        while (d.most_bytes < (double)bytes) d.most_bytes *= 2;
    }
    draw_axes(&d);
    for (int form = 0; form < CLI_PLOT_FORMS; form++) draw_form(&d, plot->points[form], form);
    draw(&d, "</svg>\n");
    return sinew_save_bytes(path, d.text, d.length, error);
}

sinew_result cli_plot_clips(const cli_asset *asset, const char *path, cli_plot *plot,
                            sinew_error *error) {
    if (asset->clip_count == 0)
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "%s: it has no clips to plot",
                               asset->path);
    sinew_clip **clips = calloc(asset->clip_count, sizeof(sinew_clip *));
    sinew_result result = clips ? measure(asset, clips, plot, error) : FAIL_MEMORY(error);
    free(clips);
    return result ? result : save_drawing(plot, path, error);
}

void cli_print_plot(const cli_plot *plot) {
    printf("%11s", "tolerance");
    for (int form = 0; form < CLI_PLOT_FORMS; form++)
        printf(" %12s %9s", form_names[form], "error");
    for (int step = 0; step < CLI_PLOT_STEPS; step++) {
        printf("\n%11.3g", plot->points[0][step].tolerance);
        for (int form = 0; form < CLI_PLOT_FORMS; form++) {
            const cli_plot_point *point = &plot->points[form][step];
            printf(" %12s %9.3g", cli_bytes(point->bytes).text, point->error);
        }
    }
    putchar('\n');
}

void cli_json_plot(cli_json *json, const cli_plot *plot) {
    cli_json_array(json, "plot");
    for (int i = 0; i < CLI_PLOT_FORMS * CLI_PLOT_STEPS; i++) {
        const cli_plot_point *point = &plot->points[i / CLI_PLOT_STEPS][i % CLI_PLOT_STEPS];
        cli_json_object(json, NULL);
        cli_json_bool(json, "compact", i >= CLI_PLOT_STEPS);
        cli_json_float(json, "tolerance", point->tolerance);
        cli_json_count(json, "bytes", point->bytes);
        cli_json_float(json, "error", point->error);
        cli_json_end(json);
    }
    cli_json_end(json);
}
