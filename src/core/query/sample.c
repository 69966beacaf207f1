/* From track coordinates to the world. */
#include "core/mesh/edges.h"
#include "core/query/centre_line.h"

static double onto_path(const trk_mesh *mesh, double s) {
    double length = mesh->tree.totals.length;
    if (mesh->tree.closed && (s < 0 || s >= length))
        s -= length * floor(s / length);
    return clamp(s, 0, length);
}

/* The nearest live span at or before `index`, or else after it. */
static size_t live_span_at(const trk_mesh *mesh, size_t index) {
    size_t before = index;
    while (before && !mesh->spans.steps[before])
        before--;
    return mesh->spans.steps[before] ? before : store_live_span(&mesh->spans, index, true);
}

/* The live span that an s of the path is on, and its start. */
static size_t span_at(const trk_mesh *mesh, double s, double *start) {
    const struct chunk *chunk = tm_tree_find_distance(&mesh->tree, s);
    struct totals before = tree_before(&mesh->tree, chunk);
    size_t low = before.spans, high = low + chunk->content.span_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (before.length + store_values(&mesh->spans, VALUE_START)[middle] <= s)
            low = middle + 1;
        else
            high = middle;
    }
    size_t span = live_span_at(mesh, low ? low - 1 : 0);
    *start = span_start_near(mesh, span, chunk, before);
    return span;
}

struct span_place tm_place_at(const trk_mesh *mesh, double s, struct span *span) {
    double along = onto_path(mesh, s), start;
    size_t index = span_at(mesh, along, &start);
    tm_store_load_span(&mesh->spans, index, span);
    return (struct span_place){index, tm_span_parameter(span, along - start)};
}

/* The span of the last query of a batch, which the next is often on too. Its start is NaN at first.
 */
struct last_span {
    size_t index;
    double start;
    struct span span;
};

/* As tm_place_at, for an s of the path. Near a span's end, where rounding decides, it searches. */
static struct span_place place_after(const trk_mesh *mesh, double s, struct last_span *last) {
    if (!(s >= last->start && s * (1 + 1e-9) < last->start + last->span.length)) {
        last->index = span_at(mesh, s, &last->start);
        tm_store_load_span(&mesh->spans, last->index, &last->span);
    }
    return (struct span_place){last->index, tm_span_parameter(&last->span, s - last->start)};
}

double tm_span_start(const trk_mesh *mesh, size_t span) {
    const struct chunk *chunk = tm_tree_find_span(&mesh->tree, span);
    return tree_before(&mesh->tree, chunk).length + store_values(&mesh->spans, VALUE_START)[span];
}

static trk_sample no_sample(void) {
    const trk_vec3 none = {NAN, NAN, NAN};
    return (trk_sample){NAN, 0, NAN, none, none, none, none, NAN, NAN, NAN, NAN, NAN};
}

/* The curvature's size and sign, from the velocity's cross product with the acceleration. */
static double curvature(double cross, double speed) {
    return speed > 0 ? cross / (speed * speed * speed) : 0;
}

static trk_sample sample_at(const struct span *span, struct span_place place, double s) {
    double t = place.t;
    struct frame frame = tm_span_frame(span, t);
    trk_vec3 velocity = span_velocity(span, t),
             bend = v3_cross(velocity, span_acceleration(span, t));
    return (trk_sample){.s = s,
                        .span = place.span,
                        .t = t,
                        .position = span_position(span, t),
                        .tangent = frame.tangent,
                        .side = frame.side,
                        .normal = frame.normal,
                        .width_left = greater(easing_at(span->left, t), 0),
                        .width_right = greater(easing_at(span->right, t), 0),
                        .bank = easing_at(span->bank, t),
                        .curvature = curvature(v3_length(bend), v3_length(velocity)),
                        .plan_curvature = curvature(bend.z, hypot(velocity.x, velocity.y))};
}

void trk_mesh_sample_points(const trk_mesh *mesh, const double *s, size_t count,
                            trk_sample *samples) {
    struct last_span last;
    last.start = last.span.length = NAN;
    for (size_t i = 0; i < count; i++) {
        double along = onto_path(mesh, s[i]);
        samples[i] = mesh->tree.first && isfinite(s[i])
                         ? sample_at(&last.span, place_after(mesh, along, &last), along)
                         : no_sample();
    }
}

trk_sample trk_mesh_sample(const trk_mesh *mesh, double s) {
    trk_sample sample;
    trk_mesh_sample_points(mesh, &s, 1, &sample);
    return sample;
}

trk_sample trk_mesh_sample_span(const trk_mesh *mesh, size_t span, double t) {
    if (!mesh->tree.first || isnan(t))
        return no_sample();
    struct span_place place = {span < mesh->spans.count ? span : mesh->spans.count - 1,
                               clamp(t, 0, 1)};
    if (!mesh->spans.steps[place.span]) {
        /* An empty span stands for the start of the next live one, or for the path's end. */
        size_t next = store_live_span(&mesh->spans, place.span, true);
        place = next != NO_SPAN && next > place.span
                    ? (struct span_place){next, 0}
                    : (struct span_place){live_span_at(mesh, place.span), 1};
    }
    struct span loaded;
    tm_store_load_span(&mesh->spans, place.span, &loaded);
    double along = place.t < 1 ? span_distance(&loaded, place.t) : loaded.length;
    return sample_at(&loaded, place, tm_span_start(mesh, place.span) + along);
}

void trk_mesh_place_points(const trk_mesh *mesh, const double *sd, size_t count, trk_vec3 *points) {
    struct last_span last;
    last.start = last.span.length = NAN;
    for (size_t i = 0; i < count; i++) {
        double s = sd[2 * i], d = sd[2 * i + 1];
        if (!mesh->tree.first || !isfinite(s)) {
            points[i] = no_sample().position;
            continue;
        }
        double t = place_after(mesh, onto_path(mesh, s), &last).t;
        points[i] = span_position(&last.span, t);
        if (d != 0)
            points[i] = v3_add_scaled(points[i], tm_span_frame(&last.span, t).side, d);
    }
}

trk_vec3 trk_mesh_place(const trk_mesh *mesh, double s, double d) {
    trk_vec3 point;
    trk_mesh_place_points(mesh, (double[]){s, d}, 1, &point);
    return point;
}

bool tm_span_is_level(const trk_mesh *mesh, size_t span) {
    return !mesh->tree.first || !mesh->spans.steps[span] ||
           !(mesh->spans.flags[span] & (SPAN_STEEP | SPAN_OWN_FRAME));
}

size_t tm_centres_of_quads(const trk_mesh *mesh, const chunk_edges *edges, trk_vec3 *centres) {
    const struct chunk *chunk = tm_tree_find_quad(&mesh->tree, edges->first_quad);
    struct totals before = tree_before(&mesh->tree, chunk);
    struct span span;
    size_t count = 0;
    for (size_t quad = 0, loaded = NO_SPAN; quad < edges->quad_count; quad++) {
        if (chunk->planes[quad + 1] == chunk->planes[quad])
            continue;
        struct span_place place = place_in_quad(&mesh->spans, chunk, before, (uint32_t)quad, 0);
        if (place.t > 0 && place.span != loaded)
            tm_store_load_span(&mesh->spans, loaded = place.span, &span);
        centres[count++] =
            place.t > 0 ? span_position(&span, place.t) : store_knot(&mesh->spans, place.span);
    }
    return count;
}
