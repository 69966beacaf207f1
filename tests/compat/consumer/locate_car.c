/* Finds where a car is on a track: how far along, how far across, and how near to the edge. */
#include <stdio.h>
#include <trackmesh/trackmesh.h>

int main(void) {
    const trk_knot knots[] = {
        {.position = {0, 0, 0}, .width_left = 5, .width_right = 5},
        {.position = {100, 0, 0}, .width_left = 5, .width_right = 5},
        {.position = {100, 80, 0}, .width_left = 5, .width_right = 5},
    };
    const trk_path_desc desc = {.knots = knots, .knot_count = 3, .curve = TRK_CURVE_POLYLINE};
    trk_error error;
    trk_path *path = trk_path_create(&desc, &error);
    trk_mesh *mesh = path ? trk_mesh_create(path, NULL, &error) : NULL;
    trk_path_destroy(path); /* a mesh needs its path only to follow edits */
    if (!mesh) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const double journey[][2] = {{30, 2}, {103, 40}, {92, 60}};
    for (int i = 0; i < 3; i++) {
        trk_location car = trk_mesh_locate(mesh, journey[i][0], journey[i][1]);
        printf("%s the track: %.1f m along, %.1f m left of centre, margin %.1f m\n",
               car.hit ? "on" : "off", car.s, car.d, car.margin);
    }
    trk_mesh_destroy(mesh);
    return 0;
}
