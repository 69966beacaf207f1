/* Giving each member of a stream its room. */
#include "gpu/members.h"

#include <assert.h>

#include "base/array.h"

enum {
    SHORT_SLOTS = 2, /* a mesh of no more is cut off after its last vertex */
    SPARE_SLOTS = 2, /* for an edit to split chunks */
    SPARE_VERTICES = 16384
};

static size_t whole_grains(size_t vertices) {
    return (vertices + GPU_GRAIN_VERTICES - 1) / GPU_GRAIN_VERTICES * GPU_GRAIN_VERTICES;
}

static bool is_short(const gpu_members *members, const trk_mesh_info *info) {
    return !members->sole && info->slot_count <= SHORT_SLOTS;
}

static size_t needed_room(const gpu_members *members, const trk_mesh *mesh) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    if (info.slot_count == 0 || !is_short(members, &info))
        return info.slot_count * info.slot_vertices;
    trk_chunk last = {0};
    trk_mesh_chunk(mesh, (uint32_t)info.slot_count - 1, &last);
    return (info.slot_count - 1) * info.slot_vertices + last.vertex_count;
}

/* Leaves room for edits, and more for a mesh that has been seen to grow. */
static size_t ample_room(const gpu_members *members, const trk_mesh *mesh, bool growing) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    if (info.slot_count == 0 || is_short(members, &info))
        return needed_room(members, mesh) * (growing ? 2 : 1);
    size_t slots = info.slot_count + info.slot_count / (growing ? 2 : 8) + SPARE_SLOTS;
    return slots * info.slot_vertices;
}

static void place(gpu_members *members, uint32_t id, size_t room) {
    gpu_member *member = &members->items[id];
    assert(member->is_stale);
    *member = (gpu_member){member->mesh, members->end, room, .is_stale = true};
    members->end += whole_grains(room);
    members->last = id;
}

bool gpu_members_set(gpu_members *members, uint32_t id, trk_mesh *mesh) {
    size_t count = (size_t)id + 1;
    if (!ARRAY_RESERVE(members->items, members->id_capacity, count) ||
        !ARRAY_RESERVE(members->stale, members->stale_capacity, count))
        return false;
    while (members->id_count < count)
        members->items[members->id_count++] = (gpu_member){0};
    gpu_member *member = &members->items[id];
    members->mesh_count -= member->mesh != NULL;
    members->mesh_count += mesh != NULL;
    *member = (gpu_member){.mesh = mesh, .is_stale = member->is_stale};
    gpu_members_touch(members, id);
    return true;
}

void gpu_members_touch(gpu_members *members, uint32_t id) {
    assert(id < members->id_count);
    gpu_member *member = &members->items[id];
    if (member->mesh && !member->is_stale) {
        member->is_stale = true;
        members->stale[members->stale_count++] = id;
    }
}

bool gpu_members_fit(gpu_members *members) {
    for (size_t i = 0; i < members->stale_count; i++) {
        const gpu_member *member = &members->items[members->stale[i]];
        if (!member->mesh || needed_room(members, member->mesh) <= member->room)
            continue;
        size_t room = ample_room(members, member->mesh, member->room > 0);
        if (members->end + whole_grains(room) > members->capacity)
            return false;
        place(members, members->stale[i], room);
    }
    return true;
}

void gpu_members_evict(gpu_members *members) {
    members->end = members->capacity = members->stale_count = 0;
    for (uint32_t id = 0; id < members->id_count; id++) {
        members->items[id] = (gpu_member){.mesh = members->items[id].mesh};
        gpu_members_touch(members, id);
    }
}

void gpu_members_lay_out(gpu_members *members, bool growing) {
    assert(members->end == 0 && members->stale_count == members->mesh_count);
    size_t short_vertices = 0;
    for (size_t i = 0; i < members->stale_count; i++) {
        const trk_mesh *mesh = members->items[members->stale[i]].mesh;
        trk_mesh_info info = trk_mesh_describe(mesh);
        bool cut_off = is_short(members, &info);
        size_t room = ample_room(members, mesh, growing && !cut_off);
        short_vertices += cut_off ? whole_grains(room) : 0;
        place(members, members->stale[i], room);
    }
    size_t spare = whole_grains(short_vertices / (growing ? 2 : 16) + SPARE_VERTICES);
    members->capacity = members->end + (members->sole ? 0 : spare);
}

static bool lags(const gpu_member *member, unsigned region) {
    return member->mesh && member->room > 0 &&
           member->revisions[region] != trk_mesh_describe(member->mesh).revision;
}

bool gpu_members_lag(const gpu_members *members, unsigned region) {
    for (size_t i = 0; i < members->stale_count; i++)
        if (lags(&members->items[members->stale[i]], region))
            return true;
    return false;
}

void gpu_members_prune(gpu_members *members, unsigned region_count) {
    size_t kept = 0;
    for (size_t i = 0; i < members->stale_count; i++) {
        gpu_member *member = &members->items[members->stale[i]];
        member->is_stale = false;
        for (unsigned region = 0; region < region_count && !member->is_stale; region++)
            member->is_stale = lags(member, region);
        if (member->is_stale)
            members->stale[kept++] = members->stale[i];
    }
    members->stale_count = kept;
}

size_t gpu_member_slots(const gpu_member *member) {
    size_t slot_vertices = trk_mesh_describe(member->mesh).slot_vertices;
    return (member->room + slot_vertices - 1) / slot_vertices;
}

size_t gpu_members_extent(const gpu_members *members) {
    const gpu_member *last = &members->items[members->last];
    if (!last->mesh || last->first_vertex + whole_grains(last->room) != members->end)
        return members->end;
    size_t needed = needed_room(members, last->mesh);
    return last->first_vertex + (needed < last->room ? needed : last->room);
}

void gpu_members_free(gpu_members *members) {
    free(members->items);
    free(members->stale);
}
