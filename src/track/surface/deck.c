#include "track/surface/deck.h"

#include "geom/plan.h"
#include "track/surface/meshed.h"
#include "track/surface/patch.h"

/* In typical widths. */
#define ROW_STEP 0.5
#define SLOPE_BASE 0.125 /* the least distance over which the slope of a lift is measured */
#define BLEND 0.05       /* how far past its edge a deck's weight has fallen to a sixteenth */

#define RUN_COSINE 0.7

enum { RUN_ROWS = 64, MAX_ROWS_IN_QUAD = 4096 };

/* ---- Reading --------------------------------------------------------------------------------- */

typedef struct row_reader {
    deck *made;
    const trk_allocator *allocator;
    size_t row_capacity, vertex_capacity;
    trk_vec3 shift; /* from the chunk's origin to the junction's, */
    double v;       /* and from its v to the piece's */
} row_reader;

static bool add_row(row_reader *reader, const trk_vertex *near, double share, piece_row row) {
    piece *own = reader->made->own;
    const cross_section *section = &reader->made->section;
    size_t columns = section->column_count;
    if (!RESERVE(reader->allocator, own->rows, reader->row_capacity, own->row_count + 1) ||
        !RESERVE(reader->allocator, own->row_vertices, reader->vertex_capacity,
                 reader->row_capacity * columns))
        return false;
    trk_vertex *vertices = own->row_vertices + own->row_count * columns;
    tm_row_between(section, share < 1 ? near : near + columns, share < 1 ? share : 0, vertices);
    reader->v = own->row_count == 0 ? -vertices->v : reader->v;
    for (size_t i = 0; i < columns; i++)
        vertices[i] = vertex_moved(vertices[i], reader->shift, reader->v);
    row.v = vertices->v;
    own->rows[own->row_count++] = row;
    return true;
}

static bool read_rows(deck *made, trk_meshed *meshed, double row_step) {
    piece *own = made->own;
    road *on = &meshed->surface.roads[own->road];
    row_reader reader = {.made = made, .allocator = &meshed->allocator};
    edge_reader edges = {.on = on};
    size_t columns = made->section.column_count;
    const trk_vertex *vertices = NULL;
    for (int64_t number = (int64_t)own->along.from; (double)number < own->along.to; number++) {
        uint32_t quad = seek_quad(&edges, number), absent;
        if (!vertices || quad == 0) {
            vertices = tm_chunk_vertices(meshed, on, edges.edges.id);
            reader.shift = v3_sub(edges.edges.origin, own->junction->origin);
        }
        if (!vertices)
            return false;
        tm_absent_in_quads(meshed, on, edges.edges.id, quad, 1, &absent);
        const trk_vertex *near = vertices + quad * columns;
        double start = (double)number - own->along.from, from = greater(-start, 0);
        double to = lesser(own->along.to - (double)number, 1);
        trk_vec3 corners[4];
        read_quad(&edges, number, corners);
        int steps =
            (int)clamp(ceil((to - from) * quad_length(corners) / row_step), 1, MAX_ROWS_IN_QUAD);
        for (int i = 0; i < steps + ((double)number + 1 >= own->along.to); i++) {
            double share = i < steps ? from + (to - from) * i / steps : to;
            if (!add_row(&reader, near, share,
                         (piece_row){.position = start + share, .absent = absent}))
                return false;
        }
        reader.v += quad + 1 == edges.edges.quad_count ? near[columns].v : 0;
    }
    return true;
}

static void describe_row(const deck *on, size_t index) {
    const trk_vertex *left = deck_row(on, index) + on->section.edge[LEFT];
    const trk_vertex *right = deck_row(on, index) + on->section.edge[RIGHT];
    piece_row *row = &on->own->rows[index];
    row->edge[LEFT] = position_of(left);
    row->edge[RIGHT] = position_of(right);
    row->up = v3_unit(v3_add(normal_of(left), normal_of(right)));
}

static trk_vec3 across_row(const piece_row *row) {
    return v3_sub(row->edge[RIGHT], row->edge[LEFT]);
}

static bool list_runs(deck *made, const trk_allocator *allocator) {
    const piece_row *rows = made->own->rows;
    size_t capacity = 0, count = made->own->row_count;
    for (size_t first = 0, last; first + 1 < count; first = last) {
        trk_vec3 across = v3_unit(across_row(&rows[first]));
        box3 bounds = EMPTY_BOX3;
        last = first + 1;
        while (last + 1 < count && last - first < RUN_ROWS &&
               v3_dot(across, v3_unit(across_row(&rows[last + 1]))) > RUN_COSINE)
            last++;
        for (size_t i = first; i <= last; i++)
            bounds = box_with(box_with(bounds, rows[i].edge[LEFT]), rows[i].edge[RIGHT]);
        if (!RESERVE(allocator, made->runs, capacity, made->run_count + 1))
            return false;
        made->runs[made->run_count++] = (row_run){first, last, bounds};
    }
    return true;
}

bool tm_deck_read(deck *made, piece *own, trk_meshed *meshed, bool is_level) {
    made->own = own;
    made->runs = NULL;
    made->run_count = 0;
    tm_cross_section_read(&made->section, meshed->surface.roads[own->road].mesh);
    if (!read_rows(made, meshed, is_level ? INFINITY : ROW_STEP * made->section.width))
        return false;
    for (size_t i = 0; i < own->row_count; i++)
        describe_row(made, i);
    return list_runs(made, &meshed->allocator);
}

/* ---- Locating -------------------------------------------------------------------------------- */

/* How far a point is ahead of a row. One of no width is taken to be square to the run. */
static double ahead_of(const piece_row *rows, const row_run *run, size_t index, trk_vec3 point) {
    trk_vec3 across = across_row(&rows[index]), from = v3_sub(point, rows[index].edge[LEFT]);
    if (across.x == 0 && across.y == 0)
        across = across_row(&rows[index == run->first ? run->last : run->first]);
    return (across.x * from.y - across.y * from.x) / sqrt(plan_dot(across, across) + 1e-300);
}

static deck_place locate_in_run(const piece *own, const row_run *run, trk_vec3 point) {
    const piece_row *rows = own->rows;
    size_t low = run->first;
    for (size_t high = run->last; high - low > 1;) {
        size_t middle = (low + high) / 2;
        bool is_ahead = plan_turn(rows[middle].edge[LEFT], rows[middle].edge[RIGHT], point) >= 0;
        low = is_ahead ? middle : low;
        high = is_ahead ? high : middle;
    }
    double past_near = ahead_of(rows, run, low, point),
           past_far = ahead_of(rows, run, low + 1, point);
    deck_place at = {.row = low, .beyond = past_near < 0 ? past_near : greater(past_far, 0)};
    at.along = past_near <= 0 ? 0 : past_far >= 0 ? 1 : past_near / (past_near - past_far);
    trk_vec3 left = v3_lerp(rows[low].edge[LEFT], rows[low + 1].edge[LEFT], at.along);
    trk_vec3 right = v3_lerp(rows[low].edge[RIGHT], rows[low + 1].edge[RIGHT], at.along);
    double width = plan_distance(left, right);
    at.across = plan_share(left, right, point);
    at.outside =
        width > 0 ? greater(-at.across, at.across - 1) * width : plan_distance(left, point);
    if (low == 0 || past_near < 0)
        at.outside = greater(at.outside, -past_near);
    if (low + 2 == own->row_count || past_far > 0)
        at.outside = greater(at.outside, past_far);
    return at;
}

deck_place tm_deck_locate(const deck *on, trk_vec3 point, double reach) {
    deck_place best = {.outside = INFINITY};
    for (const row_run *run = on->runs; run < on->runs + on->run_count; run++) {
        box3 near = box_grown((box3){point, point}, clamp(best.outside, 0, reach), 0);
        if (!boxes_touch_in_plan(&near, &run->bounds))
            continue;
        deck_place at = locate_in_run(on->own, run, point);
        best = at.outside < best.outside && at.outside <= reach ? at : best;
    }
    return best;
}

static trk_vec3 column_at(const deck *on, const deck_place *at, uint8_t column) {
    return v3_lerp(position_of(deck_row(on, at->row) + column),
                   position_of(deck_row(on, at->row + 1) + column), at->along);
}

static double share_of_face(const deck *on, const deck_place *at, const face *own, trk_vec3 point) {
    return on->section.deck.count == 1
               ? at->across
               : plan_share(column_at(on, at, own->left), column_at(on, at, own->right), point);
}

uint32_t tm_deck_face(const deck *on, const deck_place *at, trk_vec3 point) {
    const face_list *faces = &on->section.deck;
    uint32_t number = 0;
    while (number + 1 < faces->count && share_of_face(on, at, &faces->items[number], point) > 1)
        number++;
    return number;
}

trk_vertex tm_deck_vertex(const deck *on, const deck_place *at, uint32_t face_number,
                          trk_vec3 point) {
    const face *own = &on->section.deck.items[face_number];
    const trk_vertex *near = deck_row(on, at->row), *far = deck_row(on, at->row + 1);
    double share = share_of_face(on, at, own, point), within = clamp(share, 0, 1);
    trk_vec3 normal = v3_lerp(
        v3_lerp(normal_of(near + own->left), normal_of(near + own->right), within),
        v3_lerp(normal_of(far + own->left), normal_of(far + own->right), within), at->along);
    return vertex_at(point, normal,
                     near[own->left].u + within * (near[own->right].u - near[own->left].u),
                     near->v + at->along * (far->v - near->v) + at->beyond);
}

static double height_at(const deck *on, const deck_place *at, trk_vec3 point) {
    const face *own = &on->section.deck.items[tm_deck_face(on, at, point)];
    trk_vec3 foot = v3_lerp(column_at(on, at, own->left), column_at(on, at, own->right),
                            share_of_face(on, at, own, point));
    trk_vec3 up = on->own->rows[at->row + (at->along > 0.5)].up;
    return foot.z - plan_dot(up, v3_sub(point, foot)) / greater(up.z, 0.1);
}

double tm_decks_height(const deck *decks, size_t count, trk_vec3 point, double reach) {
    double sum = 0, weights = 0;
    for (const deck *on = decks; on < decks + count; on++) {
        deck_place at = tm_deck_locate(on, point, reach);
        if (at.outside == INFINITY)
            continue;
        double distance = greater(at.outside, 0) + BLEND * on->section.width;
        double weight = 1 / (distance * distance * distance * distance);
        sum += weight * height_at(on, &at, point);
        weights += weight;
    }
    return weights > 0 ? sum / weights : NAN;
}

/* ---- Fitting --------------------------------------------------------------------------------- */

/* Where a row is out of reach of the other decks, its lift runs evenly between those that are not,
 * or stays as it was. */
static void fill_lifts(const deck *on) {
    piece_row *rows = on->own->rows;
    size_t count = on->own->row_count;
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && isnan(rows[end].raised.height[LEFT] + rows[end].raised.height[RIGHT]))
            end++;
        size_t before = first ? first - 1 : end, after = end < count ? end : before;
        for (size_t i = first; i < end; i++) {
            double length = before < count ? deck_v(on, after) - deck_v(on, before) : 0;
            double share = length > 0 ? (deck_v(on, i) - deck_v(on, before)) / length : 0;
            for (int side = 0; side < 2; side++)
                rows[i].raised.height[side] = before < count
                                                  ? (1 - share) * rows[before].raised.height[side] +
                                                        share * rows[after].raised.height[side]
                                                  : 0;
        }
    }
}

static void measure_slopes(const deck *on) {
    piece_row *rows = on->own->rows;
    double base = SLOPE_BASE * on->section.width;
    for (size_t i = 0, before = 0, after = 0, count = on->own->row_count; i < count; i++) {
        while (before + 1 < i && deck_v(on, i) - deck_v(on, before + 1) >= base)
            before++;
        while (after + 1 < count && deck_v(on, after) - deck_v(on, i) < base)
            after++;
        double length = greater(deck_v(on, after) - deck_v(on, before), base);
        for (int side = 0; side < 2; side++)
            rows[i].raised.slope[side] =
                (rows[after].raised.height[side] - rows[before].raised.height[side]) / length;
    }
}

static void raise_rows(deck *on, const deck *others, size_t other_count, double reach) {
    piece *own = on->own;
    for (piece_row *row = own->rows; row < own->rows + own->row_count; row++)
        for (int side = 0; side < 2; side++)
            row->raised.height[side] =
                tm_decks_height(others, other_count, row->edge[side],
                                reach + plan_distance(row->edge[LEFT], row->edge[RIGHT])) -
                row->edge[side].z;
    fill_lifts(on);
    measure_slopes(on);
    for (size_t i = 0; i < own->row_count; i++) {
        tm_lift_row(&on->section, own->row_vertices + i * on->section.column_count,
                    &own->rows[i].raised);
        describe_row(on, i);
    }
}

void tm_deck_fit(deck *decks, size_t count, double reach) {
    deck *on = &decks[count - 1];
    if (count > 1 && reach > 0)
        raise_rows(on, decks, count - 1, reach);
    double crease = 0;
    for (const piece_row *row = on->own->rows; row + 1 < on->own->rows + on->own->row_count;
         row++) {
        const trk_vec3 ways[3] = {v3_sub(row[1].edge[LEFT], row->edge[LEFT]),
                                  v3_sub(row[1].edge[RIGHT], row->edge[RIGHT]), across_row(row)};
        float floats[3][3];
        for (int i = 0; i < 3; i++)
            v3_to_floats(ways[i], floats[i]);
        crease = greater(crease,
                         crease_of_quad(floats[0], floats[1], floats[2], (float)on->section.step));
    }
    /* A deck of one face gets a line down its middle, where its dashes are. */
    uint32_t strips = tm_strip_count(&on->section, crease);
    on->own->strips = strips + (on->section.deck.count == 1 && strips % 2);
}
