#version 450

layout(location = 0) in vec3 position;
layout(location = 0) out vec2 screen;

void main() {
    screen = vec2(0.6, -0.6) * position.xy - vec2(0.0, 0.15);
    gl_Position = vec4(position.xy, 0.5, 1.0);
}
