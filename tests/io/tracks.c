/* Reading tracks from text, and scratch files. */
#include "io/tracks.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

static trk_track *checked(trk_track *track, const trk_error *error) {
    if (!track)
        print_error("%s\n", error->message);
    require(track);
    return track;
}

trk_track *read_text(const char *text, const trk_read_desc *desc) {
    trk_error error;
    trk_track *track = trk_track_read_memory(text, strlen(text), "sample", desc, &error);
    if (!track)
        print_error("%.300s\n", text);
    return checked(track, &error);
}

trk_track *read_file(const char *file, const trk_read_desc *desc) {
    trk_error error;
    return checked(trk_track_read(file, desc, &error), &error);
}

void assert_message(const trk_error *error, trk_status status, const char *part) {
    if (error->status != status || !strstr(error->message, part))
        fail_msg("status %d and \"%s\", not %d and \"%s\"", error->status, error->message, status,
                 part);
}

void assert_refused(const char *text, const trk_read_desc *desc, trk_status status,
                    const char *part) {
    trk_error error;
    if (trk_track_read_memory(text, strlen(text), "sample", desc, &error))
        fail_msg("not refused: %.300s", text);
    assert_message(&error, status, part);
    assert_memory_equal(error.message, "sample: ", strlen("sample: "));
    assert_null(trk_track_read_memory(text, strlen(text), NULL, desc, NULL));
}

void assert_all_refused(const refusal *cases, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_refused(cases[i].text, NULL, TRK_ERROR_INPUT, cases[i].message);
}

bool has_notice(const trk_track *track, const char *part) {
    trk_track_info info = trk_track_describe(track);
    for (size_t i = 0; i < info.notice_count; i++)
        if (strstr(info.notices[i], part))
            return true;
    return false;
}

trk_path_desc path_of(const trk_track *track, size_t index) {
    require(index < trk_track_describe(track).path_count);
    return trk_path_describe(trk_track_path(track, index));
}

static size_t channel_index(const trk_path_details *details, const char *name) {
    size_t c = 0;
    while (c < details->channel_count && strcmp(details->channels[c].name, name) != 0)
        c++;
    require(c < details->channel_count);
    return c;
}

const double *channel_of(const trk_track *track, size_t index, const char *name) {
    trk_path_details details = trk_track_details(track, index);
    return details.channels[channel_index(&details, name)].values;
}

trk_channel_meaning meaning_of(const trk_track *track, const char *name) {
    trk_path_details details = trk_track_details(track, 0);
    return details.meanings[channel_index(&details, name)];
}

const char *channel_with_role(const trk_track *track, trk_channel_role role) {
    trk_path_details details = trk_track_details(track, 0);
    for (size_t c = 0; c < details.channel_count; c++)
        if (details.meanings[c].role == role)
            return details.channels[c].name;
    return "";
}

double top_speed(const trk_track *track) {
    const char *name = channel_with_role(track, TRK_ROLE_SPEED);
    const double *speeds = channel_of(track, 0, name);
    double top = 0;
    for (size_t i = 0; i < path_of(track, 0).knot_count; i++)
        top = fmax(top, speeds[i]);
    return top * meaning_of(track, name).to_si;
}

double curve_length(const trk_track *track) {
    double length = 0;
    for (size_t p = 0; p < trk_track_describe(track).path_count; p++) {
        trk_mesh *mesh = trk_mesh_create(trk_track_path(track, p), NULL, NULL);
        require(mesh);
        length += trk_mesh_describe(mesh).length;
        trk_mesh_destroy(mesh);
    }
    return length;
}

void append(growing_text *text, const char *format, ...) {
    enum { MAX_PIECE = 1024 };
    require(ARRAY_RESERVE(text->bytes, text->capacity, text->size + MAX_PIECE));
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text->bytes + text->size, MAX_PIECE, format, arguments);
    va_end(arguments);
    require(size >= 0 && size < MAX_PIECE);
    text->size += (size_t)size;
}

double polyline_length(const trk_track *track, bool in_plan) {
    double length = 0;
    for (size_t p = 0; p < trk_track_describe(track).path_count; p++) {
        trk_path_desc path = path_of(track, p);
        for (size_t i = !path.closed; i < path.knot_count; i++) {
            trk_vec3 step =
                v3_sub(path.knots[i].position, path.knots[(i ? i : path.knot_count) - 1].position);
            length += in_plan ? hypot(step.x, step.y) : v3_length(step);
        }
    }
    return length;
}

char *repeat(const char *head, const char *piece, size_t count, const char *tail) {
    char *text = malloc(strlen(head) + count * strlen(piece) + strlen(tail) + 1);
    require(text);
    char *end = stpcpy(text, head);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, piece);
    stpcpy(end, tail);
    return text;
}

char *load(const char *file, size_t *size) {
    struct stat status;
    require(stat(file, &status) == 0);
    size_t length = (size_t)status.st_size;
    FILE *stream = fopen(file, "rb");
    char *bytes = calloc(length + 1, 1);
    require(stream && bytes && fread(bytes, 1, length, stream) == length);
    fclose(stream);
    if (size)
        *size = length;
    return bytes;
}

void store(const char *file, const char *text) {
    FILE *stream = fopen(file, "wb");
    require(stream && fputs(text, stream) >= 0 && fclose(stream) == 0);
}

char *written(trk_track *track, const char *file, const trk_write_desc *desc, size_t *size) {
    trk_error error;
    if (!trk_track_write(track, file, desc, &error))
        fail_msg("%s", error.message);
    return load(file, size);
}

static char scratch[] = "/tmp/trackmesh-test-XXXXXX";

int enter_scratch(void **state) {
    (void)state;
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *file, const struct stat *status, int kind, struct FTW *where) {
    (void)status, (void)kind, (void)where;
    return remove(file);
}

int leave_scratch(void **state) {
    (void)state;
    return nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
