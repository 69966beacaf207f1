#version 330 core
// The instances of a model: model_vertex and model_instance in src/render/objects/models.c.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_colour; // its alpha is how glossy it is
layout(location = 3) in float in_painted; // 1 if it takes the instance's colour, or else 0
layout(location = 4) in vec3 in_origin; // from the anchor
layout(location = 5) in vec3 in_forward; // as long as the scale
layout(location = 6) in vec3 in_up;
layout(location = 7) in vec4 in_paint; // its alpha is how light the whole instance is; 0.5 is as made

uniform bool can_shrink;
uniform float lift_units;

out vec3 place;
out vec3 normal;
out vec4 surface;

void main() {
    mat3 axes = mat3(in_forward, cross(in_up, in_forward), in_up * length(in_forward));
    vec3 origin = in_origin - eye.xyz;
    // At the horizon it shrinks away, or it would stand in the sky.
    float size = can_shrink ? clamp(8.0 - 8.0 * length(origin) * haze_scale, 0.0, 1.0) : 1.0;
    place = size * (axes * in_position) + origin;
    normal = axes * in_normal;
    surface = vec4(to_linear(mix(in_colour.rgb, in_paint.rgb, in_painted)) * 2.0 * in_paint.a,
                   in_colour.a);
    gl_Position = lift(project(place), place, lift_units);
}
