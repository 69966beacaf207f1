#include "track/props.h"

#include <trackmesh/ground.h>
#include <trackmesh/query.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "core/mesh/edges.h"
#include "geom/hash.h"
#include "platform/memory.h"
#include "track/block.h"
#include "track/models/models.h"
#include "track/surface/height.h"
#include "track/surface/level.h"
#include "track/surface/meshed.h"

/* As a share of the spacing: how far a prop may lie past its range, through rounding. */
#define SLACK 1e-6

#define NEAR_EDGE 0.01 /* in typical widths */

#define SMALLEST_TREE 0.7
#define LARGEST_TREE 1.3

static const char *fault_of_row(const trk_prop_row *row) {
    const double numbers[] = {row->spacing, row->from, row->to,    row->across,
                              row->up,      row->turn, row->scale, row->scatter};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!(fabs(numbers[i]) <= TRK_MAX_COORDINATE))
            return "has a number that is not within 1e+09";
    if (!row->name || !*row->name)
        return "needs a name";
    if (row->spacing < 0)
        return "cannot have a negative spacing";
    if (row->scale < 0 || row->scatter < 0)
        return "cannot have a negative scale or scatter";
    if (!trk_model_name(row->model))
        return "has an unknown model";
    return (unsigned)row->anchor > TRK_ANCHOR_RIGHT ? "has an unknown anchor" : NULL;
}

static trk_prop_row *copy_rows(struct block *block, const trk_prop_row *rows, size_t count) {
    trk_prop_row *copy = block_copy(block, rows, count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        const char *name = block_copy_text(block, rows[i].name);
        const char *user_keys = block_copy_text(block, rows[i].user_keys);
        if (copy) {
            copy[i].name = name;
            copy[i].user_keys = user_keys;
        }
    }
    return copy;
}

bool tm_props_clone(trk_prop_row **copy, const trk_prop_row *rows, size_t count,
                    const trk_allocator *allocator, trk_error *error) {
    *copy = NULL;
    if (count == 0)
        return true;
    if (!rows)
        return FAIL(error, TRK_ERROR_INPUT, "a path counts rows of props, but has none");
    if (count > TRK_MAX_PROP_ROWS)
        return FAIL(error, TRK_ERROR_LIMIT, "a path may have at most %d rows of props",
                    TRK_MAX_PROP_ROWS);
    for (size_t i = 0; i < count; i++)
        if (fault_of_row(&rows[i]))
            return FAIL(error, TRK_ERROR_INPUT, "props[%zu]: a row of props %s", i,
                        fault_of_row(&rows[i]));
    struct block block = {0};
    copy_rows(&block, rows, count);
    block = (struct block){tm_allocate(allocator, block.size, 1), 0};
    if (!block.memory)
        return fail_memory(error);
    *copy = copy_rows(&block, rows, count);
    return true;
}

/* The frame with its up turned to the vertical. Where the path is vertical, its side still says
 * which way it faces. */
static void stand_upright(trk_sample *at) {
    const trk_vec3 vertical = {0, 0, 1};
    trk_vec3 side = v3_cross(vertical, at->tangent);
    at->side = v3_unit(v3_length(side) > 1e-6 ? side : (trk_vec3){at->side.x, at->side.y, 0});
    at->tangent = v3_cross(at->side, vertical);
    at->normal = vertical;
}

/* Where one prop of a row stands, before it is raised and turned. */
typedef struct footing {
    trk_sample at;
    double offset;  /* from the centre line, to the left */
    double outside; /* of the nearer edge; negative on the road */
    trk_vec3 foot;
    bool is_off_road;
    uint64_t seed; /* for what is random about it */
} footing;

static double anchor_offset(const trk_prop_row *row, const trk_sample *at) {
    if (row->anchor != TRK_ANCHOR_CENTRE)
        return row->anchor == TRK_ANCHOR_LEFT ? at->width_left : -at->width_right;
    return tm_model_habits(row->model).road_width > 0 ? (at->width_left - at->width_right) / 2 : 0;
}

/* Away from the road from an edge, and to both sides from the centre. */
static double scattering(const trk_prop_row *row, uint64_t *seed) {
    return random_between(seed, row->anchor == TRK_ANCHOR_LEFT ? 0 : -row->scatter,
                          row->anchor == TRK_ANCHOR_RIGHT ? 0 : row->scatter);
}

static footing find_footing(const trk_mesh *mesh, const trk_prop_row *row, double first,
                            size_t number) {
    footing on = {.at = trk_mesh_sample(mesh, first + (double)number * row->spacing),
                  .seed = hash_word(hash_double(row->anchor, row->across + row->from), number)};
    on.offset = anchor_offset(row, &on.at) + row->across + scattering(row, &on.seed);
    on.outside = greater(on.offset - on.at.width_left, -on.offset - on.at.width_right);
    on.foot = v3_add_scaled(on.at.position, on.at.side, on.offset);
    double beyond = on.outside - tm_mesh_overhang(mesh);
    on.is_off_road = row->model != TRK_MODEL_NONE && beyond > 0;
    if (on.is_off_road)
        on.foot.z -= on.at.side.z * copysign(beyond, on.offset);
    return on;
}

static trk_prop place(const trk_prop_row *row, footing on) {
    model_habits habits = tm_model_habits(row->model);
    double scale = row->scale > 0 ? row->scale : 1, turn = row->turn;
    if (habits.road_width > 0)
        scale *= (on.at.width_left + on.at.width_right) / habits.road_width;
    if (habits.grows) {
        scale *= random_between(&on.seed, SMALLEST_TREE, LARGEST_TREE);
        turn += random_between(&on.seed, 0, 2 * PI);
    }
    if (row->upright || habits.upright || on.is_off_road)
        stand_upright(&on.at);
    trk_vec3 forward = v3_add_scaled(v3_scale(on.at.tangent, cos(turn)), on.at.side, sin(turn));
    return (trk_prop){.s = on.at.s,
                      .position = v3_add_scaled(on.foot, on.at.normal, row->up),
                      .forward = forward,
                      .left = v3_cross(on.at.normal, forward),
                      .up = on.at.normal,
                      .scale = scale,
                      .is_off_road = on.is_off_road};
}

/* How many props the row has, and the s of the first on the mesh, whose own s starts at `start`. */
static double count_props(const trk_mesh *mesh, const trk_prop_row *row, double start,
                          double *first) {
    double length = trk_mesh_describe(mesh).length;
    if (!(length > 0))
        return 0;
    bool loop = tm_mesh_is_loop(mesh);
    double from = row->from < 0 ? row->from + length : row->from - start;
    double to = row->to <= 0 ? row->to + length : row->to - start;
    if (!loop && from < 0 && row->spacing > 0)
        from -= floor(from / row->spacing) * row->spacing;
    *first = from;
    if (row->spacing == 0)
        return loop || (from >= 0 && from <= length) ? 1 : 0;
    double range = loop ? (to < from ? to + length : to) - from : lesser(to, length) - from;
    if (loop && range >= length) /* the last must not stand on the first, nor close by it */
        return greater(round(length / row->spacing), 1);
    return greater(floor(range / row->spacing + SLACK) + 1, 0);
}

size_t trk_props_place(const trk_mesh *mesh, const trk_prop_row *row, trk_prop *props,
                       size_t capacity) {
    double first = 0;
    size_t count = (size_t)lesser(count_props(mesh, row, 0, &first), TRK_MAX_PROPS + 1);
    for (size_t i = 0; i < count && i < capacity; i++)
        props[i] = place(row, find_footing(mesh, row, first, i));
    return count;
}

/* Whether a prop's foot is on some road, or pass, other than its own. Just beside its own road it
 * may be on that road's triangles, which are not quite the true curve. */
static bool is_in_the_way(const trk_meshed *meshed, size_t index, const footing *on) {
    trk_mesh_info info = trk_mesh_describe(trk_meshed_mesh(meshed, index));
    double reach = level_gap(info.typical_width), outside = on->outside;
    trk_vec3 foot = on->foot;
    trk_hit hit;
    if (!trk_meshed_pick_ray(meshed, v3_add(foot, (trk_vec3){0, 0, reach}), (trk_vec3){0, 0, -1},
                             &hit) ||
        hit.point.z < foot.z - reach)
        return false;
    if (hit.path != index || outside > NEAR_EDGE * info.typical_width)
        return true;
    /* On the edge of its own road, it may be across the mouth of another. */
    trk_vec3 beside =
        v3_add_scaled(foot, on->at.side, copysign(2 * NEAR_EDGE * info.typical_width, on->offset));
    const piece *within = outside < -NEAR_EDGE * info.typical_width
                              ? NULL
                              : tm_piece_at(&meshed->surface, meshed->ids[index], on->at.s);
    return within && tm_junction_pick(within->junction, beside.x, beside.y, 0, &(deck_hit){0});
}

/* Whether a model on the ground is too near to a road, which may be above or below it. It may be as
 * near to one as its row puts it to its own. */
static bool crowds_a_road(const trk_meshed *meshed, const trk_prop_row *row, const footing *on,
                          const trk_prop *prop) {
    model_habits habits = tm_model_habits(row->model);
    double room = 0.9 * on->outside * hypot(on->at.side.x, on->at.side.y);
    double clearance = lesser(habits.clearance * prop->scale, room);
    trk_vec3 back = v3_add_scaled(on->foot, prop->forward, -habits.depth * prop->scale);
    trk_hit hit;
    return trk_meshed_pick(meshed, on->foot.x, on->foot.y, clearance, &hit) ||
           (habits.depth > 0 && trk_meshed_pick(meshed, back.x, back.y, clearance, &hit));
}

size_t trk_meshed_place_props(const trk_meshed *meshed, size_t index, const trk_prop_row *row,
                              trk_prop *props, size_t capacity) {
    const trk_mesh *mesh = trk_meshed_mesh(meshed, index);
    double start = meshed->paths[meshed->ids[index]].start, first = 0;
    double count = count_props(mesh, row, start, &first);
    bool is_too_long = count > TRK_MAX_PROPS; /* only its first props are wanted then */
    size_t placed = 0;
    for (size_t i = 0;
         (double)i < count && !(is_too_long && (placed == capacity || placed > TRK_MAX_PROPS));
         i++) {
        footing on = find_footing(mesh, row, first, i);
        on.foot.z += tm_lift_at(&meshed->surface, meshed->ids[index], on.foot, on.at.s);
        trk_prop prop = place(row, on);
        if (!is_too_long && (on.is_off_road ? crowds_a_road(meshed, row, &on, &prop)
                                            : is_in_the_way(meshed, index, &on)))
            continue;
        prop.s += start;
        if (placed < capacity)
            props[placed] = prop;
        placed++;
    }
    return is_too_long ? TRK_MAX_PROPS + 1 : placed;
}

void trk_props_settle(const trk_ground *ground, const trk_prop_row *row, trk_prop *props,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        trk_vec3 *at = &props[i].position;
        if (props[i].is_off_road)
            at->z = trk_ground_height(ground, at->x, at->y, NULL) + row->up;
    }
}
