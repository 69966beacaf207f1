/* Writing PNG files. */
#include "render/image/image.h"

#include <png.h>
#include <trackmesh/io.h>

#include "base/fail.h"

static bool write_png(FILE *stream, void *context, trk_error *error) {
    const image *picture = context;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)picture->width,
                     .height = (png_uint_32)picture->height,
                     .format = PNG_FORMAT_RGB};
    int bottom_up = -picture->width * IMAGE_CHANNELS;
    /* The caller reports the stream's own errors, with the file's name and the cause. */
    return png_image_write_to_stdio(&png, stream, false, picture->pixels, bottom_up, NULL) ||
           ferror(stream) || FAIL(error, TRK_ERROR_SYSTEM, "cannot make a PNG: %s", png.message);
}

bool image_write_png(image *picture, const char *file, trk_error *error) {
    return trk_write_file(file, write_png, picture, error);
}
