#version 330 core
// Widens a line on screen, which core OpenGL's own lines need not do. The line is a vertex's normal
// with NORMALS, the middle of a step of track with HAIRLINE, and otherwise a plain line.

#if defined(NORMALS)
layout(points) in;
in vec3 normal[];
flat in float typical_width[];
#elif defined(HAIRLINE)
layout(lines_adjacency) in; // left and right of one section, then of another
#else
layout(lines) in;
#endif
layout(triangle_strip, max_vertices = 4) out;

in vec3 place[];
in vec4 paint[];

uniform vec2 stroke_width; // the greater of x units and y metres
uniform vec2 stroke_lift;  // x units and y metres more
uniform bool round_ends;

out vec4 stroke_paint;
noperspective out vec3 stroke_place;

// `outward` is -1 at the start, and 1 at the end, which is `run` units along.
void emit_end(vec3 end, vec4 clip, float outward, vec2 along, float run, vec4 end_paint,
              float thinning) {
    float units_per_metre = 1.0 / (spread * clip.w);
    float half_width = 0.5 * thinning * max(stroke_width.x, stroke_width.y * units_per_metre);
    clip = lift(clip, end, stroke_lift.x + stroke_lift.y * units_per_metre);
    // Flat ends overlap a little, to close the gaps at bends.
    float beyond = outward * (round_ends ? half_width : min(half_width, 1.0));
    for (int side = -1; side <= 1; side += 2) {
        vec2 offset = along * beyond + vec2(-along.y, along.x) * half_width * float(side);
        gl_Position = vec4(clip.xy + offset / half_size * clip.w, clip.zw);
        stroke_paint = end_paint;
        stroke_place = vec3(max(outward, 0.0) * run + beyond, float(side) * half_width, run) /
                       half_width;
        EmitVertex();
    }
}

void emit_stroke(vec3 a, vec3 b, vec4 paint_a, vec4 paint_b, float thinning) {
    if (near > 0.0) {
        vec2 depth = vec2(dot(a, forward.xyz), dot(b, forward.xyz)) - near;
        if (max(depth.x, depth.y) <= 0.0)
            return;
        if (depth.x < 0.0)
            a = mix(a, b, depth.x / (depth.x - depth.y));
        else if (depth.y < 0.0)
            b = mix(b, a, depth.y / (depth.y - depth.x));
    }
    vec4 clip_a = project(a);
    vec4 clip_b = project(b);
    vec2 run = (clip_b.xy / clip_b.w - clip_a.xy / clip_a.w) * half_size;
    vec2 along = dot(run, run) > 1e-12 ? normalize(run) : vec2(1.0, 0.0);
    emit_end(a, clip_a, -1.0, along, length(run), paint_a, thinning);
    emit_end(b, clip_b, 1.0, along, length(run), paint_b, thinning);
}

void main() {
#if defined(NORMALS)
    const float NORMAL_LENGTH = 0.25; // in track widths
    vec3 tip = place[0] + NORMAL_LENGTH * typical_width[0] * normal[0];
    emit_stroke(place[0], tip, paint[0], paint[0], 1.0);
#elif defined(HAIRLINE)
    // It tapers away as the track itself grows wide enough to see.
    vec3 a = 0.5 * (place[0] + place[1]);
    vec3 b = 0.5 * (place[2] + place[3]);
    float depth = max(max(project(a).w, project(b).w), near);
    float width = min(distance(place[0], place[1]), distance(place[2], place[3]));
    float thinning = clamp(2.0 - 2.0 * width / (spread * depth * HAIRLINE), 0.0, 1.0);
    if (is_side_view())
        thinning = 1.0;
    if (thinning > 0.0)
        emit_stroke(a, b, paint[0], paint[2], thinning);
#else
    emit_stroke(place[0], place[1], paint[0], paint[1], 1.0);
#endif
}
