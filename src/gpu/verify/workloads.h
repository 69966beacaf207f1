/* Workloads: how a path changes from frame to frame. Any of them runs with any strategy, on any
 * track. Makes no GL call. */
#ifndef GPU_VERIFY_WORKLOADS_H
#define GPU_VERIFY_WORKLOADS_H

#include <trackmesh/mesh.h>

/* A workload under way. The same track and seed give the same frames. */
typedef struct gpu_script {
    const struct gpu_workload *workload;
    trk_path *path;
    trk_mesh *mesh;
    const trk_knot *knots; /* of the track as it began */
    trk_knot *moved;       /* scratch space for as many */
    size_t knot_count;
    uint64_t random;
    size_t step; /* how many have been taken */
} gpu_script;

typedef struct gpu_workload {
    const char *name;
    bool (*step)(gpu_script *script, trk_error *error);
} gpu_workload;

enum { GPU_WORKLOAD_COUNT = 5 };

extern const gpu_workload gpu_workloads[GPU_WORKLOAD_COUNT];

/* Errors: INPUT, with the names that exist. */
const gpu_workload *gpu_workload_find(const char *name, trk_error *error);

/* The track is taken as open, so that it can be cut short. Its knots, of which there are at least
 * two, must outlive the script. Call gpu_script_free afterwards, whatever the result. */
bool gpu_script_start(gpu_script *script, const gpu_workload *workload, const trk_path_desc *track,
                      const trk_mesh_desc *mesh, uint64_t seed, trk_error *error);

/* Makes the next frame's splices. Updating the mesh is left to the caller. */
bool gpu_script_step(gpu_script *script, trk_error *error);

void gpu_script_free(gpu_script *script);

#endif
