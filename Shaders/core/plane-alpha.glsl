// The source's colours with the alpha of the picture below.
vec4 effect(vec2 uv) {
    return vec4(source(uv).rgb, below(uv).a);
}
