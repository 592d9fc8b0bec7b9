// Draws a pass into a buffer, one pixel to an invocation.

layout(local_size_x = 16, local_size_y = 8) in;
layout(TARGET_FORMAT, binding = 3) writeonly uniform image2D target;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, geometry[0].xy))) {
        block = pixel & ~ivec2(7, 1);
        within = pixel - block;
        imageStore(target, pixel, shade(vec2(pixel) + 0.5));
    }
}
