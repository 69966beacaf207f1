/* A node and a mesh for each path, with a primitive of interleaved vertices for each material.
 *
 * There are two passes over the chunks of all the paths, one to measure and one to write. In each,
 * a chunk is made on any thread, and then numbered and taken in order. */
#include "base/fail.h"
#include "io/write/glb/document.h"
#include "platform/file.h"
#include "track/surface/weld.h"
#include "track/text.h"

#define MEASURING_SHARE 0.2 /* of the work */

enum { FLUSH_BYTES = 1 << 18, FLUSHES_PER_WRITEBACK = 8 };

typedef struct gltf_vertex {
    float position[3], normal[3], uv[2], tangent[4];
} gltf_vertex;

/* The triangles of one material of a path, and the vertices that they alone use. */
typedef struct primitive {
    size_t path, material;
    size_t vertex_count, index_count;
} primitive;

/* Of one material's vertices, from the chunk's origin. The fourth makes a whole vector. */
typedef struct chunk_bounds {
    float min[4], max[4];
} chunk_bounds;

typedef struct chunk_slot {
    welder job;
    size_t path; /* that the welder has started on */
    weld_desc desc;
    double v_start, v_unit; /* glTF's v runs down the picture, so it falls along the path */
    chunk_bounds bounds[TRK_MAX_MATERIALS];
    gltf_vertex *vertices; /* one for each of the chunk's */
    size_t capacity;
    bool is_made;
} chunk_slot;

typedef struct listed_chunk {
    uint32_t path, id;
} listed_chunk;

/* A chunk adds to each view of its path. A view's bytes wait until there are enough of them, and
 * then go to their own place in the file. In a pipe, they also wait for their turn. */
typedef struct waiting_view {
    byte_list bytes;
    int64_t offset;
} waiting_view;

typedef struct surface_pass {
    gltf *doc;
    bool writes;
    listed_chunk *chunks;
    size_t chunk_count;
    chunk_slot *slots;
    weld_tally tally;

    /* Of each material of the path so far. */
    size_t vertex_counts[TRK_MAX_MATERIALS], index_counts[TRK_MAX_MATERIALS];
    box3 bounds[TRK_MAX_MATERIALS];

    const primitive *first, *end; /* of the path that is being written */
    bool can_seek;
    int64_t offset; /* of the stream */
    size_t flushes;
    waiting_view vertices[TRK_MAX_MATERIALS], indices[TRK_MAX_MATERIALS];
    /* Within its primitive, of each vertex that was new in the last chunk or in this one. Their
     * numbers in the path start from the two bases. */
    uint32_t *numbers, bases[2];
    size_t number_capacity;
} surface_pass;

/* ---- Measuring ------------------------------------------------------------------------------- */

/* A vertex between strips lies between two of its row, so the rows alone give the bounds. */
static bool measure_chunk(chunk_slot *slot) {
    welder *job = &slot->job;
    if (!job->is_built && !tm_welder_emit_rows(job))
        return false;
    const triangle_mesh *mesh = job->mesh;
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++)
        slot->bounds[i] =
            (chunk_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < mesh->vertex_count;) {
        uint8_t material = mesh->materials[i];
        chunk_bounds own = slot->bounds[material]; /* a copy, which stays in registers */
        for (; i < mesh->vertex_count && mesh->materials[i] == material; i++)
            if (job->is_sound || job->numbers[i] != NO_NUMBER)
                widen_to_vertex(own.min, own.max, &mesh->vertices[i]);
        slot->bounds[material] = own;
    }
    return true;
}

static void add_measures(surface_pass *pass, const chunk_slot *slot) {
    tm_welder_count(&slot->job, pass->vertex_counts, pass->index_counts);
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++) {
        const chunk_bounds *own = &slot->bounds[i];
        for (int end = 0; end < 2 && own->min[0] <= own->max[0]; end++) {
            trk_vec3 corner = v3_add(slot->job.shift, v3_of_floats(end ? own->max : own->min));
            pass->bounds[i] = box_with(pass->bounds[i], to_file_axes(corner, slot->desc.z_up));
        }
    }
}

static trk_vec3 as_floats(trk_vec3 v) {
    return (trk_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static bool add_primitive(gltf *doc, const primitive *own, box3 exact, bool is_first) {
    size_t count = own->vertex_count, material;
    gltf_view view;
    if (!tm_looks_find(&doc->looks, doc->to, own->path, (uint8_t)own->material, &material) ||
        !tm_gltf_promise_view(doc, count * sizeof(gltf_vertex), GLTF_VERTICES, sizeof(gltf_vertex),
                              &view))
        return false;
    box3 bounds = {as_floats(exact.min), as_floats(exact.max)};
    size_t position = tm_gltf_add_bounded_positions(doc, &view, count, bounds);
    size_t normal = tm_gltf_add_floats(doc, &view, offsetof(gltf_vertex, normal), count, 3);
    size_t uv = tm_gltf_add_floats(doc, &view, offsetof(gltf_vertex, uv), count, 2);
    size_t tangent = tm_gltf_add_floats(doc, &view, offsetof(gltf_vertex, tangent), count, 4);
    if (!tm_gltf_promise_view(doc, own->index_count * sizeof(uint32_t), GLTF_INDICES, 0, &view))
        return false;
    tm_bytes_print(
        &doc->lists[GLTF_MESHES],
        "%s{\"attributes\":{\"POSITION\":%zu,\"NORMAL\":%zu,\"TEXCOORD_0\":%zu,\"TANGENT\":%zu},"
        "\"indices\":%zu,\"material\":%zu}",
        is_first ? "" : ",", position, normal, uv, tangent,
        tm_gltf_add_indices(doc, &view, own->index_count), material);
    tm_bytes_add(&doc->primitives, own, sizeof *own);
    return !doc->primitives.failed || fail_memory(doc->to->error);
}

static bool add_mesh(const surface_pass *pass, size_t index) {
    gltf *doc = pass->doc;
    gltf_path path;
    tm_gltf_describe_path(doc, index, &path);
    size_t mesh = tm_gltf_start_mesh(doc, path.name, "");
    for (size_t material = 0, added = 0; material < TRK_MAX_MATERIALS; material++) {
        primitive own = {index, material, pass->vertex_counts[material],
                         pass->index_counts[material]};
        if (own.index_count > 0 && !add_primitive(doc, &own, pass->bounds[material], added++ == 0))
            return false;
    }
    tm_bytes_print(&doc->lists[GLTF_MESHES], "]}");
    tm_bytes_print(tm_gltf_start_root(doc, path.name, "", path.origin), ",\"mesh\":%zu}", mesh);
    return true;
}

static bool take_measures(surface_pass *pass, const chunk_slot *slot) {
    add_measures(pass, slot);
    return slot->job.chunk.next != TRK_NO_CHUNK || pass->tally.count == 0 ||
           add_mesh(pass, slot->path);
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* What the loop needs is read before it, as a float that it stores could alias any of that. */
static bool convert_vertices(chunk_slot *slot, const trk_allocator *allocator) {
    const welder *job = &slot->job;
    size_t count = job->mesh->vertex_count;
    if (!RESERVE(allocator, slot->vertices, slot->capacity, count))
        return false;
    const trk_vertex *own = job->mesh->vertices;
    const trk_vec3 shift = job->shift;
    const double v_start = slot->v_start - job->s / slot->v_unit, per_metre = 1 / slot->v_unit;
    const bool z_up = slot->desc.z_up;
    gltf_vertex *made = slot->vertices;
    for (size_t i = 0; i < count; i++, own++, made++) {
        v3_to_floats(to_file_axes(v3_add(shift, position_of(own)), z_up), made->position);
        v3_to_floats(to_file_axes(unit_normal(own), z_up), made->normal);
        made->uv[0] = own->u;
        made->uv[1] = (float)(v_start - own->v * per_metre);
        put_tangent(job, i, made->tangent);
    }
    return true;
}

/* Unless the view is whole, what is written ends at a round offset, which is faster. */
static bool flush_view(surface_pass *pass, waiting_view *view, bool is_whole) {
    const writing *to = pass->doc->to;
    int64_t gap = view->offset - pass->offset;
    size_t size = view->bytes.size;
    if (!is_whole && (size < FLUSH_BYTES || (gap != 0 && !pass->can_seek)))
        return true;
    if (gap != 0 && fseeko(to->stream, gap, SEEK_CUR) != 0)
        return ferror(to->stream) ||
               FAIL(to->error, TRK_ERROR_SYSTEM, "%s: cannot seek in it", to->file);
    view->bytes.size = is_whole ? 0 : ((uint64_t)view->offset + size) % FLUSH_BYTES;
    size -= view->bytes.size;
    fwrite(view->bytes.items, 1, size, to->stream);
    memmove(view->bytes.items, view->bytes.items + size, view->bytes.size);
    pass->offset = view->offset += (int64_t)size;
    if (!is_whole && ++pass->flushes % FLUSHES_PER_WRITEBACK == 0)
        tm_start_writeback(to->stream);
    return true;
}

static void start_views(surface_pass *pass, size_t path) {
    const byte_list *all = &pass->doc->primitives;
    const primitive *last = (const primitive *)(all->items + all->size), *own = pass->end;
    pass->first = own;
    for (int64_t offset = pass->offset; own < last && own->path == path; own++) {
        pass->vertices[own->material].offset = offset;
        pass->indices[own->material].offset = offset +=
            (int64_t)(own->vertex_count * sizeof(gltf_vertex));
        offset += (int64_t)(own->index_count * sizeof(uint32_t));
    }
    pass->end = own;
    pass->bases[0] = pass->bases[1] = 0;
}

static bool keep_numbers(surface_pass *pass, const welder *job) {
    uint32_t *bases = pass->bases;
    if (!RESERVE(pass->doc->to->allocator, pass->numbers, pass->number_capacity,
                 job->number_count - bases[1] + 1))
        return false;
    memmove(pass->numbers, pass->numbers + (bases[1] - bases[0]),
            (job->first_number - bases[1]) * sizeof *pass->numbers);
    bases[0] = bases[1];
    bases[1] = job->first_number;
    return true;
}

/* New vertices of one material, one after another, are copied at once. */
static bool add_vertices(surface_pass *pass, const chunk_slot *slot) {
    const welder *job = &slot->job;
    const uint8_t *materials = job->mesh->materials;
    uint32_t *number = pass->numbers + (job->first_number - pass->bases[0]);
    for (size_t first = 0, count = job->mesh->vertex_count; first < count;) {
        size_t end = first, material = materials[first];
        uint32_t next = (uint32_t)pass->vertex_counts[material];
        for (; end < count && materials[end] == material && is_new_vertex(job, end); end++)
            *number++ = next++;
        pass->vertex_counts[material] = next;
        size_t size = (end - first) * sizeof(gltf_vertex);
        void *copy = extend_bytes(&pass->vertices[material].bytes, size);
        if (!copy)
            return false;
        memcpy(copy, slot->vertices + first, size);
        first = end + (end == first);
    }
    return true;
}

/* Of the run of indices from `first` whose triangles have one material. */
static size_t end_of_material(const welder *job, size_t first) {
    const uint8_t *materials = job->mesh->materials, own = materials[job->indices[first]];
    if (first == 0 && memcmp(materials, materials + 1, job->mesh->vertex_count - 1) == 0)
        return job->index_count;
    while (first < job->index_count && materials[job->indices[first]] == own)
        first += 3;
    return first;
}

static bool add_triangles(surface_pass *pass, const welder *job) {
    const uint32_t *in_path = job->numbers, *numbers = pass->numbers, base = pass->bases[0];
    const uint8_t *materials = job->mesh->materials;
    for (size_t first = 0, end; first < job->index_count; first = end) {
        end = end_of_material(job, first);
        byte_list *view = &pass->indices[materials[job->indices[first]]].bytes;
        uint32_t *made = extend_bytes(view, (end - first) * sizeof *made);
        if (!made)
            return false;
        for (const uint32_t *own = job->indices + first, *last = job->indices + end; own < last;)
            *made++ = numbers[in_path[*own++] - base];
    }
    return true;
}

static bool take_triangles(surface_pass *pass, const chunk_slot *slot, bool starts_path) {
    if (starts_path)
        start_views(pass, slot->path);
    if (!keep_numbers(pass, &slot->job) || !add_vertices(pass, slot) ||
        !add_triangles(pass, &slot->job))
        return fail_memory(pass->doc->to->error);
    bool are_whole = slot->job.chunk.next == TRK_NO_CHUNK;
    for (const primitive *own = pass->first; own < pass->end; own++)
        if (!flush_view(pass, &pass->vertices[own->material], are_whole) ||
            !flush_view(pass, &pass->indices[own->material], are_whole))
            return false;
    return true;
}

/* ---- The passes ------------------------------------------------------------------------------ */

/* v ends at 0, or in the last tile. */
static void start_path(const surface_pass *pass, chunk_slot *slot, size_t index) {
    const writing *to = pass->doc->to;
    gltf_path path;
    tm_gltf_describe_path(pass->doc, index, &path);
    slot->path = index;
    slot->desc = (weld_desc){.z_up = to->desc->z_up,
                             .single = true,
                             .with_tangents = pass->writes,
                             .origin = path.origin};
    slot->v_unit = tm_v_unit(to, index);
    double units = trk_mesh_describe(writing_mesh(to, index)).length / slot->v_unit;
    slot->v_start = to->desc->tile > 0 ? ceil(units - 1e-6) : units;
    slot->job.meshed = to->meshed;
    slot->job.desc = &slot->desc;
    slot->job.only_counts = !pass->writes;
    tm_welder_start(&slot->job, index);
}

static void make_chunk(void *context, size_t number, size_t in_slot) {
    const surface_pass *pass = context;
    chunk_slot *slot = &pass->slots[in_slot];
    listed_chunk own = pass->chunks[number];
    if (!slot->job.meshed || slot->path != own.path)
        start_path(pass, slot, own.path);
    slot->is_made =
        tm_welder_make(&slot->job, own.id) &&
        (pass->writes ? convert_vertices(slot, pass->doc->to->allocator) : measure_chunk(slot));
}

static void start_counting(surface_pass *pass) {
    pass->tally.carried.count = pass->tally.count = 0;
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++) {
        pass->vertex_counts[i] = pass->index_counts[i] = 0;
        pass->bounds[i] = EMPTY_BOX3;
    }
}

static bool take_chunk(void *context, size_t number, size_t in_slot) {
    surface_pass *pass = context;
    const writing *to = pass->doc->to;
    chunk_slot *slot = &pass->slots[in_slot];
    bool starts_path = number == 0 || pass->chunks[number - 1].path != slot->path;
    if (starts_path)
        start_counting(pass);
    if (!slot->is_made || !tm_welder_number(&slot->job, &pass->tally))
        return fail_memory(to->error);
    double share = (double)number / (double)pass->chunk_count;
    share = pass->writes ? share + MEASURING_SHARE * (1 - share) : MEASURING_SHARE * share;
    return tm_writing_reports(to, share * (double)to->path_count) &&
           (pass->writes ? take_triangles(pass, slot, starts_path) : take_measures(pass, slot));
}

static bool list_chunks(surface_pass *pass) {
    const writing *to = pass->doc->to;
    trk_meshed_info all = trk_meshed_describe(to->meshed);
    if (!(pass->chunks = tm_allocate(to->allocator, all.chunk_count, sizeof *pass->chunks)) ||
        !(pass->slots = tm_allocate_zeroed(to->allocator, MAX_POOL_SLOTS, sizeof *pass->slots)))
        return fail_memory(to->error);
    for (uint32_t path = 0; path < to->path_count; path++) {
        const trk_mesh *mesh = writing_mesh(to, path);
        trk_chunk chunk;
        for (uint32_t id = trk_mesh_describe(mesh).first_chunk; trk_mesh_chunk(mesh, id, &chunk);
             id = chunk.next)
            pass->chunks[pass->chunk_count++] = (listed_chunk){path, id};
    }
    return true;
}

static bool run_pass(surface_pass *pass) {
    const writing *to = pass->doc->to;
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++)
        pass->vertices[i].bytes.allocator = pass->indices[i].bytes.allocator = to->allocator;
    bool done = list_chunks(pass) &&
                (tm_pool_run_in_order(to->pool, (struct ordered_job){make_chunk, take_chunk, pass,
                                                                     pass->chunk_count}) ||
                 writing_has_stopped(to));
    for (size_t i = 0; pass->slots && i < MAX_POOL_SLOTS; i++) {
        if (pass->slots[i].job.meshed)
            tm_welder_free(&pass->slots[i].job);
        tm_release(to->allocator, pass->slots[i].vertices);
    }
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++) {
        tm_bytes_free(&pass->vertices[i].bytes);
        tm_bytes_free(&pass->indices[i].bytes);
    }
    tm_release(to->allocator, pass->numbers);
    tm_release(to->allocator, pass->tally.carried.vertices);
    tm_release(to->allocator, pass->slots);
    tm_release(to->allocator, pass->chunks);
    return done;
}

bool tm_gltf_add_surfaces(gltf *doc) {
    return run_pass(&(surface_pass){.doc = doc});
}

/* Standard output may be open for appending, which ignores a seek. */
bool tm_gltf_write_surfaces(gltf *doc, size_t offset) {
    FILE *stream = doc->to->stream;
    return run_pass(&(surface_pass){.doc = doc,
                                    .writes = true,
                                    .end = (const primitive *)doc->primitives.items,
                                    .can_seek = stream != stdout &&
                                                tm_stream_facts(stream).kind == KIND_REGULAR,
                                    .offset = (int64_t)offset});
}
