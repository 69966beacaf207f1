/* The surface that a junction adds to its roads. Both kinds are a curve that leaves the boundary
 * and joins it again without a kink, and whatever lies within the curve is paved.
 *
 *            .-.                      |   |
 *      -----+   \                     |   |
 *           |\   .                    |   '.
 *      -----+ \ /\              ------+     '-----
 *            \    \
 *        an elbow                a rounded corner
 */
#include "geom/plan.h"
#include "track/surface/pavement.h"

#define LEAST_TURN (5 * PI / 180)
#define LEAST_RADIUS 1.5 /* in widths of the roadside, which would fold in a tighter corner */
#define ROOM_SHARE 0.95  /* of the boundary up to the next corner that a curve may take */

enum { MAX_CURVE_STEPS = 32 };

/* Where a curve leaves or joins the boundary. */
typedef struct tangent_point {
    const outline_edge *edge;
    station at;
} tangent_point;

static trk_vec3 direction_of(const outline_edge *edge) {
    trk_vec3 way = v3_sub(edge->ends[1].point, edge->ends[0].point);
    return v3_unit((trk_vec3){way.x, way.y, 0});
}

static double length_of(const outline_edge *edge) {
    return plan_distance(edge->ends[0].point, edge->ends[1].point);
}

/* To the left is positive, so an inner corner's is negative. */
static double turn_between(const outline_edge *before, const outline_edge *after) {
    trk_vec3 a = direction_of(before), b = direction_of(after);
    return atan2(v3_cross(a, b).z, plan_dot(a, b));
}

/* A cubic that is an arc of a circle, if the two ends allow one. Its roadside is that of the deck
 * that gives way. */
static bool add_curve(pavement *paved, const tangent_point ends[2]) {
    const tangent_point *host = &ends[ends[1].edge->deck > ends[0].edge->deck];
    const cross_section *section = &paved->decks[host->edge->deck].section;
    trk_vec3 from = ends[0].at.point, to = ends[1].at.point;
    trk_vec3 leaving = direction_of(ends[0].edge), arriving = direction_of(ends[1].edge);
    double turn = fabs(turn_between(ends[0].edge, ends[1].edge)), chord = plan_distance(from, to);
    double handle = chord / (3 * cos(turn / 4) * cos(turn / 4));
    if (turn < PI / 2) /* ends that lie side by side are joined straight */
        handle =
            clamp(lesser(plan_dot(v3_sub(to, from), leaving), plan_dot(v3_sub(to, from), arriving)),
                  1e-3 * chord, handle);
    const trk_vec3 controls[4] = {from, v3_add_scaled(from, leaving, handle),
                                  v3_add_scaled(to, arriving, -handle), to};
    int steps = (int)clamp(ceil(sqrt(chord * turn / (6 * section->max_error))), 1, MAX_CURVE_STEPS);
    station stations[MAX_CURVE_STEPS + 1];
    for (int i = 0; i <= steps; i++) {
        double t = (double)i / steps, v = (t - (host != ends)) * chord;
        trk_vec3 first =
            v3_lerp(v3_lerp(controls[0], controls[1], t), v3_lerp(controls[1], controls[2], t), t);
        trk_vec3 second =
            v3_lerp(v3_lerp(controls[1], controls[2], t), v3_lerp(controls[2], controls[3], t), t);
        station *own = &stations[i];
        own->point = v3_lerp(first, second, t);
        own->up = v3_unit(v3_lerp(ends[0].at.up, ends[1].at.up, t));
        trk_vec3 way = v3_sub(second, first);
        way.z = -plan_dot(way, own->up) / greater(own->up.z, 0.1);
        own->out = v3_unit(v3_cross(way, own->up));
        own->v = host->at.v + (host->edge->side == RIGHT ? v : -v);
        if (i > 0 && i < steps)
            own->point.z = tm_decks_height(paved->decks, paved->deck_count, own->point, INFINITY);
    }
    outline_edge like = *host->edge;
    like.kind = EDGE_CORNER;
    return tm_pavement_add_line(paved, &like, stations, (size_t)steps + 1);
}

/* Between the ends of two roads, the boundary runs in and out again. */
static bool round_elbow(pavement *paved, ring loop, size_t index) {
    const outline_edge *before = ring_edge(loop, index);
    bool has_notch = false;
    size_t after = index + 1;
    for (; ring_edge(loop, after)->kind == EDGE_END; after++) {
        const outline_edge *own = ring_edge(loop, after), *next = ring_edge(loop, after + 1);
        has_notch |=
            next->kind == EDGE_END && next->line != own->line && turn_between(own, next) < 0;
    }
    const outline_edge *last = ring_edge(loop, after);
    return !has_notch || !has_roadside(last) ||
           add_curve(paved, (tangent_point[]){{before, before->ends[1]}, {last, last->ends[0]}});
}

/* How much of its line lies on from an edge, by steps of 1 or of count - 1. If another road's side
 * comes next, that corner gets half. */
static double room_from(ring loop, size_t index, size_t step) {
    double room = 0;
    for (uint32_t line = ring_edge(loop, index)->line; ring_edge(loop, index)->line == line;
         index += step)
        room += length_of(ring_edge(loop, index));
    return ROOM_SHARE * (has_roadside(ring_edge(loop, index)) ? room / 2 : room);
}

static tangent_point walk_from(ring loop, size_t index, size_t step, double distance) {
    for (; distance > length_of(ring_edge(loop, index)); index += step)
        distance -= length_of(ring_edge(loop, index));
    const outline_edge *edge = ring_edge(loop, index);
    double share = distance / length_of(edge);
    return (tangent_point){
        edge, station_between(&edge->ends[0], &edge->ends[1], step == 1 ? share : 1 - share)};
}

static bool round_corner(pavement *paved, ring loop, size_t index, double radius) {
    const outline_edge *before = ring_edge(loop, index), *after = ring_edge(loop, index + 1);
    double turn = -turn_between(before, after);
    if (turn < LEAST_TURN)
        return true;
    double distance =
        lesser(radius * lesser(tan(turn / 2), MAX_CORNER_RADII),
               lesser(room_from(loop, index, loop.count - 1), room_from(loop, index + 1, 1)));
    double roadside = greater(roadside_width(&paved->decks[before->deck].section, before->side),
                              roadside_width(&paved->decks[after->deck].section, after->side));
    return distance / tan(turn / 2) < LEAST_RADIUS * roadside + 16 * paved->step ||
           add_curve(paved, (tangent_point[]){walk_from(loop, index, loop.count - 1, distance),
                                              walk_from(loop, index + 1, 1, distance)});
}

bool tm_round_corners(pavement *paved, double radius) {
    bool done = true;
    for (size_t number = 0; number < paved->ring_count; number++) {
        ring loop = ring_of(paved, number);
        for (size_t i = 0; done && i < loop.count; i++) {
            const outline_edge *own = &loop.edges[i], *next = ring_edge(loop, i + 1);
            if (!has_roadside(own) || next->line == own->line)
                continue;
            if (next->kind == EDGE_END)
                done = round_elbow(paved, loop, i);
            else if (has_roadside(next) && radius > 0)
                done = round_corner(paved, loop, i, radius);
        }
    }
    return done;
}
