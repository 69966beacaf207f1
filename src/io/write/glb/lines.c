/* Lines for a game's own drivers: each path's centre line, and the racing lines that were given.
 * Each is a line strip, which on a loop ends with its first point. */
#include "base/fail.h"
#include "io/write/glb/document.h"
#include "platform/memory.h"
#include "track/surface/weld.h"

enum { LEAST_STEP_BOUNDS = 50 }; /* between two points of a centre line, in error bounds */

/* Its points go straight to the end of the document's binary data. */
typedef struct line {
    gltf *doc;
    const char *name, *suffix;
    trk_vec3 origin;
    bool closed;
    size_t count;
    trk_vec3 first;
} line;

static inline void add_point(line *made, trk_vec3 point) {
    float *at = extend_bytes(&made->doc->binary, sizeof(float[3]));
    if (at)
        v3_to_floats(to_file_axes(v3_sub(point, made->origin), made->doc->to->desc->z_up), at);
    if (made->count++ == 0)
        made->first = point;
}

static bool end_line(line *made) {
    gltf *doc = made->doc;
    bool has_length = made->count >= 2;
    if (made->closed && has_length)
        add_point(made, made->first);
    size_t count = made->count, size = count * sizeof(float[3]);
    if (doc->binary.failed)
        return fail_memory(doc->to->error);
    doc->binary.size -= size; /* the view takes the same bytes */
    gltf_view view;
    if (!has_length)
        return true;
    if (!tm_gltf_add_view(doc, size, GLTF_VERTICES, 0, &view))
        return false;
    size_t mesh = tm_gltf_start_mesh(doc, made->name, made->suffix);
    tm_bytes_print(&doc->lists[GLTF_MESHES], "{\"attributes\":{\"POSITION\":%zu},\"mode\":%d}]}",
                   tm_gltf_add_positions(doc, &view, count, sizeof(float[3])), GLTF_LINE_STRIP);
    tm_bytes_print(tm_gltf_start_root(doc, made->name, made->suffix, made->origin),
                   ",\"mesh\":%zu,\"extras\":{\"closed\":%s}}", mesh,
                   made->closed ? "true" : "false");
    return true;
}

/* Points that are so near that the line between them stays on a junction or a ramp. */
static void add_centres(const trk_meshed *meshed, size_t index, interval along, double bound,
                        line *made) {
    trk_vec3 from = trk_meshed_place(meshed, index, along.from, 0);
    bool may_stray = along.to - along.from > LEAST_STEP_BOUNDS * bound;
    trk_vec3 to = may_stray ? trk_meshed_place(meshed, index, along.to, 0) : from;
    double middle = (along.from + along.to) / 2, off = 0;
    for (int i = 1; may_stray && i < 4; i++) {
        double z =
            trk_meshed_place(meshed, index, along.from + i * (along.to - along.from) / 4, 0).z;
        off = greater(off, fabs(z - v3_lerp(from, to, i / 4.0).z));
    }
    if (off > bound) {
        add_centres(meshed, index, (interval){along.from, middle}, bound, made);
        add_centres(meshed, index, (interval){middle, along.to}, bound, made);
    } else {
        add_point(made, from);
    }
}

static void add_patched_chunk(line *made, size_t index, uint32_t id, double start) {
    const writing *to = made->doc->to;
    const trk_mesh *mesh = writing_mesh(to, index);
    trk_mesh_info info = trk_mesh_describe(mesh);
    size_t floats = trk_mesh_columns(mesh) ? TRK_PROFILE_SECTION_FLOATS : TRK_RIBBON_SECTION_FLOATS;
    float sections[(MAX_CHUNK_QUADS + 1) * TRK_PROFILE_SECTION_FLOATS];
    trk_mesh_emit_sections(mesh, id, sections);
    for (size_t quad = 0, count = tm_edges_of_chunk(mesh, id).quad_count; quad < count; quad++) {
        const float *v = sections + quad * floats + TRK_SECTION_V;
        if (v[0] < v[floats])
            add_centres(to->meshed, index, (interval){start + v[0], start + v[floats]},
                        error_bound(&info), made);
    }
}

static void add_plain_chunk(line *made, const trk_mesh *mesh, uint32_t id) {
    chunk_edges edges = tm_edges_of_chunk(mesh, id);
    trk_vec3 centres[MAX_CHUNK_QUADS];
    for (size_t i = 0, count = tm_centres_of_quads(mesh, &edges, centres); i < count; i++)
        add_point(made, centres[i]);
}

/* A point at each section, but only one where a corner has several. */
static bool add_centre_line(gltf *doc, size_t index) {
    const writing *to = doc->to;
    const trk_mesh *mesh = writing_mesh(to, index);
    trk_mesh_info info = trk_mesh_describe(mesh);
    gltf_path path;
    tm_gltf_describe_path(doc, index, &path);
    line made = {doc, path.name, "-centre_line", path.origin,
                 .closed = trk_path_describe(trk_track_path(to->track, index)).closed};
    byte_list *binary = &doc->binary;
    if (!RESERVE(to->allocator, binary->items, binary->capacity,
                 binary->size + (info.section_count + 1) * sizeof(float[3])))
        return fail_memory(to->error);
    trk_meshed_path own;
    trk_meshed_find(to->meshed, trk_meshed_id(to->meshed, index), &own);
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(mesh, id, &chunk); id = chunk.next) {
        if (trk_meshed_patch(to->meshed, own.id, id, &(trk_patch){0}))
            add_patched_chunk(&made, index, id, own.start + chunk.s);
        else
            add_plain_chunk(&made, mesh, id);
    }
    if (info.chunk_count > 0 && !made.closed)
        add_point(&made, trk_meshed_place(to->meshed, index, own.start + info.length, 0));
    return end_line(&made);
}

static bool has_heights(const trk_track *track, const trk_path_desc *path) {
    for (size_t i = 0; i < path->knot_count; i++)
        if (path->knots[i].position.z != 0)
            return !trk_track_describe(track).origin; /* those of GPS are metres off */
    return false;
}

/* Its knots; they are laid on the track unless they have heights of their own. */
static bool add_given_line(gltf *doc, const trk_track *track, size_t index, size_t number) {
    trk_path_desc path = trk_path_describe(trk_track_path(track, index));
    const char *name = trk_track_details(track, index).name;
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "line_%zu", number);
    box3 bounds = EMPTY_BOX3;
    for (size_t i = 0; i < path.knot_count; i++)
        bounds = box_with(bounds, path.knots[i].position);
    line made = {doc, *name ? name : unnamed, *name ? "-line" : "",
                 tm_gltf_origin(bounds.min, bounds.max), .closed = path.closed};
    bool keeps_heights = has_heights(track, &path);
    trk_location previous, here;
    for (size_t i = 0; i < path.knot_count; i++) {
        trk_vec3 p = path.knots[i].position;
        if (!keeps_heights) {
            trk_locate_desc journey = {.follow = true, .previous = i ? &previous : NULL};
            trk_meshed_locate_points(doc->to->meshed, (double[]){p.x, p.y}, 1, &journey, &here);
            p.z = isfinite(here.z) ? here.z : 0;
            previous = here;
        }
        add_point(&made, p);
    }
    return end_line(&made);
}

bool tm_gltf_add_lines(gltf *doc) {
    const trk_write_desc *desc = doc->to->desc;
    bool done = true;
    for (size_t i = 0; done && i < doc->to->path_count; i++)
        done = add_centre_line(doc, i);
    for (size_t i = 0, number = 0; i < desc->line_count; i++)
        for (size_t path = 0; done && path < trk_track_describe(desc->lines[i]).path_count; path++)
            done = add_given_line(doc, desc->lines[i], path, number++);
    return done;
}
