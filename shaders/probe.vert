#version 330 core
// Passes on what it fetched, for transform feedback. The outputs are those of gpu_fetch.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in float u;
layout(location = 3) in float v;

out vec4 first_values;
out vec4 last_values;
flat out int vertex;

void main() {
    first_values = vec4(position, normal.x);
    last_values = vec4(normal.yz, u, v);
    vertex = gl_VertexID;
    // Far to the right of the view, unless an attribute is enormous. Every one of them counts.
    vec4 sum = first_values + last_values;
    gl_Position = vec4(vec2(4, 0) + 1e-9 * (sum.xy + sum.zw), 0, 1);
}
