/* The ground under the track, made again by a job after each edit. The old one is shown until the
 * new one is ready, so a drag costs a frame no more than it does without ground. */
#ifndef VIEWER_EDIT_GROUND_H
#define VIEWER_EDIT_GROUND_H

#include "render/ground/landscape.h"
#include "viewer/edit/job.h"

/* Zero has made none. It must not move. */
typedef struct ground_watch {
    bool working;      /* call ground_update again soon */
    trk_error error;   /* of GROUND_FAILED */
    journal_mark made; /* what the last result was made from; zero if no ground is shown */

    track_job maker;
    trk_mesh_desc meshing; /* the maker's, as is the next */
    landscape *next;
    double next_time;
} ground_watch;

typedef enum ground_news {
    GROUND_UNCHANGED,
    GROUND_NEW,   /* show `*land`, which is now the caller's; it is NULL for none */
    GROUND_FAILED /* show none */
} ground_news;

typedef enum ground_need {
    GROUND_NEEDED,
    GROUND_OUT_OF_SIGHT, /* the last stays, and no new one is begun */
    GROUND_UNWANTED      /* as it also is if the track says so, or has no road */
} ground_need;

/* Never waits. */
ground_news ground_update(ground_watch *watch, const model *m, ground_need need, double now,
                          landscape **land);

void ground_close(ground_watch *watch);

#endif
