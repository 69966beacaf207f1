/* Which slots of a buffer are out of date, and the ranges to send them in. Makes no GL call. */
#ifndef GPU_UPLOAD_CHANGES_H
#define GPU_UPLOAD_CHANGES_H

#include <trackmesh/mesh.h>

typedef struct gpu_changes {
    uint32_t *slots; /* in rising order */
    size_t count;
} gpu_changes;

/* Neighbouring slots that are worth sending as one range. */
typedef struct gpu_run {
    size_t first, count; /* slots */
    size_t vertices;     /* that their chunks have */
    size_t extent;       /* vertices from the first slot's start to the last chunk's end */
    size_t next;         /* where the following run starts among the changes */
} gpu_run;

/* Lists the slots below `limit` whose chunks are later than the mesh's revision `since`, in time
 * that follows their number. changes->slots has room for `limit`. */
void gpu_list_changes(gpu_changes *changes, const trk_mesh *mesh, uint64_t since, size_t limit);

/* Moves `run`, which starts as zeros, on to the next run of at most `max_count` slots. Returns
 * false if there is none. */
bool gpu_next_run(const gpu_changes *changes, const trk_mesh *mesh, size_t max_count, gpu_run *run);

#endif
