/* Path i has the ends 2i, its start, and 2i + 1. So `end ^ 1` is a path's other end. */
#include "track/shape/join.h"

#include <trackmesh/read.h>

#include "base/fail.h"
#include "base/sort.h"
#include "geom/lattice.h"
#include "platform/memory.h"
#include "track/shape/knots.h"
#include "track/track.h"

#define MEETING_STEP 1e-3 /* ends meet if they are the same to the millimetre */
#define NO_END SIZE_MAX
#define TAKEN (SIZE_MAX - 1)

typedef struct placed_end {
    trk_vec3 place;
    size_t end;
} placed_end;

static trk_path_desc piece_of(const trk_track *track, size_t end) {
    return trk_path_describe(trk_track_path(track, end / 2));
}

static int compare_places(const void *one, const void *other) {
    const trk_vec3 *a = one, *b = other;
    int order = compare_doubles(&a->x, &b->x);
    order = order ? order : compare_doubles(&a->y, &b->y);
    return order ? order : compare_doubles(&a->z, &b->z);
}

/* For each end, the only other one at its place, or NO_END. */
static size_t *find_partners(const trk_track *track, trk_error *error) {
    const trk_allocator *allocator = &track->host.allocator;
    size_t *partners = tm_allocate(allocator, 2 * track->path_count, sizeof *partners), count = 0;
    placed_end *ends = tm_allocate(allocator, 2 * track->path_count, sizeof *ends);
    if (!partners || !ends) {
        tm_release(allocator, partners);
        tm_release(allocator, ends);
        fail_memory(error);
        return NULL;
    }
    for (size_t end = 0; end < 2 * track->path_count; end++) {
        trk_path_desc piece = piece_of(track, end);
        partners[end] = NO_END;
        if (!piece.closed && piece.knot_count > 1)
            ends[count++] = (placed_end){
                on_lattice(piece.knots[end % 2 * (piece.knot_count - 1)].position, MEETING_STEP),
                end};
    }
    qsort(ends, count, sizeof *ends, compare_places);
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && compare_places(&ends[first], &ends[next]) == 0)
            next++;
        if (next - first == 2 && ends[first].end / 2 != ends[first + 1].end / 2) {
            partners[ends[first].end] = ends[first + 1].end;
            partners[ends[first + 1].end] = ends[first].end;
        }
    }
    tm_release(allocator, ends);
    return partners;
}

/* What the path of `end` would lose in a join with that of `partner`, or NULL. */
static const char *loss_of(const trk_track *track, size_t end, size_t partner, bool one_profile) {
    trk_path_details details = trk_track_details(track, end / 2);
    trk_path_desc piece = piece_of(track, end), other = piece_of(track, partner);
    if (details.channel_count > 0 || details.prop_count > 0 || details.user_keys)
        return "channels, props or keys of your own";
    if (piece.curve != other.curve || piece.heights != other.heights)
        return "curve";
    for (size_t i = 0; i < piece.knot_count; i++)
        if (piece.knots[i].absent_parts)
            return "absent parts";
    bool shares_profile =
        details.profile.kind != TRK_PROFILE_CUSTOM && details.profile.material_count == 0 &&
        details.profile.kind == trk_track_details(track, partner / 2).profile.kind;
    return one_profile || shares_profile ? NULL : "profile";
}

bool tm_has_pieces(const trk_track *track, bool *found, trk_error *error) {
    *found = false;
    if (track->path_count < 2)
        return true;
    size_t *partners = find_partners(track, error);
    if (!partners)
        return false;
    bool loses = false;
    for (size_t end = 0; end < 2 * track->path_count; end++) {
        *found |= partners[end] != NO_END;
        loses |= partners[end] != NO_END && loss_of(track, end, partners[end], false);
    }
    *found &= !loses;
    tm_release(&track->host.allocator, partners);
    return true;
}

/* The knot at a joint is the earlier piece's, with the later one's span going out. */
static void take_span_out(trk_knot *joint, const trk_knot *later) {
    joint->out = later->out;
    joint->flags = (joint->flags & ~(uint32_t)TRK_KNOT_OUT) | (later->flags & TRK_KNOT_OUT);
    copy_span_details(joint, later);
}

/* Returns the new count. */
static size_t append_piece(trk_knot *knots, size_t count, const trk_path_desc *piece,
                           bool backwards) {
    for (size_t i = 0; i < piece->knot_count; i++) {
        trk_knot knot =
            backwards ? turned_round(piece->knots[piece->knot_count - 1 - i]) : piece->knots[i];
        if (backwards && i + 1 < piece->knot_count)
            copy_span_details(&knot, &piece->knots[piece->knot_count - 2 - i]);
        if (i == 0 && count > 0)
            take_span_out(&knots[count - 1], &knot);
        else
            knots[count++] = knot;
    }
    return count;
}

/* Adds the chain that holds path `index`, in that path's direction, and marks its ends TAKEN. */
static bool add_chain(trk_track *to, const trk_track *from, size_t *partners, size_t index,
                      trk_knot *knots, trk_error *error) {
    size_t entry = 2 * index, count = 0;
    bool is_loop = false;
    while (!is_loop && partners[entry] != NO_END) {
        entry = partners[entry] ^ 1;
        is_loop = entry == 2 * index;
    }
    while (entry != NO_END && partners[entry] != TAKEN) {
        trk_path_desc piece = piece_of(from, entry);
        count = append_piece(knots, count, &piece, entry % 2);
        size_t next = partners[entry ^ 1];
        partners[entry] = partners[entry ^ 1] = TAKEN;
        entry = next;
    }
    if (is_loop) {
        take_span_out(&knots[--count], knots);
        knots[0] = knots[count];
    }
    trk_path_desc desc = piece_of(from, 2 * index);
    trk_path_details details = trk_track_details(from, index);
    desc.knots = knots;
    desc.knot_count = count;
    desc.closed |= is_loop;
    return trk_track_insert_path(to, to->path_count, &desc, &details, error);
}

static bool check_losses(const trk_track *track, const size_t *partners,
                         const trk_shape_desc *wanted, trk_error *error) {
    bool one_profile = wanted->read && wanted->read->profile;
    for (size_t end = 0; end < 2 * track->path_count; end++) {
        const char *loss =
            partners[end] == NO_END ? NULL : loss_of(track, end, partners[end], one_profile);
        if (loss)
            return FAIL(error, TRK_ERROR_INPUT,
                        "path %zu would lose its %s in a join with path %zu", end / 2, loss,
                        partners[end] / 2);
    }
    return true;
}

trk_track *tm_join_pieces(const trk_track *track, const trk_shape_desc *wanted, trk_error *error) {
    const trk_allocator *allocator = &track->host.allocator;
    size_t total = 0, *partners = find_partners(track, error);
    for (size_t i = 0; i < track->path_count; i++)
        total += piece_of(track, 2 * i).knot_count;
    trk_knot *knots = tm_allocate(allocator, total, sizeof *knots);
    trk_track *joined = NULL;
    if (partners && (knots || fail_memory(error)) && check_losses(track, partners, wanted, error))
        joined = tm_track_create_like(track, error);
    for (size_t i = 0; joined && i < track->path_count; i++) {
        if (partners[2 * i] != TAKEN && !add_chain(joined, track, partners, i, knots, error)) {
            trk_track_destroy(joined);
            joined = NULL;
        }
    }
    tm_release(allocator, knots);
    tm_release(allocator, partners);
    return joined;
}
