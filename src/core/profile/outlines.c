/* Draws the outlines of a profile: a built-in one by its function, a custom one from its points. */
#include "core/profile/outlines.h"

#include <assert.h>
#include <string.h>

#include "base/array.h"
#include "base/vec3.h"
#include "core/profile/materials.h"

#define KIND_ROW(kind, name) [kind] = {#name, tm_draw_##name},

static const struct {
    const char *name;
    void (*draw)(struct outlines *outlines, double width);
} kinds[] = {[TRK_PROFILE_CUSTOM] = {"custom", NULL}, BUILT_IN_PROFILES(KIND_ROW)};

const char *trk_profile_name(trk_profile_kind kind) {
    return (size_t)kind < COUNT_OF(kinds) ? kinds[kind].name : NULL;
}

void tm_outlines_add(struct outlines *outlines, const struct outline_point *points, size_t count,
                     bool closed) {
    assert(count >= 2 && count <= TRK_MAX_PROFILE_POINTS - outlines->point_count);
    struct outline_point *first = &outlines->points[outlines->point_count];
    memcpy(first, points, count * sizeof *points);
    first->starts_outline = true;
    first->closed = closed;
    outlines->point_count += (uint32_t)count;
}

void tm_outlines_add_circle(struct outlines *outlines, struct outline_point middle, double radius,
                            double radius_share, int sides) {
    struct outline_point points[TRK_MAX_PROFILE_POINTS];
    for (int i = 0; i < sides; i++) {
        double across = sin(2 * PI * i / sides), up = -cos(2 * PI * i / sides);
        points[i] = middle;
        points[i].smooth = true;
        points[i].across += radius * across;
        points[i].up += radius * up;
        points[i].across_share += radius_share * across;
        points[i].up_share += radius_share * up;
    }
    tm_outlines_add(outlines, points, (size_t)sides, true);
}

uint8_t tm_outlines_part(struct outlines *outlines, const char *name) {
    if (!name)
        return 0;
    uint32_t number = 0;
    while (number < outlines->part_count && strcmp(outlines->parts[number], name) != 0)
        number++;
    if (number == outlines->part_count)
        outlines->parts[outlines->part_count++] = name;
    return (uint8_t)(number + 1);
}

static bool is_driving_surface(const trk_profile_point *from, const trk_profile_point *to) {
    return from->anchor != to->anchor && from->across == 0 && to->across == 0 &&
           (from->up == 0 || from->anchor == TRK_ANCHOR_CENTRE) &&
           (to->up == 0 || to->anchor == TRK_ANCHOR_CENTRE);
}

static bool same_name(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static struct edge custom_edge(struct outlines *outlines, const trk_profile *profile,
                               const trk_outline *outline, size_t index) {
    const trk_edge *given = outline->edges ? &outline->edges[index] : &(trk_edge){0};
    const trk_profile_point *to = &outline->points[(index + 1) % outline->point_count];
    size_t material = given->material ? tm_material_number(profile, given->material)
                      : is_driving_surface(&outline->points[index], to) ? TRK_MATERIAL_ASPHALT
                                                                        : TRK_MATERIAL_CONCRETE;
    return (struct edge){.material = (uint8_t)material,
                         .part = tm_outlines_part(outlines, given->part),
                         .own_u = given->u[0] != 0 || given->u[1] != 0,
                         .starts_u = outline->edges && index > 0 &&
                                     !same_name(given->material, given[-1].material),
                         .u = {given->u[0], given->u[1]}};
}

static void draw_custom(struct outlines *outlines, const trk_profile *profile,
                        const trk_outline *outline) {
    struct outline_point points[TRK_MAX_PROFILE_POINTS];
    for (size_t i = 0; i < outline->point_count; i++) {
        const trk_profile_point *point = &outline->points[i];
        points[i] = (struct outline_point){.anchor = point->anchor,
                                           .smooth = point->smooth,
                                           .across = point->across,
                                           .up = point->up};
        if (outline->closed || i + 1 < outline->point_count)
            points[i].edge = custom_edge(outlines, profile, outline, i);
    }
    tm_outlines_add(outlines, points, outline->point_count, outline->closed);
}

void tm_outlines_draw(struct outlines *outlines, const trk_profile *profile, double width) {
    outlines->point_count = outlines->part_count = 0;
    if (profile->kind != TRK_PROFILE_CUSTOM) {
        kinds[profile->kind].draw(outlines, width);
        return;
    }
    for (size_t i = 0; i < profile->outline_count; i++)
        draw_custom(outlines, profile, &profile->outlines[i]);
}

const char *trk_profile_part(const trk_profile *profile, size_t number) {
    struct outlines outlines;
    tm_outlines_draw(&outlines, profile, 1);
    return number < outlines.part_count ? outlines.parts[number] : NULL;
}
