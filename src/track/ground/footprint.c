#include "track/ground/footprint.h"

#include "base/fail.h"
#include "geom/plan.h"
#include "track/surface/height.h"
#include "track/surface/meshed.h"
#include "track/surface/patch.h"

#define GENTLE_SLOPE                                                                               \
    0.35 /* the land may hide a roadside's face that is steeper, like a slab's side */

enum { LARGE_TRACK_ROWS = 300000, ROWS_PER_JUNCTION = 50 };
enum { MOST_SKIPPED_ROWS = 24 }; /* in a run; thinning takes this many tests for each row */

/* ---- The feet of a profile ------------------------------------------------------------------- */

/* Each foot is a column's vertex, moved along the deck's normal. */
typedef struct stance {
    uint32_t absent;
    uint8_t columns[2];
    double shifts[2];
    double depth; /* of the profile, below the feet */
    double dish;  /* of the deck, below its edges */
} stance;

static double foot_height(const cross_section *section, const stance *own, int side) {
    return section->up[own->columns[side]] + own->shifts[side];
}

static bool stays_in_sight(const cross_section *section, const face *own) {
    double across = section->across[own->left] - section->across[own->right];
    return own->kind == FACE_DECK ||
           (own->kind != FACE_MIDDLE &&
            fabs(section->up[own->left] - section->up[own->right]) < GENTLE_SLOPE * across);
}

/* The outermost column, and of those the highest. */
static uint8_t outermost(const cross_section *section, const face_list *faces, int side,
                         bool in_sight) {
    uint8_t best = section->deck.count ? section->edge[side] : 0;
    for (const face *own = faces->items; own < faces->items + faces->count; own++)
        for (int end = 0; end < 2 && (!in_sight || stays_in_sight(section, own)); end++) {
            uint8_t column = end ? own->right : own->left;
            double further = (section->across[column] - section->across[best]) * (1 - 2 * side);
            if (further > 0 || (further == 0 && section->up[column] > section->up[best]))
                best = column;
        }
    return best;
}

/* How far the lowest point that stays in sight is below the line between the feet. */
static double sag_of(const cross_section *section, const face_list *faces, const stance *own) {
    const double *across = section->across;
    double left = across[own->columns[LEFT]], width = left - across[own->columns[RIGHT]], sag = 0;
    double start = foot_height(section, own, LEFT), rise = foot_height(section, own, RIGHT) - start;
    for (const face *top = faces->items; top < faces->items + faces->count; top++)
        for (int end = 0; end < 2 && stays_in_sight(section, top); end++) {
            uint8_t column = end ? top->right : top->left;
            sag =
                greater(sag, start + rise * (left - across[column]) / width - section->up[column]);
        }
    return sag;
}

static stance stance_of(const cross_section *section, uint32_t absent) {
    stance own = {.absent = absent};
    face_list faces;
    tm_list_faces(section, section->deck.count ? absent : 0, &faces);
    for (int side = 0; side < 2; side++) {
        own.columns[side] = outermost(section, &faces, side, false);
        if (section->deck.count)
            own.shifts[side] =
                lesser(height_of(section, side, outermost(section, &faces, side, true)), 0) -
                height_of(section, side, own.columns[side]);
    }
    double sag = section->deck.count ? sag_of(section, &faces, &own) : 0;
    own.shifts[LEFT] -= sag;
    own.shifts[RIGHT] -= sag;
    double middle = (foot_height(section, &own, LEFT) + foot_height(section, &own, RIGHT)) / 2;
    for (uint32_t i = 0; i < section->column_count; i++)
        own.depth = greater(own.depth, middle - section->up[i]);
    if (section->deck.count)
        own.dish = sag_of(section, &section->deck,
                          &(stance){.columns = {section->edge[LEFT], section->edge[RIGHT]}});
    return own;
}

/* ---- A path's own rows ----------------------------------------------------------------------- */

/* Starts as zeros, but for the first two fields. Its memory serves one path after another. */
typedef struct footprint_maker {
    const trk_meshed *meshed;
    trk_footprint *made;

    swath like; /* the path's own */
    cross_section section;
    stance feet;
    const trk_knot *knots;
    trk_vertex *vertices; /* of a chunk */
    swath_row *plain;     /* a row for each section of the mesh */
    trk_vec3 (*edges)[2]; /* and its deck's edges */
    size_t plain_count, vertex_capacity, plain_capacity, edge_capacity;
} footprint_maker;

static const stance *stance_without(footprint_maker *job, uint32_t absent) {
    if ((absent & job->section.parts) != job->feet.absent)
        job->feet = stance_of(&job->section, absent & job->section.parts);
    return &job->feet;
}

/* A row between two quads has the parts of both. */
static void read_row(footprint_maker *job, const trk_chunk *chunk, size_t index, uint32_t absent) {
    const cross_section *section = &job->section;
    const trk_vertex *vertices = job->vertices + index * section->column_count;
    const stance *own = stance_without(job, absent);
    swath_row *row = &job->plain[job->plain_count];
    *row = (swath_row){.s = chunk->s + vertices->v, .swath = (uint32_t)job->made->swath_count};
    for (int side = 0; side < 2; side++) {
        const trk_vertex *edge = &vertices[section->deck.count ? section->edge[side] : 0];
        trk_vec3 column = v3_add(chunk->origin, position_of(&vertices[own->columns[side]]));
        row->feet[side] = v3_add_scaled(column, normal_of(edge), own->shifts[side]);
        job->edges[job->plain_count][side] = v3_add(chunk->origin, position_of(edge));
    }
    job->plain_count++;
}

static bool read_rows(footprint_maker *job, const trk_mesh *mesh) {
    const trk_allocator *allocator = &job->meshed->allocator;
    trk_mesh_info info = trk_mesh_describe(mesh);
    size_t room = info.section_count + 1;
    if (!RESERVE(allocator, job->vertices, job->vertex_capacity, info.slot_vertices) ||
        !RESERVE(allocator, job->plain, job->plain_capacity, room) ||
        !RESERVE(allocator, job->edges, job->edge_capacity, room))
        return false;
    job->plain_count = 0;
    uint32_t before = 0, spans[MAX_CHUNK_QUADS];
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(mesh, id, &chunk); id = chunk.next) {
        trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, job->vertices);
        tm_spans_of_quads(mesh, id, 0, chunk.section_count - 1, spans);
        for (size_t i = 0; i + 1 < chunk.section_count; i++) {
            const trk_knot *knot = &job->knots[spans[i]];
            read_row(job, &chunk, i, before & knot->absent_parts);
            job->plain[job->plain_count - 1].is_raised = knot->flags & TRK_KNOT_RAISED;
            before = knot->absent_parts;
        }
        if (chunk.next == TRK_NO_CHUNK)
            read_row(job, &chunk, chunk.section_count - 1, 0);
    }
    return true;
}

double tm_twist_after(const swath_row *row) {
    trk_vec3 normal = normal_after(row);
    trk_vec3 twist = v3_sub(v3_sub(row[1].feet[RIGHT], row->feet[RIGHT]),
                            v3_sub(row[1].feet[LEFT], row->feet[LEFT]));
    return normal.z > WALL_NORMAL_Z * v3_length(normal) ? fabs(v3_dot(twist, normal)) / normal.z / 4
                                                        : INFINITY;
}

/* ---- Faces ----------------------------------------------------------------------------------- */

static bool add_face(trk_footprint *made, deck_face own, double clearance) {
    if (!RESERVE(&made->allocator, made->faces, made->face_capacity, made->face_count + 1))
        return false;
    for (size_t i = 0; i < own.count; i++)
        own.corners[i].z -= clearance;
    made->faces[made->face_count++] = own;
    return true;
}

/* Whether a row's edges lie between its feet. At a fold, each is cut back by itself. */
static bool is_straight(const footprint_maker *job, size_t row, trk_vec3 normal) {
    const trk_vec3 *feet = job->plain[row].feet, *edges = job->edges[row];
    trk_vec3 ahead = v3_unit(v3_cross(v3_sub(feet[LEFT], feet[RIGHT]), normal));
    double slack = slack_of(&job->like);
    for (int side = 0; side < 2; side++) {
        trk_vec3 off =
            v3_sub(edges[side], v3_lerp(feet[LEFT], feet[RIGHT],
                                        plan_share(feet[LEFT], feet[RIGHT], edges[side])));
        if (fabs(v3_dot(off, ahead)) > 4 * slack || off.z < -slack)
            return false;
    }
    return true;
}

static bool add_uneven_quads(footprint_maker *job, uint32_t id) {
    double slack = slack_of(&job->like);
    for (size_t quad = 0; job->section.deck.count && quad + 1 < job->plain_count; quad++) {
        const swath_row *row = &job->plain[quad];
        trk_vec3 normal = normal_after(row);
        if (tm_twist_after(row) <= slack && is_straight(job, quad, normal) &&
            is_straight(job, quad + 1, normal))
            continue;
        deck_face own = {.count = 4};
        double lifts[4];
        for (size_t i = 0; i < 4; i++) {
            own.corners[i] = job->edges[quad + i / 2][i % 3 != 0];
            lifts[i] = tm_lift_at(&job->meshed->surface, id, own.corners[i], row[i / 2].s);
        }
        /* Where a ramp ends within a long quad, the rest has all its sag and none of its lift. */
        bool is_long = tm_twist_after(row) > job->like.drop;
        for (size_t i = 0; i < 4; i++)
            own.corners[i].z += is_long ? lesser(lifts[i], lifts[3 - i]) : lifts[i];
        if (!add_face(job->made, own, 2 * slack + job->feet.dish))
            return false;
    }
    return true;
}

static bool add_paving(trk_footprint *made, const piece *on, double slack) {
    box3 bounds = on->deck_boxes.nodes[1];
    for (size_t first = 0; bounds.max.z - bounds.min.z > slack && first < on->deck_index_count;
         first += 3) {
        deck_face own = {.count = 3};
        for (size_t i = 0; i < 3; i++)
            own.corners[i] = v3_add(on->junction->origin,
                                    position_of(&on->mesh.vertices[on->mesh.indices[first + i]]));
        if (!add_face(made, own, 2 * slack))
            return false;
    }
    return true;
}

/* ---- Lifts ----------------------------------------------------------------------------------- */

static bool add_row(trk_footprint *made, swath_row row) {
    if (!RESERVE(&made->allocator, made->rows, made->row_capacity, made->row_count + 1))
        return false;
    made->rows[made->row_count++] = row;
    return true;
}

/* On a loop, the position may pass the end. `edges` gets the deck's. */
static swath_row plain_row_at(const footprint_maker *job, double position, trk_vec3 edges[2]) {
    double quads = (double)job->plain_count - 1, lap = position > quads;
    position -= lap * quads;
    size_t quad = (size_t)lesser(position, quads - 1);
    double share = position - (double)quad;
    swath_row row = row_between(&job->plain[quad], &job->plain[quad + 1], share);
    row.s += lap * job->plain[job->plain_count - 1].s;
    for (int side = 0; side < 2; side++)
        edges[side] = v3_lerp(job->edges[quad][side], job->edges[quad + 1][side], share);
    return row;
}

/* `own` is the lift within a piece; if it is NULL, `way` gives it. */
static bool add_lifted_row(footprint_maker *job, double position, const lift *own,
                           const approach *way) {
    trk_vec3 edges[2];
    swath_row row = plain_row_at(job, position, edges);
    lift by = own ? *own : tm_approach_lift(way, row.s);
    for (int side = 0; side < 2; side++)
        row.feet[side].z +=
            by.height[LEFT] + (by.height[RIGHT] - by.height[LEFT]) *
                                  plan_share(edges[LEFT], edges[RIGHT], row.feet[side]);
    return add_row(job->made, row);
}

/* A ramp cuts a twisted quad into shorter ones, which sag between its rows. */
static bool add_ramp_faces(footprint_maker *job, size_t first) {
    double slack = slack_of(&job->like);
    for (size_t quad = first; quad + 1 < job->made->row_count; quad++) {
        const swath_row *row = &job->made->rows[quad];
        double twist = tm_twist_after(row);
        deck_face own = {{row->feet[LEFT], row->feet[RIGHT], row[1].feet[RIGHT], row[1].feet[LEFT]},
                         4};
        if (twist > slack && !add_face(job->made, own, 2 * slack + (isinf(twist) ? 0 : twist)))
            return false;
    }
    return true;
}

static bool add_approach(footprint_maker *job, const road *on, size_t number) {
    approach way = tm_approach(on, number);
    size_t first = job->made->row_count;
    trk_vec3 edges[2];
    for (double from = way.along.from; from < way.along.to;) {
        double to = lesser(floor(from) + 1, way.along.to);
        double start = plain_row_at(job, from, edges).s, end = plain_row_at(job, to, edges).s;
        size_t steps = 1 + (size_t)(greater(end - start, 0) / tm_approach_step(&way, start, end));
        for (size_t i = 0; i < steps; i++)
            if (!add_lifted_row(job, from + (to - from) * (double)i / (double)steps, NULL, &way))
                return false;
        from = to;
    }
    bool done = add_lifted_row(job, way.along.to, NULL, &way) &&
                (way.ramps[0].length + way.ramps[1].length == 0 || add_ramp_faces(job, first));
    job->made->row_count -= done && number < on->piece_count; /* the piece starts with that row */
    return done;
}

/* A loop's swath starts at its first piece, so that no piece is split. */
static bool add_joined_rows(footprint_maker *job, const road *on) {
    for (size_t number = 0; number < on->piece_count; number++) {
        const piece *own = on->pieces[number];
        if ((number > 0 || !on->closed) && !add_approach(job, on, number))
            return false;
        size_t count = own->row_count - !own->is_end[1];
        for (const piece_row *row = own->rows; row < own->rows + count; row++)
            if (!add_lifted_row(job, own->along.from + row->position, &row->raised, NULL))
                return false;
    }
    return on->pieces[on->piece_count - 1]->is_end[1] || add_approach(job, on, on->piece_count);
}

/* ---- Swaths ---------------------------------------------------------------------------------- */

static bool can_skip_between(const swath_row *from, const swath_row *to, double slack) {
    for (const swath_row *row = from + 1; row < to; row++) {
        double share = (row->s - from->s) / greater(to->s - from->s, slack);
        for (int side = 0; side < 2; side++) {
            trk_vec3 off =
                v3_sub(v3_lerp(from->feet[side], to->feet[side], share), row->feet[side]);
            if (v3_dot(off, off) > slack * slack || row->is_raised != from->is_raised)
                return false;
        }
    }
    return tm_twist_after((swath_row[]){*from, *to}) <= slack;
}

/* Returns how many rows are left. */
static size_t thin_rows(swath_row *rows, size_t count, double slack) {
    size_t kept = 1;
    for (size_t from = 0, to; from + 1 < count; from = to) {
        for (to = from + 1; to + 1 < count && to - from <= MOST_SKIPPED_ROWS &&
                            can_skip_between(&rows[from], &rows[to + 1], slack);)
            to++;
        rows[kept++] = rows[to];
    }
    return kept;
}

/* Makes a swath of the rows from `first` on. */
static bool end_swath(trk_footprint *made, size_t first, swath own) {
    if (!RESERVE(&made->allocator, made->swaths, made->swath_capacity, made->swath_count + 1))
        return false;
    made->row_count =
        first + thin_rows(made->rows + first, made->row_count - first, slack_of(&own));
    own.length = made->rows[made->row_count - 1].s - made->rows[first].s;
    made->swaths[made->swath_count++] = own;
    return true;
}

/* ---- Junctions ------------------------------------------------------------------------------- */

static swath_row corner_row(footprint_maker *job, const piece *on, const corner_edge *edge,
                            int end) {
    const cross_section *section = &job->section;
    const stance *own = stance_without(job, edge->absent);
    uint8_t column = own->columns[edge->side];
    trk_vec3 point = v3_add(on->junction->origin, edge->points[end]);
    point.z += height_of(section, edge->side, column) + own->shifts[edge->side];
    return (swath_row){
        .feet = {v3_add_scaled(point, edge->outs[end], -job->like.drop),
                 v3_add_scaled(point, edge->outs[end], outside_of(section, edge->side, column))},
        .swath = (uint32_t)job->made->swath_count};
}

/* Edges that follow each other make one swath. */
static bool add_corners(footprint_maker *job, const piece *on) {
    trk_footprint *made = job->made;
    swath like = job->like;
    like.kind = SWATH_CORNER;
    like.closed = false;
    for (const corner_edge *edge = on->corners, *end = edge + on->corner_count; edge < end;) {
        size_t first = made->row_count;
        if (!add_row(made, corner_row(job, on, edge, 0)))
            return false;
        do {
            swath_row row = corner_row(job, on, edge, 1);
            row.s =
                made->rows[made->row_count - 1].s + v3_distance(edge->points[0], edge->points[1]);
            if (!add_row(made, row))
                return false;
        } while (++edge < end && plan_distance(edge->points[0], edge[-1].points[1]) == 0);
        if (!end_swath(made, first, like))
            return false;
    }
    return true;
}

/* ---- The whole ------------------------------------------------------------------------------- */

/* A very large track gets a deeper one, which lets more rows go. */
static double drop_of(const trk_meshed *meshed, double width) {
    bool is_large = meshed->totals.sections + ROWS_PER_JUNCTION * meshed->surface.junction_count >
                    LARGE_TRACK_ROWS;
    return is_large ? lesser(0.03 * width, 0.12) : lesser(0.006 * width, 0.08);
}

static bool add_path(footprint_maker *job, size_t index) {
    const trk_meshed *meshed = job->meshed;
    const trk_mesh *mesh = trk_meshed_mesh(meshed, index);
    if (trk_mesh_describe(mesh).first_chunk == TRK_NO_CHUNK)
        return true;
    trk_path_desc path = trk_path_describe(trk_track_path(meshed->track, index));
    tm_cross_section_read(&job->section, mesh);
    job->feet = stance_of(&job->section, 0);
    job->knots = path.knots;
    job->like = (swath){job->section.deck.count ? SWATH_ROAD : SWATH_RAILS,
                        path.closed,
                        index,
                        job->section.width,
                        drop_of(meshed, job->section.width),
                        .depth = job->feet.depth};
    uint32_t id = trk_meshed_id(meshed, index);
    if (!read_rows(job, mesh) || !add_uneven_quads(job, id))
        return false;
    const road *on = road_by_id(&meshed->surface, id);
    size_t first = job->made->row_count, piece_count = on ? on->piece_count : 0;
    bool done = piece_count == 0 || add_joined_rows(job, on);
    for (size_t i = 0; done && piece_count == 0 && i < job->plain_count; i++)
        done = add_row(job->made, job->plain[i]);
    done = done && end_swath(job->made, first, job->like);
    for (size_t i = 0; done && i < piece_count; i++)
        done = add_corners(job, on->pieces[i]) &&
               add_paving(job->made, on->pieces[i], slack_of(&job->like));
    return done;
}

trk_footprint *trk_footprint_create(const trk_meshed *meshed, trk_error *error) {
    const trk_allocator *allocator = &meshed->allocator;
    if (!tm_meshed_is_up_to_date(meshed)) {
        set_error(error, TRK_ERROR_INPUT,
                  "the meshed track must be updated before its ground is made");
        return NULL;
    }
    footprint_maker job = {.meshed = meshed,
                           .made = tm_allocate_zeroed(allocator, 1, sizeof *job.made)};
    bool done = job.made || fail_memory(error);
    if (done)
        job.made->allocator = *allocator;
    for (size_t index = 0; done && index < meshed->path_count; index++)
        done = (add_path(&job, index) || fail_memory(error)) &&
               (job.made->row_count + job.made->face_count <= MAX_FOOTPRINT_ROWS ||
                FAIL(error, TRK_ERROR_LIMIT,
                     "the roads are over the limit of %d sections for ground; the option `fit` "
                     "makes fewer",
                     MAX_FOOTPRINT_ROWS));
    tm_release(allocator, job.vertices);
    tm_release(allocator, job.plain);
    tm_release(allocator, job.edges);
    if (done)
        return job.made;
    trk_footprint_destroy(job.made);
    return NULL;
}

void trk_footprint_destroy(trk_footprint *footprint) {
    if (!footprint)
        return;
    trk_allocator allocator = footprint->allocator;
    tm_release(&allocator, footprint->swaths);
    tm_release(&allocator, footprint->rows);
    tm_release(&allocator, footprint->faces);
    tm_release(&allocator, footprint);
}
