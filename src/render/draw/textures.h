/* Pictures on the GPU: the noise, the user's on the ground, and those that materials name. */
#ifndef RENDER_DRAW_TEXTURES_H
#define RENDER_DRAW_TEXTURES_H

#include <glad/gl.h>
#include <trackmesh/track.h>

#include "gpu/driver.h"
#include "render/camera.h"

/* As noise.h describes it. Returns 0 if memory runs out. */
GLuint noise_texture_create(const gpu_driver *driver);

/* Starts as zeros. */
typedef struct ground_picture {
    char *file; /* NULL if there is none */
    int width, height;
    trk_picture place; /* without its file */
    GLuint texture;
} ground_picture;

/* Reads `file` unless it holds that already, and adds to `bytes_sent`. A NULL `place` removes the
 * picture. Errors: those of trk_bitmap_read; LIMIT if it is too large for the driver. */
bool ground_picture_set(ground_picture *picture, const trk_picture *place, const char *file,
                        size_t *bytes_sent, trk_error *error);

/* EMPTY_BOX3 if there is none. */
box3 ground_picture_bounds(const ground_picture *picture);

/* All at one size, as the layers of one texture, so that one draw can use any. Starts as zeros. */
typedef struct material_textures {
    size_t count;
    GLuint texture;
} material_textures;

/* Makes layer i hold files[i], if there are more files than before, and adds to `bytes_sent`. The
 * layer of a file that cannot be read is transparent, and `problem` then says why. */
void material_textures_load(material_textures *textures, char *const *files, size_t count,
                            size_t *bytes_sent, trk_error *problem);

void material_textures_free(material_textures *textures);

#endif
