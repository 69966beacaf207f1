/* The check of a whole track. */
#include "track/check/check.h"

#include "base/fail.h"
#include "platform/memory.h"
#include "track/surface/height.h"
#include "track/surface/meshed.h"
#include "track/text.h"

bool tm_is_joined(const meeting_rules *rules, size_t path, double s, size_t other_path,
                  double other_s) {
    const trk_meshed *meshed = rules->meshed;
    const piece *own = tm_piece_at(&meshed->surface, meshed->ids[path], s);
    const piece *other =
        own ? tm_piece_at(&meshed->surface, meshed->ids[other_path], other_s) : NULL;
    return other && other->junction == own->junction;
}

path_words tm_words_for_other_path(const trk_problem *problem) {
    path_words words = {"itself"};
    if (problem->other_path != problem->path)
        snprintf(words.text, sizeof words.text, "path %zu", problem->other_path);
    return words;
}

static bool check_each_path(findings *found, const trk_meshed *meshed, trace *lines) {
    for (size_t i = 0; i < meshed->path_count; i++) {
        const trk_path *path = trk_track_path(meshed->track, i);
        const trk_mesh *mesh = trk_meshed_mesh(meshed, i);
        if (trk_mesh_describe(mesh).chunk_count > 0 &&
            (!tm_check_bends(found, path, mesh, i, lines) || !tm_check_jumps(found, path, mesh, i)))
            return false;
    }
    return true;
}

static trk_report *check(const meeting_rules *rules, size_t max_listed, trk_error *error) {
    const trk_meshed *meshed = rules->meshed;
    findings *found = tm_findings_create(&meshed->allocator, error);
    if (!found)
        return NULL;
    found->max_listed = max_listed;
    trace lines = {.allocator = &meshed->allocator};
    locale_t locale = tm_locale_enter();
    bool complete = check_each_path(found, meshed, &lines) &&
                    tm_check_crossings(found, &lines, rules) &&
                    tm_check_overlaps(found, &lines, rules) && tm_check_junctions(found, meshed);
    tm_locale_leave(locale);
    tm_release(lines.allocator, lines.points);
    tm_findings_keep_first(found);
    return tm_findings_close(found, complete);
}

trk_report *trk_meshed_check(const trk_meshed *meshed, const trk_check_desc *desc,
                             trk_error *error) {
    const trk_check_desc options = desc ? *desc : (trk_check_desc){0};
    if (!(options.clearance >= 0 && options.clearance <= TRK_MAX_COORDINATE)) {
        set_error(error, TRK_ERROR_INPUT, "the clearance must be from 0 to %g m",
                  TRK_MAX_COORDINATE);
        return NULL;
    }
    if (!tm_meshed_is_up_to_date(meshed)) {
        set_error(error, TRK_ERROR_INPUT, "the track has changed since it was last meshed");
        return NULL;
    }
    return check(&(meeting_rules){meshed, options.clearance, options.accepts_bridges},
                 options.max_listed, error);
}
