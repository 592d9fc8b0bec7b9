// Rich colour and deep, cool shadows, like slide film.
uniform float intensity = 1.0; // [0, 1] How much of the look to mix in.

vec4 color(vec4 pixel) {
    float luma = dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722));
    vec3 rich = mix(vec3(luma), pixel.rgb, 1.15);
    vec3 inside = clamp(rich, 0.0, 1.0);
    // The steeper curve of red cools the shadows and warms the highlights.
    vec3 curve = (smoothstep(0.0, 1.0, inside) - inside) * vec3(0.6, 0.5, 0.35);
    return vec4(mix(pixel.rgb, rich + curve, intensity), pixel.a);
}
