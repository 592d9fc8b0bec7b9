// A picture whose first pixel lies elsewhere.
vec4 effect(vec2 uv) {
    return source(uv);
}
