/* A reshaping bends space, by less as the weight falls. Handles follow the derivative of that map
 * along the track, so a smooth knot stays smooth and a fitted curve does not ripple. */
#include "viewer/edit/reshape.h"

#include <assert.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

/* The length of the chord from a knot to the next, which after the last is the first. */
static double chord_after(const trk_path_desc *path, size_t index) {
    return v3_distance(path->knots[index].position,
                       path->knots[(index + 1) % path->knot_count].position);
}

/* Visits the knots outwards from one end of a selected range, up to the next selected one. */
typedef struct selection_walk {
    const selection *selected;
    trk_path_desc desc;
    size_t path, knot;
    bool forwards;
    double distance;
} selection_walk;

static selection_walk walk_from(const editor *ed, knot_range range, bool forwards) {
    return (selection_walk){.selected = &ed->selected,
                            .desc = model_path(&ed->model, range.path),
                            .path = range.path,
                            .knot = forwards ? range.first + range.count - 1 : range.first,
                            .forwards = forwards};
}

static bool walk_on(selection_walk *w, double limit) {
    size_t count = w->desc.knot_count;
    if (!w->desc.closed && w->knot == (w->forwards ? count - 1 : 0))
        return false;
    size_t next = (w->knot + (w->forwards ? 1 : count - 1)) % count;
    w->distance += chord_after(&w->desc, w->forwards ? w->knot : next);
    w->knot = next;
    return w->distance < limit && !selection_has(w->selected, w->path, next);
}

static bool add_wrapping(selection *set, knot_range range, size_t knot_count) {
    size_t wrapped =
        range.first + range.count > knot_count ? range.first + range.count - knot_count : 0;
    range.count -= wrapped;
    return selection_add(set, range) && selection_add(set, (knot_range){range.path, 0, wrapped});
}

bool editor_reach(const editor *ed, double falloff, selection *reach, trk_error *error) {
    if (!selection_copy(reach, &ed->selected))
        return fail_memory(error);
    for (size_t i = 0; i < 2 * ed->selected.count; i++) {
        selection_walk w = walk_from(ed, ed->selected.ranges[i / 2], i % 2);
        knot_range passed = {.path = w.path};
        for (; walk_on(&w, falloff); passed.count++)
            passed.first = w.forwards && passed.count > 0 ? passed.first : w.knot;
        if (!add_wrapping(reach, passed, w.desc.knot_count))
            return fail_memory(error);
    }
    return true;
}

/* Falls from 1 to 0 with no jump in slope or curvature at either end, so it adds none to a bend. */
static void weigh(grabbed_knot *knot, const selection_walk *w, double falloff) {
    double t = w->distance / falloff;
    double weight = 1 - t * t * t * (10 + t * (6 * t - 15));
    double slope = -30 * t * t * (1 - t) * (1 - t) / falloff;
    /* Where two falloffs meet they blend, as the chance that either of two things happens. */
    knot->slope = knot->slope * (1 - weight) + (w->forwards ? slope : -slope) * (1 - knot->weight);
    knot->weight += weight * (1 - knot->weight);
}

/* `starts` has the place in `held->knots` of each range of the reach. */
static void weigh_all(grab *held, const editor *ed, const size_t *starts, double falloff) {
    for (size_t i = 0; i < 2 * ed->selected.count; i++) {
        selection_walk w = walk_from(ed, ed->selected.ranges[i / 2], i % 2);
        while (walk_on(&w, falloff)) {
            size_t range = selection_find(&held->reach, w.path, w.knot);
            assert(range < held->reach.count);
            weigh(&held->knots[starts[range] + w.knot - held->reach.ranges[range].first], &w,
                  falloff);
        }
    }
}

bool grab_take(grab *held, const editor *ed, double falloff, trk_error *error) {
    grab_release(held);
    if (!editor_reach(ed, falloff, &held->reach, error) ||
        !followers_find(&held->followers, ed, &held->reach, error))
        return false;
    size_t *starts = calloc(held->reach.count + 1, sizeof *starts);
    held->knots = calloc(selection_size(&held->reach) + 1, sizeof *held->knots);
    if (!starts || !held->knots) {
        free(starts);
        grab_release(held);
        return fail_memory(error);
    }
    for (size_t i = 0; i < held->reach.count; i++) {
        knot_range range = held->reach.ranges[i];
        const trk_knot *knots = model_path(&ed->model, range.path).knots;
        starts[i] = held->count;
        for (size_t knot = range.first; knot < range.first + range.count; knot++)
            held->knots[held->count++] = (grabbed_knot){
                .original = knots[knot], .weight = selection_has(&ed->selected, range.path, knot)};
    }
    weigh_all(held, ed, starts, falloff);
    free(starts);
    return true;
}

void grab_release(grab *held) {
    selection_free(&held->reach);
    followers_free(&held->followers);
    free(held->knots);
    *held = (grab){0};
}

static trk_vec3 multiplied(trk_vec3 a, trk_vec3 b) {
    return (trk_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* Rodrigues' formula, for the share `weight` of the angle. */
static trk_vec3 turned(trk_vec3 v, const reshaping *how, double weight) {
    if (how->angle == 0)
        return v;
    double angle = weight * how->angle;
    trk_vec3 across = v3_cross(how->axis, v);
    return v3_add_scaled(v3_add_scaled(v, across, sin(angle)), v3_cross(how->axis, across),
                         1 - cos(angle));
}

static trk_vec3 mapped(trk_vec3 v, const reshaping *how, double weight) {
    return turned(v3_add_scaled(v, multiplied(v, how->scale_gain), weight), how, weight);
}

static double adjusted(double value, adjustment by, double weight) {
    return (value + weight * by.gain * value) + weight * by.offset;
}

static trk_knot reshaped(const grabbed_knot *from, const reshaping *how) {
    trk_knot knot = from->original;
    double weight = from->weight;
    trk_vec3 arm = v3_sub(knot.position, how->pivot);
    trk_vec3 new_arm = mapped(arm, how, weight);
    /* Adding the difference leaves a coordinate that does not change exactly as it was. */
    knot.position = v3_add(knot.position, v3_add_scaled(v3_sub(new_arm, arm), how->shift, weight));

    trk_vec3 per_weight = v3_add(how->shift, turned(multiplied(arm, how->scale_gain), how, weight));
    per_weight = v3_add_scaled(per_weight, v3_cross(how->axis, new_arm), how->angle);
    knot.in =
        v3_add_scaled(mapped(knot.in, how, weight), per_weight, -from->slope * v3_length(knot.in));
    knot.out =
        v3_add_scaled(mapped(knot.out, how, weight), per_weight, from->slope * v3_length(knot.out));
    knot.up = turned(knot.up, how, weight);
    knot.width_left = greater(adjusted(knot.width_left, how->width_left, weight), 0);
    knot.width_right = greater(adjusted(knot.width_right, how->width_right, weight), 0);
    knot.bank = adjusted(knot.bank, how->bank, weight);
    return knot;
}

bool grab_reshape(const grab *held, editor *ed, const reshaping *how, trk_error *error) {
    trk_knot *knots = calloc(held->count + 1, sizeof *knots);
    knot_splice *splices = calloc(held->reach.count + 1, sizeof *splices);
    bool done = (knots && splices) || fail_memory(error);
    for (size_t i = 0; done && i < held->count; i++)
        knots[i] = reshaped(&held->knots[i], how);
    for (size_t i = 0, start = 0; done && i < held->reach.count; i++) {
        knot_range range = held->reach.ranges[i];
        splices[i] = (knot_splice){range, knots + start, range.count, NULL};
        start += range.count;
    }
    done = done && editor_splice(ed, splices, held->reach.count, error) &&
           followers_follow(&held->followers, ed, error);
    free(knots);
    free(splices);
    return done;
}

bool editor_reshape(editor *ed, double falloff, const reshaping *how, trk_error *error) {
    grab held = {0};
    bool done = grab_take(&held, ed, falloff, error) && grab_reshape(&held, ed, how, error);
    grab_release(&held);
    return done;
}

static void include(selection_summary *summary, const trk_knot *knot) {
    trk_knot *least = &summary->least;
    trk_knot *most = &summary->most;
    if (summary->count++ == 0)
        *least = *most = *knot;
    least->position = v3_min(least->position, knot->position);
    most->position = v3_max(most->position, knot->position);
    least->width_left = lesser(least->width_left, knot->width_left);
    most->width_left = greater(most->width_left, knot->width_left);
    least->width_right = lesser(least->width_right, knot->width_right);
    most->width_right = greater(most->width_right, knot->width_right);
    least->bank = lesser(least->bank, knot->bank);
    most->bank = greater(most->bank, knot->bank);
    summary->any_flags |= knot->flags;
}

selection_summary editor_summarise(const editor *ed) {
    selection_summary summary = {0};
    for (size_t i = 0; i < ed->selected.count; i++) {
        knot_range range = ed->selected.ranges[i];
        const trk_knot *knots = model_path(&ed->model, range.path).knots;
        for (size_t knot = range.first; knot < range.first + range.count; knot++)
            include(&summary, &knots[knot]);
    }
    return summary;
}

trk_vec3 summary_centre(const selection_summary *summary) {
    return v3_lerp(summary->least.position, summary->most.position, 0.5);
}
