// What stands in for GLSL's samplers, so that a sampler can be any picture on any renderer.
// Compilers know each index once calls are inlined, so choosing the picture costs nothing.

struct halation_sampler2D {
    int index;
    vec2 size;
};

vec4 halationSample(int index, vec2 at);

vec4 halation_texture(halation_sampler2D image, vec2 at) {
    return halationSample(image.index, at);
}

// There are no smaller levels to choose among.
vec4 halation_texture(halation_sampler2D image, vec2 at, float bias) {
    return halationSample(image.index, at);
}

vec4 halation_textureGrad(halation_sampler2D image, vec2 at, vec2 across, vec2 up) {
    return halationSample(image.index, at);
}

vec4 halation_texelFetch(halation_sampler2D image, ivec2 pixel, int level) {
    return halationSample(image.index, (vec2(pixel) + 0.5) / image.size);
}

ivec2 halation_textureSize(halation_sampler2D image, int level) {
    return ivec2(round(image.size));
}

#define halation_texture2D halation_texture
#define halation_textureLod halation_texture
#define halation_texture2DLod halation_texture

// The dialects call these, since a shader may have taken GLSL's own names for itself.

// Rounding puts a point on its pixel's very centre, on every renderer.
vec4 halationFragCoord(vec2 point) {
    return vec4(round(point * 16.0) / 16.0, 0.0, 1.0);
}

vec4 halationClamped(vec4 color) {
    return clamp(color, 0.0, 1.0);
}
