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

/* A notice that points to a shape option, after its semicolon, is left out if those do not apply.
 */
static trk_track *tell_notices(const char *file, trk_track *track, bool shaped) {
    trk_track_info info = track ? trk_track_describe(track) : (trk_track_info){0};
    for (size_t i = 0; i < info.notice_count; i++)
        if (shaped ||
            !(strstr(info.notices[i], "; --width") || strstr(info.notices[i], "; --open")))
            report_notice("%s: %s", input_name(file), info.notices[i]);
    return track;
}

trk_track *input_read_track(const char *file, const shape_options *shape, const trk_origin *origin,
                            trk_error *error) {
    trk_read_desc desc = shape->read;
    desc.origin = origin;
    return tell_notices(file, read_file(file, desc, error), true);
}

trk_track *input_read_line(const char *file, const trk_origin *origin, trk_error *error) {
    trk_track *line =
        tell_notices(file, read_file(file, (trk_read_desc){.origin = origin}, error), false);
    if (line && !origin && trk_track_describe(line).origin)
        report_notice("%s: the track has no place on the Earth, so the line starts at (0, 0)",
                      input_name(file));
    return line;
}

static bool create_meshes(meshed_track *opened, trk_mesh_desc desc, trk_error *error) {
    size_t count = trk_track_describe(opened->track).path_count;
    opened->meshes = calloc(count, sizeof *opened->meshes);
    if (!opened->meshes)
        return fail_memory(error);
    size_t vertex_count = 0;
    while (opened->path_count < count) {
        size_t index = opened->path_count++;
        desc.profile = trk_track_details(opened->track, index).profile;
        opened->meshes[index] = trk_mesh_create(trk_track_path(opened->track, index), &desc, error);
        if (!opened->meshes[index])
            return false;
        vertex_count += trk_mesh_describe(opened->meshes[index]).vertex_count;
        if (vertex_count > TRK_MAX_VERTICES)
            return FAIL(error, TRK_ERROR_LIMIT,
                        "the paths together are over the limit of %d vertices", TRK_MAX_VERTICES);
    }
    return true;
}

bool input_open(const arguments *args, const char *file, meshed_track *opened, trk_error *error) {
    shape_options shape;
    *opened = (meshed_track){0};
    if (shape_parse(args, &shape, error))
        opened->track = input_read_track(file, &shape, NULL, error);
    shape_free(&shape);
    if (!opened->track)
        return false;
    progress_meter meter;
    progress_start(&meter, "meshing");
    trk_error cause;
    bool meshed = create_meshes(opened, shape.mesh, &cause);
    progress_finish(&meter);
    if (meshed)
        return true;
    input_close(opened);
    return FAIL(error, cause.status, "%s: %s", input_name(file), cause.message);
}

void input_close(meshed_track *opened) {
    for (size_t i = 0; i < opened->path_count; i++)
        trk_mesh_destroy(opened->meshes[i]);
    free(opened->meshes);
    trk_track_destroy(opened->track);
    *opened = (meshed_track){0};
}
