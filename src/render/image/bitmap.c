/* Decoding with libpng and libjpeg. */
#include "render/image/bitmap.h"

#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>
#include <png.h>

#include "base/fail.h"
#include "platform/file.h"

enum { PNG_FIRST_BYTE = 0x89, JPEG_FIRST_BYTE = 0xff };

static bool allocate(bitmap *picture, const char *file, size_t width, size_t height,
                     trk_error *error) {
    if (width > MAX_BITMAP_SIDE || height > MAX_BITMAP_SIDE)
        return FAIL(error, TRK_ERROR_LIMIT, "%s: it is %zux%zu pixels, and a side may have %d",
                    file, width, height, MAX_BITMAP_SIDE);
    *picture = (bitmap){(int)width, (int)height, calloc(width * height, BITMAP_CHANNELS)};
    return picture->pixels || fail_memory(error);
}

static bool fail_damaged(const char *file, const char *cause, trk_error *error) {
    return FAIL(error, TRK_ERROR_INPUT, "%s: cannot read the picture: %s", file, cause);
}

static bool read_png(FILE *stream, const char *file, bitmap *picture, trk_error *error) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_stdio(&png, stream))
        return fail_damaged(file, png.message, error);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    bool done = allocate(picture, file, png.width, png.height, error) &&
                (png_image_finish_read(&png, NULL, picture->pixels, 0, NULL) ||
                 fail_damaged(file, png.message, error));
    png_image_free(&png);
    return done;
}

/* By itself, libjpeg prints its warnings, and exits on an error. */
typedef struct jpeg_reader {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
} jpeg_reader;

static void escape(j_common_ptr decoder) {
    longjmp(((jpeg_reader *)decoder)->escape, 1);
}

static void keep_quiet(j_common_ptr decoder) {
    (void)decoder;
}

static bool decode_jpeg(jpeg_reader *reader, FILE *stream, const char *file, bitmap *picture,
                        trk_error *error) {
    struct jpeg_decompress_struct *decoder = &reader->decoder;
    if (setjmp(reader->escape)) {
        char cause[JMSG_LENGTH_MAX];
        reader->errors.format_message((j_common_ptr)decoder, cause);
        return fail_damaged(file, cause, error);
    }
    jpeg_create_decompress(decoder);
    jpeg_stdio_src(decoder, stream);
    jpeg_read_header(decoder, TRUE);
    decoder->out_color_space = JCS_EXT_RGBA;
    if (!allocate(picture, file, decoder->image_width, decoder->image_height, error))
        return false;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < decoder->output_height) {
        size_t row = (size_t)decoder->output_scanline * decoder->output_width * BITMAP_CHANNELS;
        jpeg_read_scanlines(decoder, &(JSAMPROW){picture->pixels + row}, 1);
    }
    return true;
}

static bool read_jpeg(FILE *stream, const char *file, bitmap *picture, trk_error *error) {
    jpeg_reader reader = {0};
    reader.decoder.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = escape;
    reader.errors.output_message = keep_quiet;
    bool done = decode_jpeg(&reader, stream, file, picture, error);
    jpeg_destroy_decompress(&reader.decoder);
    return done;
}

bool bitmap_read(const char *file, bitmap *picture, trk_error *error) {
    if (is_special_file(file))
        return fail_damaged(file, SPECIAL_FILE_TEXT, error);
    FILE *stream = tm_open_to_read(file);
    if (!stream)
        return fail_damaged(file, strerror(errno), error);
    bitmap read = {0};
    int first = ungetc(getc(stream), stream);
    bool done = first == PNG_FIRST_BYTE    ? read_png(stream, file, &read, error)
                : first == JPEG_FIRST_BYTE ? read_jpeg(stream, file, &read, error)
                                           : fail_damaged(file, "it is not PNG or JPEG", error);
    fclose(stream);
    if (done)
        *picture = read;
    else
        free(read.pixels);
    return done;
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

static void average(const bitmap *from, pixel_span across, pixel_span down, uint8_t *pixel) {
    size_t count = (across.end - across.first) * (down.end - down.first);
    for (size_t channel = 0; channel < BITMAP_CHANNELS; channel++) {
        size_t sum = count / 2;
        for (size_t y = down.first; y < down.end; y++)
            for (size_t x = across.first; x < across.end; x++)
                sum += from->pixels[(y * (size_t)from->width + x) * BITMAP_CHANNELS + channel];
        pixel[channel] = (uint8_t)(sum / count);
    }
}

void bitmap_resample(const bitmap *from, const bitmap *to) {
    uint8_t *pixel = to->pixels;
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++, pixel += BITMAP_CHANNELS)
            average(from, span_under(x, to->width, from->width),
                    span_under(y, to->height, from->height), pixel);
}
