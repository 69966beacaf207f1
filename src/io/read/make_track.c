/* From drafts to a track. Files leave much unsaid: some heights, every width, whether the path is a
 * loop. This fills in and guesses those from the knots, and tells of each guess in a notice. */
#include "io/read/make_track.h"

#include "base/fail.h"
#include "track/shape/join.h"
#include "track/shape/steps.h"

enum { LOOP_MIN_POINTS = 20 };
#define LOOP_MAX_GAP 1.5      /* in median steps */
#define REPEAT_TOLERANCE 1e-6 /* in mean steps; generated circles end a rounding error off */
#define MAX_SCALE_ERROR 0.001
#define SAME_CLIMB 0.25 /* of a steep step, for one beside it to go on with it */
#define NOISE_WIDTHS 2  /* a lone climb of more is a wall, unless it comes straight back */

/* What the notices tell. */
typedef struct tally {
    size_t filled, short_paths, noisy_paths, guessed_loops, widthless_paths;
    trk_vec3 min, max;
} tally;

static double *field(trk_knot *knot, size_t offset) {
    return (double *)((char *)knot + offset);
}

static double plan_step(const trk_knot *knot) {
    return hypot(knot[1].position.x - knot->position.x, knot[1].position.y - knot->position.y);
}

/* Fills the knots between two others, in proportion to distance in plan. */
static void fill_between(trk_knot *first, trk_knot *last, size_t offset) {
    double length = 0;
    for (const trk_knot *knot = first; knot < last; knot++)
        length += plan_step(knot);
    double start = *field(first, offset);
    double slope = length > 0 ? (*field(last, offset) - start) / length : 0;
    double along = 0;
    for (trk_knot *knot = first; knot + 1 < last; knot++) {
        along += plan_step(knot);
        *field(knot + 1, offset) = clamp(start + slope * along, lesser(start, *field(last, offset)),
                                         greater(start, *field(last, offset)));
    }
}

/* How one field is filled in, while the knots go by. */
typedef struct filling {
    size_t offset;
    double fallback; /* if no knot has it */
    trk_knot *known; /* the last that has */
    size_t gaps;
} filling;

static inline void fill_up_to(filling *own, trk_knot *first, trk_knot *knot) {
    double *value = field(knot, own->offset);
    if (isnan(*value)) {
        own->gaps++;
        *value = own->known ? *field(own->known, own->offset) : own->fallback;
        return;
    }
    for (trk_knot *early = first; !own->known && early < knot; early++)
        *field(early, own->offset) = *value;
    if (own->known && own->known + 1 < knot)
        fill_between(own->known, knot, own->offset);
    own->known = knot;
}

static size_t count_filled(const filling *own) {
    return own->known ? own->gaps : 0;
}

/* A height or a bank that no knot has is 0. Such widths are left for set_missing_widths. */
static void complete_knots(draft *path, double width, tally *told) {
    filling left = {offsetof(trk_knot, width_left), .fallback = NAN};
    filling right = {offsetof(trk_knot, width_right), .fallback = NAN};
    filling z = {.offset = offsetof(trk_knot, position.z)},
            bank = {.offset = offsetof(trk_knot, bank)};
    trk_vec3 min = told->min, max = told->max;
    for (trk_knot *knot = path->knots; knot < path->knots + path->knot_count; knot++) {
        fetch_ahead(knot, sizeof *knot);
        if (width > 0)
            knot->width_left = knot->width_right = width / 2;
        min = v3_min(knot->position, min);
        max = v3_max(knot->position, max);
        fill_up_to(&left, path->knots, knot);
        fill_up_to(&right, path->knots, knot);
        fill_up_to(&z, path->knots, knot);
        fill_up_to(&bank, path->knots, knot);
    }
    told->min = min;
    told->max = max;
    told->filled += count_filled(count_filled(&left) > count_filled(&right) ? &left : &right) +
                    count_filled(&z) + count_filled(&bank);
}

static bool has_length(const draft *path) {
    for (size_t i = 1; i < path->knot_count; i++)
        if (v3_distance(path->knots[i].position, path->knots[0].position) > 0)
            return true;
    return false;
}

static double guess_width(const tally *told) {
    trk_vec3 extent = v3_max(v3_sub(told->max, told->min), (trk_vec3){0});
    return tm_guess_width(v3_length(extent));
}

/* A path that gives the width of one side only is symmetrical. */
static void set_missing_widths(draft *path, double guess, tally *told) {
    if (path->knot_count == 0 || !isnan(path->knots->width_left + path->knots->width_right))
        return;
    told->widthless_paths += isnan(path->knots->width_left) && isnan(path->knots->width_right);
    for (trk_knot *knot = path->knots; knot < path->knots + path->knot_count; knot++) {
        double given = fmax(knot->width_left, knot->width_right);
        knot->width_left = knot->width_right = isnan(given) ? guess / 2 : given;
    }
}

/* The sine of a step's slope, or 0 if it has no length. */
static double climb_of(trk_vec3 step) {
    return step.z == 0 ? 0 : step.z / v3_length(step);
}

/* What the guesses go by. Only steps that have a length count. */
typedef struct step_survey {
    double gap, length; /* between the ends, and along the path */
    size_t count;
    size_t long_ones;       /* for the gap; if half are, so is the median */
    size_t lone, sustained; /* of the steep ones */
    bool has_pins;
} step_survey;

/* In a loop, a steep step lies between others that climb the same way. In noise it mostly stands
 * alone, and is short or comes straight back. */
static void count_steep_step(step_survey *steps, const trk_vec3 three[3], double width) {
    double own = climb_of(three[1]), a = climb_of(three[0]) / own, b = climb_of(three[2]) / own;
    steps->sustained += lesser(a, b) > SAME_CLIMB;
    steps->lone += greater(a, b) < SAME_CLIMB &&
                   (lesser(a, b) < -SAME_CLIMB || fabs(three[1].z) < NOISE_WIDTHS * width);
}

static step_survey survey_steps(const draft *path) {
    const trk_knot *knots = path->knots;
    step_survey steps = {0};
    if (path->knot_count > 0)
        steps.gap = v3_distance(knots[0].position, knots[path->knot_count - 1].position);
    trk_vec3 before = {0}, step = {0};
    for (size_t i = 0; i < path->knot_count; i++) {
        fetch_ahead(&knots[i], sizeof *knots);
        steps.has_pins |= (knots[i].flags & TRK_KNOT_UP) != 0;
        trk_vec3 after = v3_sub(knots[i].position, knots[i ? i - 1 : 0].position);
        double length = v3_length(after);
        if (length == 0)
            continue;
        if (2 * step.z * step.z > v3_dot(step, step) && steps.count >= 2)
            count_steep_step(&steps, (trk_vec3[]){before, step, after},
                             knots[i].width_left + knots[i].width_right);
        steps.length += length;
        steps.count++;
        steps.long_ones += length * LOOP_MAX_GAP >= steps.gap;
        before = step;
        step = after;
    }
    return steps;
}

typedef enum ending { ENDS_APART, ENDS_NEAR, ENDS_MEET } ending;

static ending compare_ends(const draft *path, const step_survey *steps) {
    if (path->knot_count < 3)
        return ENDS_APART;
    if (steps->gap * (double)steps->count <= REPEAT_TOLERANCE * steps->length)
        return ENDS_MEET;
    return path->knot_count >= LOOP_MIN_POINTS && 2 * steps->long_ones >= steps->count ? ENDS_NEAR
                                                                                       : ENDS_APART;
}

/* A loop's repeated first point is dropped, unless it says something of its own: the bank after a
 * roll, or the time at the end of a lap. */
static void drop_repeated_point(draft *path) {
    trk_knot *last = &path->knots[path->knot_count - 1];
    last->position = path->knots->position;
    if (last->flags & TRK_KNOT_IN) {
        path->knots->in = last->in;
        path->knots->flags |= TRK_KNOT_IN;
    }
    bool timed = tm_channels_find(&path->channels, TRK_CHANNEL_TIME) < path->channels.count;
    if (!timed && fabs(last->bank - path->knots->bank) < PI)
        path->knot_count--;
}

static bool decide_closure(draft *path, const step_survey *steps, trk_closure wanted, tally *told) {
    trk_closure closure = wanted ? wanted : path->closure;
    if (closure == TRK_CLOSURE_OPEN)
        return false;
    ending ends = compare_ends(path, steps);
    if (ends == ENDS_MEET && !path->authored)
        drop_repeated_point(path);
    told->guessed_loops += !closure && ends != ENDS_APART;
    return closure || ends != ENDS_APART;
}

static bool add_path(reading *from, draft *path, tally *told) {
    const trk_read_desc *wanted = from->desc;
    if (!tm_settle_channels(from, path))
        return false;
    const step_survey steps = survey_steps(path);
    bool closed = decide_closure(path, &steps, wanted->closure, told);
    /* An automatic frame would take steep noise for loops, and could leave the rest upside down. */
    if (!path->authored && !wanted->frame && path->frame == TRK_FRAME_AUTO && !steps.has_pins &&
        steps.lone > steps.sustained) {
        path->frame = TRK_FRAME_FIXED;
        told->noisy_paths++;
    }
    trk_path_desc desc = {.knot_count = path->knot_count,
                          .closed = closed,
                          .curve = wanted->curve ? *wanted->curve : path->curve,
                          .frame = wanted->frame ? *wanted->frame : path->frame,
                          .heights = path->heights};
    const trk_profile *profile = wanted->profile ? wanted->profile : path->profile;
    trk_path_details details = {.name = path->name,
                                .profile = profile ? *profile : (trk_profile){0},
                                .channels = path->channels.channels,
                                .channel_count = path->channels.count,
                                .meanings = path->channels.meanings,
                                .props = path->props,
                                .prop_count = path->prop_count};
    return tm_track_insert_path(from->track, from->track->path_count, &desc, &path->knots, &details,
                                from->error);
}

static bool tell_scale(const reading *from, const tally *told) {
    double reach = hypot(greater(-told->min.x, told->max.x), greater(-told->min.y, told->max.y));
    double scale_error = from->geographic ? tm_geo_scale_error(&from->map, reach) : 0;
    return scale_error <= MAX_SCALE_ERROR ||
           TELL(from, TRK_NOTICE_OTHER,
                "the track reaches about %.0f km from its origin, where the scale of "
                "a flat map is off by %.2g%%",
                reach / 1000, 100 * scale_error);
}

static bool tell_of_pieces(const reading *from) {
    bool found;
    return tm_has_pieces(from->track, &found, from->error) &&
           (!found || TELL(from, TRK_NOTICE_OTHER, PIECES_TEXT));
}

static bool tell(const reading *from, const tally *told) {
    if (told->widthless_paths &&
        !TELL(from, TRK_NOTICE_GUESSED_WIDTH,
              "no width is given: %g m is used; the option `width` sets it",
              from->track->guessed_width))
        return false;
    return tm_tell_count(
               from, TRK_NOTICE_GUESSED_CLOSURE, told->guessed_loops, "path",
               "taken as a loop, going by its ends; the option `closed=false` overrides this") &&
           tm_tell_count(from, TRK_NOTICE_OTHER, told->noisy_paths, "path",
                         "with noisy heights kept the right way up; the option `frame=auto` "
                         "overrides this") &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, from->rows_without_fix, "row",
                         "without a fix skipped") &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, told->short_paths, "path",
                         "of fewer than two distinct points skipped") &&
           tm_tell_count(from, TRK_NOTICE_OTHER, told->filled, "missing value",
                         "of height, width or bank filled in from the points on either side") &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, from->unread_times, "time",
                         "left out as unreadable; write them as 2024-01-31 12:00:00") &&
           (!is_either_way_round(&from->first_date) ||
            TELL(from, TRK_NOTICE_OTHER,
                 "the day and the month could be either way round, so the times count from the "
                 "start of the first day")) &&
           tell_scale(from, told);
}

static bool fail_nothing_to_draw(const reading *from) {
    if (from->rows_without_fix > 0)
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "a path needs two distinct points, and %zu of the rows have no fix",
                    from->rows_without_fix);
    return FAIL(from->error, TRK_ERROR_INPUT, "a path needs two distinct points, and %s",
                from->knot_total ? "none has more than one" : "there are no points");
}

static bool add_times(reading *from) {
    bool is_used = false;
    for (draft *path = from->drafts; path < from->drafts + from->draft_count; path++) {
        size_t index = tm_channels_find(&path->channels, TRK_CHANNEL_TIME), given = 0;
        if (index == path->channels.count &&
            !tm_channels_add(&path->channels, TRK_CHANNEL_TIME, NULL, path->knot_count))
            return fail_memory(from->error);
        double *times = channel_values(&path->channels, index);
        for (size_t i = 0; i < path->knot_count; i++)
            given += isnan(times[i]) ? 0 : 1;
        for (size_t i = 0; given == 0 && i < path->knot_count; i++)
            times[i] = (double)(path->row_numbers[i] - path->row_numbers[0]) / from->desc->rate;
        if (given == 0 &&
            !tm_channels_set_meaning(
                &path->channels, index,
                &(trk_channel_meaning){.unit = "s", .role = TRK_ROLE_TIME, .to_si = 1}))
            return fail_memory(from->error);
        is_used |= given == 0;
    }
    return is_used ||
           TELL(from, TRK_NOTICE_IGNORED, "the option `rate` is ignored: the rows have times");
}

bool tm_make_track(reading *from) {
    if ((from->desc->rate > 0 && !add_times(from)) || !tm_project_drafts(from))
        return false;
    tally told = {.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
    bool drawable = false;
    for (size_t i = 0; i < from->draft_count; i++) {
        tally with_path = told;
        if (from->drafts[i].knot_count > 0)
            complete_knots(&from->drafts[i], from->desc->width, &with_path);
        if (has_length(&from->drafts[i])) { /* a stray point has no say in the guesses */
            told = with_path;
            drawable = true;
        }
    }
    if (!drawable)
        return fail_nothing_to_draw(from);

    double width = guess_width(&told);
    bool is_authored = from->drafts[0].authored;
    for (size_t i = 0; i < from->draft_count; i++) {
        draft *path = &from->drafts[i];
        if (!path->authored && !has_length(path)) {
            told.short_paths++;
            continue;
        }
        set_missing_widths(path, width, &told);
        if (!add_path(from, path, &told))
            return false;
        tm_draft_free(from, path);
    }
    from->track->guessed_width = told.widthless_paths ? width : 0;
    from->track->placed = from->geographic;
    from->track->origin = from->map.origin;
    return tell(from, &told) && (is_authored || tell_of_pieces(from));
}
