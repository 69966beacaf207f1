#include "track/surface/overlaps.h"

#include "base/fail.h"
#include "base/sort.h"
#include "geom/plan.h"
#include "track/surface/level.h"
#include "track/surface/meshed.h"

#define LEAST_FACING 0.82 /* the cosine of 35 degrees, between the normals of a pair */
#define TOUCH_STEPS 4     /* of the lattice */

/* In typical widths. */
#define SAME_PASS 2.0  /* quads that are nearer than this along a road are no pair */
#define OWN_DEPTH 0.02 /* a road must overlap itself by more than the rounding in a fold */
#define SHORT_QUAD 0.5 /* a quad up to this length counts whole */

enum {
    RUN_QUADS = 16, /* that are searched for at once */
    MAX_LAYERS = 16,
    /* In quads looked at. A log that stands still has thousands at one place. */
    FREE_WORK = 1 << 24,
    WORK_PER_QUAD = 1 << 10
};

typedef struct quad {
    const road *on;
    int64_t number;
    trk_vec3 corners[4], normal;
    trk_vec3 inwards[4]; /* a unit vector from each side, or zero if the side has no length */
    box3 bounds;         /* with its roadsides */
    bool is_long;
    int64_t pass[2]; /* quads of its own pass, behind and ahead; 0 until they are needed */
    uint32_t layers; /* other quads over its middle */
} quad;

typedef struct meeting_search {
    const trk_meshed *meshed;
    const road_range *ranges;
    size_t range_count;
    meeting_list *found;
    quad run[RUN_QUADS];
    size_t run_count;
    box3 run_bounds;
    const road *other;
    bool has_pair[2]; /* the run's first quad, and its last */
    int64_t work_left;
    trk_status status;
} meeting_search;

/* ---- One pair of quads ----------------------------------------------------------------------- */

static double reach_of(const road *on) {
    return on->overhang + TOUCH_STEPS * on->step;
}

static void place_quad(quad *made, edge_reader *reader, int64_t number) {
    const trk_vec3 *c = made->corners;
    made->on = reader->on;
    made->number = number;
    made->layers = 0;
    made->pass[0] = 0;
    made->normal.z = NAN; /* until it is needed */
    read_quad(reader, number, made->corners);
    box3 bounds = {v3_min(v3_min(c[0], c[1]), v3_min(c[2], c[3])),
                   v3_max(v3_max(c[0], c[1]), v3_max(c[2], c[3]))};
    made->bounds = box_grown(bounds, reach_of(made->on), JOINED_LENIENCY * MAX_LEVEL_GAP / 2);
}

static bool is_upright(quad *own) {
    if (isnan(own->normal.z)) {
        own->normal = v3_unit(quad_normal(own->corners));
        own->is_long = quad_length(own->corners) > SHORT_QUAD * own->on->width;
        for (int i = 0; i < 4; i++) {
            trk_vec3 side = v3_sub(own->corners[(i + 1) % 4], own->corners[i]);
            bool is_point = plan_dot(side, side) < 16 * own->on->step * own->on->step;
            own->inwards[i] = is_point ? (trk_vec3){0} : v3_unit((trk_vec3){-side.y, side.x, 0});
        }
    }
    return own->normal.z >= LEAST_NORMAL_Z;
}

/* How far points lie beyond a quad: all of them past one side. It is negative if none has. */
static double separation(const quad *own, const trk_vec3 *points, int count) {
    double most = -INFINITY;
    for (int i = 0; i < 4; i++) {
        double deepest = -INFINITY;
        for (int k = 0; k < count; k++)
            deepest =
                greater(deepest, plan_dot(v3_sub(points[k], own->corners[i]), own->inwards[i]));
        most = own->inwards[i].x != 0 || own->inwards[i].y != 0 ? greater(most, -deepest) : most;
    }
    return most;
}

/* The shares of a quad's length between which it is within `reach` of another. */
static interval share_near(const quad *own, const quad *other, double reach) {
    if (!own->is_long)
        return (interval){0, 1};
    polygon shape = {.count = 4};
    for (int i = 0; i < 4; i++) /* the share rides in z */
        shape.corners[i] = (trk_vec3){own->corners[i].x, own->corners[i].y, i >= 2};
    for (int i = 0; i < 4; i++) {
        trk_vec3 in = other->inwards[i], from = v3_add_scaled(other->corners[i], in, -reach);
        shape = polygon_clip(&shape, from, v3_add(from, (trk_vec3){in.y, -in.x, 0}));
    }
    interval shares = {INFINITY, -INFINITY};
    for (size_t i = 0; i < shape.count; i++)
        shares = (interval){lesser(shares.from, shape.corners[i].z),
                            greater(shares.to, shape.corners[i].z)};
    return shares;
}

static interval heights_of(const quad *own, interval shares) {
    const trk_vec3 *c = own->corners;
    interval heights = {INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        double z = c[i / 2].z + (i % 2 ? shares.to : shares.from) * (c[3 - i / 2].z - c[i / 2].z);
        heights = (interval){lesser(heights.from, z), greater(heights.to, z)};
    }
    return heights;
}

/* How many quads ahead of one (1) or behind it (-1) are of its own pass. */
static int64_t measure_pass(meeting_search *search, const quad *own, int64_t way) {
    const road *on = own->on;
    edge_reader reader = {.on = on};
    int64_t count = (int64_t)on->quad_count, steps = 1;
    int64_t most = on->closed ? count : way > 0 ? count - own->number : own->number;
    for (double left = SAME_PASS * on->width; steps < most; steps++) {
        trk_vec3 corners[4];
        read_quad(&reader, own->number + way * steps, corners);
        left -= quad_length(corners);
        if (left < 0)
            break;
    }
    search->work_left -= steps;
    return steps;
}

static bool is_same_pass(meeting_search *search, quad *own, const quad *other) {
    if (own->pass[0] == 0) {
        own->pass[0] = measure_pass(search, own, -1);
        own->pass[1] = measure_pass(search, own, 1);
    }
    int64_t ahead = other->number - own->number;
    int64_t round = own->on->closed ? (int64_t)own->on->quad_count - llabs(ahead) : INT64_MAX;
    return llabs(ahead) <= own->pass[ahead > 0] || round <= own->pass[ahead < 0];
}

static bool has_end(const road *on, interval along) {
    return !on->closed && (along.from == 0 || along.to == (double)on->quad_count);
}

static bool make_pair(quad *a, quad *b, meeting *pair) {
    if (!is_upright(a) || !is_upright(b) || v3_dot(a->normal, b->normal) < LEAST_FACING)
        return false;
    double reach = reach_of(a->on) + reach_of(b->on);
    double apart = greater(separation(a, b->corners, 4), separation(b, a->corners, 4));
    if (apart > reach)
        return false;
    interval shares[2] = {share_near(a, b, reach), share_near(b, a, reach)};
    if (shares[0].from > shares[0].to || shares[1].from > shares[1].to)
        return false;
    interval own = heights_of(a, shares[0]), other = heights_of(b, shares[1]);
    double gap = greater(own.from - other.to, other.from - own.to);
    double limit = level_gap(greater(a->on->width, b->on->width));
    double touch =
        a->on == b->on ? -OWN_DEPTH * a->on->width : TOUCH_STEPS * lesser(a->on->step, b->on->step);
    *pair = (meeting){{a->on->id, b->on->id},
                      {{(double)a->number + shares[0].from, (double)a->number + shares[0].to},
                       {(double)b->number + shares[1].from, (double)b->number + shares[1].to}},
                      false};
    bool ends = has_end(a->on, pair->along[0]) || has_end(b->on, pair->along[1]);
    pair->is_level = apart <= touch && gap <= (ends ? END_LENIENCY : 1) * limit;
    return gap <= JOINED_LENIENCY * limit;
}

/* ---- From pairs to meetings ------------------------------------------------------------------ */

static bool absorb(meeting *whole, const meeting *part) {
    for (int i = 0; i < 2; i++)
        if (whole->roads[i] != part->roads[i] || whole->along[i].from > part->along[i].to ||
            part->along[i].from > whole->along[i].to)
            return false;
    for (int i = 0; i < 2; i++)
        whole->along[i] = (interval){lesser(whole->along[i].from, part->along[i].from),
                                     greater(whole->along[i].to, part->along[i].to)};
    whole->is_level = whole->is_level || part->is_level;
    return true;
}

/* Whether one junction holds both quads' shares already. */
static bool is_joined(const surface *all, const meeting *pair) {
    const junction *holders[2];
    for (int i = 0; i < 2; i++) {
        double middle = (pair->along[i].from + pair->along[i].to) / 2;
        const piece *held = piece_touching(&all->roads[pair->roads[i]], (interval){middle, middle});
        holders[i] = held ? held->junction : NULL;
    }
    return holders[0] && holders[0] == holders[1];
}

static bool comes_first(const quad *a, const quad *b) {
    return a->on != b->on ? a->on->id < b->on->id : a->number < b->number;
}

static void add_pair(meeting_search *search, quad *own, quad *other) {
    meeting pair;
    meeting_list *found = search->found;
    search->work_left--;
    bool in_order = comes_first(own, other);
    if (!make_pair(in_order ? own : other, in_order ? other : own, &pair) ||
        is_joined(&search->meshed->surface, &pair))
        return;
    search->has_pair[0] |= own == search->run;
    search->has_pair[1] |= own == search->run + search->run_count - 1;
    trk_vec3 middle = v3_lerp(own->corners[0], own->corners[2], 0.5);
    if (separation(other, &middle, 1) < 0 && ++own->layers >= MAX_LAYERS)
        search->status = TRK_ERROR_LIMIT;
    for (size_t i = found->count; i > 0 && i + MAX_LAYERS > found->count; i--)
        if (absorb(&found->items[i - 1], &pair))
            return;
    if (RESERVE(&search->meshed->allocator, found->items, found->capacity, found->count + 1))
        found->items[found->count++] = pair;
    else
        search->status = TRK_ERROR_MEMORY;
}

static int by_roads(const void *first, const void *second) {
    const meeting *a = first, *b = second;
    return a->roads[0] != b->roads[0]   ? order_of(a->roads[0], b->roads[0])
           : a->roads[1] != b->roads[1] ? order_of(a->roads[1], b->roads[1])
                                        : order_of(a->along[0].from, b->along[0].from);
}

/* Merges the overlaps that adjoin, until none does, and keeps those that are meetings. */
static void keep_meetings(meeting_list *found) {
    meeting *items = found->items;
    if (found->count > 1)
        qsort(items, found->count, sizeof *items, by_roads);
    for (size_t before = 0; before != found->count;) {
        before = found->count;
        found->count = 0;
        for (size_t i = 0, group = 0; i < before; i++) {
            if (items[i].roads[0] != items[group].roads[0] ||
                items[i].roads[1] != items[group].roads[1])
                group = found->count;
            size_t at = found->count;
            while (at > group && !absorb(&items[at - 1], &items[i]))
                at--;
            if (at == group)
                items[found->count++] = items[i];
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++)
        if (items[i].is_level)
            items[count++] = items[i];
    found->count = count;
}

/* ---- The search ------------------------------------------------------------------------------ */

static bool is_in_ranges(const meeting_search *search, const quad *own) {
    size_t low = 0;
    for (size_t high = search->range_count; low < high;) {
        const road_range *middle = &search->ranges[(low + high) / 2];
        if (middle->road != own->on->id ? middle->road < own->on->id
                                        : middle->along.to <= (double)own->number)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return low < search->range_count && search->ranges[low].road == own->on->id &&
           search->ranges[low].along.from <= (double)own->number;
}

/* Whether quads near the run, on its own road, turn too little to come back to it. */
static bool runs_straight_to(const meeting_search *search, edge_reader *reader, int64_t first,
                             int64_t end) {
    const quad *own = search->run;
    first = first < own->number ? first : own->number;
    end = end > own->number + (int64_t)search->run_count ? end
                                                         : own->number + (int64_t)search->run_count;
    if (end - first > (int64_t)3 * RUN_QUADS)
        return false;
    trk_vec3 across = v3_sub(own->corners[1], own->corners[0]);
    for (int64_t number = first; number < end; number++) {
        uint32_t at = seek_quad(reader, number) + (number > own->number);
        trk_vec3 other =
            v3_sub(edge_point(&reader->edges, RIGHT, at), edge_point(&reader->edges, LEFT, at));
        double dot = plan_dot(across, other); /* within 45 degrees */
        if (!(2 * dot * fabs(dot) > plan_dot(across, across) * plan_dot(other, other)))
            return false;
    }
    return true;
}

static void search_quads(void *context, const chunk_edges *edges, uint32_t first, uint32_t end) {
    meeting_search *search = context;
    edge_reader reader = {search->other, *edges};
    int64_t start = (int64_t)edges->first_quad;
    if (search->other == search->run->on &&
        runs_straight_to(search, &reader, start + first, start + end))
        return;
    for (int64_t number = start + first; number < start + end && search->status == TRK_OK;
         number++) {
        quad other;
        place_quad(&other, &reader, number);
        if (--search->work_left < 0)
            search->status = TRK_ERROR_LIMIT;
        if (!boxes_touch(&other.bounds, &search->run_bounds))
            continue;
        bool is_searched_too = is_in_ranges(search, &other);
        for (quad *own = search->run; own < search->run + search->run_count; own++)
            if (boxes_touch(&own->bounds, &other.bounds) &&
                !(is_searched_too && !comes_first(own, &other)) &&
                !(own->on == other.on && is_same_pass(search, own, &other)))
                add_pair(search, own, &other);
    }
}

static void search_road(void *context, uint32_t id) {
    meeting_search *search = context;
    search->other = road_by_id(&search->meshed->surface, id);
    if (!search->other || !search->other->can_join)
        return;
    box3 reach =
        box_grown(search->run_bounds, reach_of(search->other), JOINED_LENIENCY * MAX_LEVEL_GAP / 2);
    tm_search_quads(search->other->mesh, &reach, search_quads, search);
}

static void search_run(meeting_search *search, edge_reader *reader, int64_t first, size_t count) {
    search->run_count = count;
    search->run_bounds = EMPTY_BOX3;
    search->has_pair[0] = search->has_pair[1] = false;
    search->work_left += WORK_PER_QUAD * (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        place_quad(&search->run[i], reader, first + (int64_t)i);
        search->run_bounds = box_union(search->run_bounds, search->run[i].bounds);
    }
    /* A path's box has its roadsides in it already. */
    box3 reach = box_grown(search->run_bounds, 0, JOINED_LENIENCY * MAX_LEVEL_GAP / 2);
    tm_box_tree_search(&search->meshed->boxes, &reach, search_road, search);
}

/* An overlap is followed out of the range, for as long as it goes on. */
static void search_range(meeting_search *search, const road_range *range) {
    edge_reader reader = {.on = &search->meshed->surface.roads[range->road]};
    int64_t first = (int64_t)range->along.from, end = (int64_t)range->along.to;
    bool goes_on[2] = {false, false};
    for (int64_t at = first; at < end && search->status == TRK_OK; at += RUN_QUADS) {
        search_run(search, &reader, at, (size_t)(end - at < RUN_QUADS ? end - at : RUN_QUADS));
        goes_on[0] = at == first ? search->has_pair[0] : goes_on[0];
        goes_on[1] = search->has_pair[1];
    }
    for (; goes_on[0] && first > 0 && search->status == TRK_OK; goes_on[0] = search->has_pair[0])
        search_run(search, &reader, --first, 1);
    for (; goes_on[1] && end < (int64_t)reader.on->quad_count && search->status == TRK_OK;
         goes_on[1] = search->has_pair[1])
        search_run(search, &reader, end++, 1);
}

static int along_roads(const void *first, const void *second) {
    const road_range *a = first, *b = second;
    return a->road != b->road ? order_of(a->road, b->road) : order_of(a->along.from, b->along.from);
}

void tm_sort_ranges(road_range *ranges, size_t count) {
    if (count > 1)
        qsort(ranges, count, sizeof *ranges, along_roads);
}

/* Widens the ranges to whole quads, and merges them. Returns how many are left. */
static size_t merge_ranges(road_range *ranges, size_t count) {
    size_t kept = 0;
    tm_sort_ranges(ranges, count);
    for (size_t i = 0; i < count; i++) {
        road_range next = {
            ranges[i].road, {floor(ranges[i].along.from), ceil(ranges[i].along.to)}, 0};
        if (kept > 0 && ranges[kept - 1].road == next.road &&
            next.along.from <= ranges[kept - 1].along.to)
            ranges[kept - 1].along.to = greater(ranges[kept - 1].along.to, next.along.to);
        else
            ranges[kept++] = next;
    }
    return kept;
}

bool tm_find_meetings(const trk_meshed *meshed, road_range *ranges, size_t *range_count,
                      meeting_list *found, trk_error *error) {
    meeting_search search;
    search.meshed = meshed;
    search.ranges = ranges;
    search.range_count = *range_count = merge_ranges(ranges, *range_count);
    search.found = found;
    search.work_left = FREE_WORK;
    search.status = TRK_OK;
    found->count = 0;
    for (size_t i = 0; i < search.range_count && search.status == TRK_OK; i++)
        search_range(&search, &ranges[i]);
    if (search.status == TRK_ERROR_LIMIT)
        return FAIL(error, TRK_ERROR_LIMIT,
                    "a junction joins at most %d roads, and more lie over one another near %g, %g; "
                    "of a log, choose one lap",
                    MAX_LAYERS, search.run->corners[0].x, search.run->corners[0].y);
    keep_meetings(found);
    return search.status == TRK_OK || fail_memory(error);
}
