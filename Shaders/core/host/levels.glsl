// Mipmaps. A picture's smaller levels lie one below the other in a buffer, each with a border of
// one pixel, as `stack.glsl` draws them.

#define HALATION_LEVELS

vec4 halationSampleLevels(int index, vec2 at);

// One level, bilinearly. `offset` is in its own pixels.
vec4 halationLevel(halation_sampler2D image, vec2 at, int level, ivec2 offset) {
    at += vec2(offset) / vec2(max(ivec2(round(image.size)) >> level, 1));
    if (level == 0) {
        return halationSharpest(image, at);
    }
    ivec2 full = ivec2(image.levelSizes.xy);
    int top = full.y - (full.y >> (level - 1)) + 3 * (level - 1);
    vec2 fraction = clamp(halationMap(halationWrapped(image, at), image.toLevels), 0.0, 1.0);
    vec2 pixel = fraction * vec2(max(full >> level, 1)) + vec2(1, top + 1);
    return halationSampleLevels(image.index, pixel / image.levelSizes.zw);
}

// Between the two nearest levels.
vec4 halationTrilinear(halation_sampler2D image, vec2 at, float level, ivec2 offset) {
    int last = findMSB(int(max(image.levelSizes.x, image.levelSizes.y)));
    level = clamp(level, 0.0, float(last));
    vec4 color = halationLevel(image, at, int(level), offset);
    if (fract(level) > 0.0) {
        color = mix(color, halationLevel(image, at, int(level) + 1, offset), fract(level));
    }
    return color;
}
