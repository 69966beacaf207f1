/* The inputs of the emit stage, for running that stage elsewhere, such as in a compute shader.
 *
 * A ribbon's two vertices are a section's `left` (u = 0) and `right` (u = 1), with its normal and
 * v. For any other profile, a section and a column give this vertex:
 *
 *   across   = left - right
 *   offset   = column.across_share * across
 *            + column.outer_left_share * (outer_left - left)
 *            + column.outer_right_share * (outer_right - right)
 *            + column.across * side + (column.up + column.up_share * |across|) * normal
 *   position = (centre, left or right, by column.anchor) + offset rounded to the lattice
 *   n        = column.normal + |left - centre| * column.normal_per_left
 *                            + |right - centre| * column.normal_per_right
 *   normal   = normalise(n[0] * normalise(side) + n[1] * normal)
 *
 * A cap repeats the vertices of the first or last section with the normal -t at the start and t at
 * the end, where t = normalise(cross(side, normal)).
 */
#ifndef TRACKMESH_SWEEP_H
#define TRACKMESH_SWEEP_H

#include <trackmesh/mesh.h>

/* Where each value starts among a section's floats. All but v are x, y, z. */
enum {
    TRK_SECTION_LEFT = 0,
    TRK_SECTION_RIGHT = 3,
    TRK_SECTION_NORMAL = 6,
    TRK_SECTION_V = 9,
    TRK_RIBBON_SECTION_FLOATS = 10, /* a ribbon's sections end here */
    TRK_SECTION_CENTRE = 10,
    TRK_SECTION_SIDE = 13, /* longer than 1 at a mitre */
    TRK_SECTION_OUTER_LEFT = 16,
    TRK_SECTION_OUTER_RIGHT = 19,
    TRK_PROFILE_SECTION_FLOATS = 22
};

/* Sixteen 32-bit words. */
typedef struct trk_column {
    uint32_t anchor; /* a trk_anchor */
    float across_share, outer_left_share, outer_right_share;
    float across, up, up_share;
    float u;
    float normal[2], normal_per_left[2], normal_per_right[2];
    uint8_t material, cap_material; /* numbers, as in trk_profile_material; a ribbon is asphalt */
    uint8_t part;                   /* 1 + its number, as in trk_profile_part; 0 is none */
    bool starts_strip;              /* triangles join it to the next column, which is alike */
    bool starts_outline, closed;
    /* 0, or 1 + the material that shows where its part is absent. Such a part ends in a taper. */
    uint8_t lies_on;
    uint8_t padding;
} trk_column;

/* The mesh's column_count columns, or NULL for a ribbon. They are valid until the next update, and
 * change only with typical_width. */
TRK_API const trk_column *trk_mesh_columns(const trk_mesh *mesh);

/* Writes one chunk's sections, one after another. Returns the number of floats, or 0 if no chunk
 * has this id. */
TRK_API size_t trk_mesh_emit_sections(const trk_mesh *mesh, uint32_t id, float *sections);

#endif
