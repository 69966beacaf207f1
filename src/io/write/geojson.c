/* Writing a track for a map, as GeoJSON (RFC 7946): for each path, its centre line and its outline.
 * The outline is that of the mesh itself, so folds are trimmed. Both are cut at the 180th meridian.
 */
#include <trackmesh/emit.h>

#include "base/digits.h"
#include "base/fail.h"
#include "geom/box.h"
#include "geom/outline.h"
#include "geom/triangulation.h"
#include "io/json/json.h"
#include "io/write/writing.h"
#include "platform/memory.h"
#include "track/geo.h"
#include "track/text.h"

enum { DECIMALS = 8, HEIGHT_DECIMALS = 3, BATCH = 256 }; /* about a millimetre */

/* A place has its longitude in x and its latitude in y. Longitudes go on past the meridian. */
typedef struct map_writer {
    const writing *to;
    projection map;
    double longitude; /* the origin's, within 180 of zero */
    double meridian;  /* 180 or -180, whichever is nearer */
    bool with_heights;
    text_block block;
} map_writer;

/* The two ends of each section of a path, as places and then on a grid. */
typedef struct map_strip {
    trk_vec3 *points;
    size_t count;
    box3 bounds;     /* of the places */
    trk_vec3 origin; /* on the grid */
    double per_degree;
} map_strip;

static trk_vec3 place_on_map(const map_writer *out, trk_vec3 point) {
    trk_origin place = tm_geo_unproject(&out->map, point);
    double turns = rint((place.longitude_deg - out->longitude) / 360);
    return (trk_vec3){place.longitude_deg - 360 * turns, place.latitude_deg, point.z};
}

static bool is_past_meridian(const map_writer *out, double longitude) {
    return out->meridian > 0 ? longitude > out->meridian : longitude < out->meridian;
}

static void print_text(map_writer *out, const char *text) {
    out->block.end = stpcpy(out->block.end, text);
}

static void print_place(map_writer *out, char lead, trk_vec3 place, bool is_past) {
    char *end = out->block.end;
    *end++ = lead;
    *end++ = '[';
    end =
        put_each(end, (double[]){place.x - 2 * out->meridian * is_past, place.y}, 2, DECIMALS, ',');
    keep_put(&out->block, put_each(end, &place.z, out->with_heights, HEIGHT_DECIMALS, ','), ']');
}

static bool start_feature(map_writer *out, size_t path, const char *role, const char *type,
                          bool is_multiple) {
    const writing *to = out->to;
    fputs("{\"type\":\"Feature\",\"properties\":{\"name\":", to->stream);
    if (!tm_json_print_text(to->stream, trk_track_details(to->track, path).name, to->error))
        return false;
    fprintf(to->stream,
            ",\"role\":\"%s\",\"width\":%.6g},\"geometry\":{\"type\":\"%s%s\",\"coordinates\":%s",
            role, trk_mesh_describe(writing_mesh(to, path)).typical_width,
            is_multiple ? "Multi" : "", type, is_multiple ? "[" : "");
    return true;
}

static void end_feature(map_writer *out, bool is_multiple) {
    print_text(out, is_multiple ? "]}}" : "}}");
    flush_block(&out->block);
}

/* ---- The centre line ------------------------------------------------------------------------- */

static void print_step(map_writer *out, trk_vec3 from, trk_vec3 to, bool may_cut) {
    bool was_past = is_past_meridian(out, from.x), is_past = is_past_meridian(out, to.x);
    if (may_cut && was_past != is_past) {
        trk_vec3 cut = v3_lerp(from, to, (out->meridian - from.x) / (to.x - from.x));
        print_place(out, ',', cut, was_past);
        print_text(out, "],");
        print_place(out, '[', cut, is_past);
    }
    print_place(out, ',', to, is_past);
}

static bool print_centre(map_writer *out, size_t path, double step, const box3 *bounds) {
    const trk_mesh *mesh = writing_mesh(out->to, path);
    bool is_cut = bounds->min.x <= out->meridian && bounds->max.x >= out->meridian;
    if (!start_feature(out, path, "centre", "LineString", is_cut))
        return false;
    double length = trk_mesh_describe(mesh).length, sd[BATCH][2] = {0};
    size_t steps = (size_t)greater(round(length / step), 3);
    trk_vec3 points[BATCH], last = place_on_map(out, trk_mesh_place(mesh, 0, 0));
    print_place(out, '[', last, is_past_meridian(out, last.x));
    for (size_t done = 0; done < steps && writing_continues(out->to, path, done, steps);) {
        size_t count = 0;
        while (count < BATCH && done < steps)
            sd[count++][0] = length * ((double)++done / (double)steps);
        trk_mesh_place_points(mesh, *sd, count, points);
        for (size_t i = 0; i < count; i++)
            points[i] = place_on_map(out, points[i]);
        for (size_t i = 0; i < count; last = points[i++])
            print_step(out, last, points[i], is_cut);
    }
    print_text(out, "]");
    end_feature(out, is_cut);
    return true;
}

/* ---- The outline ----------------------------------------------------------------------------- */

static bool add_place(const map_writer *out, map_strip *strip, trk_vec3 point) {
    trk_vec3 place = strip->points[strip->count++] = place_on_map(out, point);
    strip->bounds = box_with(strip->bounds, place);
    return strip->count == 1 || fabs(place.x - strip->points[strip->count - 2].x) < 180 ||
           FAIL(out->to->error, TRK_ERROR_INPUT,
                "GeoJSON cannot hold a path that goes round a pole");
}

/* The path's own mesh may have any profile, so a ribbon is made of it. */
static bool list_strip(const map_writer *out, size_t path, map_strip *strip) {
    const writing *to = out->to;
    trk_mesh_desc desc = to->desc->mesh;
    desc.profile = (trk_profile){0};
    trk_mesh *mesh = trk_mesh_create(trk_track_path(to->track, path), &desc, to->error);
    if (!mesh)
        return false;
    trk_mesh_info info = trk_mesh_describe(mesh);
    trk_vertex *vertices = tm_allocate(to->allocator, info.slot_vertices, sizeof *vertices);
    strip->points = tm_allocate(to->allocator, info.section_count + 1, 2 * sizeof *strip->points);
    bool done = (vertices && strip->points) || fail_memory(to->error);
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; done && trk_mesh_chunk(mesh, id, &chunk);
         id = chunk.next) {
        trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, vertices);
        size_t shared = id == info.first_chunk ? 0 : 2; /* with the chunk before */
        for (size_t i = shared; done && i < 2 * (size_t)chunk.section_count; i++)
            done = add_place(out, strip, v3_add(chunk.origin, v3_of_floats(vertices[i].position)));
    }
    tm_release(to->allocator, vertices);
    trk_mesh_destroy(mesh);
    return done;
}

/* The grid is that of the printed decimals, or coarser for a path of hundreds of kilometres. */
static void put_on_grid(map_strip *strip) {
    trk_vec3 size = v3_sub(strip->bounds.max, strip->bounds.min);
    strip->per_degree = powers_of_ten[DECIMALS];
    while (greater(size.x, size.y) * strip->per_degree > MAX_GRID_COORDINATE - 1)
        strip->per_degree /= 10;
    strip->origin = (trk_vec3){rint(strip->bounds.min.x * strip->per_degree),
                               rint(strip->bounds.min.y * strip->per_degree), 0};
    for (trk_vec3 *at = strip->points; at < strip->points + strip->count; at++) {
        at->x = rint(at->x * strip->per_degree) - strip->origin.x;
        at->y = rint(at->y * strip->per_degree) - strip->origin.y;
    }
}

static trk_vec3 off_grid(const map_strip *strip, trk_vec3 at) {
    return (trk_vec3){(at.x + strip->origin.x) / strip->per_degree,
                      (at.y + strip->origin.y) / strip->per_degree, at.z};
}

/* A corner that was snapped to the meridian may be a step of the grid beyond it. */
static void print_ring(map_writer *out, const map_strip *strip, const trk_vec3 *corners,
                       size_t count, bool is_past) {
    for (size_t i = 0; i <= count; i++) {
        trk_vec3 place = off_grid(strip, corners[i < count ? i : 0]);
        place.x = is_past_meridian(out, place.x) == is_past ? place.x : out->meridian;
        print_place(out, i ? ',' : '[', place, is_past);
    }
    print_text(out, "]");
}

static void print_polygons(map_writer *out, const map_strip *strip, const outline_rings *outline) {
    bool is_past = false;
    for (size_t i = 0; i < outline->ring_count; i++) {
        const outline_ring *ring = &outline->rings[i];
        const trk_vec3 *corners = outline->corners + ring->first;
        if (ring->area > 0) {
            double sum = 0;
            for (size_t k = 0; k < ring->count; k++)
                sum += corners[k].x;
            is_past = is_past_meridian(
                out, off_grid(strip, (trk_vec3){.x = sum / (double)ring->count}).x);
        }
        print_text(out, i == 0 ? "[" : ring->area > 0 ? "],[" : ",");
        print_ring(out, strip, corners, ring->count, is_past);
    }
    print_text(out, "]");
}

/* A path with no area has none. */
static bool print_outline(map_writer *out, size_t path, map_strip *strip) {
    put_on_grid(strip);
    outline_rings outline = {.allocator = out->to->allocator};
    outline_desc desc = {strip->points, strip->count,
                         out->meridian * strip->per_degree - strip->origin.x};
    bool done = tm_outline_trace(&outline, &desc, out->to->error) ||
                FAIL_AT(out->to->error, "path %zu", path);
    if (done && outline.polygon_count > 0) {
        fputs(",\n", out->to->stream);
        done = start_feature(out, path, "outline", "Polygon", outline.polygon_count > 1);
        print_polygons(out, strip, &outline);
        end_feature(out, outline.polygon_count > 1);
    }
    tm_outline_free(&outline);
    return done;
}

static bool print_path(map_writer *out, size_t path, double step) {
    map_strip strip = {.bounds = EMPTY_BOX3};
    bool done = list_strip(out, path, &strip) && print_centre(out, path, step, &strip.bounds) &&
                (writing_has_stopped(out->to) || print_outline(out, path, &strip));
    tm_release(out->to->allocator, strip.points);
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
    double longitude = remainder(origin->longitude_deg, 360);
    map_writer out = {to, tm_geo_start(origin), longitude, .meridian = copysign(180, longitude)};
    start_block(&out.block, to->stream);
    for (size_t path = 0; path < to->path_count; path++) {
        trk_path_desc desc = trk_path_describe(trk_track_path(to->track, path));
        for (size_t i = 0; i < desc.knot_count; i++)
            out.with_heights |= desc.knots[i].position.z != 0;
    }
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", to->stream);
    const char *lead = "\n";
    for (size_t path = 0; path < to->path_count && !writing_has_stopped(to); path++) {
        if (trk_mesh_describe(writing_mesh(to, path)).chunk_count == 0)
            continue;
        fputs(lead, to->stream);
        lead = ",\n";
        if (!print_path(&out, path, step))
            return false;
    }
    fputs("\n]}\n", to->stream);
    return true;
}
