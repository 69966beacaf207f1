#version 330 core
// The vertices of a landscape: land_vertex in src/render/ground/landscape.h.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec4 in_normal; // w is how wild the grass is

uniform vec3 origin; // its place
uniform float sink;  // in pixels

out vec3 place;
out vec4 normal;

void main() {
    place = in_position + origin;
    normal = in_normal;
    // Simplified land strays by a share of a pixel, and a road is drawn only that exactly too. So
    // it is drawn lower by as much, and never covers a road, from any distance or angle.
    gl_Position = project(place - vec3(0.0, 0.0, sink * pixel_at(place)));
}
