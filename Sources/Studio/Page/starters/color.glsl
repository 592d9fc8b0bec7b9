// Tints the shadows and the highlights apart.
uniform vec3 shadows = vec3(0.0, 0.4, 0.6);    // [color]
uniform vec3 highlights = vec3(1.0, 0.6, 0.3); // [color]
uniform float amount = 0.4; // [0, 1] How strong it is.

vec4 color(vec4 pixel) {
    float luma = dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722));
    vec3 tint = mix(shadows, highlights, luma) - 0.5;
    return vec4(pixel.rgb + tint * amount, pixel.a);
}
