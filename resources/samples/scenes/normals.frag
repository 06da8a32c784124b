#version 450

layout(location = 0) in vec3 worldNormal;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(normalize(worldNormal) * 0.5 + 0.5, 1.0);
}
