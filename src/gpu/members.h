/* The meshes that share one vertex buffer, and where each lies in it. Makes no GL call.
 *
 *     | road | road | circuit: slot 0, slot 1, slot 2, spare | (left) | road |  free  |
 *
 * A member has the usual slots, counted from its first vertex. A short mesh is cut off after its
 * last vertex, since one slot would hold many like it. A member that outgrows its room moves to the
 * free end, and the room that it leaves is never written again, so no queued draw can be harmed.
 * When the free end runs out, all are laid out afresh in new storage. */
#ifndef GPU_MEMBERS_H
#define GPU_MEMBERS_H

#include <trackmesh/mesh.h>

enum {
    /* One being written, one queued and one being drawn. */
    GPU_RING_REGIONS = 3,
    /* Every member starts at a multiple of this many vertices. */
    GPU_GRAIN_VERTICES = 16
};

typedef struct gpu_member {
    trk_mesh *mesh;                       /* NULL if its id is not in use */
    size_t first_vertex, room;            /* in vertices */
    uint64_t revisions[GPU_RING_REGIONS]; /* of the mesh, as each region holds it */
    bool is_stale;                        /* it is in that list */
} gpu_member;

/* Starts as zeros, with `sole` set if it applies. */
typedef struct gpu_members {
    bool sole; /* there is only member 0, which keeps whole slots for its next update to fill */
    gpu_member *items; /* by id */
    size_t id_count, id_capacity;
    size_t mesh_count;
    uint32_t *stale; /* the ids of all members that some region may lack, in no order */
    size_t stale_count, stale_capacity;
    size_t end;      /* the first vertex that no member has had */
    size_t capacity; /* the vertices of one region */
    uint32_t last;   /* the id that was placed last */
} gpu_members;

/* Gives `id` another mesh, or none. Returns false if memory runs out. */
bool gpu_members_set(gpu_members *members, uint32_t id, trk_mesh *mesh);

/* Notes that a member's mesh may have changed. */
void gpu_members_touch(gpu_members *members, uint32_t id);

/* Moves the stale members that have outgrown their room. Returns false if they do not all fit. */
bool gpu_members_fit(gpu_members *members);

/* Takes every member's room away, as when the storage is lost. */
void gpu_members_evict(gpu_members *members);

/* Places all members after an eviction, and sets the capacity. `growing` leaves more to spare. */
void gpu_members_lay_out(gpu_members *members, bool growing);

/* Whether a region lacks anything. */
bool gpu_members_lag(const gpu_members *members, unsigned region);

/* Shortens the list of stale members to those that any of the first `region_count` lacks. */
void gpu_members_prune(gpu_members *members, unsigned region_count);

/* How many of its mesh's slots start within a member's room. */
size_t gpu_member_slots(const gpu_member *member);

/* The vertices from the region's start to the end of the last slot in use. */
size_t gpu_members_extent(const gpu_members *members);

void gpu_members_free(gpu_members *members);

#endif
