/* Lines for a game's own drivers: each path's centre line, and the racing lines that were given.
 * Each is a line strip, which on a loop ends with its first point. */
#include "base/fail.h"
#include "io/write/glb/document.h"
#include "platform/memory.h"
#include "track/surface/weld.h"

enum { LEAST_STEP_BOUNDS = 50 }; /* between two points of a centre line, in error bounds */

typedef struct line {
    const char *name, *suffix;
    trk_vec3 origin;
    bool closed;
    byte_list points; /* of trk_vec3, in the track */
} line;

static bool add_line(gltf *doc, line *made) {
    const trk_vec3 *points = (const trk_vec3 *)made->points.items;
    size_t given = made->points.size / sizeof *points, count = given + made->closed;
    gltf_view view;
    if (made->points.failed)
        return fail_memory(doc->to->error);
    if (given < 2)
        return true;
    if (!tm_gltf_add_view(doc, count * sizeof(float[3]), GLTF_VERTICES, 0, &view))
        return false;
    float(*positions)[3] = view.bytes;
    for (size_t i = 0; i < count; i++) {
        trk_vec3 p = to_file_axes(v3_sub(points[i % given], made->origin), doc->to->desc->z_up);
        memcpy(positions[i], (float[]){(float)p.x, (float)p.y, (float)p.z}, sizeof *positions);
    }
    size_t mesh = tm_gltf_start_mesh(doc, made->name, made->suffix);
    tm_bytes_print(&doc->lists[GLTF_MESHES], "{\"attributes\":{\"POSITION\":%zu},\"mode\":%d}]}",
                   tm_gltf_add_positions(doc, &view, count, sizeof *positions), GLTF_LINE_STRIP);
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
        tm_bytes_add(&made->points, &from, sizeof from);
    }
}

/* A point at each section, but only one where a corner has several. */
static bool add_centre_line(gltf *doc, size_t index) {
    const writing *to = doc->to;
    const trk_mesh *mesh = writing_mesh(to, index);
    trk_mesh_info info = trk_mesh_describe(mesh);
    gltf_path path;
    tm_gltf_describe_path(doc, index, &path);
    line made = {path.name,
                 "-centre_line",
                 path.origin,
                 trk_path_describe(trk_track_path(to->track, index)).closed,
                 {.allocator = to->allocator}};
    size_t floats = trk_mesh_columns(mesh) ? TRK_PROFILE_SECTION_FLOATS : TRK_RIBBON_SECTION_FLOATS;
    float sections[(MAX_CHUNK_QUADS + 1) * TRK_PROFILE_SECTION_FLOATS];
    trk_meshed_path own;
    trk_meshed_find(to->meshed, trk_meshed_id(to->meshed, index), &own);
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(mesh, id, &chunk); id = chunk.next) {
        double bound = trk_meshed_patch(to->meshed, own.id, id, &(trk_patch){0})
                           ? error_bound(&info)
                           : INFINITY;
        chunk.s += own.start;
        const float *end = sections + trk_mesh_emit_sections(mesh, id, sections);
        for (const float *v = sections + TRK_SECTION_V; v + floats < end; v += floats)
            if (v[0] < v[floats])
                add_centres(to->meshed, index, (interval){chunk.s + v[0], chunk.s + v[floats]},
                            bound, &made);
    }
    if (info.chunk_count > 0 && !made.closed)
        add_centres(to->meshed, index, (interval){own.start + info.length, own.start + info.length},
                    INFINITY, &made);
    bool done = add_line(doc, &made);
    tm_bytes_free(&made.points);
    return done;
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
    line made = {*name ? name : unnamed, *name ? "-line" : "", .closed = path.closed,
                 .points.allocator = doc->to->allocator};
    bool keeps_heights = has_heights(track, &path);
    box3 bounds = EMPTY_BOX3;
    trk_location previous, here;
    for (size_t i = 0; i < path.knot_count; i++) {
        trk_vec3 p = path.knots[i].position;
        if (!keeps_heights) {
            trk_locate_desc journey = {.follow = true, .previous = i ? &previous : NULL};
            trk_meshed_locate_points(doc->to->meshed, (double[]){p.x, p.y}, 1, &journey, &here);
            p.z = isfinite(here.z) ? here.z : 0;
            previous = here;
        }
        bounds = box_with(bounds, p);
        tm_bytes_add(&made.points, &p, sizeof p);
    }
    made.origin = tm_gltf_origin(bounds.min, bounds.max);
    bool done = add_line(doc, &made);
    tm_bytes_free(&made.points);
    return done;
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
