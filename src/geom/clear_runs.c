#include "geom/clear_runs.h"

#include "geom/plan.h"
#include "geom/run_tree.h"

#define LEAN 0.26 /* a little under the tangent of 15° */

/* A block is long enough for the next but one to be clear of it, and is compared with few. */
#define BLOCK_WIDTHS 4.0
enum { LEAST_QUADS = 16 };

typedef struct strip_block {
    size_t first, last; /* sections */
    trk_vec3 way;       /* of unit length */
    box3 reach;         /* with the gap: along that in x, and to its left in y */
    box3 bounds;
    bool is_even; /* it keeps to its way */
} strip_block;

typedef struct block_list {
    const trk_vec3 *strip;
    strip_block *items;
    size_t count, capacity;
    run_boxes boxes;
} block_list;

static trk_vec3 seen_along(trk_vec3 way, trk_vec3 v) {
    return (trk_vec3){plan_dot(v, way), way.x * v.y - way.y * v.x, 0};
}

static bool keeps_to(double ahead, double aside) {
    return ahead > CLEAR_GAP && fabs(aside) < LEAN * ahead;
}

static bool is_even_quad(trk_vec3 way, const trk_vec3 corners[4]) {
    for (size_t i = 0; i < 2; i++) {
        trk_vec3 step = seen_along(way, v3_sub(corners[i + 2], corners[i]));
        trk_vec3 across = seen_along(way, v3_sub(corners[2 * i], corners[2 * i + 1]));
        if (!keeps_to(step.x, step.y) || !keeps_to(across.y, across.x))
            return false;
    }
    return true;
}

static trk_vec3 way_at(const trk_vec3 section[2]) {
    trk_vec3 way = v3_unit((trk_vec3){section[0].y - section[1].y, section[1].x - section[0].x, 0});
    return plan_dot(way, way) > 0 ? way : (trk_vec3){1, 0, 0};
}

static bool goes_on(const strip_block *block, const trk_vec3 *strip) {
    const trk_vec3 *start = strip + 2 * block->first, *end = strip + 2 * block->last;
    bool is_short = block->last - block->first < LEAST_QUADS;
    if (!block->is_even)
        return is_short && !is_even_quad(way_at(end), end);
    return is_even_quad(block->way, end) &&
           (is_short ||
            plan_distance(*start, *end) < BLOCK_WIDTHS * plan_distance(start[0], start[1]));
}

static box3 extent_along(trk_vec3 way, const strip_block *block, const trk_vec3 *strip) {
    box3 extent = EMPTY_BOX3;
    for (const trk_vec3 *at = strip + 2 * block->first; at < strip + 2 * block->last + 2; at++)
        extent = box_with(extent, seen_along(way, *at));
    return extent;
}

static strip_block block_from(const trk_vec3 *strip, size_t first, size_t section_count) {
    strip_block block = {first, first + 1, .way = way_at(strip + 2 * first)};
    block.is_even = is_even_quad(block.way, strip + 2 * first);
    while (block.last + 1 < section_count && goes_on(&block, strip))
        block.last++;
    block.reach = box_grown(extent_along(block.way, &block, strip), CLEAR_GAP, 0);
    block.bounds = extent_along((trk_vec3){1, 0, 0}, &block, strip);
    return block;
}

/* Whether one of the first block's axes parts it from the other. */
static bool is_parted_from(const strip_block *block, const strip_block *other,
                           const trk_vec3 *strip) {
    box3 seen = extent_along(block->way, other, strip);
    return !boxes_touch_in_plan(&block->reach, &seen);
}

/* It stops at the first meeting, so a strip that laps itself takes no longer than any other. */
static bool is_clear(const block_list *blocks, size_t index, double cut_x) {
    const strip_block *own = &blocks->items[index];
    box3 reach = box_grown(own->bounds, CLEAR_GAP, 0);
    if (!own->is_even || (cut_x >= reach.min.x && cut_x <= reach.max.x))
        return false;
    for (size_t node = 1, i, end; runs_next(&blocks->boxes, &reach, &node, &i, &end);)
        for (const strip_block *other = blocks->items + i; i < end; i++, other++)
            if (i + 1 >= index && i <= index + 1 ? !other->is_even
                                                 : boxes_touch_in_plan(&reach, &other->bounds) &&
                                                       !is_parted_from(own, other, blocks->strip) &&
                                                       !is_parted_from(other, own, blocks->strip))
                return false;
    return true;
}

static bool list_blocks(block_list *blocks, size_t section_count, const trk_allocator *allocator) {
    for (size_t first = 0; first + 1 < section_count; first = blocks->items[blocks->count++].last) {
        if (!RESERVE(allocator, blocks->items, blocks->capacity, blocks->count + 1))
            return false;
        blocks->items[blocks->count] = block_from(blocks->strip, first, section_count);
    }
    if (!runs_start(&blocks->boxes, allocator, blocks->count))
        return false;
    for (size_t i = 0; i < blocks->count; i++)
        runs_include(&blocks->boxes, i, blocks->items[i].bounds);
    runs_finish(&blocks->boxes);
    return true;
}

bool tm_find_clear_runs(clear_runs *runs, const trk_vec3 *strip, size_t section_count, double cut_x,
                        const trk_allocator *allocator) {
    block_list blocks = {.strip = strip};
    bool done = list_blocks(&blocks, section_count, allocator);
    for (size_t first = 0, end = 0; done && first < blocks.count; first = ++end) {
        while (end < blocks.count && is_clear(&blocks, end, cut_x))
            end++;
        if (end == first)
            continue;
        clear_run run = {blocks.items[first].first + 1, blocks.items[end - 1].last - 1};
        if (run.first < run.last &&
            (done = RESERVE(allocator, runs->items, runs->capacity, runs->count + 1)))
            runs->items[runs->count++] = run;
    }
    tm_release(allocator, blocks.items);
    tm_release(allocator, blocks.boxes.nodes);
    return done;
}
