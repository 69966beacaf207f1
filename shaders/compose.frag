#version 330 core
// Lays the samples of the layer over the backdrop, and averages them.

uniform sampler2DMS layer;
uniform sampler2D backdrop;
uniform int sample_count;

out vec4 colour;

vec4 layer_sample(int i) {
    return texelFetch(layer, ivec2(gl_FragCoord.xy), i);
}

// Where it has half the pixels, two texels on a diagonal smooth it well enough. On a CPU they cost
// a fifth of what the texture's own filter would.
vec3 behind_layer() {
    ivec2 last = textureSize(backdrop, 0) - 1;
    vec2 at = gl_FragCoord.xy * backdrop_scale;
    return 0.5 * (texelFetch(backdrop, ivec2(at - 0.3), 0).rgb +
                  texelFetch(backdrop, min(ivec2(at + 0.3), last), 0).rgb);
}

void main() {
    vec3 behind = behind_layer();
    vec4 sum = vec4(0.0);
#ifdef FULL
    for (int i = 0; i < sample_count; i++)
        sum.rgb += to_linear(layer_sample(i).rgb + (1.0 - layer_sample(i).a) * behind);
    // Half a step of noise keeps the sky from showing bands.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    colour = vec4(to_srgb(sum.rgb / float(sample_count)) + 0.7 * dither / 255.0, 1.0);
#else
    // Fetching samples is most of a software renderer's frame. Two opposite ones will do where
    // they agree with those of the next pixels. A loop is the one thing that llvmpipe can skip.
    int pairs = 0;
    do {
        sum += layer_sample(pairs) + layer_sample(sample_count - 1 - pairs);
        pairs++;
    } while (2 * pairs < sample_count && (pairs > 1 || fwidth(dot(sum, vec4(1.0))) > 0.0));
    sum /= float(2 * pairs);
    colour = vec4(sum.rgb + (1.0 - sum.a) * behind, 1.0);
#endif
}
