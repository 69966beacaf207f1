/* Smooth rectangles, lines and letters. Each covers a pixel by its distance from the shape's edge.
 */
#include "render/image/canvas.h"

#include <freetype/freetype.h>

#include "base/array.h"
#include "base/fail.h"
#include "platform/encoding.h"
#include "render/font.h"

static const double EMS_ACROSS = 56; /* the least that a picture has, which fits two legends */
static const double EMS_DOWN = 54;
static const double LEAST_EM_PIXELS = 8;
static const double LINE_EMS = 1.2;
static const double BASELINE_EMS = 0.95;

static const paint_theme PAPER = {.text = {0.13F, 0.15F, 0.18F},
                                  .dim = {0.42F, 0.45F, 0.49F},
                                  .rule = {0.86F, 0.87F, 0.89F},
                                  .well = {0.97F, 0.975F, 0.98F}};

enum { MAX_LETTERS = 256, SUBPIXELS = 64 /* FreeType's units to a pixel */ };

typedef struct canvas {
    image *picture;
    uint8_t *covered; /* of each pixel, by the line being painted; otherwise zeros */
    FT_Library library;
    FT_Face font;
    int em;
} canvas;

/* The pixels that a shape may touch. */
typedef struct pixel_box {
    int left, top, right, bottom; /* the last two are past the end */
} pixel_box;

static int em_for(int width, int height) {
    return (int)lround(greater(lesser(width / EMS_ACROSS, height / EMS_DOWN), LEAST_EM_PIXELS));
}

static pixel_box pixels_round(const image *picture, screen_point a, screen_point b, double margin) {
    return (pixel_box){(int)clamp(floor(lesser(a.x, b.x) - margin), 0, picture->width),
                       (int)clamp(floor(lesser(a.y, b.y) - margin), 0, picture->height),
                       (int)clamp(ceil(greater(a.x, b.x) + margin), 0, picture->width),
                       (int)clamp(ceil(greater(a.y, b.y) + margin), 0, picture->height)};
}

static void blend(const image *picture, int x, int y, colour ink, double opacity) {
    if (x < 0 || y < 0 || x >= picture->width || y >= picture->height)
        return;
    uint8_t *pixel = image_pixel(picture, x, y);
    const double channels[IMAGE_CHANNELS] = {ink.r, ink.g, ink.b};
    for (int i = 0; i < IMAGE_CHANNELS; i++)
        pixel[i] = (uint8_t)lround(pixel[i] + opacity * (UINT8_MAX * channels[i] - pixel[i]));
}

/* Two sums that differ only by rounding must not fall on different sides of a half. */
static double snap(double place) {
    return round(place + 1e-6);
}

/* Its sides are moved to whole pixels, so that rectangles which touch leave no seam. */
static void fill(void *context, rectangle area, colour ink, double opacity, double rounding) {
    const canvas *paper = context;
    screen_point from = {snap(area.x), snap(area.y)};
    screen_point to = {snap(area.x + area.width), snap(area.y + area.height)};
    pixel_box pixels = pixels_round(paper->picture, from, to, 0);
    for (int y = pixels.top; y < pixels.bottom; y++) {
        for (int x = pixels.left; x < pixels.right; x++) {
            double out_x = greater(rounding - lesser(x + 0.5 - from.x, to.x - x - 0.5), 0);
            double out_y = greater(rounding - lesser(y + 0.5 - from.y, to.y - y - 0.5), 0);
            double covered =
                out_x > 0 && out_y > 0 ? clamp(rounding + 0.5 - hypot(out_x, out_y), 0, 1) : 1;
            blend(paper->picture, x, y, ink, covered * opacity);
        }
    }
}

static void cover_segment(const canvas *paper, screen_point a, screen_point b, double width) {
    pixel_box pixels = pixels_round(paper->picture, a, b, width / 2 + 1);
    screen_point run = {b.x - a.x, b.y - a.y};
    double squared = greater(run.x * run.x + run.y * run.y, 1e-12);
    for (int y = pixels.top; y < pixels.bottom; y++) {
        for (int x = pixels.left; x < pixels.right; x++) {
            screen_point from_a = {x + 0.5 - a.x, y + 0.5 - a.y};
            double along = clamp((from_a.x * run.x + from_a.y * run.y) / squared, 0, 1);
            double distance = hypot(from_a.x - along * run.x, from_a.y - along * run.y);
            uint8_t covered = to_byte(width / 2 + 0.5 - distance);
            uint8_t *held = &paper->covered[(size_t)y * (size_t)paper->picture->width + (size_t)x];
            *held = covered > *held ? covered : *held;
        }
    }
}

/* A pixel is blended once, however many segments cover it. */
static void polyline(void *context, const screen_point *points, size_t count, colour ink,
                     double width) {
    const canvas *paper = context;
    for (size_t i = 1; i < count; i++)
        cover_segment(paper, points[i - 1], points[i], width);
    for (size_t i = 1; i < count; i++) {
        pixel_box pixels = pixels_round(paper->picture, points[i - 1], points[i], width / 2 + 1);
        for (int y = pixels.top; y < pixels.bottom; y++) {
            uint8_t *row = &paper->covered[(size_t)y * (size_t)paper->picture->width];
            for (int x = pixels.left; x < pixels.right; x++) {
                blend(paper->picture, x, y, ink, row[x] / (double)UINT8_MAX);
                row[x] = 0;
            }
        }
    }
}

/* Loads a letter into the font's glyph, and returns its width in pixels. */
static int load_letter(const canvas *paper, wchar_t letter) {
    FT_Load_Char(paper->font, (FT_ULong)letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT);
    return (int)(paper->font->glyph->advance.x / SUBPIXELS);
}

static screen_point text_size(void *context, const char *utf8) {
    const canvas *paper = context;
    wchar_t letters[MAX_LETTERS];
    screen_point size = {0, LINE_EMS * paper->em};
    for (size_t i = 0, count = tm_decode_utf8(utf8, letters, MAX_LETTERS); i < count; i++)
        size.x += load_letter(paper, letters[i]);
    return size;
}

static void write_text(void *context, screen_point top_left, colour ink, const char *utf8) {
    const canvas *paper = context;
    wchar_t letters[MAX_LETTERS];
    int left = (int)lround(top_left.x);
    for (size_t i = 0, count = tm_decode_utf8(utf8, letters, MAX_LETTERS); i < count; i++) {
        int advance = load_letter(paper, letters[i]);
        FT_GlyphSlot glyph = paper->font->glyph;
        int top = (int)lround(top_left.y + BASELINE_EMS * paper->em) - glyph->bitmap_top;
        for (int row = 0; row < (int)glyph->bitmap.rows; row++)
            for (int column = 0; column < (int)glyph->bitmap.width; column++)
                blend(paper->picture, left + glyph->bitmap_left + column, top + row, ink,
                      glyph->bitmap.buffer[row * glyph->bitmap.pitch + column] / (double)UINT8_MAX);
        left += advance;
    }
}

bool canvas_open(painter *brush, image *picture, trk_error *error) {
    int em = em_for(picture->width, picture->height);
    canvas *paper = calloc(1, sizeof *paper);
    if (!paper)
        return fail_memory(error);
    *paper = (canvas){picture, calloc((size_t)picture->width, (size_t)picture->height), .em = em};
    *brush = (painter){paper, fill, polyline, write_text, text_size, PAPER};
    if (paper->covered && !FT_Init_FreeType(&paper->library) &&
        !FT_New_Memory_Face(paper->library, font_file, font_file_size, 0, &paper->font) &&
        !FT_Set_Pixel_Sizes(paper->font, 0, (FT_UInt)em))
        return true;
    canvas_close(brush);
    return fail_memory(error);
}

void canvas_close(painter *brush) {
    canvas *paper = brush->context;
    if (!paper)
        return;
    if (paper->library)
        FT_Done_FreeType(paper->library);
    free(paper->covered);
    free(paper);
    *brush = (painter){0};
}
