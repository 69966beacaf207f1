#include "track/props.h"

#include <trackmesh/query.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "platform/memory.h"
#include "track/block.h"
#include "track/surface/height.h"
#include "track/surface/level.h"
#include "track/surface/meshed.h"

/* As a share of the spacing: how far a prop may lie past its range, through rounding. */
#define SLACK 1e-6

#define NEAR_EDGE 0.01 /* in typical widths */

static const char *fault_of_row(const trk_prop_row *row) {
    const double numbers[] = {row->spacing, row->from, row->to, row->across, row->up, row->turn};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!(fabs(numbers[i]) <= TRK_MAX_COORDINATE))
            return "has a number that is not within 1e+09";
    if (!row->name || !*row->name)
        return "needs a name";
    if (row->spacing < 0)
        return "cannot have a negative spacing";
    return (unsigned)row->anchor > TRK_ANCHOR_RIGHT ? "has an unknown anchor" : NULL;
}

static trk_prop_row *copy_rows(struct block *block, const trk_prop_row *rows, size_t count) {
    trk_prop_row *copy = block_copy(block, rows, count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        const char *name = block_copy_text(block, rows[i].name);
        const char *user_keys = block_copy_text(block, rows[i].user_keys);
        if (copy) {
            copy[i].name = name;
            copy[i].user_keys = user_keys;
        }
    }
    return copy;
}

bool tm_props_clone(trk_prop_row **copy, const trk_prop_row *rows, size_t count,
                    const trk_allocator *allocator, trk_error *error) {
    *copy = NULL;
    if (count == 0)
        return true;
    if (!rows)
        return FAIL(error, TRK_ERROR_INPUT, "a path counts rows of props, but has none");
    if (count > TRK_MAX_PROP_ROWS)
        return FAIL(error, TRK_ERROR_LIMIT, "a path may have at most %d rows of props",
                    TRK_MAX_PROP_ROWS);
    for (size_t i = 0; i < count; i++)
        if (fault_of_row(&rows[i]))
            return FAIL(error, TRK_ERROR_INPUT, "props[%zu]: a row of props %s", i,
                        fault_of_row(&rows[i]));
    struct block block = {0};
    copy_rows(&block, rows, count);
    block = (struct block){tm_allocate(allocator, block.size, 1), 0};
    if (!block.memory)
        return fail_memory(error);
    *copy = copy_rows(&block, rows, count);
    return true;
}

/* The frame with its up turned to the vertical. Where the path is vertical, its side still says
 * which way it faces. */
static void stand_upright(trk_sample *at) {
    const trk_vec3 vertical = {0, 0, 1};
    trk_vec3 side = v3_cross(vertical, at->tangent);
    at->side = v3_unit(v3_length(side) > 1e-6 ? side : (trk_vec3){at->side.x, at->side.y, 0});
    at->tangent = v3_cross(at->side, vertical);
    at->normal = vertical;
}

static double offset_of(const trk_prop_row *row, const trk_sample *at) {
    return row->across + (row->anchor == TRK_ANCHOR_LEFT    ? at->width_left
                          : row->anchor == TRK_ANCHOR_RIGHT ? -at->width_right
                                                            : 0);
}

static trk_vec3 foot_of(const trk_prop_row *row, const trk_sample *at) {
    return v3_add_scaled(at->position, at->side, offset_of(row, at));
}

static trk_prop place(const trk_prop_row *row, trk_sample at, trk_vec3 foot) {
    if (row->upright)
        stand_upright(&at);
    trk_vec3 forward = v3_add_scaled(v3_scale(at.tangent, cos(row->turn)), at.side, sin(row->turn));
    return (trk_prop){.s = at.s,
                      .position = v3_add_scaled(foot, at.normal, row->up),
                      .forward = forward,
                      .left = v3_cross(at.normal, forward),
                      .up = at.normal};
}

/* A mesh does not say whether it is a loop, but only on a loop does s wrap. */
static bool is_loop(const trk_mesh *mesh, double length) {
    return trk_mesh_sample(mesh, -length / 4).s > length / 2;
}

/* How many props the row has, and the s of the first on the mesh, whose own s starts at `start`. */
static double count_props(const trk_mesh *mesh, const trk_prop_row *row, double start,
                          double *first) {
    double length = trk_mesh_describe(mesh).length;
    if (!(length > 0))
        return 0;
    bool loop = is_loop(mesh, length);
    double from = row->from < 0 ? row->from + length : row->from - start;
    double to = row->to <= 0 ? row->to + length : row->to - start;
    if (!loop && from < 0 && row->spacing > 0)
        from -= floor(from / row->spacing) * row->spacing;
    *first = from;
    if (row->spacing == 0)
        return loop || (from >= 0 && from <= length) ? 1 : 0;
    double range = loop ? (to < from ? to + length : to) - from : lesser(to, length) - from;
    if (loop && range >= length) /* the last must not stand on the first, nor close by it */
        return greater(round(length / row->spacing), 1);
    return greater(floor(range / row->spacing + SLACK) + 1, 0);
}

size_t trk_props_place(const trk_mesh *mesh, const trk_prop_row *row, trk_prop *props,
                       size_t capacity) {
    double first = 0;
    size_t count = (size_t)lesser(count_props(mesh, row, 0, &first), TRK_MAX_PROPS + 1);
    for (size_t i = 0; i < count && i < capacity; i++) {
        trk_sample at = trk_mesh_sample(mesh, first + (double)i * row->spacing);
        props[i] = place(row, at, foot_of(row, &at));
    }
    return count;
}

/* Whether a prop's foot is on some road, or pass, other than its own. Just beside its own road it
 * may be on that road's triangles, which are not quite the true curve. */
static bool is_in_the_way(const trk_meshed *meshed, size_t index, const trk_prop_row *row,
                          const trk_sample *at, trk_vec3 foot) {
    trk_mesh_info info = trk_mesh_describe(trk_meshed_mesh(meshed, index));
    double reach = level_gap(info.typical_width), offset = offset_of(row, at);
    trk_hit hit;
    if (!trk_meshed_pick_ray(meshed, v3_add(foot, (trk_vec3){0, 0, reach}), (trk_vec3){0, 0, -1},
                             &hit) ||
        hit.point.z < foot.z - reach)
        return false;
    double outside = greater(offset - at->width_left, -offset - at->width_right);
    if (hit.path != index || outside > NEAR_EDGE * info.typical_width)
        return true;
    /* On the edge of its own road, it may be across the mouth of another. */
    trk_vec3 beside =
        v3_add_scaled(foot, at->side, copysign(2 * NEAR_EDGE * info.typical_width, offset));
    const piece *within = outside < -NEAR_EDGE * info.typical_width
                              ? NULL
                              : tm_piece_at(&meshed->surface, meshed->ids[index], at->s);
    return within && tm_junction_pick(within->junction, beside.x, beside.y, 0, &(deck_hit){0});
}

size_t trk_meshed_place_props(const trk_meshed *meshed, size_t index, const trk_prop_row *row,
                              trk_prop *props, size_t capacity) {
    const trk_mesh *mesh = trk_meshed_mesh(meshed, index);
    double start = meshed->paths[meshed->ids[index]].start, first = 0;
    double count = count_props(mesh, row, start, &first);
    bool is_too_long = count > TRK_MAX_PROPS; /* only its first props are wanted then */
    size_t placed = 0;
    for (size_t i = 0;
         (double)i < count && !(is_too_long && (placed == capacity || placed > TRK_MAX_PROPS));
         i++) {
        trk_sample at = trk_mesh_sample(mesh, first + (double)i * row->spacing);
        trk_vec3 foot = foot_of(row, &at);
        foot.z += tm_lift_at(&meshed->surface, meshed->ids[index], foot, at.s);
        if (!is_too_long && is_in_the_way(meshed, index, row, &at, foot))
            continue;
        at.s += start;
        if (placed < capacity)
            props[placed] = place(row, at, foot);
        placed++;
    }
    return is_too_long ? TRK_MAX_PROPS + 1 : placed;
}
