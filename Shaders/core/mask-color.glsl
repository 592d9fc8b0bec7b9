// Covers the colours within a tolerance of one, and fades out over half as much again.
uniform vec3 picked;
uniform float tolerance;

vec4 color(vec4 pixel) {
    float gap = distance(pixel.rgb, picked) / sqrt(3.0);
    return vec4(1.0 - smoothstep(tolerance + 0.002, 1.5 * tolerance + 0.004, gap), 0.0, 0.0, 1.0);
}
