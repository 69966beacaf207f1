#version 330 core
// The sky, and the level plain that reaches to the horizon. The plain is no surface in the depth
// buffer, so what lies on it or under it has nothing to fight with.
//
// With LAND it is grass, which carries a landscape on. Otherwise it is a pale floor with a grid.

in vec3 aside;

uniform bool is_map;

out vec4 colour;

const vec3 FLOOR = vec3(0.42, 0.57, 0.37);
const vec3 MAP = vec3(0.56, 0.65, 0.54);
const vec3 GRID = vec3(0.147, 0.253, 0.147);
const vec3 ZENITH = vec3(0.06, 0.24, 0.62);
const vec3 UP = vec3(0.0, 0.0, 1.0);

// A level of the grid grows stronger with its cells' size on screen, so zooming never pops.
float grid_level(vec2 cells, vec2 units_per_cell) {
    vec2 line = clamp(1.0 - abs(fract(cells + 0.5) - 0.5) * units_per_cell, 0.0, 1.0);
    float size = min(units_per_cell.x, units_per_cell.y);
    return max(line.x, line.y) * 0.6 * max(size - 5.0, 0.0) / (size + 50.0);
}

float grid(vec2 metres) {
    vec2 cells = (metres + grid_origin) / grid_cell;
    vec2 units = 1.0 / max(fwidth(cells) * max(unit_pixels * backdrop_scale.x, 1.0), 1e-9);
    return max(grid_level(cells, units), max(grid_level(0.1 * cells, 10.0 * units),
                                             grid_level(0.01 * cells, 100.0 * units)));
}

// Where a line of sight meets the level at this z.
vec3 on_level(vec3 sight, float z) {
    return near > 0.0 ? sight * (abs(z) / max(-sight.z, 1e-4)) : vec3(aside.xy, z);
}

vec3 plain(vec3 sight) {
    vec3 place = on_level(sight, level);
#ifdef LAND
    return land_light(place, UP, 1.0);
#else
    // From straight above, a shadow on the floor would pass for a second track.
    float shade = near > 0.0 ? 0.6 + 0.4 * sunshine(place, UP) : 1.0;
    vec3 paper = shade * mix(FLOOR, GRID, grid(place.xy));
    return add_picture(mix(is_map ? MAP : paper, HORIZON, haze_at(place)), on_level(sight, picture_centre.z));
#endif
}

// A range of hills, far enough to have the colour of the haze, or paler. `rise` is the sine of the
// angle above the horizon.
vec3 add_hills(vec3 sky, vec2 bearing, float rise, float height, float paleness) {
    float ridge = height * max(1.0 + 1.4 * noise_at(bearing).r, 0.2);
    float covered = clamp((ridge - rise) * backdrop_scale.y / (spread / unit_pixels), 0.0, 1.0);
    return mix(sky, mix(HAZE, HORIZON, paleness), covered);
}

// A thin layer of them, far above.
vec3 add_clouds(vec3 sky, vec3 sight, float rise) {
    vec2 at = 0.045 * sight.xy / (rise + 0.12);
    vec4 heaps = noise_at(at);
    float thickness = heaps.r + 0.22 * noise_at(turned(at)).r - 0.1;
    float sunward = dot(heaps.ba, to_sun.xy);
    vec3 cloud = mix(vec3(0.96, 0.95, 0.94), vec3(0.60, 0.66, 0.76),
                     smoothstep(0.1, 0.9, thickness + 0.2 * sunward));
    return mix(sky, cloud, smoothstep(0.0, 0.4, thickness) * smoothstep(0.0, 0.14, rise));
}

vec3 sky(vec3 sight, float rise) {
    vec3 light = mix(HORIZON, ZENITH, min(1.2 * rise / (rise + 0.15), 1.0));
#ifdef LAND
    vec2 bearing = sight.xy / max(length(sight.xy), 1e-6);
#ifdef FULL
    light = add_clouds(light, sight, rise);
    float sunward = max(dot(sight, to_sun.xyz), 0.0);
    light = mix(light, vec3(1.0, 0.97, 0.9),
                min(0.3 * pow(sunward, 30.0) + 2.0 * pow(sunward, 3000.0), 1.0));
    light = add_hills(light, 0.1 * bearing, rise, 0.028, 0.55);
    light = add_hills(light, 0.13 * bearing + 0.3, rise, 0.018, 0.25);
#endif
    light = add_hills(light, 0.16 * bearing + 0.6, rise, 0.009, 0.0);
#endif
    return light;
}

void main() {
#ifdef SIDE
    // The grid stands upright, to read heights by.
    vec3 light = mix(aside.z < level ? FLOOR : HORIZON, GRID, grid(vec2(dot(aside, right.xyz), aside.z)));
#else
    vec3 sight = near > 0.0 ? normalize(forward.xyz + aside) : forward.xyz;
    float rise = sight.z + dip;
    vec3 below = plain(sight);
    vec3 above = sky(sight, max(rise, 0.0));
    vec3 light = rise < 0.0 ? below : above;
#endif
    colour = vec4(to_srgb(light), 1.0);
}
