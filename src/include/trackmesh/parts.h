/* Choosing where the parts of a profile are. Each knot's `absent_parts` says which are left out of
 * its span. */
#ifndef TRACKMESH_PARTS_H
#define TRACKMESH_PARTS_H

#include <trackmesh/mesh.h>

/* Keeps the kerbs of a mesh's path where a racing line would use them: inside each bend round its
 * apex, and outside at its entry and its exit. It sets `absent_parts` in a copy of all the path's
 * knots, so a kerb starts and ends at a knot. A kerb is a part with "kerb" or "curb" in its name,
 * and "left" or "right" unless it serves both sides. A bend is tighter than `radius`, for which 0
 * is 20 typical widths. Returns false, and changes nothing, if the profile has no kerb. */
TRK_API bool trk_kerbs_on_bends(const trk_mesh *mesh, const trk_profile *profile, double radius,
                                trk_knot *knots, size_t knot_count);

/* The same parts as seen when driving the other way: each changes places with the one whose name
 * has "right" for its "left", if there is one. */
TRK_API uint32_t trk_parts_mirror(const trk_profile *profile, uint32_t parts);

#endif
