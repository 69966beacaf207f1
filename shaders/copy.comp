#version 430 core
// What the strategy `compute` does with vertices that are ready made: it copies them into place.

layout(local_size_x = 256) in;

layout(std430, binding = 0) readonly buffer Job { uvec4 from[]; };
layout(std430, binding = 1) writeonly buffer Vertices { uvec4 to[]; };

void main() {
    if (gl_GlobalInvocationID.x < uint(from.length()))
        to[gl_GlobalInvocationID.x] = from[gl_GlobalInvocationID.x];
}
