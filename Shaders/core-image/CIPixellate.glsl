// Turns the picture into large squares.
uniform vec2 inputCenter = vec2(150.0); // [-100000, 100000] px A corner, from the bottom left.
uniform float inputScale = 8.0;         // [1, 10000] px The side of a square.

vec4 effect(vec2 uv) {
    vec2 corner = vec2(inputCenter.x, resolution.y - inputCenter.y);
    // The nudge settles a pixel whose centre lies on a border the same way on every device.
    vec2 cell = floor((uv * resolution + 0.01 - corner) / inputScale);
    return source((corner + (cell + 0.5) * inputScale) / resolution);
}
