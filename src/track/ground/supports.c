/* Supports, at even steps along each raised run of a road.
 *
 *     ==========      ==========          o  o
 *       |    |      +------------+         \/---+
 *       |    |      |   ======   |              |
 *
 * Columns stand under the road, or a little further along it if another road is in the way. Where
 * there is no such place, or the road is steep or upside down, they stand aside and hold a beam. */
#include "geom/plan.h"
#include "track/ground/ground.h"

#define MAX_SUPPORTS 2e4     /* they are spaced out on a track that would have more */
#define LEAST_UPRIGHT 0.45   /* the z of the normal of a road that a column can meet */
#define LEAST_HEIGHT 0.03    /* in widths; a road that is nearer the land needs none */
#define HEADROOM 0.35        /* in widths: a beam keeps so far above other roads */
#define CORNER_BERTH 0.5     /* in widths, more: no quad marks the paving behind a corner */
#define RAILS_EMBEDDING 0.05 /* in widths: how far a support enters a spine or a tube */

enum { SIDES = 8, SHIFTS = 6, REACHES = 4, BEAM_PROBES = 16 };

/* In widths. */
static const struct support_sizes {
    double spacing, radius;
    double spread; /* from the middle to each of two columns, or 0 for one */
    double berth;  /* between a column and any road */
} sizes[SUPPORT_STYLES] = {
    [STYLE_PIERS] = {2, 0.05, 0.27, 0.08}, [STYLE_STEELWORK] = {4, 0.1, 0, 0.3}};

/* A run of raised quads, from `first` to before `end`. */
typedef struct viaduct {
    trk_ground *ground;
    const road_map *map;
    size_t first, end;
    const swath *along;
    support_style style;
    double radius, berth;
    double last_s; /* of its latest support */
    bool out_of_memory;
} viaduct;

/* The underside of a road at one place. */
typedef struct bearing {
    size_t quad;
    trk_vec3 point, left, up;
    double width;
} bearing;

static bearing bearing_at(const viaduct *run, double s) {
    const swath_row *rows = run->map->rows;
    size_t low = run->first;
    for (size_t high = run->end; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(rows[middle].s <= s ? &low : &high) = middle;
    }
    double share = clamp((s - rows[low].s) / (rows[low + 1].s - rows[low].s), 0, 1);
    swath_row row = row_between(&rows[low], &rows[low + 1], share);
    const swath *own = run->along;
    double depth = run->style == STYLE_STEELWORK ? own->depth - RAILS_EMBEDDING * own->width
                                                 : greater(0.75 * own->depth, own->drop);
    trk_vec3 across = v3_sub(row.feet[LEFT], row.feet[RIGHT]),
             up = v3_unit(normal_after(&rows[low]));
    return (bearing){low, v3_add_scaled(v3_lerp(row.feet[LEFT], row.feet[RIGHT], 0.5), up, -depth),
                     v3_unit(across), up, v3_length(across)};
}

/* ---- Room ------------------------------------------------------------------------------------ */

typedef struct room_question {
    const viaduct *run;
    size_t carried; /* the quad whose neighbours need no berth, or SIZE_MAX */
    trk_vec3 point;
} room_question;

static bool is_in_the_way(void *context, size_t quad) {
    const room_question *about = context;
    const viaduct *run = about->run;
    trk_vec3 nearest = tm_nearest_in_quad(run->map, quad, about->point);
    double distance = plan_distance(about->point, nearest);
    if (about->carried != SIZE_MAX && tm_are_neighbours(run->map, about->carried, quad))
        return distance < run->radius && nearest.z < about->point.z - 2 * run->radius;
    bool is_corner = swath_of(run->map, quad)->kind == SWATH_CORNER;
    return distance < run->radius + run->berth + is_corner * CORNER_BERTH * run->along->width;
}

/* Whether no road is near the upright line from `top` down by `height`. */
static bool has_room(const viaduct *run, size_t carried, trk_vec3 top, double height) {
    box3 space =
        box_grown((box3){top, top}, run->radius + run->berth + CORNER_BERTH * run->along->width, 0);
    space.min.z -= height;
    return !tm_any_quad(run->map, space, is_in_the_way, &(room_question){run, carried, top});
}

static bool beam_has_room(const viaduct *run, size_t carried, trk_vec3 from, trk_vec3 to) {
    double headroom = HEADROOM * run->along->width;
    for (int i = 0; i <= BEAM_PROBES; i++) {
        trk_vec3 top = v3_lerp(from, to, (double)i / BEAM_PROBES);
        top.z += run->radius;
        if (!has_room(run, carried, top, 2 * run->radius + headroom))
            return false;
    }
    return true;
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

/* A closed prism. Its far end lies in the plane through `to` that has the normal `facing`. */
static void add_prism(viaduct *run, trk_vec3 from, trk_vec3 to, trk_vec3 facing) {
    triangle_mesh *mesh = &run->ground->structures[run->style];
    if (!make_room(mesh, (size_t)4 * SIDES, (size_t)12 * SIDES)) {
        run->out_of_memory = true;
        return;
    }
    trk_vec3 axis = v3_unit(v3_sub(to, from));
    trk_vec3 x =
        v3_unit(v3_cross(axis, fabs(axis.z) < 0.9 ? (trk_vec3){0, 0, 1} : (trk_vec3){0, 1, 0}));
    trk_vec3 y = v3_cross(axis, x), down = {0, 0, -run->ground->origin.z};
    uint32_t first = (uint32_t)mesh->vertex_count;
    for (uint32_t i = 0; i < SIDES; i++) {
        double angle = 2 * PI * i / SIDES, u = run->radius * fabs(angle - PI);
        trk_vec3 out = v3_add_scaled(v3_scale(x, cos(angle)), y, sin(angle));
        trk_vec3 offset = v3_add_scaled(down, out, run->radius), start = v3_add(from, offset);
        trk_vec3 end = v3_add_scaled(v3_add(to, offset), axis,
                                     -run->radius * v3_dot(out, facing) / v3_dot(axis, facing));
        add_vertex(mesh, vertex_at(start, out, u, 0), 0);
        add_vertex(mesh, vertex_at(end, out, u, v3_distance(start, end)), 0);
        add_vertex(mesh, vertex_at(start, v3_scale(axis, -1), u, 0), 0);
        add_vertex(mesh, vertex_at(end, facing, u, 0), 0);
        uint32_t own = first + 4 * i, next = first + 4 * ((i + 1) % SIDES);
        add_triangle(mesh, own, next, next + 1);
        add_triangle(mesh, own, next + 1, own + 1);
        if (i > 0 && i + 1 < SIDES) {
            add_triangle(mesh, first + 2, next + 2, own + 2);
            add_triangle(mesh, first + 3, own + 3, next + 3);
        }
    }
}

/* Its base is sunk into the land all round. */
static void add_column(viaduct *run, trk_vec3 top, trk_vec3 facing) {
    trk_ground *ground = run->ground;
    trk_vec3 foot = v3_add(top, run->map->origin), base = top;
    foot.z = trk_ground_height(ground, foot.x, foot.y, NULL);
    if (top.z - foot.z < LEAST_HEIGHT * run->along->width)
        return;
    base.z = foot.z;
    for (int i = 0; i < SIDES; i++)
        base.z =
            lesser(base.z, trk_ground_height(ground, foot.x + run->radius * cos(2 * PI * i / SIDES),
                                             foot.y + run->radius * sin(2 * PI * i / SIDES), NULL));
    base.z -= 2 * run->radius;
    add_prism(run, base, top, facing);
    if (RESERVE(&ground->allocator, ground->supports, ground->support_capacity,
                ground->support_count + 1))
        ground->supports[ground->support_count++] =
            (trk_support){foot, top.z - foot.z, run->radius, run->along->path};
    else
        run->out_of_memory = true;
}

/* ---- Placing --------------------------------------------------------------------------------- */

/* Returns whether there is room. One that would crowd the last is left out. */
static bool stand_under(viaduct *run, double s, double spacing) {
    bearing at = bearing_at(run, s);
    double spread = sizes[run->style].spread * lesser(at.width, 1.2 * run->along->width);
    const trk_vec3 tops[2] = {v3_add_scaled(at.point, at.left, spread),
                              v3_add_scaled(at.point, at.left, -spread)};
    int count = spread > 0 ? 2 : 1;
    for (int i = 0; i < count; i++)
        if (at.up.z < LEAST_UPRIGHT || !has_room(run, at.quad, tops[i], INFINITY))
            return false;
    if (s - run->last_s > spacing / 3) {
        for (int i = 0; i < count; i++)
            add_column(run, tops[i], at.up);
        run->last_s = s;
    }
    return true;
}

/* Finds the nearest place for a column, one way from the middle of a beam. */
static bool reach_out(const viaduct *run, const bearing *at, trk_vec3 middle, trk_vec3 way,
                      trk_vec3 *top) {
    double least = (at->width / 2 + 1.1 * (run->radius + run->berth)) / sqrt(plan_dot(way, way));
    for (int i = 0; i < REACHES; i++) {
        *top = v3_add_scaled(middle, way, least * (1 + 0.6 * i));
        if (has_room(run, SIZE_MAX, *top, INFINITY))
            return beam_has_room(run, at->quad, middle, *top);
    }
    return false;
}

/* The beam runs across the road's back; or straight out from it, if the road is on its side. */
static void stand_aside(viaduct *run, double s) {
    bearing at = bearing_at(run, s);
    bool is_across = fabs(at.left.z) < sqrt(0.5);
    trk_vec3 way = is_across ? at.left : v3_scale(at.up, -1), ends[2];
    if (plan_dot(way, way) < 0.1)
        return;
    trk_vec3 middle = v3_add_scaled(at.point, at.up, is_across ? -0.8 * run->radius : 0);
    bool stands[2] = {reach_out(run, &at, middle, way, &ends[0]),
                      is_across && reach_out(run, &at, middle, v3_scale(way, -1), &ends[1])};
    size_t before = run->ground->support_count;
    stands[1] &= !stands[0] || run->style == STYLE_PIERS;
    for (int i = 0; i < 2; i++) {
        if (stands[i])
            add_column(run, v3_add(ends[i], (trk_vec3){0, 0, run->radius}), (trk_vec3){0, 0, 1});
        else
            ends[i] = v3_add_scaled(middle, way,
                                    (i ? -1 : 1) * is_across *
                                        greater(sizes[run->style].spread * at.width, run->radius));
    }
    if (run->ground->support_count > before) {
        add_prism(run, ends[1], ends[0], way);
        run->last_s = s;
    }
}

/* A place that has no room gets the nearest that has on each side of it, as at a crossing. */
static void support_run(viaduct *run, double least_spacing) {
    double from = run->map->rows[run->first].s, length = run->map->rows[run->end].s - from;
    double spacing = greater(sizes[run->style].spacing * run->along->width, least_spacing);
    size_t count = (size_t)greater(round(length / spacing), 1);
    double step = length / (double)count;
    for (size_t i = 0; i < count && length > least_spacing / 2; i++) {
        double s = from + step * ((double)i + 0.5);
        if (stand_under(run, s, spacing))
            continue;
        bool stands = false;
        for (int way = -1; way <= 1; way += 2)
            for (int shift = 1; shift <= SHIFTS; shift++)
                if (stand_under(run, s + way * shift * step / (2 * SHIFTS), spacing)) {
                    stands = true;
                    break;
                }
        if (!stands)
            stand_aside(run, s);
    }
}

bool tm_add_supports(trk_ground *ground, const road_map *map) {
    double raised = 0;
    for (size_t quad = 0; quad < map->row_count; quad++)
        if (starts_quad(map, quad) && map->rows[quad].is_raised)
            raised += map->rows[quad + 1].s - map->rows[quad].s;
    for (size_t first = 0, end; first < map->row_count; first = end + 1) {
        for (end = first; starts_quad(map, end) && map->rows[end].is_raised;)
            end++;
        const swath *own = swath_of(map, first);
        support_style style = own->kind == SWATH_RAILS ? STYLE_STEELWORK : STYLE_PIERS;
        viaduct run = {ground,
                       map,
                       first,
                       end,
                       own,
                       style,
                       sizes[style].radius * own->width,
                       sizes[style].berth * own->width,
                       .last_s = -INFINITY};
        if (end > first && own->kind != SWATH_CORNER)
            support_run(&run, raised / MAX_SUPPORTS);
        if (run.out_of_memory)
            return false;
    }
    return true;
}
