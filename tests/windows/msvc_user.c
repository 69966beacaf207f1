/* A user's program, compiled with MSVC's conventions, that passes structs to and from the DLL. It
 * has no C library, since Microsoft's is not at hand. Its status is 0 if the answers are right. */
#include <trackmesh/trackmesh.h>

int _fltused; /* NOLINT(*-reserved-identifier): Microsoft's C library would define it */

static const trk_knot knots[] = {{.position = {0, 0, 3}, .width_left = 4, .width_right = 4},
                                 {.position = {100, 0, 3}, .width_left = 4, .width_right = 4}};
static const trk_path_desc straight = {.knots = knots, .knot_count = 2};

static bool is_near(double value, double expected) {
    return value > expected - 1e-4 && value < expected + 1e-4;
}

int main(void) {
    trk_path *path = trk_path_create(&straight, NULL);
    trk_mesh *mesh = path ? trk_mesh_create(path, NULL, NULL) : NULL;
    if (!mesh)
        return 1;
    static const trk_vec3 above = {30, 1, 10}, down = {0, 0, -1};
    trk_location car = trk_mesh_locate(mesh, 30, 1);
    trk_hit hit;
    bool right = is_near(car.s, 30) && is_near(car.d, 1) && is_near(car.margin, 3) &&
                 trk_mesh_pick_ray(mesh, above, down, &hit) && is_near(hit.point.z, 3);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    return right ? 0 : 2;
}
