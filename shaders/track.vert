#version 330 core
// A mesh's vertices, for every pass that draws them. A vertex finds its chunk from its number.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in float in_u;
layout(location = 3) in float in_v;

uniform samplerBuffer chunks; // two texels each, from first_slot on: chunk_row in batch.h
uniform samplerBuffer values; // of the colouring, one for each section of each slot
uniform int first_slot;
uniform int slot_vertices;
uniform int column_count;
uniform vec3 eye_rest;      // from the lattice point that origins are measured from
uniform float cycle_length; // metres in which the markings repeat
uniform vec2 lift_along;    // units of lift at s = 0, and for each metre
uniform vec2 value_scale;   // takes a value to the colour map: x * value + y
uniform bool coloured;
uniform bool flattened; // onto the ground, for a shadow
uniform vec4 ink;

out vec3 place;
out vec3 normal;
out float u;
out float s;
out float cycle;
out float section;
out float share; // of the colour map
out float rebuilt;
out vec4 paint;

invariant gl_Position;

void main() {
    int slot = gl_VertexID / slot_vertices;
    vec4 origin = texelFetch(chunks, 2 * (slot - first_slot));
    vec4 chunk = texelFetch(chunks, 2 * (slot - first_slot) + 1);

    // Both terms of the sum are on the lattice, so two chunks agree exactly on a shared vertex.
    place = (in_position + origin.xyz) - eye_rest;
    if (flattened)
        place.z = ground;
    normal = in_normal;
    u = in_u;
    s = chunk.x + in_v;
    cycle = origin.w + in_v / cycle_length;
    section = float((gl_VertexID - slot * slot_vertices) / column_count);
    rebuilt = chunk.y;

    share = 0.0;
    paint = ink;
    if (coloured) {
        share = texelFetch(values, gl_VertexID / column_count).x * value_scale.x + value_scale.y;
        paint.rgb = colour_map(share);
    }
#ifdef SPINE
    if (!flattened)
        paint.rgb = mix(paint.rgb, REBUILT, rebuilt);
#endif

    // Where a track crosses itself at one height, the later pass lies on top.
    gl_Position = lift(project(place), place, lift_along.x + lift_along.y * s);
}
