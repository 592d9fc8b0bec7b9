// Counts the numbers in SPAN rows of an image into one row of the target, a workgroup to a row.
// Whole numbers add up to the same in any order.

layout(local_size_x = 128) in;
layout(TARGET_FORMAT, binding = 3) writeonly uniform image2D target;

shared uint counts[1024][4];

void main() {
    int bins = geometry[0].x;
    int first = int(gl_LocalInvocationID.x);
    int row = int(gl_WorkGroupID.y);
    for (int bin = first; bin < bins; bin += 128) {
        counts[bin] = uint[4](0u, 0u, 0u, 0u);
    }
    barrier();
    ivec2 size = textureSize(image0, 0);
    for (int y = row * SPAN; y < min((row + 1) * SPAN, size.y); ++y) {
        for (int x = first; x < size.x; x += 128) {
            vec4 places = texelFetch(image0, ivec2(x, y), 0) * float(bins);
            ivec4 chosen = clamp(ivec4(clamp(places, 0.0, float(bins))), 0, bins - 1);
            [[unroll]] for (int component = 0; component < 4; ++component) {
                atomicAdd(counts[chosen[component]][component], 1u);
            }
        }
    }
    barrier();
    for (int bin = first; bin < bins; bin += 128) {
        imageStore(target, ivec2(bin, row),
                   vec4(counts[bin][0], counts[bin][1], counts[bin][2], counts[bin][3]));
    }
}
