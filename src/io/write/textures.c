/* The picture of a look: its material's file, or its pattern as shaders/track.frag paints it.
 *
 * A picture is one cycle of the pattern. u runs from its left to its right, and the track from its
 * bottom to its top. */
#include <png.h>

#include "base/fail.h"
#include "geom/lattice.h"
#include "io/bitmap.h"
#include "io/json/file_names.h"
#include "io/write/looks.h"
#include "platform/file.h"
#include "track/text.h"

/* Shares of the width. */
#define PAINTED_KERB 0.05
#define EDGE_LINE 0.018
#define CENTRE_LINE 0.022

/* Shares of a cycle. */
#define DASH 0.45
#define STRIPE (1.0 / 6)
#define JOINT 0.08

#define JOINT_STRENGTH 0.55

enum { ROAD_PIXELS = 256, BAND_PIXELS = 4, CYCLE_PIXELS = 128 };
enum { MAX_CLEAR_PIXELS = TRK_MAX_BITMAP_SIDE * TRK_MAX_BITMAP_SIDE };

static const trk_vec3 white = {0.95, 0.95, 0.93};

/* A pixel's extent in u or in the cycle. */
typedef struct extent {
    double from, to;
} extent;

static double covered(extent pixel, double from, double to) {
    return greater(lesser(pixel.to, to) - greater(pixel.from, from), 0) / (pixel.to - pixel.from);
}

static trk_vec3 colour_of(const trk_material *material) {
    return (trk_vec3){material->colour[0], material->colour[1], material->colour[2]};
}

static trk_vec3 striped(trk_vec3 colour, extent cycle) {
    double share = 0;
    for (int i = 0; i * STRIPE < 1; i += 2)
        share += covered(cycle, i * STRIPE, (i + 1) * STRIPE);
    return v3_lerp(white, colour, share);
}

static trk_vec3 marked_road(const look *road, extent u, extent cycle) {
    double kerb = road->painted_kerbs ? PAINTED_KERB : 0;
    extent inwards = u.from < 0.5 ? u : (extent){1 - u.to, 1 - u.from};
    double lines = covered(inwards, kerb + EDGE_LINE, kerb + 2 * EDGE_LINE);
    if (road->material->pattern == TRK_PATTERN_ROAD)
        lines += covered(inwards, 0.5 - CENTRE_LINE / 2, 0.5) * covered(cycle, 0.5, 0.5 + DASH);
    trk_vec3 kerb_colour = colour_of(trk_profile_material(&(trk_profile){0}, TRK_MATERIAL_KERB));
    return v3_lerp(v3_lerp(colour_of(road->material), white, lines), striped(kerb_colour, cycle),
                   covered(inwards, 0, kerb));
}

static trk_vec3 pixel_colour(const look *painted, extent u, extent cycle) {
    const trk_material *material = painted->material;
    if (has_edge_lines(material))
        return marked_road(painted, u, cycle);
    if (material->pattern == TRK_PATTERN_STRIPES)
        return striped(colour_of(material), cycle);
    return v3_lerp(colour_of(material), white, JOINT_STRENGTH * covered(cycle, 0, JOINT));
}

/* Replaces the look's picture. */
static bool encode(look *pictured, png_image *image, const uint8_t *pixels) {
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(*image);
    pictured->picture.size = 0;
    void *file = extend_bytes(&pictured->picture, size);
    if (!file || !png_image_write_to_memory(image, file, &size, 0, pixels, 0, NULL))
        return false;
    pictured->picture.size = size;
    return true;
}

bool tm_look_paint(look *painted, trk_error *error) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .height = CYCLE_PIXELS, .format = PNG_FORMAT_RGB};
    image.width = has_edge_lines(painted->material) ? ROAD_PIXELS : BAND_PIXELS;
    uint8_t *pixels =
        tm_allocate(painted->picture.allocator, (size_t)image.width * CYCLE_PIXELS, 3);
    for (size_t i = 0; pixels && i < (size_t)image.width * CYCLE_PIXELS; i++) {
        size_t row = i / image.width;
        double x = (double)(i % image.width), y = CYCLE_PIXELS - (double)row;
        trk_vec3 colour = pixel_colour(painted, (extent){x / image.width, (x + 1) / image.width},
                                       (extent){(y - 1) / CYCLE_PIXELS, y / CYCLE_PIXELS});
        pixels[3 * i] = (uint8_t)nearest_whole(255 * colour.x);
        pixels[3 * i + 1] = (uint8_t)nearest_whole(255 * colour.y);
        pixels[3 * i + 2] = (uint8_t)nearest_whole(255 * colour.z);
    }
    bool done = pixels && encode(painted, &image, pixels);
    tm_release(painted->picture.allocator, pixels);
    return done || fail_memory(error);
}

/* In place, from RGBA to RGB. */
static void lay_over(const double colour[3], uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double opacity = pixels[4 * i + 3] / 255.0;
        for (size_t c = 0; c < 3; c++)
            pixels[3 * i + c] =
                (uint8_t)lround(opacity * pixels[4 * i + c] + (1 - opacity) * 255 * colour[c]);
    }
}

/* The viewer shows the material's colour through a picture. An engine would show black. */
static bool make_opaque(look *loaded, trk_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, loaded->picture.items, loaded->picture.size))
        return FAIL(error, TRK_ERROR_INPUT, "cannot read it: %s", image.message);
    size_t count = (size_t)image.width * image.height;
    bool is_opaque = !(image.format & PNG_FORMAT_FLAG_ALPHA);
    if (is_opaque || count > MAX_CLEAR_PIXELS) {
        png_image_free(&image);
        return is_opaque ||
               FAIL(error, TRK_ERROR_LIMIT, "with transparency, it is over the limit of %d pixels",
                    MAX_CLEAR_PIXELS);
    }
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    uint8_t *pixels = tm_allocate(loaded->picture.allocator, count, 4);
    bool done = pixels ? png_image_finish_read(&image, NULL, pixels, 0, NULL) ||
                             FAIL(error, TRK_ERROR_INPUT, "cannot read it: %s", image.message)
                       : fail_memory(error);
    png_image_free(&image);
    if (done) {
        lay_over(loaded->material->colour, pixels, count);
        image = (png_image){.version = PNG_IMAGE_VERSION,
                            .width = image.width,
                            .height = image.height,
                            .format = PNG_FORMAT_RGB};
        done = encode(loaded, &image, pixels) || fail_memory(error);
    }
    tm_release(loaded->picture.allocator, pixels);
    return done;
}

static bool load_picture(look *loaded, const char *textures_from, trk_error *error) {
    const char *file = loaded->material->texture;
    if (loaded->material->texture_is_outside && !tm_file_is_under(file, textures_from))
        return FAIL(error, TRK_ERROR_INPUT, OUTSIDE_TEXT);
    return tm_picture_load(file, &loaded->picture, &loaded->is_jpeg, error) &&
           (loaded->is_jpeg ? tm_jpeg_make_upright(&loaded->picture, error)
                            : make_opaque(loaded, error));
}

bool tm_look_load(look *loaded, const char *textures_from, trk_error *error) {
    const char *file = loaded->material->texture;
    return load_picture(loaded, textures_from, error) ||
           FAIL_AT(error, "the texture %s of the material \"%s\"", tm_excerpt(base_name(file)).text,
                   tm_excerpt(loaded->name).text);
}
