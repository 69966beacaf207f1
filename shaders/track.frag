#version 330 core
// The lit surface of a track, and its markings. Each marking is box-filtered over the pixel, so it
// fades to its mean colour with distance instead of shimmering.

in vec3 place;
in vec3 normal;
in float u;
in float s;
in float cycle;
in float section;
in float share;
in float rebuilt;

uniform int profile;
uniform float typical_width;
uniform bool coloured;
uniform bool show_sections;
uniform vec4 ink; // the profile's own colour

out vec4 colour;

const int RIBBON = 0, ROAD = 1, TUBE = 2; // trk_profile_kind

const vec3 SUN = vec3(-0.42, -0.48, 0.77);
const vec3 WHITE = vec3(0.95, 0.95, 0.93);
const vec3 BLACK = vec3(0.08, 0.08, 0.09);
const vec3 KERB = vec3(0.13, 0.42, 0.82);
const vec3 CONCRETE = vec3(0.74, 0.72, 0.68);
const vec3 UNDERSIDE = vec3(0.86, 0.66, 0.36);
const vec3 SECTION_LINE = vec3(0.45, 0.9, 1.0);

// Shares of the width.
const float ROAD_KERB = 0.1;     // outside the edge
const float PAINTED_KERB = 0.05; // inside it, on a ribbon
const float EDGE_LINE = 0.018;
const float CENTRE_LINE = 0.022;
const float CHEQUER = 1.0 / 12.0;

const float STRIPES_PER_CYCLE = 3.0;
const float LEAST_CENTRE_PIXELS = 0.6;

// How much of a pixel `blur` wide, at x, lies between low and high.
float band(float x, float blur, float low, float high) {
    return clamp((min(x + 0.5 * blur, high) - max(x - 0.5 * blur, low)) / blur, 0.0, 1.0);
}

// The same for stripes that fill the first `duty` of every whole number.
float stripes(float x, float blur, float duty) {
    vec2 ends = fract(x) + vec2(-0.5, 0.5) * blur;
    vec2 filled = floor(ends) * duty + min(fract(ends), duty);
    return (filled.y - filled.x) / blur;
}

float blur_of(float x) {
    return max(fwidth(x), 1e-4);
}

vec3 add_start_line(vec3 base) {
    vec2 square = vec2(u, s / typical_width) / CHEQUER;
    vec2 blur = vec2(blur_of(square.x), blur_of(square.y));
    float across = stripes(0.5 * square.x, 0.5 * blur.x, 0.5);
    float along = stripes(0.5 * square.y, 0.5 * blur.y, 0.5);
    vec3 chequer = mix(WHITE, BLACK, across + along - 2.0 * across * along);
    // From afar it becomes a plain white bar, which stays two pixels deep.
    chequer = mix(chequer, WHITE, smoothstep(0.7, 1.5, min(blur.x, blur.y)));
    return mix(base, chequer, band(square.y, blur.y, -1e9, max(3.0, 2.0 * blur.y)));
}

vec3 marked_road(vec3 asphalt) {
    float blur = blur_of(u);
    float cycle_blur = blur_of(cycle);
    float inward = 0.5 - abs(u - 0.5);
    float kerb_end = profile == ROAD ? 0.0 : PAINTED_KERB;
    // On a track a few pixels wide, markings would only wash it out.
    float strength = 1.0 - smoothstep(0.15, 0.35, blur);

    float line_start = kerb_end + EDGE_LINE;
    float centre_half = 0.5 * max(CENTRE_LINE, LEAST_CENTRE_PIXELS * blur);
    float lines = band(inward, blur, line_start, line_start + EDGE_LINE) +
                  band(u - 0.5, blur, -centre_half, centre_half) *
                      stripes(cycle + 0.5, cycle_blur, 0.45);
    vec3 base = mix(asphalt, WHITE, lines * strength);

    float stripe = stripes(cycle * STRIPES_PER_CYCLE, cycle_blur * STRIPES_PER_CYCLE, 0.5);
    // Stripes on a kerb under a pixel wide would make the edge look ragged.
    stripe = mix(stripe, 0.75, smoothstep(0.04, 0.12, blur));
    base = add_start_line(base);
    return mix(base, mix(WHITE, KERB, stripe), band(inward, blur, -1e3, kerb_end) * strength);
}

vec3 material() {
    vec3 own = coloured ? colour_map(share) : ink.rgb;
    if (profile == RIBBON || profile == ROAD) {
        vec3 road = marked_road(own);
        vec3 sides = abs(u - 0.5) > 0.5 + 1.01 * ROAD_KERB && profile == ROAD ? CONCRETE : road;
        return gl_FrontFacing ? sides : UNDERSIDE;
    }
    float joint = stripes(cycle, blur_of(cycle), profile == TUBE ? 0.06 : 0.12);
    vec3 banded = mix(own, WHITE, 0.55 * joint);
    vec3 started = mix(banded, BLACK, band(s, blur_of(s), -1e9, 3.0 * CHEQUER * typical_width));
    return gl_FrontFacing ? started : UNDERSIDE;
}

// Level ground gets a light of about 1, so a colouring there matches its legend.
vec3 lit(vec3 base) {
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    vec3 to_eye = near > 0.0 ? normalize(-place) : -forward.xyz;
    float sky = 0.67 + 0.03 * facing.z;
    float sun = 0.39 * max(dot(facing, SUN), 0.0);
    float fill = 0.24 * max(dot(facing, to_eye), 0.0) * (1.0 - max(facing.z, 0.0));
    float gleam = max(dot(facing, normalize(SUN + to_eye)), 0.0);
    gleam *= gleam;
    gleam *= gleam;
    gleam *= gleam;
    gleam *= gleam;
    float gloss = profile <= ROAD ? 0.05 : 0.3 * gleam;
    return base * (sky + sun + fill) + gloss * gleam;
}

void main() {
    vec3 shade = mix(lit(material()), REBUILT, 0.55 * rebuilt);
    if (show_sections) {
        float blur = blur_of(section);
        float line = clamp(1.2 - abs(fract(section + 0.5) - 0.5) / blur, 0.0, 1.0);
        shade = mix(shade, SECTION_LINE, mix(line, 0.5, smoothstep(0.25, 0.6, blur)));
    }
    colour = vec4(shade, 1.0);
}
