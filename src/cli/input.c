/* Opening the tracks that a command names. */
#include "cli/input.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "cli/report.h"

const char *input_name(const char *file) {
    return strcmp(file, "-") == 0 ? "standard input" : file;
}

static trk_track *read_file(const char *file, trk_read_desc desc, trk_error *error) {
    progress_meter meter;
    desc.progress = progress_start(&meter, "reading");
    trk_track *track = trk_track_read(file, &desc, error);
    progress_finish(&meter);
    return track;
}

/* A line has no width and is never a loop, so guesses about those are left out. */
static trk_track *tell_notices(const char *file, trk_track *track, bool is_line) {
    trk_track_info info = track ? trk_track_describe(track) : (trk_track_info){0};
    for (size_t i = 0; i < info.notice_count; i++)
        if (!is_line || (info.notice_kinds[i] != TRK_NOTICE_GUESSED_WIDTH &&
                         info.notice_kinds[i] != TRK_NOTICE_GUESSED_CLOSURE))
            report_notice("%s: %s", input_name(file), info.notices[i]);
    return track;
}

trk_track *input_read_track(const char *file, const shape_options *shape, const trk_origin *origin,
                            trk_error *error) {
    trk_read_desc desc = shape->read;
    desc.origin = origin;
    trk_track *track = read_file(file, desc, error);
    trk_error cause;
    if (track && !shape_apply(track, shape, &cause)) {
        set_error(error, cause.status, "%s: %s", input_name(file), cause.message);
        trk_track_destroy(track);
        return NULL;
    }
    return tell_notices(file, track, false);
}

trk_track *input_read_points(const char *file, const char *columns, const trk_origin *origin,
                             trk_error *error) {
    trk_read_desc desc = {.columns = columns, .origin = origin};
    return tell_notices(file, read_file(file, desc, error), true);
}

trk_meshed *input_mesh(const char *file, trk_track *track, const shape_options *shape,
                       trk_error *error) {
    progress_meter meter;
    trk_meshed_desc desc = {.mesh = shape->mesh, .progress = progress_start(&meter, "meshing")};
    trk_error cause;
    trk_meshed *meshed = trk_meshed_create(track, &desc, &cause);
    progress_finish(&meter);
    if (!meshed)
        set_error(error, cause.status, "%s: %s", input_name(file), cause.message);
    return meshed;
}

bool input_open(const arguments *args, const char *file, opened_track *opened, trk_error *error) {
    shape_options shape;
    *opened = (opened_track){0};
    if (shape_parse(args, &shape, error) && option_needs(args, "gate", "lap", error))
        opened->track = input_read_track(file, &shape, NULL, error);
    if (opened->track)
        opened->meshed = input_mesh(file, opened->track, &shape, error);
    shape_free(&shape);
    if (!opened->meshed)
        input_close(opened);
    return opened->meshed != NULL;
}

void input_close(opened_track *opened) {
    trk_meshed_destroy(opened->meshed);
    trk_track_destroy(opened->track);
    *opened = (opened_track){0};
}
