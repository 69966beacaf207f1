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
flat in uvec4 style; // the material: its colour's bits, and its flags
flat in float typical_width;
flat in float band_per_metre;

uniform bool coloured;
uniform bool show_sections;
uniform float opacity;
uniform samplerBuffer band_colours; // evenly along a path
uniform int band_length;
uniform sampler2DArray textures;

out vec4 colour;

const uint ROAD = 1u, STRIPES = 2u, JOINTS = 3u; // trk_pattern

const vec3 SUN = vec3(-0.42, -0.48, 0.77);
const vec3 WHITE = vec3(0.95, 0.95, 0.93);
const vec3 BLACK = vec3(0.08, 0.08, 0.09);
const vec3 KERB = vec3(0.13, 0.42, 0.82);
const vec3 UNDERSIDE = vec3(0.86, 0.66, 0.36);
const vec3 SECTION_LINE = vec3(0.45, 0.9, 1.0);

// Shares of the width.
const float PAINTED_KERB = 0.05; // inside the edge, on a ribbon
const float EDGE_LINE = 0.018;
const float CENTRE_LINE = 0.022;
const float CHEQUER = 1.0 / 12.0;

const float STRIPES_PER_CYCLE = 3.0;
const float LEAST_CENTRE_UNITS = 0.6;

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

// How much of each coordinate one pixel covers. Derivatives are undefined where neighbouring pixels
// take different branches, so they are all taken first.
struct Footprint {
    float u, cycle, s;
    float widths;      // of the track, at least
    vec2 across, down; // of u and the cycle, for textures
};

bool has(uint flag) {
    return (style.w & flag) != 0u;
}

vec3 add_start_line(vec3 base, Footprint pixel) {
    vec2 square = vec2(u, s / typical_width) / CHEQUER;
    vec2 blur = vec2(pixel.u, pixel.s / typical_width) / CHEQUER;
    float across = stripes(0.5 * square.x, 0.5 * blur.x, 0.5);
    float along = stripes(0.5 * square.y, 0.5 * blur.y, 0.5);
    vec3 chequer = mix(WHITE, BLACK, across + along - 2.0 * across * along);
    // From afar it becomes a plain white bar, which stays two units deep.
    chequer = mix(chequer, WHITE, smoothstep(0.7, 1.5, min(blur.x, blur.y)));
    return mix(base, chequer, band(square.y, blur.y, -1e9, max(3.0, 2.0 * blur.y * unit_pixels)));
}

// Stripes on a kerb under a pixel wide would make the edge look ragged.
vec3 striped(vec3 base, Footprint pixel) {
    float stripe = stripes(cycle * STRIPES_PER_CYCLE, pixel.cycle * STRIPES_PER_CYCLE, 0.5);
    return mix(WHITE, base, mix(stripe, 0.75, smoothstep(0.04, 0.12, pixel.widths)));
}

vec3 marked_road(vec3 asphalt, Footprint pixel) {
    float inward = 0.5 - abs(u - 0.5);
    float kerb_end = has(PAINTED_KERBS) ? PAINTED_KERB : 0.0;
    // On a track a few pixels wide, markings would only wash it out.
    float strength = 1.0 - smoothstep(0.15, 0.35, pixel.u * unit_pixels);

    float line_start = kerb_end + EDGE_LINE;
    float centre_half = 0.5 * max(CENTRE_LINE, LEAST_CENTRE_UNITS * pixel.u * unit_pixels);
    float lines = band(inward, pixel.u, line_start, line_start + EDGE_LINE) +
                  band(u - 0.5, pixel.u, -centre_half, centre_half) *
                      stripes(cycle + 0.5, pixel.cycle, 0.45);
    vec3 base = mix(asphalt, WHITE, lines * strength);
    if (has(START_LINE))
        base = add_start_line(base, pixel);
    float kerb = has(PAINTED_KERBS) ? band(inward, pixel.u, -1e3, kerb_end) * strength : 0.0;
    return mix(base, striped(KERB, pixel), kerb);
}

vec3 patterned(vec3 base, Footprint pixel) {
    uint pattern = style.w & PATTERN;
    if (pattern == ROAD)
        return marked_road(base, pixel);
    if (pattern == STRIPES)
        base = striped(base, pixel);
    if (pattern == JOINTS)
        base = mix(base, WHITE, 0.55 * stripes(cycle, pixel.cycle, 0.08));
    float start = band(s, pixel.s, -1e9, 3.0 * CHEQUER * typical_width);
    return has(START_LINE) ? mix(base, BLACK, start) : base;
}

vec3 band_colour() {
    float along = clamp(s * band_per_metre, 0.0, 1.0) * float(band_length - 1);
    int before = min(int(along), band_length - 2);
    return mix(texelFetch(band_colours, before).rgb, texelFetch(band_colours, before + 1).rgb,
               along - float(before));
}

// A texture that could not be read is transparent, and leaves the material's own colour.
vec3 textured(vec3 own, Footprint pixel) {
    uint number = style.w >> TEXTURE_SHIFT;
    if (number == 0u)
        return own;
    vec4 texel = textureGrad(textures, vec3(u, -cycle, number - 1u), pixel.across, pixel.down);
    return mix(own, texel.rgb, texel.a);
}

vec3 material(Footprint pixel) {
    bool takes_colouring = coloured && has(IS_MAIN);
    vec3 own = patterned(takes_colouring ? colour_map(share) : uintBitsToFloat(style.rgb), pixel);
#ifdef RICH
    own = takes_colouring ? own : textured(own, pixel);
    // Markings would hide the band's colours, which are the point of the picture.
    if (band_per_metre > 0.0 && (has(IS_MAIN) || (style.w & PATTERN) == STRIPES))
        own = has(START_LINE) ? add_start_line(band_colour(), pixel) : band_colour();
#endif
    return gl_FrontFacing ? own : UNDERSIDE;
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
    float gloss = has(METAL) ? 0.3 * gleam : 0.05;
    return base * (sky + sun + fill) + gloss * gleam;
}

void main() {
    vec2 at = vec2(u, cycle);
    float metres = spread / unit_pixels * (near > 0.0 ? dot(place, forward.xyz) : 1.0);
    Footprint pixel = Footprint(blur_of(u), blur_of(cycle), blur_of(s), metres / typical_width,
                                dFdx(at), dFdy(at));
    vec3 shade = mix(lit(material(pixel)), REBUILT, 0.55 * rebuilt);
    if (show_sections) {
        float blur = blur_of(section) * unit_pixels;
        float line = clamp(1.2 - abs(fract(section + 0.5) - 0.5) / blur, 0.0, 1.0);
        shade = mix(shade, SECTION_LINE, mix(line, 0.5, smoothstep(0.25, 0.6, blur)));
    }
    colour = vec4(shade, 1.0) * opacity;
}
