/* The versions of OpenGL to ask for, highest first. Mesa answers any request with the highest that
 * it has, but NVIDIA gives exactly what was asked for, so a request for 3.3 would hide the rest. */
#ifndef GPU_CONTEXT_VERSIONS_H
#define GPU_CONTEXT_VERSIONS_H

typedef struct gpu_version {
    int major, minor;
} gpu_version;

static const gpu_version gpu_versions[] = {{4, 6}, {4, 5}, {4, 4}, {4, 3},
                                           {4, 2}, {4, 1}, {4, 0}, {3, 3}};

#endif
