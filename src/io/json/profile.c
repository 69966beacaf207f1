#include "io/json/profile.h"

#include <stdlib.h>

#include "base/fail.h"
#include "io/json/file_names.h"
#include "platform/file.h"
#include "track/text.h"

const char *const tm_anchor_names[] = {"centre", "left", "right", NULL};
const char *const tm_pattern_names[] = {"plain", "road", "stripes", "joints", "edges", NULL};
const char *const tm_heights_names[] = {"spline", "monotone", NULL};

#define DEFAULT_GREY 0.6

typedef struct material_list {
    trk_material items[TRK_MAX_MATERIALS];
    char *textures[TRK_MAX_MATERIALS]; /* the names that the items point to */
} material_list;

bool tm_json_check_keys(const json_value *object, const char *const *known, trk_error *error) {
    if (!json_is(object, KIND_OBJECT))
        return FAIL(error, TRK_ERROR_INPUT, "it must be an object, in { }");
    const char *key = tm_json_unknown_key(object, known);
    return !key || FAIL(error, TRK_ERROR_INPUT, "unknown key \"%s\"", tm_excerpt(key).text);
}

bool tm_json_anchor(const json_value *object, trk_anchor *anchor, trk_error *error) {
    static const char *const spellings[] = {"centre", "left", "right", "center", NULL};
    int index = (int)*anchor;
    if (!tm_json_choice(object, "anchor", spellings, &index, error))
        return false;
    *anchor = index > TRK_ANCHOR_RIGHT ? TRK_ANCHOR_CENTRE : (trk_anchor)index;
    return true;
}

bool tm_json_text(const json_value *object, const char *key, const char **text, trk_error *error) {
    const json_value *value = tm_json_get(object, key);
    if (value && !json_is(value, KIND_TEXT))
        return FAIL(error, TRK_ERROR_INPUT, "\"%s\" must be a text", key);
    *text = value ? json_as_text(value) : *text;
    return true;
}

bool tm_json_is_numbers(const json_value *list, size_t least, size_t most) {
    size_t size = json_length(list);
    for (size_t i = 0; i < size; i++)
        if (!json_is(json_item(list, i), KIND_NUMBER))
            return false;
    return size >= least && size <= most;
}

/* ---- Outlines -------------------------------------------------------------------------------- */

static bool read_point(const json_value *object, trk_profile_point *point, trk_error *error) {
    static const char *const keys[] = {"anchor",   "across", "up", "smooth",
                                       "material", "part",   "u",  NULL};
    const json_value *u = tm_json_get(object, "u");
    *point = (trk_profile_point){0};
    return tm_json_check_keys(object, keys, error) &&
           tm_json_anchor(object, &point->anchor, error) &&
           tm_json_number(object, "across", &point->across, error) &&
           tm_json_number(object, "up", &point->up, error) &&
           tm_json_flag(object, "smooth", &point->smooth, error) &&
           (!u || json_is(u, KIND_NUMBER) || tm_json_is_numbers(u, 2, 2) ||
            FAIL(error, TRK_ERROR_INPUT, "\"u\" must be a number or [start, end]"));
}

static bool read_names(const json_value *object, trk_edge *edge, trk_error *error) {
    return tm_json_text(object, "material", &edge->material, error) &&
           tm_json_text(object, "part", &edge->part, error);
}

/* `to` is NULL at the last point of an open outline. */
static bool read_edge(const json_value *from, const json_value *to, trk_edge *edge,
                      trk_error *error) {
    const json_value *u = tm_json_get(from, "u"), *next_u = tm_json_get(to, "u");
    if (!to &&
        (tm_json_get(from, "material") || tm_json_get(from, "part") || json_is(u, KIND_LIST)))
        return FAIL(error, TRK_ERROR_INPUT,
                    "no edge starts at the last point of an open outline; name the material or "
                    "part at the point before");
    if (json_is(u, KIND_LIST)) {
        edge->u[0] = json_as_number(json_item(u, 0));
        edge->u[1] = json_as_number(json_item(u, 1));
    } else if (u && next_u) {
        edge->u[0] = json_as_number(u);
        edge->u[1] = json_as_number(json_is(next_u, KIND_LIST) ? json_item(next_u, 0) : next_u);
    }
    return read_names(from, edge, error);
}

static bool read_outline(const json_value *object, profile_draft *draft, trk_error *error) {
    static const char *const keys[] = {"points", "closed", "material", "part", NULL};
    const json_value *list = json_member(object, "points");
    trk_profile_point *points = draft->points + draft->point_count;
    trk_edge *edges = draft->edges + draft->point_count, usual = {0};
    trk_outline outline = {.points = points, .point_count = json_length(list)};
    if (!tm_json_check_keys(object, keys, error) ||
        !tm_json_flag(object, "closed", &outline.closed, error) ||
        !read_names(object, &usual, error))
        return false;
    if (outline.point_count > TRK_MAX_PROFILE_POINTS - draft->point_count ||
        draft->profile.outline_count == TRK_MAX_PROFILE_POINTS)
        return FAIL(error, TRK_ERROR_LIMIT, "a profile may have at most %d points",
                    TRK_MAX_PROFILE_POINTS);
    for (size_t i = 0; i < outline.point_count; i++) {
        const json_value *point = json_item(list, i);
        const json_value *next =
            json_item(list, outline.closed ? (i + 1) % outline.point_count : i + 1);
        edges[i] = usual;
        if (!read_point(point, &points[i], error) || !read_edge(point, next, &edges[i], error))
            return FAIL_AT(error, "points[%zu]", i);
        if (edges[i].material || edges[i].part || edges[i].u[0] != 0 || edges[i].u[1] != 0)
            outline.edges = edges;
    }
    draft->point_count += outline.point_count;
    draft->outlines[draft->profile.outline_count++] = outline;
    return true;
}

trk_profile_kind tm_profile_kind_named(const char *name) {
    for (int kind = 0; trk_profile_name((trk_profile_kind)kind); kind++)
        if (strcasecmp(trk_profile_name((trk_profile_kind)kind), name) == 0)
            return (trk_profile_kind)kind;
    return TRK_PROFILE_CUSTOM;
}

/* Such as "ribbon, road or tube". */
static excerpt list_built_in_names(void) {
    excerpt list = {{0}};
    const char *last = trk_profile_name(TRK_PROFILE_RIBBON), *name;
    for (int kind = 1; (name = trk_profile_name((trk_profile_kind)kind)); kind++)
        if (kind != TRK_PROFILE_CUSTOM) {
            size_t length = strlen(list.text);
            snprintf(list.text + length, sizeof list.text - length, "%s%s", length ? ", " : "",
                     last);
            last = name;
        }
    snprintf(list.text + strlen(list.text), sizeof list.text - strlen(list.text), " or %s", last);
    return list;
}

static bool read_shape(const json_value *object, profile_draft *draft, trk_error *error) {
    const json_value *list = json_member(object, "outlines");
    const char *base = NULL;
    if (!tm_json_text(object, "base", &base, error))
        return false;
    draft->profile.kind = base ? tm_profile_kind_named(base) : TRK_PROFILE_CUSTOM;
    if (base && (list || draft->profile.kind == TRK_PROFILE_CUSTOM))
        return FAIL(error, TRK_ERROR_INPUT,
                    "\"base\" must be %s, and stands in place of \"outlines\"",
                    list_built_in_names().text);
    for (size_t i = 0; i < json_length(list); i++)
        if (!read_outline(json_item(list, i), draft, error))
            return FAIL_AT(error, "outlines[%zu]", i);
    return true;
}

/* ---- Materials ------------------------------------------------------------------------------- */

static bool read_colour(const json_value *value, double colour[3], trk_error *error) {
    const char *text = json_is(value, KIND_TEXT) ? json_as_text(value) : "";
    const char *hex = *text == '#' ? text + 1 : "";
    size_t digits = strspn(hex, "0123456789abcdefABCDEF");
    bool is_hex = (digits == 3 || digits == 6) && !hex[digits];
    if (value && !is_hex && !tm_json_is_numbers(value, 3, 3))
        return FAIL(error, TRK_ERROR_INPUT,
                    "\"colour\" must be \"#rrggbb\", or [r, g, b] from 0 to 1");
    unsigned long bits = is_hex ? strtoul(hex, NULL, 16) : 0, full = digits == 3 ? 0xf : 0xff;
    for (size_t i = 3; value && i-- > 0; bits /= full + 1)
        colour[i] =
            is_hex ? (double)(bits & full) / (double)full : json_as_number(json_item(value, i));
    return true;
}

/* One that replaces a built-in material starts as that one is. */
static trk_material starting_material(trk_profile_kind kind, const char *name) {
    const trk_material *built_in;
    for (size_t i = 0; (built_in = trk_profile_material(&(trk_profile){.kind = kind}, i)); i++)
        if (strcmp(built_in->name, name) == 0)
            return *built_in;
    return (trk_material){name, .colour = {DEFAULT_GREY, DEFAULT_GREY, DEFAULT_GREY}};
}

static bool read_material(const json_value *object, const source *input, key_reader *keys,
                          trk_material *material, char **texture, trk_error *error) {
    int pattern = (int)material->pattern;
    const char *name = NULL;
    file_name resolved;
    if (!(keys ? tm_read_user_keys(keys, object, OBJECT_MATERIAL, &material->user_keys, error)
               : tm_json_check_keys(object, tm_known_keys(OBJECT_MATERIAL), error)) ||
        !read_colour(tm_json_get(object, "color"), material->colour, error) ||
        !read_colour(tm_json_get(object, "colour"), material->colour, error) ||
        !tm_json_choice(object, "pattern", tm_pattern_names, &pattern, error) ||
        !tm_json_flag(object, "metal", &material->metal, error) ||
        !tm_json_text(object, "texture", &name, error) ||
        (name && !tm_file_name_resolve(holder_of(input), name, &resolved, error)))
        return false;
    material->pattern = (trk_pattern)pattern;
    material->texture = *texture = name ? tm_text_copy_with(input->allocator, resolved.text) : NULL;
    material->texture_is_outside =
        *texture && tm_file_is_outside(*texture, regular_holder_of(input));
    return !name || *texture || fail_memory(error);
}

static bool read_materials(const json_value *object, const source *input, key_reader *keys,
                           material_list *list, trk_profile *profile, trk_error *error) {
    size_t *count = &profile->material_count;
    if (object && !json_is(object, KIND_OBJECT))
        return FAIL(error, TRK_ERROR_INPUT, "\"materials\" must be an object, in { }");
    if (json_key_count(object) > TRK_MAX_MATERIALS)
        return FAIL(error, TRK_ERROR_LIMIT, "a profile may have at most %d materials",
                    TRK_MAX_MATERIALS);
    for (const json_value *at = json_next_member(object, NULL); at;
         at = json_next_member(object, at), ++*count) {
        const char *name = at->key;
        list->items[*count] = starting_material(profile->kind, name);
        if (!read_material(at, input, keys, &list->items[*count], &list->textures[*count], error))
            return FAIL_AT(error, "materials: \"%s\"", tm_excerpt(name).text);
    }
    return true;
}

/* ---- Whole profiles -------------------------------------------------------------------------- */

trk_profile *tm_profile_from_json(const json_value *object, const source *input, key_reader *keys,
                                  trk_error *error) {
    material_list materials = {0};
    profile_draft draft = {.profile = {.outlines = draft.outlines, .materials = materials.items}};
    bool done = tm_json_check_format(object, "trackmesh-profile", error) &&
                read_shape(object, &draft, error) &&
                read_materials(tm_json_get(object, "materials"), input, keys, &materials,
                               &draft.profile, error);
    trk_profile *profile = done ? tm_profile_clone(&draft.profile, input->allocator, error) : NULL;
    for (size_t i = 0; i < TRK_MAX_MATERIALS; i++)
        tm_release(input->allocator, materials.textures[i]);
    return profile;
}

trk_profile *tm_profile_from_source(source *input, trk_error *error) {
    json_reader reader = {.input = input, .error = error};
    const json_value *root = tm_json_next(&reader);
    trk_profile *profile = root ? tm_profile_from_json(root, input, NULL, error) : NULL;
    tm_json_free(&reader);
    return profile;
}

trk_profile *tm_profile_read(const char *name_or_file, const trk_allocator *allocator,
                             trk_error *error) {
    trk_profile_kind kind = tm_profile_kind_named(name_or_file);
    if (kind != TRK_PROFILE_CUSTOM)
        return tm_profile_clone(&(trk_profile){.kind = kind}, allocator, error);
    if (strcmp(name_or_file, "-") != 0 && !file_exists(name_or_file)) {
        set_error(error, TRK_ERROR_INPUT, "the profile \"%s\" is not %s, nor a file",
                  tm_excerpt(name_or_file).text, list_built_in_names().text);
        return NULL;
    }
    locale_t locale = tm_locale_enter();
    source input = source_of_file(name_or_file);
    input.allocator = allocator;
    trk_profile *profile =
        tm_source_start(&input, name_or_file, error) ? tm_profile_from_source(&input, error) : NULL;
    if (!profile)
        tm_add_place(error, "%s", input.name);
    tm_source_close(&input);
    tm_locale_leave(locale);
    return profile;
}

trk_profile *trk_profile_read(const char *name_or_file, trk_error *error) {
    return tm_profile_read(name_or_file, NULL, error);
}

void trk_profile_destroy(trk_profile *profile) {
    tm_release(NULL, profile);
}
