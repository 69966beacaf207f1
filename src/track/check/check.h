/* What the checks share. */
#ifndef TRACK_CHECK_CHECK_H
#define TRACK_CHECK_CHECK_H

#include <trackmesh/io.h>

/* A report while it is being made. */
typedef struct findings {
    trk_report report;
    trk_problem *problems;
    size_t count, capacity;
    double *margins;
    trk_error *error;
} findings;

findings *tm_findings_create(trk_error *error);
bool tm_findings_add(findings *found, const trk_problem *problem);

/* Unless `complete`, it frees all and returns NULL. */
trk_report *tm_findings_close(findings *found, bool complete);

/* A point of a centre line. With the one before, unless it starts a path, it makes a segment. */
typedef struct station {
    trk_vec3 position;
    double s;
    uint32_t path;
    bool starts_path;
    bool ends_loop;
} station;

typedef struct station_list {
    station *items;
    size_t count, capacity;
} station_list;

/* Finds a path's folds and kinks, and adds its centre line to `stations`. */
bool tm_check_bends(findings *found, const trk_path *path, const trk_mesh *mesh, size_t index,
                    station_list *stations);
bool tm_check_jumps(findings *found, const trk_path *path, const trk_mesh *mesh, size_t index);
bool tm_check_crossings(findings *found, const station_list *stations);

#endif
