#version 330 core
// Plain colour, premultiplied by its opacity.

#ifdef STROKE
#define paint stroke_paint
#endif

in vec4 paint;
out vec4 colour;

void main() {
    colour = vec4(paint.rgb * paint.a, paint.a);
}
