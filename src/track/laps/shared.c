/* The stretch that two drives have in common, where they are not both whole laps. */
#include "base/fail.h"
#include "track/laps/laps.h"

#define NEW_RUN 0.25 /* of the course: a car that is found so far back has come round again */

stretch tm_laps_drive(const trk_laps *laps, size_t index) {
    const fix_list *fixes = &laps->fixes;
    if (index < laps->info.lap_count)
        return laps->stretches.at[index];
    size_t log = index - laps->info.lap_count, first = 0;
    for (size_t i = 0; i < laps->info.driver_count; i++)
        if (laps->drivers[i].log == log)
            return (stretch){0};
    while (first < fixes->count && fixes->sources[fixes->at[first].source].log != log)
        first++;
    if (first == fixes->count)
        return (stretch){0};
    size_t last = drive_end(fixes, first);
    return (stretch){first, last, fixes->at[first].time, .end = fixes->at[last].time};
}

static stretch between_times(const fix_list *fixes, stretch part, double start, double end) {
    while (part.first + 1 < part.last && fixes->at[part.first + 1].time <= start)
        part.first++;
    while (part.last - 1 > part.first && fixes->at[part.last - 1].time >= end)
        part.last--;
    return (stretch){part.first, part.last, start, .end = end};
}

/* A run of fixes along a course. */
typedef struct run {
    size_t first, last;
    double from, to;
} run;

static run longest_run(const fix_list *fixes, const stretch *part, const course *way) {
    follower car = new_follower(way);
    run now = {.from = NAN}, best = {0};
    for (size_t i = part->first; i <= part->last; i++) {
        double s = tm_follow(&car, fixes, i), time = fixes->at[i].time;
        if (!(s >= 0 && s <= way->length) || time < part->start || time > part->end)
            continue;
        if (isnan(now.from) || s < now.to - NEW_RUN * way->length)
            now = (run){i, i, s, s};
        if (s > now.to) {
            now.last = i;
            now.to = s;
        }
        best = now.to - now.from > best.to - best.from ? now : best;
    }
    return best;
}

static bool make_open_course(course *way, const fix_list *fixes, const stretch *part,
                             trk_error *error) {
    if (!(part->end > part->start && tm_stretch_length(fixes, part) > 0))
        return FAIL(error, TRK_ERROR_INPUT, "the two drives have no stretch in common");
    if (!tm_course_of_lap(way, fixes, part))
        return fail_memory(error);
    way->closed = false;
    return true;
}

bool tm_narrow_to_shared(const fix_list *fixes, stretch parts[2], course *way, trk_error *error) {
    if (!make_open_course(way, fixes, parts, error))
        return false;
    run shared = longest_run(fixes, &parts[1], way);
    double start = parts->start;
    parts[0] = between_times(fixes, parts[0], start + tm_course_at(way, shared.from).time,
                             start + tm_course_at(way, shared.to).time);
    parts[1] = (stretch){shared.first, shared.last, fixes->at[shared.first].time,
                         .end = fixes->at[shared.last].time};
    parts->end = parts[1].end > parts[1].start ? parts->end : parts->start;
    return make_open_course(way, fixes, parts, error);
}
