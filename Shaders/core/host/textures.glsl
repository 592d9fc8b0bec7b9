// The texture functions of GLSL ES 3.1, section 8.9, for a `sampler2D`.

ivec2 halation_textureSize(halation_sampler2D image, int level) {
    return max(ivec2(round(image.size)) >> clamp(level, 0, 31), 1);
}

vec4 halation_textureLodOffset(halation_sampler2D image, vec2 at, float level, ivec2 offset) {
#ifdef HALATION_LEVELS
    return halationTrilinear(image, at, level, offset);
#else
    return halationSharpest(image, at + vec2(offset) / image.size);
#endif
}

// The level at which the longer of two steps is one pixel.
float halationLevelFor(halation_sampler2D image, vec2 across, vec2 along) {
    across *= image.size;
    along *= image.size;
    return 0.5 * log2(max(max(dot(across, across), dot(along, along)), 1e-30));
}

vec4 halation_textureGradOffset(halation_sampler2D image, vec2 at, vec2 across, vec2 along,
                                ivec2 offset) {
    return halation_textureLodOffset(image, at, halationLevelFor(image, across, along), offset);
}

vec4 halation_textureOffset(halation_sampler2D image, vec2 at, ivec2 offset, float bias) {
    float level = 0.0;
#if defined(HALATION_LEVELS) && defined(HALATION_DERIVATIVES)
    vec4 across, along;
    halationDifferences(vec4(at, 0.0, 0.0), across, along);
    level = bias <= -16.0 ? 0.0 : halationLevelFor(image, across.xy, along.xy) + bias;
#endif
    return halation_textureLodOffset(image, at, level, offset);
}

vec4 halation_textureOffset(halation_sampler2D image, vec2 at, ivec2 offset) {
#ifdef HALATION_MIPMAPS
    if (image.hasMipmaps) {
        return halation_textureOffset(image, at, offset, 0.0);
    }
#endif
    return halationSharpest(image, at + vec2(offset) / image.size);
}

vec4 halation_texture(halation_sampler2D image, vec2 at) {
#ifdef HALATION_MIPMAPS
    return halation_textureOffset(image, at, ivec2(0));
#else
    return halationSharpest(image, at);
#endif
}

vec4 halation_texture(halation_sampler2D image, vec2 at, float bias) {
    return halation_textureOffset(image, at, ivec2(0), bias);
}

vec4 halation_textureLod(halation_sampler2D image, vec2 at, float level) {
    return halation_textureLodOffset(image, at, level, ivec2(0));
}

vec4 halation_textureGrad(halation_sampler2D image, vec2 at, vec2 across, vec2 along) {
    return halation_textureGradOffset(image, at, across, along, ivec2(0));
}

vec4 halation_texelFetch(halation_sampler2D image, ivec2 pixel, int level) {
    vec2 size = level == 0 ? image.size : vec2(halation_textureSize(image, level));
    return halation_textureLod(image, (vec2(pixel) + 0.5) / size, float(level));
}

vec4 halation_texelFetchOffset(halation_sampler2D image, ivec2 pixel, int level, ivec2 offset) {
    return halation_texelFetch(image, pixel + offset, level);
}

// One component of each of the four pixels that a bilinear read would mix.
vec4 halation_textureGatherOffset(halation_sampler2D image, vec2 at, ivec2 offset, int component) {
    // Samplers keep eight bits of a position's fraction, so a centre is never missed by a hair.
    vec2 first = floor(at * image.size - 0.5 + 1.0 / 512.0) + vec2(offset) + 0.5;
    return vec4(halationAtPixel(image, first + vec2(0.0, 1.0))[component],
                halationAtPixel(image, first + vec2(1.0, 1.0))[component],
                halationAtPixel(image, first + vec2(1.0, 0.0))[component],
                halationAtPixel(image, first)[component]);
}

vec4 halation_textureGatherOffset(halation_sampler2D image, vec2 at, ivec2 offset) {
    return halation_textureGatherOffset(image, at, offset, 0);
}

vec4 halation_textureGather(halation_sampler2D image, vec2 at, int component) {
    return halation_textureGatherOffset(image, at, ivec2(0), component);
}

vec4 halation_textureGather(halation_sampler2D image, vec2 at) {
    return halation_textureGatherOffset(image, at, ivec2(0), 0);
}

// Each projective function divides the position by its last component.
#define HALATION_PROJECTIVE(type, at)                                                             \
    vec4 halation_textureProj(halation_sampler2D image, type point) {                             \
        return halation_texture(image, at);                                                       \
    }                                                                                             \
    vec4 halation_textureProj(halation_sampler2D image, type point, float bias) {                 \
        return halation_texture(image, at, bias);                                                 \
    }                                                                                             \
    vec4 halation_textureProjOffset(halation_sampler2D image, type point, ivec2 offset) {         \
        return halation_textureOffset(image, at, offset);                                         \
    }                                                                                             \
    vec4 halation_textureProjOffset(halation_sampler2D image, type point, ivec2 offset,           \
                                    float bias) {                                                 \
        return halation_textureOffset(image, at, offset, bias);                                   \
    }                                                                                             \
    vec4 halation_textureProjLod(halation_sampler2D image, type point, float level) {             \
        return halation_textureLod(image, at, level);                                             \
    }                                                                                             \
    vec4 halation_textureProjLodOffset(halation_sampler2D image, type point, float level,         \
                                       ivec2 offset) {                                            \
        return halation_textureLodOffset(image, at, level, offset);                               \
    }                                                                                             \
    vec4 halation_textureProjGrad(halation_sampler2D image, type point, vec2 across, vec2 along) { \
        return halation_textureGrad(image, at, across, along);                                    \
    }                                                                                             \
    vec4 halation_textureProjGradOffset(halation_sampler2D image, type point, vec2 across,        \
                                        vec2 along, ivec2 offset) {                               \
        return halation_textureGradOffset(image, at, across, along, offset);                      \
    }

HALATION_PROJECTIVE(vec3, point.xy / point.z)
HALATION_PROJECTIVE(vec4, point.xy / point.w)

#define halation_texture2D halation_texture
#define halation_texture2DLod halation_textureLod
#define halation_texture2DProj halation_textureProj
