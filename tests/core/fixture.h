/* Paths and meshes for the core's tests, and a mesh read back as a user would read it. */
#ifndef CORE_FIXTURE_H
#define CORE_FIXTURE_H

#include <trackmesh/trackmesh.h>

#include "base/array.h"
#include "base/random.h"
#include "support/test.h"

#define MM 1e-3

struct vertex {
    trk_vec3 position, normal;
    double u, v;
};

/* The whole mesh in world coordinates, with each section once and then the caps. */
struct surface {
    trk_mesh_info info;
    struct vertex *vertices;
    size_t (*triangles)[3];
};

struct track {
    trk_path *path;
    trk_mesh *mesh;
    struct surface surface;
};

trk_knot knot_at(double x, double y, double z, double width);

/* Knots at x, y pairs. */
void knots_in_plan(trk_knot *knots, const double (*points)[2], size_t count, double width);

/* A smooth wandering line with climbs, banks and changing widths of about 8, and steps of 20. */
void knots_wandering(trk_knot *knots, size_t count, uint64_t seed);

/* Reads a mesh, and checks that its chunks meet exactly and that it is as it describes itself. */
struct surface surface_read(const trk_mesh *mesh);
void surface_free(struct surface *surface);

struct track track_make(trk_path_desc path, trk_mesh_desc mesh);
struct track track_in_plan(const double (*points)[2], size_t count, double width, trk_curve curve,
                           trk_mesh_desc mesh);
void track_free(struct track *track);

/* A ribbon's edges. */
trk_vec3 left_at(const struct surface *surface, size_t section);
trk_vec3 right_at(const struct surface *surface, size_t section);

void surface_corners(const struct surface *surface, size_t triangle, trk_vec3 corners[3]);

/* Whether a triangle is at most a few lattice steps high. */
bool is_sliver(const struct surface *surface, size_t triangle);

/* Triangles whose winding disagrees with the normal of the section that has two of their corners.
 */
size_t count_turned_over(const struct surface *surface);

/* How many triangles have (x, y) strictly inside, by a test that shares nothing with the library's.
 */
size_t count_covering(const struct surface *surface, double x, double y);

void assert_same_surface(const struct surface *a, const struct surface *b, double tolerance);

#endif
