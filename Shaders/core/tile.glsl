// Repeats a picture beyond its edges.
vec4 effect(vec2 uv) {
    return source(fract(uv));
}
