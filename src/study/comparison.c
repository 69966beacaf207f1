/* Listing the laps of logs, choosing some, and saying how they are drawn. */
#include "study/comparison.h"

#include <assert.h>
#include <trackmesh/shape.h>

#include "base/array.h"
#include "base/fail.h"
#include "platform/file.h"
#include "study/delta.h"

/* They differ for most colour-blind eyes in the order given, and leave red to the pick. */
static const colour lap_colours[MAX_CHOSEN] = {
    {0.12F, 0.50F, 1.00F}, {1.00F, 0.52F, 0.04F}, {0.10F, 0.70F, 0.42F}, {0.66F, 0.40F, 0.95F},
    {0.88F, 0.76F, 0.05F}, {0.10F, 0.78F, 0.85F}, {0.98F, 0.50F, 0.62F}, {0.62F, 0.44F, 0.30F},
};

const speed_unit speed_units[] = {
    {"km/h", 1 / 3.6}, {"km/h", 1 / 3.6}, {"mph", 0.44704}, {"m/s", 1}};

static const colour EVEN = {0.93F, 0.93F, 0.93F};

static const double SAME_START = 0.01;
static const double FIT_WIDTHS = 0.12; /* how closely a track follows the lap that it is made of */

/* ---- The entries ----------------------------------------------------------------------------- */

static bool has_role(const trk_track *track, trk_channel_role role) {
    for (size_t path = 0; path < trk_track_describe(track).path_count; path++) {
        trk_path_details details = trk_track_details(track, path);
        for (size_t i = 0; i < details.channel_count; i++)
            if (details.meanings[i].role == role ||
                (role == TRK_ROLE_TIME && strcmp(details.channels[i].name, TRK_CHANNEL_TIME) == 0))
                return true;
    }
    return false;
}

static bool take_logs(comparison *laps, const comparison_desc *desc) {
    laps->logs = calloc(desc->log_count + 1, sizeof *laps->logs);
    laps->files = calloc(desc->log_count + 1, sizeof *laps->files);
    laps->timed_logs = calloc(desc->log_count + 1, sizeof *laps->timed_logs);
    if (!laps->logs || !laps->files || !laps->timed_logs)
        return false;
    bool named = true;
    for (; laps->log_count < desc->log_count; laps->log_count++) {
        laps->logs[laps->log_count] = desc->logs[laps->log_count];
        laps->files[laps->log_count] = strdup(desc->files[laps->log_count]);
        named = named && laps->files[laps->log_count];
    }
    return named;
}

static const trk_mesh *first_mesh(const trk_meshed *track) {
    return track && trk_meshed_describe(track).path_count ? trk_meshed_mesh(track, 0) : NULL;
}

static trk_vec3 start_of(const trk_meshed *track) {
    return first_mesh(track) ? trk_mesh_place(first_mesh(track), 0, 0) : (trk_vec3){NAN, NAN, NAN};
}

/* Sets `*found` to the laps of the logs that have times, or to NULL if none has. */
static bool find_laps(comparison *laps, const timing_lines *lines, const trk_meshed *track,
                      trk_laps **found, trk_error *error) {
    const trk_track **logs = calloc(laps->log_count + 1, sizeof *logs);
    const char **names = calloc(laps->log_count + 1, sizeof *names);
    trk_laps_desc search = {.logs = logs,
                            .names = names,
                            .track = first_mesh(track),
                            .gate = laps->given_gate,
                            .gate_point = lines->has_gate ? &lines->gate : NULL,
                            .splits = lines->splits,
                            .split_count = lines->split_count};
    for (size_t i = 0; logs && names && i < laps->log_count; i++) {
        if (!has_role(laps->logs[i], TRK_ROLE_TIME))
            continue;
        logs[search.log_count] = laps->logs[i];
        names[search.log_count] = laps->files[i];
        laps->timed_logs[search.log_count++] = i;
    }
    *found = search.log_count && search.track ? trk_laps_find(&search, NULL) : NULL;
    search.track = NULL;
    if (search.log_count && !*found)
        *found = trk_laps_find(&search, error);
    bool done = logs && names ? *found || !search.log_count : fail_memory(error);
    free(logs);
    free(names);
    return done;
}

static lap_entry *list_entries(const comparison *laps, const trk_laps_info *timing) {
    lap_entry *entries = calloc(timing->lap_count + laps->log_count + 1, sizeof *entries);
    for (size_t i = 0; entries && i < timing->lap_count; i++) {
        const trk_lap *timed = &timing->laps[i];
        entries[i] = (lap_entry){.log = laps->timed_logs[timed->log], .timing = timed, .drive = i};
        const char *owner = timing->drivers[timed->driver].name;
        owner = !*owner && laps->log_count > 1 ? base_name(laps->files[entries[i].log]) : owner;
        snprintf(entries[i].label, sizeof entries[i].label, "Lap %zu%s%s", timed->number,
                 *owner ? ", " : "", owner);
    }
    for (size_t i = 0, drive = timing->lap_count; entries && i < laps->log_count; i++) {
        lap_entry *entry = &entries[timing->lap_count + i];
        entry->log = i;
        entry->drive = has_role(laps->logs[i], TRK_ROLE_TIME) ? drive++ : SIZE_MAX;
        snprintf(entry->label, sizeof entry->label, "%s", base_name(laps->files[i]));
    }
    return entries;
}

/* The entry that has most in common with one from before the laps were timed anew, or SIZE_MAX. */
static size_t like_entry(const comparison *laps, const lap_entry *old, const char *driver) {
    size_t best = old->timing ? SIZE_MAX : laps->timing.lap_count + old->log;
    double most = 0;
    for (size_t i = 0; old->timing && i < laps->timing.lap_count; i++) {
        const trk_lap *was = old->timing, *is = &laps->timing.laps[i];
        double shared =
            lesser(was->start + was->time, is->start + is->time) - greater(was->start, is->start);
        if (is->log == was->log && shared > most &&
            strcmp(laps->timing.drivers[is->driver].name, driver) == 0) {
            most = shared;
            best = i;
        }
    }
    return best;
}

static void free_chosen(chosen_lap *chosen, size_t count) {
    for (size_t i = 0; i < count; i++) {
        lap_destroy(chosen[i].line);
        free(chosen[i].delta);
    }
}

/* Leaves none chosen, and lists those that are like the ones that were. */
static bool time_laps(comparison *laps, const timing_lines *lines, const trk_meshed *track,
                      size_t like[MAX_CHOSEN], size_t *like_count, trk_error *error) {
    trk_laps *found;
    if (!find_laps(laps, lines, track, &found, error))
        return false;
    trk_laps_info timing = found ? trk_laps_describe(found) : (trk_laps_info){0};
    lap_entry *entries = list_entries(laps, &timing), *old = laps->entries;
    if (!entries) {
        trk_laps_destroy(found);
        return fail_memory(error);
    }
    const trk_driver *old_drivers = laps->timing.drivers;
    laps->entries = entries;
    laps->entry_count = timing.lap_count + laps->log_count;
    laps->timing = timing;
    laps->lines = *lines;
    laps->track_start = start_of(track);
    for (size_t i = 0; i < laps->chosen_count; i++) {
        const lap_entry *was = &old[laps->chosen[i].entry];
        size_t entry =
            like_entry(laps, was, was->timing ? old_drivers[was->timing->driver].name : "");
        for (size_t k = 0; k < *like_count; k++)
            entry = like[k] == entry ? SIZE_MAX : entry;
        if (entry != SIZE_MAX)
            like[(*like_count)++] = entry;
    }
    free_chosen(laps->chosen, laps->chosen_count);
    laps->chosen_count = laps->gains.rival = laps->corner_count = 0;
    free(old);
    trk_laps_destroy(laps->laps);
    laps->laps = found;
    return true;
}

comparison *comparison_create(const comparison_desc *desc, trk_error *error) {
    comparison *laps = calloc(1, sizeof *laps);
    if (laps)
        laps->given_gate = desc->gate;
    if (((laps && take_logs(laps, desc)) || fail_memory(error)) &&
        time_laps(laps, &(timing_lines){0}, desc->track, NULL, NULL, error))
        return laps;
    for (size_t i = laps ? laps->log_count : 0; i < desc->log_count; i++)
        trk_track_destroy(desc->logs[i]);
    comparison_destroy(laps);
    return NULL;
}

bool comparison_set_lines(comparison *laps, const timing_lines *lines, const trk_meshed *track,
                          trk_error *error) {
    size_t entries[MAX_CHOSEN], count = 0;
    bool is_stub = laps->made_track && laps->timing.lap_count == 0;
    if (!time_laps(laps, lines, is_stub ? NULL : track, entries, &count, error))
        return false;
    return comparison_choose(laps, entries, count ? count : comparison_suggest(laps, entries),
                             track, error);
}

void comparison_destroy(comparison *laps) {
    if (!laps)
        return;
    free_chosen(laps->chosen, laps->chosen_count);
    trk_laps_destroy(laps->laps);
    for (size_t i = 0; i < laps->log_count; i++) {
        trk_track_destroy(laps->logs[i]);
        free(laps->files[i]);
    }
    free(laps->logs);
    free(laps->files);
    free(laps->timed_logs);
    free(laps->entries);
    free(laps->corners);
    free(laps);
}

trk_track *comparison_release_log(comparison *laps, size_t log) {
    trk_track *track = laps->logs[log];
    laps->logs[log] = NULL;
    return track;
}

/* ---- A track for logs that come without one -------------------------------------------------- */

bool may_be_log(const trk_track *track) {
    for (size_t index = 0; index < trk_track_describe(track).path_count; index++) {
        trk_path_desc path = trk_path_describe(trk_track_path(track, index));
        for (size_t i = 0; i < path.knot_count; i++)
            if (path.knots[i].flags)
                return false;
    }
    return has_role(track, TRK_ROLE_TIME);
}

bool comparison_has_subject(const comparison *laps) {
    return laps->timing.lap_count > 0 ||
           (laps->log_count > 0 && has_role(laps->logs[0], TRK_ROLE_SPEED) &&
            trk_track_describe(laps->logs[0]).guessed_width > 0);
}

static bool copy_paths(trk_track *to, const trk_track *from, trk_error *error) {
    for (size_t i = 0; i < trk_track_describe(from).path_count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(from, i));
        trk_path_details details = trk_track_details(from, i);
        if (!trk_track_insert_path(to, i, &path, &details, error))
            return false;
    }
    return true;
}

static double first_width(const trk_track *track) {
    trk_path_desc path = trk_path_describe(trk_track_path(track, 0));
    return path.knot_count ? path.knots[0].width_left + path.knots[0].width_right : 0;
}

trk_track *comparison_make_track(comparison *laps, trk_error *error) {
    bool has_lap = laps->timing.lap_count > 0;
    const trk_track *log = laps->logs[has_lap ? laps->entries[laps->timing.best].log : 0];
    trk_track_settings settings = trk_track_get_settings(log);
    /* As the log's own gate, the one that timed all the logs makes the track start there. */
    trk_vec3 gate = {laps->timing.gate.x, laps->timing.gate.y, 0};
    settings.gate = has_lap ? &gate : settings.gate;
    trk_track *track = trk_track_create_with(&settings, NULL, error);
    double tolerance = FIT_WIDTHS * first_width(log);
    trk_shape_desc shape = {.lap = !has_lap                   ? 0
                                   : laps->timing.valid_count ? TRK_BEST_LAP
                                                              : 1,
                            .flat = true,
                            .fit = &tolerance};
    laps->made_track =
        track && copy_paths(track, log, error) && trk_track_shape(track, &shape, error);
    if (laps->made_track)
        return track;
    trk_track_destroy(track);
    return NULL;
}

/* ---- Choosing -------------------------------------------------------------------------------- */

/* The fastest of a driver's other valid laps in the direction of the best, or SIZE_MAX. */
static size_t second_best(const trk_laps_info *timing, const trk_driver *driver) {
    size_t second = SIZE_MAX;
    for (size_t i = driver->first_lap; i < driver->first_lap + driver->lap_count; i++) {
        const trk_lap *each = &timing->laps[i];
        if (i != driver->best && each->valid &&
            each->reversed == timing->laps[driver->best].reversed &&
            (second == SIZE_MAX || each->time < timing->laps[second].time))
            second = i;
    }
    return second;
}

size_t comparison_suggest(const comparison *laps, size_t entries[MAX_CHOSEN]) {
    const trk_laps_info *timing = &laps->timing;
    size_t count = 0;
    for (size_t log = 0, driver = 0; log < laps->log_count && count < MAX_CHOSEN; log++) {
        size_t before = count;
        for (; driver < timing->driver_count && count < MAX_CHOSEN &&
               laps->timed_logs[timing->drivers[driver].log] == log;
             driver++)
            entries[count++] = timing->drivers[driver].best;
        if (count == before)
            entries[count++] = timing->lap_count + log;
    }
    if (count == 1 && timing->driver_count == 1 && second_best(timing, timing->drivers) != SIZE_MAX)
        entries[count++] = second_best(timing, timing->drivers);
    return count;
}

const chosen_lap *comparison_find(const comparison *laps, size_t entry) {
    for (size_t i = 0; i < laps->chosen_count; i++)
        if (laps->chosen[i].entry == entry)
            return &laps->chosen[i];
    return NULL;
}

static bool is_taken(const chosen_lap *chosen, size_t count, colour ink) {
    for (size_t i = 0; i < count; i++)
        if (chosen[i].ink.r == ink.r && chosen[i].ink.g == ink.g && chosen[i].ink.b == ink.b)
            return true;
    return false;
}

static void give_colours(const comparison *laps, chosen_lap *chosen, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const chosen_lap *before = comparison_find(laps, chosen[i].entry);
        if (before)
            chosen[i].ink = before->ink;
    }
    const colour *next = lap_colours;
    for (size_t i = 0; i < count; i++) {
        if (comparison_find(laps, chosen[i].entry))
            continue;
        while (is_taken(chosen, count, *next))
            next++;
        chosen[i].ink = *next;
    }
}

static lap *lay_entry(const comparison *laps, size_t entry, const trk_meshed *track,
                      trk_error *error) {
    assert(entry < laps->entry_count);
    const lap_entry *wanted = &laps->entries[entry];
    if (wanted->drive == SIZE_MAX)
        return lap_create(laps->logs[wanted->log], track, error);
    trk_track *cleaned =
        wanted->timing
            ? trk_laps_extract(laps->laps, entry, error)
            : trk_laps_extract_log(laps->laps, wanted->drive - laps->timing.lap_count, error);
    lap *line = cleaned ? lap_create(cleaned, track, error) : NULL;
    trk_track_destroy(cleaned);
    return line;
}

colour comparison_gain_colour(const comparison *laps, double share) {
    const chosen_lap *faster = &laps->chosen[share > 0 ? 0 : laps->gains.rival];
    return colour_mix(EVEN, faster->ink, lesser(fabs(share), 1));
}

static void find_gains(comparison *laps, const trk_meshed *track) {
    gain_band *gains = &laps->gains;
    gains->rival = 0;
    double length = laps->path < trk_meshed_describe(track).path_count
                        ? trk_mesh_describe(trk_meshed_mesh(track, laps->path)).length
                        : 0;
    for (size_t i = laps->chosen_count; length > 0 && i-- > 0;)
        if (laps->chosen[i].delta)
            gains->rival = i;
    if (!gains->rival)
        return;
    double rates[BAND_COLOURS];
    gains->full = find_loss_rates(&laps->chosen[gains->rival], laps->path, length, rates);
    for (size_t i = 0; i < BAND_COLOURS; i++)
        gains->colours[i] = comparison_gain_colour(laps, rates[i] / gains->full);
}

bool comparison_choose(comparison *laps, const size_t *entries, size_t count,
                       const trk_meshed *track, trk_error *error) {
    if (count > MAX_CHOSEN)
        return FAIL(error, TRK_ERROR_LIMIT, "at most %d laps can be shown at once", MAX_CHOSEN);
    chosen_lap chosen[MAX_CHOSEN] = {0};
    bool laid = true;
    for (size_t i = 0; laid && i < count; i++) {
        chosen[i] = (chosen_lap){entries[i], .line = lay_entry(laps, entries[i], track, error)};
        laid = chosen[i].line && (!laps->look.unit ||
                                  lap_convert_speed(chosen[i].line, speed_units[laps->look.unit]) ||
                                  fail_memory(error));
    }
    if (!laid || !set_deltas(chosen, count, laps->entries, laps->laps, error)) {
        free_chosen(chosen, count);
        return false;
    }
    give_colours(laps, chosen, count);
    free_chosen(laps->chosen, laps->chosen_count);
    memcpy(laps->chosen, chosen, sizeof chosen);
    laps->chosen_count = count;
    if (isnan(laps->track_start.x)) /* the track has been made from these laps */
        laps->track_start = start_of(track);
    laps->path = count ? chosen[0].line->main_path : 0;
    find_gains(laps, track);
    return place_corners(laps, error);
}

bool comparison_toggle(comparison *laps, size_t entry, const trk_meshed *track, trk_error *error) {
    size_t entries[MAX_CHOSEN + 1];
    size_t count = 0;
    for (size_t i = 0; i < laps->chosen_count; i++)
        if (laps->chosen[i].entry != entry)
            entries[count++] = laps->chosen[i].entry;
    if (count == laps->chosen_count && entry < laps->entry_count)
        entries[count++] = entry;
    return comparison_choose(laps, entries, count, track, error);
}

bool comparison_lay(comparison *laps, const trk_meshed *track, trk_error *error) {
    bool follows_start = laps->laps && !laps->given_gate && !laps->lines.has_gate;
    if (follows_start && v3_distance(start_of(track), laps->track_start) > SAME_START)
        return comparison_set_lines(laps, &laps->lines, track, error);
    return comparison_toggle(laps, SIZE_MAX, track, error);
}

bool comparison_write_report(const comparison *laps, const char *file, trk_error *error) {
    const char **names = calloc(laps->log_count, sizeof *names);
    for (size_t i = 0; names && i < laps->log_count; i++)
        names[i] = laps->files[laps->timed_logs[i]];
    bool done =
        names ? trk_laps_write_report(laps->laps, laps->chosen->entry,
                                      laps->chosen[laps->gains.rival].entry, names, file, error)
              : fail_memory(error);
    free(names);
    return done;
}

/* ---- Showing --------------------------------------------------------------------------------- */

static const lap_channel *first_with(const comparison *laps, const char *name) {
    const lap_channel *found = NULL;
    for (size_t i = 0; !found && i < laps->chosen_count; i++)
        found = lap_find_channel(laps->chosen[i].line, name);
    return found;
}

const lap_channel *comparison_channel(const comparison *laps, size_t chosen, const char *name,
                                      double *factor) {
    const lap *line = laps->chosen[chosen].line;
    const lap_channel *first = first_with(laps, name);
    const lap_channel *own = lap_find_channel(line, name);
    if (!own && first && first->is_speed)
        own = lap_find_channel(line, "speed");
    *factor = own && first && *own->unit && *first->unit ? own->to_si / first->to_si : 1;
    return own;
}

const lap_channel *comparison_colouring(const comparison *laps, value_range *range) {
    const lap_channel *first = *laps->look.channel ? first_with(laps, laps->look.channel) : NULL;
    if (!first && laps->chosen_count == 1)
        first = &laps->chosen[0].line->channels[laps->chosen[0].line->default_channel];
    *range = EMPTY_RANGE;
    for (size_t i = 0; first && i < laps->chosen_count; i++) {
        double factor;
        const lap_channel *own = comparison_channel(laps, i, first->name, &factor);
        if (own)
            *range = range_union(*range,
                                 (value_range){own->range.low * factor, own->range.high * factor});
    }
    *range = range_tidied(*range);
    return first;
}

shown_laps comparison_show(comparison *laps) {
    value_range range;
    const lap_channel *colouring = comparison_colouring(laps, &range);
    for (size_t i = 0; i < laps->chosen_count; i++) {
        double factor = 1;
        const lap_channel *own =
            colouring ? comparison_channel(laps, i, colouring->name, &factor) : NULL;
        laps->shown[i] = (shown_line){laps->chosen[i].line,
                                      laps->chosen[i].ink,
                                      own,
                                      {range.low / factor, range.high / factor},
                                      .marks_off_track = !laps->made_track,
                                      .is_bold = laps->made_track && laps->chosen_count == 1};
    }
    bool has_band = laps->gains.rival && !laps->look.hides_gains;
    return (shown_laps){laps->shown, laps->chosen_count, laps->gains.colours,
                        has_band ? BAND_COLOURS : 0, laps->path};
}

void comparison_replay(const comparison *laps, double now, lap_place *places) {
    for (size_t i = 0; i < laps->chosen_count; i++)
        places[i] = lap_at(laps->chosen[i].line, now);
}
