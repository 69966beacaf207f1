/* Measuring and searching a list of fixes. */
#include "track/laps/fixes.h"

#include <assert.h>

#define GAP_GRAINS 5.0
/* A drive is carried on past its ends by one step, or by a few within a short time. */
#define ONE_STEP 1.01
#define END_STEPS 4.0
#define END_SECONDS 1.0
#define FIRST_LOOK 0.8 /* of the way, as the car may gain speed */

/* Distance is counted in chords of at least a grain, which jitter does not reach. */
void tm_fixes_measure(fix_list *fixes) {
    const fix *anchor = fixes->at;
    fixes->at[0].travelled = 0;
    for (fix *at = fixes->at + 1; at < fixes->at + fixes->count; at++) {
        double chord = fix_distance(anchor, at);
        at->travelled = greater(anchor->travelled + chord, at[-1].travelled);
        if (chord >= fixes->grain)
            anchor = at;
    }
}

/* A fix from `from` on that has gone much of `distance`, but not all of it; or `from`. Each look at
 * a long log is a cache miss, so the first is where the speed at `from` would lead. */
static size_t stride_within(const fix_list *fixes, size_t from, double distance) {
    const fix *at = &fixes->at[from];
    size_t room = fixes->count - 1 - from;
    double limit = at->travelled + distance, step = at[1].travelled - at->travelled;
    size_t stride = step > 0 ? (size_t)lesser(FIRST_LOOK * distance / step, (double)room) : 1;
    while (stride && !(at[stride].travelled < limit))
        stride /= 2;
    while (stride && 2 * stride <= room && at[stride].travelled < limit - distance / 2 &&
           at[2 * stride].travelled < limit)
        stride *= 2;
    return from + stride;
}

size_t tm_fixes_next_near(const fix_list *fixes, size_t from, trk_vec3 point, double radius) {
    for (; from + 1 < fixes->count; from++) {
        /* Two fixes are no further apart than what is travelled between them and two grains. */
        const fix *at = &fixes->at[from];
        double clear = v3_distance(fix_position(at), point) - radius - 2 * fixes->grain;
        if (clear > 0)
            from = stride_within(fixes, from, clear);
        if (from + 1 < fixes->count && !fixes->at[from + 1].starts_drive &&
            step_distance(&fixes->at[from], point) <= radius)
            return from;
    }
    return fixes->count;
}

/* The place a grain before or after a fix, or the end of its drive. */
static trk_vec3 a_grain_away(const fix_list *fixes, size_t index, bool ahead) {
    const fix *at = &fixes->at[index];
    double goal = at->travelled + (ahead ? fixes->grain : -fixes->grain);
    while (ahead ? at + 1 < fixes->at + fixes->count && !at[1].starts_drive : !at->starts_drive) {
        const fix *next = ahead ? at + 1 : at - 1;
        if (ahead ? next->travelled >= goal : next->travelled <= goal)
            return v3_lerp(fix_position(at), fix_position(next),
                           share_between(at->travelled, next->travelled, goal));
        at = next;
    }
    return fix_position(at);
}

trk_vec3 tm_fixes_heading(const fix_list *fixes, size_t index) {
    return v3_unit(v3_sub(a_grain_away(fixes, index, true), a_grain_away(fixes, index, false)));
}

const fix *tm_next_distinct(const fix_list *fixes, const fix *at, bool ahead) {
    do {
        if (!at ||
            (ahead ? at + 1 == fixes->at + fixes->count || at[1].starts_drive : at->starts_drive))
            return NULL;
        at += ahead ? 1 : -1;
    } while (at->kind == FIX_FILLED);
    return at;
}

static fix fix_between(const fix *from, double share) {
    const fix *to = from + 1;
    fix between = share < 0.5 ? *from : *to;
    between.time = from->time + share * (to->time - from->time);
    between.x = from->x + share * (to->x - from->x);
    between.y = from->y + share * (to->y - from->y);
    between.travelled = from->travelled + share * (to->travelled - from->travelled);
    if (from->source == to->source)
        between.row = from->row + clamp(share, 0, 1) * (to->row - from->row);
    return between;
}

fix tm_fix_at_time(const fix_list *fixes, const stretch *part, double time, size_t *step) {
    assert(*step >= part->first && *step < part->last);
    while (*step + 1 < part->last && fixes->at[*step + 1].time < time)
        ++*step;
    const fix *from = &fixes->at[*step];
    fix found = fix_between(from, share_between(from->time, from[1].time, time));
    found.time = time;
    return found;
}

fix tm_fix_at_distance(const fix_list *fixes, const stretch *part, double travelled, size_t *step) {
    assert(*step >= part->first && *step < part->last);
    while (*step + 1 < part->last && fixes->at[*step + 1].travelled < travelled)
        ++*step;
    const fix *from = &fixes->at[*step];
    return fix_between(from, share_between(from->travelled, from[1].travelled, travelled));
}

fix tm_stretch_fix(const fix_list *fixes, const stretch *part, size_t index) {
    if (index == part->first)
        return tm_fix_at_time(fixes, part, part->start, &(size_t){part->first});
    if (index == part->last)
        return tm_fix_at_time(fixes, part, part->end, &(size_t){part->last - 1});
    return fixes->at[index];
}

double tm_stretch_length(const fix_list *fixes, const stretch *part) {
    return tm_stretch_fix(fixes, part, part->last).travelled -
           tm_stretch_fix(fixes, part, part->first).travelled;
}

fix tm_fix_beyond(const fix_list *fixes, size_t first, size_t last, bool after) {
    const fix *end = &fixes->at[after ? last : first];
    const fix *inner = after ? end - 1 : end + 1;
    double step = fabs(inner->time - end->time);
    double usual = (fixes->at[last].time - fixes->at[first].time) / (double)(last - first);
    double seconds = greater(ONE_STEP * step, lesser(END_STEPS * usual, END_SECONDS));
    while (fabs(inner->time - end->time) < seconds / 2 && inner != &fixes->at[after ? first : last])
        inner += after ? -1 : 1;
    double share = share_between(0, fabs(end->time - inner->time), seconds);
    return (fix){end->time + share * (end->time - inner->time),
                 end->x + share * (end->x - inner->x), end->y + share * (end->y - inner->y),
                 .kind = FIX_FILLED};
}

/* A slow logger's steps are long too, but none is much longer in time than the one before. */
bool tm_is_gap(const fix_list *fixes, size_t from, size_t to) {
    const fix *start = &fixes->at[from];
    const fix *end = &fixes->at[to];
    if (to == from + 1 || start->starts_drive ||
        fix_distance(start, end) < GAP_GRAINS * fixes->grain)
        return false;
    const fix *before = start - 1;
    while (before->kind != FIX_MEASURED && !before->starts_drive)
        before--;
    return end->time - start->time > GAP_INTERVALS * (start->time - before->time);
}

bool tm_stretch_has_gap(const fix_list *fixes, const stretch *part) {
    size_t from = part->first;
    while (fixes->at[from].kind != FIX_MEASURED && !fixes->at[from].starts_drive)
        from--;
    for (size_t to = from + 1; from < part->last && to < fixes->count; to++) {
        if (fixes->at[to].kind != FIX_MEASURED)
            continue;
        if (tm_is_gap(fixes, from, to))
            return true;
        from = to;
    }
    return false;
}
