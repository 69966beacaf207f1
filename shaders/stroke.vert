#version 330 core
// The ends of strokes, and the corners of the picked triangle.

layout(location = 0) in vec3 in_place;
layout(location = 1) in vec4 in_paint;

uniform vec4 ink; // unless it is transparent, it replaces every paint

out vec3 place;
out vec4 paint;

void main() {
    place = in_place - eye.xyz;
    paint = ink.a > 0.0 ? ink : in_paint;
    gl_Position = project(place);
    gl_Position.z = near > 0.0 ? gl_Position.z : 0.0;
}
