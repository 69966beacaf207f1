/* Writing any file safely, for programs. */
#include <trackmesh/write.h>

#include "platform/file.h"

bool trk_write_file(const char *file, trk_writer *writer, void *context, trk_error *error) {
    return tm_replace_file(file, writer, context, error);
}
