#include "track/surface/patch.h"

#include <assert.h>

#include "geom/hash.h"

#define NONE UINT32_MAX
#define SAG_CREASE (MAX_CREASE / 2) /* that skipping sections may add to that of the strips */

/* ---- Plans ----------------------------------------------------------------------------------- */

static void measure_creases(const chunk_edges *edges, uint32_t first, uint32_t count, float step,
                            float *restrict creases) {
    const float *restrict planes = edges->planes + first;
    size_t stride = edges->stride;
    for (size_t i = 0; i < count; i++) {
        float left[3], right[3], across[3];
        for (size_t axis = 0; axis < 3; axis++) {
            left[axis] = planes[axis * stride + i + 1] - planes[axis * stride + i];
            right[axis] = planes[(3 + axis) * stride + i + 1] - planes[(3 + axis) * stride + i];
            across[axis] = planes[(3 + axis) * stride + i] - planes[axis * stride + i];
        }
        creases[i] = crease_of_quad(left, right, across, step);
    }
}

void tm_plan_chunk(chunk_plan *plan, const trk_mesh *mesh, const cross_section *section,
                   uint32_t id) {
    plan->mesh = mesh;
    plan->section = section;
    plan->edges = tm_edges_of_chunk(mesh, id);
    plan->on = NULL;
    plan->approaches = NULL;
    plan->approach_count = 0;
    plan->tolerance = 0;
    plan->needs_bounds = false;
    uint32_t count = plan->edges.quad_count;
    assert(count <= MAX_CHUNK_QUADS);
    memset(plan->absent, 0, (count + 2) * sizeof *plan->absent);
    for (int end = 0; end < 2; end++) {
        uint32_t beside = end ? plan->edges.next : plan->edges.previous;
        float *crease = &plan->creases[end ? count + 1 : 0];
        *crease = 0;
        if (beside == TRK_NO_CHUNK)
            continue;
        chunk_edges other = tm_edges_of_chunk(mesh, beside);
        measure_creases(&other, end ? 0 : other.quad_count - 1, 1, (float)section->step, crease);
    }
}

uint64_t tm_plan_signature(const chunk_plan *plan) {
    uint64_t hash = hash_word(0, trk_mesh_revisions(plan->mesh)[plan->edges.id]);
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t at = i * (plan->edges.quad_count + 1);
        hash = hash_double(hash_word(hash, plan->absent[at]), plan->creases[at]);
    }
    return hash;
}

bool tm_plan_creases(chunk_plan *plan) {
    uint32_t count = plan->edges.quad_count, twisted = 0;
    measure_creases(&plan->edges, 0, count, (float)plan->section->step, plan->creases + 1);
    for (uint32_t i = 0; i < count + 2; i++)
        twisted |= plan->creases[i] > (float)(MAX_CREASE / 2);
    return twisted && tm_strip_count(plan->section, INFINITY) > 1;
}

/* ---- Rows ------------------------------------------------------------------------------------ */

typedef struct row {
    double position; /* from the chunk's start */
    uint32_t first;  /* the vertex of column 0 */
    uint32_t strips;
    uint32_t inner;  /* the first of the vertices within the deck's faces */
    uint32_t chords; /* the first of two for each chord of the builder's faces; or NONE */
} row;

typedef struct builder {
    patch *made;
    triangle_mesh *mesh;
    const chunk_plan *plan;
    const cross_section *section;
    trk_chunk chunk;
    box3 bounds;     /* of the submesh that it is at */
    uint32_t absent; /* the rest is for these parts being absent */
    face_list faces;
    uint32_t chord_count;
    uint32_t pattern[6 * MAX_FACES]; /* of a plain quad */
    double chord_normals[MAX_FACES][2];
} builder;

static void choose_faces(builder *job, uint32_t absent) {
    uint32_t columns = job->section->column_count;
    job->absent = absent;
    job->chord_count = 0;
    tm_list_faces(job->section, absent, &job->faces);
    for (size_t i = 0; i < job->faces.count; i++) {
        const face *own = &job->faces.items[i];
        const uint32_t corners[] = {own->left,  own->right,           columns + own->left,
                                    own->right, columns + own->right, columns + own->left};
        memcpy(job->pattern + 6 * i, corners, sizeof corners);
        if (own->is_chord)
            tm_face_normal(job->section, own, 0, job->chord_normals[job->chord_count++]);
    }
}

static double v_at(const builder *job, double position) {
    size_t columns = job->section->column_count, quad = (size_t)position;
    const trk_vertex *near = job->mesh->vertices + quad * columns;
    return quad == job->plan->edges.quad_count
               ? job->chunk.length
               : near->v + (position - (double)quad) * (near[columns].v - near->v);
}

static double crease_at(const chunk_plan *plan, double position) {
    size_t quad = (size_t)position;
    return greater(plan->creases[quad + 1], (double)quad == position ? plan->creases[quad] : 0);
}

uint32_t tm_plan_strips(const chunk_plan *plan, uint32_t section) {
    return tm_strip_count(plan->section, crease_at(plan, section));
}

/* Returns the vertices of a new row, for the caller to fill in. There must be room. */
static trk_vertex *add_row_vertices(builder *job, row *made) {
    triangle_mesh *mesh = job->mesh;
    made->first = (uint32_t)mesh->vertex_count;
    memcpy(mesh->materials + made->first, mesh->materials, job->section->column_count);
    mesh->vertex_count += job->section->column_count;
    return mesh->vertices + made->first;
}

static void add_inner_vertices(builder *job, row *made) {
    triangle_mesh *mesh = job->mesh;
    const face_list *faces = &job->section->faces;
    const trk_vertex *vertices = mesh->vertices + made->first;
    made->inner = (uint32_t)mesh->vertex_count;
    for (const face *own = faces->items; made->strips > 1 && own < faces->items + faces->count;
         own++)
        if (own->kind == FACE_DECK)
            tm_add_strip_vertices(mesh, vertices, own, made->strips, job->section->step);
}

/* A portal's row is the piece's own, so the two meet exactly. Returns false if memory runs out. */
static bool make_row(builder *job, const approach *way, double position, row *made) {
    const cross_section *section = job->section;
    uint32_t columns = section->column_count, quad = (uint32_t)position;
    double along = (double)job->plan->edges.first_quad + position,
           crease = crease_at(job->plan, position);
    *made = (row){position, quad * columns, 1, NONE, NONE};
    int end = along == way->along.to;
    const piece *portal = end || along == way->along.from ? way->pieces[end] : NULL;
    bool has_ramps = way->ramps[0].length > 0 || way->ramps[1].length > 0;
    if (!portal && !has_ramps && quad == position && crease <= MAX_CREASE)
        return true;
    if (!make_room(job->mesh, columns + (size_t)MAX_STRIPS * section->faces.count, 0))
        return false;
    double v = v_at(job, position), s = job->chunk.s + v;
    if (portal) {
        const trk_vertex *from =
            portal->row_vertices + (end ? 0 : (portal->row_count - 1) * columns);
        trk_vec3 shift = v3_sub(portal->junction->origin, job->chunk.origin);
        trk_vertex *vertices = add_row_vertices(job, made);
        for (uint32_t i = 0; i < columns; i++)
            vertices[i] = vertex_moved(from[i], shift, v - from[i].v);
    } else if (quad != position || tm_approach_step(way, s, s) < INFINITY) {
        trk_vertex *vertices = add_row_vertices(job, made);
        lift raised = tm_approach_lift(way, s);
        tm_row_between(section, job->mesh->vertices + (size_t)quad * columns, position - quad,
                       vertices);
        tm_lift_row(section, vertices, &raised);
        crease += fabs(raised.slope[LEFT] - raised.slope[RIGHT]);
    }
    made->strips = portal ? portal->strips : tm_strip_count(section, crease);
    add_inner_vertices(job, made);
    return true;
}

/* A chord has a normal and a material of its own. There must be room. */
static void add_chords(builder *job, row *own) {
    triangle_mesh *mesh = job->mesh;
    const cross_section *section = job->section;
    const trk_vertex *vertices = mesh->vertices + own->first;
    /* The first face's two columns give the frame, since its slope in the profile is known. */
    const face *known = section->deck.count ? section->deck.items : section->faces.items;
    double own_normal[2];
    tm_face_normal(section, &(face){known->left, known->right, .is_chord = true}, 0, own_normal);
    trk_vec3 along =
        v3_unit(v3_sub(position_of(vertices + known->left), position_of(vertices + known->right)));
    trk_vec3 normal = normal_of(vertices + known->left);
    normal = v3_unit(v3_add_scaled(normal, along, -v3_dot(normal, along)));
    trk_vec3 left = v3_add_scaled(v3_scale(along, own_normal[1]), normal, own_normal[0]);
    trk_vec3 up = v3_add_scaled(v3_scale(normal, own_normal[1]), along, -own_normal[0]);
    own->chords = (uint32_t)mesh->vertex_count;
    for (uint32_t i = 0, number = 0; i < job->faces.count; i++) {
        const face *chord = &job->faces.items[i];
        if (!chord->is_chord)
            continue;
        const double *flat = job->chord_normals[number++];
        for (int end = 0; end < 2; end++) {
            trk_vertex vertex = vertices[end ? chord->right : chord->left];
            v3_to_floats(v3_add_scaled(v3_scale(left, flat[0]), up, flat[1]), vertex.normal);
            add_vertex(mesh, vertex, chord->material);
        }
    }
}

/* The vertices of a row across one face, from its left. */
typedef struct face_points {
    uint32_t left, right, inner, strips;
} face_points;

/* `seen` counts the faces of the deck, and the chords, that have come before. */
static face_points points_of(const row *on, const face *own, const uint32_t seen[2]) {
    if (own->is_chord)
        return (face_points){on->chords + 2 * seen[1], on->chords + 2 * seen[1] + 1, 0, 1};
    return (face_points){on->first + own->left, on->first + own->right,
                         on->inner + seen[0] * (on->strips - 1),
                         own->kind == FACE_DECK ? on->strips : 1};
}

static uint32_t point_at(const face_points *points, uint32_t i) {
    return i == 0 ? points->left : i == points->strips ? points->right : points->inner + i - 1;
}

static void count_face(const face *own, uint32_t seen[2]) {
    seen[0] += own->kind == FACE_DECK;
    seen[1] += own->is_chord;
}

/* ---- Triangles ------------------------------------------------------------------------------- */

/* Joins two rows of one face, which may have different numbers of strips. */
static void zip(triangle_mesh *mesh, face_points near, face_points far) {
    uint32_t *to = mesh->indices + mesh->index_count, behind = near.left, ahead = far.left;
    mesh->index_count += 3 * (size_t)(near.strips + far.strips);
    for (uint32_t i = 0, k = 0; i < near.strips || k < far.strips; to += 3) {
        to[0] = behind;
        to[2] = ahead;
        if (k == far.strips ||
            (i < near.strips && (2 * i + 1) * far.strips <= (2 * k + 1) * near.strips))
            to[1] = behind = point_at(&near, ++i);
        else
            to[1] = ahead = point_at(&far, ++k);
    }
}

static void note_border(builder *job, const row *on, int end) {
    border *own = &job->made->borders[end];
    if (!RESERVE(job->mesh->allocator, own->vertices, own->capacity,
                 (size_t)job->faces.count * (on->strips + 1))) {
        job->mesh->out_of_memory = true;
        return;
    }
    own->absent = job->absent;
    uint32_t seen[2] = {0, 0};
    for (const face *next = job->faces.items; next < job->faces.items + job->faces.count;
         count_face(next++, seen)) {
        face_points points = points_of(on, next, seen);
        for (uint32_t i = 0; i <= points.strips; i++)
            own->vertices[own->count++] = point_at(&points, i);
    }
}

/* `first` is the first vertex of the first of them. There must be room. */
static void add_plain_quads(builder *job, uint32_t first, uint32_t count) {
    triangle_mesh *mesh = job->mesh;
    uint32_t *restrict to = mesh->indices + mesh->index_count, columns = job->section->column_count;
    size_t per_quad = 6 * (size_t)job->faces.count;
    for (uint32_t quad = 0; quad < count; quad++, to += per_quad, first += columns)
        for (size_t i = 0; i < per_quad; i += 6)
            for (size_t k = 0; k < 6; k++)
                to[i + k] = first + job->pattern[i + k];
    mesh->index_count += count * per_quad;
}

static void join_rows(builder *job, row *near, row *far) {
    triangle_mesh *mesh = job->mesh;
    uint32_t absent = job->plan->absent[(size_t)near->position + 1];
    if (absent != job->absent) {
        choose_faces(job, absent);
        near->chords = NONE;
    }
    size_t count = job->faces.count;
    if (!make_room(mesh, 4 * (size_t)job->chord_count, 3 * count * (near->strips + far->strips)))
        return;
    for (int i = near->chords != NONE; job->chord_count > 0 && i < 2; i++)
        add_chords(job, i ? far : near);
    if (near->strips + far->strips == 2 && job->chord_count == 0 &&
        far->first == near->first + job->section->column_count) {
        add_plain_quads(job, near->first, 1);
    } else {
        uint32_t seen[2] = {0, 0};
        for (const face *own = job->faces.items; own < job->faces.items + count;
             count_face(own++, seen))
            zip(mesh, points_of(near, own, seen), points_of(far, own, seen));
    }
    if (near->position == 0)
        note_border(job, near, 0);
    if (far->position == job->plan->edges.quad_count)
        note_border(job, far, 1);
}

typedef struct capping {
    builder *job;
    const row *on;
    bool faces_ahead;
} capping;

static void add_cap(void *context, const face *faces, uint32_t count) {
    const capping *cap = context;
    const trk_vertex *vertices = cap->job->mesh->vertices;
    const face_list *all = &cap->job->section->faces;
    trk_vertex ring[MAX_CAP_CORNERS];
    uint32_t corners = 0, seen[2] = {0, 0};
    for (const face *own = all->items; own->outline != faces->outline; own++)
        count_face(own, seen);
    for (const face *own = faces; own < faces + count; count_face(own++, seen)) {
        face_points points =
            points_of(cap->on, &(face){own->left, own->right, .kind = own->kind}, seen);
        for (uint32_t i = 0; i < points.strips + (own + 1 == faces + count); i++)
            ring[corners++] = vertices[point_at(&points, i)];
    }
    tm_add_cap(cap->job->mesh, ring, corners, cap->faces_ahead, faces, count,
               cap->job->section->step);
}

/* Closes what the chunk's quad before a row, or after it, has and the other lacks. */
static void add_caps(builder *job, const row *on) {
    const chunk_edges *edges = &job->plan->edges;
    uint32_t section = (uint32_t)on->position;
    const uint32_t *absent = job->plan->absent + section;
    bool is_end = (section == 0 && edges->previous == TRK_NO_CHUNK) ||
                  (section == edges->quad_count && edges->next == TRK_NO_CHUNK);
    if (section != on->position || (absent[0] == absent[1] && !is_end))
        return;
    for (uint32_t after = section == 0; after < 2 && section + after <= edges->quad_count; after++)
        tm_visit_caps(job->section, absent[after], is_end ? NULL : &absent[!after], add_cap,
                      &(capping){job, on, !after});
}

/* Whether one quad between two sections stays within the tolerance of those that it skips, and adds
 * no crease to the deck. */
static bool can_skip(const builder *job, uint32_t first, uint32_t last) {
    const chunk_plan *plan = job->plan;
    size_t columns = job->section->column_count;
    const trk_vertex *near = job->mesh->vertices + first * columns,
                     *far = job->mesh->vertices + last * columns;
    double length = far->v - near->v;
    double crease = lesser(crease_at(plan, first), crease_at(plan, last));
    uint32_t strips = tm_strip_count(job->section, crease);
    if (plan->absent[last] != plan->absent[first + 1] ||
        crease * length > 4 * strips * plan->tolerance)
        return false;
    for (uint32_t section = first + 1; section < last; section++) {
        const trk_vertex *own = job->mesh->vertices + section * columns;
        if (tm_strip_count(job->section, crease_at(plan, section)) > strips)
            return false;
        trk_vec3 up = normal_of(own + (job->section->deck.count ? job->section->edge[LEFT] : 0));
        for (size_t i = 0; i < columns; i++) {
            trk_vec3 off = v3_sub(v3_lerp(position_of(near + i), position_of(far + i),
                                          length > 0 ? (own->v - near->v) / length : 0),
                                  position_of(own + i));
            if (v3_length(off) > plan->tolerance ||
                8 * fabs(v3_dot(off, up)) > SAG_CREASE * length + 8 * job->section->step)
                return false;
        }
    }
    return true;
}

/* Where the row after one that is at a section, or the first, goes; but for those of a ramp. */
static double next_section(const builder *job, const approach *way, double from, double limit) {
    double to = lesser(floor(from) + 1, limit);
    while (job->plan->tolerance > 0 && from == floor(from) && to + 1 <= limit &&
           tm_approach_step(way, job->chunk.s + v_at(job, from),
                            job->chunk.s + v_at(job, to + 1)) == INFINITY &&
           can_skip(job, (uint32_t)from, (uint32_t)to + 1))
        to++;
    return to;
}

/* Where the row after `from` goes, on the way to `to`: in even steps, while a ramp lasts. */
static double next_on_ramp(const builder *job, const approach *way, double from, double to) {
    double start = job->chunk.s + v_at(job, from), end = job->chunk.s + v_at(job, to);
    double steps = ceil((end - start) / tm_approach_step(way, start, end) - 1e-3);
    if (!(steps > 1))
        return to;
    const ramp *last = &way->ramps[1];
    double clear = last->s - last->length - start; /* of the ramp ahead */
    bool is_between = tm_approach_step(way, start, start) == INFINITY && clear > last->step;
    return from + (to - from) * (is_between ? clear / (end - start) : 1 / steps);
}

static void include_vertices(builder *job, size_t first, size_t end) {
    if (job->plan->needs_bounds)
        job->bounds = box_union(
            job->bounds, box_moved(tm_vertex_bounds(job->mesh->vertices + first, end - first),
                                   job->chunk.origin));
}

/* Most quads are as the core has them. This adds a run of those at once, and moves `near` on. It
 * leaves the first and the last of an approach, which have borders and portals. */
static void pass_plain_quads(builder *job, const approach *way, row *near, double limit) {
    const chunk_plan *plan = job->plan;
    uint32_t first = (uint32_t)near->position, end = first, columns = job->section->column_count;
    if (plan->tolerance > 0 || first == 0 || near->first != first * columns || near->strips > 1 ||
        job->chord_count > 0 ||
        tm_approach_step(way, job->chunk.s + v_at(job, first), -INFINITY) < INFINITY)
        return;
    double clear =
        way->ramps[1].length > 0 ? way->ramps[1].s - way->ramps[1].length - job->chunk.s : INFINITY;
    while (end + 1 < limit && plan->absent[end + 1] == job->absent &&
           plan->absent[end + 2] == job->absent &&
           greater(plan->creases[end + 1], plan->creases[end + 2]) <= MAX_CREASE &&
           job->mesh->vertices[(size_t)(end + 2) * columns].v < clear)
        end++;
    if (!make_room(job->mesh, 0, 6 * (size_t)job->faces.count * (end - first)))
        return;
    add_plain_quads(job, near->first, end - first);
    near->position = end;
    near->first = end * columns;
}

static void add_approach(builder *job, const approach *way) {
    const chunk_edges *edges = &job->plan->edges;
    double from = greater(way->along.from - (double)edges->first_quad, 0);
    double limit = lesser(way->along.to - (double)edges->first_quad, edges->quad_count);
    bool has_ramps = way->ramps[0].length > 0 || way->ramps[1].length > 0;
    row near, far;
    size_t first_added = job->mesh->vertex_count, columns = job->section->column_count;
    if (from > limit || way->along.from == way->along.to || !make_row(job, way, from, &near))
        return;
    for (add_caps(job, &near); near.position < limit; add_caps(job, &near)) {
        pass_plain_quads(job, way, &near, limit);
        double to = next_section(job, way, near.position, limit);
        if (!make_row(job, way, has_ramps ? next_on_ramp(job, way, near.position, to) : to, &far))
            return;
        join_rows(job, &near, &far);
        near = far;
    }
    size_t first = (size_t)ceil(from) * columns, end = ((size_t)limit + 1) * columns;
    include_vertices(job, first, end > first ? end : first);
    include_vertices(job, first_added, job->mesh->vertex_count);
}

/* A piece that lies in several chunks gives each the triangles whose middles are beside it. */
static void add_piece(builder *job, const piece *own, double start) {
    triangle_mesh *mesh = job->mesh;
    const triangle_mesh *from = &own->mesh;
    double first = (double)job->plan->edges.first_quad - start,
           end = first + job->plan->edges.quad_count;
    double length = own->along.to - own->along.from;
    if (first >= length || end <= 0 || !make_room(mesh, from->vertex_count, from->index_count))
        return;
    double low = first > 0 ? own->rows[row_before(own, first)].v : -INFINITY;
    double high = end < length ? own->rows[row_before(own, end)].v : INFINITY;
    double v = first > 0 ? -low : v_at(job, -first);
    trk_vec3 shift = v3_sub(own->junction->origin, job->chunk.origin);
    uint32_t base = (uint32_t)mesh->vertex_count;
    for (size_t i = 0; i < from->vertex_count; i++)
        mesh->vertices[base + i] = vertex_moved(from->vertices[i], shift, v);
    if (from->vertex_count > 0)
        memcpy(mesh->materials + base, from->materials, from->vertex_count);
    mesh->vertex_count += from->vertex_count;
    job->bounds = box_union(job->bounds, box_moved(own->bounds, own->junction->origin));
    bool is_whole = first <= 0 && end >= length;
    for (const uint32_t *c = from->indices; c < from->indices + from->index_count; c += 3) {
        double middle =
            is_whole
                ? 0
                : (from->vertices[c[0]].v + from->vertices[c[1]].v + from->vertices[c[2]].v) / 3;
        if (middle >= low && middle < high)
            add_triangle(mesh, base + c[0], base + c[1], base + c[2]);
    }
}

bool tm_patch_start(patch *made, const trk_mesh *mesh, uint32_t id) {
    triangle_mesh *own = &made->mesh;
    const trk_column *columns = trk_mesh_columns(mesh);
    size_t column_count = trk_mesh_describe(mesh).column_count;
    trk_chunk chunk;
    trk_mesh_chunk(mesh, id, &chunk);
    size_t count = chunk.section_count * column_count;
    own->vertex_count = own->index_count = 0;
    if (made->chunk_revision != chunk.revision) {
        made->chunk_revision = 0;
        if (!make_room(own, chunk.vertex_count, 0))
            return false;
        trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, own->vertices);
        for (size_t i = 0; i < column_count; i++)
            own->materials[i] = columns ? columns[i].material : TRK_MATERIAL_ASPHALT;
        for (size_t done = column_count; done < count; done *= 2)
            memcpy(own->materials + done, own->materials,
                   done < count - done ? done : count - done);
    }
    own->vertex_count = count;
    made->chunk_revision = chunk.revision;
    return true;
}

/* What a patch had before it was amended. */
typedef struct old_patch {
    submesh *submeshes;
    size_t count;
    uint32_t *indices;
} old_patch;

static uint64_t key_of(const chunk_plan *plan, const approach *way) {
    double first = (double)plan->edges.first_quad;
    uint64_t hash = 0;
    for (int i = 0; i < 2; i++)
        hash = hash_word(hash, way->pieces[i] ? way->pieces[i]->junction->serial : 0);
    return hash_position(
        hash, (trk_vec3){way->piece_start - first, way->along.from - first, way->along.to - first});
}

/* The first and the last reach into other chunks, so they are always made anew. */
static submesh add_submesh(builder *job, size_t number, const old_patch *old) {
    const chunk_plan *plan = job->plan;
    triangle_mesh *mesh = job->mesh;
    bool is_inner = number > 0 && number + 1 < plan->approach_count;
    approach way = plan->approaches[number];
    submesh made = {is_inner ? key_of(plan, &way) : 0, mesh->index_count, 0, mesh->vertex_count,
                    EMPTY_BOX3};
    for (const submesh *own = old->submeshes; is_inner && own < old->submeshes + old->count;
         own++) {
        if (own->key != made.key || !make_room(mesh, 0, own->index_count))
            continue;
        memcpy(mesh->indices + mesh->index_count, old->indices + own->first_index,
               own->index_count * sizeof *old->indices);
        mesh->index_count += own->index_count;
        return (submesh){made.key, made.first_index, own->index_count, own->vertex_count,
                         own->bounds};
    }
    job->bounds = EMPTY_BOX3;
    if (way.pieces[0])
        add_piece(job, way.pieces[0], way.piece_start);
    way = is_inner ? tm_with_ramps(plan->on, way) : way;
    add_approach(job, &way);
    return (submesh){made.key, made.first_index, mesh->index_count - made.first_index,
                     mesh->vertex_count - made.vertex_count, job->bounds};
}

static bool build(patch *made, const chunk_plan *plan, old_patch old) {
    builder job;
    job.made = made;
    job.mesh = &made->mesh;
    job.plan = plan;
    job.section = plan->section;
    job.bounds = EMPTY_BOX3;
    trk_mesh_chunk(plan->mesh, plan->edges.id, &job.chunk);
    choose_faces(&job, plan->absent[1]);
    made->borders[0].count = made->borders[1].count = made->submesh_count = 0;
    made->submeshes = NULL;
    if (plan->approach_count == 0)
        add_approach(&job, &(approach){.along = {-INFINITY, INFINITY}});
    else if (!(made->submeshes =
                   tm_allocate(job.mesh->allocator, plan->approach_count, sizeof(submesh))))
        job.mesh->out_of_memory = true;
    made->bounds = job.bounds;
    size_t in_use = (size_t)job.chunk.section_count * job.section->column_count;
    for (; made->submeshes && made->submesh_count < plan->approach_count; made->submesh_count++) {
        submesh *next = &made->submeshes[made->submesh_count];
        *next = add_submesh(&job, made->submesh_count, &old);
        made->bounds = box_union(made->bounds, next->bounds);
        in_use += next->vertex_count;
    }
    made->stale_vertices = made->mesh.vertex_count - in_use;
    tm_release(job.mesh->allocator, old.submeshes);
    tm_release(job.mesh->allocator, old.indices);
    return !made->mesh.out_of_memory;
}

bool tm_patch_build(patch *made, const chunk_plan *plan) {
    return build(made, plan, (old_patch){.submeshes = made->submeshes});
}

bool tm_patch_amend(patch *made, const chunk_plan *plan) {
    triangle_mesh *mesh = &made->mesh;
    old_patch old = {made->submeshes, made->submesh_count, mesh->indices};
    size_t room = mesh->index_capacity;
    mesh->indices = NULL;
    mesh->index_count = mesh->index_capacity = 0;
    make_room(mesh, 0, room);
    return build(made, plan, old);
}

void tm_patch_free(patch *own) {
    tm_release(own->mesh.allocator, own->borders[0].vertices);
    tm_release(own->mesh.allocator, own->borders[1].vertices);
    tm_release(own->mesh.allocator, own->submeshes);
    tm_triangles_free(&own->mesh);
}
