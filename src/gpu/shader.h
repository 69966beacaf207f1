/* Building programs from the files of shaders/. */
#ifndef GPU_SHADER_H
#define GPU_SHADER_H

#include <glad/gl.h>
#include <trackmesh/base.h>

typedef struct gpu_program_desc {
    /* File names, such as "track.vert", or NULL. Each file's first line is its #version. */
    const char *vertex, *geometry, *fragment, *compute;
    const char *defines;         /* optional text that goes after that line in every stage */
    const char *common;          /* an optional file, without a #version, that goes after those */
    const char *fragment_common; /* the same, next, in the fragment stage alone */
    const char *const *feedback; /* outputs for transform feedback, interleaved */
    int feedback_count;
} gpu_program_desc;

/* Returns 0 on failure, with the start of the compiler's log as the error. */
GLuint gpu_program_build(const gpu_program_desc *desc, trk_error *error);

#endif
