#version 330 core
// One triangle that covers the window, with the line of sight at each corner.

out vec3 aside; // from the centre's line of sight, where the clip w is 1

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    vec2 metres = (corner - centre) * half_size * spread;
    aside = metres.x * right.xyz + metres.y * up.xyz;
    gl_Position = vec4(corner, 1.0, 1.0); // behind everything
}
