#include "track/surface/pavement.h"

#include <string.h>

#include "base/fail.h"
#include "geom/lattice.h"
#include "geom/plan.h"

#define SNAP_STEPS 4        /* of the lattice: what is this near is taken to touch */
#define INNER_CLEARANCE 0.3 /* in strips: a point within a deck is left out this near to a cut */
#define UNUSED UINT32_MAX

enum { MAX_SPLITS = 1 << 20 };

/* ---- The outlines ---------------------------------------------------------------------------- */

static bool make_room_for(pavement *paved, size_t points, size_t segments) {
    noding *lines = &paved->lines;
    segments += lines->segment_count;
    return RESERVE(lines->allocator, lines->points, lines->point_capacity,
                   paved->given_points + points) &&
           RESERVE(lines->allocator, lines->segments, lines->segment_capacity, segments) &&
           RESERVE(lines->allocator, paved->sources, paved->source_capacity, segments);
}

static outline_edge *add_segment(pavement *paved, size_t from, size_t to, uint32_t line) {
    size_t index = paved->lines.segment_count++;
    paved->lines.segments[index] = (segment){(uint32_t)from, (uint32_t)to, line};
    paved->sources[index].line = line;
    return &paved->sources[index];
}

bool tm_pavement_add_line(pavement *paved, const outline_edge *like, const station *stations,
                          size_t count) {
    if (!make_room_for(paved, count, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t point = paved->given_points++;
        paved->lines.points[point] = stations[i].point;
        if (i == 0)
            continue;
        outline_edge *edge = add_segment(paved, point - 1, point, paved->line_count);
        *edge = *like;
        edge->line = paved->line_count;
        edge->ends[0] = stations[i - 1];
        edge->ends[1] = stations[i];
    }
    paved->line_count++;
    return true;
}

/* `out` is taken from the row, since the core has repaired any fold in that. */
static station station_of_row(const deck *on, size_t index, int side) {
    const cross_section *section = &on->section;
    const piece_row *row = &on->own->rows[index];
    uint8_t outer = section->outer[side];
    trk_vec3 out = v3_sub(position_of(deck_row(on, index) + outer), row->edge[side]);
    out = roadside_width(section, side) > 0
              ? v3_scale(v3_add_scaled(out, row->up, -height_of(section, side, outer)),
                         1 / roadside_width(section, side))
              : v3_unit(v3_sub(row->edge[side], row->edge[!side]));
    return (station){row->edge[side], out, row->up, deck_v(on, index)};
}

/* A deck's points are a grid, row by row from left to right, that starts at the point `first`. */
typedef struct point_grid {
    uint32_t deck;
    size_t first, width;
} point_grid;

static void add_side(pavement *paved, const point_grid *grid, int side) {
    const deck *on = &paved->decks[grid->deck];
    size_t first = grid->first + (side == LEFT ? 0 : grid->width - 1);
    station before = station_of_row(on, 0, side);
    for (size_t row = 1; row < on->own->row_count; row++) {
        const size_t points[2] = {first + (row - 1) * grid->width, first + row * grid->width};
        outline_edge *edge = add_segment(paved, points[!side], points[side], paved->line_count);
        edge->ends[!side] = before;
        edge->ends[side] = before = station_of_row(on, row, side);
        edge->deck = grid->deck;
        edge->absent = on->own->rows[row - 1].absent;
        edge->kind = EDGE_SIDE;
        edge->side = (uint8_t)side;
    }
    paved->line_count++;
}

/* A line without a roadside, through `count` points of the grid that are `stride` apart. */
static void add_bare_line(pavement *paved, const point_grid *grid, edge_kind kind, size_t first,
                          size_t stride, size_t count) {
    for (size_t i = 1, point = grid->first + first; i < count; i++, point += stride) {
        outline_edge *edge = add_segment(paved, point, point + stride, paved->line_count);
        edge->deck = grid->deck;
        edge->kind = (uint8_t)kind;
    }
    paved->line_count++;
}

static bool add_deck(pavement *paved, uint32_t number) {
    const deck *on = &paved->decks[number];
    const face_list *faces = &on->section.deck;
    size_t rows = on->own->row_count, strips = on->own->strips;
    point_grid grid = {number, paved->given_points, faces->count * strips + 1};
    if (!make_room_for(paved, rows * grid.width, rows * (faces->count + 2) + 2 * grid.width))
        return false;
    trk_vec3 *point = paved->lines.points + grid.first;
    for (size_t row = 0; row < rows; row++) {
        const trk_vertex *vertices = deck_row(on, row);
        for (const face *own = faces->items; own < faces->items + faces->count; own++)
            for (size_t i = 0; i < strips; i++)
                *point++ = point_between(&vertices[own->left], &vertices[own->right],
                                         (double)i / (double)strips, on->section.step);
        *point++ = on->own->rows[row].edge[RIGHT];
    }
    paved->given_points += rows * grid.width;
    add_side(paved, &grid, LEFT);
    add_side(paved, &grid, RIGHT);
    for (size_t end = 0; end < 2; end++)
        add_bare_line(paved, &grid, on->own->is_end[end] ? EDGE_END : EDGE_PORTAL,
                      end * (rows - 1) * grid.width, 1, grid.width);
    size_t spacing = faces->count > 1 ? strips : strips / 2;
    for (size_t column = spacing; column + 1 < grid.width; column += spacing)
        add_bare_line(paved, &grid, EDGE_CREASE, column, grid.width, rows);
    return true;
}

bool tm_pavement_start(pavement *paved, const deck *decks, size_t count, double step) {
    paved->decks = decks;
    paved->deck_count = count;
    paved->step = step;
    paved->given_points = paved->lines.segment_count = 0;
    paved->line_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!add_deck(paved, i))
            return false;
    return true;
}

/* ---- What shows ------------------------------------------------------------------------------ */

/* Whether a point is less than `margin` outside one of the first `count` decks. */
static bool is_covered(const pavement *paved, size_t count, trk_vec3 point, double margin) {
    for (size_t i = 0; i < count; i++)
        if (tm_deck_locate(&paved->decks[i], point, greater(margin, 0)).outside < margin)
            return true;
    return false;
}

static void add_constraint(pavement *paved, uint32_t index, uint32_t from, uint32_t to) {
    const outline_edge *source = &paved->sources[index];
    trk_vec3 middle = v3_lerp(paved->lines.points[from], paved->lines.points[to], 0.5);
    if (from == to ||
        is_covered(paved, source->kind == EDGE_CORNER ? paved->deck_count : source->deck, middle,
                   -2 * SNAP_STEPS * paved->step))
        return;
    paved->constraints[paved->constraint_count++] = (segment){from, to, index};
    paved->vertex_of[from] = paved->vertex_of[to] = 0;
}

/* A point that lies on an earlier line takes that line's height. */
static void list_constraints(pavement *paved) {
    noding *lines = &paved->lines;
    const split *next = lines->splits, *end = next + lines->split_count;
    paved->constraint_count = 0;
    for (uint32_t i = 0; i < lines->segment_count; i++) {
        const segment *whole = &lines->segments[i];
        uint32_t from = lines->merged[whole->from];
        for (; next < end && next->segment == i; next++) {
            uint32_t to = lines->merged[next->point];
            if (to > whole->to && to < paved->given_points)
                lines->points[to].z =
                    v3_lerp(lines->points[whole->from], lines->points[whole->to], next->share).z;
            add_constraint(paved, i, from, to);
            from = to;
        }
        add_constraint(paved, i, from, lines->merged[whole->to]);
    }
}

/* The points between a deck's lines are what cuts it into strips. */
static void choose_inner_points(pavement *paved) {
    size_t point = 0;
    for (size_t number = 0; number < paved->deck_count; number++) {
        const deck *on = &paved->decks[number];
        size_t strips = on->own->strips, width = on->section.deck.count * strips + 1;
        size_t spacing = on->section.deck.count > 1 ? strips : strips / 2;
        double margin = INNER_CLEARANCE * on->section.width / (double)(width - 1);
        for (size_t row = 1; spacing > 1 && row + 1 < on->own->row_count; row++)
            for (size_t i = 1, at = point + row * width + 1; i < width; i++, at++)
                if (i % spacing && !is_covered(paved, number, paved->lines.points[at], margin))
                    paved->vertex_of[at] = 0;
        point += on->own->row_count * width;
    }
}

/* ---- The triangulation ----------------------------------------------------------------------- */

/* Every other point goes in after those beside it, and so on, so each needs few flips. */
static void add_points(pavement *paved, const uint32_t *used, size_t count) {
    size_t stride = 1;
    while (2 * stride <= count)
        stride *= 2;
    for (uint32_t near = 0; stride > 0; stride /= 2)
        for (size_t i = stride - 1; i < count; i += 2 * stride) {
            trk_vec3 at = on_lattice(paved->lines.points[used[i]], paved->step);
            size_t fresh = paved->mesh.vertex_count;
            near = i >= stride ? paved->vertex_of[used[i - stride]] : near;
            near = paved->vertex_of[used[i]] = tm_triangulation_add(
                &paved->mesh,
                (grid_point){(int32_t)(at.x / paved->step), (int32_t)(at.y / paved->step)}, near);
            if (near == fresh)
                paved->positions[near] = at;
        }
}

static bool triangulate(pavement *paved) {
    const noding *lines = &paved->lines;
    const trk_allocator *allocator = lines->allocator;
    size_t most = lines->point_count + BOX_VERTICES, count = 0;
    if (!RESERVE(allocator, paved->vertex_of, paved->vertex_of_capacity, most) ||
        !RESERVE(allocator, paved->positions, paved->position_capacity, most) ||
        !RESERVE(allocator, paved->order, paved->order_capacity, 2 * most) ||
        !RESERVE(allocator, paved->region_of, paved->region_of_capacity, 2 * most) ||
        !RESERVE(allocator, paved->is_traced, paved->traced_capacity, 6 * most) ||
        !RESERVE(allocator, paved->constraints, paved->constraint_capacity,
                 lines->segment_count + lines->split_count))
        return false;
    memset(paved->vertex_of, 0xff, most * sizeof *paved->vertex_of);
    list_constraints(paved);
    choose_inner_points(paved);
    double reach = 0;
    for (uint32_t i = 0; i < lines->point_count; i++) {
        if (paved->vertex_of[i] == UNUSED)
            continue;
        paved->order[count++] = i;
        reach = greater(reach, greater(fabs(lines->points[i].x), fabs(lines->points[i].y)));
    }
    if (!tm_triangulation_start(&paved->mesh, allocator, count, (int32_t)(reach / paved->step) + 1))
        return false;
    add_points(paved, paved->order, count);
    for (const segment *own = paved->constraints;
         own < paved->constraints + paved->constraint_count; own++)
        tm_triangulation_constrain(&paved->mesh, paved->vertex_of[own->from],
                                   paved->vertex_of[own->to], own->line);
    return true;
}

/* ---- Regions --------------------------------------------------------------------------------- */

/* What a flood finds out about a region. */
typedef struct survey {
    double area, perimeter;
    double largest_area;
    uint32_t largest; /* triangle */
    uint32_t beside;  /* a deck whose outline it lies along */
    uint32_t corner;  /* the deck of a rounded corner that it lies within, or UNPAVED */
    bool is_outside;  /* it reaches the box */
} survey;

static trk_vec3 start_of(const pavement *paved, uint32_t edge) {
    return paved->positions[paved->mesh.edges[edge].from];
}

static void survey_constraint(const pavement *paved, uint32_t edge, survey *found) {
    const outline_edge *source = &paved->sources[paved->mesh.edges[edge].label];
    trk_vec3 way = v3_sub(start_of(paved, next_edge(edge)), start_of(paved, edge));
    found->perimeter += sqrt(plan_dot(way, way));
    found->beside = source->deck;
    if (source->kind == EDGE_CORNER &&
        plan_dot(way, v3_sub(source->ends[1].point, source->ends[0].point)) > 0)
        found->corner = source->deck;
}

static survey flood(pavement *paved, region *made) {
    const half_edge *edges = paved->mesh.edges;
    const grid_point *points = paved->mesh.vertices;
    survey found = {.corner = UNPAVED};
    for (uint32_t at = made->first; at < made->end; at++) {
        uint32_t first = 3 * paved->order[at];
        double area = (double)grid_turn(points[edges[first].from], points[edges[first + 1].from],
                                        points[edges[first + 2].from]);
        found.area += area * paved->step * paved->step / 2;
        found.largest = area > found.largest_area ? first : found.largest;
        found.largest_area = greater(area, found.largest_area);
        for (uint32_t edge = first; edge < first + 3; edge++) {
            found.is_outside |= edges[edge].from < BOX_VERTICES;
            if (edges[edge].label != NO_LABEL) {
                survey_constraint(paved, edge, &found);
            } else if (edges[edge].twin != NO_EDGE &&
                       paved->region_of[edges[edge].twin / 3] == UNUSED) {
                paved->region_of[edges[edge].twin / 3] = (uint32_t)paved->region_count;
                paved->order[made->end++] = edges[edge].twin / 3;
            }
        }
    }
    return found;
}

/* A hole is paved too if it is narrower than the roadsides that would go round it. */
static void choose_deck(const pavement *paved, const survey *found, region *made) {
    trk_vec3 middle =
        v3_lerp(v3_lerp(start_of(paved, found->largest), start_of(paved, found->largest + 1), 0.5),
                start_of(paved, found->largest + 2), 1.0 / 3);
    for (uint32_t i = 0; i < paved->deck_count; i++) {
        deck_place at = tm_deck_locate(&paved->decks[i], middle, 0);
        if (at.outside <= 0) {
            made->deck = i;
            made->face = tm_deck_face(&paved->decks[i], &at, middle);
            return;
        }
    }
    const cross_section *section = &paved->decks[found->beside].section;
    double least_width = greater(roadside_width(section, LEFT), roadside_width(section, RIGHT)) +
                         2 * section->max_error;
    made->is_added = true;
    made->deck = found->corner != UNPAVED                           ? found->corner
                 : 2 * found->area < least_width * found->perimeter ? found->beside
                                                                    : UNPAVED;
}

static bool find_regions(pavement *paved) {
    uint32_t count = (uint32_t)(paved->mesh.edge_count / 3), listed = 0;
    memset(paved->region_of, 0xff, count * sizeof *paved->region_of);
    paved->region_count = 0;
    for (uint32_t seed = 0; seed < count; seed++) {
        if (paved->region_of[seed] != UNUSED)
            continue;
        if (!RESERVE(paved->lines.allocator, paved->regions, paved->region_capacity,
                     paved->region_count + 1))
            return false;
        region made = {.first = listed, .end = listed + 1, .deck = UNPAVED};
        paved->order[listed] = seed;
        paved->region_of[seed] = (uint32_t)paved->region_count;
        survey found = flood(paved, &made);
        if (!found.is_outside)
            choose_deck(paved, &found, &made);
        paved->regions[paved->region_count++] = made;
        listed = made.end;
    }
    return true;
}

/* ---- The boundary ---------------------------------------------------------------------------- */

static bool is_boundary(const pavement *paved, uint32_t edge) {
    return paved->mesh.edges[edge].label != NO_LABEL && region_at(paved, edge)->deck != UNPAVED &&
           region_at(paved, paved->mesh.edges[edge].twin)->deck == UNPAVED;
}

static outline_edge boundary_edge(const pavement *paved, uint32_t edge) {
    const outline_edge *source = &paved->sources[paved->mesh.edges[edge].label];
    const station *a = &source->ends[0], *b = &source->ends[1];
    outline_edge made = {.deck = source->deck, .line = source->line, .kind = source->kind};
    for (int i = 0; i < 2; i++) {
        made.vertices[i] = paved->mesh.edges[i ? next_edge(edge) : edge].from;
        trk_vec3 point = made.ends[i].point = paved->positions[made.vertices[i]];
        if (!has_roadside(source))
            continue;
        made.ends[i] = station_between(a, b, clamp(plan_share(a->point, b->point, point), 0, 1));
        made.ends[i].point = point;
        made.absent = source->absent;
        made.side = source->side;
    }
    return made;
}

static bool trace_boundary(pavement *paved) {
    const trk_allocator *allocator = paved->lines.allocator;
    memset(paved->is_traced, 0, paved->mesh.edge_count * sizeof *paved->is_traced);
    paved->boundary_count = paved->ring_count = 0;
    for (uint32_t first = 0; first < paved->mesh.edge_count; first++) {
        if (!is_boundary(paved, first) || paved->is_traced[first])
            continue;
        for (uint32_t edge = first; !paved->is_traced[edge];) {
            if (!RESERVE(allocator, paved->boundary, paved->boundary_capacity,
                         paved->boundary_count + 1))
                return false;
            paved->is_traced[edge] = true;
            paved->boundary[paved->boundary_count++] = boundary_edge(paved, edge);
            for (edge = next_edge(edge); !is_boundary(paved, edge);)
                edge = next_edge(paved->mesh.edges[edge].twin);
        }
        if (!RESERVE(allocator, paved->ring_ends, paved->ring_capacity, paved->ring_count + 1))
            return false;
        paved->ring_ends[paved->ring_count++] = paved->boundary_count;
    }
    return true;
}

bool tm_pave(pavement *paved, trk_error *error) {
    noding *lines = &paved->lines;
    lines->point_count = paved->given_points;
    if (tm_node(lines, SNAP_STEPS * paved->step, MAX_SPLITS) && triangulate(paved) &&
        find_regions(paved) && trace_boundary(paved))
        return true;
    return lines->split_count > MAX_SPLITS
               ? FAIL(error, TRK_ERROR_LIMIT,
                      "the edges of the roads in one junction cross more than %d times", MAX_SPLITS)
               : fail_memory(error);
}

void tm_pavement_free(pavement *paved) {
    const trk_allocator *allocator = paved->lines.allocator;
    void *arrays[] = {paved->sources,   paved->constraints, paved->vertex_of, paved->positions,
                      paved->region_of, paved->order,       paved->is_traced, paved->regions,
                      paved->boundary,  paved->ring_ends};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        tm_release(allocator, arrays[i]);
    tm_triangulation_free(&paved->mesh, allocator);
    tm_noding_free(&paved->lines);
}
