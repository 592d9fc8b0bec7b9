// Tones the picture brown, like an old photograph.
uniform float intensity = 1.0; // [0, 1] How much of the tone to mix in.

// The matrix of W3C Filter Effects.
vec4 color(vec4 pixel) {
    vec3 toned = vec3(dot(pixel.rgb, vec3(0.393, 0.769, 0.189)),
                      dot(pixel.rgb, vec3(0.349, 0.686, 0.168)),
                      dot(pixel.rgb, vec3(0.272, 0.534, 0.131)));
    return vec4(mix(pixel.rgb, toned, intensity), pixel.a);
}
