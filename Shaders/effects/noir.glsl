// Hard black and white, with dark skies and dark corners.
uniform float intensity = 1.0; // [0, 1] How much of the look to mix in.

vec4 color(vec4 pixel) {
    // As through an orange filter, which darkens blue and lightens skin.
    float grey = dot(pixel.rgb, vec3(0.5, 0.45, 0.05));
    vec2 offset = uv - 0.5;
    float highlight = hdrInput ? max(grey - 1.0, 0.0) : 0.0;
    float toned = (smoothstep(0.03, 0.95, grey) + highlight) * (1.0 - 0.7 * dot(offset, offset));
    return vec4(mix(pixel.rgb, vec3(toned), intensity), pixel.a);
}
