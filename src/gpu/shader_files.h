/* The files of shaders/, which the build embeds. */
#ifndef GPU_SHADER_FILES_H
#define GPU_SHADER_FILES_H

typedef struct gpu_shader_file {
    const char *name;
    const char *text;
} gpu_shader_file;

/* Ends with a NULL name. */
extern const gpu_shader_file gpu_shader_files[];

#endif
