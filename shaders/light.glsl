
// What fragment shaders share: the sun and its shadows, the light of the sky, haze, and the land.
// All colours here are amounts of light.

uniform sampler2D noise; // see src/render/draw/noise.h
uniform sampler2DArrayShadow shadow_maps;
uniform sampler2D land_depth;
uniform sampler2D picture;

// The sun makes up the rest of a light of 1 on level ground, so that has its own colour exactly.
const vec3 SKY_LIGHT = vec3(0.25, 0.32, 0.44);
const vec3 BOUNCED_LIGHT = vec3(0.21, 0.22, 0.16);
const vec3 HORIZON = vec3(0.70, 0.80, 0.88);

// At plain quality the land is in the backdrop, and so not in this depth buffer.
bool is_behind_land() {
#ifdef FULL
    return false;
#else
    return gl_FragCoord.z > texelFetch(land_depth, ivec2(gl_FragCoord.xy * backdrop_scale), 0).x;
#endif
}

// ---- Light ---------------------------------------------------------------------------------------

// The share of the sun that reaches a surface. It is looked up a little way off the surface, or
// that would shade itself.
float sunshine(vec3 place, vec3 normal) {
#ifndef SHADOWS
    return 1.0;
#else
    float depth = dot(place, forward.xyz);
#ifdef FULL
    vec3 past = step(cascade_ends.xyz, vec3(depth));
    float number = past.x + past.y + past.z;
    vec4 cascade = past.z > 0.0 ? cascades[3] : past.y > 0.0 ? cascades[2]
                 : past.x > 0.0 ? cascades[1] : cascades[0];
#else
    float number = 0.0;
    vec4 cascade = cascades[0];
#endif
    vec3 at = 0.5 + 0.5 * in_cascade(place + normal * (1.5 * shadow_texel / cascade.w), cascade);
    vec4 lookup = vec4(at.xy, number, at.z);
#ifdef FULL
    vec4 aside = vec4(0.7, 0.25, 0.0, 0.0) * shadow_texel;
    vec4 across = vec4(-aside.y, aside.x, 0.0, 0.0);
    float open = 0.25 * (texture(shadow_maps, lookup + aside) + texture(shadow_maps, lookup - aside) +
                         texture(shadow_maps, lookup + across) + texture(shadow_maps, lookup - across));
#else
    float open = texture(shadow_maps, lookup);
#endif
    // Shadows fade out where the last map ends.
    float beyond = near > 0.0 ? clamp(5.0 * depth / cascade_ends.w - 4.0, 0.0, 1.0) : 0.0;
    return max(abs(at.x - 0.5), abs(at.y - 0.5)) < 0.5 ? max(open, beyond) : 1.0;
#endif
}

vec3 sight_to(vec3 place) {
    return near > 0.0 ? normalize(place) : forward.xyz;
}

// `gloss` is 0 for grass, and 1 for paint or metal.
vec3 lit(vec3 colour, float gloss, vec3 place, vec3 normal) {
    normal = normalize(normal);
    vec3 sun = (1.0 - SKY_LIGHT) / to_sun.z * sunshine(place, normal);
    float facing = max(dot(normal, to_sun.xyz), 0.0);
    vec3 light = colour * (mix(BOUNCED_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.z) + facing * sun);
#ifdef FULL
    // Schlick's approximation: any surface mirrors the sky when it is seen at a slant.
    vec3 sight = sight_to(place);
    vec3 mirrored = reflect(sight, normal);
    float slant = pow(1.0 - min(abs(dot(sight, normal)), 1.0), 5.0);
    vec3 sky = mix(BOUNCED_LIGHT, HORIZON, smoothstep(-0.1, 0.05, mirrored.z));
    float gleam = pow(max(dot(mirrored, to_sun.xyz), 0.0), 6.0 + 50.0 * gloss);
    light += gloss * ((0.025 + 0.45 * slant) * sky + 0.7 * gleam * facing * sun);
#endif
    // What is too bright for a screen keeps its hue.
    return light / max(max(light.r, light.g), max(light.b, 1.0));
}

vec3 hazy(vec3 light, vec3 place) {
    return mix(light, HAZE, haze_at(place));
}

// ---- The land ------------------------------------------------------------------------------------

// Each channel is from -1 to 1. Mipmaps take it to 0 with distance, so nothing shimmers.
vec4 noise_at(vec2 at) {
    return 2.0 * texture(noise, at) - 1.0;
}

// Height shears it, so that a wall has noise too. Divide it only by powers of two, up to 4096.
vec2 noise_place(vec3 place) {
    vec3 metres = place + noise_eye.xyz;
    return metres.xy + metres.z * vec2(1.0, -1.0);
}

// Turned by 37 degrees and five times as large, which hides the noise's tiles but keeps them whole.
vec2 turned(vec2 at) {
    return mat2(4.0, 3.0, -3.0, 4.0) * at;
}

// `wild` is 0 where it is mown, beside a road, and 1 in the meadows.
vec3 grass(vec3 colour, vec3 place, float wild) {
    const vec3 DRY = vec3(2.0, 1.35, 1.8), LUSH = vec3(0.66, 0.78, 0.9);
#ifdef FULL
    vec2 at = place.xy + noise_eye.xy;
    float fields = noise_at(turned(at) / 4096.0).r + 0.6 * noise_at(at / 4096.0).r +
                   0.6 * noise_at(turned(place.xy / 64.0 + wide_noise_eye.xy) / 4096.0).r;
    vec4 patches = noise_at(at / 128.0);
    vec4 tufts = noise_at(turned(at) / 64.0);
    float blades = noise_at(at / 2.0).g;
    float dryness = (0.25 + 0.95 * wild) * fields + 0.4 * patches.r + 0.3 * tufts.r + 0.12 * wild;
    float shading = 0.5 * blades + 0.4 * tufts.g + (0.05 + 0.13 * wild) * patches.g;
#else
    float dryness = wild * (noise_at(turned(place.xy + noise_eye.xy) / 4096.0).r + 0.12);
    float shading = 0.0;
#endif
    vec3 tint = mix(vec3(1.0), dryness > 0.0 ? DRY : LUSH, min(abs(dryness), 1.0));
    return colour * tint * (1.0 + shading);
}

// The user's picture lies over the land, unlit, so that it can be read.
vec3 add_picture(vec3 land, vec3 place) {
#ifdef PICTURE
    vec2 metres = place.xy - picture_centre.xy;
    vec2 share = vec2(dot(metres, picture_axes.xy), dot(metres, picture_axes.zw));
    vec4 texel = texture(picture, share + 0.5);
    if (max(abs(share.x), abs(share.y)) < 0.5)
        return mix(land, texel.rgb, texel.a * picture_centre.w);
#endif
    return land;
}

// Grass, and rock where it is steep.
vec3 land_light(vec3 place, vec3 normal, float wild) {
    const vec3 ROCK = vec3(0.21, 0.18, 0.14);
    const float RELIEF = 1.1;
    vec3 colour = grass(land_colour.rgb, place, wild);
    normal = normalize(normal);
    float steepness = 1.0 - normal.z;
    // As on a relief map, or a hill that is steep to drive would hardly show.
    normal.xy *= 1.0 + RELIEF * wild * normal.z * normal.z;
    vec3 rock = ROCK;
#ifdef FULL
    vec3 metres = place + noise_eye.xyz;
    vec2 at = metres.xy;
    // Rock is seen from the side. Its noise is wider than it is high, as strata are.
    vec2 facing = normal.xy * normal.xy + 1e-6;
    vec4 crags = mix(noise_at(metres.yz / vec2(64.0, 32.0)), noise_at(metres.xz / vec2(64.0, 32.0)),
                     facing.y / (facing.x + facing.y));
    float strata = noise_at(vec2(metres.z / 32.0, (at.x + at.y) / 1024.0)).r;
    vec2 hummocks = noise_at(turned(at) / 4096.0).ba + 0.5 * noise_at(at / 256.0).ba;
    rock *= 1.0 + 0.5 * strata + 0.5 * crags.r + 0.35 * crags.g;
    normal.xy += 0.16 * wild * hummocks;
    normal += 1.6 * steepness * crags.bba;
    steepness *= 1.0 + 0.7 * crags.r;
#endif
    colour = mix(colour, rock, smoothstep(0.17, 0.27, steepness));
    return add_picture(hazy(lit(colour, 0.0, place, normal), place), place);
}
