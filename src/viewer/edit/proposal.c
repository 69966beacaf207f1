/* Making proposals, and splicing them in. */
#include "viewer/edit/proposal.h"

#include <stdlib.h>
#include <trackmesh/shape.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "viewer/edit/knots.h"

/* ---- Straights and arcs ----
 *
 * The first and last knots stay. The others keep their share of the distance, with their widths,
 * banks and values. An end's outer handle turns to meet the figure, so the track has no kink. A
 * span that turns by an angle a gets handles of 4/3 tan(a/4) radii, which keeps a right angle
 * within 0.03% of its circle. */

static const double MAX_SPAN_ANGLE = PI / 2;
static const double LEVEL_ENOUGH = 0.7; /* the height of a plane's unit normal */
static const double IN_LINE = 1e-6;     /* the sine of an angle that is as good as none */

static double total_length(const knot_list *list) {
    double length = 0;
    for (size_t i = 1; i < list->count; i++)
        length += v3_distance(list->knots[i - 1].position, list->knots[i].position);
    return length;
}

static double share_after(const knot_list *list, size_t index, double length) {
    return v3_distance(list->knots[index].position, list->knots[index + 1].position) / length;
}

static void align_outer_handles(knot_list *list, trk_vec3 leaving, trk_vec3 arriving) {
    trk_knot *first = list->knots;
    trk_knot *last = first + list->count - 1;
    first->in = v3_scale(v3_unit(leaving), -v3_length(first->in));
    last->out = v3_scale(v3_unit(arriving), v3_length(last->out));
    first->flags |= TRK_KNOT_OUT;
    last->flags |= TRK_KNOT_IN;
}

/* Errors: INPUT if the ends are at one place. */
static bool lay_straight(knot_list *list, trk_error *error) {
    trk_knot *knots = list->knots;
    size_t last = list->count - 1;
    trk_vec3 chord = v3_sub(knots[last].position, knots->position);
    if (v3_length(chord) == 0)
        return FAIL(error, TRK_ERROR_INPUT, "a straight needs two ends; select part of the loop");
    double length = total_length(list);
    double along = 0;
    double step = share_after(list, 0, length);
    knots->out = v3_scale(chord, step / 3);
    for (size_t i = 1; i < last; i++) {
        along += step;
        step = share_after(list, i, length);
        knots[i].position = v3_add_scaled(knots->position, chord, along);
        knots[i].flags &= ~(uint32_t)BOTH_HANDLES; /* automatic ones follow the line */
    }
    knots[last].in = v3_scale(chord, -step / 3);
    align_outer_handles(list, chord, chord);
    return true;
}

/* At an angle a, it is at centre + cos a * start + sin a * quarter + a * climb. */
typedef struct helix {
    trk_vec3 centre, start, quarter, climb;
    double sweep;
} helix;

static trk_vec3 flattened(trk_vec3 v, trk_vec3 axis) {
    return v3_add_scaled(v, axis, -v3_dot(v, axis));
}

/* From a through b to c. Returns false if they are in line. */
static bool find_helix(trk_vec3 a, trk_vec3 b, trk_vec3 c, helix *found) {
    trk_vec3 to_b = v3_sub(b, a);
    trk_vec3 to_c = v3_sub(c, a);
    trk_vec3 normal = v3_cross(to_b, to_c);
    if (!(v3_length(normal) > IN_LINE * v3_length(to_b) * v3_length(to_c)))
        return false;
    trk_vec3 axis = v3_unit(normal);
    if (fabs(axis.z) > LEVEL_ENOUGH)
        axis = (trk_vec3){0, 0, copysign(1, axis.z)};
    trk_vec3 u = flattened(to_b, axis);
    trk_vec3 v = flattened(to_c, axis);
    trk_vec3 sum =
        v3_add_scaled(v3_scale(v3_cross(v, axis), v3_dot(u, u)), v3_cross(axis, u), v3_dot(v, v));
    found->start = v3_scale(sum, -0.5 / v3_dot(v3_cross(u, v), axis));
    found->centre = v3_sub(a, found->start);
    found->quarter = v3_cross(axis, found->start);
    trk_vec3 end = v3_sub(c, found->centre);
    found->sweep = PI + atan2(-v3_dot(end, found->quarter), -v3_dot(end, found->start));
    found->climb = v3_scale(axis, v3_dot(to_c, axis) / found->sweep);
    return true;
}

static trk_vec3 helix_point(const helix *h, double angle) {
    trk_vec3 round = v3_add_scaled(v3_scale(h->start, cos(angle)), h->quarter, sin(angle));
    return v3_add_scaled(v3_add(h->centre, round), h->climb, angle);
}

/* The handle at `angle` of a span that turns by `turn`. */
static trk_vec3 helix_handle(const helix *h, double angle, double turn) {
    trk_vec3 round = v3_add_scaled(v3_scale(h->start, -sin(angle)), h->quarter, cos(angle));
    return v3_scale(v3_add(round, h->climb), 4.0 / 3 * tan(turn / 4));
}

static bool lay_helix(knot_list *list, const helix *h, trk_error *error) {
    double length = total_length(list);
    for (size_t i = 0; i + 1 < list->count; i++) {
        double parts = ceil(share_after(list, i, length) * h->sweep / MAX_SPAN_ANGLE - IN_LINE);
        if (parts > 1 && !knot_list_insert_between(list, i, 1 / parts, error))
            return false;
    }
    double angle = 0;
    for (size_t i = 0; i + 1 < list->count; i++) {
        trk_knot *knot = &list->knots[i];
        double turn = share_after(list, i, length) * h->sweep;
        if (i > 0) {
            knot->position = helix_point(h, angle);
            knot->flags |= BOTH_HANDLES;
        }
        knot->out = helix_handle(h, angle, turn);
        angle += turn;
        knot[1].in = helix_handle(h, angle, -turn);
    }
    align_outer_handles(list, helix_handle(h, 0, 1), helix_handle(h, angle, 1));
    return true;
}

/* The arc that also passes `middle`. One that lies nearer to level than to upright is a circle in
 * plan, and climbs evenly. Knots are added so that no span turns more than a right angle. */
static bool lay_arc(knot_list *list, trk_vec3 middle, trk_error *error) {
    helix h;
    return find_helix(list->knots->position, middle, list->knots[list->count - 1].position, &h)
               ? lay_helix(list, &h, error)
               : lay_straight(list, error);
}

/* For a list that ends with a repeat of its first knot, which is dropped: the circle through that
 * knot and two further points. */
static bool lay_circle(knot_list *list, const trk_vec3 through[2], trk_error *error) {
    helix h;
    if (!find_helix(list->knots->position, through[0], through[1], &h))
        return FAIL(error, TRK_ERROR_INPUT, "the loop is too thin to make a circle of");
    h.sweep = 2 * PI;
    h.climb = (trk_vec3){0};
    if (!lay_helix(list, &h, error))
        return false;
    list->knots->in = list->knots[--list->count].in;
    list->knots->flags |= BOTH_HANDLES;
    return true;
}

/* ---- Proposals ---- */

void proposal_free(proposal *p) {
    for (size_t i = 0; i < p->count; i++) {
        knot_list_free(&p->stretches[i].knots);
        trk_path_destroy(p->stretches[i].preview);
    }
    free(p->stretches);
    *p = (proposal){0};
}

static bool is_whole_loop(const editor *ed, knot_range range) {
    trk_path_desc path = model_path(&ed->model, range.path);
    return path.closed && range.count == path.knot_count;
}

/* Takes `made`, which is NULL if the library has failed. */
static bool take_replacement(proposal *p, knot_list *list, trk_replacement *made,
                             trk_error *error) {
    bool taken = made && knot_list_resize(list, made->knot_count, error);
    if (taken) {
        memcpy(list->knots, made->knots, list->count * sizeof *list->knots);
        for (size_t i = 0; i < list->count * list->channel_count; i++)
            list->values[i] = made->values[i];
        p->greatest_error = greater(p->greatest_error, made->greatest_error);
        p->ignored_count += made->ignored_count;
    }
    trk_replacement_destroy(made);
    return taken;
}

static bool make_figure(knot_list *list, const editor *ed, knot_range range, proposal_kind kind,
                        trk_error *error) {
    bool loop = is_whole_loop(ed, range);
    if (!knot_list_read(list, ed->model.track, range.path, range.first, range.count + loop, error))
        return false;
    size_t last = (range.first + list->count - 1) % model_path(&ed->model, range.path).knot_count;
    list->knots[0] = editor_pinned_knot(ed, range.path, range.first);
    list->knots[list->count - 1] = editor_pinned_knot(ed, range.path, last);
    if (kind == PROPOSE_STRAIGHT)
        return lay_straight(list, error);

    const trk_mesh *mesh = model_mesh(&ed->model, range.path);
    double start = editor_sample_knot(ed, range.path, range.first).s;
    double length = editor_sample_knot(ed, range.path, last).s - start;
    length += last <= range.first ? model_length(&ed->model, range.path) : 0;
    trk_vec3 through[2] = {trk_mesh_sample(mesh, start + length / (loop ? 3 : 2)).position,
                           trk_mesh_sample(mesh, start + length * 2 / 3).position};
    return loop ? lay_circle(list, through, error) : lay_arc(list, through[0], error);
}

static bool add_stretch(proposal *p, const editor *ed, knot_range range, proposal_kind kind,
                        double metres, trk_error *error) {
    if (!ARRAY_RESERVE(p->stretches, p->capacity, p->count + 1))
        return fail_memory(error);
    const trk_track *track = ed->model.track;
    proposed_stretch *added = &p->stretches[p->count++];
    *added = (proposed_stretch){.replaced = range};
    knot_list *list = &added->knots;
    list->channel_count = trk_track_details(track, range.path).channel_count;
    if (kind == PROPOSE_STRAIGHT || kind == PROPOSE_ARC) {
        if (!make_figure(list, ed, range, kind, error))
            return false;
    } else {
        trk_replacement *made = (kind == PROPOSE_FIT ? trk_track_fit : trk_track_smooth)(
            track, range.path, range.first, range.count, metres, error);
        if (!take_replacement(p, list, made, error))
            return false;
    }
    p->old_knot_count += range.count;
    p->new_knot_count += list->count;
    trk_path_desc desc = model_path(&ed->model, range.path);
    desc.knots = list->knots;
    desc.knot_count = list->count;
    desc.closed = is_whole_loop(ed, range);
    return (added->preview = trk_path_create(&desc, error)) != NULL;
}

bool proposal_make(proposal *p, const editor *ed, proposal_kind kind, double metres,
                   trk_error *error) {
    proposal_free(p);
    knot_range range;
    for (size_t cursor = 0; editor_next_stretch(ed, &cursor, &range);) {
        if (range.count > 1 && model_length(&ed->model, range.path) > 0 &&
            !add_stretch(p, ed, range, kind, metres, error)) {
            proposal_free(p);
            return false;
        }
    }
    return p->count > 0 ||
           FAIL(error, TRK_ERROR_INPUT, "select two or more neighbouring knots first");
}

static knot_splice splice_of(const knot_list *list, size_t from, size_t to, knot_range replaced) {
    return (knot_splice){replaced, list->knots + from, to - from, knot_list_values(list, from)};
}

/* Of a stretch that runs through the start of its loop, the new knot to start the loop with. */
static size_t new_start(const proposed_stretch *stretch, const trk_path_desc *path) {
    const knot_list *list = &stretch->knots;
    if (list->count == stretch->replaced.count)
        return path->knot_count - stretch->replaced.first;
    size_t nearest = list->count - 1;
    for (size_t i = 1; i < list->count; i++)
        if (v3_distance(list->knots[i].position, path->knots->position) <
            v3_distance(list->knots[nearest].position, path->knots->position))
            nearest = i;
    return nearest;
}

static int last_first(const void *a, const void *b) {
    knot_range x = ((const knot_splice *)a)->replaced;
    knot_range y = ((const knot_splice *)b)->replaced;
    return x.path != y.path ? (x.path < y.path) - (x.path > y.path)
                            : (x.first < y.first) - (x.first > y.first);
}

/* Writes at most two for each stretch, from the last knots to the first so that the indices hold.
 */
static size_t list_splices(const proposal *p, const model *m, knot_splice *splices) {
    size_t count = 0;
    for (const proposed_stretch *each = p->stretches; each < p->stretches + p->count; each++) {
        knot_range range = each->replaced;
        trk_path_desc path = model_path(m, range.path);
        size_t end = each->knots.count;
        if (range.first + range.count > path.knot_count) {
            knot_range wrapped = {range.path, 0, range.first + range.count - path.knot_count};
            end = new_start(each, &path);
            splices[count++] = splice_of(&each->knots, end, each->knots.count, wrapped);
            range.count -= wrapped.count;
        }
        splices[count++] = splice_of(&each->knots, 0, end, range);
    }
    qsort(splices, count, sizeof *splices, last_first);
    return count;
}

/* Where the knots of one splice are, once all have been made. */
static void place_new_knots(const knot_splice *splices, size_t count, knot_range *ranges) {
    size_t added = 0;
    size_t removed = 0;
    for (size_t i = count; i-- > 0;) {
        knot_range old = splices[i].replaced;
        if (i + 1 < count && splices[i + 1].replaced.path != old.path)
            added = removed = 0;
        ranges[i] = (knot_range){old.path, old.first + added - removed, splices[i].knot_count};
        added += splices[i].knot_count;
        removed += old.count;
    }
}

/* Splices, and keeps the shape beyond each end that has handles. */
static bool splice_within(editor *ed, const knot_splice *splices, const knot_range *ranges,
                          size_t count, trk_error *error) {
    knots_beside *beside = calloc(2 * count + 1, sizeof *beside);
    if (!beside)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        knot_range old = splices[i].replaced;
        if (ranges[i].count > 0 && splices[i].knots[0].flags & BOTH_HANDLES) {
            beside[2 * i] = editor_note_beside(ed, old.path, old.first, false);
            beside[2 * i + 1] = editor_note_beside(ed, old.path, old.first + old.count - 1, true);
        }
    }
    bool spliced = editor_splice(ed, splices, count, error);
    bool kept = spliced;
    for (size_t i = 0; kept && i < 2 * count; i++) {
        knot_range now = ranges[i / 2];
        kept = editor_keep_beside(ed, now.path, now.first + i % 2 * (now.count - 1), &beside[i],
                                  error);
    }
    if (spliced && !kept)
        editor_cancel_step(ed, NULL);
    free(beside);
    return kept;
}

bool proposal_apply(const proposal *p, editor *ed, trk_error *error) {
    knot_splice *splices = calloc(2 * p->count + 1, sizeof *splices);
    knot_range *ranges = calloc(2 * p->count + 1, sizeof *ranges);
    bool applied = (splices && ranges) || fail_memory(error);
    if (applied) {
        size_t count = list_splices(p, &ed->model, splices);
        place_new_knots(splices, count, ranges);
        applied = splice_within(ed, splices, ranges, count, error);
        if (applied)
            editor_select(ed, ed->path, NO_KNOT);
        for (size_t i = count; applied && i-- > 0;)
            editor_select_range(ed, ranges[i]);
    }
    free(ranges);
    free(splices);
    return applied;
}

bool editor_replace_selection(editor *ed, proposal_kind kind, double metres, trk_error *error) {
    proposal p = {0};
    bool done = proposal_make(&p, ed, kind, metres, error) && proposal_apply(&p, ed, error);
    proposal_free(&p);
    return done;
}
