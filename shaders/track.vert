#version 330 core
// The vertices of all meshes, for every pass that draws them. A vertex finds its path, its chunk
// and its material from its number, through the tables of src/render/track/drawn_track.h.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in float in_u;
layout(location = 3) in float in_v;
// A patch's vertices have these too: patch_vertex in src/render/track/patches.c.
layout(location = 4) in float in_section;
layout(location = 5) in uvec2 in_owners; // its path, and its chunk
layout(location = 6) in uvec4 in_style;

uniform usamplerBuffer owners;
uniform usamplerBuffer paths; // path_row
uniform samplerBuffer chunks; // chunk_row
uniform usamplerBuffer styles;
uniform samplerBuffer values;
uniform bool from_patch;
uniform bool is_packed; // as trk_packed_vertex
uniform int rank_count;
uniform vec2 lift_units;  // x for all, and y more for each rank
uniform vec2 value_scale; // takes a value to the colour map: x * value + y
uniform int band_path;
uniform bool coloured;
uniform vec4 ink; // if it is transparent, the path's own colour is used

out vec3 place;
out vec3 normal;
out float u;
out float s;
out float cycle;
out float section;
out float share; // of the colour map
out float rebuilt;
out vec4 paint;
flat out vec3 own_colour; // the material's, as light
flat out uint flags;
flat out float typical_width;
flat out float band_per_metre; // the share of the band; 0 if the path has none

invariant gl_Position;

const vec2 PACKED_UV_SCALE = vec2(16384.0, 65535.0);
const float PACKED_NORMAL_SCALE = 511.0;
const int GRAIN_VERTICES = 16;
const float MAX_HAIRLINE_LIGHTNESS = 0.26; // a lighter one would be lost on the ground

void main() {
    int path = int(from_patch ? in_owners.x : texelFetch(owners, gl_VertexID / GRAIN_VERTICES).x);
    ivec4 vertices = ivec4(texelFetch(paths, 3 * path)); // first, in a slot, in a section; a row
    uvec4 second = texelFetch(paths, 3 * path + 1);
    ivec2 firsts = ivec2(second.xy); // a value, and a style
    vec2 road_u = uintBitsToFloat(second.zw);
    vec4 metres = uintBitsToFloat(texelFetch(paths, 3 * path + 2)); // width, cycle, length; a flag

    int vertex = from_patch ? int(in_owners.y) * vertices.y + int(in_section) * vertices.z
                            : gl_VertexID - vertices.x;
    int slot = vertex / vertices.y;
    int row = (vertex - slot * vertices.y) / vertices.z;
    int column = vertex - slot * vertices.y - row * vertices.z;
    vec4 origin = texelFetch(chunks, 2 * (vertices.w + slot));
    vec4 chunk = texelFetch(chunks, 2 * (vertices.w + slot) + 1); // s, rebuilt, steps, length
    vec2 uv = vec2(in_u, in_v) * (is_packed ? vec2(1.0, chunk.w) / PACKED_UV_SCALE : vec2(1.0));

    // Both terms of the sum are on the lattice, so two chunks agree exactly on a shared vertex.
    place = (in_position + origin.xyz) - eye.xyz;
    normal = is_packed ? in_normal / PACKED_NORMAL_SCALE : in_normal;
    u = (uv.x - road_u.x) / (road_u.y - road_u.x);
    s = chunk.x + uv.y;
    cycle = origin.w + uv.y / metres.y;
    section = from_patch ? in_section : float(row);
    rebuilt = chunk.y;
    bool on_cap = section > chunk.z;
    uvec4 style =
        from_patch ? in_style : texelFetch(styles, firsts.y + 2 * column + (on_cap ? 2 : 1));
    own_colour = to_linear(uintBitsToFloat(style.rgb));
    flags = style.w | (metres.w > 0.0 && (style.w & IS_MAIN) != 0u ? START_LINE : 0u);
    typical_width = metres.x;
    band_per_metre = path == band_path ? 1.0 / metres.z : 0.0;

    share = 0.0;
    if (coloured) {
        int before = firsts.x + vertex / vertices.z;
        float value = mix(texelFetch(values, before).x,
                          texelFetch(values, before + int(ceil(fract(section)))).x, fract(section));
        share = value * value_scale.x + value_scale.y;
    }
    paint = ink;
#ifdef HAIRLINE
    if (ink.a == 0.0) {
        vec3 own = uintBitsToFloat(texelFetch(styles, firsts.y).rgb);
        own *= min(MAX_HAIRLINE_LIGHTNESS / dot(own, vec3(0.3, 0.6, 0.1)), 1.0);
        paint = vec4(coloured ? colour_map(share) : own, 1.0);
    }
    paint.rgb = mix(paint.rgb, REBUILT, rebuilt);
    paint.rgb = mix(paint.rgb, to_srgb(HAZE), coloured ? 0.0 : haze_at(place));
#endif

    // Where a track crosses itself at one height, the later pass lies on top.
    float rank = float(path % rank_count) + s / metres.z;
    gl_Position = lift(project(place), place, lift_units.x + lift_units.y * rank);
}
