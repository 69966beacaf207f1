/* Describing a mesh's profile, and looking for its twin. */
#include "render/detail/profiles.h"

#include <assert.h>
#include <trackmesh/emit.h>
#include <trackmesh/sweep.h>

#include "base/array.h"
#include "render/colouring.h"

/* Only the latest are searched, so that a file with a profile for each road opens in linear time.
 */
enum { SEARCHED_PROFILES = 64 };

static void find_outermost(const trk_mesh *mesh, uint16_t hairline[HAIRLINE_INDICES]) {
    static const double anchor_shares[] = {[TRK_ANCHOR_LEFT] = 0.5, [TRK_ANCHOR_RIGHT] = -0.5};
    trk_mesh_info info = trk_mesh_describe(mesh);
    const trk_column *columns = trk_mesh_columns(mesh);
    double leftmost = -INFINITY;
    double rightmost = INFINITY;
    hairline[0] = 0;
    hairline[1] = 1;
    for (uint16_t i = 0; columns && i < info.column_count; i++) {
        const trk_column *column = &columns[i];
        double across = column->across +
                        (anchor_shares[column->anchor] + column->across_share) * info.typical_width;
        if (across > leftmost) {
            leftmost = across;
            hairline[0] = i;
        }
        if (across < rightmost) {
            rightmost = across;
            hairline[1] = i;
        }
    }
    hairline[2] = (uint16_t)(hairline[0] + info.column_count);
    hairline[3] = (uint16_t)(hairline[1] + info.column_count);
}

/* The coarsest level of any chunk is one step, from its first section to its last. */
static void describe_step(drawn_profile *drawn, const trk_mesh *mesh, uint16_t *indices) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    trk_chunk chunk;
    trk_mesh_chunk(mesh, info.first_chunk, &chunk);
    size_t count = trk_mesh_emit_indices(mesh, info.first_chunk, chunk.section_count, indices);
    drawn->column_count = info.column_count;
    drawn->step_index_count = (uint32_t)count - chunk.cap_index_count;
    assert(drawn->column_count <= MAX_COLUMNS && drawn->step_index_count <= MAX_STEP_INDICES);
    for (size_t i = 0; i < drawn->step_index_count; i++)
        drawn->step[i] = (uint16_t)(indices[i] % info.column_count +
                                    (indices[i] < info.column_count ? 0 : info.column_count));
    find_outermost(mesh, drawn->hairline);
}

static bool names_materials(const trk_profile *profile) {
    for (size_t i = 0; profile->kind == TRK_PROFILE_CUSTOM && i < profile->outline_count; i++)
        if (profile->outlines[i].edges)
            return true;
    return profile->kind != TRK_PROFILE_CUSTOM;
}

/* Whether the strip from this column faces up, and spans from one anchor to another. */
static bool is_driven_on(const trk_column *column) {
    return column->starts_strip && column->anchor != column[1].anchor &&
           column->normal[1] + column->normal_per_left[1] + column->normal_per_right[1] > 0;
}

/* A ribbon has no columns, and is all asphalt, which is material 0. */
static void describe_columns(drawn_profile *drawn, const trk_column *columns,
                             const trk_profile *profile) {
    drawn->road_u[1] = 1;
    if (!columns)
        return;
    drawn->is_solid = true;
    drawn->main_material = columns[0].material;
    value_range road = EMPTY_RANGE;
    for (size_t i = 0; i < drawn->column_count; i++) {
        drawn->materials[i] = columns[i].material;
        drawn->cap_materials[i] = columns[i].cap_material;
        drawn->is_solid = drawn->is_solid && columns[i].closed;
        if (is_driven_on(&columns[i])) {
            drawn->main_material = columns[i].material;
            road = range_union(road, (value_range){columns[i].u, columns[i].u});
            road = range_union(road, (value_range){columns[i + 1].u, columns[i + 1].u});
        }
    }
    /* Where no material is named, u runs once round the whole outline, and the road has only a part
     * of it. */
    if (!names_materials(profile) && road.low < road.high) {
        drawn->road_u[0] = (float)road.low;
        drawn->road_u[1] = (float)road.high;
    }
}

/* Returns 1 + the file's number, or 0 if memory runs out. */
static size_t find_texture(profile_set *set, const char *file) {
    for (size_t i = 0; i < set->texture_count; i++)
        if (strcmp(set->textures[i], file) == 0)
            return i + 1;
    if (!ARRAY_RESERVE(set->textures, set->texture_capacity, set->texture_count + 1))
        return 0;
    set->textures[set->texture_count] = strdup(file);
    return set->textures[set->texture_count] ? ++set->texture_count : 0;
}

static bool describe_styles(drawn_profile *drawn, profile_set *set, const trk_profile *profile) {
    for (const trk_material *material;
         (material = trk_profile_material(profile, drawn->style_count)); drawn->style_count++) {
        size_t texture = material->texture ? find_texture(set, material->texture) : 0;
        if (material->texture && !texture)
            return false;
        const double *rgb = material->colour;
        drawn->styles[drawn->style_count] =
            (material_style){{(float)rgb[0], (float)rgb[1], (float)rgb[2]},
                             material->pattern | (material->metal ? STYLE_METAL : 0U) |
                                 (strcmp(material->name, "grass") == 0 ? STYLE_GRASS : 0U) |
                                 (uint32_t)texture << STYLE_TEXTURE_SHIFT};
    }
    drawn->styles[drawn->main_material].flags |=
        STYLE_IS_MAIN | (profile->kind == TRK_PROFILE_RIBBON ? STYLE_PAINTED_KERBS : 0);
    return true;
}

static bool are_twins(const drawn_profile *a, const drawn_profile *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

bool profile_set_find(profile_set *set, const trk_mesh *mesh, const trk_profile *profile,
                      uint16_t *indices, uint32_t *number) {
    if (!ARRAY_RESERVE(set->profiles, set->capacity, set->count + 1))
        return false;
    drawn_profile *drawn = memset(&set->profiles[set->count], 0, sizeof *drawn);
    describe_step(drawn, mesh, indices);
    describe_columns(drawn, trk_mesh_columns(mesh), profile);
    if (!describe_styles(drawn, set, profile))
        return false;
    for (size_t back = 1; back <= set->count && back <= SEARCHED_PROFILES; back++) {
        if (are_twins(drawn, drawn - back)) {
            *number = (uint32_t)(set->count - back);
            return true;
        }
    }
    *number = (uint32_t)set->count++;
    return true;
}

void profile_set_free(profile_set *set) {
    for (size_t i = 0; i < set->texture_count; i++)
        free(set->textures[i]);
    free(set->textures);
    free(set->profiles);
    *set = (profile_set){0};
}
