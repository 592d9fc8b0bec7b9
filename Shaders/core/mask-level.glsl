// Weakens or inverts a coverage.
uniform vec2 line; // A factor and an offset.

vec4 color(vec4 pixel) {
    return vec4(pixel.r * line.x + line.y, 0.0, 0.0, 1.0);
}
