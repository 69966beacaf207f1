#include "track/surface/junction.h"

#include "base/fail.h"
#include "base/sort.h"
#include "track/surface/meshed.h"
#include "track/surface/solid.h"

#define MARGIN_WIDTHS 0.25
#define EXACT_STEPS 0x1p24 /* that a float holds */

double tm_junction_margin(const surface *all, const road *on) {
    return MARGIN_WIDTHS * on->width + MAX_CORNER_RADII * all->junction_radius;
}

static bool is_end(const road *on, interval along, int end) {
    return !on->closed && (end ? along.to == (double)on->quad_count : along.from == 0);
}

/* The later gives way: a road that ends here to one that goes on, an open road to a loop, and then
 * the later path, or the later pass, to the earlier. */
static uint32_t rank_of(const trk_meshed *meshed, const road_range *range) {
    const road *on = &meshed->surface.roads[range->road];
    uint32_t kind = is_end(on, range->along, 0) || is_end(on, range->along, 1) ? 2 : !on->closed;
    return kind * TRK_MAX_PATHS + (uint32_t)meshed->paths[range->road].index;
}

static int by_rank(const void *first, const void *second) {
    const road_range *a = first, *b = second;
    return a->group != b->group ? order_of(a->group, b->group)
                                : order_of(a->along.from, b->along.from);
}

/* Chooses the origin and the lattice, and returns whether all of it is at one height. */
static bool survey(junction *own, const surface *all) {
    box3 bounds = EMPTY_BOX3;
    own->step = INFINITY;
    for (piece *part = own->pieces; part < own->pieces + own->piece_count; part++) {
        edge_reader reader = {.on = &all->roads[part->road]};
        own->step = lesser(own->step, reader.on->step);
        for (int64_t quad = (int64_t)part->along.from; (double)quad < part->along.to; quad++) {
            trk_vec3 corners[4];
            read_quad(&reader, quad, corners);
            double from = greater(part->along.from - (double)quad, 0);
            if (box_is_empty(bounds))
                own->origin =
                    v3_add(corners[0],
                           on_lattice(v3_scale(v3_sub(corners[3], corners[0]), from), own->step));
            for (int i = 0; i < 4; i++)
                bounds = box_with(bounds, corners[i]);
        }
    }
    while (v3_distance(bounds.min, bounds.max) > EXACT_STEPS * own->step)
        own->step *= 2;
    return bounds.min.z == bounds.max.z;
}

static double area_of_rows(const deck *on) {
    double area = 0;
    for (const piece_row *row = on->own->rows; row + 1 < on->own->rows + on->own->row_count; row++)
        area += v3_length(quad_normal((trk_vec3[]){row->edge[LEFT], row->edge[RIGHT],
                                                   row[1].edge[RIGHT], row[1].edge[LEFT]}));
    return area / 2;
}

/* Finds a piece's box and its area, and the boxes by which its deck is picked. */
static bool measure_piece(piece *own, const trk_allocator *allocator) {
    const triangle_mesh *mesh = &own->mesh;
    own->bounds = tm_vertex_bounds(mesh->vertices, mesh->vertex_count);
    if (!runs_start(&own->deck_boxes, allocator, own->deck_index_count / 3))
        return false;
    for (size_t i = 0; i < own->deck_index_count / 3; i++) {
        trk_vec3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = position_of(&mesh->vertices[mesh->indices[3 * i + k]]);
        runs_include(&own->deck_boxes, i, box_of_triangle(corners));
        own->added_area +=
            v3_length(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]))) / 2;
    }
    runs_finish(&own->deck_boxes);
    return true;
}

static bool keep_corners(junction *own, const pavement *paved) {
    for (const outline_edge *edge = paved->boundary; edge < paved->boundary + paved->boundary_count;
         edge++) {
        piece *part = &own->pieces[edge->deck];
        if (edge->kind != EDGE_CORNER)
            continue;
        if (!RESERVE(paved->lines.allocator, part->corners, part->corner_capacity,
                     part->corner_count + 1))
            return false;
        part->corners[part->corner_count++] =
            (corner_edge){{edge->ends[0].point, edge->ends[1].point},
                          {edge->ends[0].out, edge->ends[1].out},
                          edge->absent,
                          edge->side};
    }
    return true;
}

static bool build(junction *own, trk_meshed *meshed, deck *decks, pavement *paved,
                  trk_error *error) {
    const surface *all = &meshed->surface;
    bool is_level = survey(own, all);
    for (size_t i = 0; i < own->piece_count; i++) {
        const road *on = &all->roads[own->pieces[i].road];
        if (!tm_deck_read(&decks[i], &own->pieces[i], meshed, is_level))
            return fail_memory(error);
        own->pieces[i].added_area = -area_of_rows(&decks[i]);
        tm_deck_fit(decks, i + 1, is_level ? 0 : on->width + tm_junction_margin(all, on));
    }
    if (!tm_pavement_start(paved, decks, own->piece_count, own->step))
        return fail_memory(error);
    uint32_t line_count = paved->line_count;
    if (!tm_pave(paved, error) ||
        !(tm_round_corners(paved, all->junction_radius) || fail_memory(error)) ||
        (paved->line_count > line_count && !tm_pave(paved, error)))
        return false;
    bool done = tm_make_solid(paved) && keep_corners(own, paved);
    for (size_t i = 0; done && i < own->piece_count; i++) {
        piece *part = &own->pieces[i];
        done = measure_piece(part, &meshed->allocator);
        own->bytes += sizeof *part + tm_triangles_bytes(&part->mesh) +
                      part->deck_boxes.capacity * sizeof(box3) +
                      part->corner_capacity * sizeof(corner_edge) +
                      part->row_count *
                          (sizeof(piece_row) + decks[i].section.column_count * sizeof(trk_vertex));
    }
    return done || fail_memory(error);
}

junction *tm_junction_create(trk_meshed *meshed, road_range *ranges, size_t count, pavement *paved,
                             trk_error *error) {
    const trk_allocator *allocator = &meshed->allocator;
    for (size_t i = 0; i < count; i++)
        ranges[i].group = rank_of(meshed, &ranges[i]);
    qsort(ranges, count, sizeof *ranges, by_rank);
    junction *own = tm_allocate_zeroed(allocator, 1, sizeof *own + count * sizeof *own->pieces);
    deck *decks = own ? tm_allocate(allocator, count, sizeof *decks) : NULL;
    for (size_t i = 0; decks && i < count; i++) {
        const road *on = &meshed->surface.roads[ranges[i].road];
        decks[i].runs = NULL;
        own->pieces[own->piece_count++] =
            (piece){.junction = own,
                    .road = on->id,
                    .along = ranges[i].along,
                    .is_end = {is_end(on, ranges[i].along, 0), is_end(on, ranges[i].along, 1)},
                    .mesh.allocator = allocator};
    }
    bool done = decks ? build(own, meshed, decks, paved, error) : fail_memory(error);
    for (size_t i = 0; decks && i < count; i++)
        tm_release(allocator, decks[i].runs);
    tm_release(allocator, decks);
    if (done)
        return own;
    tm_junction_destroy(own, allocator);
    return NULL;
}

void tm_junction_destroy(junction *own, const trk_allocator *allocator) {
    for (size_t i = 0; own && i < own->piece_count; i++) {
        tm_release(allocator, own->pieces[i].rows);
        tm_release(allocator, own->pieces[i].corners);
        tm_release(allocator, own->pieces[i].row_vertices);
        tm_release(allocator, own->pieces[i].deck_boxes.nodes);
        tm_triangles_free(&own->pieces[i].mesh);
    }
    tm_release(allocator, own);
}

box3 tm_junction_bounds(const junction *own) {
    box3 bounds = EMPTY_BOX3;
    for (size_t i = 0; i < own->piece_count; i++)
        bounds = box_union(bounds, own->pieces[i].bounds);
    return box_moved(bounds, own->origin);
}
