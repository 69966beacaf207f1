#include "io/write/props.h"

#include "base/fail.h"
#include "platform/memory.h"

static bool visit_row(const writing *to, size_t path, const trk_prop_row *row, size_t *total,
                      row_visitor *visit, void *context) {
    size_t count = trk_meshed_place_props(to->meshed, path, row, NULL, 0);
    if (*total + count > TRK_MAX_PROPS)
        return FAIL(to->error, TRK_ERROR_LIMIT,
                    "the track is over the limit of %d props; give them a wider spacing",
                    TRK_MAX_PROPS);
    trk_prop *props = tm_allocate(to->allocator, count, sizeof *props);
    if (!props)
        return fail_memory(to->error);
    trk_meshed_place_props(to->meshed, path, row, props, count);
    if (to->ground)
        trk_props_settle(to->ground, row, props, count);
    bool done = count == 0 || visit(context, &(placed_row){row, props, count, *total});
    *total += count;
    tm_release(to->allocator, props);
    return done;
}

bool tm_visit_prop_rows(const writing *to, size_t path, size_t *total, row_visitor *visit,
                        void *context) {
    trk_path_details details = trk_track_details(to->track, path);
    for (size_t i = 0; i < details.prop_count && !writing_has_stopped(to); i++)
        if (!visit_row(to, path, &details.props[i], total, visit, context))
            return false;
    return true;
}
