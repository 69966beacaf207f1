/* io-v1.c makes two calls that no page of the manual named, and that version 2 lacks. This is the
 * step that CHANGELOG.md gives for them, kept apart so that the program stays as it was written. */
#ifndef TESTS_COMPAT_IO_V1_UPGRADE_H
#define TESTS_COMPAT_IO_V1_UPGRADE_H

#include <trackmesh/io.h>

static inline trk_report *check_whole_track(trk_track *track, const trk_path *line, double width,
                                            trk_error *error) {
    trk_meshed *meshed = trk_meshed_create(track, NULL, error);
    if (!meshed)
        return NULL;
    trk_report *report = line ? trk_meshed_check_line(meshed, line, width, error)
                              : trk_meshed_check(meshed, NULL, error);
    trk_meshed_destroy(meshed);
    return report;
}

/* The meshes in that program are those of its variable `track`. */
#define trk_check_track(track, meshes, error) check_whole_track(track, NULL, 0, error)
#define trk_check_line(meshes, count, line, width, error)                                          \
    check_whole_track(track, line, width, error)

#endif
