/* The eventful parts of a random graph: what lies on its clips' timelines, and its montages. */
#include "generator_writer.h"

#include <math.h>

/* Often on an end, or on the grid that steps of 0.05 land on. */
static double some_time(writer *w, double length) {
    if (CHANCE(4)) return CHANCE(2) ? 0 : length;
    double time = BETWEEN(0, 0.999f) * length;
    return CHANCE(2) ? 0.05 * floor(time / 0.05) : time;
}

static sinew_item *append(sinew_item *owner, const char *list) {
    return sinew_item_object(sinew_item_list(owner, list), NULL);
}

static void set_span(writer *w, sinew_item *item, double length) {
    double time = some_time(w, length - 0.01);
    sinew_item_set_number(item, "time", time);
    sinew_item_set_number(item, "duration", fmax(0.005, some_time(w, length - time)));
}

static void set_filters(writer *w, sinew_item *notify) {
    if (CHANCE(5)) sinew_item_set_number(notify, "min_weight", BELOW(5) / 4.0);
    if (CHANCE(5)) sinew_item_set_number(notify, "chance", BELOW(5) / 4.0);
    if (CHANCE(8)) sinew_item_set_number(notify, "max_lod", BELOW(3));
    if (CHANCE(6)) sinew_item_set_text(notify, "when", ONE_OF("b0", "!b1", "f0 > 0.28125"));
    if (CHANCE(3)) set_name(w, sinew_item_object(notify, "payload"), "word", "word", 100);
    maybe_flag(w, notify, "followers", 3);
    maybe_flag(w, notify, "while_fading", 3);
}

static void write_marks(writer *w, sinew_item *owner, double length) {
    for (uint32_t i = 0, count = BELOW(4); i < count; i++) {
        sinew_item *notify = append(owner, "notifies");
        set_name(w, notify, "name", "notify", 3);
        sinew_item_set_number(notify, "time", some_time(w, length));
        set_filters(w, notify);
    }
    for (uint32_t i = 0; i < GEN_WINDOWS; i++) {
        if (CHANCE(2)) continue;
        sinew_item *window = append(owner, "notifies");
        sinew_item_set_text(window, "name", numbered("window", i).text);
        set_span(w, window, length);
        set_filters(w, window);
    }
    for (uint32_t i = 0, count = BELOW(5); i < count; i++) {
        sinew_item *marker = append(owner, "markers");
        set_name(w, marker, "name", "marker", 2);
        sinew_item_set_number(marker, "time", some_time(w, length));
    }
    while (CHANCE(3)) {
        sinew_item *warp = append(owner, "warps");
        set_name(w, warp, "target", "target", GEN_TARGETS);
        set_span(w, warp, length);
        if (CHANCE(3)) sinew_item_set_bool(warp, ONE_OF("translation", "vertical", "yaw"), false);
    }
}

static void write_motion(writer *w, sinew_item *clip) {
    sinew_item *motion = sinew_item_object(clip, "root_motion");
    if (CHANCE(3)) sinew_item_set_bool(motion, "planar", false);
    if (CHANCE(3)) sinew_item_set_text(motion, "lock", ONE_OF("first_frame", "identity"));
    if (CHANCE(8)) set_name(w, motion, "bone", "bone", GEN_BONES);
    maybe_flag(w, motion, "force_lock", 6);
}

void maybe_sync(writer *w, sinew_item *node) {
    if (!w->eventful || CHANCE(2)) return;
    set_name(w, node, "sync", "group", 2);
    if (CHANCE(2)) return;
    sinew_item_set_text(node, "role",
                        ONE_OF("leader", "follower", "transition_leader", "transition_follower"));
}

/* "full2" and "added2" are both made from the model's clip 2. */
static double length_of(const sinew_model *model, uint32_t clip) {
    return sinew_clip_duration(sinew_model_clip(model, clip));
}

/* Gives where the track ends. */
static double write_track(writer *w, const sinew_model *model, sinew_item *clips,
                          sinew_item *track) {
    bool additive = CHANCE(5);
    double end = 0;
    for (uint32_t i = 0, count = 1 + BELOW(3); i < count; i++) {
        sinew_item *segment = append(track, "segments");
        uint32_t clip = BELOW(additive ? 3 : GEN_MOVING_CLIPS);
        short_name name = numbered(additive ? "added" : "full", clip);
        sinew_item_set_text(segment, "clip", name.text);
        double from = CHANCE(3) ? 0.1 : 0, to = length_of(model, clip);
        if (CHANCE(3)) to -= 0.1;
        double rate = CHANCE(4) ? -1 : 1;
        if (CHANCE(4)) rate *= 2;
        uint32_t repeat = CHANCE(4) ? 3 : 1;
        sinew_item_set_number(segment, "start", from);
        sinew_item_set_number(segment, "end", to);
        sinew_item_set_number(segment, "rate", rate);
        sinew_item_set_number(segment, "repeat", repeat);
        if (CHANCE(6)) sinew_item_set_number(segment, "at", end += 0.15);
        const sinew_item *own_rate = sinew_item_get(sinew_item_get(clips, name.text), "rate");
        end += repeat * (to - from) / fabs(rate * (own_rate ? sinew_item_number(own_rate) : 1));
    }
    return end;
}

/* Gives their count. */
static uint32_t write_sections(writer *w, sinew_item *montage, double length) {
    uint32_t count = 1 + BELOW(GEN_SECTIONS), unnamed = CHANCE(5);
    for (uint32_t i = 0; i < count; i++) {
        sinew_item *section = append(montage, "sections");
        double time = length * (i + unnamed) / (count + unnamed);
        if (length > 0.5 && CHANCE(2)) time = 0.05 * floor(time / 0.05);
        sinew_item_set_text(section, "name", numbered("section", i).text);
        sinew_item_set_number(section, "time", time);
        if (CHANCE(4)) set_name(w, section, "next", "section", count);
        if (CHANCE(8)) sinew_item_set_null(section, "next");
    }
    return count;
}

static void write_branch(writer *w, sinew_item *notify, double length, uint32_t sections) {
    sinew_item_set_text(notify, "name", "branch");
    sinew_item_set_number(notify, "time", some_time(w, length));
    sinew_item *branch = sinew_item_object(notify, "branch");
    if (!CHANCE(4)) sinew_item_set_text(branch, "when", ONE_OF("t0", "t1", "b0", "!b1"));
    if (CHANCE(2)) set_name(w, branch, "jump", "section", sections);
    if (CHANCE(3)) set_name(w, branch, "next", "section", sections);
    if (CHANCE(5)) sinew_item_set_number(branch, "rate", CHANCE(2) ? -1 : 2);
    maybe_flag(w, branch, "stop", 6);
    maybe_flag(w, branch, "ask", 4);
}

static void write_montage(writer *w, const sinew_model *model, sinew_item *clips,
                          sinew_item *montage) {
    uint32_t slot = BELOW(GEN_SLOTS);
    sinew_item_set_text(montage, "slot", numbered("slot", slot).text);
    double length = write_track(w, model, clips, montage);
    if (slot < 2 && CHANCE(3)) {
        sinew_item *track = append(montage, "tracks");
        sinew_item_set_text(track, "slot", numbered("slot", 1 - slot).text);
        length = fmax(length, write_track(w, model, clips, track));
    }
    uint32_t sections = write_sections(w, montage, length);
    write_marks(w, montage, length);
    while (CHANCE(3)) write_branch(w, append(montage, "notifies"), length, sections);
    if (!CHANCE(3)) set_fade(w, sinew_item_object(montage, "blend_in"));
    if (!CHANCE(3)) set_fade(w, sinew_item_object(montage, "blend_out"));
    if (CHANCE(6)) sinew_item_set_number(montage, "blend_out_at", 0.05 * BELOW(6));
    if (CHANCE(6)) sinew_item_set_number(montage, "rate", CHANCE(2) ? -1 : 1.5);
    if (CHANCE(3)) set_name(w, montage, "sync", "group", 2);
    maybe_flag(w, montage, "hold", 6);
}

void write_timelines(writer *w, const sinew_model *model, sinew_item *top) {
    if (!w->eventful) return;
    sinew_item *clips = sinew_item_object(top, "clips");
    for (uint32_t i = 0; i < GEN_MOVING_CLIPS; i++) {
        sinew_item *clip = sinew_item_object(clips, numbered("full", i).text);
        write_marks(w, clip, length_of(model, i));
        if (CHANCE(2)) write_motion(w, clip);
        if (CHANCE(12))
            set_name(w, sinew_item_object(clip, "contacts"), "marker0", "bone", GEN_BONES);
        if (i < 3)
            write_marks(w, sinew_item_object(clips, numbered("added", i).text),
                        length_of(model, i));
    }
    sinew_item *groups = sinew_item_object(top, "slot_groups");
    for (uint32_t i = 0; i < GEN_SLOTS; i++) {
        sinew_item_set_text(sinew_item_list(groups, i < 2 ? "pair" : "rest"), NULL,
                            numbered("slot", i).text);
    }
    for (uint32_t i = 0; i < GEN_MONTAGES; i++) {
        sinew_item *montages = sinew_item_object(top, "montages");
        write_montage(w, model, clips, sinew_item_object(montages, numbered("montage", i).text));
    }
    if (CHANCE(3)) sinew_item_set_number(top, "max_montages", 1 + BELOW(3));
    if (CHANCE(2)) sinew_item_set_number(top, "max_windows", CHANCE(2) ? 1 + BELOW(3) : 64);
    if (CHANCE(3)) sinew_item_set_text(top, "motion_mode", ONE_OF("montages", "ignore", "off"));
}
