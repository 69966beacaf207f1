/* Where two roadsides meet at an inner corner, their outer lines cross. Every station between the
 * corner and that crossing then points at it, so both roadsides end on one mitre however sharp the
 * corner is, and however many stations the mitre passes.
 *
 *       ______________X.........      outer line
 *       ____________/|\ \
 *        deck      '-+--+--+-----     boundary
 */
#include "geom/plan.h"
#include "track/surface/solid.h"

#define GENTLE_COSINE 0.94  /* of a turn whose mitre passes no other station */
#define LEAST_COSINE (-0.5) /* of an outer corner that is mitred; a sharper one is left open */
#define LEAST_AHEAD 0.5     /* in widths of the roadside, of the crossing from a station */
#define LEAST_SHARE 0.01    /* of its width, that a roadside keeps */

/* One of the two roadsides, as it is walked away from the corner. */
typedef struct arm {
    ring loop;
    size_t index, step; /* the edge that it has reached; the step is 1 or count - 1 */
    size_t passed;
    double width;
} arm;

/* The station of an arm's edge that is nearer to the corner (0), or further (1). */
static station *station_of(const arm *own, int far) {
    return &ring_edge(own->loop, own->index)->ends[far == (own->step == 1)];
}

static trk_vec3 outer_point(const arm *own, int far) {
    return v3_add_scaled(station_of(own, far)->point, station_of(own, far)->out, own->width);
}

static bool walk_on(arm *own) {
    if (!has_roadside(ring_edge(own->loop, own->index + own->step)) ||
        2 * ++own->passed >= own->loop.count)
        return false;
    own->index += own->step;
    return true;
}

/* Each outer line gets ever further from the corner, so the one that lags is walked on. */
static bool find_crossing(arm arms[2], trk_vec3 corner, trk_vec3 *crossing) {
    for (;;) {
        trk_vec3 a = outer_point(&arms[0], 0), b = outer_point(&arms[0], 1);
        trk_vec3 c = outer_point(&arms[1], 0), d = outer_point(&arms[1], 1);
        double from_a = plan_turn(c, d, a), from_b = plan_turn(c, d, b);
        double from_c = plan_turn(a, b, c), from_d = plan_turn(a, b, d);
        if (from_a * from_b <= 0 && from_c * from_d <= 0 && from_a != from_b && from_c != from_d) {
            *crossing = v3_lerp(v3_lerp(a, b, from_a / (from_a - from_b)),
                                v3_lerp(c, d, from_c / (from_c - from_d)), 0.5);
            return true;
        }
        if (!walk_on(&arms[plan_distance(d, corner) < plan_distance(b, corner)]))
            return false;
    }
}

/* Steps through the stations between the corner and the crossing, with `*number` 0 at first. */
static station *next_passed(const arm *own, size_t *number) {
    size_t steps_back = own->passed - *number / 2;
    arm at = *own;
    at.index += steps_back * (own->loop.count - own->step);
    return *number > 2 * own->passed ? NULL : station_of(&at, (int)(*number)++ % 2);
}

/* In a long wedge that bends, the way from a station to the crossing may lie over a deck. */
static bool sees_crossing(const arm *own, trk_vec3 crossing) {
    size_t number = 0;
    for (const station *at; (at = next_passed(own, &number));) {
        double ahead = plan_dot(v3_sub(crossing, at->point), v3_unit(at->out));
        if (!(ahead > LEAST_AHEAD * own->width && ahead < own->width / LEAST_AHEAD))
            return false;
    }
    return true;
}

static void gather(const arm *own, trk_vec3 crossing, trk_vec3 up) {
    size_t number = 0;
    for (station *at; (at = next_passed(own, &number));) {
        at->out = v3_scale(v3_sub(crossing, at->point), 1 / own->width);
        at->up = up;
    }
}

static void mitre(const pavement *paved, ring loop, size_t index) {
    outline_edge *edges[2] = {ring_edge(loop, index), ring_edge(loop, index + 1)};
    station *before = &edges[0]->ends[1], *after = &edges[1]->ends[0];
    trk_vec3 up = v3_unit(v3_add(before->up, after->up));
    double cosine = v3_dot(v3_unit(before->out), v3_unit(after->out));
    bool is_inner = plan_turn(edges[0]->ends[0].point, before->point, edges[1]->ends[1].point) < 0;
    if (cosine > (is_inner ? GENTLE_COSINE : LEAST_COSINE)) {
        before->out = after->out = v3_scale(v3_add(before->out, after->out), 1 / (1 + cosine));
        before->up = after->up = up;
        return;
    }
    arm arms[2] = {{loop, index, loop.count - 1, 0, 0}, {loop, index + 1, 1, 0, 0}};
    for (int i = 0; i < 2; i++)
        arms[i].width = greater(
            roadside_width(&paved->decks[edges[i]->deck].section, edges[i]->side), paved->step);
    trk_vec3 crossing;
    if (!is_inner || !find_crossing(arms, before->point, &crossing) ||
        !sees_crossing(&arms[0], crossing) || !sees_crossing(&arms[1], crossing))
        return;
    gather(&arms[0], crossing, up);
    gather(&arms[1], crossing, up);
}

/* Where a gap is too narrow for the roadsides on both its sides, each takes its share. */
static void narrow(const pavement *paved, const outline_edge *edge, station *at) {
    double width = roadside_width(&paved->decks[edge->deck].section, edge->side), share = 1;
    trk_vec3 outer = v3_add_scaled(at->point, at->out, width);
    for (uint32_t i = 0; i < paved->deck_count && width > 0; i++) {
        const deck *other = &paved->decks[i];
        if (i == edge->deck)
            continue;
        deck_place far = tm_deck_locate(other, outer, width);
        double wanted = roadside_width(&other->section, far.across > 0.5);
        if (far.outside >= wanted - other->section.max_error)
            continue;
        double gap = tm_deck_locate(other, at->point, INFINITY).outside;
        if (gap - far.outside > width / 2) /* it faces that deck */
            share = lesser(share, gap / (wanted + gap - far.outside));
    }
    at->out = v3_scale(at->out, greater(share, LEAST_SHARE));
}

void tm_mitre_ring(const pavement *paved, ring loop) {
    for (size_t i = 0; i < loop.count; i++) {
        outline_edge *own = &loop.edges[i], *next = ring_edge(loop, i + 1);
        if (has_roadside(own) && next->line == own->line) {
            next->ends[0].out = own->ends[1].out;
            next->ends[0].up = own->ends[1].up;
        }
    }
    for (size_t i = 0; i < loop.count; i++) {
        const outline_edge *own = &loop.edges[i], *next = ring_edge(loop, i + 1);
        if (has_roadside(own) && has_roadside(next) && next->line != own->line)
            mitre(paved, loop, i);
    }
    for (size_t i = 0; i < loop.count; i++) {
        outline_edge *own = &loop.edges[i], *next = ring_edge(loop, i + 1);
        if (own->kind == EDGE_SIDE)
            narrow(paved, own, &own->ends[1]);
        if (next->line == own->line)
            next->ends[0].out = own->ends[1].out;
        else if (next->kind == EDGE_SIDE)
            narrow(paved, next, &next->ends[0]);
    }
}
