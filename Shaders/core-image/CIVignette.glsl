// Darkens the picture toward its corners.
uniform float inputIntensity = 0.0; // [-1, 1] How much the corners lose. Below 0, they gain.
uniform float inputRadius = 1.0;    // [0, 2] How far in from the corners it reaches.

vec4 color(vec4 pixel) {
    vec2 offset = uv - 0.5;
    float share = min(2.0 * dot(offset, offset) * inputRadius, 1.0);
    return vec4(pixel.rgb * (1.0 - inputIntensity * share), pixel.a);
}
