/* Decoding pictures with libpng and libjpeg, and turning them by what libexif finds. */
#include "io/bitmap.h"

#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>
#include <libexif/exif-data.h>
#include <png.h>

#include "base/fail.h"
#include "platform/file.h"
#include "track/text.h"

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"
#define JPEG_MAGIC "\xff\xd8\xff"
#define EXIF_MAGIC "Exif"

enum { READ_BYTES = 1 << 16, MAX_FILE_BYTES = 256000000 };
enum { UPRIGHT = 1, LAST_ORIENTATION = 8, EXIF_MARKER = JPEG_APP0 + 1, JPEG_QUALITY = 95 };

/* ---- Files ----------------------------------------------------------------------------------- */

static bool has_magic(const void *bytes, size_t size, const char *magic) {
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool read_stream(FILE *stream, byte_list *bytes, bool *is_jpeg, trk_error *error) {
    do {
        void *block = extend_bytes(bytes, READ_BYTES);
        if (!block)
            return fail_memory(error);
        bytes->size -= READ_BYTES - fread(block, 1, READ_BYTES, stream);
        if (ferror(stream))
            return FAIL(error, TRK_ERROR_INPUT, "cannot read it: %s", strerror(errno));
        *is_jpeg = has_magic(bytes->items, bytes->size, JPEG_MAGIC);
        if (!*is_jpeg && !has_magic(bytes->items, bytes->size, PNG_MAGIC))
            return FAIL(error, TRK_ERROR_INPUT, "it is not a PNG or JPEG picture");
        if (bytes->size > MAX_FILE_BYTES)
            return FAIL(error, TRK_ERROR_LIMIT, "it is over the limit of %d bytes", MAX_FILE_BYTES);
    } while (!feof(stream));
    return true;
}

bool tm_picture_load(const char *file, byte_list *bytes, bool *is_jpeg, trk_error *error) {
    if (is_special_file(file))
        return FAIL(error, TRK_ERROR_INPUT, SPECIAL_FILE_TEXT);
    FILE *stream = tm_open_to_read(file);
    if (!stream)
        return FAIL(error, TRK_ERROR_INPUT, "cannot open it: %s", strerror(errno));
    bool done = read_stream(stream, bytes, is_jpeg, error);
    fclose(stream);
    return done;
}

static bool allocate(trk_bitmap *picture, size_t width, size_t height, trk_error *error) {
    if (width > TRK_MAX_BITMAP_SIDE || height > TRK_MAX_BITMAP_SIDE)
        return FAIL(error, TRK_ERROR_LIMIT, "it is %zux%zu pixels, and a side may have %d", width,
                    height, TRK_MAX_BITMAP_SIDE);
    *picture = (trk_bitmap){(int)width, (int)height, calloc(width * height, TRK_BITMAP_CHANNELS)};
    return picture->pixels || fail_memory(error);
}

static uint8_t *pixel_at(const trk_bitmap *picture, size_t x, size_t y) {
    return picture->pixels + (y * (size_t)picture->width + x) * TRK_BITMAP_CHANNELS;
}

static bool fail_damaged(const char *cause, trk_error *error) {
    return FAIL(error, TRK_ERROR_INPUT, "cannot read the picture: %s", cause);
}

static bool decode_png(const byte_list *bytes, trk_bitmap *picture, trk_error *error) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes->items, bytes->size))
        return fail_damaged(png.message, error);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    bool done = allocate(picture, png.width, png.height, error) &&
                (png_image_finish_read(&png, NULL, picture->pixels, 0, NULL) ||
                 fail_damaged(png.message, error));
    png_image_free(&png);
    return done;
}

/* ---- JPEG ------------------------------------------------------------------------------------ */

/* By itself, libjpeg prints its warnings, and exits on an error. */
typedef struct jpeg_guard {
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    char cause[JMSG_LENGTH_MAX];
} jpeg_guard;

static void escape(j_common_ptr codec) {
    jpeg_guard *guard = (jpeg_guard *)codec->err;
    guard->errors.format_message(codec, guard->cause);
    longjmp(guard->escape, 1);
}

static void keep_quiet(j_common_ptr codec) {
    (void)codec;
}

static struct jpeg_error_mgr *guard_errors(jpeg_guard *guard) {
    jpeg_std_error(&guard->errors);
    guard->errors.error_exit = escape;
    guard->errors.output_message = keep_quiet;
    return &guard->errors;
}

/* As EXIF numbers them. A tag that is missing or makes no sense is UPRIGHT. */
static int orientation_of(const struct jpeg_decompress_struct *decoder) {
    jpeg_saved_marker_ptr marker = decoder->marker_list;
    while (marker && !has_magic(marker->data, marker->data_length, EXIF_MAGIC))
        marker = marker->next;
    ExifData *exif = marker ? exif_data_new_from_data(marker->data, marker->data_length) : NULL;
    ExifEntry *tag =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    int found = tag && tag->format == EXIF_FORMAT_SHORT && tag->size >= sizeof(ExifShort)
                    ? exif_get_short(tag->data, exif_data_get_byte_order(exif))
                    : UPRIGHT;
    exif_data_unref(exif);
    return found >= UPRIGHT && found <= LAST_ORIENTATION ? found : UPRIGHT;
}

/* Each row of the file goes straight to its place, which may be a column. */
static bool decode_rows(struct jpeg_decompress_struct *decoder, int orientation,
                        trk_bitmap *picture, trk_error *error) {
    static const struct {
        bool transposed, from_right, from_bottom;
    } turns[LAST_ORIENTATION] = {{0, 0, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1},
                                 {1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0, 1}};
    bool transposed = turns[orientation - 1].transposed;
    size_t width = transposed ? decoder->image_height : decoder->image_width;
    size_t height = transposed ? decoder->image_width : decoder->image_height;
    if (!allocate(picture, width, height, error))
        return false;
    decoder->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(decoder);
    JSAMPARRAY rows = decoder->mem->alloc_sarray((j_common_ptr)decoder, JPOOL_IMAGE,
                                                 decoder->output_width * TRK_BITMAP_CHANNELS, 1);
    for (size_t row = 0; row < decoder->output_height; row++) {
        jpeg_read_scanlines(decoder, rows, 1);
        for (size_t column = 0; column < decoder->output_width; column++) {
            size_t x = transposed ? row : column, y = transposed ? column : row;
            memcpy(pixel_at(picture, turns[orientation - 1].from_right ? width - 1 - x : x,
                            turns[orientation - 1].from_bottom ? height - 1 - y : y),
                   rows[0] + column * TRK_BITMAP_CHANNELS, TRK_BITMAP_CHANNELS);
        }
    }
    return true;
}

typedef struct jpeg_reader {
    struct jpeg_decompress_struct decoder;
    jpeg_guard guard;
    int orientation;
} jpeg_reader;

/* A NULL `picture` reads only the orientation. */
static bool run_decoder(jpeg_reader *reader, const byte_list *bytes, trk_bitmap *picture,
                        trk_error *error) {
    struct jpeg_decompress_struct *decoder = &reader->decoder;
    if (setjmp(reader->guard.escape))
        return fail_damaged(reader->guard.cause, error);
    jpeg_create_decompress(decoder);
    jpeg_mem_src(decoder, (const unsigned char *)bytes->items, (unsigned long)bytes->size);
    jpeg_save_markers(decoder, EXIF_MARKER, USHRT_MAX);
    jpeg_read_header(decoder, TRUE);
    reader->orientation = orientation_of(decoder);
    return !picture || decode_rows(decoder, reader->orientation, picture, error);
}

static bool decode_jpeg(const byte_list *bytes, trk_bitmap *picture, int *orientation,
                        trk_error *error) {
    jpeg_reader reader = {.orientation = UPRIGHT};
    reader.decoder.err = guard_errors(&reader.guard);
    bool done = run_decoder(&reader, bytes, picture, error);
    jpeg_destroy_decompress(&reader.decoder);
    *orientation = reader.orientation;
    return done;
}

typedef struct jpeg_writer {
    struct jpeg_compress_struct encoder;
    struct jpeg_destination_mgr destination;
    jpeg_guard guard;
    byte_list *file;
} jpeg_writer;

static boolean add_room(j_compress_ptr encoder) {
    jpeg_writer *writer = (jpeg_writer *)encoder;
    writer->destination.next_output_byte = extend_bytes(writer->file, READ_BYTES);
    writer->destination.free_in_buffer = READ_BYTES;
    if (!writer->destination.next_output_byte)
        longjmp(writer->guard.escape, 1);
    return TRUE;
}

static void start_file(j_compress_ptr encoder) {
    ((jpeg_writer *)encoder)->file->size = 0;
    add_room(encoder);
}

static void end_file(j_compress_ptr encoder) {
    ((jpeg_writer *)encoder)->file->size -= encoder->dest->free_in_buffer;
}

/* With a picture that libjpeg has itself decoded, only memory can fail. */
static bool run_encoder(jpeg_writer *writer, const trk_bitmap *picture) {
    struct jpeg_compress_struct *encoder = &writer->encoder;
    if (setjmp(writer->guard.escape))
        return false;
    jpeg_create_compress(encoder);
    encoder->dest = &writer->destination;
    encoder->image_width = (JDIMENSION)picture->width;
    encoder->image_height = (JDIMENSION)picture->height;
    encoder->input_components = TRK_BITMAP_CHANNELS;
    encoder->in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, JPEG_QUALITY, TRUE);
    jpeg_start_compress(encoder, TRUE);
    while (encoder->next_scanline < encoder->image_height)
        jpeg_write_scanlines(encoder, &(JSAMPROW){pixel_at(picture, 0, encoder->next_scanline)}, 1);
    jpeg_finish_compress(encoder);
    return true;
}

/* One whose header libjpeg cannot read is left for the program that gets it to judge. */
bool tm_jpeg_make_upright(byte_list *bytes, trk_error *error) {
    int orientation = UPRIGHT;
    decode_jpeg(bytes, NULL, &orientation, NULL);
    if (orientation == UPRIGHT)
        return true;
    trk_bitmap picture = {0};
    jpeg_writer writer = {.destination = {NULL, 0, start_file, add_room, end_file}, .file = bytes};
    writer.encoder.err = guard_errors(&writer.guard);
    bool done = decode_jpeg(bytes, &picture, &orientation, error) &&
                (run_encoder(&writer, &picture) || fail_memory(error));
    jpeg_destroy_compress(&writer.encoder);
    trk_bitmap_free(&picture);
    return done;
}

/* ---- Bitmaps --------------------------------------------------------------------------------- */

bool trk_bitmap_read(const char *file, trk_bitmap *bitmap, trk_error *error) {
    byte_list bytes = {0};
    trk_bitmap read = {0};
    bool is_jpeg = false;
    bool done =
        tm_picture_load(file, &bytes, &is_jpeg, error) &&
        (is_jpeg ? decode_jpeg(&bytes, &read, &(int){0}, error) : decode_png(&bytes, &read, error));
    tm_bytes_free(&bytes);
    if (done)
        *bitmap = read;
    else
        trk_bitmap_free(&read);
    return done || FAIL_AT(error, "%s", file);
}

void trk_bitmap_free(trk_bitmap *bitmap) {
    free(bitmap->pixels);
    *bitmap = (trk_bitmap){0};
}
