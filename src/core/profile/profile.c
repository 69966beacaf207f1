#include "core/profile/profile.h"

#include <assert.h>
#include <string.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "core/profile/columns.h"
#include "platform/memory.h"

static const uint8_t ribbon_strips[][2] = {{0, 1}};

static size_t lane_blocks(const struct profile *profile) {
    return (profile->column_count + COLUMN_LANES - 1) / COLUMN_LANES;
}

static void set_lane(struct column_lanes *lanes, uint32_t lane, const trk_column *column) {
    for (uint32_t anchor = 0; anchor < 3; anchor++)
        lanes->anchor[anchor][lane] = anchor == column->anchor ? 1 : 0;
    lanes->across_share[lane] = column->across_share;
    lanes->outer_left_share[lane] = column->outer_left_share;
    lanes->outer_right_share[lane] = column->outer_right_share;
    lanes->across[lane] = column->across;
    lanes->up[lane] = column->up;
    lanes->up_share[lane] = column->up_share;
    lanes->u[lane] = column->u;
    for (int k = 0; k < 2; k++) {
        lanes->normal[k][lane] = column->normal[k];
        lanes->normal_per_left[k][lane] = column->normal_per_left[k];
        lanes->normal_per_right[k][lane] = column->normal_per_right[k];
    }
}

/* The block holds the lanes, the columns, a custom profile's points, the strips and the cap. */
static bool allocate_block(struct profile *profile, const trk_allocator *allocator) {
    size_t columns_at = lane_blocks(profile) * sizeof *profile->lanes;
    size_t points_at = columns_at + profile->column_count * sizeof *profile->columns;
    size_t strips_at = points_at + profile->point_count * sizeof *profile->points;
    size_t bytes = strips_at + 2 * (size_t)profile->strip_count + profile->cap_index_count;
    char *block = tm_allocate_zeroed(allocator, bytes, 1);
    if (!block)
        return false;
    profile->lanes = (struct column_lanes *)block;
    profile->columns = (trk_column *)(block + columns_at);
    profile->points = (struct outline_point *)(block + points_at);
    profile->bytes = bytes;
    return true;
}

static void fill_block(struct profile *profile, const struct columns *columns,
                       const struct outline_point *points, uint32_t point_count) {
    assert(columns->count == profile->column_count);
    assert(columns->cap_index_count == profile->cap_index_count);
    uint8_t *strips = (uint8_t *)(profile->points + profile->point_count);
    size_t strip_bytes = 2 * (size_t)columns->strip_count;
    profile->strips = memcpy(strips, columns->strips, strip_bytes);
    profile->cap = memcpy(strips + strip_bytes, columns->cap, columns->cap_index_count);
    for (uint32_t i = 0; i < columns->count; i++) {
        profile->columns[i] = columns->items[i];
        set_lane(&profile->lanes[i / COLUMN_LANES], i % COLUMN_LANES, &columns->items[i]);
    }
    profile->overhang = columns->overhang;
    profile->radius = profile->radius_share = 0;
    for (uint32_t i = 0; i < point_count; i++) {
        profile->radius = greater(profile->radius, hypot(points[i].across, points[i].up));
        profile->radius_share = greater(profile->radius_share, fabs(points[i].up_share));
    }
}

bool tm_profile_init(struct profile *profile, const trk_profile *source, double width,
                     const trk_allocator *allocator, trk_error *error) {
    *profile = (struct profile){.ribbon = true,
                                .edge_count = 2,
                                .column_count = 2,
                                .strip_count = 1,
                                .strips = ribbon_strips};
    if (!trk_profile_check(source, error))
        return false;
    if (source->kind == TRK_PROFILE_RIBBON)
        return true;

    struct outlines outlines;
    struct columns columns;
    tm_outlines_draw(&outlines, source, width);
    tm_columns_build(&columns, outlines.points, outlines.point_count, width);
    *profile = (struct profile){.kind = source->kind,
                                .edge_count = 4,
                                .column_count = columns.count,
                                .strip_count = columns.strip_count,
                                .cap_index_count = columns.cap_index_count,
                                .point_count =
                                    source->kind == TRK_PROFILE_CUSTOM ? outlines.point_count : 0};
    if (!allocate_block(profile, allocator))
        return fail_memory(error);
    memcpy(profile->points, outlines.points, profile->point_count * sizeof *profile->points);
    fill_block(profile, &columns, outlines.points, outlines.point_count);
    return true;
}

void tm_profile_resize(struct profile *profile, double width) {
    if (profile->ribbon)
        return;
    struct outlines outlines;
    struct columns columns;
    outlines.point_count = profile->point_count;
    memcpy(outlines.points, profile->points, profile->point_count * sizeof *profile->points);
    if (profile->kind != TRK_PROFILE_CUSTOM)
        tm_outlines_draw(&outlines, &(trk_profile){.kind = profile->kind}, width);
    tm_columns_build(&columns, outlines.points, outlines.point_count, width);
    fill_block(profile, &columns, outlines.points, outlines.point_count);
}

void tm_profile_release(struct profile *profile, const trk_allocator *allocator) {
    tm_release(allocator, profile->lanes);
}
