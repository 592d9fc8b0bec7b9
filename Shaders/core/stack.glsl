// Draws one level of a picture's mipmaps with a border of one pixel, and the smaller ones below it.
uniform vec2 size;    // The level's own.
uniform float rest;   // The row at which the smaller levels start.
uniform bool repeats; // Whether the border comes from the opposite edges.

vec4 effect(vec2 uv) {
    vec2 pixel = uv * resolution;
    if (pixel.y > rest) {
        return below(pixel / resolution);
    }
    vec2 at = (pixel - 1.0) / size;
    return source(repeats ? fract(at) : at);
}
