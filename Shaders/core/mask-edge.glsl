// Turns a distance into a coverage.
uniform vec2 reach; // Where it starts to fall, and where it ends.

vec4 color(vec4 pixel) {
    return vec4(1.0 - smoothstep(reach.x, reach.y, pixel.r), 0.0, 0.0, 1.0);
}
