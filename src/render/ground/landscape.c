/* Building the tree of clusters, and cutting it for a view. */
#include "render/ground/landscape.h"

#include "base/array.h"
#include "base/fail.h"
#include "render/detail/draw_list.h"
#include "render/ground/woods.h"

enum { LEAF_VERTICES = 4, MAX_DEPTH = 96 };

/* A collapse also moves shading. These bound that, as shares of a cluster's radius. */
static const double TILT_ERROR = 0.25; /* for each radian between its normals */
static const double LEAST_ERROR = 0.04;

/* A collapse changes triangles well outside the cluster. */
static const double CULLING_RADII = 3;

/* Metres from a road. */
static const double MOWN_WITHIN = 10, WILD_BEYOND = 70;

typedef struct land_cluster {
    uint32_t first_vertex, end_vertex;
    uint32_t stand_in;    /* the vertex that it collapses to */
    uint32_t second_half; /* a cluster, or 0 for a leaf */
    uint32_t first_triangle, triangle_count;
    float radius, error; /* round the stand-in, and of a collapse, in metres */
} land_cluster;

struct landscape {
    trk_ground *ground;
    land_vertex *vertices; /* each cluster's are consecutive */
    size_t vertex_count;
    land_cluster *clusters; /* each is followed by its first half */
    size_t cluster_count, cluster_capacity;
    uint32_t (*triangles)[3]; /* by the cluster that must be open for them to have three corners */
    uint32_t *stand_ins;      /* for each vertex, the one that it was last collapsed to */
    model_list woods;
};

/* ---- The tree -------------------------------------------------------------------------------- */

typedef struct sorted_vertex {
    float position[3], normal[3];
    uint32_t index; /* in the ground */
} sorted_vertex;

static box3 bounds_of(const sorted_vertex *vertices, const land_cluster *part) {
    box3 bounds = EMPTY_BOX3;
    for (uint32_t i = part->first_vertex; i < part->end_vertex; i++)
        bounds = box_with(bounds, v3_of_floats(vertices[i].position));
    return bounds;
}

static double square(trk_vec3 v) {
    return v3_dot(v, v);
}

static void measure(const sorted_vertex *vertices, trk_vec3 middle, land_cluster *part) {
    double nearest = INFINITY;
    for (uint32_t i = part->first_vertex; i < part->end_vertex; i++) {
        double away = square(v3_sub(v3_of_floats(vertices[i].position), middle));
        part->stand_in = away < nearest ? i : part->stand_in;
        nearest = lesser(away, nearest);
    }
    trk_vec3 centre = v3_of_floats(vertices[part->stand_in].position);
    trk_vec3 normal = v3_of_floats(vertices[part->stand_in].normal);
    double reach = 0, stray = 0, tilt = 0;
    for (uint32_t i = part->first_vertex; i < part->end_vertex; i++) {
        trk_vec3 offset = v3_sub(v3_of_floats(vertices[i].position), centre);
        reach = greater(square(offset), reach);
        stray = greater(fabs(v3_dot(offset, normal)), stray);
        tilt = greater(square(v3_sub(v3_of_floats(vertices[i].normal), normal)), tilt);
    }
    part->radius = (float)sqrt(reach);
    part->error =
        (float)greater(stray, part->radius * greater(TILT_ERROR * sqrt(tilt), LEAST_ERROR));
}

/* Cuts the longer side in plan, and returns where the second half starts. */
static uint32_t halve(sorted_vertex *vertices, const land_cluster *part, box3 bounds) {
    int axis = bounds.max.y - bounds.min.y > bounds.max.x - bounds.min.x;
    trk_vec3 middle = v3_lerp(bounds.min, bounds.max, 0.5);
    double cut = axis ? middle.y : middle.x;
    uint32_t split = part->first_vertex;
    for (uint32_t i = split; i < part->end_vertex; i++) {
        sorted_vertex vertex = vertices[i];
        if (vertex.position[axis] < cut) {
            vertices[i] = vertices[split];
            vertices[split++] = vertex;
        }
    }
    return split;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static bool add_cluster(landscape *land, sorted_vertex *vertices, uint32_t first, uint32_t end,
                        int depth) {
    if (!ARRAY_RESERVE(land->clusters, land->cluster_capacity, land->cluster_count + 1))
        return false;
    size_t number = land->cluster_count++;
    land_cluster part = {.first_vertex = first, .end_vertex = end};
    box3 bounds = bounds_of(vertices, &part);
    bool is_leaf = end - first <= LEAF_VERTICES || depth == MAX_DEPTH;
    uint32_t split = is_leaf ? first : halve(vertices, &part, bounds);
    if (split > first) {
        if (!add_cluster(land, vertices, first, split, depth + 1))
            return false;
        part.second_half = (uint32_t)land->cluster_count;
        if (!add_cluster(land, vertices, split, end, depth + 1))
            return false;
    }
    measure(vertices, v3_lerp(bounds.min, bounds.max, 0.5), &part);
    land->clusters[number] = part;
    return true;
}

/* The smallest cluster that holds two of the corners. One of the two is always the middle corner
 * in the order of the vertices. */
static uint32_t cluster_of(const landscape *land, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t low = a < b ? a : b, high = a < b ? b : a;
    uint32_t middle = c < low ? low : c > high ? high : c;
    low = c < low ? c : low;
    high = c > high ? c : high;
    uint32_t number = 0;
    while (land->clusters[number].second_half) {
        uint32_t second = land->clusters[number].second_half;
        uint32_t half = middle < land->clusters[second].first_vertex ? number + 1 : second;
        if (low < land->clusters[half].first_vertex && high >= land->clusters[half].end_vertex)
            break;
        number = half;
    }
    return number;
}

/* `places` gives each of the ground's vertices its new number. */
static bool sort_triangles(landscape *land, const trk_ground_mesh *mesh, const uint32_t *places) {
    size_t count = mesh->index_count / 3;
    uint32_t *owners = malloc(count * sizeof *owners);
    land->triangles = malloc(count * sizeof *land->triangles);
    bool has_room = owners && land->triangles;
    for (size_t i = 0; has_room && i < count; i++) {
        const uint32_t *old = mesh->indices + 3 * i;
        owners[i] = cluster_of(land, places[old[0]], places[old[1]], places[old[2]]);
        land->clusters[owners[i]].triangle_count++;
    }
    uint32_t end = 0;
    for (land_cluster *part = land->clusters; part < land->clusters + land->cluster_count; part++)
        part->first_triangle = end += part->triangle_count;
    for (size_t i = 0; has_room && i < count; i++) {
        uint32_t *corners = land->triangles[--land->clusters[owners[i]].first_triangle];
        for (size_t corner = 0; corner < 3; corner++)
            corners[corner] = places[mesh->indices[3 * i + corner]];
    }
    free(owners);
    return has_room;
}

static int8_t to_signed_byte(double share) {
    return (int8_t)lround(clamp(share, -1, 1) * INT8_MAX);
}

static land_vertex pack(const trk_ground *ground, trk_vec3 origin, const sorted_vertex *vertex) {
    const float *at = vertex->position, *normal = vertex->normal;
    double clearance = trk_ground_clearance(ground, origin.x + at[0], origin.y + at[1]);
    return (land_vertex){
        {at[0], at[1], at[2]},
        {to_signed_byte(normal[0]), to_signed_byte(normal[1]), to_signed_byte(normal[2])},
        to_signed_byte(greater(clearance - MOWN_WITHIN, 0) / (WILD_BEYOND - MOWN_WITHIN))};
}

static bool build_tree(landscape *land, const trk_ground_info *info) {
    uint32_t count = (uint32_t)info->land.vertex_count;
    sorted_vertex *sorted = malloc(count * sizeof *sorted);
    land->vertices = malloc(count * sizeof *land->vertices);
    land->stand_ins = malloc(count * sizeof *land->stand_ins);
    land->vertex_count = count;
    bool built = sorted && land->vertices && land->stand_ins;
    for (uint32_t i = 0; built && i < count; i++) {
        sorted[i].index = i;
        memcpy(sorted[i].position, info->land.vertices[i].position, sizeof sorted->position);
        memcpy(sorted[i].normal, info->land.vertices[i].normal, sizeof sorted->normal);
    }
    built = built && add_cluster(land, sorted, 0, count, 0);
    for (uint32_t i = 0; built && i < count; i++) {
        land->vertices[i] = pack(land->ground, info->origin, &sorted[i]);
        land->stand_ins[sorted[i].index] = i;
    }
    free(sorted);
    return built && sort_triangles(land, &info->land, land->stand_ins);
}

landscape *landscape_create(trk_ground *ground, trk_error *error) {
    landscape *land = calloc(1, sizeof *land);
    if (!land) {
        trk_ground_destroy(ground);
        fail_memory(error);
        return NULL;
    }
    land->ground = ground;
    trk_ground_info info = trk_ground_describe(ground);
    if (!info.land.index_count || (build_tree(land, &info) && woods_plant(&land->woods, ground)))
        return land;
    landscape_destroy(land);
    fail_memory(error);
    return NULL;
}

void landscape_destroy(landscape *land) {
    if (!land)
        return;
    trk_ground_destroy(land->ground);
    free(land->vertices);
    free(land->clusters);
    free(land->triangles);
    free(land->stand_ins);
    free(land->woods.items);
    free(land);
}

landscape_info landscape_describe(const landscape *land) {
    return (landscape_info){land->ground, land->vertices, land->vertex_count, land->woods.items,
                            land->woods.count};
}

/* ---- A view ---------------------------------------------------------------------------------- */

typedef struct land_listing {
    landscape *land;
    const frustum *sides;
    trk_vec3 origin;
    double units; /* of error that are allowed */
    index_list *list;
} land_listing;

static bool may_collapse(const land_listing *listing, const land_cluster *part) {
    trk_vec3 centre =
        v3_add(listing->origin, v3_of_floats(listing->land->vertices[part->stand_in].position));
    scales seen = frustum_scales(listing->sides, centre, CULLING_RADII * part->radius);
    return part->error <= listing->units * seen.least;
}

/* Lists the triangles by their own corners, and sets the stand-ins of the cluster's vertices. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static bool list_cluster(const land_listing *listing, uint32_t number) {
    landscape *land = listing->land;
    const land_cluster *part = &land->clusters[number];
    bool collapses = may_collapse(listing, part);
    if (collapses || !part->second_half)
        for (uint32_t i = part->first_vertex; i < part->end_vertex; i++)
            land->stand_ins[i] = collapses ? part->stand_in : i;
    if (collapses)
        return true;
    index_list *list = listing->list;
    size_t count = 3 * (size_t)part->triangle_count;
    if (!ARRAY_RESERVE(list->indices, list->capacity, list->count + count + 1))
        return false;
    memcpy(list->indices + list->count, land->triangles + part->first_triangle,
           count * sizeof *list->indices);
    list->count += count;
    return !part->second_half ||
           (list_cluster(listing, number + 1) && list_cluster(listing, part->second_half));
}

bool landscape_list(landscape *land, const frustum *sides, double pixels, index_list *list) {
    land_listing listing = {land, sides, trk_ground_describe(land->ground).origin,
                            pixels * sides->units_per_pixel, list};
    list->count = 0;
    if (land->cluster_count && !list_cluster(&listing, 0))
        return false;
    for (size_t i = 0; i < list->count; i++)
        list->indices[i] = land->stand_ins[list->indices[i]];
    return true;
}
