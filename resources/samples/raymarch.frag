#version 450

struct Hit {
    float distance;
    int material;
    int steps;
};

layout(push_constant) uniform Camera {
    vec3 origin;
    float time;
} camera;

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 color;

Hit nearest(vec3 p) {
    float ball = length(p - vec3(0.0, sin(camera.time), 4.0)) - 1.0;
    float ground = p.y + 2.0;
    if (ball < ground) return Hit(ball, 1, 0);
    return Hit(ground, 2, 0);
}

Hit march(vec3 origin, vec3 direction) {
    float travelled = 0.0;
    for (int i = 0; i < 64; i++) {
        Hit hit = nearest(origin + direction * travelled);
        if (hit.distance < 0.001) return Hit(travelled, hit.material, i);
        travelled += hit.distance;
        if (travelled > 50.0) break;
    }
    return Hit(travelled, 0, 64);
}

vec3 paint(int material, vec3 p) {
    switch (material) {
    case 1:
        return vec3(0.9, 0.3, 0.2);
    case 2:
        return vec3(0.3 + 0.4 * mod(floor(p.x) + floor(p.z), 2.0));
    default:
        return vec3(0.5, 0.7, 1.0);
    }
}

void main() {
    vec3 direction = normalize(vec3(screen, 1.0));
    Hit hit = march(camera.origin, direction);
    float heat = float(hit.steps) / 64.0;
    color = vec4(paint(hit.material, camera.origin + direction * hit.distance) * exp(-0.02 * hit.distance), 1.0);
}
