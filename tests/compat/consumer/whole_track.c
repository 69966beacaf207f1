#include <stdio.h>
#include <string.h>
#include <trackmesh/io.h>

static const char file[] = "x,y,z,width,path\n"
                           "-50,0,0,10,road\n50,0,0,10,road\n"
                           "0,-50,7,10,bridge\n0,50,7,10,bridge\n";

static void tell(const trk_track *track, trk_location at) {
    printf("%s, s = %.1f\n", trk_track_details(track, at.path).name, at.s);
}

int main(void) {
    trk_error error;
    trk_track *track = trk_track_read_memory(file, strlen(file), "crossing.csv", NULL, &error);
    trk_meshed *meshed = track ? trk_meshed_create(track, NULL, &error) : NULL;
    bool done = meshed != NULL;
    if (done) {
        tell(track, trk_meshed_locate(meshed, 2, 1));
        trk_track_remove_path(track, 1);
        done = trk_meshed_update(meshed, &error);
    }
    if (done)
        tell(track, trk_meshed_locate(meshed, 2, 1));
    else
        fprintf(stderr, "%s\n", error.message);
    trk_meshed_destroy(meshed);
    trk_track_destroy(track);
    return !done;
}
