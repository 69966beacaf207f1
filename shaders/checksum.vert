#version 330 core
// Fetches eight vertices for one point, and adds up every word of them.

layout(location = 0) in uvec4 words[16];

flat out uint checksum;

void main() {
    uint sum = 0u;
    for (int i = 0; i < 16; i++)
        sum = (((sum * 31u + words[i].x) * 31u + words[i].y) * 31u + words[i].z) * 31u + words[i].w;
    checksum = sum;
    // Out of view, but for one sum. Only by fetching every word can a driver know that.
    gl_Position = vec4(sum == 0u ? 0.0 : 4.0, 0, 0, 1);
}
