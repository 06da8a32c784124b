#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const int ITERATIONS = 160;

layout(binding = 0, rgba32f) uniform writeonly image2D result;
layout(push_constant) uniform View {
    vec2 centre;
    vec2 seed;
    float span;
} view;

vec2 square(vec2 z) {
    return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y);
}

// From 0 to 1, without bands.
float escapeTime(vec2 z) {
    for (int i = 0; i < ITERATIONS; i++) {
        z = square(z) + view.seed;
        if (dot(z, z) > 256.0) return max(float(i) + 4.0 - log2(log2(dot(z, z))), 0.0) / float(ITERATIONS);
    }
    return 1.0;
}

vec3 palette(float t) {
    vec3 glow = mix(vec3(0.02, 0.03, 0.12), vec3(0.1, 0.45, 0.75), smoothstep(0.0, 0.2, t));
    glow = mix(glow, vec3(1.0, 0.95, 0.8), smoothstep(0.15, 0.45, t));
    return mix(glow, vec3(0.9, 0.35, 0.1), smoothstep(0.45, 1.0, t));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(result);
    if (any(greaterThanEqual(pixel, size))) return;

    vec2 z = view.centre + view.span * (vec2(pixel) + 0.5 - 0.5 * vec2(size)) / float(size.y);
    imageStore(result, pixel, vec4(palette(escapeTime(z)), 1.0));
}
