#version 330 core
// The lit surface of a landscape.

in vec3 place;
in vec4 normal;

out vec4 colour;

void main() {
    colour = vec4(to_srgb(land_light(place, normal.xyz, normal.w)), 1.0);
}
