/* One log of a car on a circle, at 10 Hz, is written in each format and read from memory. Each has
 * a row's time, place, height and speed, as far as the format can hold them. */
#include "bench/read_logs.h"

#include <minizip/zip.h>
#include <trackmesh/io.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/harness.h"

#define RADIUS_DEG 0.003
#define HEIGHT 500.0
#define SPEED_KMH 120.0
#define TURN_PER_ROW 0.01
#define SECONDS_PER_ROW 4e-5 /* of sampling */
#define MAX_SECONDS 6.0
#define TARGET_RATIO 2.0
#define TOLERANCE 0.05 /* metres; the formats round differently */

enum { ROWS_PER_SECOND = 10, SENTENCE_SIZE = 96 };

typedef struct fix {
    double seconds, latitude, longitude;
    int hour, minute;
    double second;
} fix;

static fix fix_at(size_t row) {
    size_t minutes = row / ROWS_PER_SECOND / 60;
    double seconds = (double)row / ROWS_PER_SECOND;
    return (fix){seconds,
                 1.5 + RADIUS_DEG * sin((double)row * TURN_PER_ROW),
                 11.5 + RADIUS_DEG * cos((double)row * TURN_PER_ROW),
                 (int)(minutes / 60 % 24),
                 (int)(minutes % 60),
                 seconds - 60 * (double)minutes};
}

static void print_csv(FILE *out, fix at) {
    fprintf(out, "%.2f,%.7f,%.7f,%.1f,%.2f\n", at.seconds, at.latitude, at.longitude, HEIGHT,
            SPEED_KMH);
}

static void print_dated_csv(FILE *out, fix at) {
    fprintf(out, "2024-01-31T%02d:%02d:%04.1fZ,%.7f,%.7f,%.1f,%.2f\n", at.hour, at.minute,
            at.second, at.latitude, at.longitude, HEIGHT, SPEED_KMH);
}

static void print_vbo(FILE *out, fix at) {
    fprintf(out, "%02d%02d%05.2f %+012.5f %+012.5f %07.3f %+09.2f\r\n", at.hour, at.minute,
            at.second, at.latitude * 60, -at.longitude * 60, SPEED_KMH, HEIGHT);
}

static void print_sentence(FILE *out, const char *type, fix at, const char *status,
                           const char *rest) {
    char body[SENTENCE_SIZE];
    snprintf(body, sizeof body, "GP%s,%02d%02d%05.2f,%s%02d%08.5f,N,%03d%08.5f,E,%s", type, at.hour,
             at.minute, at.second, status, (int)at.latitude, fmod(at.latitude, 1) * 60,
             (int)at.longitude, fmod(at.longitude, 1) * 60, rest);
    unsigned sum = 0;
    for (const char *c = body; *c; c++)
        sum ^= (unsigned char)*c;
    fprintf(out, "$%s*%02X\r\n", body, sum);
}

static void print_nmea(FILE *out, fix at) {
    print_sentence(out, "RMC", at, "A,", "64.795,90.00,310124,,,A");
    print_sentence(out, "GGA", at, "", "1,09,0.90,500.0,M,47.0,M,,");
}

static void print_tuple(FILE *out, fix at) {
    fprintf(out, "%.7f,%.7f,%.1f\n", at.longitude, at.latitude, HEIGHT);
}

static void print_timed_coord(FILE *out, fix at) {
    fprintf(out, "<when>2024-01-31T%02d:%02d:%04.1fZ</when><gx:coord>%.7f %.7f %.1f</gx:coord>\n",
            at.hour, at.minute, at.second, at.longitude, at.latitude, HEIGHT);
}

#define KML_LINE                                                                                   \
    "<kml><LineString><coordinates>\n", print_tuple, "</coordinates></LineString></kml>"

#define CSV_HEADER "time,lat,lon,altitude,speed_kmh\n"

/* A format whose times are dates is compared with CSV whose times are too. */
enum { CSV, DATED_CSV };

static const struct log_format {
    const char *name, *head;
    void (*print_row)(FILE *out, fix at);
    const char *tail;
    size_t baseline;
    bool zipped;
} formats[] = {
    [CSV] = {"csv", CSV_HEADER, print_csv, "", CSV, false},
    [DATED_CSV] = {"csv-dated", CSV_HEADER, print_dated_csv, "", DATED_CSV, false},
    {"vbo", "[column names]\r\ntime lat long velocity height\r\n[data]\r\n", print_vbo, "", CSV,
     false},
    {"nmea", "", print_nmea, "", CSV, false},
    {"kml", KML_LINE, CSV, false},
    {"kml-track", "<kml xmlns:gx='gx'><gx:Track>\n", print_timed_coord, "</gx:Track></kml>",
     DATED_CSV, false},
    {"kmz", KML_LINE, CSV, true},
};

typedef struct log_file {
    char *bytes;
    size_t size, rows;
    trk_track *track;
} log_file;

static void *lend_stream(void *stream, const void *name, int mode) {
    (void)name, (void)mode;
    return stream;
}

/* Called in place of closing. The archive is far smaller than its text, whose place it takes. */
static int rewind_stream(void *context, void *stream) {
    (void)context;
    return fseek(stream, 0, SEEK_SET);
}

static bool zip_up(log_file *file) {
    FILE *packed = tmpfile();
    if (!packed)
        return false;
    zlib_filefunc64_def functions;
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = lend_stream;
    functions.zclose_file = rewind_stream;
    functions.opaque = packed;
    zipFile archive = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &functions);
    bool added = zipOpenNewFileInZip(archive, "doc.kml", NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                     Z_DEFAULT_COMPRESSION) == ZIP_OK &&
                 zipWriteInFileInZip(archive, file->bytes, (unsigned)file->size) == ZIP_OK;
    bool closed = zipClose(archive, NULL) == ZIP_OK;
    size_t size = added && closed ? fread(file->bytes, 1, file->size, packed) : 0;
    fclose(packed);
    file->size = size;
    return size > 0;
}

static bool write_log(const struct log_format *format, log_file *file) {
    FILE *out = open_memstream(&file->bytes, &file->size);
    if (!out)
        return false;
    fputs(format->head, out);
    for (size_t row = 0; row < file->rows; row++)
        format->print_row(out, fix_at(row));
    fputs(format->tail, out);
    bool written = !ferror(out);
    return fclose(out) == 0 && written && (!format->zipped || zip_up(file));
}

static bool release(void *state, trk_error *error) {
    log_file *file = state;
    (void)error;
    trk_track_destroy(file->track);
    file->track = NULL;
    return true;
}

static bool run_read(void *state, trk_error *error) {
    log_file *file = state;
    file->track = trk_track_read_memory(file->bytes, file->size, "the log",
                                        &(trk_read_desc){.closure = TRK_CLOSURE_OPEN}, error);
    return file->track != NULL;
}

static bool check_knots(void *state, trk_error *error) {
    static const double east = 111281.6; /* metres to a degree at 1.5 N, on the WGS 84 ellipsoid */
    static const double north = 110575.0;
    const log_file *file = state;
    trk_path_desc path = trk_path_describe(trk_track_path(file->track, 0));
    bool right = path.knot_count == file->rows;
    for (size_t row = 0; right && row < file->rows; row++) {
        trk_vec3 wanted = {(fix_at(row).longitude - fix_at(0).longitude) * east,
                           (fix_at(row).latitude - fix_at(0).latitude) * north, HEIGHT};
        right = v3_distance(path.knots[row].position, wanted) < TOLERANCE;
    }
    return right || FAIL(error, TRK_ERROR_INPUT, "the knots are not the places that were written");
}

bool bench_read_logs(bench_run *run, size_t rows, trk_error *error) {
    log_file files[COUNT_OF(formats)] = {0};
    bench_method methods[COUNT_OF(formats)];
    bool done = true;
    bench_progress(run, "a log of %zu rows", rows);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        files[i].rows = rows;
        done = done && (write_log(&formats[i], &files[i]) || fail_memory(error));
        methods[i] = (bench_method){.result = {.benchmark = "read",
                                               .method = formats[i].name,
                                               .workload = "log",
                                               .size = rows,
                                               .threads = 1,
                                               .unit = "ns/row"},
                                    .work = (double)rows,
                                    .state = &files[i],
                                    .prepare = release,
                                    .run = run_read,
                                    .check = check_knots};
    }
    done = done && bench_measure(run, methods, COUNT_OF(methods),
                                 lesser(SECONDS_PER_ROW * (double)rows, MAX_SECONDS), error);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (done)
            bench_add_result(&run->results, &methods[i].result);
        size_t baseline = formats[i].baseline;
        if (done && i != baseline)
            bench_add_ratio(&run->results, "read",
                            methods[i].result.timing.p50 / methods[baseline].result.timing.p50,
                            BENCH_AT_MOST, TARGET_RATIO, "a log's row: %s / %s", formats[i].name,
                            formats[baseline].name);
        release(&files[i], error);
        free(files[i].bytes);
    }
    return done;
}
