#version 330 core
// The sky and the ground, behind the resolved samples of everything else. The ground is no surface
// in the depth buffer, so a track that lies on it has nothing to fight with.

in vec3 aside;

uniform sampler2DMS layer;

out vec4 colour;

const vec3 ZENITH = vec3(0.33, 0.56, 0.88);
const vec3 HAZE = vec3(0.88, 0.92, 0.95);
const vec3 GROUND = vec3(0.68, 0.78, 0.64);
const vec3 GRID = vec3(0.42, 0.54, 0.42);

// A level of the grid grows stronger with its cells' size on screen, so zooming never pops.
float grid_level(vec2 cells, vec2 pixels_per_cell) {
    vec2 line = clamp(1.0 - abs(fract(cells + 0.5) - 0.5) * pixels_per_cell, 0.0, 1.0);
    float size = min(pixels_per_cell.x, pixels_per_cell.y);
    return max(line.x, line.y) * 0.6 * max(size - 5.0, 0.0) / (size + 50.0);
}

vec3 backdrop() {
    vec3 sight = near > 0.0 ? normalize(forward.xyz + aside) : forward.xyz;
    vec2 metres = near > 0.0 ? sight.xy * (abs(ground) / max(-sight.z, 1e-4)) : aside.xy;
    vec2 cells = (metres + grid_origin) / grid_cell;
    vec2 pixels = 1.0 / max(fwidth(cells), 1e-9);
    float grid = max(grid_level(cells, pixels), max(grid_level(0.1 * cells, 10.0 * pixels),
                                                    grid_level(0.01 * cells, 100.0 * pixels)));

    float rise = sight.z + dip;
    float away = abs(rise); // from the horizon
    vec3 land = mix(HAZE, mix(GROUND, GRID, grid), 1.07 * away / (away + 0.07));
    vec3 sky = mix(HAZE, ZENITH, 1.15 * away / (away + 0.16));
    return rise < 0.0 ? land : sky;
}

void main() {
    vec4 front = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++)
        front += texelFetch(layer, ivec2(gl_FragCoord.xy), i) / float(SAMPLES);
    colour = vec4(front.rgb + (1.0 - front.a) * backdrop(), 1.0);
}
