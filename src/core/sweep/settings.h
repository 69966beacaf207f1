/* What decides a mesh's sections, besides its knots. */
#ifndef CORE_SWEEP_SETTINGS_H
#define CORE_SWEEP_SETTINGS_H

#include "core/kernel/kernel.h"

#define DEFAULT_ERROR 1e-3 /* as a share of the typical width */

/* What depends on the size of the whole track: see update/scale.h. */
struct scale {
    double typical_width, max_error;
    double step;   /* of the lattice; 0 until the mesh has had a live span */
    double widest; /* of any span since the last full rebuild */
};

struct mesh_settings {
    const struct kernel *kernel;
    uint32_t subdivisions;
    struct scale scale;
    struct profile profile;
    struct spacing_cache *spacings; /* NULL but during some updates */
};

static inline struct step_rule settings_step_rule(const struct mesh_settings *settings) {
    const struct scale *scale = &settings->scale;
    return (struct step_rule){.subdivisions = settings->subdivisions,
                              .max_error =
                                  greater(scale->max_error - scale->step, scale->max_error / 2),
                              .extent = CHUNK_EXTENT * scale->step,
                              .overhang = settings->profile.overhang,
                              .spacings = settings->spacings,
                              .tangle_width = scale->max_error / DEFAULT_ERROR};
}

#endif
