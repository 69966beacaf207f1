#include "track/surface/solid.h"

#include "geom/hash.h"
#include "geom/lattice.h"
#include "geom/plan.h"

/* Across a side road's mouth, u stops this share of the width short of the edge, and so of the line
 * that is painted there. */
#define MOUTH_INSET 0.1
#define ON_EDGE 2e-3 /* as a share of the width */
#define NONE UINT32_MAX

/* How a vertex takes its u: as its road has it, short of the edge line, or clear of every line. */
typedef enum paint { PAINTED, INSET, UNPAINTED, PAINT_COUNT } paint;

/* What is known of a vertex of the pavement. All but the first two are for one deck at a time. */
typedef struct corner {
    trk_vec3 foot; /* under it, on the underside */
    bool is_on_boundary;
    int8_t edge; /* of the deck that it is on: -1 for the left, 1 for the right, or 0 */
    uint32_t deck, face;
    trk_vertex vertex;
    float across;
    uint32_t indices[PAINT_COUNT]; /* in the deck's mesh, or NONE */
    uint32_t foot_deck, foot_index;
} corner;

typedef struct solid {
    pavement *paved;
    corner *corners;
} solid;

static triangle_mesh *mesh_of(const solid *job, uint32_t number) {
    return &job->paved->decks[number].own->mesh;
}

/* Mitres bring many vertices to one place. */
static void add_unless_collapsed(triangle_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    const trk_vertex *vertices = mesh->vertices;
    if (!same_place(vertices + a, vertices + b) && !same_place(vertices + b, vertices + c) &&
        !same_place(vertices + c, vertices + a))
        add_triangle(mesh, a, b, c);
}

/* ---- The deck -------------------------------------------------------------------------------- */

static corner *corner_in(const solid *job, const region *within, uint32_t edge) {
    uint32_t vertex = job->paved->mesh.edges[edge].from;
    corner *own = &job->corners[vertex];
    if (own->deck == within->deck && own->face == within->face)
        return own;
    const deck *on = &job->paved->decks[within->deck];
    trk_vec3 point = job->paved->positions[vertex];
    deck_place at = tm_deck_locate(on, point, INFINITY);
    own->deck = within->deck;
    own->face = within->face;
    own->edge = (int8_t)((at.across > 1 - ON_EDGE) - (at.across < ON_EDGE));
    own->vertex = tm_deck_vertex(on, &at, within->face, point);
    own->across = (float)at.across;
    own->indices[PAINTED] = own->indices[INSET] = own->indices[UNPAINTED] = NONE;
    return own;
}

static uint32_t deck_vertex(const solid *job, corner *own, paint how) {
    if (own->indices[how] != NONE)
        return own->indices[how];
    const cross_section *section = &job->paved->decks[own->deck].section;
    double left = section->columns[section->edge[LEFT]].u;
    double range = section->columns[section->edge[RIGHT]].u - left;
    trk_vertex vertex = own->vertex;
    if (how == INSET)
        vertex.u -= (float)(MOUTH_INSET * own->edge * range);
    if (how == UNPAINTED) /* between the left edge's line and the dashes */
        vertex.u =
            (float)(left + range * (0.25 + MOUTH_INSET * clamp(own->across - 0.5, -1.5, 1.5)));
    return own->indices[how] =
               add_vertex(mesh_of(job, own->deck), vertex, section->deck.items[own->face].material);
}

static void add_deck_triangle(const solid *job, const region *within, uint32_t first) {
    const pavement *paved = job->paved;
    corner *corners[3];
    bool is_mouth[3]; /* the edge from each corner to the next */
    uint32_t indices[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = corner_in(job, within, first + i);
    for (uint32_t i = 0; i < 3; i++)
        is_mouth[i] = corners[i]->edge && corners[i]->edge == corners[(i + 1) % 3]->edge &&
                      region_at(paved, paved->mesh.edges[first + i].twin)->deck != UNPAVED;
    for (uint32_t i = 0; i < 3; i++) {
        bool is_inset = corners[i]->edge &&
                        (is_mouth[i] || is_mouth[(i + 2) % 3] || !corners[i]->is_on_boundary);
        indices[i] = deck_vertex(job, corners[i],
                                 within->is_added ? UNPAINTED
                                 : is_inset       ? INSET
                                                  : PAINTED);
    }
    add_triangle(mesh_of(job, within->deck), indices[0], indices[1], indices[2]);
}

static void add_underside_triangle(const solid *job, const region *within, uint32_t first) {
    const cross_section *section = &job->paved->decks[within->deck].section;
    triangle_mesh *mesh = mesh_of(job, within->deck);
    uint32_t indices[3];
    for (uint32_t i = 0; i < 3; i++) {
        corner *own = &job->corners[job->paved->mesh.edges[first + i].from];
        if (own->foot_deck != within->deck) {
            own->foot_deck = within->deck;
            own->foot_index = add_vertex(mesh,
                                         vertex_at(own->foot, v3_scale(normal_of(&own->vertex), -1),
                                                   own->vertex.u, own->vertex.v),
                                         section->underside_material);
        }
        indices[i] = own->foot_index;
    }
    add_unless_collapsed(mesh, indices[2], indices[1], indices[0]);
}

static void add_regions(const solid *job, bool underside) {
    const pavement *paved = job->paved;
    for (const region *own = paved->regions; own < paved->regions + paved->region_count; own++) {
        if (own->deck == UNPAVED || (underside && !paved->decks[own->deck].section.has_underside))
            continue;
        triangle_mesh *mesh = mesh_of(job, own->deck);
        for (uint32_t i = own->first; i < own->end && make_room(mesh, 3, 3); i++)
            (underside ? add_underside_triangle : add_deck_triangle)(job, own, 3 * paved->order[i]);
    }
}

/* ---- Roadsides ------------------------------------------------------------------------------- */

/* The faces that are swept along an edge of the boundary. A row has two vertices for each. */
typedef struct roadside {
    const deck *on;
    uint32_t absent;
    int side;
    face_list faces;
    double normals[2 * MAX_FACES][2];
    uint64_t shape; /* a hash, which is the same for its mirror image */
} roadside;

static uint8_t column_of(const face *faces, uint32_t vertex) {
    return vertex % 2 ? faces[vertex / 2].right : faces[vertex / 2].left;
}

static void describe_roadside(roadside *made, const deck *on, const outline_edge *edge) {
    const cross_section *section = &on->section;
    face_list *faces = &made->faces;
    made->on = on;
    made->absent = edge->absent;
    made->side = edge->side;
    made->shape = 0;
    tm_list_faces(section, edge->absent, faces);
    uint32_t count = 0;
    for (uint32_t i = 0; i < faces->count; i++)
        if (faces->items[i].kind == edge->side)
            faces->items[count++] = faces->items[i];
    faces->count = count;
    for (uint32_t i = 0; i < 2 * count; i++) {
        uint8_t column = column_of(faces->items, i);
        tm_face_normal(section, &faces->items[i / 2], (int)i % 2, made->normals[i]);
        made->shape += hash_double(hash_double(0, outside_of(section, edge->side, column)),
                                   height_of(section, edge->side, column));
    }
}

/* The piece's own row, if an end (0 or 1) of an edge of a ring is at a portal. */
static const trk_vertex *portal_row(const pavement *paved, ring loop, size_t index, int end) {
    const outline_edge *edge = ring_edge(loop, index);
    const outline_edge *beside = ring_edge(loop, index + (end ? 1 : loop.count - 1));
    const deck *on = &paved->decks[edge->deck];
    if (beside->kind != EDGE_PORTAL || beside->deck != edge->deck)
        return NULL;
    size_t row = end == (edge->side == RIGHT) ? on->own->row_count - 1 : 0;
    bool is_there = plan_distance(on->own->rows[row].edge[edge->side], edge->ends[end].point) == 0;
    return is_there ? deck_row(on, row) : NULL;
}

static trk_vec3 place_column(const solid *job, const outline_edge *edge, int end,
                             const trk_vertex *portal, uint8_t column) {
    const cross_section *section = &job->paved->decks[edge->deck].section;
    const station *at = &edge->ends[end];
    trk_vec3 offset = v3_add_scaled(v3_scale(at->out, outside_of(section, edge->side, column)),
                                    at->up, height_of(section, edge->side, column));
    return portal ? position_of(portal + column)
                  : on_lattice(v3_add(at->point, offset), job->paved->step);
}

/* Returns the index of its first vertex. */
static uint32_t add_row(const solid *job, const roadside *own, ring loop, size_t index, int end) {
    const outline_edge *edge = &loop.edges[index];
    const cross_section *section = &own->on->section;
    const trk_vertex *portal = portal_row(job->paved, loop, index, end);
    triangle_mesh *mesh = mesh_of(job, edge->deck);
    const station *at = &edge->ends[end];
    trk_vec3 left = v3_unit(
        v3_cross(at->up, v3_sub(edge->ends[edge->side].point, edge->ends[!edge->side].point)));
    uint32_t first = (uint32_t)mesh->vertex_count;
    for (uint32_t i = 0; i < 2 * own->faces.count; i++) {
        uint8_t column = column_of(own->faces.items, i);
        trk_vec3 position = section->has_underside && column == section->bottom[edge->side]
                                ? job->corners[edge->vertices[end]].foot
                                : place_column(job, edge, end, portal, column);
        trk_vec3 normal =
            v3_add_scaled(v3_scale(left, own->normals[i][0]), at->up, own->normals[i][1]);
        add_vertex(mesh, vertex_at(position, normal, section->columns[column].u, at->v),
                   own->faces.items[i / 2].material);
    }
    return first;
}

typedef struct roadside_capping {
    triangle_mesh *mesh;
    const face *first_face; /* if the row has two vertices for each face from this one */
    const trk_vertex *row;  /* otherwise it is this, by column */
    uint32_t first_vertex;
    bool faces_ahead;
    double step;
} roadside_capping;

static void add_cap(void *context, const face *faces, uint32_t count) {
    const roadside_capping *job = context;
    trk_vertex corners[MAX_FACES + 1];
    for (uint32_t i = 0; i <= count; i++) {
        uint32_t vertex = i < count ? 2 * i : 2 * count - 1;
        corners[i] =
            job->row
                ? job->row[column_of(faces, vertex)]
                : job->mesh->vertices[job->first_vertex + 2 * (faces - job->first_face) + vertex];
    }
    tm_add_cap(job->mesh, corners, count + 1, job->faces_ahead, faces, count, job->step);
}

/* Whether the roadside of one edge runs on into that of the next, with no cap between them. */
static bool runs_on(const solid *job, const roadside *own, const outline_edge *before,
                    const outline_edge *after, const outline_edge *other) {
    if (!has_roadside(other))
        return other->kind == EDGE_PORTAL;
    if (before->line == after->line && before->absent == after->absent)
        return true;
    roadside beside;
    describe_roadside(&beside, &job->paved->decks[other->deck], other);
    return beside.shape == own->shape && v3_distance(before->ends[1].out, after->ends[0].out) == 0;
}

static void sweep_roadsides(const solid *job, ring loop) {
    roadside own;
    own.on = NULL;
    uint32_t rows[2] = {0, 0};
    for (size_t index = 0; index < loop.count; index++) {
        const outline_edge *edge = &loop.edges[index], *after = ring_edge(loop, index + 1);
        const outline_edge *before = ring_edge(loop, index + loop.count - 1);
        const deck *on = &job->paved->decks[edge->deck];
        triangle_mesh *mesh = mesh_of(job, edge->deck);
        if (!has_roadside(edge))
            continue;
        bool is_alike = own.on == on && own.side == edge->side && own.absent == edge->absent;
        if (!is_alike)
            describe_roadside(&own, on, edge);
        if (!make_room(mesh, 4 * (size_t)own.faces.count, 6 * (size_t)own.faces.count))
            return;
        bool shares_row = is_alike && before->line == edge->line &&
                          fabs(before->ends[1].v - edge->ends[0].v) < on->section.max_error;
        rows[0] = shares_row ? rows[1] : add_row(job, &own, loop, index, 0);
        rows[1] = add_row(job, &own, loop, index, 1);
        for (uint32_t i = 0; i < own.faces.count; i++) {
            uint32_t near = rows[!edge->side] + 2 * i, far = rows[edge->side] + 2 * i;
            add_unless_collapsed(mesh, near, near + 1, far);
            add_unless_collapsed(mesh, near + 1, far + 1, far);
        }
        for (int end = 0; end < 2; end++)
            if (!(end ? runs_on(job, &own, edge, after, after)
                      : runs_on(job, &own, before, edge, before)))
                tm_visit_runs(&own.faces, edge->side, add_cap,
                              &(roadside_capping){mesh, own.faces.items, NULL, rows[end],
                                                  end == edge->side, on->section.step});
    }
}

/* ---- Closing it ------------------------------------------------------------------------------ */

/* The underside has no vertex within a portal, so those go to the portal's corner. */
static void place_feet(const solid *job, ring loop) {
    for (size_t i = 0; i < loop.count; i++) {
        const outline_edge *edge = &loop.edges[i];
        const cross_section *section = &job->paved->decks[edge->deck].section;
        for (int end = 0; end < 2; end++) {
            corner *own = &job->corners[edge->vertices[end]];
            own->is_on_boundary = true;
            if (has_roadside(edge) && section->has_underside)
                own->foot = place_column(job, edge, end, portal_row(job->paved, loop, i, end),
                                         section->bottom[edge->side]);
        }
    }
    for (size_t i = 0; i < 2 * loop.count; i++) {
        const outline_edge *edge = ring_edge(loop, i);
        if (edge->kind == EDGE_PORTAL && ring_edge(loop, i + 1)->line == edge->line)
            job->corners[edge->vertices[1]].foot = job->corners[edge->vertices[0]].foot;
    }
}

static void add_end_walls(const solid *job, ring loop) {
    for (const outline_edge *edge = loop.edges; edge < loop.edges + loop.count; edge++) {
        const cross_section *section = &job->paved->decks[edge->deck].section;
        triangle_mesh *mesh = mesh_of(job, edge->deck);
        if (has_roadside(edge) || edge->kind == EDGE_PORTAL || !section->has_underside ||
            !make_room(mesh, 4, 6))
            continue;
        trk_vec3 way = v3_sub(edge->ends[1].point, edge->ends[0].point);
        uint32_t first = (uint32_t)mesh->vertex_count;
        for (int i = 0; i < 4; i++) {
            const corner *own = &job->corners[edge->vertices[i / 2]];
            add_vertex(mesh,
                       vertex_at(i % 2 ? own->foot : edge->ends[i / 2].point,
                                 v3_unit((trk_vec3){way.y, -way.x, 0}), own->vertex.u,
                                 own->vertex.v),
                       section->underside_material);
        }
        add_unless_collapsed(mesh, first, first + 1, first + 2);
        add_unless_collapsed(mesh, first + 1, first + 3, first + 2);
    }
}

/* What is neither deck nor roadside, such as a keel or a central barrier, stops at the portals. */
static void cap_portals(const deck *on) {
    for (int end = 0; end < 2; end++) {
        size_t row = end ? on->own->row_count - 1 : 0;
        face_list faces;
        tm_list_faces(&on->section, on->own->rows[row].absent, &faces);
        if (!on->own->is_end[end])
            tm_visit_runs(&faces, FACE_MIDDLE, add_cap,
                          &(roadside_capping){.mesh = &on->own->mesh,
                                              .row = deck_row(on, row),
                                              .faces_ahead = !end,
                                              on->section.step});
    }
}

static void place_inner_feet(const solid *job) {
    const pavement *paved = job->paved;
    for (size_t i = BOX_VERTICES; i < paved->mesh.vertex_count; i++) {
        corner *own = &job->corners[i];
        const cross_section *section = own->deck == NONE ? NULL : &paved->decks[own->deck].section;
        double depth =
            section && section->has_underside ? height_of(section, LEFT, section->bottom[LEFT]) : 0;
        if (isnan(own->foot.x))
            own->foot =
                on_lattice(v3_add(paved->positions[i], (trk_vec3){0, 0, depth}), paved->step);
    }
}

/* About enough, so that the meshes seldom have to grow. */
static void reserve_meshes(const solid *job) {
    const pavement *paved = job->paved;
    for (uint32_t i = 0; i < paved->deck_count; i++) {
        const piece *own = paved->decks[i].own;
        size_t vertices =
            (own->row_count + 4) * (paved->decks[i].section.column_count + 2 * own->strips);
        make_room(mesh_of(job, i), vertices, 4 * vertices);
    }
}

bool tm_make_solid(pavement *paved) {
    size_t count = paved->mesh.vertex_count;
    solid job = {paved, tm_allocate(paved->lines.allocator, count, sizeof *job.corners)};
    if (!job.corners)
        return false;
    for (size_t i = 0; i < count; i++)
        job.corners[i] = (corner){.foot.x = NAN, .deck = NONE, .foot_deck = NONE};
    for (size_t i = 0; i < paved->ring_count; i++) {
        tm_mitre_ring(paved, ring_of(paved, i));
        place_feet(&job, ring_of(paved, i));
    }
    reserve_meshes(&job);
    add_regions(&job, false);
    for (const deck *on = paved->decks; on < paved->decks + paved->deck_count; on++) {
        on->own->deck_index_count = on->own->mesh.index_count;
        cap_portals(on);
    }
    place_inner_feet(&job);
    for (size_t i = 0; i < paved->ring_count; i++) {
        sweep_roadsides(&job, ring_of(paved, i));
        add_end_walls(&job, ring_of(paved, i));
    }
    add_regions(&job, true);
    tm_release(paved->lines.allocator, job.corners);
    bool done = true;
    for (uint32_t i = 0; i < paved->deck_count; i++)
        done = done && !mesh_of(&job, i)->out_of_memory;
    return done;
}
