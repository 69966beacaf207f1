#include "geom/outline.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/sort.h"
#include "geom/clear_runs.h"
#include "geom/noding.h"
#include "geom/plan.h"
#include "geom/triangulation.h"

#define SNAP 1.5 /* a little more than rounding moves a point */

enum { MAX_SPLITS = 1 << 22 };
/* Gate 2i is at the start of run i, and 2i + 1 at its end. */
enum { LINE_LEFT, LINE_RIGHT, LINE_ACROSS, LINE_CUT, LINE_FIRST_GATE };
enum cover { COVER_UNKNOWN, COVER_FLOODED, COVER_BARE, COVER_COVERED };

typedef struct tracer {
    const outline_desc *desc;
    outline_rings *made;
    clear_runs runs;
    uint32_t *gates; /* the half-edge of each that is on the side of what was noded */
    noding lines;
    bool *starts_triangle; /* each of the lines' first points, which are those of the strip */
    run_boxes strip_boxes; /* of those triangles */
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

/* The sides of a part of the strip, its ends, and its folds: where a triangle faces the other way
 * from the last that had an area. */
static void add_part(tracer *trace, size_t number, size_t first_section, size_t last_section) {
    noding *lines = &trace->lines;
    size_t first = lines->point_count, count = 2 * (last_section + 1 - first_section),
           end = first + count;
    memcpy(lines->points + first, trace->desc->strip + 2 * first_section,
           count * sizeof *lines->points);
    lines->point_count = end;
    for (uint32_t side = LINE_LEFT; side <= LINE_RIGHT; side++)
        for (size_t i = first + side; i + 2 < end; i += 2)
            add_segment(lines, i, i + 2, side);
    uint32_t gate = LINE_FIRST_GATE + 2 * (uint32_t)number;
    add_segment(lines, first, first + 1, number > 0 ? gate - 1 : LINE_ACROSS);
    add_segment(lines, end - 2, end - 1, number < trace->runs.count ? gate : LINE_ACROSS);
    double facing = 0;
    for (size_t i = first; i + 2 < end; i++) {
        const trk_vec3 *at = lines->points + i;
        double turn = (i % 2 ? -1 : 1) * plan_turn(at[0], at[1], at[2]);
        if (turn * facing < 0)
            add_segment(lines, i, i + 1, LINE_ACROSS);
        facing = turn != 0 ? turn : facing;
        trace->starts_triangle[i] = true;
        runs_include(&trace->strip_boxes, i, box_with(box_with((box3){*at, *at}, at[1]), at[2]));
    }
}

static bool list_lines(tracer *trace) {
    const outline_desc *desc = trace->desc;
    const clear_runs *runs = &trace->runs;
    noding *lines = &trace->lines;
    size_t count = desc->count;
    for (const clear_run *run = runs->items; run < runs->items + runs->count; run++)
        count -= 2 * (run->last - run->first - 1);
    if (!RESERVE(lines->allocator, lines->points, lines->point_capacity, count + 2) ||
        !RESERVE(lines->allocator, lines->segments, lines->segment_capacity, 2 * count) ||
        !(trace->starts_triangle = tm_allocate_zeroed(lines->allocator, count, sizeof(bool))) ||
        !runs_start(&trace->strip_boxes, lines->allocator, count))
        return false;
    for (size_t i = 0; i <= runs->count; i++)
        add_part(trace, i, i > 0 ? runs->items[i - 1].last : 0,
                 i < runs->count ? runs->items[i].first : desc->count / 2 - 1);
    runs_finish(&trace->strip_boxes);
    const box3 *bounds = &trace->strip_boxes.nodes[1];
    if (desc->cut_x > bounds->min.x && desc->cut_x < bounds->max.x) {
        lines->points[lines->point_count++] = (trk_vec3){desc->cut_x, bounds->min.y, 0};
        lines->points[lines->point_count++] = (trk_vec3){desc->cut_x, bounds->max.y, 0};
        add_segment(lines, count, count + 1, LINE_CUT);
    }
    return true;
}

/* The points along the left, then those along the right, and then the rest. */
static size_t point_in_order(const tracer *trace, size_t number) {
    size_t half = trace->strip_boxes.item_count / 2;
    return number < half ? 2 * number : number < 2 * half ? 2 * (number - half) + 1 : number;
}

/* Every other point goes in after those beside it, and so on, so each needs few flips. */
static void add_vertices(tracer *trace) {
    const noding *lines = &trace->lines;
    size_t count = lines->point_count, stride = 1;
    while (2 * stride <= count)
        stride *= 2;
    for (uint32_t near = 0; stride > 0; stride /= 2)
        for (size_t i = stride - 1; i < count; i += 2 * stride) {
            size_t point = point_in_order(trace, i), fresh = trace->mesh.vertex_count;
            trk_vec3 at = lines->points[lines->merged[point]];
            at = (trk_vec3){round(at.x), round(at.y), at.z};
            near = trace->vertex_of[point] = tm_triangulation_add(
                &trace->mesh, (grid_point){(int32_t)at.x, (int32_t)at.y},
                i >= stride ? trace->vertex_of[point_in_order(trace, i - stride)] : near);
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
    if (!(trace->gates = tm_allocate(allocator, 2 * trace->runs.count, sizeof *trace->gates)) ||
        !(trace->vertex_of = tm_allocate(allocator, count, sizeof *trace->vertex_of)) ||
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
        for (const trk_vec3 *at = trace->lines.points + first; first < end; first++, at++) {
            double whole = trace->starts_triangle[first] ? plan_turn(at[0], at[1], at[2]) : 0;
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

/* ---- Gates ----------------------------------------------------------------------------------- */

static bool is_gate(uint32_t label) {
    return label >= LINE_FIRST_GATE && label != NO_LABEL;
}

static void find_gates(tracer *trace) {
    const half_edge *edges = trace->mesh.edges;
    for (size_t i = 0; i < 2 * trace->runs.count; i++)
        trace->gates[i] = NO_EDGE;
    for (uint32_t i = 0; i < trace->mesh.edge_count; i++)
        if (is_gate(edges[i].label) && trace->covers[i / 3] == COVER_COVERED &&
            trace->covers[edges[i].twin / 3] == COVER_BARE)
            trace->gates[edges[i].label - LINE_FIRST_GATE] = i;
}

/* The gate at the other end of the run, if the half-edge is one; or NO_EDGE. */
static uint32_t other_gate(const tracer *trace, uint32_t edge) {
    uint32_t label = trace->mesh.edges[edge].label, gate = label - LINE_FIRST_GATE;
    return is_gate(label) && trace->gates[gate] == edge ? trace->gates[gate ^ 1] : NO_EDGE;
}

/* What lies between the two gates: forwards along the right side, or back along the left. */
static bool copy_side(tracer *trace, uint32_t gate) {
    outline_rings *made = trace->made;
    clear_run run = trace->runs.items[gate / 2];
    size_t count = run.last - run.first - 1;
    if (!RESERVE(made->allocator, made->corners, made->corner_capacity, made->corner_count + count))
        return false;
    for (size_t i = 1; i <= count; i++)
        made->corners[made->corner_count++] =
            trace->desc->strip[gate % 2 ? 2 * (run.last - i) : 2 * (run.first + i) + 1];
    return true;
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
    while (!trace->is_traced[edge]) {
        if (!RESERVE(made->allocator, made->corners, made->corner_capacity, made->corner_count + 1))
            return false;
        trace->is_traced[edge] = true;
        made->corners[made->corner_count++] = trace->positions[edges[edge].from];
        uint32_t beyond = other_gate(trace, edge);
        if (beyond != NO_EDGE && !copy_side(trace, edges[edge].label - LINE_FIRST_GATE))
            return false;
        edge = edges[beyond != NO_EDGE ? beyond : edge].twin;
        while (trace->polygons[edge / 3] != own)
            edge = edges[previous_edge(edge)].twin;
    }
    const trk_vec3 *corners = made->corners + ring.first;
    ring.count = made->corner_count - ring.first;
    for (size_t i = 2; i < ring.count; i++)
        ring.area += plan_turn(corners[0], corners[i - 1], corners[i]) / 2;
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
        uint32_t edge = 3 * trace->flooded[i / 3] + (uint32_t)(i % 3),
                 beyond = other_gate(trace, edge);
        uint32_t beside = (beyond != NO_EDGE ? beyond : trace->mesh.edges[edge].twin) / 3;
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
    find_gates(trace);
    for (uint32_t i = 0; i < count; i++)
        if (trace->covers[i] == COVER_COVERED && !trace->polygons[i] && !trace_polygon(trace, i))
            return false;
    return true;
}

bool tm_outline_trace(outline_rings *made, const outline_desc *desc, trk_error *error) {
    tracer trace = {desc, made, .lines.allocator = made->allocator};
    bool done = tm_find_clear_runs(&trace.runs, desc->strip, desc->count / 2, desc->cut_x,
                                   made->allocator) &&
                list_lines(&trace) && tm_node(&trace.lines, SNAP, MAX_SPLITS) &&
                triangulate(&trace) && trace_polygons(&trace);
    if (!done && trace.lines.split_count > MAX_SPLITS)
        set_error(error, TRK_ERROR_LIMIT, "its edges cross over %d times; keep one lap of it",
                  MAX_SPLITS / 2);
    else if (!done)
        fail_memory(error);
    void *arrays[] = {trace.strip_boxes.nodes, trace.vertex_of,  trace.positions,
                      trace.flooded,           trace.covers,     trace.polygons,
                      trace.is_traced,         trace.runs.items, trace.gates,
                      trace.starts_triangle};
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
