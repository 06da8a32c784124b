#version 450

// Air bubbles under water. It has a bug: some pixels are NaN.

layout(binding = 0) uniform Water {
    vec4 bubbles[4]; // The centre in xy, and the radius in z.
    vec3 shallow;
    float refractiveIndex;
    vec3 deep;
    float time;
} water;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 sea(vec2 p) {
    float angle = (p.x - 0.25) / (abs(p.y) + 0.6);
    float shafts = sin(23.0 * angle + water.time) * sin(9.0 * angle - water.time) * 0.5 + 0.5;
    float depth = smoothstep(-0.2, 1.0, p.y);
    return mix(water.shallow, water.deep, depth) + 0.3 * shafts * shafts * (1.0 - depth);
}

// Snell's law.
vec3 bend(vec3 ray, vec3 normal, float ratio) {
    float cosIn = -dot(ray, normal);
    float sinOutSquared = ratio * ratio * (1.0 - cosIn * cosIn);
    float cosOut = sqrt(1.0 - sinOutSquared);
    return ratio * ray + (ratio * cosIn - cosOut) * normal;
}

vec3 bubble(vec2 offset) {
    vec3 normal = vec3(offset, sqrt(1.0 - dot(offset, offset)));
    vec3 through = bend(vec3(0.0, 0.0, -1.0), normal, water.refractiveIndex);
    float rim = 1.0 - normal.z;
    float glint = pow(max(dot(normal, normalize(vec3(-0.35, -0.5, 0.8))), 0.0), 60.0);
    return sea(uv + 0.9 * through.xy) + vec3(0.5, 0.8, 0.9) * rim * rim + glint;
}

void main() {
    vec3 light = sea(uv);
    for (int i = 0; i < 4; i++) {
        vec2 offset = (uv - water.bubbles[i].xy) / water.bubbles[i].z;
        if (dot(offset, offset) < 1.0) light = bubble(offset);
    }
    color = vec4(light, 1.0);
}
