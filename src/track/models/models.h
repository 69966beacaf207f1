/* What the code that places and moves models must know of them. Sizes are in metres. */
#ifndef TRACK_MODELS_MODELS_H
#define TRACK_MODELS_MODELS_H

#include <trackmesh/models.h>

#define CAR_LENGTH 4.4
#define CAR_WIDTH 1.9
#define CAR_WHEELBASE 2.7
#define CAR_WHEEL_SPREAD 1.6 /* from the middle of a left tyre to that of a right one */
#define CAR_WHEEL_RADIUS 0.34

typedef struct model_habits {
    bool upright;      /* whatever its row says */
    bool grows;        /* so that no two are alike */
    double road_width; /* that it fits before it is scaled; 0 if it need fit none */
    double clearance;  /* from other roads, round its origin and a point `depth` behind that */
    double depth;
} model_habits;

model_habits tm_model_habits(trk_model_kind kind);

#endif
