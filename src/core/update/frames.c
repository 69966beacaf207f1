/* Gives spans their axes and rolls.
 *
 * At some joints the side vector is known: it is pinned, or level. They cut a path into stretches.
 * A stretch is level throughout, or else its frame is transported from one end, and whatever twist
 * is left over at the other is spread along it. */
#include "core/update/frames.h"

#include "core/span/transport.h"

/* Sines of the slope. */
#define NEAR_VERTICAL 0.984807753 /* 80°: a stretch that gets here is transported... */
#define STEEP 0.866025404         /* 60°: ...from a knot below this, so that it sets out gently */
#define CLIMBING 0.642787610      /* 40°: a corner between two such slopes can pass the vertical */

#define SAFE_SLOPE 5.6 /* the tangent of a little less than 80° */

enum { SLOPE_SAMPLES = 32 };

static const trk_vec3 world_up = {0, 0, 1};

/* Where two live spans meet. One of them is NO_SPAN at an open end. */
struct joint {
    size_t before, after;
};

struct framer {
    const trk_path *path;
    struct span_store *store;
    struct frame_history *history;
    size_t first_pin, last_pin; /* every joint from the one knot to the other is transported */
    double sense;               /* -1 while the track is upside down */
};

static struct span span_at(const struct framer *framer, size_t index) {
    struct span span;
    tm_store_load_span(framer->store, index, &span);
    return span;
}

static trk_vec3 tangent_at(const struct framer *framer, size_t index, double t) {
    struct span span = span_at(framer, index);
    return tm_span_tangent(&span, t);
}

static double length_of(const struct framer *framer, size_t index) {
    return store_values(framer->store, VALUE_LENGTH)[index];
}

static struct joint joint_after(const struct framer *framer, size_t span) {
    return (struct joint){span, store_live_span(framer->store, span, true)};
}

static struct joint joint_before(const struct framer *framer, size_t span) {
    return (struct joint){store_live_span(framer->store, span, false), span};
}

/* Returns NULL if the joint is not pinned. */
static const trk_vec3 *pin_at(const struct framer *framer, struct joint joint) {
    const trk_path *path = framer->path;
    if (!path->pin_count)
        return NULL;
    if (joint.after != NO_SPAN && path->knots[joint.after].flags & TRK_KNOT_UP)
        return &path->knots[joint.after].up;
    if (joint.before == NO_SPAN)
        return NULL;
    const trk_knot *knot = &path->knots[path_next_knot(path, joint.before)];
    return knot->flags & TRK_KNOT_UP ? &knot->up : NULL;
}

static void tangents_at(const struct framer *framer, struct joint joint, trk_vec3 *in,
                        trk_vec3 *out) {
    bool starts = joint.before == NO_SPAN, ends = joint.after == NO_SPAN;
    *in = tangent_at(framer, starts ? joint.after : joint.before, !starts);
    *out = ends ? *in : tangent_at(framer, joint.after, 0);
}

static bool is_between_pins(const struct framer *framer, size_t span) {
    return span >= framer->first_pin && span < framer->last_pin;
}

static bool may_be_steep(const struct framer *framer, size_t span) {
    return span == NO_SPAN || framer->store->flags[span] & SPAN_STEEP;
}

/* Whether the direction passes near the vertical on the straight way from a to b. */
static bool passes_vertical(trk_vec3 a, trk_vec3 b) {
    trk_vec3 change = {b.x - a.x, b.y - a.y, 0};
    double share = clamp(-v3_dot(a, change) / v3_dot(change, change), 0, 1);
    trk_vec3 nearest = v3_lerp(a, b, share);
    return fabs(nearest.z) > NEAR_VERTICAL * v3_length(nearest);
}

/* Whether a joint takes its side from the spans round it. */
static bool is_free(const struct framer *framer, struct joint joint) {
    trk_frame frame = framer->path->frame;
    if (frame == TRK_FRAME_FIXED || pin_at(framer, joint))
        return false;
    if (frame == TRK_FRAME_TRANSPORT || is_between_pins(framer, joint.after))
        return true;
    if (!may_be_steep(framer, joint.before) || !may_be_steep(framer, joint.after))
        return false;
    trk_vec3 in, out;
    tangents_at(framer, joint, &in, &out);
    double slope = lesser(fabs(in.z), fabs(out.z));
    return slope > STEEP || (slope > CLIMBING && passes_vertical(in, out));
}

/* Whether the whole hull of the velocity leans away from the vertical, in the way that the span
 * goes. That settles most steep spans at once. */
static bool leans_one_way(const struct span *span) {
    trk_vec3 hodograph[3], way = span_velocity(span, 0.5);
    span_hodograph(span, hodograph);
    way = v3_unit((trk_vec3){way.x, way.y, 0});
    bool leans = true;
    for (int i = 0; i < 3; i++)
        leans &= fabs(hodograph[i].z) < SAFE_SLOPE * v3_dot(hodograph[i], way);
    return leans;
}

static bool is_near_vertical(const struct framer *framer, size_t index) {
    if (!may_be_steep(framer, index))
        return false;
    const struct span span = span_at(framer, index);
    if (leans_one_way(&span))
        return false;
    for (int i = 0; i < SLOPE_SAMPLES; i++)
        if (passes_vertical(span_velocity(&span, (double)i / SLOPE_SAMPLES),
                            span_velocity(&span, (i + 1.0) / SLOPE_SAMPLES)))
            return true;
    return false;
}

/* The side, the right way up, of one of the two spans at a joint that is not free. */
static trk_vec3 known_side(const struct framer *framer, struct joint joint, bool leaving) {
    trk_vec3 in, out;
    tangents_at(framer, joint, &in, &out);
    trk_vec3 own = leaving ? out : in, flatter = fabs(in.z) < fabs(out.z) ? in : out;
    const trk_vec3 *pin = pin_at(framer, joint);
    if (pin)
        return tm_frame_from_axis(v3_unit(*pin), own).side;
    if (fabs(own.z) <= STEEP)
        return tm_frame_from_axis(world_up, own).side;
    return tm_carry_side(tm_frame_from_axis(world_up, flatter).side, flatter, own);
}

struct transported_spans {
    struct joint start, end;
    size_t count; /* live spans */
    double length;
    bool transported;
};

/* A stretch ends at `stop` in any case. */
static struct transported_spans stretch_from(const struct framer *framer, struct joint start,
                                             size_t stop) {
    struct transported_spans stretch = {.start = start, .end = start};
    stretch.transported = framer->path->frame == TRK_FRAME_TRANSPORT || pin_at(framer, start);
    bool automatic = framer->path->frame == TRK_FRAME_AUTO;
    do {
        size_t span = stretch.end.after;
        if (!stretch.transported && automatic) {
            trk_vec3 in = {0}, out = {0};
            if (stretch.count)
                tangents_at(framer, stretch.end, &in, &out);
            stretch.transported = is_near_vertical(framer, span) || passes_vertical(in, out);
        }
        stretch.count++;
        stretch.length += length_of(framer, span);
        stretch.end = joint_after(framer, stretch.end.after);
    } while (stretch.end.after != NO_SPAN && stretch.end.after != stop &&
             is_free(framer, stretch.end));
    stretch.transported |= pin_at(framer, stretch.end) != NULL;
    return stretch;
}

/* Adds `start` to the roll of a stretch, and `spread` more from its start to its end. */
static void add_roll(const struct framer *framer, const struct transported_spans *stretch,
                     double start, double spread) {
    const struct span_store *store = framer->store;
    size_t index = stretch->start.after;
    for (size_t i = 0; i < stretch->count; i++) {
        double change = spread * length_of(framer, index) / stretch->length;
        store->frames[FRAME_ROLL * store->capacity + index] += start;
        store->frames[FRAME_ROLL_CHANGE * store->capacity + index] += change;
        start += change;
        index = store_live_span(framer->store, index, true);
    }
}

static struct transport transport(const struct framer *framer,
                                  const struct transported_spans *stretch, trk_vec3 side) {
    size_t index = stretch->start.after;
    struct transport transport = {tangent_at(framer, index, 0), side, 0};
    for (size_t i = 0; i < stretch->count; i++) {
        struct span span = span_at(framer, index);
        tm_transport_span(&transport, &span);
        tm_store_set_frame(framer->store, index, span.axis, span.roll);
        index = store_live_span(framer->store, index, true);
    }
    return transport;
}

/* With `upright`, a level end is the right way up whatever that takes. */
static void transport_stretch(struct framer *framer, const struct transported_spans *stretch,
                              bool upright) {
    trk_frame frame = framer->path->frame;
    trk_vec3 side = known_side(framer, stretch->start, true);
    struct transport end = transport(
        framer, stretch, v3_scale(side, pin_at(framer, stretch->start) ? 1 : framer->sense));
    if (stretch->end.after == NO_SPAN && is_free(framer, stretch->end))
        return;

    double leftover = tm_transport_leftover(&end, known_side(framer, stretch->end, false));
    bool free_start = stretch->start.before == NO_SPAN && is_free(framer, stretch->start);
    bool flips = frame == TRK_FRAME_AUTO && !free_start && !pin_at(framer, stretch->end) &&
                 fabs(leftover) > PI / 2;
    framer->history->has_half_twist |= flips && upright;
    framer->sense = flips && !upright ? -1 : 1;
    if (framer->sense < 0)
        leftover -= copysign(PI, leftover);
    add_roll(framer, stretch, free_start ? leftover : 0, free_start ? 0 : leftover);
}

static void level_stretch(const struct framer *framer, const struct transported_spans *stretch) {
    size_t index = stretch->start.after;
    for (size_t i = 0; i < stretch->count && framer->sense < 0; i++) {
        tm_store_set_frame(framer->store, index, (trk_vec3){0, 0, -1}, span_at(framer, index).bank);
        index = store_live_span(framer->store, index, true);
    }
}

/* Spans that cannot be steep are level, and have nothing to be done unless the track is upside
 * down. This goes to the last of a run of them. */
static struct joint past_level_spans(const struct framer *framer, struct joint joint, size_t stop) {
    const struct span_store *store = framer->store;
    if (framer->path->frame != TRK_FRAME_AUTO || framer->path->pin_count || framer->sense < 0)
        return joint;
    size_t end = stop > joint.after && stop != NO_SPAN ? stop : store->count;
    size_t last = store_find(store, joint.after, end, SPAN_STEEP);
    while (last > joint.after && !store->steps[last - 1])
        last--;
    return last > joint.after ? joint_before(framer, last - 1) : joint;
}

/* Frames the spans from `start` up to `stop`: all the way round a loop, if that is where it starts.
 * A loop's last transported stretch then has to end the right way up. */
static void frame_spans(struct framer *framer, struct joint start, size_t stop) {
    size_t last_transported = NO_SPAN;
    struct joint joint = start;
    while (start.after == stop && framer->path->frame == TRK_FRAME_AUTO) {
        joint = past_level_spans(framer, joint, stop);
        struct transported_spans stretch = stretch_from(framer, joint, stop);
        last_transported = stretch.transported ? joint.after : last_transported;
        joint = stretch.end;
        if (joint.after == stop && last_transported == NO_SPAN && framer->sense > 0)
            return; /* it is level all round */
        if (joint.after == stop)
            break;
    }
    joint = start;
    do {
        joint = past_level_spans(framer, joint, stop);
        struct transported_spans stretch = stretch_from(framer, joint, stop);
        if (stretch.transported)
            transport_stretch(framer, &stretch, joint.after == last_transported);
        else
            level_stretch(framer, &stretch);
        framer->history->has_own_frames |= stretch.transported;
        joint = stretch.end;
    } while (joint.after != NO_SPAN && joint.after != stop);
}

/* A loop is framed from its first pin, else its first level joint, else its first joint. */
static struct joint loop_start(const struct framer *framer, struct joint first) {
    for (int pinned = framer->path->pin_count > 0; pinned >= 0; pinned--) {
        struct joint joint = first;
        do {
            if (pinned ? pin_at(framer, joint) != NULL : !is_free(framer, joint))
                return joint;
            joint = joint_after(framer, joint.after);
        } while (joint.after != first.after);
    }
    return first;
}

static void find_pins(struct framer *framer, size_t first, size_t end) {
    const trk_path *path = framer->path;
    if (!path->pin_count || path->frame != TRK_FRAME_AUTO)
        return;
    for (size_t i = first; i <= end && i < path->knot_count; i++) {
        if (path->knots[i].flags & TRK_KNOT_UP) {
            framer->first_pin = framer->first_pin < i ? framer->first_pin : i;
            framer->last_pin = i;
        }
    }
    if (path->closed && path->pin_count > 1) {
        framer->first_pin = 0;
        framer->last_pin = path->knot_count;
    }
}

/* Whether a level span beside a range is upside down. */
static double sense_beside(const struct framer *framer, struct joint joint, size_t span) {
    return span == NO_SPAN || pin_at(framer, joint) || span_at(framer, span).axis.z > 0 ? 1 : -1;
}

bool tm_frame_spans(const trk_path *path, struct span_store *store, size_t first, size_t end,
                    bool whole, struct frame_history *history) {
    struct framer framer = {path, store, history, .first_pin = NO_SPAN, .sense = 1};
    find_pins(&framer, first, end);
    while (first < end && !store->steps[first])
        first++;
    while (first < end && !store->steps[end - 1])
        end--;
    if (first == end)
        return whole;
    struct joint start = joint_before(&framer, first), finish = joint_after(&framer, end - 1);
    if (whole) {
        if (path->closed)
            start = loop_start(&framer, start);
        frame_spans(&framer, start, path->closed ? start.after : NO_SPAN);
        return true;
    }

    bool automatic = path->frame == TRK_FRAME_AUTO;
    if (start.before != NO_SPAN && is_free(&framer, start))
        return false;
    if (finish.after != NO_SPAN && (is_free(&framer, finish) || finish.after == first))
        return false;
    if (automatic && path->closed && !path->pin_count &&
        (start.before > first || finish.after < end) && history->has_own_frames)
        return false; /* which way up a loop starts is settled at its seam */
    framer.sense = automatic ? sense_beside(&framer, start, start.before) : 1;
    frame_spans(&framer, start, finish.after);
    return !automatic || finish.after == NO_SPAN ||
           framer.sense == sense_beside(&framer, finish, finish.after);
}
