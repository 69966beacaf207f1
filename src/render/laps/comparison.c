/* Listing the laps of logs, choosing some, and saying how they are drawn. */
#include "render/laps/comparison.h"

#include <assert.h>
#include <trackmesh/shape.h>

#include "base/array.h"
#include "base/fail.h"
#include "render/laps/delta.h"

/* They differ for most colour-blind eyes in the order given, and leave red to the pick. */
static const colour lap_colours[MAX_CHOSEN] = {
    {0.12F, 0.50F, 1.00F}, {1.00F, 0.52F, 0.04F}, {0.10F, 0.70F, 0.42F}, {0.66F, 0.40F, 0.95F},
    {0.88F, 0.76F, 0.05F}, {0.10F, 0.78F, 0.85F}, {0.98F, 0.50F, 0.62F}, {0.62F, 0.44F, 0.30F},
};

static const colour EVEN = {0.93F, 0.93F, 0.93F};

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
    if (!laps->logs || !laps->files)
        return false;
    bool named = true;
    for (; laps->log_count < desc->log_count; laps->log_count++) {
        laps->logs[laps->log_count] = desc->logs[laps->log_count];
        laps->files[laps->log_count] = strdup(desc->files[laps->log_count]);
        named = named && laps->files[laps->log_count];
    }
    return named;
}

/* Times the logs that have times. `timed` gets their numbers. */
static bool find_laps(comparison *laps, const comparison_desc *desc, size_t *timed,
                      trk_error *error) {
    const trk_track **logs = calloc(laps->log_count + 1, sizeof *logs);
    const char **names = calloc(laps->log_count + 1, sizeof *names);
    trk_laps_desc search = {.logs = logs, .names = names, .gate = desc->gate};
    for (size_t i = 0; logs && names && i < laps->log_count; i++) {
        if (!has_role(laps->logs[i], TRK_ROLE_TIME))
            continue;
        logs[search.log_count] = laps->logs[i];
        names[search.log_count] = laps->files[i];
        timed[search.log_count++] = i;
    }
    if (search.log_count && desc->track && trk_meshed_describe(desc->track).path_count) {
        search.track = trk_meshed_mesh(desc->track, 0);
        laps->laps = trk_laps_find(&search, NULL);
        search.track = NULL;
    }
    if (search.log_count && !laps->laps)
        laps->laps = trk_laps_find(&search, error);
    bool found = logs && names ? laps->laps || !search.log_count : fail_memory(error);
    free(logs);
    free(names);
    return found;
}

static const char *base_name(const char *file) {
    const char *slash = strrchr(file, '/');
    return slash ? slash + 1 : file;
}

static bool list_entries(comparison *laps, const size_t *timed) {
    if (laps->laps)
        laps->timing = trk_laps_describe(laps->laps);
    laps->entries = calloc(laps->timing.lap_count + laps->log_count + 1, sizeof *laps->entries);
    if (!laps->entries)
        return false;
    for (size_t i = 0; i < laps->timing.lap_count; i++) {
        lap_entry *entry = &laps->entries[laps->entry_count++];
        *entry =
            (lap_entry){.log = timed[laps->timing.laps[i].log], .timing = &laps->timing.laps[i]};
        bool several = laps->log_count > 1;
        snprintf(entry->label, sizeof entry->label, "Lap %zu%s%s", i + 1, several ? ", " : "",
                 several ? base_name(laps->files[entry->log]) : "");
    }
    for (size_t i = 0; i < laps->log_count; i++) {
        lap_entry *entry = &laps->entries[laps->entry_count++];
        entry->log = i;
        snprintf(entry->label, sizeof entry->label, "%s", base_name(laps->files[i]));
    }
    return true;
}

comparison *comparison_create(const comparison_desc *desc, trk_error *error) {
    comparison *laps = calloc(1, sizeof *laps);
    size_t *timed = calloc(desc->log_count + 1, sizeof *timed);
    bool made = ((laps && timed && take_logs(laps, desc)) || fail_memory(error)) &&
                find_laps(laps, desc, timed, error) &&
                (list_entries(laps, timed) || fail_memory(error));
    free(timed);
    if (made)
        return laps;
    for (size_t i = laps ? laps->log_count : 0; i < desc->log_count; i++)
        trk_track_destroy(desc->logs[i]);
    comparison_destroy(laps);
    return NULL;
}

static void free_chosen(chosen_lap *chosen, size_t count) {
    for (size_t i = 0; i < count; i++) {
        lap_destroy(chosen[i].line);
        free(chosen[i].delta);
    }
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
    free(laps->entries);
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
    trk_shape_desc shape = {.lap = has_lap ? TRK_BEST_LAP : 0, .flat = true, .fit = &tolerance};
    laps->made_track =
        track && copy_paths(track, log, error) && trk_track_shape(track, &shape, error);
    if (laps->made_track)
        return track;
    trk_track_destroy(track);
    return NULL;
}

/* ---- Choosing -------------------------------------------------------------------------------- */

/* The fastest lap of a log, other than `except`; or else the entry of the whole file. */
static size_t best_of(const comparison *laps, size_t log, size_t except) {
    size_t best = laps->timing.lap_count + log;
    for (size_t i = 0; i < laps->timing.lap_count; i++) {
        const trk_lap *leader = laps->entries[best].timing;
        if (laps->entries[i].log == log && i != except &&
            (!leader || laps->entries[i].timing->time < leader->time))
            best = i;
    }
    return best;
}

size_t comparison_suggest(const comparison *laps, size_t entries[MAX_CHOSEN]) {
    size_t count = 0;
    for (; count < laps->log_count && count < MAX_CHOSEN; count++)
        entries[count] = best_of(laps, count, SIZE_MAX);
    if (laps->log_count == 1 && laps->timing.lap_count > 1)
        entries[count++] = best_of(laps, 0, entries[0]);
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
    if (!laps->entries[entry].timing)
        return lap_create(laps->logs[laps->entries[entry].log], track, error);
    trk_track *whole_lap = trk_laps_extract(laps->laps, entry, error);
    lap *line = whole_lap ? lap_create(whole_lap, track, error) : NULL;
    trk_track_destroy(whole_lap);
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
        laid = chosen[i].line != NULL;
    }
    if (!laid || !set_deltas(chosen, count, laps->entries, laps->laps, error)) {
        free_chosen(chosen, count);
        return false;
    }
    give_colours(laps, chosen, count);
    free_chosen(laps->chosen, laps->chosen_count);
    memcpy(laps->chosen, chosen, sizeof chosen);
    laps->chosen_count = count;
    laps->path = count ? chosen[0].line->main_path : 0;
    find_gains(laps, track);
    return true;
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
    return comparison_toggle(laps, SIZE_MAX, track, error);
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

void comparison_replay(const comparison *laps, double now, lap_place *places,
                       scene_marker *markers) {
    for (size_t i = 0; i < laps->chosen_count; i++) {
        lap_place place = lap_at(laps->chosen[i].line, now);
        if (places)
            places[i] = place;
        if (markers)
            markers[i] = (scene_marker){place.position, laps->chosen[i].ink};
    }
}
