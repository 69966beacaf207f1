/* Reshaping a track: the order of the steps, and what they have in common. */
#include <string.h>
#include <trackmesh/parts.h>
#include <trackmesh/read.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/fit/fit.h"
#include "track/shape/join.h"
#include "track/shape/steps.h"
#include "track/text.h"

#define NOISE_CLEARANCE 4.0 /* a fit within this many times the noise need not follow it */

/* ---- One path through one step --------------------------------------------------------------- */

static bool start_draft(path_draft *draft, const trk_track *from) {
    draft->old = trk_track_path(from, draft->index);
    draft->desc = trk_path_describe(draft->old);
    draft->details = trk_track_details(from, draft->index);
    size_t count = draft->desc.knot_count;
    draft->knots = tm_allocate(draft->allocator, count + 1, sizeof *draft->knots);
    draft->props = tm_allocate(draft->allocator, draft->details.prop_count, sizeof *draft->props);
    if (!draft->knots || !draft->props)
        return fail_memory(draft->error);
    for (size_t i = 0; i < count; i++)
        draft->knots[i] = draft->desc.knots[i];
    for (size_t i = 0; i < draft->details.prop_count; i++)
        draft->props[i] = draft->details.props[i];
    return true;
}

/* The same intervals, taken from the other end. A loop that keeps its first knot keeps its time. */
static void mirror_times(const path_draft *draft, double *times) {
    size_t count = draft->desc.knot_count;
    size_t first = draft->places[0] == 0;
    double earliest = times[first ? 0 : count - 1];
    double latest = times[first];
    if (first && count > 2)
        latest += times[1] - times[2];
    if (!isfinite(earliest + latest))
        return;
    for (size_t i = first; i < count; i++)
        times[i] = earliest + (latest - times[i]);
}

static void follow_channel(const path_draft *draft, const trk_channel *old, double *values) {
    fit_range range = tm_knot_range(draft->old, 0, trk_path_describe(draft->old).knot_count);
    for (size_t i = 0; i < draft->desc.knot_count; i++)
        values[i] = range_value(&range, old->values, draft->places[i]);
    if (draft->mirror_time && strcmp(old->name, TRK_CHANNEL_TIME) == 0)
        mirror_times(draft, values);
}

static bool insert_draft(path_draft *draft, trk_track *to) {
    trk_path_details details = draft->details;
    size_t count = draft->desc.knot_count;
    size_t moved = draft->places ? details.channel_count : 0;
    trk_channel *channels = tm_allocate(draft->allocator, moved, sizeof *channels);
    double *values = tm_allocate(draft->allocator, moved, count * sizeof *values);
    bool done = (channels && values) || fail_memory(draft->error);
    for (size_t c = 0; done && c < moved; c++) {
        channels[c] = (trk_channel){details.channels[c].name, &values[c * count]};
        follow_channel(draft, &details.channels[c], &values[c * count]);
    }
    details.channels = moved ? channels : details.channels;
    details.profile = draft->profile ? *draft->profile : details.profile;
    details.props = draft->props;
    draft->desc.knots = draft->knots;
    done = done && trk_track_insert_path(to, draft->index, &draft->desc, &details, draft->error);
    tm_release(draft->allocator, channels);
    tm_release(draft->allocator, values);
    return done;
}

static void free_draft(const path_draft *draft) {
    tm_release(draft->allocator, draft->knots);
    tm_release(draft->allocator, draft->places);
    tm_release(draft->allocator, draft->profile);
    tm_release(draft->allocator, draft->props);
}

static bool fit_path(path_draft *draft) {
    fit_range range = tm_knot_range(draft->old, 0, draft->desc.knot_count);
    new_knots made = {.allocator = draft->allocator};
    bool done = tm_fit_range(&made, &range, *draft->wanted->fit);
    tm_release(draft->allocator, draft->knots);
    draft->knots = made.knots;
    draft->places = made.places;
    if (!done)
        return fail_memory(draft->error);
    draft->desc.knot_count = made.count;
    draft->desc.curve = TRK_CURVE_SPLINE;
    draft->tally->ignored_points += made.ignored_count;
    draft->tally->greatest_error = greater(draft->tally->greatest_error, made.greatest_error);
    for (size_t c = 0; c < draft->details.channel_count; c++)
        if (draft->details.meanings[c].role == TRK_ROLE_TIME)
            draft->tally->noise = greater(draft->tally->noise, made.noise);
    return true;
}

/* Unless the file has said where they go. */
static bool choose_kerbs(path_draft *draft) {
    for (size_t i = 0; i < draft->desc.knot_count; i++)
        if (draft->knots[i].absent_parts)
            return true;
    trk_mesh *mesh = tm_rough_mesh(draft->old, draft->error);
    if (!mesh)
        return false;
    trk_kerbs_on_bends(mesh, &draft->details.profile, 0, draft->knots, draft->desc.knot_count);
    trk_mesh_destroy(mesh);
    return true;
}

/* ---- The whole track ------------------------------------------------------------------------- */

typedef struct shape_steps {
    trk_track *track;
    const trk_shape_desc *wanted;
    trk_error *error;
    trk_track *latest; /* `track` itself until a step has been taken */
    shape_tally tally;
} shape_steps;

static bool take_result(shape_steps *job, trk_track *result) {
    if (job->latest != job->track)
        trk_track_destroy(job->latest);
    job->latest = result;
    return result != NULL;
}

static bool take_step(shape_steps *job, path_step *step) {
    trk_track *result = tm_track_create_like(job->track, job->error);
    for (size_t i = 0; result && i < job->latest->path_count; i++) {
        path_draft draft = {job->wanted, &job->track->host.allocator, &job->tally, job->error,
                            .index = i};
        if (!start_draft(&draft, job->latest) || !step(&draft) || !insert_draft(&draft, result)) {
            trk_track_destroy(result);
            result = NULL;
        }
        free_draft(&draft);
    }
    return take_result(job, result);
}

static bool is_scaled(const trk_shape_desc *wanted) {
    return wanted->scale > 0 && wanted->scale != 1;
}

/* A width that was guessed from the whole file is guessed again from what is left of it. */
static bool resize(shape_steps *job) {
    trk_vec3 min = {INFINITY, INFINITY, INFINITY};
    trk_vec3 max = v3_scale(min, -1);
    job->tally.old_guess = job->track->guessed_width;
    for (size_t i = 0; job->tally.old_guess > 0 && i < job->latest->path_count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(job->latest, i));
        for (const trk_knot *knot = path.knots; knot < path.knots + path.knot_count; knot++) {
            min = v3_min(min, knot->position);
            max = v3_max(max, knot->position);
        }
    }
    double diagonal = v3_length(v3_max(v3_sub(max, min), (trk_vec3){0}));
    if (diagonal > 0)
        job->tally.new_guess =
            tm_guess_width(diagonal * (is_scaled(job->wanted) ? job->wanted->scale : 1));
    return take_step(job, tm_scale_path);
}

static bool take_steps(shape_steps *job) {
    const trk_shape_desc *wanted = job->wanted;
    const trk_profile *profile = wanted->read ? wanted->read->profile : NULL;
    return (!wanted->lap || take_result(job, tm_lap_as_loop(job->track, wanted, job->error))) &&
           (!wanted->join || take_result(job, tm_join_pieces(job->latest, wanted, job->error))) &&
           (!(wanted->lap || is_scaled(wanted)) || resize(job)) &&
           (!wanted->flat || take_step(job, tm_flatten_path)) &&
           (!wanted->fit || take_step(job, fit_path)) &&
           (!wanted->reverse || take_step(job, tm_reverse_path)) &&
           (wanted->start == 0 || take_step(job, tm_restart_path)) &&
           (!wanted->heights || take_step(job, tm_set_heights)) &&
           (!profile || profile->kind != TRK_PROFILE_CIRCUIT || take_step(job, choose_kerbs));
}

/* Writes the notices into the result, which has none of its own. */
static bool add_notices(const shape_steps *job) {
    const shape_tally *tally = &job->tally;
    const notice_list *old = &job->track->notices;
    trk_track *to = job->latest;
    trk_error *error = job->error;
    double fit = job->wanted->fit ? *job->wanted->fit : 0;
    bool done = true;
    for (size_t i = 0; done && i < old->count; i++) {
        if (job->wanted->join && strcmp(old->texts[i], PIECES_TEXT) == 0)
            continue;
        if (old->kinds[i] == TRK_NOTICE_GUESSED_WIDTH && tally->new_guess > 0)
            done = tm_track_add_notice(
                to, old->kinds[i], error,
                "no width is given: %g m is used; the option `width` sets it", tally->new_guess);
        else if (old->kinds[i] != TRK_NOTICE_GUESSED_CLOSURE || !job->wanted->lap)
            done = tm_track_add_notice(to, old->kinds[i], error, "%s", old->texts[i]);
    }
    if (done && job->track->placed && is_scaled(job->wanted))
        done = tm_track_add_notice(
            to, TRK_NOTICE_OTHER, error,
            "a scaled track has no place on the Earth, so its origin is dropped");
    if (done && tally->ignored_points > 0)
        done = tm_track_add_notice(
            to, TRK_NOTICE_SKIPPED, error,
            "the fit ignores %zu point%s as wild, or as the jitter of a standstill",
            tally->ignored_points, tally->ignored_points == 1 ? "" : "s");
    if (done && fit > 0 && tally->greatest_error > fit * 1.001 + 1e-6)
        done = tm_track_add_notice(to, TRK_NOTICE_OTHER, error, "the fit misses a point by %.3g m",
                                   tally->greatest_error);
    if (done && fit > 0 && 2 * fit < NOISE_CLEARANCE * tally->noise)
        done = tm_track_add_notice(
            to, TRK_NOTICE_OTHER, error,
            "the points scatter by about %.2g m, so the fit follows their noise; "
            "the option `fit=%g` would not",
            tally->noise, tm_round_figure(NOISE_CLEARANCE * tally->noise));
    return done;
}

/* Nothing here can fail once the paths are taken. */
static bool hand_over(shape_steps *job) {
    trk_track *track = job->track;
    if (!tm_track_take_paths(track, job->latest, job->error))
        return false;
    notice_list old = track->notices;
    track->notices = job->latest->notices;
    job->latest->notices = old;
    if (job->tally.new_guess > 0)
        track->guessed_width = job->tally.new_guess;
    if (is_scaled(job->wanted)) {
        track->placed = false;
        track->gate = v3_scale(track->gate, job->wanted->scale);
        for (size_t i = 0; i < track->split_count; i++)
            track->splits[i] = v3_scale(track->splits[i], job->wanted->scale);
        track->picture.centre = v3_scale(track->picture.centre, job->wanted->scale);
        track->picture.width *= job->wanted->scale;
        track->junction_radius =
            lesser(track->junction_radius * job->wanted->scale, TRK_MAX_COORDINATE);
    }
    return true;
}

static bool check_desc(const trk_shape_desc *desc, trk_error *error) {
    if (!(desc->scale >= 0 && desc->scale <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the option `scale` must be above 0, and at most %g",
                    TRK_MAX_COORDINATE);
    if (desc->fit && !(*desc->fit >= 0 && *desc->fit <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the option `fit` must be from 0 to %g",
                    TRK_MAX_COORDINATE);
    if (desc->heights && (unsigned)*desc->heights > TRK_HEIGHTS_MONOTONE)
        return FAIL(error, TRK_ERROR_INPUT, "the option `heights` must be spline or monotone");
    if (desc->junction_radius && !tm_check_junction_radius(*desc->junction_radius, error))
        return false;
    if (!tm_check_ground_choice(desc->ground, error))
        return false;
    return isfinite(desc->start) ||
           FAIL(error, TRK_ERROR_INPUT, "the option `start` must be a finite number");
}

bool trk_track_shape(trk_track *track, const trk_shape_desc *desc, trk_error *error) {
    shape_steps job = {track, desc, error, .latest = track};
    locale_t locale = tm_locale_enter();
    bool done = check_desc(desc, error) && take_steps(&job) &&
                (job.latest == track || (add_notices(&job) && hand_over(&job)));
    tm_locale_leave(locale);
    take_result(&job, NULL);
    if (done && desc->junction_radius)
        track->junction_radius = *desc->junction_radius;
    if (done && desc->ground != TRK_GROUND_AUTO)
        track->ground = desc->ground;
    track->junctions |=
        done && (desc->junctions || (desc->junction_radius && *desc->junction_radius > 0));
    return done;
}
