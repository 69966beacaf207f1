// What every drawing shader shares. A "place" is in metres from the eye, along the world's axes.
// A "unit" is a window unit, which may be several pixels. Colours are sRGB throughout, so that
// they match a legend's.

// Laid out as frame_uniforms in src/render/draw/frame.c.
layout(std140) uniform Frame {
    mat4 to_clip;
    vec4 right, up, forward;
    vec4 eye;            // from the anchor, which all that is sent is measured from
    vec4 picture_centre; // of the one on the ground; w is its opacity
    vec4 picture_axes;   // xy takes metres from there to its u, and zw to its v
    vec4 colour_stops[6];
    vec2 half_size;   // of the window, in units
    vec2 centre;      // where forward points, in device coordinates
    vec2 grid_origin; // the eye's x and y, less a whole number of the largest cells
    float grid_cell;  // the smallest, in metres
    float ground;     // the z of its places
    float dip;        // the sine of the horizon's angle below the level
    float spread;     // metres to a unit, where the clip w is 1
    float near;       // 0 in an orthographic view
    float depth_step; // the change in clip z that brings a place one unit nearer
    float unit_pixels;
};

// The flags of a material, as in src/render/detail/profiles.h. The vertex shader adds START_LINE.
const uint PATTERN = 15u, METAL = 16u, IS_MAIN = 32u, PAINTED_KERBS = 64u, START_LINE = 128u;
const uint TEXTURE_SHIFT = 8u;

const vec3 REBUILT = vec3(1.0, 0.72, 0.1);

bool is_side_view() {
    return near == 0.0 && forward.z == 0.0;
}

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

vec3 colour_map(float share) {
    float along = clamp(share, 0.0, 1.0) * 5.0;
    vec3 colour = colour_stops[0].rgb;
    for (int i = 1; i < 6; i++)
        colour = mix(colour, colour_stops[i].rgb, clamp(along - float(i - 1), 0.0, 1.0));
    return colour;
}
