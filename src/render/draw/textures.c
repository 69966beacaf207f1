/* Making textures of files. */
#include "render/draw/textures.h"

#include <stdlib.h>
#include <string.h>
#include <trackmesh/bitmap.h>

#include "base/fail.h"
#include "render/draw/noise.h"

enum { LAYER_SIDE = 512, MAX_LAYERS = 64 };

static const float ANISOTROPY = 8; /* a driver uses its own limit if that is less */
static const float SOFTWARE_LOD_BIAS = -0.7F;

static size_t bytes_of(const trk_bitmap *picture) {
    return (size_t)picture->width * (size_t)picture->height * TRK_BITMAP_CHANNELS;
}

static void add_mipmaps(GLenum target, GLint wrap) {
    glGenerateMipmap(target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
}

/* A software renderer takes many times as long over slanting footprints. It gets a sharper mipmap.
 */
GLuint noise_texture_create(const gpu_driver *driver) {
    uint8_t *texels = malloc(NOISE_BYTES);
    if (!texels)
        return 0;
    noise_fill(texels);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, NOISE_SIDE, NOISE_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    free(texels);
    add_mipmaps(GL_TEXTURE_2D, GL_REPEAT);
    if (GLAD_GL_EXT_texture_filter_anisotropic && !driver->software)
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
    else
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, SOFTWARE_LOD_BIAS);
    return texture;
}

static void remove_picture(ground_picture *picture) {
    glDeleteTextures(1, &picture->texture);
    free(picture->file);
    *picture = (ground_picture){0};
}

static bool replace_picture(ground_picture *picture, const trk_bitmap *read, const char *file,
                            trk_error *error) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    if (read->width > most || read->height > most)
        return FAIL(error, TRK_ERROR_LIMIT,
                    "%s: it is %dx%d pixels, and the driver takes %d a side", file, read->width,
                    read->height, most);
    char *name = strdup(file);
    if (!name)
        return fail_memory(error);
    remove_picture(picture);
    *picture = (ground_picture){name, read->width, read->height, .texture = 0};
    glGenTextures(1, &picture->texture);
    glBindTexture(GL_TEXTURE_2D, picture->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, read->width, read->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, read->pixels);
    add_mipmaps(GL_TEXTURE_2D, GL_CLAMP_TO_EDGE);
    return true;
}

bool ground_picture_set(ground_picture *picture, const trk_picture *place, const char *file,
                        size_t *bytes_sent, trk_error *error) {
    if (!place) {
        remove_picture(picture);
        return true;
    }
    if (!picture->file || strcmp(picture->file, file) != 0) {
        trk_bitmap read = {0};
        bool replaced =
            trk_bitmap_read(file, &read, error) && replace_picture(picture, &read, file, error);
        *bytes_sent += replaced ? bytes_of(&read) : 0;
        trk_bitmap_free(&read);
        if (!replaced)
            return false;
    }
    picture->place = *place;
    picture->place.file = NULL;
    return true;
}

box3 ground_picture_bounds(const ground_picture *picture) {
    if (!picture->file)
        return EMPTY_BOX3;
    const trk_picture *place = &picture->place;
    double along = fabs(cos(place->angle)) * place->width / 2;
    double across = fabs(sin(place->angle)) * place->width / 2;
    double aspect = (double)picture->height / picture->width;
    trk_vec3 half = {along + aspect * across, across + aspect * along, 0};
    return (box3){v3_sub(place->centre, half), v3_add(place->centre, half)};
}

/* The pixels, of `from_count`, that lie under one of `to_count`: always at least one. */
typedef struct pixel_span {
    size_t first, end;
} pixel_span;

static pixel_span span_under(int index, int to_count, int from_count) {
    size_t first = (size_t)index * (size_t)from_count / (size_t)to_count;
    size_t end = ((size_t)index + 1) * (size_t)from_count / (size_t)to_count;
    return (pixel_span){first, end > first ? end : first + 1};
}

static void average(const trk_bitmap *from, pixel_span across, pixel_span down, uint8_t *pixel) {
    size_t count = (across.end - across.first) * (down.end - down.first);
    for (size_t channel = 0; channel < TRK_BITMAP_CHANNELS; channel++) {
        size_t sum = count / 2;
        for (size_t y = down.first; y < down.end; y++)
            for (size_t x = across.first; x < across.end; x++)
                sum += from->pixels[(y * (size_t)from->width + x) * TRK_BITMAP_CHANNELS + channel];
        pixel[channel] = (uint8_t)(sum / count);
    }
}

/* Fills `to`, whose size and pixels are set, with the mean of `from` under each pixel. */
static void resample(const trk_bitmap *from, const trk_bitmap *to) {
    uint8_t *pixel = to->pixels;
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++, pixel += TRK_BITMAP_CHANNELS)
            average(from, span_under(x, to->width, from->width),
                    span_under(y, to->height, from->height), pixel);
}

void material_textures_load(material_textures *textures, char *const *files, size_t count,
                            size_t *bytes_sent, trk_error *problem) {
    if (count <= textures->count)
        return;
    textures->count = count;
    if (count > MAX_LAYERS) {
        set_error(problem, TRK_ERROR_LIMIT, "only the first %d textures are drawn", MAX_LAYERS);
        count = MAX_LAYERS;
    }
    /* One more layer is left transparent, for the numbers past the last to be clamped to. */
    trk_bitmap layer = {LAYER_SIDE, LAYER_SIDE, NULL};
    uint8_t *pixels = calloc(count + 1, bytes_of(&layer));
    if (!pixels) {
        fail_memory(problem);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        trk_bitmap read = {0};
        layer.pixels = pixels + i * bytes_of(&layer);
        if (trk_bitmap_read(files[i], &read, problem))
            resample(&read, &layer);
        trk_bitmap_free(&read);
    }
    if (!textures->texture)
        glGenTextures(1, &textures->texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, textures->texture);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_SRGB8_ALPHA8, LAYER_SIDE, LAYER_SIDE,
                 (GLsizei)count + 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    add_mipmaps(GL_TEXTURE_2D_ARRAY, GL_REPEAT);
    *bytes_sent += (count + 1) * bytes_of(&layer);
    free(pixels);
}

void material_textures_free(material_textures *textures) {
    glDeleteTextures(1, &textures->texture);
    *textures = (material_textures){0};
}
