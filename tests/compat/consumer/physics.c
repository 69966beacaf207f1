#include <stdio.h>
#include <stdlib.h>
#include <trackmesh/io.h>

typedef struct my_vertex {
    float position[3], normal[3];
} my_vertex;

static bool copy_mesh(const trk_meshed *meshed, trk_error *error) {
    trk_weld_arrays to = {0};
    if (!trk_meshed_weld_counts(meshed, NULL, &to.room, error))
        return false;
    my_vertex *vertices = calloc(to.room.vertex_count, sizeof *vertices);
    uint32_t *indices = calloc(to.room.triangle_count, 3 * sizeof *indices);
    bool done = vertices && indices;
    if (done) {
        to.positions = (trk_strided){vertices->position, sizeof *vertices};
        to.normals = (trk_strided){vertices->normal, sizeof *vertices};
        to.indices.first = indices;
        done = trk_meshed_weld(meshed, NULL, &to, error);
    }
    free(vertices); /* after handing both to the engine */
    free(indices);
    return done;
}

int main(void) {
    const trk_knot knots[] = {{.position = {0, 0, 0}, .width_left = 5, .width_right = 5},
                              {.position = {100, 0, 0}, .width_left = 5, .width_right = 5}};
    const trk_path_desc straight = {.knots = knots, .knot_count = 2};
    const trk_path_details road = {.profile.kind = TRK_PROFILE_ROAD};
    trk_error error = {.message = "out of memory"};
    trk_track *track = trk_track_create(NULL, &error);
    bool done = track && trk_track_insert_path(track, 0, &straight, &road, &error);
    trk_meshed *meshed = done ? trk_meshed_create(track, NULL, &error) : NULL;
    done = meshed && copy_mesh(meshed, &error);
    trk_collider *collider = done ? trk_collider_create(meshed, &error) : NULL;

    trk_contact ground;
    const trk_vec3 axle = {20, 1, 0.35}, down = {0, 0, -1};
    if (!collider)
        fprintf(stderr, "%s\n", error.message);
    else if (trk_collider_cast(collider, axle, down, 0.6, &ground))
        printf("%s, %.2f m below\n", trk_profile_material(&road.profile, ground.material)->name,
               ground.distance);

    done = collider != NULL;
    trk_collider_destroy(collider);
    trk_meshed_destroy(meshed);
    trk_track_destroy(track);
    return !done;
}
