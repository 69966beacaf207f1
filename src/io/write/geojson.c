/* Writing a track for a map, as GeoJSON (RFC 7946): for each path, its centre line and its outline.
 *
 * The outline is made of the mesh's own edges, so folds are trimmed. Forwards along the right edge
 * and back along the left runs anticlockwise round the surface, as an outer ring must. A loop's two
 * edges are a ring each, and the inner one is the hole. */
#include <trackmesh/emit.h>

#include "base/digits.h"
#include "base/fail.h"
#include "io/json/json.h"
#include "io/write/writing.h"
#include "platform/memory.h"
#include "track/geo.h"

/* The left and the right end of each section in turn. */
typedef struct edge_list {
    trk_vec3 *ends;
    size_t section_count;
} edge_list;

typedef struct line_printer {
    FILE *stream;
    const projection *map;
    bool with_heights;
    size_t count; /* of the line's points so far */
    trk_vec3 last;
} line_printer;

/* Eight decimals of a degree are about a millimetre. A repeated point is left out. */
static void print_point(line_printer *line, trk_vec3 point) {
    if (line->count > 0 && point.x == line->last.x && point.y == line->last.y)
        return;
    trk_origin place = tm_geo_unproject(line->map, point);
    char text[4 * NUMBER_BYTES], *end = text;
    *end++ = line->count++ ? ',' : '[';
    *end++ = '[';
    end = put_each(end, (double[]){remainder(place.longitude_deg, 360), place.latitude_deg}, 2, 8,
                   ',');
    print_put(line->stream, text, put_each(end, &point.z, line->with_heights, 3, ','), ']');
    line->last = point;
}

static void end_line(line_printer *line) {
    fputc(']', line->stream);
    line->count = 0;
}

static bool start_feature(const writing *to, size_t path, const char *role, const char *type) {
    fputs("{\"type\":\"Feature\",\"properties\":{\"name\":", to->stream);
    if (!tm_json_print_text(to->stream, trk_track_details(to->track, path).name, to->error))
        return false;
    fprintf(to->stream,
            ",\"role\":\"%s\",\"width\":%.6g},\"geometry\":{\"type\":\"%s\",\"coordinates\":", role,
            trk_mesh_describe(writing_mesh(to, path)).typical_width, type);
    return true;
}

static void print_centre(const writing *to, size_t path, double step, line_printer *line) {
    const trk_mesh *mesh = writing_mesh(to, path);
    double length = trk_mesh_describe(mesh).length;
    size_t steps = (size_t)greater(round(length / step), 3);
    for (size_t i = 0; i < steps && tm_writing_continues(to, path, i, steps); i++)
        print_point(line, trk_mesh_sample(mesh, length * (double)i / (double)steps).position);
    print_point(line, trk_mesh_sample(mesh, length).position);
    end_line(line);
}

/* The path's own mesh may have any profile, so a ribbon is made of it. */
static bool list_edges(const writing *to, size_t path, edge_list *edges) {
    trk_mesh_desc desc = to->desc->mesh;
    desc.profile = (trk_profile){0};
    trk_mesh *mesh = trk_mesh_create(trk_track_path(to->track, path), &desc, to->error);
    if (!mesh)
        return false;
    trk_mesh_info info = trk_mesh_describe(mesh);
    trk_vertex *vertices = tm_allocate(to->allocator, info.slot_vertices, sizeof *vertices);
    edges->ends = tm_allocate(to->allocator, info.section_count + 1, 2 * sizeof *edges->ends);
    bool done = (vertices && edges->ends) || fail_memory(to->error);
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; done && trk_mesh_chunk(mesh, id, &chunk);
         id = chunk.next) {
        trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, vertices);
        edges->section_count -= id != info.first_chunk; /* two chunks share a section */
        for (size_t i = 0; i < 2 * (size_t)chunk.section_count; i++) {
            const float *at = vertices[i].position;
            edges->ends[2 * edges->section_count + i] =
                v3_add(chunk.origin, (trk_vec3){at[0], at[1], at[2]});
        }
        edges->section_count += chunk.section_count;
    }
    tm_release(to->allocator, vertices);
    trk_mesh_destroy(mesh);
    return done;
}

/* The right edge forwards, or the left one backwards. */
static trk_vec3 edge_point(const edge_list *edges, bool right, size_t index) {
    return edges->ends[right ? 2 * index + 1 : 2 * (edges->section_count - 1 - index)];
}

static void print_edge(line_printer *line, const edge_list *edges, bool right) {
    for (size_t i = 0; i < edges->section_count; i++)
        print_point(line, edge_point(edges, right, i));
}

static void close_ring(line_printer *line, const edge_list *edges, bool right) {
    print_point(line, edge_point(edges, right, 0));
    end_line(line);
}

static bool runs_anticlockwise(const edge_list *edges) {
    double area = 0;
    for (const trk_vec3 *at = edges->ends; at + 2 < edges->ends + 2 * edges->section_count; at += 2)
        area += v3_cross(v3_sub(at[0], edges->ends[0]), v3_sub(at[2], edges->ends[0])).z;
    return area > 0;
}

static void print_outline(line_printer *line, const edge_list *edges, bool closed) {
    bool right_first = !closed || runs_anticlockwise(edges);
    fputc('[', line->stream);
    print_edge(line, edges, right_first);
    if (closed) {
        close_ring(line, edges, right_first);
        fputc(',', line->stream);
    }
    print_edge(line, edges, !right_first);
    close_ring(line, edges, closed ? !right_first : right_first);
    fputc(']', line->stream);
}

static bool print_path(const writing *to, size_t path, double step, line_printer *line) {
    if (!start_feature(to, path, "centre", "LineString"))
        return false;
    print_centre(to, path, step, line);
    fputs("}}", to->stream);
    if (!(trk_mesh_describe(writing_mesh(to, path)).typical_width > 0))
        return true;
    fputs(",\n", to->stream);
    edge_list edges = {0};
    bool done = list_edges(to, path, &edges) && start_feature(to, path, "outline", "Polygon");
    if (done)
        print_outline(line, &edges, trk_path_describe(trk_track_path(to->track, path)).closed);
    fputs("}}", to->stream);
    tm_release(to->allocator, edges.ends);
    return done;
}

bool tm_write_geojson(const writing *to) {
    const trk_origin *origin = trk_track_describe(to->track).origin;
    double step;
    if (!origin)
        return FAIL(
            to->error, TRK_ERROR_INPUT,
            "geojson needs a track that has an origin, as one from latitudes and longitudes "
            "does; a track file takes it as \"origin\"");
    if (!tm_writing_step(to, &step))
        return false;
    projection map = tm_geo_start(origin);
    line_printer line = {to->stream, &map, .with_heights = false};
    for (size_t path = 0; path < to->path_count; path++) {
        trk_path_desc desc = trk_path_describe(trk_track_path(to->track, path));
        for (size_t i = 0; i < desc.knot_count; i++)
            line.with_heights |= desc.knots[i].position.z != 0;
    }
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", to->stream);
    const char *lead = "\n";
    for (size_t path = 0; path < to->path_count && !writing_has_stopped(to); path++) {
        if (trk_mesh_describe(writing_mesh(to, path)).chunk_count == 0)
            continue;
        fputs(lead, to->stream);
        lead = ",\n";
        if (!print_path(to, path, step, &line))
            return false;
    }
    fputs("\n]}\n", to->stream);
    return true;
}
