#version 450

const int POINT = 0;
const int SPOT = 1;
const int SUN = 2;
const bool SHOW_NORMALS = false;

struct Light {
    vec3 position;
    int kind;
    vec3 direction;
    float range;
    vec3 color;
    float cone;
};

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 albedo;
    float roughness;
};

layout(binding = 0) uniform Scene {
    vec3 eye;
    int lightCount;
    vec4 fogColor;
    Light lights[8];
} scene;
layout(binding = 1) uniform sampler2D albedoMap;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

float falloff(float gap, float range) {
    if (gap >= range) return 0.0;
    float t = 1.0 - gap / range;
    return t * t;
}

vec3 shade(Surface surface, int index) {
    vec3 toLight = scene.lights[index].position - surface.position;
    float strength = 1.0;
    switch (scene.lights[index].kind) {
    case SUN:
        toLight = -scene.lights[index].direction;
        break;
    case SPOT:
        if (dot(normalize(-toLight), scene.lights[index].direction) < scene.lights[index].cone) return vec3(0.0);
    case POINT:
        strength = falloff(length(toLight), scene.lights[index].range);
        break;
    }
    float gloss = pow(1.0 - surface.roughness, 4.0);
    return surface.albedo * scene.lights[index].color * strength * max(dot(surface.normal, normalize(toLight)), 0.0);
}

void main() {
    vec4 texel = texture(albedoMap, uv);
    if (texel.a < 0.5) discard;

    Surface surface = Surface(worldPosition, normalize(worldNormal), texel.rgb, 0.5);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < scene.lightCount; i++) sum += shade(surface, i);
    if (SHOW_NORMALS) sum = surface.normal * 0.5 + 0.5;
    color = vec4(sum, 1.0);
}
