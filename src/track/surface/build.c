/* Each quad gives two triangles for each of its faces, and caps where a part stops. Near a junction
 * it is halved again and again into cells: so a lift has vertices to bend, a fan round the end
 * of a rim stays small, and a long quad that many roads cross is cut a few at a time. The cutter
 * gets the triangles once for each cell. */
#include "track/surface/build.h"

#include "base/fail.h"
#include "geom/ears.h"
#include "platform/memory.h"
#include "track/surface/cut.h"
#include "track/surface/seams.h"

/* In typical widths. */
#define INTO_SPAN 1e-3  /* a quad of no length, at a corner, goes with the span that follows */
#define SLOPE_STEP 1e-2 /* over which the slope of a lift is measured */
#define FAN_CELL 1.0

#define LEAST_CELL 1e-6 /* as a share of a quad */

enum { FEW_COVERS = 12 }; /* the work in a cell grows with the square of their number */

typedef struct builder {
    site *at;
    cutter knife;
    trk_path_desc path;
    bool lacks_parts;
    float *sections;    /* the chunk's, if it lacks parts */
    uint32_t quad;      /* the rest is about this one */
    uint32_t absent[3]; /* parts: in the quad before it, in it, and after it */
    face faces[MAX_FACES];
    uint32_t face_count;
} builder;

bool tm_chunk_lacks_parts(const trk_mesh *mesh, const trk_path *path, uint32_t chunk) {
    uint32_t parts = tm_parts_of(mesh), absent = 0;
    trk_chunk held;
    if (!parts || !trk_mesh_chunk(mesh, chunk, &held))
        return false;
    trk_path_desc desc = trk_path_describe(path);
    double margin = 2 * INTO_SPAN * trk_mesh_describe(mesh).typical_width;
    double inner = lesser(margin, held.length / 2), end = held.s + held.length;
    /* Without the two stops within it, a chunk that is a whole loop would seem short. */
    const double stops[] = {held.s + inner, end - inner, end + margin};
    size_t span = trk_mesh_sample(mesh, held.s - margin).span;
    for (int i = 0; i < 3; i++)
        for (size_t stop = trk_mesh_sample(mesh, stops[i]).span; span != stop;
             span = (span + 1) % desc.knot_count)
            absent |= desc.knots[span].absent_parts;
    return ((absent | desc.knots[span].absent_parts) & parts) != 0;
}

static uint32_t absent_in(const builder *work, const swept_chunk *swept, uint32_t quad) {
    const road *on = work->at->road;
    double from = swept_vertex(swept, quad, 0)->v, to = swept_vertex(swept, quad + 1, 0)->v;
    double s = swept->chunk.s + greater((from + to) / 2, from + INTO_SPAN * on->width);
    return work->path.knots[trk_mesh_sample(on->mesh, s).span].absent_parts &
           work->at->section.parts;
}

/* What the quad just before or after the chunk lacks. Returns false if memory runs out. */
static bool absent_beside(builder *work, uint32_t neighbour, bool after, uint32_t *absent) {
    site *at = work->at;
    if (!work->lacks_parts || neighbour == TRK_NO_CHUNK)
        return true;
    if (!tm_chunk_sweep(&at->other, at->road->mesh, neighbour, at->allocator))
        return false;
    *absent = absent_in(work, &at->other, after ? 0 : at->other.chunk.section_count - 2);
    return true;
}

static corner corner_at(const builder *work, uint32_t far, uint8_t column) {
    const trk_vertex *vertex = swept_vertex(&work->at->own, work->quad + far, column);
    return (corner){.position = v3_of_floats(vertex->position),
                    .normal = v3_of_floats(vertex->normal),
                    .u = vertex->u,
                    .t = far,
                    .rise = work->at->section.up[column]};
}

static trk_vec3 normal_of_chord(const builder *work, uint32_t far, const corner ends[2]) {
    const float *section = work->sections + (size_t)(work->quad + far) * TRK_PROFILE_SECTION_FLOATS;
    trk_vec3 up = v3_of_floats(section + TRK_SECTION_NORMAL);
    trk_vec3 forwards = v3_cross(v3_of_floats(section + TRK_SECTION_SIDE), up);
    trk_vec3 normal = v3_cross(v3_sub(ends[1].position, ends[0].position), forwards);
    return v3_length(normal) > 0 ? v3_unit(normal) : up;
}

static void add_face(builder *work, const face *strip) {
    corner rows[2][2];
    for (uint32_t far = 0; far < 2; far++) {
        corner *row = rows[far];
        for (int side = 0; side < 2; side++) {
            row[side] = corner_at(work, far, side ? strip->right : strip->left);
            row[side].depth = strip->depth[side];
        }
        if (strip->is_chord)
            row[0].normal = row[1].normal = normal_of_chord(work, far, row);
    }
    tm_cut_triangle(&work->knife, (corner[]){rows[0][0], rows[0][1], rows[1][0]}, strip->kind,
                    strip->material);
    tm_cut_triangle(&work->knife, (corner[]){rows[0][1], rows[1][1], rows[1][0]}, strip->kind,
                    strip->material);
}

static void add_cap(builder *work, cap *ring, uint32_t far) {
    trk_vec3 places[MAX_FACES + 1], normal = {0, 0, 0};
    uint8_t columns[3 * MAX_FACES] = {0};
    for (uint32_t i = 0; i < ring->count; i++) {
        places[i] = corner_at(work, far, ring->columns[i]).position;
        if (i > 1)
            normal = v3_add(
                normal, v3_cross(v3_sub(places[i - 1], places[0]), v3_sub(places[i], places[0])));
    }
    if (v3_length(normal) == 0)
        return;
    clip_ears(places, ring->columns, ring->count, normal, columns);
    for (uint32_t first = 0; first < 3 * (ring->count - 2); first += 3) {
        corner corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            corners[i] = corner_at(work, far, columns[first + (far ? i : 2 - i)]);
            corners[i].normal = v3_scale(v3_unit(normal), far ? 1 : -1);
        }
        tm_cut_triangle(&work->knife, corners, FACE_OTHER, ring->material);
    }
}

static void add_caps(builder *work, uint32_t far) {
    const site *at = work->at;
    const road_chunk *links = &at->road->chunks[at->chunk];
    const uint32_t *beyond = &work->absent[far ? 2 : 0];
    bool path_ends =
        far ? work->quad + 2 == at->own.chunk.section_count && links->next == TRK_NO_CHUNK
            : work->quad == 0 && links->previous == TRK_NO_CHUNK;
    if (!path_ends && !(*beyond & ~work->absent[1]))
        return;
    cap caps[MAX_FACES];
    uint32_t count = tm_caps_list(&at->section, work->absent[1], path_ends ? NULL : beyond, caps);
    for (uint32_t i = 0; i < count; i++)
        add_cap(work, &caps[i], far);
}

/* Seen from above, a box round the quad's triangles between two values of t. */
static box3 bounds_of_cell(const builder *work, const double t[2]) {
    const site *at = work->at;
    box3 bounds = EMPTY_BOX3;
    for (const face *strip = work->faces; strip < work->faces + work->face_count; strip++) {
        const uint8_t edges[3][2] = {
            {strip->left, strip->left}, {strip->right, strip->left}, {strip->right, strip->right}};
        for (int i = 0; i < 6; i++)
            bounds =
                box_with(bounds, v3_lerp(corner_at(work, 0, edges[i / 2][0]).position,
                                         corner_at(work, 1, edges[i / 2][1]).position, t[i % 2]));
    }
    bounds.min.z = at->quad_bounds[work->quad].min.z;
    bounds.max.z = at->quad_bounds[work->quad].max.z;
    return bounds;
}

static bool holds_end_of_rim(const site *at, const box3 *cell) {
    box3 column = box_grown(*cell, 0, INFINITY);
    for (size_t i = 0; i < at->near_count; i++)
        for (int k = 0; k < 3; k++) {
            trk_vec3 end = at->near[i]->corners[k].position;
            if (at->near[i]->is_rim[k] && boxes_touch(&column, &(box3){end, end}))
                return true;
        }
    return false;
}

/* Chooses the covers of the cutter's cell, and returns whether it is small enough. */
static bool enter_cell(builder *work) {
    site *at = work->at;
    const double *t = work->knife.t, *v = work->knife.v;
    double from = at->own.chunk.s + v[0] + t[0] * (v[1] - v[0]);
    double length = (t[1] - t[0]) * (v[1] - v[0]), width = at->road->width;
    box3 bounds = at->cover_count ? bounds_of_cell(work, t) : EMPTY_BOX3;
    tm_site_choose(at, work->quad, &bounds);
    if (t[1] - t[0] < LEAST_CELL || length <= LIFT_STEP * width)
        return true;
    return !tm_is_lifted(at->road, at->chunk, from, from + length) &&
           (length <= FAN_CELL * width ||
            (at->near_count <= FEW_COVERS && !holds_end_of_rim(at, &bounds)));
}

static void add_quad(builder *work) {
    cutter *knife = &work->knife;
    const uint8_t *edges = work->at->section.deck_edge;
    for (uint32_t far = 0; far < 2; far++) {
        knife->v[far] = swept_vertex(&work->at->own, work->quad + far, 0)->v;
        knife->centre_z[far] = (corner_at(work, far, edges[0]).position.z +
                                corner_at(work, far, edges[1]).position.z) /
                               2;
    }
    for (knife->t[0] = 0; knife->t[0] < 1 && knife->draft->status == TRK_OK;
         knife->t[0] = knife->t[1]) {
        double size = 1; /* the largest cell that halving can start here */
        while (fmod(knife->t[0], size) != 0)
            size /= 2;
        knife->t[1] = knife->t[0] + size;
        while (!enter_cell(work))
            knife->t[1] = (knife->t[0] + knife->t[1]) / 2;
        for (uint32_t i = 0; i < work->face_count; i++)
            add_face(work, &work->faces[i]);
        add_caps(work, 0);
        add_caps(work, 1);
    }
}

static bool add_quads(builder *work) {
    site *at = work->at;
    const road_chunk *links = &at->road->chunks[at->chunk];
    uint32_t quad_count = at->own.chunk.section_count - 1, after = 0, *absent = work->absent;
    if (!absent_beside(work, links->previous, false, &absent[1]) ||
        !absent_beside(work, links->next, true, &after))
        return false;
    absent[2] = work->lacks_parts ? absent_in(work, &at->own, 0) : 0;
    for (work->quad = 0; work->quad < quad_count; work->quad++) {
        absent[0] = absent[1];
        absent[1] = absent[2];
        bool is_last = work->quad + 1 == quad_count;
        absent[2] =
            is_last || !work->lacks_parts ? after : absent_in(work, &at->own, work->quad + 1);
        if (work->quad == 0 || absent[1] != absent[0])
            work->face_count = tm_faces_list(&at->section, absent[1], work->faces);
        add_quad(work);
    }
    return true;
}

/* Raising by a function of x and y shears the surface, and its normal with it. */
static void lift_vertex(const site *at, trk_vertex *vertex) {
    trk_vec3 position = v3_add(at->own.chunk.origin, v3_of_floats(vertex->position));
    double s = at->own.chunk.s + vertex->v, step = SLOPE_STEP * at->road->width;
    if (!tm_is_lifted(at->road, at->chunk, s, s))
        return;
    double lift = tm_lift_at(at->road, at->chunk, position, s);
    trk_vec3 slope = {
        tm_lift_at(at->road, at->chunk, v3_add(position, (trk_vec3){step, 0, 0}), s) - lift,
        tm_lift_at(at->road, at->chunk, v3_add(position, (trk_vec3){0, step, 0}), s) - lift, 0};
    trk_vec3 normal = v3_of_floats(vertex->normal);
    normal = v3_unit(v3_add_scaled(normal, slope, -normal.z / step));
    vertex->position[2] = (float)(vertex->position[2] + lift);
    memcpy(vertex->normal, (float[]){(float)normal.x, (float)normal.y, (float)normal.z},
           sizeof vertex->normal);
}

static bool fill_draft(builder *work) {
    const site *at = work->at;
    if (work->lacks_parts) {
        work->sections = tm_allocate(at->allocator, at->own.chunk.section_count,
                                     TRK_PROFILE_SECTION_FLOATS * sizeof(float));
        if (!work->sections)
            return false;
        trk_mesh_emit_sections(at->road->mesh, at->chunk, work->sections);
    }
    bool filled = add_quads(work);
    tm_release(at->allocator, work->sections);
    tm_cutter_free(&work->knife);
    return filled && work->knife.draft->status != TRK_ERROR_MEMORY;
}

bool tm_patch_build(site *at, const trk_path *path, patch_draft *draft, trk_patch **patch,
                    double *hidden_area, trk_error *error) {
    const trk_chunk *chunk = &at->own.chunk;
    builder work = {.at = at,
                    .knife = {.at = at, .draft = draft},
                    .path = trk_path_describe(path),
                    .lacks_parts = tm_chunk_lacks_parts(at->road->mesh, path, at->chunk)};
    bool lifted = tm_is_lifted(at->road, at->chunk, chunk->s, chunk->s + chunk->length);
    *patch = NULL;
    *hidden_area = 0;
    if (!work.lacks_parts && !lifted && at->cover_count == 0)
        return true;
    tm_patch_draft_clear(draft);
    if (!fill_draft(&work))
        return fail_memory(error);
    if (draft->status != TRK_OK)
        return FAIL(error, TRK_ERROR_LIMIT,
                    "the junctions near %g, %g need over the limit of %d triangles",
                    chunk->origin.x, chunk->origin.y, MAX_PATCH_TRIANGLES);
    if (!work.lacks_parts && !lifted && !work.knife.has_hidden)
        return true;
    for (size_t i = 0; lifted && i < draft->vertex_count; i++)
        lift_vertex(at, &draft->vertices[i].vertex);
    *hidden_area = work.knife.hidden_area;
    *patch = tm_patch_draft_finish(draft, chunk->origin);
    return *patch || fail_memory(error);
}
