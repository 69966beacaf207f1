#include "track/surface/covers.h"

#include "platform/memory.h"
#include "track/surface/level.h"
#include "track/surface/meshed.h"

#define LEAST_NORMAL_Z 0.5  /* a deck that is steeper than 60 degrees joins nothing */
#define OWN_PASS_WIDTHS 2.0 /* quads that are nearer than this along a road are one pass */
#define CLEAR_WIDTHS 1e-3   /* covers that are this near count as touching */
#define INSIDE_SLACK 1e-9   /* as a share of a triangle, so that none falls between two */

/* A swept chunk, seen from the origin of the site's. */
typedef struct seen_chunk {
    const road *road;
    uint32_t id;
    const swept_chunk *swept;
    const cross_section *section;
    trk_vec3 offset;
} seen_chunk;

static trk_vec3 position_of(const seen_chunk *seen, uint32_t section, uint32_t column) {
    return v3_add(seen->offset, v3_of_floats(swept_vertex(seen->swept, section, column)->position));
}

static double s_of(const swept_chunk *swept, uint32_t section) {
    return swept->chunk.s + swept_vertex(swept, section, 0)->v;
}

static box3 bounds_of_quad(const seen_chunk *seen, uint32_t quad) {
    box3 bounds = EMPTY_BOX3;
    for (uint32_t section = quad; section <= quad + 1; section++) {
        if (swept_vertex(seen->swept, section, seen->section->deck_edge[0])->normal[2] <
            LEAST_NORMAL_Z)
            return EMPTY_BOX3;
        for (uint32_t column = 0; column < seen->swept->column_count; column++)
            bounds = box_with(bounds, position_of(seen, section, column));
    }
    return bounds;
}

/* Each corner of a quad's two triangles: whether it is in the far section, and on the right. */
static const uint8_t quad_corners[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{0, 1}, {1, 1}, {1, 0}}};

static void make_triangles(const seen_chunk *seen, uint32_t quad, uint8_t left, uint8_t right,
                           cover triangles[2]) {
    const uint8_t *edges = seen->section->deck_edge;
    for (int i = 0; i < 2; i++) {
        cover *triangle = &triangles[i];
        *triangle = (cover){.bounds = EMPTY_BOX3,
                            .road = seen->road,
                            .chunk = seen->id,
                            .from = s_of(seen->swept, quad),
                            .to = s_of(seen->swept, quad + 1)};
        for (int k = 0; k < 3; k++) {
            uint32_t section = quad + quad_corners[i][k][0];
            uint8_t column = quad_corners[i][k][1] ? right : left;
            road_point *corner = &triangle->corners[k];
            *corner = (road_point){
                position_of(seen, section, column), s_of(seen->swept, section),
                (position_of(seen, section, edges[0]).z + position_of(seen, section, edges[1]).z) /
                    2};
            triangle->normals[k] = v3_of_floats(swept_vertex(seen->swept, section, column)->normal);
            trk_vec3 at_centre = {corner->position.x, corner->position.y, corner->centre_z};
            triangle->bounds = box_with(box_with(triangle->bounds, corner->position), at_centre);
        }
        triangle->bounds =
            box_grown(triangle->bounds, CLEAR_WIDTHS * seen->road->width, MAX_JOINED_GAP);
    }
}

static seen_chunk own_chunk(const site *at) {
    return (seen_chunk){at->road, at->chunk, &at->own, &at->section, {0, 0, 0}};
}

void tm_site_triangles(const site *at, uint32_t quad, const face *strip, cover triangles[2]) {
    seen_chunk own = own_chunk(at);
    make_triangles(&own, quad, strip->left, strip->right, triangles);
}

/* There must be room for two more covers. */
static void add_covers(site *at, const seen_chunk *seen, uint32_t quad, uint8_t left, uint8_t right,
                       bool is_verge) {
    const uint8_t *edges = is_verge ? seen->section->verge_edge : seen->section->deck_edge;
    const road_chunk *links = &seen->road->chunks[seen->id];
    cover *pair = at->covers + at->cover_count;
    at->cover_count += 2;
    make_triangles(seen, quad, left, right, pair);
    pair[0].is_verge = pair[1].is_verge = is_verge;
    pair[0].is_rim[0] = quad == 0 && links->previous == TRK_NO_CHUNK;
    pair[0].is_rim[2] = left == edges[0];
    pair[1].is_rim[0] = right == edges[1];
    pair[1].is_rim[1] = quad + 2 == seen->swept->chunk.section_count && links->next == TRK_NO_CHUNK;
}

static bool add_quad(site *at, const seen_chunk *seen, uint32_t quad) {
    const cross_section *section = seen->section;
    size_t most = at->cover_count + 2 * ((size_t)section->strip_count + 2);
    if (!RESERVE(at->allocator, at->covers, at->cover_capacity, most))
        return false;
    for (const face *strip = section->strips; strip < section->strips + section->strip_count;
         strip++)
        if (strip->kind == FACE_DECK)
            add_covers(at, seen, quad, strip->left, strip->right, false);
    if (section->verge_edge[0] != section->deck_edge[0])
        add_covers(at, seen, quad, section->verge_edge[0], section->deck_edge[0], true);
    if (section->verge_edge[1] != section->deck_edge[1])
        add_covers(at, seen, quad, section->deck_edge[1], section->verge_edge[1], true);
    return true;
}

/* Whether a stretch of some road is the very stretch that one of the site's quads lies in. */
static bool is_same_pass(const site *at, uint32_t quad, const road *other, double from, double to) {
    return other == at->road && gap_along(other, s_of(&at->own, quad), s_of(&at->own, quad + 1),
                                          from, to) <= OWN_PASS_WIDTHS * other->width;
}

static bool add_chunk(site *at, const seen_chunk *seen, const box3 *own_bounds) {
    for (uint32_t quad = 0; quad + 1 < seen->swept->chunk.section_count; quad++) {
        box3 bounds = box_grown(bounds_of_quad(seen, quad), 0, MAX_JOINED_GAP);
        double from = s_of(seen->swept, quad), to = s_of(seen->swept, quad + 1);
        uint32_t own_quads = boxes_touch(&bounds, own_bounds) ? at->own.chunk.section_count - 1 : 0;
        bool touches = false;
        for (uint32_t own = 0; own < own_quads && !touches; own++)
            touches = boxes_touch(&bounds, &at->quad_bounds[own]) &&
                      !is_same_pass(at, own, seen->road, from, to);
        if (touches && !add_quad(at, seen, quad))
            return false;
    }
    return true;
}

typedef struct gathering {
    site *at;
    box3 reach;      /* in the track's coordinates */
    box3 own_bounds; /* from the chunk's origin */
    bool failed;
} gathering;

static void add_road(void *context, uint32_t id) {
    gathering *job = context;
    site *at = job->at;
    const road *other = &at->roads[id];
    if (!other->can_join)
        return;
    cross_section section;
    tm_cross_section_read(&section, other->mesh);
    for (uint32_t chunk = 0; chunk < other->slot_count && !job->failed; chunk++) {
        if (!other->chunks[chunk].revision ||
            !boxes_touch(&other->chunks[chunk].bounds, &job->reach))
            continue;
        job->failed = !tm_chunk_sweep(&at->other, other->mesh, chunk, at->allocator);
        seen_chunk seen = {other, chunk, &at->other, &section,
                           v3_sub(at->other.chunk.origin, at->own.chunk.origin)};
        job->failed = job->failed || !add_chunk(at, &seen, &job->own_bounds);
    }
}

bool tm_site_open(site *at, const road *own, uint32_t chunk) {
    at->road = own;
    at->chunk = chunk;
    at->cover_count = at->near_count = 0;
    tm_cross_section_read(&at->section, own->mesh);
    if (!tm_chunk_sweep(&at->own, own->mesh, chunk, at->allocator))
        return false;
    if (!own->can_join)
        return true;
    uint32_t quad_count = at->own.chunk.section_count - 1;
    if (!RESERVE(at->allocator, at->quad_bounds, at->quad_capacity, quad_count))
        return false;
    gathering job = {at, box_grown(own->chunks[chunk].bounds, 0, MAX_JOINED_GAP), EMPTY_BOX3,
                     false};
    seen_chunk seen = own_chunk(at);
    for (uint32_t quad = 0; quad < quad_count; quad++) {
        box3 bounds = at->quad_bounds[quad] = bounds_of_quad(&seen, quad);
        if (!box_is_empty(bounds))
            job.own_bounds = box_with(box_with(job.own_bounds, bounds.min), bounds.max);
    }
    tm_box_tree_search(&at->meshed->boxes, &job.reach, add_road, &job);
    return !job.failed && RESERVE(at->allocator, at->near, at->near_capacity, at->cover_count);
}

void tm_site_free(site *at) {
    tm_release(at->allocator, at->own.vertices);
    tm_release(at->allocator, at->other.vertices);
    tm_release(at->allocator, at->quad_bounds);
    tm_release(at->allocator, at->covers);
    tm_release(at->allocator, (void *)at->near);
}

/* Seen from above, whether a box lies wholly beyond one of a cover's edges. */
static bool is_clear_of(const cover *triangle, const box3 *bounds, double margin) {
    for (int i = 0; i < 3; i++) {
        trk_vec3 from = triangle->corners[i].position, to = triangle->corners[(i + 1) % 3].position;
        trk_vec3 innermost = {to.y > from.y ? bounds->min.x - margin : bounds->max.x + margin,
                              to.x > from.x ? bounds->max.y + margin : bounds->min.y - margin, 0};
        if (plan_turn(from, to, innermost) < 0)
            return true;
    }
    return false;
}

void tm_site_choose(site *at, uint32_t quad, const box3 *bounds) {
    at->near_count = 0;
    if (at->cover_count == 0 || box_is_empty(at->quad_bounds[quad]))
        return;
    for (const cover *other = at->covers; other < at->covers + at->cover_count; other++)
        if (boxes_touch(&other->bounds, bounds) &&
            !is_clear_of(other, bounds, CLEAR_WIDTHS * at->road->width) &&
            !is_same_pass(at, quad, other->road, other->from, other->to))
            at->near[at->near_count++] = other;
}

bool tm_cover_point(const cover *triangle, trk_vec3 position, road_point *point, trk_vec3 *normal) {
    const road_point *corners = triangle->corners;
    double area = plan_turn(corners[0].position, corners[1].position, corners[2].position);
    bool inside = area > 0;
    trk_vec3 normal_sum = {0, 0, 0};
    *point = (road_point){.position = {position.x, position.y, 0}};
    for (int i = 0; i < 3 && area > 0; i++) {
        double weight =
            plan_turn(corners[(i + 1) % 3].position, corners[(i + 2) % 3].position, position) /
            area;
        inside = inside && weight >= -INSIDE_SLACK;
        point->position.z += weight * corners[i].position.z;
        point->s += weight * corners[i].s;
        point->centre_z += weight * corners[i].centre_z;
        normal_sum = v3_add_scaled(normal_sum, triangle->normals[i], weight);
    }
    if (normal)
        *normal = normal_sum;
    return inside;
}
