#include <stdio.h>
#include <trackmesh/trackmesh.h>

int main(void) {
    trk_knot knots[] = {
        {.position = {0, 0, 0}, .width_left = 5, .width_right = 5},
        {.position = {100, 0, 0}, .width_left = 5, .width_right = 5},
        {.position = {200, 50, 0}, .width_left = 5, .width_right = 5},
    };
    trk_error error;
    trk_path *path = trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = 3}, &error);
    trk_mesh *mesh = path ? trk_mesh_create(path, NULL, &error) : NULL;

    knots[2].position.y = 0; /* straighten it */
    if (!mesh || !trk_path_splice(path, 2, 1, &knots[2], 1, &error) ||
        !trk_mesh_update(mesh, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    trk_location car = trk_mesh_locate(mesh, 150, 2);
    printf("%.1f m along, %.2f m left of centre\n", car.s, car.d);

    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}
