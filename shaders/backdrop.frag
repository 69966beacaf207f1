#version 330 core
// The sky and the ground, behind the resolved samples of everything else. The ground is no surface
// in the depth buffer, so a track that lies on it has nothing to fight with.

in vec3 aside;

uniform sampler2DMS layer;
uniform sampler2D picture;

out vec4 colour;

const vec3 ZENITH = vec3(0.33, 0.56, 0.88);
const vec3 HAZE = vec3(0.88, 0.92, 0.95);
const vec3 GROUND = vec3(0.68, 0.78, 0.64);
const vec3 GRID = vec3(0.42, 0.54, 0.42);

// A level of the grid grows stronger with its cells' size on screen, so zooming never pops.
float grid_level(vec2 cells, vec2 units_per_cell) {
    vec2 line = clamp(1.0 - abs(fract(cells + 0.5) - 0.5) * units_per_cell, 0.0, 1.0);
    float size = min(units_per_cell.x, units_per_cell.y);
    return max(line.x, line.y) * 0.6 * max(size - 5.0, 0.0) / (size + 50.0);
}

float grid(vec2 metres) {
    vec2 cells = (metres + grid_origin) / grid_cell;
    vec2 units = 1.0 / max(fwidth(cells) * unit_pixels, 1e-9);
    return max(grid_level(cells, units), max(grid_level(0.1 * cells, 10.0 * units),
                                             grid_level(0.01 * cells, 100.0 * units)));
}

// Where a line of sight meets the level at this z.
vec2 on_level(vec3 sight, float z) {
    return near > 0.0 ? sight.xy * (abs(z) / max(-sight.z, 1e-4)) : aside.xy;
}

vec3 add_picture(vec3 land, vec3 sight) {
    vec2 metres = on_level(sight, picture_centre.z) - picture_centre.xy;
    vec2 share = vec2(dot(metres, picture_axes.xy), dot(metres, picture_axes.zw));
    vec4 texel = texture(picture, share + 0.5);
    bool seen = max(abs(share.x), abs(share.y)) < 0.5 &&
                sight.z < 0.0 && (near == 0.0 || picture_centre.z < 0.0);
    return seen ? mix(land, texel.rgb, texel.a * picture_centre.w) : land;
}

vec3 backdrop() {
    vec3 sight = near > 0.0 ? normalize(forward.xyz + aside) : forward.xyz;
    // From the side, the grid stands upright, to read heights by.
    bool from_side = is_side_view();
    float lines = grid(from_side ? vec2(dot(aside, right.xyz), aside.z) : on_level(sight, ground));
    if (from_side)
        return mix(aside.z < ground ? GROUND : HAZE, GRID, lines);

    float rise = sight.z + dip;
    float away = abs(rise); // from the horizon
    vec3 land = mix(HAZE, mix(GROUND, GRID, lines), 1.07 * away / (away + 0.07));
    vec3 sky = mix(HAZE, ZENITH, 1.15 * away / (away + 0.16));
#ifdef PICTURE
    return add_picture(rise < 0.0 ? land : sky, sight);
#else
    return rise < 0.0 ? land : sky;
#endif
}

void main() {
    vec4 front = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++)
        front += texelFetch(layer, ivec2(gl_FragCoord.xy), i) / float(SAMPLES);
    colour = vec4(front.rgb + (1.0 - front.a) * backdrop(), 1.0);
}
