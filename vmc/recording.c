/* A record is 32 bits of microseconds, 32 of size, and a datagram. Those microseconds last for 71
 * minutes, so an empty record at the last of them says that the count starts again. */
#include "recording.h"

#include "platform.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEAD = 8 };
#define LAP (UINT64_C(1) << 32)
#define LONGEST_SECONDS 1e8
#define USUAL_DURATION_LIMIT (24 * 3600.0)

/* More empty records than this at the time 0 are a run of zeros, which may be endless. */
enum { MOST_ZERO_RECORDS = 4096 };

typedef struct tape {
    sinew_allocator allocator;
    FILE *file;
    const char *path;
    uint64_t laps, latest; /* In microseconds. */
    uint8_t bytes[HEAD + SVMC_MOST_BYTES];
} tape;

struct sinew_vmc_recorder {
    tape tape;
    double start;
    bool started;
    int problem;
    char *old; /* The file that the tape is to replace, if any. From malloc. */
};

struct sinew_vmc_reader {
    tape tape;
    uint64_t offset, file_limit;
    double duration_limit;
};

/* Makes an object of `size` bytes that starts with a tape, and keeps the path after it. */
static sinew_result open_tape(const char *path, const char *mode, const sinew_allocator *allocator,
                              size_t size, void **out, sinew_error *error) {
    REQUIRE(path, error);
    tape *t = sinew_allocate(allocator, 1, size + strlen(path) + 1);
    if (!t) return FAIL_MEMORY(error);
    t->allocator = svmc_allocator(allocator);
    t->path = memcpy((char *)t + size, path, strlen(path) + 1);
    t->file = sos_open(path, mode);
    if (t->file) {
        *out = t;
        return SINEW_OK;
    }
    int problem = errno;
    sinew_free(allocator, t);
    if (problem == ENOENT && *mode == 'r') return FAIL(error, NOT_FOUND, "%s: no such file", path);
    if (problem == EEXIST) return FAIL(error, IO, "%s: the file is there already", path);
    return FAIL(error, IO, "%s: cannot open it: %s", path, strerror(problem));
}

static void close_tape(tape *t) {
    if (t->file) fclose(t->file);
    svmc_free(t->allocator, t);
}

static bool can_open(const char *path, const char *mode) {
    FILE *file = sos_open(path, mode);
    if (file) fclose(file);
    return file != NULL;
}

/* Under a name that is free, as one that is taken may hold an interrupted take. */
static sinew_result open_beside(const char *old, const sinew_allocator *allocator, void **out,
                                sinew_error *error) {
    if (!can_open(old, "ab"))
        return FAIL(error, IO, "%s: cannot open it: %s", old, strerror(errno));
    size_t size = strlen(old) + sizeof ".part4294967295";
    char *path = sinew_allocate(allocator, size, 1);
    if (!path) return FAIL_MEMORY(error);
    const char *ending = strrchr(old, '.');
    if (!ending || strchr(ending, '/')) ending = strchr(old, 0);
    unsigned number = 0;
    do snprintf(path, size, "%.*s.part%u%s", (int)(ending - old), old, ++number, ending);
    while (can_open(path, "rb"));
    sinew_result result = open_tape(path, "wbx", allocator, sizeof(sinew_vmc_recorder), out, error);
    sinew_free(allocator, path);
    return result;
}

sinew_result sinew_vmc_recorder_create(const sinew_vmc_recorder_desc *desc,
                                       sinew_vmc_recorder **out, sinew_error *error) {
    REQUIRE(out, error);
    *out = NULL;
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->path, error);
    char *old = desc->replace ? svmc_regular_file(desc->path) : NULL;
    void *made = NULL;
    sinew_result result = old ? open_beside(old, desc->allocator, &made, error)
                              : open_tape(desc->path, desc->replace ? "ab" : "wbx", desc->allocator,
                                          sizeof **out, &made, error);
    if (!made) {
        free(old);
        return result;
    }
    *out = made;
    (*out)->old = old;
    setvbuf((*out)->tape.file, NULL, _IONBF, 0);
    return SINEW_OK;
}

static sinew_result fail_to_write(const sinew_vmc_recorder *r, sinew_error *error) {
    return FAIL(error, IO, "%s: cannot write it: %s%s", r->tape.path, strerror(r->problem),
                r->old ? "; it holds the take so far, and the old file is unchanged" : "");
}

sinew_result sinew_vmc_recorder_finish(sinew_vmc_recorder *recorder, sinew_error *error) {
    REQUIRE(recorder, error);
    tape *t = &recorder->tape;
    FILE *file = t->file;
    t->file = NULL;
    if (file && recorder->old && recorder->started && !recorder->problem) {
        int problem = svmc_close_and_move(file, t->path, recorder->old);
        if (!problem) return SINEW_OK;
        return FAIL(error, IO, "%s: cannot replace it: %s; the take is in %s", recorder->old,
                    sos_explain(problem).text, t->path);
    }
    if (file && recorder->started && !recorder->problem) recorder->problem = svmc_flush(file);
    if (file && fclose(file) && !recorder->problem) recorder->problem = errno;
    if (file && recorder->old && !recorder->started) svmc_delete_file(t->path);
    return recorder->problem ? fail_to_write(recorder, error) : SINEW_OK;
}

void sinew_vmc_recorder_destroy(sinew_vmc_recorder *recorder) {
    if (!recorder) return;
    sinew_vmc_recorder_finish(recorder, NULL);
    free(recorder->old);
    close_tape(&recorder->tape);
}

static sinew_result put_record(sinew_vmc_recorder *r, uint64_t time, const void *bytes, size_t size,
                               sinew_error *error) {
    tape *t = &r->tape;
    svmc_store(t->bytes, (uint32_t)time);
    svmc_store(t->bytes + 4, (uint32_t)size);
    memcpy(t->bytes + HEAD, bytes, size);
    if (!r->problem && fwrite(t->bytes, 1, HEAD + size, t->file) != HEAD + size)
        r->problem = errno ? errno : EIO;
    return r->problem ? fail_to_write(r, error) : SINEW_OK;
}

sinew_result sinew_vmc_recorder_write(sinew_vmc_recorder *recorder, const void *bytes, size_t size,
                                      double time, sinew_error *error) {
    REQUIRE(recorder, error);
    if (size == 0) return SINEW_OK;
    REQUIRE(bytes, error);
    tape *t = &recorder->tape;
    if (!t->file) return FAIL(error, INVALID_ARGUMENT, "%s: the take is finished", t->path);
    if (size > SVMC_MOST_BYTES)
        return FAIL(error, LIMIT, "%s: no datagram has %zu bytes", t->path, size);
    double start = recorder->started ? recorder->start : time;
    if (!isfinite(time) || time - start > LONGEST_SECONDS)
        return FAIL(error, INVALID_ARGUMENT,
                    "%s: the time is not finite, or over %g s from the start", t->path,
                    LONGEST_SECONDS);
    recorder->start = start;
    recorder->started = true;
    t->latest = (uint64_t)fmax(round((time - start) * 1e6), (double)t->latest);
    for (; t->latest - t->laps >= LAP; t->laps += LAP)
        TRY(put_record(recorder, LAP - 1, "", 0, error));
    return put_record(recorder, t->latest - t->laps, bytes, size, error);
}

static sinew_result check_size(const sinew_vmc_reader *r, uint64_t size, sinew_error *error) {
    if (!r->file_limit || size <= r->file_limit) return SINEW_OK;
    return FAIL(error, LIMIT,
                "%s: the file is larger than the limit of %.10g MiB" SVMC_RAISE("file"),
                r->tape.path, (double)r->file_limit / SVMC_MEBIBYTE);
}

static sinew_result check_time(const sinew_vmc_reader *r, uint64_t time, sinew_error *error) {
    if ((double)time / 1e6 <= r->duration_limit) return SINEW_OK;
    return FAIL(error, LIMIT,
                "%s: byte %llu: the recording lasts longer than the limit of %.10g s" SVMC_RAISE(
                    "duration"),
                r->tape.path, (unsigned long long)r->offset, r->duration_limit);
}

sinew_result sinew_vmc_reader_create(const sinew_vmc_reader_desc *desc, sinew_vmc_reader **out,
                                     sinew_error *error) {
    REQUIRE(out, error);
    *out = NULL;
    REQUIRE_DESC(desc, error);
    void *made;
    TRY(open_tape(desc->path, "rb", desc->allocator, sizeof **out, &made, error));
    sinew_vmc_reader *reader = made;
    reader->file_limit = desc->file_limit;
    reader->duration_limit = desc->duration_limit > 0 ? desc->duration_limit : USUAL_DURATION_LIMIT;
    sinew_result result = check_size(reader, svmc_file_size(reader->tape.file), error);
    if (result) {
        close_tape(&reader->tape);
        return result;
    }
    *out = reader;
    return SINEW_OK;
}

void sinew_vmc_reader_destroy(sinew_vmc_reader *reader) {
    if (reader) close_tape(&reader->tape);
}

uint64_t svmc_reader_offset(const sinew_vmc_reader *reader) {
    return reader->offset;
}

const char *svmc_reader_path(const sinew_vmc_reader *reader) {
    return reader->tape.path;
}

const sinew_allocator *svmc_reader_allocator(const sinew_vmc_reader *reader) {
    return &reader->tape.allocator;
}

static sinew_result end_reading(const tape *t, bool cut_short, sinew_vmc_record *record,
                                sinew_error *error) {
    if (ferror(t->file)) return FAIL(error, IO, "%s: cannot read it: %s", t->path, strerror(errno));
    record->time = (double)t->latest / 1e6;
    record->cut_short = cut_short;
    return SINEW_OK;
}

sinew_result sinew_vmc_reader_next(sinew_vmc_reader *reader, sinew_vmc_record *record,
                                   sinew_error *error) {
    REQUIRE(reader, error);
    REQUIRE(record, error);
    *record = (sinew_vmc_record){0};
    tape *t = &reader->tape;
    for (uint64_t skipped = 0;; skipped++) {
        size_t got = fread(t->bytes, 1, HEAD, t->file);
        if (got < HEAD) return end_reading(t, got > 0, record, error);
        uint64_t time = t->laps + svmc_load(t->bytes), size = svmc_load(t->bytes + 4);

        /* After a power cut, some file systems leave zeros at the end. */
        if (size == 0 && (time < t->latest || (time == 0 && skipped == MOST_ZERO_RECORDS)))
            return end_reading(t, true, record, error);
        if (size > SVMC_MOST_BYTES || time < t->latest)
            return FAIL(error, BAD_DATA,
                        "%s: byte %llu: %s; this is no .vmcrec file, or is damaged", t->path,
                        (unsigned long long)reader->offset,
                        size > SVMC_MOST_BYTES ? "the record is larger than any datagram"
                                               : "the time goes back");
        if (fread(t->bytes, 1, (size_t)size, t->file) < size)
            return end_reading(t, true, record, error);
        TRY(check_size(reader, reader->offset + HEAD + size, error));
        TRY(check_time(reader, time, error));
        reader->offset += HEAD + size;
        t->latest = time;
        if (size == 0 && time - t->laps == LAP - 1) t->laps += LAP;
        if (size == 0) continue;
        *record = (sinew_vmc_record){t->bytes, (size_t)size, .time = (double)time / 1e6};
        return SINEW_OK;
    }
}

sinew_result sinew_vmc_reader_rewind(sinew_vmc_reader *reader, sinew_error *error) {
    REQUIRE(reader, error);
    tape *t = &reader->tape;
    if (fseek(t->file, 0, SEEK_SET) != 0)
        return FAIL(error, IO, "%s: it cannot be read twice: %s", t->path, strerror(errno));
    reader->offset = t->laps = t->latest = 0;
    return SINEW_OK;
}
