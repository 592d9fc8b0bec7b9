// What stands in for GLSL's samplers, so that a sampler can be any picture on any renderer.
// Compilers know each index once calls are inlined, so choosing the picture costs nothing.

struct halation_sampler2D {
    int index;
    vec2 size;
    int wrap; // 0 clamps, 1 repeats and 2 mirrors.
    bool isNearest;
    bool isUpsideDown;
    bool hasMipmaps; // Whether `texture` picks a level by itself.
    vec4 toLevels;   // The scale and the offset from `uv` to a level's coordinates.
    vec4 levelSizes; // The size of level 0, and that of the buffer which holds the others.
};

const halation_sampler2D halationNoPicture =
    halation_sampler2D(-1, vec2(1.0), 0, false, false, false, vec4(0.0), vec4(1.0));

vec4 halationSample(int index, vec2 at);

// The renderer extends a picture's edges.
vec2 halationWrapped(halation_sampler2D image, vec2 at) {
    if (image.isNearest) {
        at = (floor(at * image.size) + 0.5) / image.size;
    }
    if (image.isUpsideDown) {
        at.y = 1.0 - at.y;
    }
    if (image.wrap == 0) {
        return at;
    }
    return image.wrap == 1 ? fract(at) : 1.0 - abs(mod(at, 2.0) - 1.0);
}

vec4 halationSharpest(halation_sampler2D image, vec2 at) {
    return halationSample(image.index, halationWrapped(image, at));
}

// The dialects call these, since a shader may have taken GLSL's own names for itself.

vec4 halationClamped(vec4 color) {
    return clamp(color, 0.0, 1.0);
}

vec4 halationAtPixel(halation_sampler2D image, vec2 pixel) {
    return halationSharpest(image, pixel / image.size);
}
