#version 330 core
// The edges of a triangle. Each of two neighbours draws half of the line between them.

in vec3 corner_shares;

uniform vec4 ink;

out vec4 colour;

const float HALF_WIDTH_UNITS = 0.4;

void main() {
    vec3 across = dFdx(corner_shares), down = dFdy(corner_shares);
    vec3 pixels = corner_shares / max(sqrt(across * across + down * down), 1e-20);
    float to_edge = min(pixels.x, min(pixels.y, pixels.z));
    colour = ink * clamp(HALF_WIDTH_UNITS * unit_pixels + 0.5 - to_edge, 0.0, 1.0);
    if (is_behind_land())
        discard;
}
