// Adds two pictures that have been weighed.
vec4 effect(vec2 uv) {
    return halationStraight(below(uv) + source(uv));
}
