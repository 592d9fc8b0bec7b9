// Covers what either of two coverages does.
vec4 effect(vec2 uv) {
    return vec4(max(below(uv).r, source(uv).r), 0.0, 0.0, 1.0);
}
