#include "track/surface/cross_section.h"

#include <string.h>

#include "core/mesh/edges.h"

#define MAX_CROWN 0.05 /* as a share of the typical width */
#define LEAST_DECK_COSINE 0.7

static const trk_column ribbon[] = {
    {.anchor = TRK_ANCHOR_LEFT, .normal = {0, 1}, .starts_strip = true, .starts_outline = true},
    {.anchor = TRK_ANCHOR_RIGHT, .normal = {0, 1}, .u = 1}};

static uint32_t part_bit(const trk_column *column) {
    return column->part ? 1U << (column->part - 1) : 0;
}

static uint32_t part_of(const cross_section *section, uint32_t index) {
    return part_bit(&section->columns[section->faces.items[index].left]);
}

static uint32_t outline_end(const face_list *faces, uint32_t first) {
    uint32_t end = first + 1;
    while (end < faces->count && faces->items[end].outline == faces->items[first].outline)
        end++;
    return end;
}

static uint32_t part_end(const cross_section *section, uint32_t first, uint32_t limit) {
    uint32_t end = first + 1;
    while (end < limit && part_of(section, end) == part_of(section, first))
        end++;
    return end;
}

/* ---- Reading the columns --------------------------------------------------------------------- */

static bool can_be_deck(const trk_column *column, double width) {
    if (column->part || column->outer_left_share > 0 || column->outer_right_share > 0)
        return false;
    double crown = column->anchor == TRK_ANCHOR_CENTRE ? MAX_CROWN * width : 0;
    return column->material == TRK_MATERIAL_ASPHALT ||
           (column->up_share == 0 && column->across_share == 0 && fabsf(column->up) <= crown);
}

static bool is_deck(const cross_section *section, uint32_t left) {
    double across = section->across[left] - section->across[left + 1];
    double up = section->up[left] - section->up[left + 1];
    return across > 0 && can_be_deck(&section->columns[left], section->width) &&
           can_be_deck(&section->columns[left + 1], section->width) &&
           across > LEAST_DECK_COSINE * sqrt(across * across + up * up);
}

/* Has a closed outline start with its deck, or else where a part starts. */
static void turn_outline(cross_section *section, uint32_t first, uint32_t end) {
    face *faces = section->faces.items, moved[MAX_FACES];
    if (!section->columns[faces[first].left].closed)
        return;
    uint32_t start = first;
    while (start < end && faces[start].kind != FACE_DECK)
        start++;
    if (start == end && part_of(section, first) &&
        part_of(section, first) == part_of(section, end - 1))
        start = part_end(section, first, end);
    memcpy(moved, faces + first, (start - first) * sizeof *faces);
    memmove(faces + first, faces + start, (end - start) * sizeof *faces);
    memcpy(faces + first + end - start, moved, (start - first) * sizeof *faces);
}

/* Takes, again and again, the leftmost face of the deck that is to the right of the last. */
static void list_deck(cross_section *section) {
    const double *across = section->across;
    face_list *deck = &section->deck;
    for (deck->count = 0; deck->count + 2 <= MAX_FACES;) {
        const face *last = deck->count ? &deck->items[deck->count - 1] : NULL, *next = NULL;
        for (const face *own = section->faces.items;
             own < section->faces.items + section->faces.count; own++)
            if (own->kind == FACE_DECK && (!last || across[own->left] <= across[last->right]) &&
                (!next || across[own->left] > across[next->left]))
                next = own;
        if (!next)
            return;
        if (last && across[next->left] < across[last->right])
            deck->items[deck->count++] = (face){last->right,   next->left, last->material,
                                                last->outline, FACE_DECK,  .is_chord = true};
        deck->items[deck->count++] = *next;
    }
}

static void find_roadside(cross_section *section, int side) {
    uint8_t *outer = &section->outer[side];
    *outer = section->edge[side];
    for (face *own = section->faces.items; own < section->faces.items + section->faces.count;
         own++) {
        if (own->kind == FACE_DECK || outside_of(section, side, own->left) < 0 ||
            outside_of(section, side, own->right) < 0)
            continue;
        own->kind = (uint8_t)side;
        for (uint8_t column = own->left; column <= own->right; column++)
            if (outside_of(section, side, column) > outside_of(section, side, *outer))
                *outer = column;
    }
}

/* A closed outline runs: deck, right roadside, underside, left roadside. */
static void find_underside(cross_section *section) {
    const face *faces = section->faces.items;
    uint32_t first = 0;
    while (faces[first].outline != section->deck.items[0].outline)
        first++;
    uint32_t end = outline_end(&section->faces, first), last = end - 1;
    while (last > first && faces[last].kind == FACE_LEFT)
        last--;
    first = last;
    while (first > 0 && faces[first - 1].kind == FACE_MIDDLE)
        first--;
    section->bottom[RIGHT] = faces[first ? first - 1 : 0].right;
    section->bottom[LEFT] = last + 1 < end ? faces[last + 1].left : section->edge[LEFT];
    section->underside_material = faces[last].material;
    section->has_underside = section->columns[faces[last].left].closed &&
                             faces[last].kind == FACE_MIDDLE &&
                             height_of(section, LEFT, section->bottom[LEFT]) < 0 &&
                             height_of(section, RIGHT, section->bottom[RIGHT]) < 0;
}

static void describe_deck(cross_section *section) {
    const face_list *deck = &section->deck;
    const double *across = section->across;
    section->edge[LEFT] = deck->items[0].left;
    section->edge[RIGHT] = deck->items[deck->count - 1].right;
    section->widest_face = 0;
    for (const face *own = deck->items; own < deck->items + deck->count; own++)
        section->widest_face =
            greater(section->widest_face, across[own->left] - across[own->right]);
    section->widest_face /= across[section->edge[LEFT]] - across[section->edge[RIGHT]];
    find_roadside(section, LEFT);
    find_roadside(section, RIGHT);
    find_underside(section);
}

static void place_columns(cross_section *section, double overhang) {
    section->parts = 0;
    for (uint32_t i = 0; i < section->column_count; i++) {
        const trk_column *column = &section->columns[i];
        double anchor = (column->anchor == TRK_ANCHOR_LEFT) - (column->anchor == TRK_ANCHOR_RIGHT);
        section->across[i] = (anchor / 2 + column->across_share) * section->width + column->across +
                             overhang * (column->outer_left_share - column->outer_right_share);
        section->up[i] = column->up + column->up_share * section->width;
        section->parts |= part_bit(column);
    }
}

void tm_cross_section_read(cross_section *section, const trk_mesh *mesh) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    section->columns = trk_mesh_columns(mesh) ? trk_mesh_columns(mesh) : ribbon;
    section->column_count = info.column_count;
    section->width = info.typical_width;
    section->step = info.lattice_step;
    section->max_error = error_bound(&info);
    section->has_fixed_steps = info.max_error == 0;
    place_columns(section, tm_mesh_overhang(mesh));
    face_list *faces = &section->faces;
    faces->count = 0;
    uint8_t outline = 0;
    for (uint32_t i = 0; i < info.column_count; i++) {
        outline += section->columns[i].starts_outline;
        if (section->columns[i].starts_strip)
            faces->items[faces->count++] = (face){(uint8_t)i,
                                                  (uint8_t)(i + 1),
                                                  section->columns[i].material,
                                                  outline,
                                                  is_deck(section, i) ? FACE_DECK : FACE_MIDDLE,
                                                  .tapers = section->columns[i].lies_on != 0};
    }
    for (uint32_t first = 0; first < faces->count; first = outline_end(faces, first))
        turn_outline(section, first, outline_end(faces, first));
    list_deck(section);
    if (section->deck.count > 0)
        describe_deck(section);
}

void tm_face_normal(const cross_section *section, const face *strip, int end, double normal[2]) {
    const trk_column *column = &section->columns[end ? strip->right : strip->left];
    for (int i = 0; i < 2; i++)
        normal[i] = column->normal[i] +
                    section->width / 2 * (column->normal_per_left[i] + column->normal_per_right[i]);
    if (strip->is_chord) {
        normal[0] = section->up[strip->right] - section->up[strip->left];
        normal[1] = section->across[strip->left] - section->across[strip->right];
    }
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1]);
    normal[0] = length > 0 ? normal[0] / length : 0;
    normal[1] = length > 0 ? normal[1] / length : 1;
}

/* ---- Absent parts ---------------------------------------------------------------------------- */

static bool is_gone(const cross_section *section, uint32_t first, uint32_t end, uint32_t absent) {
    while (first < end && part_of(section, first) & absent)
        first++;
    return first == end;
}

/* Adds the faces of the outline that has those from `first` to `end`. */
static void list_outline(const cross_section *section, uint32_t first, uint32_t end,
                         uint32_t absent, face_list *faces) {
    const trk_column *column = &section->columns[section->faces.items[first].left];
    if (is_gone(section, first, end, absent))
        return;
    for (uint32_t i = first; i < end; i++) {
        face next = section->faces.items[i];
        if (part_of(section, i) & absent) {
            uint32_t start = i;
            i = part_end(section, start, end) - 1;
            if (!column->closed &&
                (is_gone(section, first, start, absent) || is_gone(section, i, end, absent)))
                continue;
            next.right = section->faces.items[i].right;
            uint8_t lies_on = section->columns[next.left].lies_on;
            next.material = lies_on ? lies_on - 1 : column->cap_material;
            next.tapers = false;
            next.is_chord = true;
        }
        faces->items[faces->count++] = next;
    }
}

void tm_list_faces(const cross_section *section, uint32_t absent, face_list *faces) {
    faces->count = 0;
    for (uint32_t first = 0, end; first < section->faces.count; first = end) {
        end = outline_end(&section->faces, first);
        list_outline(section, first, end, absent, faces);
    }
}

void tm_visit_caps(const cross_section *section, uint32_t absent, const uint32_t *beyond,
                   cap_visitor *visit, void *context) {
    for (uint32_t first = 0, end; first < section->faces.count; first = end) {
        end = outline_end(&section->faces, first);
        bool closed = section->columns[section->faces.items[first].left].closed;
        if (closed && (!beyond || is_gone(section, first, end, *beyond))) {
            face_list faces;
            faces.count = 0;
            list_outline(section, first, end, absent, &faces);
            if (faces.count > 2)
                visit(context, faces.items, faces.count);
            continue;
        }
        for (uint32_t i = first, stop; beyond && i < end; i = stop) {
            stop = part_end(section, i, end);
            if (stop - i > 1 && part_of(section, i) & *beyond & ~absent)
                visit(context, section->faces.items + i, stop - i);
        }
    }
}

void tm_visit_runs(const face_list *faces, face_kind kind, cap_visitor *visit, void *context) {
    for (uint32_t first = 0, end; first < faces->count; first = end) {
        uint32_t limit = outline_end(faces, first);
        end = first + 1;
        while (end < limit && faces->items[end].kind == faces->items[first].kind)
            end++;
        if (faces->items[first].kind == kind && end - first > 1)
            visit(context, faces->items + first, end - first);
    }
}
