#version 330 core
// With this stage, and rasterisation on, a draw has an effect that a driver must honour.

out vec4 colour;

void main() {
    colour = vec4(1);
}
