/* Choosing where the gate is, and which way it faces. */
#include <trackmesh/query.h>

#include "base/fail.h"
#include "track/geo.h"
#include "track/laps/gate.h"
#include "track/laps/rows.h"

#define SAME_WAY 0.866 /* the cosine between two passes along one piece of track */

enum { MAX_PASSES = 256, CANDIDATES = 256, MOST_SPACINGS = 10, MAX_LAP_CHANGES = 64 };

/* ---- Passes of a place ----------------------------------------------------------------------- */

typedef struct gate_pass {
    trk_vec3 heading;
    double distance, speed;
    bool is_whole; /* the drive neither starts after the place nor ends before it */
} gate_pass;

/* Finds the next time, from the fix `*from` on, that the car comes within `radius` of `place`. It
 * leaves `*from` where the car has gone well away again. */
static bool next_pass(const fix_list *fixes, size_t *from, trk_vec3 place, double radius,
                      gate_pass *found) {
    size_t first = tm_fixes_next_near(fixes, *from, place, radius);
    if (first == fixes->count)
        return false;
    size_t nearest = first;
    size_t end = first;
    found->distance = INFINITY;
    for (; end + 1 < fixes->count && !fixes->at[end + 1].starts_drive; end++) {
        double distance = step_distance(&fixes->at[end], place);
        if (distance > radius + 2 * fixes->grain)
            break;
        if (distance < found->distance) {
            found->distance = distance;
            nearest = end;
        }
    }
    const fix *step = &fixes->at[nearest];
    double share = nearest_share(fix_position(step), fix_position(step + 1), place);
    trk_vec3 foot = v3_lerp(fix_position(step), fix_position(step + 1), share);
    found->heading = v3_unit(
        v3_lerp(tm_fixes_heading(fixes, nearest), tm_fixes_heading(fixes, nearest + 1), share));
    found->is_whole =
        fabs(v3_dot(v3_sub(place, foot), found->heading)) <= fix_distance(step, step + 1) ||
        (nearest > first && end > nearest + 1);
    found->speed = share_between(0, fixes->at[end].time - fixes->at[first].time,
                                 fixes->at[end].travelled - fixes->at[first].travelled);
    *from = end;
    return true;
}

static double nearest_approach(const fix_list *fixes, trk_vec3 place) {
    double least = INFINITY;
    for (size_t i = 0; (i = tm_fixes_next_near(fixes, i, place, least)) < fixes->count; i++)
        least = step_distance(&fixes->at[i], place);
    return least;
}

/* The mean heading of the passes that agree with most others. Near ones have more say in which
 * those are, and so have those along `axis`, which may be zero. */
static trk_vec3 usual_heading(const fix_list *fixes, trk_vec3 place, double radius, trk_vec3 axis) {
    gate_pass passes[MAX_PASSES];
    size_t count = 0;
    for (size_t from = 0;
         count < MAX_PASSES && next_pass(fixes, &from, place, radius, &passes[count]);)
        count++;
    trk_vec3 best = {0};
    double most_votes = 0;
    for (size_t i = 0; i < count; i++) {
        trk_vec3 sum = {0};
        double votes = 0;
        for (const gate_pass *other = passes; other < passes + count; other++) {
            if (v3_dot(other->heading, passes[i].heading) >= SAME_WAY) {
                sum = v3_add(sum, other->heading);
                votes += 1 / (other->distance + fixes->grain / 4);
            }
        }
        if (fabs(v3_dot(passes[i].heading, axis)) >= SAME_WAY)
            votes *= MAX_PASSES;
        if (votes > most_votes) {
            most_votes = votes;
            best = sum;
        }
    }
    return v3_unit(best);
}

/* ---- The sources ----------------------------------------------------------------------------- */

typedef struct gate_proposal {
    trk_gate_source source;
    trk_vec3 centre;
    trk_vec3 axis; /* the direction of travel or its opposite, or zero if that is unknown */
} gate_proposal;

static bool given_place(const trk_laps_desc *desc, gate_proposal *gate, trk_error *error) {
    const trk_origin *origin = trk_track_describe(desc->logs[0]).origin;
    *gate = (gate_proposal){TRK_GATE_GIVEN, .centre = {desc->gate[0], desc->gate[1], 0}};
    if (!(fabs(desc->gate[0]) <= TRK_MAX_COORDINATE && fabs(desc->gate[1]) <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the option `gate` must be within %g of zero",
                    TRK_MAX_COORDINATE);
    if (!origin)
        return true;
    trk_origin place = {desc->gate[0], desc->gate[1]};
    if (!tm_geo_valid(place))
        return FAIL(error, TRK_ERROR_INPUT,
                    "the option `gate` is LAT,LON for a geographic log: " GEO_RANGE_TEXT);
    projection map = tm_geo_start(origin);
    tm_geo_project(&map, place, &gate->centre);
    return true;
}

static gate_proposal track_place(const trk_mesh *track) {
    trk_sample start = trk_mesh_sample(track, 0);
    start.position.z = start.tangent.z = 0;
    return (gate_proposal){TRK_GATE_TRACK, start.position, v3_unit(start.tangent)};
}

/* A logger may still hold the line of another circuit, which is no use. */
static gate_proposal stated_place(const fix_list *fixes, const trk_laps_desc *desc) {
    for (size_t log = 0; log < desc->log_count; log++) {
        const trk_vec3 *stated = trk_track_get_settings(desc->logs[log]).gate;
        if (!stated)
            continue;
        trk_vec3 centre = {stated->x, stated->y, 0};
        if (tm_fixes_next_near(fixes, 0, centre, NEAR_ENOUGH * fixes->grain) < fixes->count)
            return (gate_proposal){TRK_GATE_FILE, .centre = centre};
    }
    return (gate_proposal){0};
}

/* Lists the first fixes whose lap number is one more than the last. */
static size_t list_lap_changes(const fix_list *fixes, size_t *changes) {
    size_t count = 0;
    const double *numbers = NULL;
    double number = NAN;
    for (size_t i = 0; i < fixes->count && count < MAX_LAP_CHANGES; i++) {
        const fix *at = &fixes->at[i];
        if (i == 0 || at->source != at[-1].source)
            numbers = tm_channel_in_role(&fixes->sources[at->source], TRK_ROLE_LAP, &(double){0});
        double now = numbers ? numbers[(size_t)at->row] : NAN;
        if (!at->starts_drive && now == number + 1)
            changes[count++] = i;
        if (at->starts_drive || !isnan(now))
            number = now;
    }
    return count;
}

/* The number may also change in the pits, so the change in the midst of the others is taken. */
static gate_proposal lap_number_place(const fix_list *fixes) {
    size_t changes[MAX_LAP_CHANGES];
    size_t count = list_lap_changes(fixes, changes);
    gate_proposal best = {0};
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const fix *at = &fixes->at[changes[i]];
        double sum = 0;
        for (size_t other = 0; other < count; other++)
            sum += fix_distance(at, &fixes->at[changes[other]]);
        if (sum < least) {
            least = sum;
            best = (gate_proposal){TRK_GATE_LAP_NUMBER, fix_position(at),
                                   tm_fixes_heading(fixes, changes[i])};
        }
    }
    return best;
}

/* Each pass counts for one, and speed decides between equal counts. A spin passes a place twice
 * within a short way, which counts once. */
static double merit(const fix_list *fixes, const gate_proposal *gate) {
    double passes = 0;
    double speeds = 0;
    double last = -INFINITY;
    gate_pass found;
    for (size_t from = 0;
         next_pass(fixes, &from, gate->centre, TRACK_REACH * fixes->grain, &found);) {
        double travelled = fixes->at[from].travelled;
        if (found.is_whole && v3_dot(found.heading, gate->axis) >= SAME_WAY &&
            travelled - last >= 4 * PIT_REACH * fixes->grain) {
            passes++;
            speeds += found.speed;
            last = travelled;
        }
    }
    return passes < 2 ? 0 : passes + speeds / (speeds + passes);
}

/* Tries places all along the logs. Where they lap, fewer are needed, and each costs more. */
static gate_proposal busiest_place(const fix_list *fixes) {
    gate_proposal best = {0};
    double greatest = 0;
    double spacing = fixes->at[fixes->count - 1].travelled / CANDIDATES;
    double next = 0;
    for (size_t i = 0; i < fixes->count && spacing > 0; i++) {
        const fix *at = &fixes->at[i];
        if (at->travelled < next || at->kind != FIX_MEASURED)
            continue;
        gate_proposal candidate = {TRK_GATE_FOUND, fix_position(at), tm_fixes_heading(fixes, i)};
        double value = merit(fixes, &candidate);
        next = at->travelled + spacing * clamp(value / 4, 1, MOST_SPACINGS);
        if (value > greatest) {
            greatest = value;
            best = candidate;
        }
    }
    return best;
}

static trk_gate gate_facing(const gate_proposal *place, trk_vec3 forward) {
    return (trk_gate){place->source, place->centre.x, place->centre.y, forward.x,
                      .forward_y = forward.y};
}

trk_gate tm_busiest_gate(const fix_list *fixes) {
    gate_proposal busiest = busiest_place(fixes);
    return gate_facing(&busiest, busiest.axis);
}

static bool propose(const fix_list *fixes, const trk_laps_desc *desc, gate_proposal *gate,
                    trk_error *error) {
    if (desc->gate_point) {
        *gate = (gate_proposal){TRK_GATE_GIVEN,
                                .centre = {desc->gate_point->x, desc->gate_point->y, 0}};
        return isfinite(v3_length(gate->centre)) ||
               FAIL(error, TRK_ERROR_INPUT, "the gate is not a finite point");
    }
    if (desc->gate)
        return given_place(desc, gate, error);
    *gate = desc->track ? track_place(desc->track) : stated_place(fixes, desc);
    if (!gate->source)
        *gate = lap_number_place(fixes);
    if (!gate->source)
        *gate = busiest_place(fixes);
    return true;
}

static bool fail_far(const trk_laps_desc *desc, double offset, trk_error *error) {
    if (desc->gate_point)
        return FAIL(error, TRK_ERROR_INPUT, "no log comes within %.0f m of the gate", offset);
    if (!desc->gate)
        return FAIL(error, TRK_ERROR_INPUT,
                    "no log comes within %.0f m of the track's start; is it the same circuit?",
                    offset);
    return FAIL(error, TRK_ERROR_INPUT,
                "no log comes within %.0f m of the option `gate`, which is %s here", offset,
                trk_track_describe(desc->logs[0]).origin ? "LAT,LON" : "X,Y");
}

bool tm_gate_place(trk_gate *gate, double *offset, const fix_list *fixes, const trk_laps_desc *desc,
                   trk_error *error) {
    gate_proposal chosen;
    *gate = (trk_gate){0};
    if (!propose(fixes, desc, &chosen, error))
        return false;
    *offset = nearest_approach(fixes, chosen.centre);
    if (!chosen.source || isinf(*offset))
        return true;
    if (*offset > NEAR_ENOUGH * fixes->grain)
        return fail_far(desc, *offset, error);
    trk_vec3 forward =
        usual_heading(fixes, chosen.centre, *offset + 2 * TRACK_REACH * fixes->grain, chosen.axis);
    double along = v3_dot(forward, chosen.axis);
    if (chosen.source == TRK_GATE_TRACK && fabs(along) >= SAME_WAY)
        forward = v3_scale(chosen.axis, copysign(1, along));
    *gate = gate_facing(&chosen, forward);
    return true;
}
