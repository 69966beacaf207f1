/* Writing a track for a map, as GeoJSON (RFC 7946): for each path, its centre line and its outline.
 * The outline is that of the mesh itself, so folds are trimmed. Both are cut at the 180th meridian.
 */
#include "base/fail.h"
#include "geom/box.h"
#include "geom/lattice.h"
#include "geom/outline.h"
#include "geom/triangulation.h"
#include "io/json/json.h"
#include "io/write/printer.h"
#include "track/geo.h"
#include "track/surface/meshed.h"
#include "track/text.h"

enum { DECIMALS = 8, HEIGHT_DECIMALS = 3 }; /* about a millimetre */
enum { BATCH = 256, PLACE_BYTES = 36 };

/* A place has its longitude in x and its latitude in y. Longitudes go on past the meridian. */
typedef struct map_writer {
    const writing *to;
    projection map;
    double longitude; /* the origin's, within 180 of zero */
    double meridian;  /* 180 or -180, whichever is nearer */
    bool with_heights;
} map_writer;

/* The two ends of each section of a path, as places and then on a grid. */
typedef struct map_strip {
    const map_writer *out;
    trk_vec3 *points;
    size_t count;
    box3 bounds;     /* of the places */
    trk_vec3 origin; /* on the grid */
    double per_degree;
} map_strip;

static trk_vec3 place_on_map(const map_writer *out, trk_vec3 point) {
    trk_origin place = tm_geo_unproject(&out->map, point);
    double turns = nearest_whole((place.longitude_deg - out->longitude) / 360);
    return (trk_vec3){place.longitude_deg - 360 * turns, place.latitude_deg, point.z};
}

static bool is_past_meridian(const map_writer *out, double longitude) {
    return out->meridian > 0 ? longitude > out->meridian : longitude < out->meridian;
}

static void print_place(const map_writer *out, text_block *block, char lead, trk_vec3 place,
                        bool is_past) {
    char *end = block->end;
    *end++ = lead;
    *end++ = '[';
    end =
        put_each(end, (double[]){place.x - 2 * out->meridian * is_past, place.y}, 2, DECIMALS, ',');
    keep_put(block, put_each(end, &place.z, out->with_heights, HEIGHT_DECIMALS, ','), ']');
}

static bool start_feature(const map_writer *out, size_t path, const char *role, const char *type,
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

static void end_feature(const map_writer *out, bool is_multiple) {
    fputs(is_multiple ? "]]}}" : "]}}", out->to->stream);
}

/* ---- The centre line ------------------------------------------------------------------------- */

typedef struct centre_line {
    const map_writer *out;
    const trk_mesh *mesh;
    double length;
    size_t steps;
    bool is_cut;
} centre_line;

static void print_step(const centre_line *line, text_block *block, trk_vec3 from, trk_vec3 to) {
    const map_writer *out = line->out;
    bool was_past = is_past_meridian(out, from.x), is_past = is_past_meridian(out, to.x);
    if (line->is_cut && was_past != is_past) {
        trk_vec3 cut = v3_lerp(from, to, (out->meridian - from.x) / (to.x - from.x));
        print_place(out, block, ',', cut, was_past);
        keep_text(block, PUT_LITERAL(block->end, "],"));
        print_place(out, block, '[', cut, is_past);
    }
    print_place(out, block, ',', to, is_past);
}

static void print_steps(const void *context, size_t step, size_t end, text_block *block) {
    const centre_line *line = context;
    double sd[BATCH][2] = {0};
    trk_vec3 points[BATCH];
    for (size_t count; step < end; step += count - 1) {
        for (count = 0; count < BATCH && step + count <= end; count++)
            sd[count][0] = line->length * ((double)(step + count) / (double)line->steps);
        trk_mesh_place_points(line->mesh, *sd, count, points);
        for (size_t i = 0; i < count; i++)
            points[i] = place_on_map(line->out, points[i]);
        if (step == 0)
            print_place(line->out, block, '[', *points, is_past_meridian(line->out, points->x));
        for (size_t i = 1; i < count; i++)
            print_step(line, block, points[i - 1], points[i]);
    }
}

static bool print_centre(const map_writer *out, size_t path, double step, const box3 *bounds) {
    const trk_mesh *mesh = writing_mesh(out->to, path);
    double length = trk_mesh_describe(mesh).length;
    centre_line line = {out, mesh, length, (size_t)greater(round(length / step), 3),
                        bounds->min.x <= out->meridian && bounds->max.x >= out->meridian};
    bool done = start_feature(out, path, "centre", "LineString", line.is_cut) &&
                tm_print_items(out->to, (print_job){print_steps, &line, line.steps, PLACE_BYTES,
                                                    (double)path, (double)path + 1});
    end_feature(out, line.is_cut);
    return done;
}

/* ---- The outline ----------------------------------------------------------------------------- */

static bool list_edges(map_strip *strip, const trk_mesh *ribbon) {
    const writing *to = strip->out->to;
    trk_mesh_info info = trk_mesh_describe(ribbon);
    if (!(strip->points =
              tm_allocate(to->allocator, info.section_count + 1, 2 * sizeof *strip->points)))
        return fail_memory(to->error);
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(ribbon, id, &chunk); id = chunk.next) {
        chunk_edges edges = tm_edges_of_chunk(ribbon, id);
        size_t shared = id == info.first_chunk ? 0 : 2; /* with the chunk before */
        for (size_t i = shared; i < 2 * (size_t)chunk.section_count; i++)
            strip->points[strip->count++] = edge_point(&edges, i % 2, i / 2);
    }
    return true;
}

static void place_points(void *context, size_t first, size_t end) {
    const map_strip *strip = context;
    for (size_t i = first; i < end; i++)
        strip->points[i] = place_on_map(strip->out, strip->points[i]);
}

/* Folds are trimmed to suit a profile, so a path that has one is meshed again without. */
static bool list_strip(map_strip *strip, size_t path) {
    const writing *to = strip->out->to;
    trk_mesh_desc desc = to->desc->mesh;
    desc.profile = (trk_profile){0};
    trk_mesh *own = NULL;
    if (trk_track_details(to->track, path).profile.kind != TRK_PROFILE_RIBBON &&
        !(own = trk_mesh_create(trk_track_path(to->track, path), &desc, to->error)))
        return false;
    bool is_listed = list_edges(strip, own ? own : writing_mesh(to, path));
    trk_mesh_destroy(own);
    tm_pool_run(to->pool, (struct pool_job){place_points, strip, strip->count, BATCH});
    for (size_t i = 0; i < strip->count; i++) {
        strip->bounds = box_with(strip->bounds, strip->points[i]);
        if (i > 0 && !(fabs(strip->points[i].x - strip->points[i - 1].x) < 180))
            return FAIL(to->error, TRK_ERROR_INPUT,
                        "GeoJSON cannot hold a path that goes round a pole");
    }
    return is_listed;
}

/* The grid is that of the printed decimals, or coarser for a path of hundreds of kilometres. */
static void put_on_grid(map_strip *strip) {
    trk_vec3 size = v3_sub(strip->bounds.max, strip->bounds.min);
    strip->per_degree = powers_of_ten[DECIMALS];
    while (greater(size.x, size.y) * strip->per_degree > MAX_GRID_COORDINATE - 1)
        strip->per_degree /= 10;
    strip->origin = (trk_vec3){nearest_whole(strip->bounds.min.x * strip->per_degree),
                               nearest_whole(strip->bounds.min.y * strip->per_degree), 0};
    for (trk_vec3 *at = strip->points; at < strip->points + strip->count; at++) {
        at->x = nearest_whole(at->x * strip->per_degree) - strip->origin.x;
        at->y = nearest_whole(at->y * strip->per_degree) - strip->origin.y;
    }
}

static trk_vec3 off_grid(const map_strip *strip, trk_vec3 at) {
    return (trk_vec3){(at.x + strip->origin.x) / strip->per_degree,
                      (at.y + strip->origin.y) / strip->per_degree, at.z};
}

typedef struct map_ring {
    const map_strip *strip;
    const trk_vec3 *corners;
    size_t count;
    bool is_past;
} map_ring;

/* A corner that was snapped to the meridian may be a step of the grid beyond it. */
static void print_corners(const void *context, size_t first, size_t end, text_block *block) {
    const map_ring *ring = context;
    const map_writer *out = ring->strip->out;
    for (size_t i = first; i < end; i++) {
        trk_vec3 place = off_grid(ring->strip, ring->corners[i < ring->count ? i : 0]);
        place.x = is_past_meridian(out, place.x) == ring->is_past ? place.x : out->meridian;
        print_place(out, block, i ? ',' : '[', place, ring->is_past);
    }
}

static bool print_polygons(const map_strip *strip, const outline_rings *outline) {
    const writing *to = strip->out->to;
    map_ring printed = {.strip = strip};
    for (size_t i = 0; i < outline->ring_count; i++) {
        const outline_ring *ring = &outline->rings[i];
        printed.corners = outline->corners + ring->first;
        printed.count = ring->count;
        if (ring->area > 0) {
            double sum = 0;
            for (size_t k = 0; k < ring->count; k++)
                sum += printed.corners[k].x;
            printed.is_past = is_past_meridian(
                strip->out, off_grid(strip, (trk_vec3){.x = sum / (double)ring->count}).x);
        }
        fputs(i == 0 ? "[" : ring->area > 0 ? "],[" : ",", to->stream);
        if (!tm_print_items(to, (print_job){print_corners, &printed, ring->count + 1,
                                            .item_bytes = PLACE_BYTES}))
            return false;
        fputc(']', to->stream);
    }
    return true;
}

/* A path with no area has none. */
static bool print_outline(const map_writer *out, size_t path, map_strip *strip) {
    put_on_grid(strip);
    outline_rings outline = {.allocator = out->to->allocator};
    outline_desc desc = {strip->points, strip->count,
                         out->meridian * strip->per_degree - strip->origin.x};
    bool done = tm_outline_trace(&outline, &desc, out->to->error) ||
                FAIL_AT(out->to->error, "path %zu", path);
    if (done && outline.polygon_count > 0) {
        fputs(",\n", out->to->stream);
        done = start_feature(out, path, "outline", "Polygon", outline.polygon_count > 1) &&
               print_polygons(strip, &outline);
        end_feature(out, outline.polygon_count > 1);
    }
    tm_outline_free(&outline);
    return done;
}

static bool print_path(const map_writer *out, size_t path, double step) {
    map_strip strip = {out, .bounds = EMPTY_BOX3};
    bool done = list_strip(&strip, path) && print_centre(out, path, step, &strip.bounds) &&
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
