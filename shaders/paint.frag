#version 330 core
// Plain colour, premultiplied by its opacity.

#ifdef STROKE
#define paint stroke_paint
noperspective in vec3 stroke_place; // along and across, and the stroke's length, in half widths
uniform bool round_ends;
#endif

uniform bool is_on_top;

in vec4 paint;
out vec4 colour;

void main() {
    float opacity = paint.a;
#ifdef STROKE
    float beyond = stroke_place.x - clamp(stroke_place.x, 0.0, stroke_place.z);
    float pixel = length(vec2(dFdx(stroke_place.y), dFdy(stroke_place.y)));
    if (round_ends)
        opacity *= clamp((1.0 - length(vec2(beyond, stroke_place.y))) / pixel + 0.5, 0.0, 1.0);
#endif
    colour = vec4(paint.rgb * opacity, opacity);
    if (!is_on_top && is_behind_land())
        discard;
}
