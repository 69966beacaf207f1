#include "track/surface/seams.h"

#include "base/fail.h"
#include "platform/memory.h"

#define ON_SEAM 1e-7 /* in typical widths */
#define FLUSH 1e-7   /* a lift in metres, or a tilt, that is not worth making */

enum { MAX_SEAM_STEPS = 1024 }; /* into which one rim is divided */

/* The chunks of a road whose seams can lift a range of s, as a first one and a count. */
static size_t chunks_in_reach(const road *on, uint32_t *first, double from, double to) {
    uint32_t ends[2] = {*first, *first};
    size_t count = 1;
    for (int forwards = 0; forwards < 2; forwards++)
        for (; count < on->chunk_count; count++) {
            const road_chunk *end = &on->chunks[ends[forwards]];
            uint32_t id = forwards ? end->next : end->previous;
            if (id == TRK_NO_CHUNK ||
                gap_along(on, from, to, on->chunks[id].s,
                          on->chunks[id].s + on->chunks[id].length) > LIFT_REACH * on->width)
                break;
            ends[forwards] = id;
        }
    *first = ends[0];
    return count;
}

static double gap_to_seam(const road *on, const road_chunk *chunk, const seam *along, double from,
                          double to) {
    double a = chunk->s + along->ends[0].v, b = chunk->s + along->ends[1].v;
    return gap_along(on, from, to, lesser(a, b), greater(a, b));
}

bool tm_seam_is_flush(const seam *along) {
    return fabs(along->ends[0].position.z) + fabs(along->ends[1].position.z) +
               v3_length(along->ends[0].tilt) + v3_length(along->ends[1].tilt) <
           FLUSH;
}

bool tm_is_lifted(const road *on, uint32_t chunk, double from, double to) {
    size_t count = on->is_lifted ? chunks_in_reach(on, &chunk, from, to) : 0;
    for (; count-- > 0; chunk = on->chunks[chunk].next) {
        const road_chunk *held = &on->chunks[chunk];
        for (size_t i = 0; i < held->seam_count; i++)
            if (gap_to_seam(on, held, &held->seams[i], from, to) < LIFT_REACH * on->width &&
                !tm_seam_is_flush(&held->seams[i]))
                return true;
    }
    return false;
}

/* The lift that one seam asks for at a position, and its distance from there. */
static double lift_by_seam(const seam *along, trk_vec3 position, double *distance) {
    const struct seam_end *a = &along->ends[0], *b = &along->ends[1];
    trk_vec3 run = v3_sub(b->position, a->position), to = v3_sub(position, a->position);
    double share = clamp((to.x * run.x + to.y * run.y) / (run.x * run.x + run.y * run.y), 0, 1);
    trk_vec3 nearest = v3_lerp(a->position, b->position, share);
    *distance = plan_distance(nearest, position);
    return nearest.z + v3_dot(v3_lerp(a->tilt, b->tilt, share), v3_sub(position, nearest));
}

static double fade(double widths) {
    double x = clamp((LIFT_FADED - widths) / (LIFT_FADED - LIFT_HOLD), 0, 1);
    return x * x * (3 - 2 * x);
}

double tm_lift_at(const road *on, uint32_t chunk, trk_vec3 position, double s) {
    double sum = 0, total = 0, strongest = 0;
    size_t count = on->is_lifted ? chunks_in_reach(on, &chunk, s, s) : 0;
    for (; count-- > 0; chunk = on->chunks[chunk].next) {
        const road_chunk *held = &on->chunks[chunk];
        for (size_t i = 0; i < held->seam_count; i++) {
            double along = gap_to_seam(on, held, &held->seams[i], s, s) / on->width, distance;
            if (along >= LIFT_REACH)
                continue;
            double lift = lift_by_seam(&held->seams[i], position, &distance);
            distance = greater(distance / on->width, along - (LIFT_REACH - LIFT_FADED));
            double squared = distance * distance + ON_SEAM * ON_SEAM, strength = fade(distance);
            double weight = strength / (squared * squared);
            sum += weight * lift;
            total += weight;
            strongest = greater(strongest, strength);
        }
    }
    return total > 0 ? strongest * sum / total : 0;
}

/* Narrows the shares of the way from a to b to those within a triangle, its edges included. */
static bool clip_to_triangle(const cover *triangle, trk_vec3 a, trk_vec3 b, double slack,
                             double shares[2]) {
    const road_point *corners = triangle->corners;
    if (!(plan_turn(corners[0].position, corners[1].position, corners[2].position) > 0))
        return false;
    for (int i = 0; i < 3; i++) {
        trk_vec3 from = corners[i].position, to = corners[(i + 1) % 3].position;
        double margin = slack * plan_distance(from, to);
        double at_a = plan_turn(from, to, a) + margin, at_b = plan_turn(from, to, b) + margin;
        if (at_a < 0 && at_b < 0)
            return false;
        if (at_a < 0)
            shares[0] = greater(shares[0], at_a / (at_a - at_b));
        else if (at_b < 0)
            shares[1] = lesser(shares[1], at_a / (at_a - at_b));
    }
    return (shares[1] - shares[0]) * plan_distance(a, b) > 1000 * slack;
}

/* A rim of another road, over a triangle of the site's deck. */
typedef struct crossing {
    const cover *own, *other;
    int rim;
    trk_vec3 side; /* of the site's road: a level unit vector */
} crossing;

static road_point point_on_rim(const crossing *where, double share) {
    const road_point *a = &where->other->corners[where->rim];
    const road_point *b = &where->other->corners[(where->rim + 1) % 3];
    return (road_point){v3_lerp(a->position, b->position, share), a->s + share * (b->s - a->s),
                        a->centre_z + share * (b->centre_z - a->centre_z)};
}

static double slope_towards(trk_vec3 normal, trk_vec3 level) {
    return -v3_dot(normal, level) / greater(normal.z, 0.1);
}

static struct seam_end end_of_seam(const site *at, const crossing *where, double share) {
    const cover *other = where->other;
    road_point theirs = point_on_rim(where, share), ours;
    trk_vec3 our_normal, position = v3_add(theirs.position, at->own.chunk.origin);
    trk_vec3 their_normal =
        v3_lerp(other->normals[where->rim], other->normals[(where->rim + 1) % 3], share);
    tm_cover_point(where->own, theirs.position, &ours, &our_normal);
    position.z = theirs.position.z + tm_lift_at(other->road, other->chunk, position, theirs.s) -
                 ours.position.z;
    double tilt = slope_towards(their_normal, where->side) - slope_towards(our_normal, where->side);
    return (struct seam_end){position, v3_scale(where->side, tilt), ours.s - at->own.chunk.s};
}

static bool add_seam(const site *at, const crossing *where, seam_list *seams) {
    const cover *other = where->other;
    trk_vec3 a = point_on_rim(where, 0).position, b = point_on_rim(where, 1).position;
    double shares[2] = {0, 1};
    if (!clip_to_triangle(where->own, a, b, ON_SEAM / 100 * at->road->width, shares))
        return true;
    road_point theirs = point_on_rim(where, (shares[0] + shares[1]) / 2), ours;
    tm_cover_point(where->own, theirs.position, &ours, NULL);
    if (!tm_roads_meet(at->road, &ours, other->road, &theirs) ||
        !tm_road_gives_way(at->meshed, at->road, ours.s, other->road, theirs.s))
        return true;
    /* A rim that is itself lifted is no longer straight. */
    double range = shares[1] - shares[0];
    double steps = range * plan_distance(a, b) / (LIFT_STEP * other->road->width);
    bool bent = tm_is_lifted(other->road, other->chunk, other->from, other->to);
    size_t count = bent ? (size_t)clamp(ceil(steps), 1, MAX_SEAM_STEPS) : 1;
    if (!RESERVE(at->allocator, seams->items, seams->capacity, seams->count + count))
        return false;
    for (size_t i = 0; i < count; i++, seams->count++)
        for (size_t end = 0; end < 2; end++)
            seams->items[seams->count].ends[end] =
                end_of_seam(at, where, shares[0] + range * (double)(i + end) / (double)count);
    return true;
}

static bool check_layers(const site *at, const cover *own, trk_error *error) {
    trk_vec3 middle = v3_lerp(v3_lerp(own->corners[0].position, own->corners[1].position, 0.5),
                              own->corners[2].position, 1.0 / 3);
    road_point ours, theirs;
    size_t layers = 1;
    tm_cover_point(own, middle, &ours, NULL);
    for (size_t i = 0; i < at->near_count; i++)
        layers += !at->near[i]->is_verge && tm_cover_point(at->near[i], middle, &theirs, NULL) &&
                  tm_roads_meet(at->road, &ours, at->near[i]->road, &theirs);
    return layers <= MAX_LAYERS ||
           FAIL(error, TRK_ERROR_LIMIT,
                "junctions join at most %d roads at one place, and more lie at %g, %g; in a log, "
                "choose one lap with --lap, and remove a parked logger's tangle with --fit",
                MAX_LAYERS, at->own.chunk.origin.x + middle.x, at->own.chunk.origin.y + middle.y);
}

static bool add_seams_of_triangle(const site *at, const cover *own, trk_vec3 side, seam_list *seams,
                                  trk_error *error) {
    if (!check_layers(at, own, error))
        return false;
    for (size_t i = 0; i < at->near_count; i++)
        for (int rim = 0; rim < 3; rim++)
            if (!at->near[i]->is_verge && at->near[i]->is_rim[rim] &&
                !add_seam(at, &(crossing){own, at->near[i], rim, side}, seams))
                return fail_memory(error);
    return true;
}

static trk_vec3 side_of_quad(const cover pair[2]) {
    trk_vec3 side = v3_add(v3_sub(pair[0].corners[0].position, pair[0].corners[1].position),
                           v3_sub(pair[1].corners[2].position, pair[1].corners[1].position));
    return v3_unit((trk_vec3){side.x, side.y, 0});
}

bool tm_seams_find(site *at, seam_list *seams, trk_error *error) {
    seams->count = 0;
    for (uint32_t quad = 0; at->cover_count && quad + 1 < at->own.chunk.section_count; quad++) {
        tm_site_choose(at, quad, &at->quad_bounds[quad]);
        for (uint32_t i = 0; at->near_count && i < at->section.strip_count; i++) {
            if (at->section.strips[i].kind != FACE_DECK)
                continue;
            cover pair[2];
            tm_site_triangles(at, quad, &at->section.strips[i], pair);
            if (!add_seams_of_triangle(at, &pair[0], side_of_quad(pair), seams, error) ||
                !add_seams_of_triangle(at, &pair[1], side_of_quad(pair), seams, error))
                return false;
        }
    }
    return true;
}
