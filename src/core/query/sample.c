/* From track coordinates to the world. */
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

struct span_place tm_place_at(const trk_mesh *mesh, double s, struct span *span) {
    s = onto_path(mesh, s);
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
    struct span_place place = {live_span_at(mesh, low ? low - 1 : 0), 0};
    tm_store_load_span(&mesh->spans, place.span, span);
    place.t = tm_span_parameter(span, s - span_start_near(mesh, place.span, chunk, before));
    return place;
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

trk_sample trk_mesh_sample(const trk_mesh *mesh, double s) {
    if (!mesh->tree.first || !isfinite(s))
        return no_sample();
    struct span span;
    struct span_place place = tm_place_at(mesh, s, &span);
    return sample_at(&span, place, onto_path(mesh, s));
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

trk_vec3 trk_mesh_place(const trk_mesh *mesh, double s, double d) {
    if (!mesh->tree.first || !isfinite(s))
        return no_sample().position;
    struct span span;
    double t = tm_place_at(mesh, s, &span).t;
    return v3_add_scaled(span_position(&span, t), tm_span_frame(&span, t).side, d);
}

void trk_mesh_place_points(const trk_mesh *mesh, const double *sd, size_t count, trk_vec3 *points) {
    for (size_t i = 0; i < count; i++)
        points[i] = trk_mesh_place(mesh, sd[2 * i], sd[2 * i + 1]);
}
