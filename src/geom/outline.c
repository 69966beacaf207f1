#include "geom/outline.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/sort.h"
#include "geom/noding.h"
#include "geom/plan.h"
#include "geom/triangulation.h"

#define SNAP 1.5 /* a little more than rounding moves a point */

enum { MAX_SPLITS = 1 << 22 };
enum { LINE_LEFT, LINE_RIGHT, LINE_ACROSS, LINE_CUT };
enum cover { COVER_UNKNOWN, COVER_FLOODED, COVER_BARE, COVER_COVERED };

typedef struct tracer {
    const outline_desc *desc;
    outline_rings *made;
    noding lines;
    run_boxes strip_boxes;
    triangulation mesh;
    uint32_t *vertex_of; /* each point of the lines */
    trk_vec3 *positions; /* of each vertex */
    uint32_t *flooded;   /* triangles */
    uint8_t *covers;     /* of each triangle */
    uint32_t *polygons;  /* the same; from 1, and 0 for none */
    bool *is_traced;     /* each half-edge */
} tracer;

/* ---- The lines ------------------------------------------------------------------------------- */

static void add_segment(noding *lines, size_t from, size_t to, uint32_t line) {
    if (plan_distance(lines->points[from], lines->points[to]) > 0)
        lines->segments[lines->segment_count++] = (segment){(uint32_t)from, (uint32_t)to, line};
}

/* Whether the triangle that starts at a point of the strip faces up. */
static bool faces_up(const trk_vec3 *strip, size_t first) {
    double turn = plan_turn(strip[first], strip[first + 1], strip[first + 2]);
    return first % 2 ? turn < 0 : turn > 0;
}

static bool list_lines(tracer *trace) {
    const outline_desc *desc = trace->desc;
    noding *lines = &trace->lines;
    size_t count = desc->count;
    if (!RESERVE(lines->allocator, lines->points, lines->point_capacity, count + 2) ||
        !RESERVE(lines->allocator, lines->segments, lines->segment_capacity, 2 * count) ||
        !runs_start(&trace->strip_boxes, lines->allocator, count - 2))
        return false;
    memcpy(lines->points, desc->strip, count * sizeof *desc->strip);
    lines->point_count = count;
    for (uint32_t side = LINE_LEFT; side <= LINE_RIGHT; side++)
        for (size_t i = side; i + 2 < count; i += 2)
            add_segment(lines, i, i + 2, side);
    for (size_t i = 0; i + 1 < count; i++)
        if (i == 0 || i + 2 == count || faces_up(desc->strip, i - 1) != faces_up(desc->strip, i))
            add_segment(lines, i, i + 1, LINE_ACROSS);
    for (size_t i = 0; i + 2 < count; i++) {
        const trk_vec3 *at = desc->strip + i;
        runs_include(&trace->strip_boxes, i, box_with(box_with((box3){*at, *at}, at[1]), at[2]));
    }
    runs_finish(&trace->strip_boxes);
    const box3 *bounds = &trace->strip_boxes.nodes[1];
    if (desc->cut_x > bounds->min.x && desc->cut_x < bounds->max.x) {
        lines->points[lines->point_count++] = (trk_vec3){desc->cut_x, bounds->min.y, 0};
        lines->points[lines->point_count++] = (trk_vec3){desc->cut_x, bounds->max.y, 0};
        add_segment(lines, count, count + 1, LINE_CUT);
    }
    return true;
}

/* Every other point goes in after those beside it, and so on, so each needs few flips. */
static void add_vertices(tracer *trace) {
    const noding *lines = &trace->lines;
    size_t count = lines->point_count, stride = 1;
    while (2 * stride <= count)
        stride *= 2;
    for (uint32_t near = 0; stride > 0; stride /= 2)
        for (size_t i = stride - 1; i < count; i += 2 * stride) {
            trk_vec3 at = lines->points[lines->merged[i]];
            at = (trk_vec3){round(at.x), round(at.y), at.z};
            size_t fresh = trace->mesh.vertex_count;
            near = trace->vertex_of[i] =
                tm_triangulation_add(&trace->mesh, (grid_point){(int32_t)at.x, (int32_t)at.y},
                                     i >= stride ? trace->vertex_of[i - stride] : near);
            if (near == fresh)
                trace->positions[near] = at;
        }
}

static void add_constraints(tracer *trace) {
    const noding *lines = &trace->lines;
    const uint32_t *vertex_of = trace->vertex_of;
    size_t next = 0;
    for (size_t i = 0; i < lines->segment_count; i++) {
        const segment *whole = &lines->segments[i];
        uint32_t from = whole->from;
        for (; next < lines->split_count && lines->splits[next].segment == i;
             from = lines->splits[next++].point)
            tm_triangulation_constrain(&trace->mesh, vertex_of[from],
                                       vertex_of[lines->splits[next].point], whole->line);
        tm_triangulation_constrain(&trace->mesh, vertex_of[from], vertex_of[whole->to],
                                   whole->line);
    }
}

static bool triangulate(tracer *trace) {
    const trk_allocator *allocator = trace->lines.allocator;
    size_t count = trace->lines.point_count + BOX_VERTICES;
    if (!(trace->vertex_of = tm_allocate(allocator, count, sizeof *trace->vertex_of)) ||
        !(trace->positions = tm_allocate(allocator, count, sizeof *trace->positions)) ||
        !(trace->flooded = tm_allocate(allocator, 2 * count, sizeof *trace->flooded)) ||
        !(trace->covers = tm_allocate_zeroed(allocator, 2 * count, sizeof *trace->covers)) ||
        !(trace->polygons = tm_allocate_zeroed(allocator, 2 * count, sizeof *trace->polygons)) ||
        !(trace->is_traced = tm_allocate_zeroed(allocator, 6 * count, sizeof *trace->is_traced)) ||
        !tm_triangulation_start(&trace->mesh, allocator, count, MAX_GRID_COORDINATE))
        return false;
    add_vertices(trace);
    add_constraints(trace);
    return true;
}

/* ---- What is covered ------------------------------------------------------------------------- */

static bool strip_covers(const tracer *trace, trk_vec3 point) {
    size_t node = 1, first, end;
    while (runs_next(&trace->strip_boxes, &(box3){point, point}, &node, &first, &end))
        for (const trk_vec3 *at = trace->desc->strip + first; first < end; first++, at++) {
            double whole = plan_turn(at[0], at[1], at[2]);
            if (whole != 0 && whole * plan_turn(at[0], at[1], point) >= 0 &&
                whole * plan_turn(at[1], at[2], point) >= 0 &&
                whole * plan_turn(at[2], at[0], point) >= 0)
                return true;
        }
    return false;
}

/* The middle of a region's largest triangle stands for it. One that reaches the box is bare. */
static bool covers_region(const tracer *trace, size_t count) {
    double largest = 0;
    trk_vec3 middle = {0};
    for (size_t i = 0; i < count; i++) {
        const half_edge *edges = &trace->mesh.edges[3 * (size_t)trace->flooded[i]];
        if (edges[0].from < BOX_VERTICES || edges[1].from < BOX_VERTICES ||
            edges[2].from < BOX_VERTICES)
            return false;
        trk_vec3 a = trace->positions[edges[0].from], b = trace->positions[edges[1].from],
                 c = trace->positions[edges[2].from];
        if (plan_turn(a, b, c) > largest) {
            largest = plan_turn(a, b, c);
            middle = v3_lerp(v3_lerp(a, b, 0.5), c, 1.0 / 3);
        }
    }
    return strip_covers(trace, middle);
}

static void find_cover(tracer *trace, uint32_t seed) {
    size_t count = 1;
    trace->flooded[0] = seed;
    trace->covers[seed] = COVER_FLOODED;
    for (size_t i = 0; i < 3 * count; i++) {
        const half_edge *edge = &trace->mesh.edges[3 * (size_t)trace->flooded[i / 3] + i % 3];
        if (edge->twin != NO_EDGE && edge->label == NO_LABEL &&
            trace->covers[edge->twin / 3] == COVER_UNKNOWN)
            trace->covers[trace->flooded[count++] = edge->twin / 3] = COVER_FLOODED;
    }
    uint8_t cover = covers_region(trace, count) ? COVER_COVERED : COVER_BARE;
    for (size_t i = 0; i < count; i++)
        trace->covers[trace->flooded[i]] = cover;
}

/* ---- Polygons -------------------------------------------------------------------------------- */

static bool is_past_cut(const tracer *trace, uint32_t triangle) {
    const half_edge *edges = &trace->mesh.edges[3 * (size_t)triangle];
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += trace->positions[edges[i].from].x;
    return sum > 3 * trace->desc->cut_x;
}

/* At each corner it turns through what lies outside the polygon, so it goes round one piece of
 * that alone, even where the polygon touches itself. */
static bool trace_ring(tracer *trace, uint32_t edge) {
    outline_rings *made = trace->made;
    const half_edge *edges = trace->mesh.edges;
    uint32_t own = trace->polygons[edge / 3];
    outline_ring ring = {.polygon = own - 1, .first = made->corner_count};
    for (; !trace->is_traced[edge]; ring.count++) {
        if (!RESERVE(made->allocator, made->corners, made->corner_capacity, made->corner_count + 1))
            return false;
        trace->is_traced[edge] = true;
        trk_vec3 from = made->corners[made->corner_count++] = trace->positions[edges[edge].from];
        edge = edges[edge].twin;
        ring.area +=
            plan_turn(made->corners[ring.first], from, trace->positions[edges[edge].from]) / 2;
        while (trace->polygons[edge / 3] != own)
            edge = edges[previous_edge(edge)].twin;
    }
    if (!RESERVE(made->allocator, made->rings, made->ring_capacity, made->ring_count + 1))
        return false;
    made->rings[made->ring_count++] = ring;
    return true;
}

static int by_falling_area(const void *a, const void *b) {
    return order_of(((const outline_ring *)b)->area, ((const outline_ring *)a)->area);
}

static bool trace_polygon(tracer *trace, uint32_t seed) {
    outline_rings *made = trace->made;
    uint32_t own = (uint32_t)++made->polygon_count;
    size_t count = 1, first_ring = made->ring_count;
    trace->polygons[trace->flooded[0] = seed] = own;
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t beside = trace->mesh.edges[3 * (size_t)trace->flooded[i / 3] + i % 3].twin / 3;
        if (trace->covers[beside] == COVER_COVERED && !trace->polygons[beside] &&
            is_past_cut(trace, beside) == is_past_cut(trace, seed))
            trace->polygons[trace->flooded[count++] = beside] = own;
    }
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t edge = 3 * trace->flooded[i / 3] + (uint32_t)(i % 3);
        if (trace->polygons[trace->mesh.edges[edge].twin / 3] != own && !trace->is_traced[edge] &&
            !trace_ring(trace, edge))
            return false;
    }
    qsort(made->rings + first_ring, made->ring_count - first_ring, sizeof *made->rings,
          by_falling_area);
    return true;
}

static bool trace_polygons(tracer *trace) {
    size_t count = trace->mesh.edge_count / 3;
    for (uint32_t i = 0; i < count; i++)
        if (trace->covers[i] == COVER_UNKNOWN)
            find_cover(trace, i);
    for (uint32_t i = 0; i < count; i++)
        if (trace->covers[i] == COVER_COVERED && !trace->polygons[i] && !trace_polygon(trace, i))
            return false;
    return true;
}

bool tm_outline_trace(outline_rings *made, const outline_desc *desc, trk_error *error) {
    tracer trace = {desc, made, .lines.allocator = made->allocator};
    bool done = list_lines(&trace) && tm_node(&trace.lines, SNAP, MAX_SPLITS) &&
                triangulate(&trace) && trace_polygons(&trace);
    if (!done && trace.lines.split_count > MAX_SPLITS)
        set_error(error, TRK_ERROR_LIMIT, "its edges cross over %d times; keep one lap of it",
                  MAX_SPLITS / 2);
    else if (!done)
        fail_memory(error);
    void *arrays[] = {trace.strip_boxes.nodes, trace.vertex_of, trace.positions,
                      trace.flooded,           trace.covers,    trace.polygons,
                      trace.is_traced};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        tm_release(made->allocator, arrays[i]);
    tm_triangulation_free(&trace.mesh, made->allocator);
    tm_noding_free(&trace.lines);
    return done;
}

void tm_outline_free(outline_rings *made) {
    tm_release(made->allocator, made->corners);
    tm_release(made->allocator, made->rings);
}
