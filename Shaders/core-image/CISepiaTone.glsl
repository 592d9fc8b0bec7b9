// Tones the picture brown, as `sepia` does.
uniform float inputIntensity = 1.0; // [0, 10] How much of the tone to mix in.

vec4 color(vec4 pixel) {
    const mat3 rows = mat3(0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131);
    return vec4(mix(pixel.rgb, pixel.rgb * rows, inputIntensity), pixel.a);
}
