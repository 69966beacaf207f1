/* Recording centre lines, and sorting their segments into a tree. */
#include "track/check/trace.h"

#include "base/vec3.h"
#include "platform/memory.h"

enum { RUN_SEGMENTS = 8 };

static void store_side(float stored[3], trk_vec3 side) {
    stored[0] = (float)side.x;
    stored[1] = (float)side.y;
    stored[2] = (float)side.z;
}

bool tm_trace_add(trace *lines, size_t path, bool is_loop, const trk_sample *at) {
    if (!RESERVE(lines->allocator, lines->points, lines->capacity, lines->count + 1))
        return false;
    trace_point *point = &lines->points[lines->count];
    bool starts_path = lines->count++ == 0 || point[-1].path != path;
    if (!starts_path)
        point[-1].ends_path = false;
    *point = (trace_point){.position = at->position,
                           .s = at->s,
                           .width_left = (float)at->width_left,
                           .width_right = (float)at->width_right,
                           .path = (uint32_t)path,
                           .starts_path = starts_path,
                           .ends_path = true,
                           .is_on_loop = is_loop};
    store_side(point->side_arriving, at->side);
    store_side(point->side_leaving, at->side);
    return true;
}

void tm_trace_turn(trace *lines, trk_vec3 side) {
    store_side(lines->points[lines->count - 1].side_leaving, side);
}

static trk_vec3 beside(const trace_point *point, const float side[3], double d) {
    return v3_add_scaled(point->position, (trk_vec3){side[0], side[1], side[2]}, d);
}

void tm_segment_corners(const trace_point *end, trk_vec3 corners[4]) {
    const trace_point *start = end - 1;
    corners[0] = beside(start, start->side_leaving, start->width_left);
    corners[1] = beside(start, start->side_leaving, -start->width_right);
    corners[2] = beside(end, end->side_arriving, -end->width_right);
    corners[3] = beside(end, end->side_arriving, end->width_left);
}

box3 tm_segment_box(const trace_point *end, bool with_width) {
    if (!with_width)
        return (box3){v3_min(end[-1].position, end->position),
                      v3_max(end[-1].position, end->position)};
    trk_vec3 c[4];
    tm_segment_corners(end, c);
    return (box3){v3_min(v3_min(c[0], c[1]), v3_min(c[2], c[3])),
                  v3_max(v3_max(c[0], c[1]), v3_max(c[2], c[3]))};
}

static bool list_runs(run_tree *tree, const trace *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        const trace_point *point = &lines->points[i];
        if (point->starts_path)
            continue;
        if (point[-1].starts_path || point - tree->runs[tree->count - 1].first == RUN_SEGMENTS) {
            if (!RESERVE(lines->allocator, tree->runs, tree->capacity, tree->count + 1))
                return false;
            tree->runs[tree->count++].first = point;
        }
        tree->runs[tree->count - 1].end = point + 1;
    }
    return true;
}

bool tm_run_tree_build(run_tree *tree, const trace *lines, bool with_width) {
    if (!list_runs(tree, lines) ||
        !tm_box_tree_reserve(&tree->boxes, lines->allocator, tree->count))
        return false;
    for (uint32_t id = 0; id < tree->count; id++) {
        box3 bounds = EMPTY_BOX3;
        for (const trace_point *end = tree->runs[id].first; end < tree->runs[id].end; end++) {
            box3 own = tm_segment_box(end, with_width);
            bounds = (box3){v3_min(bounds.min, own.min), v3_max(bounds.max, own.max)};
        }
        tm_box_tree_set(&tree->boxes, id, bounds);
    }
    tm_box_tree_settle(&tree->boxes);
    return true;
}

void tm_run_tree_free(run_tree *tree, const trace *lines) {
    tm_release(lines->allocator, tree->runs);
    tm_box_tree_free(&tree->boxes, lines->allocator);
}
