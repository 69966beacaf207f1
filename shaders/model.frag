#version 330 core
// The lit surface of a prop, a car or a support.

in vec3 place;
in vec3 normal;
in vec4 surface; // its colour as light, and its gloss

out vec4 colour;

void main() {
    vec3 own = surface.rgb;
#ifdef FULL
    // What is dull is a little uneven, and what is green, as leaves are, far more so.
    vec4 grain = noise_at(noise_place(place) / 32.0);
    float leafy = own.g > 1.5 * max(own.r, own.b) ? 1.0 : 0.1;
    own *= 1.0 + leafy * (1.0 - surface.a) * (0.5 * grain.r + 0.45 * grain.g);
#endif
    colour = vec4(to_srgb(hazy(lit(own, surface.a, place, normal), place)), 1.0);
    if (is_behind_land())
        discard;
}
