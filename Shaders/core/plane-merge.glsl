// Luma from the picture below, and chroma from the source.
vec4 effect(vec2 uv) {
    return vec4(below(uv).x, source(uv).xy, 1.0);
}
