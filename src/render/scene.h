/* The scene: a meshed track streamed to the GPU, and its picture. Every call needs the GL context
 * that the scene was created in.
 *
 * A frame is trk_meshed_update, scene_upload, then scene_draw. It takes a few draws however many
 * paths there are, and sends only what has changed.
 *
 * The folders under this one, of which each includes only from those above it here:
 *
 *     detail/   culling, level of detail and the fit of shadow maps       no GL
 *     image/    PNG files, painting on them, and the framebuffer that is read back
 *     draw/     programs, framebuffers, textures, and buffers that send only their changes
 *     overlay/  strokes: laps, discs and the pick
 *     objects/  props and other instanced models
 *     ground/   the landscape and the supports
 *     track/    all paths of a meshed track in shared buffers */
#ifndef RENDER_SCENE_H
#define RENDER_SCENE_H

#include "gpu/strategies.h"
#include "render/car.h"
#include "render/colouring.h"
#include "render/ground/landscape.h"
#include "study/lap.h"

typedef enum scene_quality {
    QUALITY_PLAIN, /* quick enough for a software renderer */
    QUALITY_FULL   /* with sharp shadows, woods, clouds and the fine detail of surfaces */
} scene_quality;

/* How to draw a frame. Zero is the plain picture. */
typedef struct scene_look {
    scene_quality quality;
    bool is_map; /* a calm, even background with no landscape, as for laps */
    bool wireframe;
    bool normals;
    bool sections;     /* a line across each */
    bool tint_rebuilt; /* the chunks that the last scene_upload found changed */
    bool see_through;  /* the track lets the picture on the ground show */
    quantity colour_by;
    const trk_hit *highlight; /* optional: drawn red, and ringed when it is tiny */
    const trk_vec3 *miss;     /* optional: a point to ring in black */
    const scene_car *cars;    /* of those that are discs, the first is on top */
    size_t car_count;
} scene_look;

typedef struct scene_stats {
    /* Of the last scene_upload. */
    double upload_seconds;
    size_t chunks_rebuilt;
    size_t chunk_count;
    /* Every byte of a buffer or a texture that the last scene_upload and the draws since have sent,
     * and how many of those were vertices of meshes. */
    size_t bytes_sent, vertex_bytes_sent;
    /* Of the last scene_draw, after culling and level of detail. */
    size_t chunks_drawn;
    size_t triangles_drawn; /* of the track */
    size_t land_triangles_drawn;
    size_t draw_calls;
    value_range colour_range; /* of look.colour_by */
} scene_stats;

typedef struct scene scene;

/* A scene of no track. `driver` is borrowed. A NULL `strategy` is the one that suits the track: the
 * driver's default or, for many paths, sub-data, which keeps one copy of them and not three. */
scene *scene_create(gpu_driver *driver, const gpu_strategy *strategy, trk_error *error);

/* Accepts NULL. */
void scene_destroy(scene *world);

/* Errors: SYSTEM if the driver lacks the strategy; the old one then stays. */
bool scene_set_strategy(scene *world, const gpu_strategy *strategy, trk_error *error);
const gpu_strategy *scene_strategy(const scene *world);

/* Shows `meshed`, or nothing for NULL. It is borrowed, and scene_upload follows its updates; the
 * one shown before may be gone already. After a failure, the scene has no track. */
bool scene_set_track(scene *world, const trk_meshed *meshed, trk_error *error);

/* Takes `land` over, and shows it in place of the last; NULL removes it. It need not match the
 * track, and stays when that is replaced. Without one, the track is over a pale floor with a grid.
 */
void scene_set_landscape(scene *world, landscape *land);

/* The landscape's ground, or NULL. It lasts until the landscape is replaced. */
const trk_ground *scene_land(const scene *world);

/* Copies laps to draw; NULL removes them. Call it again after the track has changed. */
bool scene_set_laps(scene *world, const shown_laps *laps, trk_error *error);

/* Lays the PNG or JPEG `file` on the ground at `place`, whose own file is not used. The same file
 * is not read again, and a NULL `place` removes it. After a failure, the old picture stays. */
bool scene_set_picture(scene *world, const trk_picture *place, const char *file, trk_error *error);

/* In pixels. Returns false if there is no picture. */
bool scene_picture_size(const scene *world, int *width, int *height);

/* Sends the chunks that have changed. Call it after every update of the track, before a fit; a
 * draw calls it if need be. */
bool scene_upload(scene *world, trk_error *error);

/* Fills the bound framebuffer, of the camera's pixel size, which needs no depth buffer or samples
 * of its own. With a size of 0 it does nothing. */
bool scene_draw(scene *world, const camera *cam, const scene_look *look, trk_error *error);

/* Whether the land, the track or a building is in front of a point, for what a caller paints over
 * the last frame. A point on the land or the track, or just under it, is not hidden by it. */
bool scene_hides(const scene *world, const camera *cam, trk_vec3 point);

/* camera_fit on the track itself and the floor under it, which is closer than on their box. It
 * takes about a thousand samples, and one more for each path. With no track, it fits the laps or
 * the picture.
 */
void scene_fit(const scene *world, camera *cam);

/* Why something is not drawn as the track asks, such as a texture that cannot be read, or NULL.
 * Each is given once, and lasts until the next upload. */
const char *scene_take_notice(scene *world);

/* The bytes that drawing the track takes, on both sides of OpenGL. It visits every path. */
size_t scene_memory(const scene *world);

/* These are as of the last scene_set_track or scene_upload, and take constant time. */
scene_stats scene_statistics(const scene *world);
box3 scene_bounds(const scene *world);   /* of the driving surfaces; zero if there are none */
double scene_ground(const scene *world); /* the grid's height: 0, unless the track is far from it */

#endif
