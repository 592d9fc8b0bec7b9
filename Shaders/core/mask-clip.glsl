// Keeps a picture where the coverage below it holds.
vec4 effect(vec2 uv) {
    float coverage = below(uv).r;
    vec4 pixel = vec4(0.0);
    if (coverage > 0.0) {
        pixel = source(uv);
    }
    return vec4(pixel.rgb, clamp(pixel.a, 0.0, 1.0) * coverage);
}
