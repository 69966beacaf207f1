/* The final triangles of a whole track, and measures of them that use none of the library. */
#ifndef TESTS_TRACK_SURFACE_SOLIDS_H
#define TESTS_TRACK_SURFACE_SOLIDS_H

#include "geom/hash.h"
#include "io/tracks.h"
#include "track/roads.h"
#include "track/surface/weld.h"

typedef struct triangle {
    trk_vec3 corners[3];
    double u[3];
    uint8_t material;
} triangle;

typedef struct solid {
    triangle *triangles;
    size_t count, capacity;
} solid;

/* With a tolerance, it is what an export has as its collider. */
static inline solid solid_within(const trk_meshed *meshed, double tolerance) {
    solid whole = {0};
    for (size_t path = 0; path < trk_meshed_describe(meshed).path_count; path++) {
        welder job = {.meshed = meshed, .desc = &(weld_desc){.z_up = true, .tolerance = tolerance}};
        for (tm_welder_start(&job, path); tm_welder_next(&job);) {
            require(ARRAY_RESERVE(whole.triangles, whole.capacity,
                                  whole.count + job.index_count / 3 + 1) &&
                    whole.triangles);
            for (size_t i = 0; i < job.index_count; i++) {
                uint32_t vertex = job.indices[i];
                whole.triangles[whole.count].corners[i % 3] = welded_position(&job, vertex);
                whole.triangles[whole.count].u[i % 3] = job.mesh->vertices[vertex].u;
                whole.triangles[whole.count].material = job.mesh->materials[vertex];
                whole.count += i % 3 == 2;
            }
        }
        require(!job.out_of_memory);
        tm_welder_free(&job);
    }
    return whole;
}

static inline solid solid_of(const trk_meshed *meshed) {
    return solid_within(meshed, 0);
}

static inline solid solid_of_track(trk_track *track) {
    trk_meshed *meshed = mesh_track(track);
    solid whole = solid_of(meshed);
    trk_meshed_destroy(meshed);
    return whole;
}

/* Its length is the triangle's area. */
static inline trk_vec3 area_vector(const triangle *own) {
    const trk_vec3 *c = own->corners;
    return v3_scale(v3_cross(v3_sub(c[1], c[0]), v3_sub(c[2], c[0])), 0.5);
}

/* Of the faces that look up, seen from above. */
static inline double plan_area(const solid *whole, uint8_t material) {
    double area = 0;
    for (size_t i = 0; i < whole->count; i++)
        if (whole->triangles[i].material == material)
            area += greater(area_vector(&whole->triangles[i]).z, 0);
    return area;
}

/* The volume within a closed surface. With a hole, it depends on `apex`. */
static inline double volume_about(const solid *whole, trk_vec3 apex) {
    double volume = 0;
    for (size_t i = 0; i < whole->count; i++)
        volume += v3_dot(v3_sub(whole->triangles[i].corners[0], apex),
                         area_vector(&whole->triangles[i])) /
                  3;
    return volume;
}

/* How many faces of a material look up at (x, y). `z` gets the height of the last. */
static inline int layers_at(const solid *whole, uint8_t material, double x, double y, double *z) {
    int layers = 0;
    for (const triangle *own = whole->triangles; own < whole->triangles + whole->count; own++) {
        bool inside = own->material == material;
        for (int i = 0; i < 3 && inside; i++) {
            trk_vec3 a = own->corners[i], b = own->corners[(i + 1) % 3];
            inside = (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x) > 0;
        }
        if (inside) {
            trk_vec3 normal = area_vector(own), a = own->corners[0];
            *z = a.z - (normal.x * (x - a.x) + normal.y * (y - a.y)) / normal.z;
            layers++;
        }
    }
    return layers;
}

/* The u of the asphalt at (x, y), or NaN. */
static inline double u_at(const solid *whole, double x, double y) {
    for (const triangle *own = whole->triangles; own < whole->triangles + whole->count; own++) {
        triangle raised = *own; /* to the height of its u */
        double u;
        for (int i = 0; i < 3; i++)
            raised.corners[i].z = own->u[i];
        if (layers_at(&(solid){&raised, 1, 1}, TRK_MATERIAL_ASPHALT, x, y, &u))
            return u;
    }
    return NAN;
}

static inline void add_path(trk_track *track, trk_path_desc desc, trk_profile profile) {
    require(trk_track_insert_path(track, trk_track_describe(track).path_count, &desc,
                                  &(trk_path_details){.profile = profile}, NULL));
}

#define ROAD ((trk_profile){.kind = TRK_PROFILE_ROAD})

static inline trk_track *joined_track(double radius, const trk_host *host) {
    trk_track *track = trk_track_create_with(
        &(trk_track_settings){.junctions = true, .junction_radius = radius}, host, NULL);
    require(track);
    return track;
}

static inline void set_junctions(trk_track *track, bool junctions) {
    trk_track_settings settings = trk_track_get_settings(track);
    settings.junctions = junctions;
    require(trk_track_set_settings(track, &settings, NULL));
}

/* The same paths, each swept alone. */
static inline solid solid_apart(trk_track *track) {
    set_junctions(track, false);
    solid apart = solid_of_track(track);
    set_junctions(track, true);
    return apart;
}

static inline void add_straight(trk_track *track, trk_vec3 from, trk_vec3 to, double bank) {
    trk_knot knots[] = {knot_at(from, 10), knot_at(to, 10)};
    knots[0].bank = knots[1].bank = bank;
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = 2}, ROAD);
}

/* In a closed surface with no crack, each edge is run along as often one way as the other, between
 * the very same positions. */
static inline bool is_watertight(const solid *whole) {
    uint64_t balance = 0;
    for (const triangle *own = whole->triangles; own < whole->triangles + whole->count; own++)
        for (int i = 0; i < 3; i++) {
            trk_vec3 a = own->corners[i], b = own->corners[(i + 1) % 3];
            balance +=
                hash_position(hash_position(0, a), b) - hash_position(hash_position(0, b), a);
        }
    return balance == 0;
}

#endif
