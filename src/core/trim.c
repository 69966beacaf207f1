/* Finds a trim for each fold: each run of steps over which an edge goes backwards. */
#include <string.h>

#include "core/crossing.h"
#include "core/cursor.h"
#include "core/station.h"

/* In lattice steps. */
#define LEAST_FOLD 4 /* a shorter one may be only rounding, and is left to be collapsed */
#define SLACK 2

/* A search gives up after other folds of this length in all, as in a logger's noise at rest. */
#define TANGLE_WIDTHS 4.001

#define TURNED_SHARE 0.02 /* of a width squared */

enum { FIRST_WINDOW = 4 }; /* steps */

struct fold {
    const trk_mesh *mesh;
    int edge;
    struct cursor ends[2];
    trk_vec3 start;
    double width, reach;
    double turn; /* 1 if the bend is to the left in plan, and -1 if to the right */
};

/* Roughly. */
static double step_length(const struct branch *branch, uint32_t step) {
    const float *from = branch->points[step - 1], *to = branch->points[step];
    return fabsf(to[0] - from[0]) + fabsf(to[1] - from[1]);
}

/* Adds `count` points of the cursor's chunk, which it then moves past. */
static void add_points(const struct fold *fold, struct cursor *cursor, bool forwards,
                       uint32_t count, struct branch *branch) {
    const float *x =
        cursor->chunk->planes + PLANE_EDGES + fold->edge * VECTOR_FLOATS + cursor->section;
    trk_vec3 shift = v3_sub(cursor->chunk->origin, fold->start);
    float(*points)[2] = branch->points + branch->steps;
    for (ptrdiff_t i = 1, way = forwards ? 1 : -1; i <= count; i++) {
        points[i][0] = (float)shift.x + x[way * i];
        points[i][1] = (float)shift.y + x[way * i + PLANE_FLOATS];
    }
    cursor->section += forwards ? count : -count;
    branch->steps += count;
}

/* How many steps from the cursor can be taken together: none is backwards or leaves the reach. */
static uint32_t plain_steps(const struct fold *fold, struct cursor cursor, bool forwards,
                            uint32_t most) {
    uint32_t quad = cursor.section - !forwards, bit = quad % 64;
    uint64_t word = cursor.chunk->backward[fold->edge][quad / 64];
    uint64_t stops = forwards ? word >> bit | (uint64_t)1 << (63 - bit)
                              : word << (63 - bit) | (uint64_t)1 << (63 - bit);
    uint32_t count = (uint32_t)(forwards ? __builtin_ctzll(stops) : __builtin_clzll(stops));
    uint32_t room = forwards ? cursor.chunk->quad_count - cursor.section : cursor.section;
    count = count < room ? count : room;
    count = count < most ? count : most;
    cursor.section += forwards ? count : -count;
    return fabs(distance_at(cursor) - distance_at(fold->ends[forwards])) < fold->reach ? count : 0;
}

/* Lists up to `window` steps of the edge beyond one end of the fold. Returns whether there are more
 * within reach. */
static bool gather(const struct fold *fold, bool forwards, uint32_t window, struct branch *branch) {
    struct cursor cursor = fold->ends[forwards];
    double from = distance_at(cursor), tangled = 0;
    trk_vec3 first = v3_sub(point_at(cursor, fold->edge), fold->start);
    branch->points[0][0] = (float)first.x;
    branch->points[0][1] = (float)first.y;
    branch->steps = 0;
    branch->last_share = 1;
    while (branch->steps < window) {
        if (!make_way(fold->mesh, &cursor, forwards))
            return false;
        uint32_t plain = plain_steps(fold, cursor, forwards, window - branch->steps);
        double before = fabs(distance_at(cursor) - from);
        add_points(fold, &cursor, forwards, plain ? plain : 1, branch);
        double gone = fabs(distance_at(cursor) - from);
        if (gone >= fold->reach) {
            branch->last_share = (fold->reach - before) / (gone - before);
            return false;
        }
        if (quad_bit(cursor.chunk->backward[fold->edge], cursor.section - forwards))
            tangled += step_length(branch, branch->steps);
        if (tangled > TANGLE_WIDTHS * fold->width)
            return false;
    }
    return window < MAX_BRANCH_STEPS;
}

/* A trim leaves a fan from its point to the other edge. Returns whether that is true to the track:
 * it is not where the legs of a reversal wind about before their edges happen to cross. */
static bool fan_fits(const struct fold *fold, struct cursor cursor, int32_t last, trk_vec3 point) {
    double turned = 0; /* twice the area of the fan's triangles that face the wrong way */
    while (number_at(cursor) < last && make_way(fold->mesh, &cursor, true)) {
        const struct chunk *chunk = cursor.chunk;
        const float *own = chunk->planes + PLANE_EDGES + fold->edge * VECTOR_FLOATS;
        const float *other = chunk->planes + PLANE_EDGES + (fold->edge ^ 1) * VECTOR_FLOATS;
        trk_vec3 apex = v3_sub(point, chunk->origin);
        for (; cursor.section < chunk->quad_count && number_at(cursor) < last; cursor.section++) {
            uint32_t i = cursor.section;
            trk_vec3 from = v3_sub(planes_get(other, i), apex);
            trk_vec3 to = v3_sub(planes_get(other, i + 1), apex);
            if (!quad_bit(chunk->backward[fold->edge ^ 1], i))
                turned += greater(-fold->turn * v3_cross(from, to).z, 0);
            from = v3_add(from, v3_sub(planes_get(own, i), apex));
            to = v3_add(to, v3_sub(planes_get(own, i + 1), apex));
            if (!quad_bit(chunk->backward[fold->edge], i)) /* along the middle of the track */
                turned += greater(-fold->turn * v3_cross(from, to).z / 4, 0);
        }
    }
    return turned <= 2 * TURNED_SHARE * fold->width * fold->width;
}

static bool trim_at(const struct fold *fold, const struct crossing *crossing, struct trim *trim) {
    const trk_mesh *mesh = fold->mesh;
    struct cursor ends[2];
    trk_vec3 points[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = moved(mesh, fold->ends[i], crossing->steps[i], i);
        points[i] = v3_lerp(point_at(ends[i], fold->edge),
                            point_at(moved(mesh, ends[i], 1, i), fold->edge), crossing->shares[i]);
    }
    if (fabs(points[0].z - points[1].z) > fold->width)
        return false; /* one branch passes over the other */
    trk_vec3 point = on_lattice(v3_lerp(points[0], points[1], 0.5), mesh->scale.step);
    if (!fan_fits(fold, ends[0], number_at(ends[1]), point))
        return false;
    point = v3_sub(point, fold->ends[0].chunk->origin);
    *trim = (struct trim){number_at(ends[0]),
                          number_at(ends[1]),
                          {(float)point.x, (float)point.y, (float)point.z},
                          fold->edge};
    return true;
}

/* Looks in a window that doubles until it is twice the size of what it finds. The cost so follows
 * the size of the fold, and one fold inside another does not hide it. */
static bool find_trim(const struct fold *fold, struct trim *trim) {
    struct branch branches[2];
    int32_t length = number_at(fold->ends[1]) - number_at(fold->ends[0]);
    bool trimmed = false;
    uint32_t tried[2] = {UINT32_MAX, UINT32_MAX};
    for (uint32_t window = FIRST_WINDOW + (uint32_t)length;; window *= 2) {
        window = window < MAX_BRANCH_STEPS ? window : MAX_BRANCH_STEPS;
        bool more[2] = {gather(fold, false, window, &branches[0]),
                        gather(fold, true, window, &branches[1])};
        struct crossing crossing;
        bool found =
            tm_find_crossing(branches, fold->turn, SLACK * fold->mesh->scale.step, &crossing);
        bool settled = true;
        for (int i = 0; i < 2; i++)
            settled &= !more[i] || (found && 2 * crossing.steps[i] < window);
        if (found && memcmp(crossing.steps, tried, sizeof tried) != 0) {
            trimmed |= trim_at(fold, &crossing, trim);
            memcpy(tried, crossing.steps, sizeof tried);
        }
        if (settled)
            return trimmed;
    }
}

/* Finds the end and the reach of a fold whose start is set. Returns whether to try to trim it. */
static bool measure_fold(struct fold *fold) {
    const trk_mesh *mesh = fold->mesh;
    struct cursor start = fold->ends[0], end = start;
    int left = fold->edge - fold->edge % 2;
    fold->start = point_at(start, fold->edge);
    struct station station =
        chunk_station(mesh, start.chunk, tree_before(&mesh->tree, start.chunk), start.section, 0);
    fold->width = span_widest(&mesh->spans[station.span]) + (left ? 2 * mesh->profile.overhang : 0);
    fold->reach = TRIM_WIDTHS * fold->width;
    double normal_z = planes_get(start.chunk->planes + PLANE_NORMAL, start.section).z;
    fold->turn = (normal_z > 0) == (fold->edge == left) ? 1 : -1;
    double length = 0;
    while (make_way(mesh, &end, true) && quad_bit(end.chunk->backward[fold->edge], end.section)) {
        end.section++;
        length = distance_at(end) - distance_at(start);
        if (length > fold->reach)
            return false;
    }
    fold->ends[1] = end;
    /* From the far side of a small loop, every other fold looks like a crossing of this one's. */
    if (mesh->closed)
        fold->reach = lesser(fold->reach, (mesh->tree.totals.length - length) / 4.001);
    return fold->reach > 0 &&
           v3_distance(point_at(end, fold->edge), fold->start) > LEAST_FOLD * mesh->scale.step;
}

void tm_find_trims(trk_mesh *mesh, struct chunk *chunk) {
    struct repair *repair = tm_repairs_open(&mesh->repairs, chunk);
    if (!repair)
        return;
    repair->trim_count = 0;
    const struct chunk *before = chunk_beside(mesh, chunk, false);
    for (int edge = 0; edge < mesh->profile.edge_count; edge++) {
        uint64_t carried = before && quad_bit(before->backward[edge], before->quad_count - 1);
        for (uint32_t word = 0; word < QUAD_WORDS; word++) {
            uint64_t bits = chunk->backward[edge][word], starts = bits & ~(bits << 1 | carried);
            carried = bits >> 63;
            for (; starts && repair->trim_count < MAX_TRIMS; starts &= starts - 1) {
                uint32_t quad = 64 * word + (uint32_t)__builtin_ctzll(starts);
                struct fold fold = {.mesh = mesh, .edge = edge, .ends = {{chunk, quad, 0, 0}}};
                if (measure_fold(&fold) && find_trim(&fold, &repair->trims[repair->trim_count]))
                    repair->trim_count++;
            }
        }
    }
}

double tm_repair_reach(const trk_mesh *mesh) {
    return 2 * TRIM_WIDTHS * (mesh->scale.widest + 2 * mesh->profile.overhang);
}
