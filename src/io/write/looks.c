#include "io/write/looks.h"

#include "base/fail.h"
#include "track/text.h"

#define CYCLE_WIDTHS 1.2 /* from one dash of the centre line to the next, as in the viewer */

/* The length nearest to `wanted` that goes a whole number of times round a loop. */
static double fitted(const writing *to, size_t path, double wanted) {
    double length = trk_mesh_describe(writing_mesh(to, path)).length;
    bool closed = trk_path_describe(trk_track_path(to->track, path)).closed;
    return closed && length > 0 ? length / greater(round(length / wanted), 1) : wanted;
}

double tm_v_unit(const writing *to, size_t path) {
    return to->desc->tile > 0 ? fitted(to, path, to->desc->tile) : 1;
}

double tm_cycle_length(const writing *to, size_t path) {
    double width = trk_mesh_describe(writing_mesh(to, path)).typical_width;
    return to->desc->tile > 0 || !(width > 0) ? tm_v_unit(to, path)
                                              : fitted(to, path, CYCLE_WIDTHS * width);
}

static bool are_alike(const look *a, const look *b) {
    const trk_material *x = a->material, *y = b->material;
    return a->painted_kerbs == b->painted_kerbs && x->pattern == y->pattern &&
           x->metal == y->metal && x->colour[0] == y->colour[0] && x->colour[1] == y->colour[1] &&
           x->colour[2] == y->colour[2] && strcmp(x->name, y->name) == 0 &&
           strcmp(x->texture ? x->texture : "", y->texture ? y->texture : "") == 0;
}

static bool is_taken(const look_list *looks, const char *name) {
    for (size_t i = 0; i < looks->count; i++) {
        const char *a = looks->items[i].name, *b = name;
        while (*a && *b && to_lower(made_plain(*a)) == to_lower(made_plain(*b))) {
            a++;
            b++;
        }
        if (!*a && !*b)
            return true;
    }
    return false;
}

/* A number makes the name one of a kind, unless a user has chosen that very name. */
static char *free_name(const look_list *looks, const char *wanted, const trk_allocator *allocator) {
    char *name = tm_text_copy_with(allocator, wanted);
    size_t number = 1;
    for (size_t i = 0; i < looks->count; i++)
        number += strcmp(looks->items[i].material->name, wanted) == 0;
    for (number += number == 1; name && is_taken(looks, name); number++) {
        byte_list text = {.allocator = allocator};
        tm_bytes_print(&text, "%s_%zu", wanted, number);
        tm_release(allocator, name);
        name = text.failed ? NULL : tm_text_copy_with(allocator, text.items);
        tm_bytes_free(&text);
    }
    return name;
}

static bool find_look(look_list *looks, const writing *to, look wanted, size_t *index) {
    for (*index = 0; *index < looks->count; ++*index)
        if (are_alike(&looks->items[*index], &wanted))
            return true;
    if (looks->count == MAX_LOOKS)
        return FAIL(to->error, TRK_ERROR_LIMIT, "the track is over the limit of %d materials",
                    MAX_LOOKS);
    if (!RESERVE(to->allocator, looks->items, looks->capacity, looks->count + 1))
        return fail_memory(to->error);
    wanted.picture.allocator = to->allocator;
    wanted.name = free_name(looks, wanted.material->name, to->allocator);
    if (!wanted.name)
        return fail_memory(to->error);
    look *added = &looks->items[looks->count++];
    *added = wanted;
    if (added->material->texture)
        return tm_look_load(added, to->desc->textures_from, to->error);
    return added->material->pattern == TRK_PATTERN_PLAIN || tm_look_paint(added, to->error);
}

bool tm_looks_find(look_list *looks, const writing *to, size_t path, uint8_t material,
                   size_t *index) {
    trk_profile profile = trk_track_details(to->track, path).profile;
    look wanted = {.material = trk_profile_material(&profile, material),
                   .repeats_per_v = tm_v_unit(to, path) / tm_cycle_length(to, path)};
    wanted.painted_kerbs = profile.kind == TRK_PROFILE_RIBBON && has_edge_lines(wanted.material);
    return find_look(looks, to, wanted, index);
}

bool tm_looks_find_plain(look_list *looks, const writing *to, const trk_material *material,
                         size_t *index) {
    return find_look(looks, to, (look){material, .repeats_per_v = 1}, index);
}

void tm_looks_free(look_list *looks, const trk_allocator *allocator) {
    for (size_t i = 0; i < looks->count; i++) {
        tm_release(allocator, looks->items[i].name);
        tm_bytes_free(&looks->items[i].picture);
    }
    tm_release(allocator, looks->items);
}
