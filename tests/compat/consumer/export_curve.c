/* Meshes a banked Bézier curve, and exports it as OBJ, GLB or CSV: export_curve bend.obj */
#include <stdio.h>
#include <trackmesh/io.h>

int main(int argc, char **argv) {
    const char *file = argc > 1 ? argv[1] : "bend.obj";
    const trk_knot knots[] = {
        {.out = {22, 0, 0}, .flags = TRK_KNOT_OUT, .width_left = 4, .width_right = 4},
        {.position = {40, 40, 3},
         .in = {0, -22, 0},
         .flags = TRK_KNOT_IN,
         .width_left = 4,
         .width_right = 4,
         .bank = -0.2},
    };
    const trk_path_desc bend = {.knots = knots, .knot_count = 2};
    const trk_write_desc options = {.mesh = {.subdivisions = 16}};

    trk_error error;
    trk_track *track = trk_track_create(NULL, &error);
    bool done = track && trk_track_insert_path(track, 0, &bend, NULL, &error) &&
                trk_track_write(track, file, &options, &error);
    trk_track_destroy(track);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("wrote %s\n", file);
    return 0;
}
