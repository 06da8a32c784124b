#version 450
#extension GL_EXT_control_flow_attributes : require

struct Pose {
    vec4 position;
    vec3 normal;
    vec3 tangent;
};

layout(binding = 0) uniform Skeleton {
    mat4 viewProjection;
    mat4 previousViewProjection;
    mat4 bones[64];
} skeleton;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in ivec4 joints;
layout(location = 3) in vec4 weights;
layout(location = 0) out vec3 worldNormal;

Pose follow(int joint, float weight) {
    if (weight == 0.0) return Pose(vec4(0.0), vec3(0.0), vec3(0.0));
    mat4 bone = skeleton.bones[joint];
    vec3 turned = (bone * vec4(normal, 0.0)).xyz;
    return Pose(bone * vec4(position, 1.0) * weight, turned * weight, cross(turned, vec3(0.0, 1.0, 0.0)));
}

void main() {
    Pose sum = Pose(vec4(0.0), vec3(0.0), vec3(0.0));
    [[unroll]] for (int i = 0; i < 4; i++) {
        Pose part = follow(joints[i], weights[i]);
        sum.position += part.position;
        sum.normal += part.normal;
        sum.tangent += part.tangent;
    }
    worldNormal = normalize(sum.normal);
    gl_Position = skeleton.viewProjection * sum.position;
}
