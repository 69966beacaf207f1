/* The scene: meshes streamed to the GPU, and their picture. Every call needs the GL context that
 * the scene was created in.
 *
 * A frame is trk_mesh_update on each mesh, scene_upload, then scene_draw. */
#ifndef RENDER_SCENE_H
#define RENDER_SCENE_H

#include "gpu/strategies.h"
#include "render/camera.h"
#include "render/lap.h"

/* How to draw a frame. Zero is the plain picture. */
typedef struct scene_look {
    bool wireframe;
    bool normals;
    bool sections;     /* a line across each */
    bool tint_rebuilt; /* the chunks that the last scene_upload found changed */
    quantity colour_by;
    const trk_hit *highlight; /* optional: drawn red, and ringed when it is tiny */
    const trk_vec3 *miss;     /* optional: a point to ring in black */
} scene_look;

typedef struct scene_stats {
    /* Of the last scene_upload. */
    double upload_seconds;
    size_t bytes_sent;
    size_t chunks_rebuilt;
    size_t chunk_count;
    /* Of the last scene_draw, after culling and level of detail. */
    size_t chunks_drawn;
    size_t triangles_drawn;
    value_range colour_range; /* of look.colour_by */
} scene_stats;

typedef struct scene scene;

/* A scene of no meshes. `driver` is borrowed. A NULL `strategy` is the default. */
scene *scene_create(gpu_driver *driver, const gpu_strategy *strategy, trk_error *error);

/* Accepts NULL. */
void scene_destroy(scene *world);

/* Errors: SYSTEM if the driver lacks the strategy; the old one then stays. */
bool scene_set_strategy(scene *world, const gpu_strategy *strategy, trk_error *error);
const gpu_strategy *scene_strategy(const scene *world);

/* Shows `meshes`, one for each path of `track`, which is read only now, for its profiles and loops.
 * The meshes are borrowed: call this again whenever one is created or destroyed, before the next
 * upload. `track` may be NULL, for no meshes. After a failure, the scene has none. */
bool scene_set_track(scene *world, const trk_track *track, trk_mesh *const *meshes,
                     trk_error *error);

/* Copies a lap to draw, coloured by one of its channels. NULL removes it. */
bool scene_set_lap(scene *world, const lap *line, size_t channel, trk_error *error);

/* Sends the chunks that have changed. */
bool scene_upload(scene *world, trk_error *error);

/* Fills the bound framebuffer, of the camera's pixel size, which needs no depth buffer or samples
 * of its own. With a size of 0 it does nothing. */
bool scene_draw(scene *world, const camera *cam, const scene_look *look, trk_error *error);

/* camera_fit on the track itself and its shadow, which is closer than on their box. It takes about
 * a thousand samples, and one more for each path. */
void scene_fit(const scene *world, camera *cam);

/* These are as of the last scene_set_track or scene_upload, and take constant time. */
scene_stats scene_statistics(const scene *world);
box scene_bounds(const scene *world);    /* of the driving surfaces; zero if there are none */
double scene_ground(const scene *world); /* the grid's height: 0, unless the track is far from it */

#endif
