/* three.js as the peer, in a child process that runs only when it is its turn. three/peer.mjs
 * describes the requests. */
#include "contender.h"
#include "platform.h"
#include "verify.h"

/* A character takes about 200 KB, so this many are already far beyond any cache. */
enum { CHARACTER_LIMIT = 1000 };

typedef struct job {
    const workload *w;
    size_t layer_count;
    double elapsed;
} job;

static child node;
static const contender three_contender;

static bool ask(void *reply, size_t size) {
    return fputs("}\n", node.input) >= 0 && fflush(node.input) == 0 &&
           fread(reply, size, 1, node.output) == 1;
}

static void send_request(void *reply, size_t size) {
    if (!ask(reply, size)) fail("three.js stopped answering");
}

static double send_for_number(void) {
    double reply;
    send_request(&reply, sizeof reply);
    return reply;
}

static const char *comma(size_t index) {
    return index ? "," : "";
}

static void write_floats(const char *key, const float *values, size_t count) {
    fprintf(node.input, "\"%s\":[", key);
    for (size_t i = 0; i < count; i++) fprintf(node.input, "%s%.9g", comma(i), values[i]);
    fputc(']', node.input);
}

static void write_bones(const subject *s) {
    fputs(",\"bones\":[", node.input);
    for (uint32_t i = 0; i < s->bone_count; i++) {
        float rest[10];
        transform_channel(&s->bones[i].reference, SINEW_CHANNEL_TRANSLATION, rest);
        transform_channel(&s->bones[i].reference, SINEW_CHANNEL_ROTATION, rest + 3);
        transform_channel(&s->bones[i].reference, SINEW_CHANNEL_SCALE, rest + 7);
        fprintf(node.input, "%s{\"parent\":%d,", comma(i), s->bones[i].parent);
        write_floats("rest", rest, 10);
        fputc('}', node.input);
    }
    fputc(']', node.input);
}

/* three.js pays for every track, so it is spared those that rest throughout the set. */
static bool always_at_rest(const workload *w, uint32_t track) {
    float rest[4];
    transform_channel(&w->subject->bones[track / CHANNEL_COUNT].reference, track % CHANNEL_COUNT,
                      rest);
    for (int i = 0; i < SET_SIZE; i++)
        if (!source_track_holds(&w->set->linear[i].tracks[track], rest)) return false;
    return true;
}

static void write_tracks(const workload *w, const source_clip *clip) {
    size_t written = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const source_track *track = &clip->tracks[i];
        if (always_at_rest(w, i)) continue;
        fprintf(node.input, "%s{\"bone\":%u,\"channel\":%u,\"times\":[", comma(written++),
                i / CHANNEL_COUNT, i % CHANNEL_COUNT);
        for (uint32_t key = 0; key < track->key_count; key++)
            fprintf(node.input, "%s%.17g", comma(key), track->times[key]);
        fputs("],", node.input);
        write_floats("values", track->values, (size_t)track->key_count * track->width);
        fputc('}', node.input);
    }
}

static void *start(const workload *w, uint32_t variant) {
    if (variant > 0 || !w->layers) return NULL;
    job *j = new_array(1, sizeof *j);
    *j = (job){w, (size_t)items_done_by(&three_contender, w) * w->desc.inputs, 0};
    fprintf(node.input, "{\"do\":\"start\",\"matrices\":%s,\"copies\":%u,\"layersEach\":%u",
            w->desc.kind == CROWD ? "true" : "false", w->desc.copies, w->desc.inputs);
    write_bones(w->subject);
    fputs(",\"clips\":[", node.input);
    for (size_t i = 0; i < SET_SIZE; i++) {
        fprintf(node.input, "%s{\"duration\":%.17g,\"tracks\":[", comma(i),
                w->set->linear[i].duration);
        write_tracks(w, &w->set->linear[i]);
        fputs("]}", node.input);
    }
    fputs("],\"layers\":[", node.input);
    for (size_t i = 0; i < j->layer_count; i++)
        fprintf(node.input, "%s{\"clip\":%u,\"weight\":%.9g}", comma(i), w->layers[i].clip,
                w->layers[i].weight);
    fputc(']', node.input);
    send_for_number();
    return j;
}

static void seek(void *context) {
    const job *j = context;
    fputs("{\"do\":\"seek\",\"times\":[", node.input);
    for (size_t i = 0; i < j->layer_count; i++)
        fprintf(node.input, "%s%.17g", comma(i), j->w->layers[i].time);
    fputc(']', node.input);
    send_for_number();
}

static void run(void *context, uint32_t first_item, uint32_t count) {
    job *j = context;
    fprintf(node.input, "{\"do\":\"run\",\"first\":%u,\"count\":%u", first_item, count);
    j->elapsed = send_for_number();
}

static void read_output(void *context, uint32_t item, void *out) {
    const workload *w = ((const job *)context)->w;
    size_t each = w->desc.kind == CROWD ? sizeof(sinew_matrix) : sizeof(sinew_transform);
    fprintf(node.input, "{\"do\":\"read\",\"item\":%u", item);
    send_request(out, each * w->subject->bone_count);
}

static double elapsed(void *context) {
    return ((const job *)context)->elapsed;
}

static const contender three_contender = {.name = "three",
                                          .linear_keys_only = true,
                                          .between_keys = SLERP,
                                          .between_layers = SLERP,
                                          .sampling_tolerance = 1e-4,
                                          .item_limit = CHARACTER_LIMIT,
                                          .start = start,
                                          .finish = free_array,
                                          .seek = seek,
                                          .run = run,
                                          .read = read_output,
                                          .elapsed = elapsed};

const contender *peer_open(const subject *s) {
    (void)s;
    char *arguments[] = {"node", THREE_PEER_SCRIPT, NULL};
    if (!child_start(&node, arguments)) {
        note("no baseline: built without OZZ_DIR, and three.js needs node on PATH");
        return NULL;
    }
    double revision = 0;
    fputs("{\"do\":\"hello\"", node.input);
    if (!ask(&revision, sizeof revision) || revision == 0) {
        note("no baseline: built without OZZ_DIR, and node cannot load three.js; "
             "`make bench` installs it");
        peer_close();
        return NULL;
    }
    note("built without OZZ_DIR, so the baseline is three.js r%.0f, on at most %d characters",
         revision, CHARACTER_LIMIT);
    return &three_contender;
}

void peer_close(void) {
    child_finish(&node);
}
