/* Choosing where the parts of a profile are. Each knot's `absent_parts` says which are left out of
 * its span. */
#ifndef TRACKMESH_PARTS_H
#define TRACKMESH_PARTS_H

#include <trackmesh/mesh.h>

/* Keeps the kerbs on the bends of a mesh's path, and leaves them out elsewhere, by setting
 * `absent_parts` in a copy of the path's knots. A kerb is a part with "kerb" or "curb" in its name.
 * A bend is tighter than `radius`, for which 0 is 20 typical widths. Returns false, and changes
 * nothing, if the profile has no kerb. */
TRK_API bool trk_kerbs_on_bends(const trk_mesh *mesh, const trk_profile *profile, double radius,
                                trk_knot *knots, size_t knot_count);

/* The same parts as seen when driving the other way: each changes places with the one whose name
 * has "right" for its "left", if there is one. */
TRK_API uint32_t trk_parts_mirror(const trk_profile *profile, uint32_t parts);

#endif
