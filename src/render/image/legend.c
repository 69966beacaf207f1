/* Laying a legend out, and lettering it with FreeType. */
#include "render/image/legend.h"

#include <freetype/freetype.h>
#include <iconv.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

/* The layout is in ems, the size of the letters. */
static const double BAR_WIDTH = 15;
static const double PADDING = 0.8;
static const double CARD_HEIGHT = 5;
static const double KEY_WIDTH = 5.2;
static const double EMS_ACROSS = 56; /* the least that a picture has, which fits two legends */
static const double EMS_DOWN = 54;
static const double LEAST_EM_PIXELS = 8;

static const colour CARD = {1, 1, 1};
static const colour TEXT = {0.13F, 0.15F, 0.18F};
static const double CARD_OPACITY = 0.85;
static const double CARD_ROUNDING = 0.5;

enum { MAX_LETTERS = 64, SUBPIXELS = 64 /* FreeType's units to a pixel */ };

typedef struct painter {
    image *picture;
    FT_Face font;
    iconv_t to_letters;
    double em; /* in pixels */
} painter;

static double em_pixels(int width, int height) {
    return round(greater(lesser(width / EMS_ACROSS, height / EMS_DOWN), LEAST_EM_PIXELS));
}

int legend_height(int width, int height) {
    return (int)((CARD_HEIGHT + PADDING) * em_pixels(width, height));
}

static void blend(const painter *brush, int x, int y, colour ink, double opacity) {
    if (x < 0 || y < 0 || x >= brush->picture->width || y >= brush->picture->height)
        return;
    uint8_t *pixel = image_pixel(brush->picture, x, y);
    const double channels[IMAGE_CHANNELS] = {ink.r, ink.g, ink.b};
    for (int i = 0; i < IMAGE_CHANNELS; i++)
        pixel[i] = (uint8_t)lround(pixel[i] + opacity * (UINT8_MAX * channels[i] - pixel[i]));
}

typedef struct rectangle {
    double x, y, width, height, rounding; /* in ems */
} rectangle;

/* With a NULL `ink`, it is filled with the colour map. */
static void fill(const painter *brush, rectangle area, const colour *ink, double opacity) {
    int left = (int)lround(area.x * brush->em);
    int top = (int)lround(area.y * brush->em);
    int width = (int)lround(area.width * brush->em);
    int height = (int)lround(area.height * brush->em);
    double radius = area.rounding * brush->em;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            double out_x = greater(fabs(x + 0.5 - width / 2.0) - width / 2.0 + radius, 0);
            double out_y = greater(fabs(y + 0.5 - height / 2.0) - height / 2.0 + radius, 0);
            double covered = clamp(radius + 0.5 - hypot(out_x, out_y), 0, 1);
            blend(brush, left + x, top + y, ink ? *ink : colour_map((x + 0.5) / width),
                  covered * opacity);
        }
    }
}

/* Loads a letter into the font's glyph, and returns its width in pixels. */
static int load_letter(const painter *brush, wchar_t letter) {
    FT_Load_Char(brush->font, (FT_ULong)letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT);
    return (int)(brush->font->glyph->advance.x / SUBPIXELS);
}

/* `align` is 0 to start the text at x, 1 to end it there. It is cut short at the bar's width. */
static void write_text(const painter *brush, const char *text, double x, double baseline,
                       double align) {
    wchar_t letters[MAX_LETTERS];
    char *in = (char *)text;
    char *out = (char *)letters;
    size_t room = sizeof letters;
    iconv(brush->to_letters, &in, &(size_t){strlen(text)}, &out, &room);
    size_t decoded = (sizeof letters - room) / sizeof *letters;

    size_t count = 0;
    int width = 0;
    while (count < decoded && width < (BAR_WIDTH - 1) * brush->em)
        width += load_letter(brush, letters[count++]);
    int left = (int)lround(x * brush->em - align * width);
    for (size_t i = 0; i < count; i++) {
        int advance = load_letter(brush, letters[i]);
        FT_GlyphSlot glyph = brush->font->glyph;
        int top = (int)lround(baseline * brush->em) - glyph->bitmap_top;
        for (int row = 0; row < (int)glyph->bitmap.rows; row++)
            for (int column = 0; column < (int)glyph->bitmap.width; column++)
                blend(brush, left + glyph->bitmap_left + column, top + row, TEXT,
                      glyph->bitmap.buffer[row * glyph->bitmap.pitch + column] / (double)UINT8_MAX);
        left += advance;
    }
}

/* Labels a share of the bar, with the digits that tell it from the other labels. */
static void write_value(const painter *brush, value_range range, double share, double x, double y) {
    const double most_decimals = 9;
    double span = range.high - range.low;
    double value = range.low + share * span;
    char text[MAX_LETTERS];
    if (span > 0)
        snprintf(text, sizeof text, "%.*f", (int)clamp(2 - floor(log10(span)), 0, most_decimals),
                 value);
    else
        snprintf(text, sizeof text, "%g", value);
    write_text(brush, text, x + share * BAR_WIDTH, y, share);
}

/* Returns the card's width. */
static double paint_card(const painter *brush, const legend *key, double left, double top) {
    const double title_base = top + 1.5;
    const double value_base = top + 4.2;
    double width = BAR_WIDTH + 2 * PADDING + (key->off_track ? KEY_WIDTH : 0);
    rectangle bar = {left + PADDING, top + 2.1, BAR_WIDTH, 0.8, 0.2};
    fill(brush, (rectangle){left, top, width, CARD_HEIGHT, CARD_ROUNDING}, &CARD, CARD_OPACITY);
    write_text(brush, key->title, bar.x, title_base, 0);

    bool varies = key->range.high > key->range.low;
    colour only = colour_map(range_share(key->range, key->range.low));
    fill(brush, bar, varies ? NULL : &only, 1);
    if (varies) {
        write_value(brush, key->range, 0, bar.x, value_base);
        write_value(brush, key->range, 1, bar.x, value_base);
    } else {
        write_value(brush, key->range, 0.5, bar.x, value_base);
    }
    if (key->off_track) {
        bar.x += BAR_WIDTH + PADDING;
        bar.width = KEY_WIDTH - PADDING;
        fill(brush, bar, &OFF_TRACK_COLOUR, 1);
        write_text(brush, "off track", bar.x + bar.width / 2, value_base, 0.5);
    }
    return width;
}

bool legend_paint(image *picture, const legend *legends, size_t count, trk_error *error) {
    if (!count)
        return true;
    painter brush = {.picture = picture, .em = em_pixels(picture->width, picture->height)};
    FT_Library library;
    if (FT_Init_FreeType(&library))
        return fail_memory(error);
    bool opened = !FT_New_Face(library, LEGEND_FONT, 0, &brush.font) &&
                  !FT_Set_Pixel_Sizes(brush.font, 0, (FT_UInt)brush.em);
    if (opened) {
        brush.to_letters = iconv_open("WCHAR_T", "UTF-8");
        double left = PADDING;
        double top = picture->height / brush.em - CARD_HEIGHT - PADDING;
        for (size_t i = 0; i < count; i++)
            left += paint_card(&brush, &legends[i], left, top) + PADDING;
        iconv_close(brush.to_letters);
    }
    FT_Done_FreeType(library);
    return opened || FAIL(error, TRK_ERROR_SYSTEM,
                          "%s: cannot open the legend's font; install DejaVu Sans", LEGEND_FONT);
}
