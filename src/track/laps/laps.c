/* Finding the laps of some logs. */
#include "track/laps/laps.h"

#include <stdarg.h>
#include <trackmesh/query.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/geo.h"
#include "track/laps/gaps.h"
#include "track/laps/gate.h"
#include "track/laps/progress.h"
#include "track/text.h"
#include "track/track.h"

#define LOOP_GAP 0.05 /* between the ends of an open track that is a circuit, as a share of it */

static bool same_frame(const trk_track *a, const trk_track *b) {
    const trk_origin *one = trk_track_describe(a).origin;
    const trk_origin *other = trk_track_describe(b).origin;
    if (!one || !other)
        return one == other;
    return one->latitude_deg == other->latitude_deg && one->longitude_deg == other->longitude_deg;
}

static bool check_desc(const trk_laps_desc *desc, trk_error *error) {
    if (desc->log_count == 0 || !desc->logs)
        return FAIL(error, TRK_ERROR_INPUT, "there is no log to find laps in");
    if (desc->sector_count > TRK_MAX_SECTORS || desc->split_count >= TRK_MAX_SECTORS)
        return FAIL(error, TRK_ERROR_LIMIT, "a lap may have at most %d sectors", TRK_MAX_SECTORS);
    if (desc->track && trk_mesh_describe(desc->track).chunk_count == 0)
        return FAIL(error, TRK_ERROR_INPUT, "the track is empty");
    for (size_t i = 1; i < desc->log_count; i++)
        if (!same_frame(desc->logs[0], desc->logs[i]))
            return FAIL(error, TRK_ERROR_INPUT,
                        "%s is not in the frame of the first log: both must be in metres, or both "
                        "in degrees about one origin",
                        desc->names ? desc->names[i] : "a log");
    return true;
}

bool tm_laps_tell(trk_laps *laps, const trk_laps_desc *desc, size_t log, const char *format, ...) {
    char text[TRK_MESSAGE_SIZE];
    int length = desc->names           ? snprintf(text, sizeof text / 2, "%s ", desc->names[log])
                 : desc->log_count > 1 ? snprintf(text, sizeof text, "log %zu ", log + 1)
                                       : snprintf(text, sizeof text, "the log ");
    size_t start = (size_t)length < sizeof text / 2 ? (size_t)length : sizeof text / 2 - 1;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + start, sizeof text - start, format, arguments);
    va_end(arguments);
    size_t *count = &laps->info.notice_count;
    if (!RESERVE(&laps->allocator, laps->notices, laps->notice_capacity, *count + 1) ||
        !(laps->notices[*count] = tm_text_copy_with(&laps->allocator, text)))
        return false;
    laps->info.notices = (const char *const *)laps->notices;
    ++*count;
    return true;
}

static bool is_circuit(const trk_mesh *track) {
    double length = trk_mesh_describe(track).length;
    return v3_distance(trk_mesh_sample(track, 0).position,
                       trk_mesh_sample(track, length).position) <= LOOP_GAP * length;
}

/* Where a gate is along a course, which may run either way; or NaN if it is far from it. */
static double place_on(const course *way, const trk_gate *gate) {
    double least = INFINITY, best = NAN;
    for (size_t i = 0; i < way->count && way->stations; i++) {
        const station *at = &way->stations[i];
        double distance = v3_distance(at->position, gate_centre(gate));
        double along = v3_dot(at->forward, gate_forward(gate));
        double cost = distance + TRACK_REACH * way->grain * (2 - along - fabs(along));
        if (cost < least && distance <= NEAR_ENOUGH * way->grain) {
            least = cost;
            best = (double)i * way->spacing +
                   v3_dot(v3_sub(gate_centre(gate), at->position), at->forward);
        }
    }
    return best;
}

/* A given gate may be anywhere, as on a hairpin, so the ordinary lap is first sought at a better
 * place. Sets `*gate_s`, which is NaN if there is no such lap. */
static bool find_ordinary_lap(trk_laps *laps, double offset, course *ordinary, double *gate_s) {
    const fix_list *fixes = &laps->fixes;
    trk_gate *gate = &laps->info.gate;
    bool is_chosen = gate->source && gate->source != TRK_GATE_FOUND;
    trk_gate busiest = is_chosen ? tm_busiest_gate(fixes) : *gate;
    if (busiest.source && !tm_ordinary_lap_at(busiest, 0, fixes, ordinary))
        return false;
    if (is_chosen && isnan(place_on(ordinary, gate)) &&
        !tm_ordinary_lap_at(*gate, offset, fixes, ordinary))
        return false;
    if (isnan(place_on(ordinary, gate)) &&
        !tm_ordinary_lap_of_drive(fixes, ordinary, is_chosen ? &busiest : gate))
        return false;
    *gate_s = place_on(ordinary, gate);
    return true;
}

static bool lay_out_circuit(trk_laps *laps, const trk_mesh *track) {
    trk_gate gate = laps->info.gate;
    for (int i = 0; i < 2 && track && is_circuit(track); i++) {
        if (!tm_course_of_track(&laps->tracks[i], &laps->fixes, track, &gate))
            return false;
        gate.forward_x = -gate.forward_x;
        gate.forward_y = -gate.forward_y;
    }
    return true;
}

static bool time_laps(trk_laps *laps, const trk_laps_desc *desc, double offset) {
    trk_gate *gate = &laps->info.gate;
    course ordinary = {0};
    double gate_s = NAN;
    bool done = find_ordinary_lap(laps, offset, &ordinary, &gate_s);
    if (done && !isnan(gate_s)) {
        /* In a slow log, the passes of a hairpin may not agree on a direction. */
        trk_vec3 forward = v3_unit(tm_course_at(&ordinary, gate_s).forward);
        if (fabs(v3_dot(forward, gate_forward(gate))) < cos(OTHER_ANGLE)) {
            gate->forward_x = forward.x;
            gate->forward_y = forward.y;
        }
        tm_gate_size(gate, &ordinary, gate_s);
        done = tm_align_logs(laps, desc, &ordinary);
        tm_bridge_gaps(&laps->fixes, &ordinary);
        done = done && tm_time_laps(&laps->fixes, &ordinary, gate, gate_s, &laps->stretches) &&
               lay_out_circuit(laps, desc->track);
    }
    done = done && tm_list_results(laps, desc, ordinary.length);
    tm_release(&laps->allocator, ordinary.stations);
    return done;
}

/* If there is no run, the track may be a part of a circuit that the logs lap. */
static bool time_runs(trk_laps *laps, const trk_laps_desc *desc) {
    course *way = &laps->tracks[0];
    if (!tm_course_of_track(way, &laps->fixes, desc->track, NULL) ||
        !tm_time_laps(&laps->fixes, way, NULL, 0, &laps->stretches))
        return false;
    laps->are_runs = laps->stretches.count > 0;
    if (!laps->are_runs) {
        tm_release(&laps->allocator, way->stations);
        *way = (course){0};
        return true;
    }
    laps->info.gate = trk_gate_of_track(desc->track);
    laps->stretches.count = 0;
    return tm_align_logs(laps, desc, way) &&
           tm_time_laps(&laps->fixes, way, NULL, 0, &laps->stretches) &&
           tm_list_results(laps, desc, way->length);
}

static void state_gate(trk_laps_info *info, const trk_origin *origin) {
    projection map = tm_geo_start(origin);
    trk_origin place = origin ? tm_geo_unproject(&map, gate_centre(&info->gate))
                              : (trk_origin){info->gate.x, info->gate.y};
    info->gate_place[0] = place.latitude_deg;
    info->gate_place[1] = place.longitude_deg;
}

static bool find_laps(trk_laps *laps, const trk_laps_desc *desc, trk_error *error) {
    double offset = 0;
    laps->aligns = !desc->no_align && trk_track_describe(desc->logs[0]).origin;
    if (!tm_fixes_gather(&laps->fixes, desc, error) ||
        !tm_gate_place(&laps->info.gate, &offset, &laps->fixes, desc, error))
        return false;
    if (desc->track && !desc->gate && !desc->gate_point && !is_circuit(desc->track) &&
        !time_runs(laps, desc))
        return fail_memory(error);
    if (!laps->are_runs && !time_laps(laps, desc, offset))
        return fail_memory(error);
    state_gate(&laps->info, trk_track_describe(desc->logs[0]).origin);
    return true;
}

const course *tm_laps_course(const trk_laps *laps, size_t lap, course *own) {
    const stretch *part = &laps->stretches.at[lap];
    if (laps->tracks[part->reversed].stations)
        return &laps->tracks[part->reversed];
    return tm_course_of_lap(own, &laps->fixes, part) ? own : NULL;
}

trk_laps *trk_laps_find(const trk_laps_desc *desc, trk_error *error) {
    if (!check_desc(desc, error))
        return NULL;
    const trk_allocator *allocator = &desc->logs[0]->host.allocator;
    trk_laps *laps = tm_allocate(allocator, 1, sizeof *laps);
    if (!laps) {
        fail_memory(error);
        return NULL;
    }
    *laps = (trk_laps){
        .allocator = *allocator, .fixes = {.allocator = &laps->allocator}, .info.ideal = NAN};
    locale_t locale = tm_locale_enter();
    bool done = find_laps(laps, desc, error);
    tm_locale_leave(locale);
    if (done)
        return laps;
    trk_laps_destroy(laps);
    return NULL;
}

void trk_laps_destroy(trk_laps *laps) {
    if (!laps)
        return;
    trk_allocator allocator = laps->allocator;
    tm_fixes_free(&laps->fixes);
    tm_release(&allocator, laps->stretches.at);
    tm_release(&allocator, laps->tracks[0].stations);
    tm_release(&allocator, laps->tracks[1].stations);
    for (size_t i = 0; i < laps->info.notice_count; i++)
        tm_release(&allocator, laps->notices[i]);
    tm_release(&allocator, laps->notices);
    tm_release(&allocator, laps->drivers);
    tm_release(&allocator, laps->sector_ends);
    tm_release(&allocator, laps->laps);
    tm_release(&allocator, laps->sectors);
    tm_release(&allocator, laps);
}

trk_laps_info trk_laps_describe(const trk_laps *laps) {
    return laps->info;
}

bool tm_laps_check_index(const trk_laps *laps, size_t lap, trk_error *error) {
    size_t count = laps->info.lap_count;
    if (count == 0)
        return FAIL(error, TRK_ERROR_INPUT, "there is no whole lap: %s",
                    laps->info.gate.source
                        ? "the gate is not crossed twice; the option `gate` moves it"
                        : "no place is passed twice");
    return lap < count || FAIL(error, TRK_ERROR_INPUT,
                               "there is no lap %zu: the last whole lap is %zu", lap + 1, count);
}
