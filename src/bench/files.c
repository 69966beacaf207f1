/* Writing and reading each format, beside the disk alone. scripts/bench-files.py times whole
 * commands, their peak memory, and the peers that are in Python. */
#include <minizip/zip.h>

#include "base/vec3.h"
#include "bench/scenes/scenes.h"
#include "platform/file.h"

enum { SMALL_ROWS = 1400, LARGE_ROWS = 200000, MIN_ROWS = 100, ROWS_A_KNOT = 10 };

/* A drive round the drawn circuit, with a fix every 2 m; or the user's file. */
typedef struct sample_log {
    size_t rows;
    bench_fix *fixes;
    double length; /* in plan; 0 if unknown */
    trk_track *track;
} sample_log;

typedef struct transfer {
    bench_run *run;
    const sample_log *from;
    const trk_format *format;
    const char *file;
    bench_text content;
    trk_track *read;
} transfer;

/* ---- The methods ----------------------------------------------------------------------------- */

static bool try_writing(const transfer *own) {
    trk_write_desc desc = {
        .format = own->format->name, .mesh = own->run->options.mesh, .force = true};
    return trk_track_write(own->from->track, own->file, &desc, &own->run->error);
}

static void write_track(void *state) {
    bench_require(((transfer *)state)->run, try_writing(state));
}

static bool put_content(FILE *stream, void *state, trk_error *error) {
    const transfer *own = state;
    (void)error;
    fwrite(own->content.bytes, 1, own->content.size, stream);
    return true;
}

/* As every writer does, it waits for the disk and then replaces the file. */
static void write_bytes(void *state) {
    transfer *own = state;
    bench_require(own->run, trk_write_file(own->file, put_content, own, &own->run->error));
}

static void remove_file(void *state) {
    tm_remove_file(((transfer *)state)->file);
}

/* It closes the file, which Windows could not otherwise replace. */
static void read_whole(bench_run *run, const char *file, bench_text into) {
    FILE *stream = tm_open_to_read(file);
    size_t size = stream ? fread(into.bytes, 1, into.size, stream) : 0;
    if (stream)
        fclose(stream);
    if (!stream || size != into.size)
        BENCH_FAIL(run, TRK_ERROR_SYSTEM, "%s could not be read again", file);
}

static bench_text load(bench_run *run, const char *file) {
    size_t size = (size_t)tm_file_facts(file).size;
    bench_text text = {bench_allocate(run, size + 1, 1), size};
    read_whole(run, file, text);
    return text;
}

static void check_written(void *state) {
    const transfer *own = state;
    const struct bench_possession *mark = own->run->possessions;
    bench_text now = load(own->run, own->file);
    if (now.size != own->content.size || memcmp(now.bytes, own->content.bytes, now.size) != 0)
        bench_wrong(own->run, "the file differs from the first that was written");
    bench_release(own->run, mark);
}

static void forget_track(void *state) {
    transfer *own = state;
    trk_track_destroy(own->read);
    own->read = NULL;
}

static void read_track(void *state) {
    transfer *own = state;
    own->read = trk_track_read(own->file, NULL, &own->run->error);
    bench_require(own->run, own->read != NULL);
}

static void read_bytes(void *state) {
    const transfer *own = state;
    read_whole(own->run, own->file, own->content);
}

static void check_read(void *state) {
    const transfer *own = state;
    double length = 0;
    for (size_t i = 0; i < trk_track_describe(own->read).path_count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(own->read, i));
        for (const trk_knot *knot = path.knots + 1; knot < path.knots + path.knot_count; knot++)
            length += hypot(knot->position.x - knot[-1].position.x,
                            knot->position.y - knot[-1].position.y);
    }
    if (own->from->length > 0 && (bench_knot_count(own->read) != own->from->rows ||
                                  !(fabs(length / own->from->length - 1) < 0.02)))
        bench_wrong(own->run, "the knots are not the places that were written");
}

/* ---- The contests ---------------------------------------------------------------------------- */

static transfer *begin(bench_run *run, const sample_log *from, const trk_format *format) {
    bench_begin(run, format->name, "ms");
    transfer *own = bench_own(run, bench_allocate(run, 1, sizeof *own), forget_track);
    char ending[BENCH_NAME_SIZE];
    snprintf(ending, sizeof ending, ".%s", format->name);
    *own = (transfer){run, from, format,
                      .file = bench_file_in(run, bench_temporary_folder(run), "track", ending)};
    return own;
}

static void finish(transfer *own, const char *doing, bench_method ours, bench_method disk) {
    bench_run *run = own->run;
    own->content = load(run, own->file);
    ours.state = disk.state = own;
    ours.bytes = disk.bytes = (double)own->content.size;
    bench_result *result = bench_enter(run, ours), *limit = bench_enter(run, disk);
    bench_measure(run, own->from->rows, 0.3, "%s %s of %zu rows", doing, own->format->title,
                  own->from->rows);
    bench_ratio_of(run, result, limit, NO_TARGET);
    bench_end(run);
}

static void measure_writing(bench_run *run, const sample_log *from, const trk_format *format) {
    transfer *own = begin(run, from, format);
    if (!try_writing(own)) {
        bench_require(run, run->options.file && run->error.status == TRK_ERROR_INPUT);
        bench_note_that(run, "%s is left out: %s", format->title, run->error.message);
        bench_end(run);
        return;
    }
    finish(own, "writing",
           (bench_method){"write", write_track, .prepare = remove_file, .check = check_written,
                          .threads = bench_threads(run), .on_one_thread = true},
           (bench_method){"write()", write_bytes, .prepare = remove_file, .peer = true});
}

static bool put_log(FILE *stream, void *state, trk_error *error) {
    const transfer *own = state;
    return bench_write_log(stream, own->format->name, own->from->fixes, own->from->rows) ||
           FAIL(error, TRK_ERROR_INPUT, "the benchmark has no sample of %s", own->format->title);
}

static void write_kmz(const transfer *own) {
    FILE *out = bench_begin_text(own->run);
    bench_write_log(out, "kml", own->from->fixes, own->from->rows);
    bench_text kml = bench_end_text(own->run, out);
    zipFile archive = zipOpen(own->file, APPEND_STATUS_CREATE);
    bool added = zipOpenNewFileInZip(archive, "doc.kml", NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                     Z_DEFAULT_COMPRESSION) == ZIP_OK &&
                 zipWriteInFileInZip(archive, kml.bytes, (unsigned)kml.size) == ZIP_OK;
    if (zipClose(archive, NULL) != ZIP_OK || !added)
        BENCH_FAIL(own->run, TRK_ERROR_SYSTEM, "%s could not be written", own->file);
}

static void measure_reading(bench_run *run, const sample_log *from, const trk_format *format) {
    transfer *own = begin(run, from, format);
    if (run->options.file)
        own->file = run->options.path;
    else if (strcmp(format->name, "track.json") == 0)
        write_track(own);
    else if (strcmp(format->name, "kmz") == 0)
        write_kmz(own);
    else
        bench_require(run, trk_write_file(own->file, put_log, own, &run->error));
    finish(own, "reading",
           (bench_method){"read", read_track, .prepare = forget_track, .check = check_read},
           (bench_method){"read()", read_bytes, .peer = true});
}

static sample_log drive(bench_run *run, size_t rows) {
    if (rows < MIN_ROWS || rows > TRK_MAX_KNOTS)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "--size must be from %d to %d rows", MIN_ROWS,
                   TRK_MAX_KNOTS);
    sample_log made = {rows, bench_allocate(run, rows, sizeof *made.fixes), 0, NULL};
    bench_scene circuit = bench_drawn_scene(run, rows / ROWS_A_KNOT);
    const trk_mesh *mesh = trk_meshed_mesh(bench_meshed(run, &circuit), 0);
    double step = trk_mesh_describe(mesh).length / (double)rows;
    for (size_t i = 0; i < rows; i++)
        made.fixes[i] = (bench_fix){trk_mesh_sample(mesh, step * (double)i).position, 10 * step};
    made.length = trk_mesh_measure(mesh).plan_length;
    FILE *out = bench_begin_text(run);
    bench_write_log(out, "csv", made.fixes, rows);
    bench_text text = bench_end_text(run, out);
    trk_read_desc desc = {.width = 10, .profile = &run->options.mesh.profile};
    made.track = bench_own_track(
        run, trk_track_read_memory(text.bytes, text.size, "the log", &desc, &run->error));
    return made;
}

static void measure(bench_run *run, sample_log from) {
    const trk_format *format;
    for (size_t i = 0; (format = trk_format_at(TRK_FORMAT_WRITTEN, i)); i++)
        if (bench_wants_group(run, "write", true))
            measure_writing(run, &from, format);
    const char *path = run->options.path;
    const trk_format *only = path ? trk_format_find(TRK_FORMAT_READ, NULL, path) : NULL;
    for (size_t i = 0; (format = trk_format_at(TRK_FORMAT_READ, i)); i++)
        if (bench_wants_group(run, "read", true) && (!path || format == only))
            measure_reading(run, &from, format);
}

void bench_files(bench_run *run) {
    const bench_options *options = &run->options;
    if (options->file) {
        measure(run, (sample_log){.rows = bench_knot_count(options->file), .track = options->file});
        return;
    }
    if (!options->size)
        measure(run, drive(run, SMALL_ROWS));
    measure(run, drive(run, options->size ? options->size : LARGE_ROWS));
    bench_note_that(run, "Writing includes meshing. scripts/bench-files.py times whole commands, "
                         "beside polars and orjson.");
}
