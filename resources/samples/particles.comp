#version 450

layout(local_size_x = 64) in;

const float DRAG = 0.0;
const int SUBSTEPS = 2;

struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
    float mass;
};

layout(binding = 0) buffer Particles {
    Particle particles[];
};
layout(binding = 1) uniform Simulation {
    float timeStep;
    uint count;
    uint wellCount;
    uint frame;
    vec4 wells[4];
} simulation;

vec3 pull(vec3 position) {
    vec3 force = vec3(0.0);
    for (uint i = 0; i < simulation.wellCount; i++) {
        vec3 offset = simulation.wells[i].xyz - position;
        float squared = dot(offset, offset);
        if (squared < 0.01) continue;
        force += offset * (simulation.wells[i].w / squared);
    }
    return force;
}

void advance(inout vec3 position, inout vec3 velocity, float timeStep) {
    velocity += pull(position) * timeStep;
    if (DRAG > 0.0) velocity *= 1.0 - DRAG * timeStep;
    position += velocity * timeStep;
    if (position.y >= 0.0) return;
    position.y = -position.y;
    velocity.y *= -0.8;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= simulation.count) return;

    vec3 position = particles[index].position;
    vec3 velocity = particles[index].velocity;
    float energy = 0.5 * particles[index].mass * dot(velocity, velocity);
    for (int i = 0; i < SUBSTEPS; i++) advance(position, velocity, simulation.timeStep / float(SUBSTEPS));
    particles[index].position = position;
    particles[index].velocity = velocity;
}
