/* The final triangles of a whole track, and measures of them that use none of the library. */
#ifndef TESTS_TRACK_SURFACE_SOLIDS_H
#define TESTS_TRACK_SURFACE_SOLIDS_H

#include "io/tracks.h"
#include "track/roads.h"
#include "track/surface/weld.h"

typedef struct triangle {
    trk_vec3 corners[3];
    uint8_t material;
} triangle;

typedef struct solid {
    triangle *triangles;
    size_t count, capacity;
} solid;

static inline solid solid_of(const trk_meshed *meshed) {
    solid whole = {0};
    for (size_t path = 0; path < trk_meshed_describe(meshed).path_count; path++) {
        surface welded;
        require(tm_weld(&welded, meshed, path, &(weld_desc){.z_up = true}, NULL));
        require(ARRAY_RESERVE(whole.triangles, whole.capacity,
                              whole.count + welded.index_count / 3 + 1) &&
                whole.triangles);
        for (size_t i = 0; i < welded.index_count; i++) {
            const surface_vertex *vertex = &welded.vertices[welded.indices[i]];
            whole.triangles[whole.count].corners[i % 3] = vertex->position;
            whole.triangles[whole.count].material = vertex->material;
            whole.count += i % 3 == 2;
        }
        tm_surface_free(&welded);
    }
    return whole;
}

static inline solid solid_of_track(trk_track *track) {
    trk_meshed *meshed = mesh_track(track);
    solid whole = solid_of(meshed);
    trk_meshed_destroy(meshed);
    return whole;
}

/* Its length is the triangle's area. */
static inline trk_vec3 area_vector(const triangle *face) {
    const trk_vec3 *c = face->corners;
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
    for (const triangle *face = whole->triangles; face < whole->triangles + whole->count; face++) {
        bool inside = face->material == material;
        for (int i = 0; i < 3 && inside; i++) {
            trk_vec3 a = face->corners[i], b = face->corners[(i + 1) % 3];
            inside = (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x) > 0;
        }
        if (inside) {
            trk_vec3 normal = area_vector(face), a = face->corners[0];
            *z = a.z - (normal.x * (x - a.x) + normal.y * (y - a.y)) / normal.z;
            layers++;
        }
    }
    return layers;
}

static inline void add_path(trk_track *track, trk_path_desc desc, trk_profile profile) {
    require(trk_track_insert_path(track, trk_track_describe(track).path_count, &desc,
                                  &(trk_path_details){.profile = profile}, NULL));
}

#define ROAD ((trk_profile){.kind = TRK_PROFILE_ROAD})

#endif
