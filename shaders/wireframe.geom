#version 330 core
// Tells each pixel where it lies in its triangle, since core OpenGL's own lines are one pixel wide.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

out vec3 corner_shares;

void main() {
    for (int i = 0; i < 3; i++) {
        corner_shares = vec3(equal(ivec3(i), ivec3(0, 1, 2)));
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
