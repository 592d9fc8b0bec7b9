// Runs a compute hook, which stores what pixels it likes. Its program declares the workgroup.

layout(TARGET_FORMAT, binding = 3) writeonly uniform image2D target;

void halationStore(ivec2 pixel, vec4 color) {
    if (all(lessThan(uvec2(pixel), uvec2(geometry[0].xy)))) {
        imageStore(target, pixel, color);
    }
}

void main() {
    block = ivec2(gl_GlobalInvocationID.xy);
    shade(vec2(block) + 0.5);
}
