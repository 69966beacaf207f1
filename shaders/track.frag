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
flat in vec3 own_colour;
flat in uint flags;
flat in float typical_width;
flat in float band_per_metre;

uniform bool coloured;
uniform bool show_sections;
uniform float opacity;
uniform samplerBuffer band_colours; // evenly along a path
uniform int band_length;
uniform sampler2DArray textures;

out vec4 colour;

const uint ROAD = 1u, STRIPES = 2u, JOINTS = 3u, EDGES = 4u; // trk_pattern

// As amounts of light. src/io/write/textures.c paints the same markings for exports.
const vec3 WHITE = vec3(0.89, 0.89, 0.85);
const vec3 BLACK = vec3(0.007, 0.007, 0.008);
const vec3 KERB = vec3(0.015, 0.147, 0.638);
const vec3 UNDERSIDE = vec3(0.71, 0.39, 0.11);

const vec3 SECTION_LINE = vec3(0.45, 0.9, 1.0); // in sRGB
const float DATA_GLOW = 0.75; // the share of a colouring that shows whatever the light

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
    return (flags & flag) != 0u;
}

bool is_road() {
    return (flags & PATTERN) == ROAD || (flags & PATTERN) == EDGES;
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

// The lines along a road. On one that is a few pixels wide, they would only wash it out.
float road_lines(float inward, Footprint pixel) {
    float line_start = (has(PAINTED_KERBS) ? PAINTED_KERB : 0.0) + EDGE_LINE;
    float centre_half = 0.5 * max(CENTRE_LINE, LEAST_CENTRE_UNITS * pixel.u * unit_pixels);
    float dashes = band(u - 0.5, pixel.u, -centre_half, centre_half) *
                   stripes(cycle + 0.5, pixel.cycle, 0.45);
    return band(inward, pixel.u, line_start, line_start + EDGE_LINE) +
           ((flags & PATTERN) == ROAD ? dashes : 0.0);
}

// A software renderer runs every branch, so kerbs and joints share their stripes.
vec3 patterned(vec3 base, Footprint pixel) {
    uint pattern = flags & PATTERN;
    float count = pattern == JOINTS ? 1.0 : STRIPES_PER_CYCLE;
    float stripe = stripes(cycle * count, pixel.cycle * count, pattern == JOINTS ? 0.08 : 0.5);
    // Stripes on a kerb under a pixel wide would make the edge look ragged.
    vec3 kerb = mix(WHITE, is_road() ? KERB : base,
                    mix(stripe, 0.75, smoothstep(0.04, 0.12, pixel.widths)));
    if (!is_road()) {
        base = pattern == STRIPES ? kerb : mix(base, WHITE, pattern == JOINTS ? 0.55 * stripe : 0.0);
        float start = band(s, pixel.s, -1e9, 3.0 * CHEQUER * typical_width);
        return has(START_LINE) ? mix(base, BLACK, start) : base;
    }
    float inward = 0.5 - abs(u - 0.5);
    float strength = 1.0 - smoothstep(0.04, 0.25, pixel.u * unit_pixels);
    base = mix(base, WHITE, road_lines(inward, pixel) * strength);
    if (has(START_LINE))
        base = add_start_line(base, pixel);
    float kerbed = has(PAINTED_KERBS) ? band(inward, pixel.u, -1e3, PAINTED_KERB) : 0.0;
    return mix(base, kerb, kerbed * strength);
}

vec3 band_colour() {
    float along = clamp(s * band_per_metre, 0.0, 1.0) * float(band_length - 1);
    int before = min(int(along), band_length - 2);
    return to_linear(mix(texelFetch(band_colours, before).rgb,
                         texelFetch(band_colours, before + 1).rgb, along - float(before)));
}

// A texture that could not be read is transparent, and leaves the material's own colour.
vec3 textured(vec3 own, Footprint pixel) {
    uint number = flags >> TEXTURE_SHIFT;
    if (number == 0u)
        return own;
    vec4 texel = textureGrad(textures, vec3(u, -cycle, number - 1u), pixel.across, pixel.down);
    return mix(own, texel.rgb, texel.a);
}

// What wear and weather make of a colour: grit, blotches, and on a road the streaks of tyres.
vec3 weathered(vec3 colour) {
    vec2 at = noise_place(place);
    float grit = noise_at(at / 2.0).g + 0.6 * noise_at(turned(at) / 32.0).g;
    float blotches = noise_at(at / 32.0).r;
    float streaks = noise_at(vec2(1.5 * u, s / (160.0 * typical_width))).r;
    float wear = is_road() ? 0.5 * grit + 0.22 * blotches + 0.42 * streaks
                           : 0.1 * grit + 0.2 * blotches;
    // Paint fills the grit in.
    return colour * (1.0 + (has(METAL) ? 0.0 : wear) * (1.0 - 0.85 * colour.g));
}

// Its alpha is 1 where it stands for a value, and so must match a legend.
vec4 material(Footprint pixel) {
    vec4 own = vec4(patterned(own_colour, pixel), 0.0);
#ifdef FULL
    vec3 turf = grass(own.rgb, place, 0.0);
    vec3 worn = weathered(own.rgb);
    own.rgb = has(GRASS) ? turf : worn;
#endif
#ifdef RICH
    own.rgb = textured(own.rgb, pixel);
    if (coloured && has(IS_MAIN))
        own = vec4(patterned(to_linear(colour_map(share)), pixel), 1.0);
    // Markings would hide the band's colours, which are the point of the picture.
    if (band_per_metre > 0.0 && (has(IS_MAIN) || (flags & PATTERN) == STRIPES))
        own = vec4(has(START_LINE) ? add_start_line(band_colour(), pixel) : band_colour(), 1.0);
#endif
    return gl_FrontFacing ? own : vec4(UNDERSIDE, 0.0);
}

void main() {
    vec2 at = vec2(u, cycle);
    Footprint pixel = Footprint(blur_of(u), blur_of(cycle), blur_of(s),
                                pixel_at(place) / typical_width, dFdx(at), dFdy(at));
    vec4 own = material(pixel);
    float gloss = has(METAL) ? 1.0 : has(GRASS) ? 0.0 : 0.12;
    // Blades of grass stand up, even on the side of a verge, which would else be a bright line.
    vec3 facing = has(GRASS) && abs(normal.z) < 0.5 ? vec3(0.0, 0.0, 1.0)
                : gl_FrontFacing ? normal : -normal;
    vec3 light = hazy(lit(own.rgb, gloss, place, facing), place);
    vec3 shade = mix(to_srgb(mix(light, own.rgb, DATA_GLOW * own.a)), REBUILT, 0.55 * rebuilt);
#ifdef RICH
    if (show_sections) {
        float blur = blur_of(section) * unit_pixels;
        float line = clamp(1.2 - abs(fract(section + 0.5) - 0.5) / blur, 0.0, 1.0);
        shade = mix(shade, SECTION_LINE, mix(line, 0.5, smoothstep(0.25, 0.6, blur)));
    }
#endif
    colour = vec4(shade, 1.0) * opacity;
    if (is_behind_land())
        discard;
}
