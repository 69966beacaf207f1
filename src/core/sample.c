/* From track coordinates to the world. */
#include "core/station.h"

static double onto_path(const trk_mesh *mesh, double s) {
    double length = mesh->tree.totals.length;
    if (mesh->closed && (s < 0 || s >= length))
        s -= length * floor(s / length);
    return clamp(s, 0, length);
}

/* The nearest live span at or before `index`, or else after it. */
static size_t live_span_at(const trk_mesh *mesh, size_t index) {
    size_t before = index;
    while (before && !mesh->spans[before].steps)
        before--;
    return mesh->spans[before].steps ? before : mesh_live_span(mesh, index, true);
}

struct station tm_station_at(const trk_mesh *mesh, double s) {
    s = onto_path(mesh, s);
    const struct chunk *chunk = tm_tree_find_distance(&mesh->tree, s);
    struct totals before = tree_before(&mesh->tree, chunk);
    size_t low = before.spans, high = low + chunk->span_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (before.length + mesh->spans[middle].start <= s)
            low = middle + 1;
        else
            high = middle;
    }
    struct station station = {live_span_at(mesh, low ? low - 1 : 0), 0};
    station.t =
        tm_span_parameter(&mesh->spans[station.span], s - tm_station_distance(mesh, station));
    return station;
}

double tm_station_distance(const trk_mesh *mesh, struct station station) {
    const struct span *span = &mesh->spans[station.span];
    const struct chunk *chunk = tm_tree_find_span(&mesh->tree, station.span);
    double start = tree_before(&mesh->tree, chunk).length + span->start;
    return station.t > 0 ? start + span_distance(span, station.t) : start;
}

static trk_sample no_sample(void) {
    const trk_vec3 none = {NAN, NAN, NAN};
    return (trk_sample){NAN, 0, NAN, none, none, none, none, NAN, NAN, NAN, NAN, NAN, {0}};
}

/* The curvature's size and sign, from the velocity's cross product with the acceleration. */
static double curvature(double cross, double speed) {
    return speed > 0 ? cross / (speed * speed * speed) : 0;
}

static trk_sample sample_at(const trk_mesh *mesh, struct station station, double s) {
    const struct span *span = &mesh->spans[station.span];
    double t = station.t;
    struct frame frame = tm_span_frame(span, t);
    trk_vec3 velocity = span_velocity(span, t),
             bend = v3_cross(velocity, span_acceleration(span, t));
    return (trk_sample){.s = s,
                        .span = station.span,
                        .t = t,
                        .position = span_position(span, t),
                        .tangent = frame.tangent,
                        .side = frame.side,
                        .normal = frame.normal,
                        .width_left = greater(ramp_at(span->left, t), 0),
                        .width_right = greater(ramp_at(span->right, t), 0),
                        .bank = span->bank + t * span->bank_change,
                        .curvature = curvature(v3_length(bend), v3_length(velocity)),
                        .plan_curvature = curvature(bend.z, hypot(velocity.x, velocity.y))};
}

trk_sample trk_mesh_sample(const trk_mesh *mesh, double s) {
    if (!mesh->tree.first || !isfinite(s))
        return no_sample();
    return sample_at(mesh, tm_station_at(mesh, s), onto_path(mesh, s));
}

trk_sample trk_mesh_sample_span(const trk_mesh *mesh, size_t span, double t) {
    if (!mesh->tree.first || isnan(t))
        return no_sample();
    struct station station = {span < mesh->span_count ? span : mesh->span_count - 1,
                              clamp(t, 0, 1)};
    if (!mesh->spans[station.span].steps) {
        /* An empty span stands for the start of the next live one, or for the path's end. */
        size_t next = mesh_live_span(mesh, station.span, true);
        station = next != NO_SPAN && next > station.span
                      ? (struct station){next, 0}
                      : (struct station){live_span_at(mesh, station.span), 1};
    }
    return sample_at(mesh, station, tm_station_distance(mesh, station));
}

trk_vec3 trk_mesh_place(const trk_mesh *mesh, double s, double d) {
    if (!mesh->tree.first || !isfinite(s))
        return no_sample().position;
    struct station station = tm_station_at(mesh, s);
    const struct span *span = &mesh->spans[station.span];
    return v3_add_scaled(span_position(span, station.t), tm_span_frame(span, station.t).side, d);
}

void trk_mesh_place_points(const trk_mesh *mesh, const double *sd, size_t count, trk_vec3 *points) {
    for (size_t i = 0; i < count; i++)
        points[i] = trk_mesh_place(mesh, sd[2 * i], sd[2 * i + 1]);
}
