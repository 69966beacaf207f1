#include "track/surface/faces.h"

#include <string.h>

#include "base/vec3.h"

/* As shares of the typical width. */
#define NOMINAL_OVERHANG 0.1 /* only the order of the columns matters out there */
#define MAX_CROWN 0.05

static const trk_column ribbon[] = {
    {.anchor = TRK_ANCHOR_LEFT, .starts_strip = true, .starts_outline = true},
    {.anchor = TRK_ANCHOR_RIGHT, .u = 1}};

static uint32_t part_bit(const trk_column *column) {
    return column->part ? 1U << (column->part - 1) : 0;
}

uint32_t tm_parts_of(const trk_mesh *mesh) {
    const trk_column *columns = trk_mesh_columns(mesh);
    uint32_t parts = 0;
    for (uint32_t i = columns ? trk_mesh_describe(mesh).column_count : 0; i-- > 0;)
        parts |= part_bit(&columns[i]);
    return parts;
}

static bool can_be_deck(const trk_column *column, double width) {
    if (column->part || column->outer_left_share > 0 || column->outer_right_share > 0)
        return false;
    double crown = column->anchor == TRK_ANCHOR_CENTRE ? MAX_CROWN * width : 0;
    return column->material == TRK_MATERIAL_ASPHALT ||
           (column->up_share == 0 && column->across_share == 0 && fabsf(column->up) <= crown);
}

/* Positive if the face looks up, and at most 1. */
static double upwardness(const cross_section *section, const face *strip) {
    double across = section->across[strip->left] - section->across[strip->right];
    return across /
           greater(hypot(across, section->up[strip->left] - section->up[strip->right]), 1e-300);
}

static face_kind kind_of(const cross_section *section, const face *strip, double width) {
    double facing = upwardness(section, strip);
    if (facing > 0.7 && can_be_deck(&section->columns[strip->left], width) &&
        can_be_deck(&section->columns[strip->right], width))
        return FACE_DECK;
    bool below = greater(section->up[strip->left], section->up[strip->right]) < 0;
    return facing < -0.7 && below ? FACE_UNDERSIDE : FACE_OTHER;
}

/* Of columns that are equally far out, the verge ends at the one nearest to the deck's level. */
static void find_edges(cross_section *section, int side) {
    double sign = side ? -1 : 1, deck = -INFINITY;
    for (uint32_t i = 0; i < section->strip_count; i++) {
        uint8_t column = side ? section->strips[i].right : section->strips[i].left;
        if (section->strips[i].kind == FACE_DECK && sign * section->across[column] > deck) {
            deck = sign * section->across[column];
            section->deck_edge[side] = column;
            section->has_deck = true;
        }
    }
    uint8_t verge = section->deck_edge[side];
    for (uint32_t i = 0; i < section->column_count; i++) {
        double past = sign * (section->across[i] - section->across[verge]);
        if (past > 0 || (past == 0 && verge != section->deck_edge[side] &&
                         fabs(section->up[i]) < fabs(section->up[verge])))
            verge = (uint8_t)i;
    }
    section->verge_edge[side] = verge;
}

static uint32_t outline_end(const face *faces, uint32_t count, uint32_t first) {
    uint32_t end = first + 1;
    while (end < count && faces[end].outline == faces[first].outline)
        end++;
    return end;
}

static uint32_t part_of(const cross_section *section, uint32_t strip) {
    return part_bit(&section->columns[section->strips[strip].left]);
}

static uint32_t run_end(const cross_section *section, uint32_t first, uint32_t limit) {
    uint32_t end = first + 1;
    while (end < limit && part_of(section, end) == part_of(section, first))
        end++;
    return end;
}

/* Moves a run that a closed outline starts within to the outline's end. */
static void join_runs(cross_section *section, uint32_t first, uint32_t end) {
    face *strips = section->strips, moved[MAX_FACES];
    uint32_t count = run_end(section, first, end) - first;
    if (!section->columns[strips[first].left].closed || !part_of(section, first) ||
        part_of(section, first) != part_of(section, end - 1))
        return;
    memcpy(moved, strips + first, count * sizeof *strips);
    memmove(strips + first, strips + first + count, (end - first - count) * sizeof *strips);
    memcpy(strips + end - count, moved, count * sizeof *strips);
}

void tm_cross_section_read(cross_section *section, const trk_mesh *mesh) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    const trk_column *columns = trk_mesh_columns(mesh);
    double width = info.typical_width;
    *section = (cross_section){.columns = columns ? columns : ribbon,
                               .column_count = info.column_count,
                               .parts = tm_parts_of(mesh)};
    uint8_t outline = 0;
    for (uint32_t i = 0; i < info.column_count; i++) {
        const trk_column *column = &section->columns[i];
        double anchor = (column->anchor == TRK_ANCHOR_LEFT) - (column->anchor == TRK_ANCHOR_RIGHT);
        double overhang = NOMINAL_OVERHANG * (column->outer_left_share - column->outer_right_share);
        section->across[i] =
            (anchor / 2 + column->across_share + overhang) * width + column->across;
        section->up[i] = column->up + column->up_share * width;
        outline += column->starts_outline;
        if (column->starts_strip)
            section->strips[section->strip_count++] = (face){.left = (uint8_t)i,
                                                             .right = (uint8_t)(i + 1),
                                                             .material = column->material,
                                                             .outline = outline};
    }
    for (uint32_t i = 0; i < section->strip_count; i++)
        section->strips[i].kind = kind_of(section, &section->strips[i], width);
    for (uint32_t first = 0, end; first < section->strip_count; first = end) {
        end = outline_end(section->strips, section->strip_count, first);
        join_runs(section, first, end);
    }
    find_edges(section, 0);
    find_edges(section, 1);
}

/* How far below a column the next of these faces that looks down is, or 0. */
static double depth_under(const cross_section *section, const face *faces, uint32_t count,
                          uint8_t column) {
    double across = section->across[column], depth = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t left = faces[i].left, right = faces[i].right;
        double from = section->across[left], to = section->across[right];
        if (!(from < to && from <= across && across <= to))
            continue;
        double share = (across - from) / (to - from);
        double below = section->up[column] - section->up[left] -
                       share * (section->up[right] - section->up[left]);
        depth = below >= 0 ? lesser(depth, below) : depth;
    }
    return isfinite(depth) ? depth : 0;
}

static bool is_gone(const cross_section *section, uint32_t first, uint32_t end, uint32_t absent) {
    while (first < end && part_of(section, first) & absent)
        first++;
    return first == end;
}

/* The faces of the outline that has the strips from `first` to `end`. */
static uint32_t list_outline(const cross_section *section, uint32_t first, uint32_t end,
                             uint32_t absent, face *faces) {
    const trk_column *column = &section->columns[section->strips[first].left];
    uint32_t count = 0;
    if (is_gone(section, first, end, absent))
        return 0;
    for (uint32_t i = first; i < end; i++) {
        face next = section->strips[i];
        if (part_of(section, i) & absent) {
            uint32_t start = i;
            i = run_end(section, start, end) - 1;
            if (!column->closed &&
                (is_gone(section, first, start, absent) || is_gone(section, i, end, absent)))
                continue;
            next = (face){next.left,    section->strips[i].right, column->cap_material,
                          next.outline, .is_chord = true,         FACE_OTHER};
        }
        faces[count++] = next;
    }
    for (uint32_t i = 0; i < count; i++)
        if (faces[i].kind == FACE_OTHER && upwardness(section, &faces[i]) > 0) {
            faces[i].depth[0] = depth_under(section, faces, count, faces[i].left);
            faces[i].depth[1] = depth_under(section, faces, count, faces[i].right);
        }
    return count;
}

uint32_t tm_faces_list(const cross_section *section, uint32_t absent, face *faces) {
    uint32_t count = 0;
    for (uint32_t first = 0, end; first < section->strip_count; first = end) {
        end = outline_end(section->strips, section->strip_count, first);
        count += list_outline(section, first, end, absent, faces + count);
    }
    return count;
}

static cap cap_of(const face *faces, uint32_t count, bool closed) {
    cap made = {.count = count, .material = faces[0].material};
    for (uint32_t i = 0; i < count; i++) {
        made.columns[i] = faces[i].left;
        if (faces[i].material != made.material)
            made.material = TRK_MATERIAL_CONCRETE;
    }
    if (!closed)
        made.columns[made.count++] = faces[count - 1].right;
    return made;
}

uint32_t tm_caps_list(const cross_section *section, uint32_t absent, const uint32_t *beyond,
                      cap *caps) {
    uint32_t count = 0;
    for (uint32_t first = 0, end; first < section->strip_count; first = end) {
        end = outline_end(section->strips, section->strip_count, first);
        bool closed = section->columns[section->strips[first].left].closed;
        if (closed && (!beyond || is_gone(section, first, end, *beyond))) {
            face faces[MAX_FACES];
            uint32_t face_count = list_outline(section, first, end, absent, faces);
            if (face_count > 2)
                caps[count++] = cap_of(faces, face_count, true);
            continue;
        }
        for (uint32_t i = first, stop; beyond && i < end; i = stop) {
            stop = run_end(section, i, end);
            if (stop - i > 1 && part_of(section, i) & *beyond & ~absent)
                caps[count++] = cap_of(section->strips + i, stop - i, false);
        }
    }
    return count;
}
