/* How a ground lies against the welded surface, which is made by other code than the ground reads.
 */
#ifndef TRACK_GROUND_GAPS_H
#define TRACK_GROUND_GAPS_H

#include <trackmesh/ground.h>
#include <trackmesh/physics.h>

#include "geom/plan.h"
#include "track/roads.h"

/* Of the surface above the land, at the corners, sides and middles of the triangles that face up.
 */
typedef struct gaps {
    double least;           /* of all but concrete; negative where the land covers one */
    double most;            /* of the driving surface */
    trk_vec3 worst;         /* where that is */
    size_t count, floating; /* points of the driving surface, and those more than 20 cm up */
} gaps;

static inline void add_gap(gaps *found, const trk_ground *ground, trk_vec3 point, bool is_driven) {
    double gap = point.z - trk_ground_height(ground, point.x, point.y, NULL);
    found->least = lesser(found->least, gap);
    found->count += is_driven;
    found->floating += is_driven && gap > 0.2;
    if (is_driven && gap > found->most) {
        found->most = gap;
        found->worst = point;
    }
}

static inline gaps measure_gaps(const trk_meshed *meshed, const trk_ground *ground) {
    trk_weld_desc desc = {.origin = trk_ground_describe(ground).origin};
    trk_weld_counts room;
    require(trk_meshed_weld_counts(meshed, &desc, &room, NULL));
    float(*positions)[3] = calloc(room.vertex_count + 1, sizeof *positions);
    uint32_t(*indices)[3] = calloc(room.triangle_count + 1, sizeof *indices);
    uint32_t *materials = calloc(room.triangle_count + 1, sizeof *materials);
    trk_weld_arrays arrays = {room, .positions.first = positions, .indices.first = indices,
                              .materials.first = materials};
    require(positions && indices && materials && trk_meshed_weld(meshed, &desc, &arrays, NULL));
    gaps found = {.least = INFINITY};
    for (size_t i = 0; i < room.triangle_count; i++) {
        trk_vec3 at[3];
        for (int k = 0; k < 3; k++)
            at[k] = v3_add(desc.origin, v3_of_floats(positions[indices[i][k]]));
        bool is_driven = materials[i] == TRK_MATERIAL_ASPHALT;
        if (materials[i] == TRK_MATERIAL_CONCRETE ||
            (!is_driven && v3_unit(v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0]))).z < 0.5))
            continue;
        for (int k = 0; k < 3; k++) {
            add_gap(&found, ground, at[k], is_driven);
            add_gap(&found, ground, v3_lerp(at[k], at[(k + 1) % 3], 0.43), is_driven);
        }
        add_gap(&found, ground, v3_lerp(v3_lerp(at[0], at[1], 0.5), at[2], 0.3), is_driven);
    }
    free(positions);
    free(indices);
    free(materials);
    return found;
}

/* How many columns pass through a road below their tops, or do not start at the land. */
static inline size_t count_bad_supports(const trk_meshed *meshed, const trk_ground *ground) {
    trk_collider *collider = trk_collider_create(meshed, NULL);
    require(collider);
    trk_ground_info info = trk_ground_describe(ground);
    size_t bad = 0;
    for (const trk_support *own = info.supports; own < info.supports + info.support_count; own++) {
        bool is_bad =
            fabs(trk_ground_height(ground, own->foot.x, own->foot.y, NULL) - own->foot.z) > 1e-6;
        for (int i = 0; i < 8; i++) {
            trk_vec3 from = v3_add_scaled(
                own->foot, (trk_vec3){cos(i * PI / 4), sin(i * PI / 4), 0}, own->radius);
            trk_contact contact;
            is_bad |= trk_collider_cast(collider, from, (trk_vec3){0, 0, 1},
                                        own->height - 4 * own->radius, &contact);
        }
        bad += is_bad;
    }
    trk_collider_destroy(collider);
    return bad;
}

#endif
