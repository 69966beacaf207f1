/* From meetings to junctions. Each meeting claims a stretch of both its roads, with a margin.
 * Stretches of one road that nearly touch are one piece, and pieces that meetings link are one
 * junction. If a stretch comes near a junction that was to stay, that one is condemned too and the
 * search starts again, so the junctions are always those that a fresh build would make. */
#include <string.h>

#include "base/fail.h"
#include "base/sort.h"
#include "track/surface/junction.h"
#include "track/surface/level.h"
#include "track/surface/meshed.h"
#include "track/surface/update.h"

/* In typical widths. */
#define LEAST_APPROACH 1.0 /* pieces that are nearer merge, as a ramp would have no room */
#define SNAP 0.1           /* a portal this near to a section goes to it */

#define POSITION_STEPS 0x1p16 /* in a quad; so positions stay exact when whole quads are added */

/* The position a distance along a road, which is negative for backwards. It stops at a wall. */
static double walk(const road *on, double position, double distance) {
    edge_reader reader = {.on = on};
    double count = (double)on->quad_count, sign = distance < 0 ? -1 : 1, left = fabs(distance);
    double limit = on->closed ? clamp(position + sign * count, 1 - count, 2 * count - 1)
                   : sign > 0 ? count
                              : 0;
    while (sign * (limit - position) > 0 && left > SNAP * on->width) {
        double section = sign > 0 ? floor(position) + 1 : ceil(position) - 1;
        trk_vec3 corners[4];
        read_quad(&reader, (int64_t)section - (sign > 0), corners);
        trk_vec3 normal = quad_normal(corners);
        if (normal.z < LEAST_NORMAL_Z * v3_length(normal) - 16 * on->step * on->width)
            break;
        double length = quad_length(corners), room = fabs(section - position) * length;
        position = room > left + SNAP * on->width ? position + sign * left / length : section;
        left -= room;
    }
    return sign * ceil(sign * position * POSITION_STEPS) / POSITION_STEPS;
}

static interval grown(const road *on, interval along, double distance) {
    return (interval){walk(on, along.from, -distance), walk(on, along.to, distance)};
}

/* ---- Junctions that go ----------------------------------------------------------------------- */

static void add_id(surface_update *job, id_list *list, uint32_t id) {
    if (RESERVE(job->allocator, list->items, list->capacity, list->count + 1))
        list->items[list->count++] = id;
    else
        job->out_of_memory = true;
}

static void add_range(surface_update *job, range_list *list, road_range range) {
    if (RESERVE(job->allocator, list->items, list->capacity, list->count + 1))
        list->items[list->count++] = range;
    else
        job->out_of_memory = true;
}

void tm_touch(surface_update *job, road *on, interval along, bool is_searched) {
    double count = (double)on->quad_count;
    if (on->closed && along.to > count && count > 0)
        tm_touch(job, on, (interval){0, lesser(along.to - count, count)}, is_searched);
    along = (interval){clamp(along.from, 0, count), clamp(along.to, 0, count)};
    if (!on->is_touched) {
        add_id(job, &job->touched, on->id);
        on->is_touched = true;
        on->touched = along;
    }
    on->touched =
        (interval){lesser(on->touched.from, along.from), greater(on->touched.to, along.to)};
    if (is_searched && on->can_join && along.to > along.from)
        add_range(job, &job->searched, (road_range){on->id, along, 0});
}

void tm_condemn(surface_update *job, const road *on, interval along) {
    for (size_t i = 0; i < on->piece_count; i++) {
        const piece *own = on->pieces[i];
        for (int lap = -2 * on->closed; lap <= on->closed && !own->junction->is_condemned; lap++) {
            double shift = lap * (double)on->quad_count;
            own->junction->is_condemned =
                own->along.from + shift <= along.to && own->along.to + shift >= along.from;
            if (own->junction->is_condemned)
                add_id(job, &job->condemned, own->junction->id);
        }
    }
}

/* With all that is so near to it that a piece there would merge with one here. */
static interval with_neighbourhood(const road *on, interval along) {
    return on->piece_count ? grown(on, along, (LEAST_APPROACH + 4 * SNAP) * on->width) : along;
}

/* The edit may also have brought the pieces on its two sides near enough to merge. */
void tm_condemn_edited(surface_update *job, const road *on, interval along) {
    interval near = on->quad_count ? with_neighbourhood(on, along) : along;
    bool is_between = piece_touching(on, (interval){near.from, along.from}) &&
                      piece_touching(on, (interval){along.to, near.to});
    tm_condemn(job, on, is_between ? near : along);
}

static void remove_piece(surface_update *job, const piece *own) {
    road *on = &job->all->roads[own->road];
    size_t at = 0;
    while (at < on->piece_count && on->pieces[at] != own)
        at++;
    if (at == on->piece_count) /* its path has gone */
        return;
    memmove((void *)&on->pieces[at], (void *)&on->pieces[at + 1],
            (--on->piece_count - at) * sizeof(piece *));
    tm_touch(job, on, own->along, true);
}

static void remove_condemned(surface_update *job) {
    surface *all = job->all;
    for (size_t i = 0; i < job->condemned.count; i++) {
        junction *own = all->junctions[job->condemned.items[i]];
        for (size_t k = 0; k < own->piece_count; k++)
            remove_piece(job, &own->pieces[k]);
        all->junctions[own->id] = NULL;
        all->unused_ids[all->unused_count++] = own->id;
        all->bytes -= own->bytes;
        tm_box_tree_set(&all->junction_boxes, own->id, EMPTY_BOX3);
        tm_junction_destroy(own, job->allocator);
    }
    job->condemned.count = 0;
}

/* ---- Junctions that come --------------------------------------------------------------------- */

/* Lists each meeting's two stretches, with its number as their group. */
static void claim_ranges(surface_update *job, const meeting_list *meetings, range_list *claims) {
    claims->count = 0;
    for (uint32_t i = 0; i < 2 * meetings->count; i++) {
        const road *on = &job->all->roads[meetings->items[i / 2].roads[i % 2]];
        interval along =
            grown(on, meetings->items[i / 2].along[i % 2], tm_junction_margin(job->all, on));
        double shift = along.from < 0                         ? (double)on->quad_count
                       : along.from >= (double)on->quad_count ? -(double)on->quad_count
                                                              : 0;
        along = (interval){along.from + shift, along.to + shift};
        tm_condemn(job, on, with_neighbourhood(on, along));
        add_range(job, claims, (road_range){on->id, along, i / 2});
    }
}

/* Groups are disjoint sets: each leads to another, and the last to itself. */
static uint32_t root_of(uint32_t *leaders, uint32_t group) {
    while (leaders[group] != group)
        group = leaders[group] = leaders[leaders[group]];
    return group;
}

/* Has a range take in one that starts no earlier, `shift` further on, if it comes near. */
static bool absorb(const road *on, road_range *whole, const road_range *part, double shift,
                   uint32_t *leaders) {
    if (part->along.from + shift > whole->along.to &&
        part->along.from + shift > walk(on, whole->along.to, LEAST_APPROACH * on->width))
        return false;
    whole->along.to = greater(whole->along.to, part->along.to + shift);
    leaders[root_of(leaders, part->group)] = root_of(leaders, whole->group);
    return true;
}

/* On a loop the last range may take in the first ones, and then itself. Returns the new count. */
static size_t close_loop(const road *on, road_range *ranges, size_t count, uint32_t *leaders) {
    double lap = (double)on->quad_count;
    size_t taken = 0;
    while (taken < count && absorb(on, &ranges[count - 1], &ranges[taken], lap, leaders))
        taken++;
    if (taken == count)
        ranges[--taken].along = (interval){0, lap};
    memmove(ranges, ranges + taken, (count - taken) * sizeof *ranges);
    return count - taken;
}

static int by_group(const void *a, const void *b) {
    return order_of(((const road_range *)a)->group, ((const road_range *)b)->group);
}

/* Merges the claims into the ranges of pieces, and sorts those by junction. */
static void merge_claims(const surface *all, range_list *claims, uint32_t *leaders) {
    road_range *ranges = claims->items;
    size_t kept = 0;
    tm_sort_ranges(ranges, claims->count);
    for (size_t i = 0; i < claims->count;) {
        const road *on = &all->roads[ranges[i].road];
        size_t first = kept;
        for (; i < claims->count && ranges[i].road == on->id; i++)
            if (kept == first || !absorb(on, &ranges[kept - 1], &ranges[i], 0, leaders))
                ranges[kept++] = ranges[i];
        if (on->closed)
            kept = first + close_loop(on, ranges + first, kept - first, leaders);
    }
    claims->count = kept;
    for (size_t i = 0; i < kept; i++)
        ranges[i].group = root_of(leaders, ranges[i].group);
    qsort(ranges, kept, sizeof *ranges, by_group);
}

static bool reserve_id(surface *all, const trk_allocator *allocator) {
    size_t count = all->junction_count + 1;
    if (all->unused_count > 0)
        return true;
    if (!RESERVE(allocator, all->junctions, all->junction_capacity, count) ||
        !RESERVE(allocator, all->unused_ids, all->unused_capacity, count) ||
        !tm_box_tree_reserve(&all->junction_boxes, allocator, count))
        return false;
    all->junctions[all->junction_count] = NULL;
    all->unused_ids[all->unused_count++] = (uint32_t)all->junction_count++;
    return true;
}

static bool add_junction(surface_update *job, road_range *ranges, size_t count, pavement *paved,
                         trk_error *error) {
    surface *all = job->all;
    if (!reserve_id(all, job->allocator))
        return fail_memory(error);
    junction *own = tm_junction_create(job->meshed, ranges, count, paved, error);
    if (!own)
        return false;
    own->id = all->unused_ids[--all->unused_count];
    own->serial = ++all->serial;
    all->junctions[own->id] = own;
    all->bytes += own->bytes;
    tm_box_tree_set(&all->junction_boxes, own->id, tm_junction_bounds(own));
    for (piece *part = own->pieces; part < own->pieces + count; part++) {
        road *on = &all->roads[part->road];
        if (!RESERVE(job->allocator, on->pieces, on->piece_capacity, on->piece_count + 1))
            return fail_memory(error);
        size_t at = pieces_up_to(on, part->along.from);
        memmove((void *)&on->pieces[at + 1], (void *)&on->pieces[at],
                (on->piece_count++ - at) * sizeof(piece *));
        on->pieces[at] = part;
        tm_touch(job, on, part->along, false);
    }
    return true;
}

static bool add_junctions(surface_update *job, range_list *claims, trk_error *error) {
    uint32_t *leaders = tm_allocate(job->allocator, claims->count, sizeof *leaders);
    if (!leaders)
        return fail_memory(error);
    for (uint32_t i = 0; i < claims->count; i++)
        leaders[i] = i;
    merge_claims(job->all, claims, leaders);
    tm_release(job->allocator, leaders);
    pavement paved = {.lines.allocator = job->allocator};
    bool done = true;
    for (size_t first = 0, end = 0; done && first < claims->count; first = end) {
        while (end < claims->count && claims->items[end].group == claims->items[first].group)
            end++;
        done = add_junction(job, claims->items + first, end - first, &paved, error);
    }
    tm_pavement_free(&paved);
    return done;
}

bool tm_join_roads(surface_update *job, trk_error *error) {
    meeting_list meetings = {0};
    range_list claims = {0};
    bool done;
    do {
        remove_condemned(job);
        done = tm_find_meetings(job->meshed, job->searched.items, &job->searched.count, &meetings,
                                error);
        if (done)
            claim_ranges(job, &meetings, &claims);
    } while (done && job->condemned.count > 0);
    done = done && (!job->out_of_memory || fail_memory(error)) &&
           (claims.count == 0 || add_junctions(job, &claims, error));
    tm_box_tree_settle(&job->all->junction_boxes);
    tm_release(job->allocator, meetings.items);
    tm_release(job->allocator, claims.items);
    return done;
}
