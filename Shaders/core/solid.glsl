// One colour all over.
uniform vec4 fill;

vec4 effect(vec2 uv) {
    return fill;
}
