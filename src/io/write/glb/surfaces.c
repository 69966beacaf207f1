/* A node and a mesh for each path, with a primitive of interleaved vertices for each material. */
#include "base/fail.h"
#include "io/write/glb/document.h"
#include "platform/file.h"
#include "track/surface/weld.h"
#include "track/text.h"

#define MEASURING_SHARE 0.2 /* of the work */

enum { FLUSH_BYTES = 1 << 18 };

typedef struct gltf_vertex {
    float position[3], normal[3], uv[2], tangent[4];
} gltf_vertex;

/* The triangles of one material of a path, and the vertices that they alone use. */
typedef struct primitive {
    size_t path, material;
    size_t vertex_count, index_count;
    box3 bounds;
} primitive;

static weld_desc desc_of(const gltf *doc, size_t index, bool with_tangents) {
    gltf_path path;
    tm_gltf_describe_path(doc, index, &path);
    return (weld_desc){.z_up = doc->to->desc->z_up,
                       .single = true,
                       .with_tangents = with_tangents,
                       .origin = path.origin};
}

/* ---- Measuring ------------------------------------------------------------------------------- */

static void measure_chunk(const welder *job, primitive *primitives) {
    const uint8_t *materials = job->mesh->materials;
    for (size_t i = 0; i < job->mesh->vertex_count; i++) {
        if (!is_new_vertex(job, i))
            continue;
        primitive *own = &primitives[materials[i]];
        own->bounds =
            box_with(own->vertex_count++ ? own->bounds : EMPTY_BOX3, welded_position(job, i));
    }
    for (size_t i = 0; i < job->index_count; i += 3)
        primitives[materials[job->indices[i]]].index_count += 3;
}

static trk_vec3 as_floats(trk_vec3 v) {
    return (trk_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static bool add_primitive(gltf *doc, const primitive *own, bool is_first) {
    size_t count = own->vertex_count, material;
    gltf_view view;
    if (!tm_looks_find(&doc->looks, doc->to, own->path, (uint8_t)own->material, &material) ||
        !tm_gltf_promise_view(doc, count * sizeof(gltf_vertex), GLTF_VERTICES, sizeof(gltf_vertex),
                              &view))
        return false;
    box3 bounds = {as_floats(own->bounds.min), as_floats(own->bounds.max)};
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

static bool add_mesh(gltf *doc, size_t index, primitive *primitives) {
    gltf_path path;
    tm_gltf_describe_path(doc, index, &path);
    size_t mesh = tm_gltf_start_mesh(doc, path.name, "");
    for (size_t material = 0, added = 0; material < TRK_MAX_MATERIALS; material++) {
        primitive *own = &primitives[material];
        own->path = index;
        own->material = material;
        if (own->index_count > 0 && !add_primitive(doc, own, added++ == 0))
            return false;
    }
    tm_bytes_print(&doc->lists[GLTF_MESHES], "]}");
    tm_bytes_print(tm_gltf_start_root(doc, path.name, "", path.origin), ",\"mesh\":%zu}", mesh);
    return true;
}

bool tm_gltf_add_surfaces(gltf *doc) {
    const writing *to = doc->to;
    weld_desc desc;
    welder job = {.meshed = to->meshed, .desc = &desc};
    bool done = true;
    for (size_t i = 0; done && i < to->path_count && !writing_has_stopped(to); i++) {
        primitive primitives[TRK_MAX_MATERIALS] = {0};
        desc = desc_of(doc, i, false);
        for (tm_welder_start(&job, i);
             tm_welder_next(&job) &&
             tm_writing_reports(to, MEASURING_SHARE *
                                        ((double)i + share_before(job.source, &job.chunk)));)
            measure_chunk(&job, primitives);
        done = job.out_of_memory ? fail_memory(to->error)
                                 : job.number_count == 0 || add_mesh(doc, i, primitives);
    }
    tm_welder_free(&job);
    return done;
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* A chunk adds to each view of its path. A view's bytes wait until there are enough of them, and
 * then go to their own place in the file. In a pipe, they also wait for their turn. */
typedef struct waiting_view {
    byte_list bytes;
    int64_t offset;
} waiting_view;

typedef struct surface_writer {
    const writing *to;
    bool can_seek;
    int64_t offset; /* of the stream, among the surfaces */
    waiting_view vertices[TRK_MAX_MATERIALS], indices[TRK_MAX_MATERIALS];
    uint32_t vertex_counts[TRK_MAX_MATERIALS];
    byte_list numbers; /* of each vertex of the path, within its primitive */
} surface_writer;

static bool flush_view(surface_writer *out, waiting_view *view, bool is_whole) {
    FILE *stream = out->to->stream;
    int64_t gap = view->offset - out->offset;
    if (!is_whole && (view->bytes.size < FLUSH_BYTES || (gap != 0 && !out->can_seek)))
        return true;
    if (gap != 0 && fseeko(stream, gap, SEEK_CUR) != 0)
        return ferror(stream) ||
               FAIL(out->to->error, TRK_ERROR_SYSTEM, "%s: cannot seek in it", out->to->file);
    fwrite(view->bytes.items, 1, view->bytes.size, stream);
    out->offset = view->offset += (int64_t)view->bytes.size;
    view->bytes.size = 0;
    return true;
}

static bool flush_views(surface_writer *out, const primitive *own, const primitive *end,
                        bool are_whole) {
    for (; own < end; own++)
        if (!flush_view(out, &out->vertices[own->material], are_whole) ||
            !flush_view(out, &out->indices[own->material], are_whole))
            return false;
    return true;
}

/* glTF's v runs down the picture, so it falls along the path from `v_start`. */
static bool add_chunk(surface_writer *out, const welder *job, double v_start, double v_unit) {
    const triangle_mesh *mesh = job->mesh;
    if (!extend_bytes(&out->numbers, (job->number_count - job->first_number) * sizeof(uint32_t)))
        return false;
    uint32_t *numbers = (uint32_t *)out->numbers.items;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (!is_new_vertex(job, i))
            continue;
        const trk_vertex *own = &mesh->vertices[i];
        gltf_vertex *made = extend_bytes(&out->vertices[mesh->materials[i]].bytes, sizeof *made);
        if (!made)
            return false;
        v3_to_floats(welded_position(job, i), made->position);
        v3_to_floats(to_file_axes(unit_normal(own), job->desc->z_up), made->normal);
        made->uv[0] = own->u;
        made->uv[1] = (float)(v_start - (job->s + own->v) / v_unit);
        put_tangent(job, i, made->tangent);
        numbers[job->numbers[i]] = out->vertex_counts[mesh->materials[i]]++;
    }
    for (const uint32_t *own = job->indices; own < job->indices + job->index_count; own += 3) {
        uint32_t *made = extend_bytes(&out->indices[mesh->materials[*own]].bytes, 3 * sizeof *made);
        if (!made)
            return false;
        for (int i = 0; i < 3; i++)
            made[i] = numbers[job->numbers[own[i]]];
    }
    return true;
}

/* v ends at 0, or in the last tile. */
static bool write_path(surface_writer *out, welder *job, const primitive *first,
                       const primitive *end) {
    const writing *to = out->to;
    int64_t offset = out->offset;
    for (const primitive *own = first; own < end; own++) {
        out->vertex_counts[own->material] = 0;
        out->vertices[own->material].offset = offset;
        out->indices[own->material].offset = offset +=
            (int64_t)(own->vertex_count * sizeof(gltf_vertex));
        offset += (int64_t)(own->index_count * sizeof(uint32_t));
    }
    out->numbers.size = 0;
    double v_unit = tm_v_unit(to, first->path);
    double units = trk_mesh_describe(writing_mesh(to, first->path)).length / v_unit;
    for (tm_welder_start(job, first->path); tm_welder_next(job);) {
        double written = (double)first->path + share_before(job->source, &job->chunk);
        if (!tm_writing_reports(to, written + MEASURING_SHARE * ((double)to->path_count - written)))
            return true;
        if (!add_chunk(out, job, to->desc->tile > 0 ? ceil(units - 1e-6) : units, v_unit))
            return fail_memory(to->error);
        if (!flush_views(out, first, end, false))
            return false;
    }
    return job->out_of_memory ? fail_memory(to->error) : flush_views(out, first, end, true);
}

/* Standard output may be open for appending, which ignores a seek. */
bool tm_gltf_write_surfaces(const gltf *doc) {
    const writing *to = doc->to;
    surface_writer out = {
        to, .can_seek = to->stream != stdout && tm_stream_facts(to->stream).kind == KIND_REGULAR,
        .numbers.allocator = to->allocator};
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++)
        out.vertices[i].bytes.allocator = out.indices[i].bytes.allocator = to->allocator;
    weld_desc desc;
    welder job = {.meshed = to->meshed, .desc = &desc};
    const primitive *next = (const primitive *)doc->primitives.items;
    const primitive *end = next + doc->primitives.size / sizeof *next;
    bool done = true;
    while (done && next < end && !writing_has_stopped(to)) {
        const primitive *first = next;
        while (next < end && next->path == first->path)
            next++;
        desc = desc_of(doc, first->path, true);
        done = write_path(&out, &job, first, next);
    }
    tm_welder_free(&job);
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++) {
        tm_bytes_free(&out.vertices[i].bytes);
        tm_bytes_free(&out.indices[i].bytes);
    }
    tm_bytes_free(&out.numbers);
    return done;
}
