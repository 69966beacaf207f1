/* Keeps a path's knots valid, and tells its meshes of each splice. */
#include "core/path/path.h"

#include <assert.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

enum { ALL_KNOT_FLAGS = TRK_KNOT_IN | TRK_KNOT_OUT | TRK_KNOT_UP | TRK_KNOT_RAISED };

enum { KNOTS_AT_ONCE = 8 };

typedef double pair __attribute__((vector_size(16)));
typedef int64_t pair_bits __attribute__((vector_size(16)));

static pair sizes(double a, double b) {
    return (pair)((pair_bits)(pair){a, b} & INT64_MAX);
}

/* Passes nearly all good knots with one sum, which a NaN spoils, as a splice may bring millions. It
 * passes none with an up vector. `flags` gains theirs. */
static inline bool are_plainly_valid(const trk_knot *knots, size_t count, uint32_t *flags) {
    pair sum = {0};
    pair_bits width_signs = {0};
    uint32_t given = 0;
    for (const trk_knot *knot = knots; knot < knots + count; knot++) {
        pair widths = {knot->width_left, knot->width_right};
        sum += sizes(knot->position.x, knot->position.y) + sizes(knot->position.z, knot->bank) +
               widths;
        width_signs |= (pair_bits)widths;
        given |= knot->flags;
    }
    for (const trk_knot *knot = knots; given && knot < knots + count; knot++)
        sum += sizes(knot->in.x, knot->in.y) + sizes(knot->in.z, knot->out.x) +
               sizes(knot->out.y, knot->out.z);
    *flags |= given;
    return given <= (TRK_KNOT_IN | TRK_KNOT_OUT) && sum[0] + sum[1] <= TRK_MAX_COORDINATE &&
           (width_signs[0] | width_signs[1]) >= 0;
}

static bool check_knot(const trk_knot *knot, size_t index, trk_error *error) {
    const struct {
        const char *name;
        bool given;
        trk_vec3 values;
    } parts[] = {
        {"position", true, knot->position},
        {"in handle", knot->flags & TRK_KNOT_IN, knot->in},
        {"out handle", knot->flags & TRK_KNOT_OUT, knot->out},
        {"up vector", knot->flags & TRK_KNOT_UP, knot->up},
        {"width", true, {knot->width_left, knot->width_right, 0}},
        {"bank", true, {knot->bank, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        trk_vec3 v = parts[i].values;
        if (!parts[i].given)
            continue;
        if (!isfinite(v.x) || !isfinite(v.y) || !isfinite(v.z))
            return FAIL(error, TRK_ERROR_INPUT, "knot %zu: its %s is not finite", index,
                        parts[i].name);
        if (greater(fabs(v.x), greater(fabs(v.y), fabs(v.z))) > TRK_MAX_COORDINATE)
            return FAIL(error, TRK_ERROR_LIMIT, "knot %zu: its %s is past the limit of %g", index,
                        parts[i].name, TRK_MAX_COORDINATE);
    }
    if (knot->width_left < 0 || knot->width_right < 0)
        return FAIL(error, TRK_ERROR_INPUT, "knot %zu: its width is negative", index);
    if (knot->flags & TRK_KNOT_UP && v3_length(knot->up) == 0)
        return FAIL(error, TRK_ERROR_INPUT, "knot %zu: its up vector is zero", index);
    if (knot->flags & ~(uint32_t)ALL_KNOT_FLAGS)
        return FAIL(error, TRK_ERROR_INPUT, "knot %zu: it has unknown flags", index);
    return true;
}

/* `flags` becomes all that any of the knots has. */
static bool check_knots(const trk_knot *knots, size_t count, size_t first_number, uint32_t *flags,
                        trk_error *error) {
    *flags = 0;
    for (size_t i = 0; i < count;) {
        if (count - i >= KNOTS_AT_ONCE && are_plainly_valid(knots + i, KNOTS_AT_ONCE, flags)) {
            i += KNOTS_AT_ONCE;
            continue;
        }
        for (size_t end = i + KNOTS_AT_ONCE; i < end && i < count; i++)
            if (!are_plainly_valid(&knots[i], 1, flags) &&
                !check_knot(&knots[i], first_number + i, error))
                return false;
    }
    return true;
}

bool trk_knots_check(const trk_knot *knots, size_t count, size_t first_number, trk_error *error) {
    uint32_t flags;
    return check_knots(knots, count, first_number, &flags, error);
}

static size_t count_pins(const trk_knot *knots, size_t count) {
    size_t pins = 0;
    for (size_t i = 0; i < count; i++)
        pins += (knots[i].flags & TRK_KNOT_UP) != 0;
    return pins;
}

bool trk_path_splice(trk_path *path, size_t first, size_t remove_count, const trk_knot *knots,
                     size_t knot_count, trk_error *error) {
    if (first > path->knot_count || remove_count > path->knot_count - first)
        return FAIL(error, TRK_ERROR_INPUT, "cannot replace %zu knots from %zu: the path has %zu",
                    remove_count, first, path->knot_count);
    if (knot_count && !knots)
        return FAIL(error, TRK_ERROR_INPUT, "the knots are missing");
    size_t kept = path->knot_count - remove_count;
    if (knot_count > TRK_MAX_KNOTS - kept)
        return FAIL(error, TRK_ERROR_LIMIT, "a path has at most %d knots", TRK_MAX_KNOTS);
    if (!remove_count && !knot_count)
        return true;

    uint32_t flags;
    if (!check_knots(knots, knot_count, first, &flags, error))
        return false;
    if (!RESERVE(&path->host.allocator, path->knots, path->knot_capacity, kept + knot_count))
        return fail_memory(error);

    trk_knot *place = path->knots + first;
    if (path->pin_count)
        path->pin_count -= count_pins(place, remove_count);
    if (flags & TRK_KNOT_UP)
        path->pin_count += count_pins(knots, knot_count);
    path->may_have_handles =
        (kept && path->may_have_handles) || flags & (TRK_KNOT_IN | TRK_KNOT_OUT);
    if (knot_count != remove_count)
        memmove(place + knot_count, place + remove_count, (kept - first) * sizeof *place);
    if (knot_count)
        memcpy(place, knots, knot_count * sizeof *place);
    path->knot_count = kept + knot_count;

    for (struct edits *edits = path->followers; edits; edits = edits->next)
        tm_edits_add(edits, first, remove_count, knot_count);
    return true;
}

bool tm_path_take_knots(trk_path *path, trk_knot **knots, size_t count, trk_error *error) {
    assert(!path->knots && !path->followers && count <= TRK_MAX_KNOTS);
    uint32_t flags;
    if (!check_knots(*knots, count, 0, &flags, error))
        return false;
    if (!(path->knots = tm_resize(&path->host.allocator, *knots, count, count, sizeof **knots)))
        return fail_memory(error);
    *knots = NULL;
    path->knot_count = path->knot_capacity = count;
    path->pin_count = flags & TRK_KNOT_UP ? count_pins(path->knots, count) : 0;
    path->may_have_handles = flags & (TRK_KNOT_IN | TRK_KNOT_OUT);
    return true;
}

trk_path *trk_path_create(const trk_path_desc *desc, trk_error *error) {
    if ((unsigned)desc->curve > TRK_CURVE_SMOOTH || (unsigned)desc->frame > TRK_FRAME_TRANSPORT ||
        (unsigned)desc->heights > TRK_HEIGHTS_MONOTONE) {
        set_error(error, TRK_ERROR_INPUT, "the kind of curve, frame or heights is unknown");
        return NULL;
    }
    trk_host host;
    if (!tm_host_copy(&host, desc->host, error))
        return NULL;
    trk_path *path = tm_allocate(&host.allocator, 1, sizeof *path);
    if (!path) {
        fail_memory(error);
        return NULL;
    }
    *path = (trk_path){.closed = desc->closed,
                       .curve = desc->curve,
                       .frame = desc->frame,
                       .heights = desc->heights,
                       .host = host};
    if (!trk_path_splice(path, 0, 0, desc->knots, desc->knot_count, error)) {
        trk_path_destroy(path);
        return NULL;
    }
    return path;
}

void trk_path_destroy(trk_path *path) {
    if (!path)
        return;
    for (struct edits *edits = path->followers; edits; edits = edits->next) {
        edits->path = NULL;
        edits->count = 0;
    }
    trk_allocator allocator = path->host.allocator;
    tm_release(&allocator, path->knots);
    tm_release(&allocator, path);
}

trk_path_desc trk_path_describe(const trk_path *path) {
    bool has_host = path->host.allocator.allocate || path->host.tasks.run;
    return (trk_path_desc){.knots = path->knots,
                           .knot_count = path->knot_count,
                           .closed = path->closed,
                           .curve = path->curve,
                           .frame = path->frame,
                           .host = has_host ? &path->host : NULL,
                           .heights = path->heights};
}

void tm_path_follow(trk_path *path, struct edits *edits) {
    edits->path = path;
    edits->next = path->followers;
    path->followers = edits;
    tm_edits_add(edits, 0, 0, path->knot_count);
}

void tm_path_unfollow(struct edits *edits) {
    if (!edits->path)
        return;
    struct edits **link = &edits->path->followers;
    while (*link != edits)
        link = &(*link)->next;
    *link = edits->next;
}
