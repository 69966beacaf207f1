#include "viewer/edit/followers.h"

#include "base/array.h"
#include "base/fail.h"
#include "geom/box.h"

/* In typical widths of the road that is followed. */
static const double SIDE_REACH = 0.01, HEIGHT_REACH = 0.3;

enum {
    SPAN_REACH = 6, /* a knot reshapes so many spans each way, on the smooth curve */
    MAX_CHAIN = 3   /* of roads that follow one another; each moves far less than the last */
};

typedef struct end_search {
    follower_list *list;
    const editor *ed;
    const selection *moved;
    knot_range host; /* knots that move */
} end_search;

static trk_vec3 place_of(const editor *ed, const attached_end *own) {
    trk_sample at = trk_mesh_sample_span(model_mesh(&ed->model, own->host), own->span, own->t);
    return v3_add_scaled(at.position, at.side, own->d);
}

static bool is_reshaped(const trk_path_desc *path, knot_range moved, size_t span) {
    size_t from_first = span + SPAN_REACH + (path->closed ? path->knot_count : 0) - moved.first;
    return (path->closed ? from_first % path->knot_count : from_first) <
           moved.count + 2 * (size_t)SPAN_REACH;
}

/* Whether a place is at an end of the host that is selected without the knot beside it. */
static bool is_at_dragged_end(const end_search *s, const trk_path_desc *host, trk_vec3 place,
                              double width) {
    for (size_t end = 0; end < 2 && !host->closed; end++) {
        size_t knot = end ? host->knot_count - 1 : 0;
        if (v3_distance(host->knots[knot].position, place) < width &&
            selection_has(&s->ed->selected, s->host.path, knot) &&
            !selection_has(&s->ed->selected, s->host.path, end ? knot - 1 : 1))
            return true;
    }
    return false;
}

/* Returns false if memory runs out. */
static bool try_end(const end_search *s, size_t path, size_t knot) {
    follower_list *list = s->list;
    const model *m = &s->ed->model;
    const trk_mesh *mesh = model_mesh(m, s->host.path);
    trk_path_desc host = model_path(m, s->host.path);
    trk_vec3 position = model_path(m, path).knots[knot].position;
    double width = trk_mesh_describe(mesh).typical_width, height;
    trk_location at = trk_mesh_locate_3d(mesh, position, &height);
    if (!(at.margin >= -SIDE_REACH * width && fabs(height) <= HEIGHT_REACH * width) ||
        selection_has(s->moved, path, knot) || selection_has(&list->ends, path, knot))
        return true;
    trk_sample on = trk_mesh_sample(mesh, at.s);
    if (!is_reshaped(&host, s->host, on.span) || is_at_dragged_end(s, &host, position, width))
        return true;
    attached_end found = {path, knot, s->host.path, on.span, on.t, at.d, {0, 0, 0}};
    found.offset = v3_sub(position, place_of(s->ed, &found));
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = found;
    return selection_add(&list->ends, (knot_range){path, knot, 1});
}

static bool search_host(const end_search *s) {
    const model *m = &s->ed->model;
    trk_mesh_info info = trk_mesh_describe(model_mesh(m, s->host.path));
    box3 reach = box_grown((box3){info.min, info.max}, 0, HEIGHT_REACH * info.typical_width);
    size_t count =
        info.chunk_count ? trk_meshed_search(m->meshed, reach.min, reach.max, NULL, 0) : 0;
    uint32_t *ids = calloc(count + 1, sizeof *ids);
    bool done = ids != NULL;
    if (done)
        trk_meshed_search(m->meshed, reach.min, reach.max, ids, count);
    for (size_t i = 0; done && i < count; i++) {
        trk_meshed_path other;
        if (!trk_meshed_find(m->meshed, ids[i], &other) || other.index == s->host.path)
            continue;
        trk_path_desc path = model_path(m, other.index);
        done = path.closed ||
               (try_end(s, other.index, 0) && try_end(s, other.index, path.knot_count - 1));
    }
    free(ids);
    return done;
}

bool followers_find(follower_list *list, const editor *ed, const selection *moved,
                    trk_error *error) {
    followers_free(list);
    if (!trk_track_get_settings(ed->model.track).junctions)
        return true;
    bool done = true;
    for (size_t i = 0; done && i < moved->count; i++)
        done = search_host(&(end_search){list, ed, moved, moved->ranges[i]});
    for (size_t link = 1, i = 0; link < MAX_CHAIN; link++)
        for (size_t end = list->count; done && i < end; i++)
            done = search_host(
                &(end_search){list, ed, moved, {list->items[i].path, list->items[i].knot, 1}});
    return done || fail_memory(error);
}

void followers_free(follower_list *list) {
    free(list->items);
    selection_free(&list->ends);
    *list = (follower_list){0};
}

bool followers_follow(const follower_list *list, editor *ed, trk_error *error) {
    for (const attached_end *own = list->items; own < list->items + list->count; own++) {
        trk_knot knot = model_path(&ed->model, own->path).knots[own->knot];
        trk_vec3 place = v3_add(place_of(ed, own), own->offset);
        /* The last bits of a place that has not moved must not count as an edit. */
        if (!(v3_distance(place, knot.position) > 1e-12 * (1 + v3_length(place))))
            continue;
        knot.position = place;
        if (!editor_splice(ed, &(knot_splice){{own->path, own->knot, 1}, &knot, 1, NULL}, 1, error))
            return false;
    }
    return true;
}
