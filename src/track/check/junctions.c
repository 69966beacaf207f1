/* What is wrong where roads should meet: an end that just misses another road, and a junction that
 * moves or steepens a road much. */
#include <stdio.h>

#include "track/check/check.h"
#include "track/surface/height.h"
#include "track/surface/level.h"
#include "track/surface/meshed.h"

#define GAP_WIDTHS 0.5     /* an end that is further from a road was not meant to meet it */
#define OWN_WIDTHS 3.0     /* along its own road, within which an end misses nothing */
#define MUCH_GRADE 0.08    /* that a ramp adds */
#define MUCH_LIFT_GAPS 1.5 /* in level gaps; the centre line of a road that was lifted so far */

enum { GAP_PROBES = 20 };

/* Looks ahead from an end, for the nearest road at its level. */
static bool check_end(findings *found, const trk_meshed *meshed, size_t index, int end) {
    const trk_mesh *mesh = trk_meshed_mesh(meshed, index);
    trk_mesh_info info = trk_mesh_describe(mesh);
    trk_sample at = trk_mesh_sample(mesh, end ? info.length : 0);
    double height = level_gap(info.typical_width),
           step = GAP_WIDTHS * info.typical_width / GAP_PROBES;
    if (tm_piece_at(&meshed->surface, meshed->ids[index], at.s))
        return true;
    for (int i = 0; i < 3 * GAP_PROBES; i++) {
        int steps = i / 3 + 1;
        double side = i % 3 == 0 ? 0 : i % 3 == 1 ? at.width_left : -at.width_right;
        trk_vec3 probe = v3_add_scaled(v3_add_scaled(at.position, at.side, side), at.tangent,
                                       (end ? step : -step) * steps);
        trk_hit hit;
        if (!trk_meshed_pick_ray(meshed, v3_add(probe, (trk_vec3){0, 0, height}),
                                 (trk_vec3){0, 0, -1}, &hit) ||
            hit.point.z < probe.z - height ||
            (hit.path == index &&
             fabs(trk_mesh_locate_hit(mesh, &hit).s - at.s) < OWN_WIDTHS * info.typical_width))
            continue;
        trk_problem problem = {.kind = TRK_PROBLEM_GAP,
                               .path = index,
                               .s = at.s,
                               .s_end = at.s,
                               .amount = step * steps,
                               .position = at.position};
        problem.other_path = hit.path;
        snprintf(problem.message, sizeof problem.message,
                 "the path %s within %.2f m of %s, but is not joined to it",
                 end ? "ends" : "starts", problem.amount, tm_words_for_other_path(&problem).text);
        return tm_findings_add(found, &problem);
    }
    return true;
}

static bool check_piece(findings *found, const trk_meshed *meshed, const road *on, size_t number) {
    const piece *own = on->pieces[number];
    const piece_row *worst = own->rows;
    double moved = 0;
    for (const piece_row *row = own->rows; row < own->rows + own->row_count; row++) {
        double height = fabs(row->raised.height[LEFT] + row->raised.height[RIGHT]) / 2;
        worst = height > moved ? row : worst;
        moved = greater(height, moved);
    }
    ramp before = tm_approach(on, number).ramps[1], after = tm_approach(on, number + 1).ramps[0];
    double grade = greater(tm_ramp_grade(&before), tm_ramp_grade(&after));
    if (moved <= MUCH_LIFT_GAPS * level_gap(on->width) && grade <= MUCH_GRADE)
        return true;
    double start = tm_s_at_position(on->mesh, own->along.from);
    trk_problem problem = {.kind = TRK_PROBLEM_RAMP,
                           .path = meshed->paths[on->id].index,
                           .s = start,
                           .s_end = start + own->rows[own->row_count - 1].v,
                           .amount = moved,
                           .position = v3_add(own->junction->origin,
                                              v3_lerp(worst->edge[LEFT], worst->edge[RIGHT], 0.5))};
    problem.other_path = meshed->paths[own->junction->pieces[0].road].index;
    snprintf(
        problem.message, sizeof problem.message,
        "the junction with %s moves the road by %.2f m in height, and adds %.1f%% to its slope",
        tm_words_for_other_path(&problem).text, moved, 100 * grade);
    return tm_findings_add(found, &problem);
}

bool tm_check_junctions(findings *found, const trk_meshed *meshed) {
    bool done = true;
    for (size_t index = 0; done && index < meshed->path_count; index++) {
        const road *on = road_by_id(&meshed->surface, meshed->ids[index]);
        if (!on || !on->can_join || on->quad_count == 0)
            continue;
        done = on->closed ||
               (check_end(found, meshed, index, 0) && check_end(found, meshed, index, 1));
        for (size_t i = 0; done && i < on->piece_count; i++)
            done = check_piece(found, meshed, on, i);
    }
    return done;
}
