// What every drawing shader shares. A "place" is in metres from the eye, along the world's axes.
// A "unit" is a window unit, which may be several pixels. FULL is defined at full quality, and
// CASTER while a shadow map is drawn.

// Laid out as frame_uniforms in src/render/draw/frame.c.
layout(std140) uniform Frame {
    mat4 to_clip;
    vec4 right, up, forward;
    vec4 sun_across, sun_upwards, to_sun;
    vec4 cascades[4];    // a shadow map's centre along those three axes, and 1 / its side
    vec4 cascade_ends;   // the depth in the view up to which each serves
    vec4 eye;            // from the anchor, which all that is sent is measured from
    vec4 noise_eye;      // from a corner of the noise's largest tile
    vec4 wide_noise_eye; // the same, in units of 64 m
    vec4 picture_centre; // of the one on the ground; w is its opacity
    vec4 picture_axes;   // xy takes metres from there to its u, and zw to its v
    vec4 land_colour;    // as light
    vec4 colour_stops[6];
    vec2 half_size;      // of the window, in units
    vec2 centre;         // where forward points, in device coordinates
    vec2 grid_origin;    // the eye's x and y, less a whole number of the largest cells
    vec2 backdrop_scale; // its pixels to one of the window's
    float grid_cell;     // the smallest, in metres
    float level;         // the z of the places on the plain that reaches to the horizon
    float dip;           // the sine of the horizon's angle below the level
    float haze_scale;    // 1 / the distance to the horizon; 0 in an orthographic view
    float spread;        // metres to a unit, where the clip w is 1
    float near;          // 0 in an orthographic view
    float depth_step;    // the change in clip z that brings a place one unit nearer
    float unit_pixels;
    float shadow_texel;  // as a share of a map's side
};

// The flags of a material, as in src/render/detail/profiles.h. The vertex shader adds START_LINE.
const uint PATTERN = 15u, METAL = 16u, IS_MAIN = 32u, PAINTED_KERBS = 64u, START_LINE = 128u;
const uint GRASS = 256u, TEXTURE_SHIFT = 9u;

const vec3 REBUILT = vec3(1.0, 0.72, 0.1);
const vec3 HAZE = vec3(0.36, 0.50, 0.62); // as light
const float CASCADE_DEPTH_SIDES = 8.0;

bool is_side_view() {
    return near == 0.0 && forward.z == 0.0;
}

// The metres that one pixel covers at a place.
float pixel_at(vec3 place) {
    return spread / unit_pixels * (near > 0.0 ? max(dot(place, forward.xyz), near) : 1.0);
}

// From -1 to 1 across a shadow map, with z growing away from the sun.
vec3 in_cascade(vec3 place, vec4 cascade) {
    vec3 turned = place * mat3(sun_across.xyz, sun_upwards.xyz, to_sun.xyz);
    return (turned - cascade.xyz) * cascade.w * vec3(2.0, 2.0, -2.0 / CASCADE_DEPTH_SIDES);
}

#ifdef CASTER
uniform int cascade_number;

vec4 project(vec3 place) {
    return vec4(in_cascade(place, cascades[cascade_number]), 1.0);
}

vec4 lift(vec4 clip, vec3 place, float units) {
    return clip;
}
#else
vec4 project(vec3 place) {
    return to_clip * vec4(place, 1.0);
}

// Wins the depth test against a level surface up to `units` higher, without moving on screen.
// Being measured on screen, it works alike at every scale.
vec4 lift(vec4 clip, vec3 place, float units) {
    const float MAX_SLANT = 30.0;
    float slant = near > 0.0 ? clamp(clip.w / max(abs(place.z), 1e-20), 1.0, MAX_SLANT) : 1.0;
    return vec4(clip.xy, clip.z - units * slant * depth_step, clip.w);
}
#endif

// Colours are given and stored in sRGB. They are lit and mixed as amounts of light.
vec3 to_linear(vec3 srgb) {
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

// A cubic in the root is within half a step in 255 of the power, and far quicker on a CPU.
vec3 to_srgb(vec3 light) {
    vec3 root = sqrt(max(light - 0.001, 0.0));
    return mix(-0.0171 + root * (1.2736 + root * (-0.3938 + root * 0.139)), 12.92 * light,
               lessThan(light, vec3(0.0031308)));
}

// The land is lost in haze just at the horizon, at any scale.
float haze_at(vec3 place) {
    float way = min(length(place) * haze_scale, 1.0);
    return way * (0.06 + way * way * way * (2.44 - 1.5 * way));
}

// In sRGB, as a legend mixes it.
vec3 colour_map(float share) {
    float along = clamp(share, 0.0, 1.0) * 5.0;
    vec3 colour = colour_stops[0].rgb;
    for (int i = 1; i < 6; i++)
        colour = mix(colour, colour_stops[i].rgb, clamp(along - float(i - 1), 0.0, 1.0));
    return colour;
}
