#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texCoord;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 uv;

// It leans towards an eye at (0, 0, 3).
const mat3 TILT = mat3(0.96, 0.25, 0.13, -0.28, 0.85, 0.44, 0.0, -0.46, 0.89);

void main() {
    worldPosition = TILT * position;
    worldNormal = TILT * normal;
    uv = texCoord * vec2(12.0, 6.0);
    float distance = 3.0 - worldPosition.z;
    gl_Position = vec4(vec2(2.5, -2.5) * worldPosition.xy, distance - 1.0, distance);
}
