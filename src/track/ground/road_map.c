#include "track/ground/road_map.h"

#include "base/fail.h"
#include "core/chunk/contains.h"
#include "geom/lattice.h"
#include "geom/plan.h"
#include "platform/memory.h"
#include "track/surface/level.h"

#define MARGIN_EXTENTS 0.6 /* the margin is at least so much of the track's size, */
#define MARGIN_HEIGHTS 8.0 /* of its range of heights, */
#define MARGIN_WIDTHS 30.0 /* and of its width; */
#define MAX_MARGIN 2e4     /* but a long ride needs no more than so many metres */
#define MARGIN_CELLS 4
#define PILE_LAYERS 30       /* more than this, on average, is a pile, as a parked logger makes */
#define MAX_PILE 1e7         /* its layers times its rows, with which searches grow */
#define ROW_BUDGET 3e5       /* rows are spaced out on a track that would have more */
#define EMBANKMENT_RUN 1.5   /* across for each metre up, where a bridge starts */
#define MAX_GROWTH_WIDTHS 10 /* from a crossing to where its bridge starts */
#define LOOP_SINE 0.15       /* a loop is raised from where it is as steep as this */

/* Quads that one search looks at. Only looks depend on the answers: ceilings.c keeps the land off
 * the roads whatever they are. */
enum { MOST_TESTED = 2048, MOST_MEASURED = 96 };

/* ---- Searches -------------------------------------------------------------------------------- */

bool tm_are_neighbours(const road_map *map, size_t a, size_t b) {
    const swath_row *first = &map->rows[a < b ? a : b], *second = &map->rows[a < b ? b : a];
    const swath *own = swath_of(map, a);
    return first->swath == second->swath &&
           (second->s - first[1].s < own->width ||
            (own->closed && first->s + own->length - second[1].s < own->width));
}

typedef struct lowest_first_search {
    box_ranking ranking;
    box3 bounds;
    quad_test *test;
    void *context;
    size_t tested;
} lowest_first_search;

static double bottom_if_touching(void *context, const box3 *bounds) {
    return boxes_touch(&((lowest_first_search *)context)->bounds, bounds) ? bounds->min.z
                                                                          : INFINITY;
}

static void test_quad(void *context, uint32_t quad) {
    lowest_first_search *search = context;
    if (search->test(search->context, quad) || ++search->tested == MOST_TESTED)
        search->ranking.limit = -INFINITY;
}

bool tm_any_quad(const road_map *map, box3 bounds, quad_test *test, void *context) {
    lowest_first_search search = {
        {bottom_if_touching, test_quad, &search, INFINITY}, bounds, test, .context = context};
    tm_box_tree_rank(&map->quads, &search.ranking);
    return search.ranking.limit < 0;
}

trk_vec3 tm_nearest_in_quad(const road_map *map, size_t quad, trk_vec3 point) {
    trk_vec3 corners[2][3];
    struct contact found[2] = {{.distance = INFINITY}, {.distance = INFINITY}};
    for (int half = 0; half < 2; half++) {
        half_of_quad(map->rows[quad].feet, map->rows[quad + 1].feet, half, corners[half]);
        triangle_reaches(corners[half], point.x, point.y, INFINITY, &found[half]);
    }
    int half = found[1].distance < found[0].distance;
    return triangle_point(corners[half], found[half].weights);
}

typedef struct nearest_quad_search {
    box_ranking ranking;
    const road_map *map;
    trk_vec3 point;
    double distance;
    size_t measured;
} nearest_quad_search;

static double distance_to_box(void *context, const box3 *bounds) {
    trk_vec3 point = ((nearest_quad_search *)context)->point;
    return plan_distance(point, box_nearest(*bounds, point));
}

static void measure_quad(void *context, uint32_t quad) {
    nearest_quad_search *search = context;
    if (!search->map->rows[quad].is_raised)
        search->distance = lesser(
            plan_distance(search->point, tm_nearest_in_quad(search->map, quad, search->point)),
            search->distance);
    search->ranking.limit =
        search->distance > 0 && ++search->measured < MOST_MEASURED ? search->distance : -1;
}

double tm_distance_to_grounded(const road_map *map, trk_vec3 point, double limit) {
    nearest_quad_search search = {
        {distance_to_box, measure_quad, &search, limit}, map, point, .distance = limit};
    tm_box_tree_rank(&map->quads, &search.ranking);
    return search.distance;
}

bool tm_line_overlaps(trk_vec3 from, trk_vec3 to, const trk_vec3 corners[3], line_overlap *found) {
    double area = plan_turn(corners[0], corners[1], corners[2]), below[2] = {0, 0};
    interval shares = {0, 1};
    if (fabs(area) < 1e-12)
        return false;
    for (int i = 0; i < 3; i++) {
        trk_vec3 a = corners[(i + 1) % 3], b = corners[(i + 2) % 3];
        double start = plan_turn(a, b, from) / area, end = plan_turn(a, b, to) / area;
        if (start <= 0 && end <= 0)
            return false;
        if (start < 0)
            shares.from = greater(shares.from, start / (start - end));
        if (end < 0)
            shares.to = lesser(shares.to, start / (start - end));
        below[0] += start * corners[i].z;
        below[1] += end * corners[i].z;
    }
    double first = from.z - below[0], change = to.z - below[1] - first;
    *found = (line_overlap){shares, {first + shares.from * change, first + shares.to * change}};
    return shares.from < shares.to;
}

/* ---- Sizes ----------------------------------------------------------------------------------- */

static bool choose_sizes(road_map *map, trk_error *error) {
    const trk_footprint *from = map->footprint;
    box3 bounds = EMPTY_BOX3;
    double area = 0;
    for (const swath_row *row = from->rows; row < from->rows + from->row_count; row++)
        bounds = box_with(box_with(bounds, row->feet[LEFT]), row->feet[RIGHT]);
    for (const swath *own = from->swaths; own < from->swaths + from->swath_count; own++) {
        map->length += own->length;
        area += own->length * own->width;
    }
    map->width = area > 0 ? area / map->length : from->swaths->width;
    trk_vec3 size = v3_sub(bounds.max, bounds.min);
    if (v3_length(size) > TRK_MAX_GROUND_EXTENT)
        return FAIL(error, TRK_ERROR_LIMIT, "a track with ground can be at most %g km across",
                    TRK_MAX_GROUND_EXTENT / 1000);
    double layers = area / greater(size.x * size.y, map->width * map->width);
    if (layers > PILE_LAYERS && layers * (double)from->row_count > MAX_PILE)
        return FAIL(error, TRK_ERROR_LIMIT,
                    "the roads lie %.0f deep on average, which is too many for ground", layers);
    double wanted = greater(MARGIN_EXTENTS * greater(size.x, size.y), MARGIN_HEIGHTS * size.z);
    map->margin = greater(lesser(wanted, MAX_MARGIN), MARGIN_WIDTHS * map->width);
    map->top_cell = exp2(round(log2(map->margin / MARGIN_CELLS)));
    map->origin = on_lattice(v3_lerp(bounds.min, bounds.max, 0.5), map->top_cell);
    map->origin.z = 0;
    map->bounds = box_moved(bounds, v3_scale(map->origin, -1));
    trk_vec3 furthest = v3_max(map->bounds.max, v3_scale(map->bounds.min, -1));
    map->reach[0] = map->top_cell * ceil((furthest.x + map->margin) / map->top_cell);
    map->reach[1] = map->top_cell * ceil((furthest.y + map->margin) / map->top_cell);
    map->step = exp2(ceil(log2(greater(map->reach[0], map->reach[1]))) - FLT_MANT_DIG);
    return true;
}

/* ---- Rows ------------------------------------------------------------------------------------ */

static swath_row with_ledges(const road_map *map, swath_row row) {
    trk_vec3 out = v3_unit(v3_sub(row.feet[LEFT], row.feet[RIGHT]));
    double ledge = ledge_of(map, &map->footprint->swaths[row.swath]);
    for (int side = 0; side < 2; side++)
        row.feet[side] =
            v3_add_scaled(v3_sub(row.feet[side], map->origin), out, side ? -ledge : ledge);
    return row;
}

static bool cut_rows(road_map *map, bool coarse) {
    const swath_row *rows = map->footprint->rows, *end = rows + map->footprint->row_count;
    for (const swath_row *row = rows; row < end; row++) {
        const swath *own = &map->footprint->swaths[row->swath];
        double spacing = greater(own->width * (coarse ? 1 : 0.5), map->length / ROW_BUDGET),
               cuts = 1;
        if (row + 1 < end && row[1].swath == row->swath)
            cuts = greater(ceil((row[1].s - row->s) / spacing), 1);
        if (!RESERVE(map->allocator, map->rows, map->row_capacity, map->row_count + (size_t)cuts))
            return false;
        for (size_t i = 0; i < (size_t)cuts; i++)
            map->rows[map->row_count++] =
                with_ledges(map, i ? row_between(row, row + 1, (double)i / cuts) : *row);
    }
    return true;
}

static bool index_quads(road_map *map) {
    if (!tm_box_tree_reserve(&map->quads, map->allocator, map->row_count))
        return false;
    for (size_t quad = 0; quad < map->row_count; quad++) {
        box3 bounds = EMPTY_BOX3;
        for (size_t i = 0; i < 4 && starts_quad(map, quad); i++)
            bounds = box_with(bounds, map->rows[quad + i / 2].feet[i % 2]);
        tm_box_tree_set(&map->quads, (uint32_t)quad, bounds);
    }
    tm_box_tree_settle(&map->quads);
    return true;
}

/* ---- What is raised -------------------------------------------------------------------------- */

typedef struct quad_question {
    const road_map *map;
    size_t quad;
} quad_question;

/* The quad's box, grown in plan, from the depths to where a road would be at its level. */
static box3 space_below(const road_map *map, size_t quad, double outwards) {
    box3 bounds = box_grown(tm_box_tree_get(&map->quads, (uint32_t)quad), outwards, 0);
    bounds.min.z = -INFINITY;
    bounds.max.z -= level_gap(swath_of(map, quad)->width);
    return bounds;
}

/* Only the middle half counts: a road whose side hangs over another can still lie on the ground. */
static bool passes_over(void *context, size_t other) {
    const quad_question *about = context;
    const swath_row *row = &about->map->rows[about->quad], *lower = &about->map->rows[other];
    double gap = level_gap(swath_of(about->map, about->quad)->width);
    for (int i = 0; i < 6 && !tm_are_neighbours(about->map, about->quad, other); i++) {
        double share = 0.25 * (1 + i % 3);
        trk_vec3 corners[3];
        line_overlap found;
        half_of_quad(lower->feet, lower[1].feet, i / 3, corners);
        if (tm_line_overlaps(v3_lerp(row->feet[LEFT], row->feet[RIGHT], share),
                             v3_lerp(row[1].feet[LEFT], row[1].feet[RIGHT], share), corners,
                             &found) &&
            greater(found.heights[0], found.heights[1]) > gap)
            return true;
    }
    return false;
}

/* Whether an embankment under the quad would reach the other. */
static bool would_bury(void *context, size_t other) {
    const quad_question *about = context;
    const road_map *map = about->map;
    box3 bounds = tm_box_tree_get(&map->quads, (uint32_t)other);
    for (size_t i = 0; i < 4 && !tm_are_neighbours(map, about->quad, other); i++) {
        trk_vec3 foot = map->rows[about->quad + i / 2].feet[i % 2];
        if (plan_distance(foot, box_nearest(bounds, foot)) >=
            EMBANKMENT_RUN * (foot.z - bounds.min.z))
            continue;
        trk_vec3 nearest = tm_nearest_in_quad(map, other, foot);
        double height = foot.z - nearest.z;
        if (height > level_gap(swath_of(map, about->quad)->width) &&
            plan_distance(foot, nearest) < EMBANKMENT_RUN * height)
            return true;
    }
    return false;
}

static bool is_raised_beside(void *context, size_t other) {
    const road_map *map = ((quad_question *)context)->map;
    return map->rows[other].is_raised && swath_of(map, other)->kind == SWATH_ROAD;
}

/* Why a quad is raised, and so how far its neighbours are. */
typedef enum raising { AS_GIVEN, FOR_CROSSING, FOR_LOOP } raising;

static raising judge_quad(road_map *map, size_t quad) {
    swath_row *row = &map->rows[quad];
    trk_vec3 normal = normal_after(row);
    double area = v3_length(normal);
    raising why = AS_GIVEN;
    if (swath_of(map, quad)->kind == SWATH_RAILS || normal.z < WALL_NORMAL_Z * area) {
        row->is_raised = true;
        why = normal.z < -LEAST_NORMAL_Z * area ? FOR_LOOP : AS_GIVEN;
    } else if (tm_any_quad(map, space_below(map, quad, 0), passes_over,
                           &(quad_question){map, quad})) {
        row->is_raised = true;
        why = FOR_CROSSING;
    }
    return why;
}

static bool belongs_to(const road_map *map, size_t quad, raising why) {
    const swath_row *row = &map->rows[quad];
    double rise =
        row[1].feet[LEFT].z + row[1].feet[RIGHT].z - row->feet[LEFT].z - row->feet[RIGHT].z;
    if (why == FOR_LOOP)
        return fabs(rise) / 2 >= LOOP_SINE * (row[1].s - row->s);
    double reach = MAX_GROWTH_WIDTHS * swath_of(map, quad)->width / 2;
    return tm_any_quad(map, space_below(map, quad, reach), would_bury, &(quad_question){map, quad});
}

/* Carries the reasons for raising along the `count` quads of a swath, one way, and round a loop. */
static void spread(road_map *map, const uint8_t *reasons, size_t first, size_t count,
                   bool backwards) {
    const swath *own = swath_of(map, first);
    raising why = AS_GIVEN;
    double gone = 0;
    for (size_t i = 0; i < count || (own->closed && why != AS_GIVEN && i < 2 * count); i++) {
        size_t quad = first + (backwards ? count - 1 - i % count : i % count);
        swath_row *row = &map->rows[quad];
        if (reasons[quad] != AS_GIVEN) {
            why = reasons[quad];
            gone = 0;
        } else if (why != AS_GIVEN && !row->is_raised) {
            row->is_raised = gone < MAX_GROWTH_WIDTHS * own->width && belongs_to(map, quad, why);
            why = row->is_raised ? why : AS_GIVEN;
        }
        gone += row[1].s - row->s;
    }
}

static bool choose_raised(road_map *map) {
    uint8_t *reasons = tm_allocate(map->allocator, map->row_count, sizeof *reasons);
    if (!reasons)
        return false;
    for (size_t first = 0, end; first < map->row_count; first = end + 1) {
        for (end = first; starts_quad(map, end); end++)
            reasons[end] = (uint8_t)judge_quad(map, end);
        spread(map, reasons, first, end - first, false);
        spread(map, reasons, first, end - first, true);
    }
    tm_release(map->allocator, reasons);
    for (size_t quad = 0; quad < map->row_count; quad++) {
        const swath *own = swath_of(map, quad);
        if (own->kind == SWATH_CORNER && is_grounded(map, quad))
            map->rows[quad].is_raised =
                tm_any_quad(map,
                            box_grown(tm_box_tree_get(&map->quads, (uint32_t)quad), own->width / 2,
                                      level_gap(own->width)),
                            is_raised_beside, &(quad_question){map, quad});
    }
    return true;
}

bool tm_road_map_start(road_map *map, const trk_footprint *footprint, bool coarse,
                       trk_error *error) {
    *map = (road_map){.footprint = footprint, .allocator = &footprint->allocator};
    return choose_sizes(map, error) && (cut_rows(map, coarse) || fail_memory(error));
}

bool tm_road_map_finish(road_map *map) {
    return index_quads(map) && choose_raised(map);
}

void tm_road_map_free(road_map *map) {
    tm_release(map->allocator, map->rows);
    tm_box_tree_free(&map->quads, map->allocator);
}
