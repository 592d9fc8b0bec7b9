// Covers as much as a picture is light and opaque.
vec4 color(vec4 pixel) {
    float luma = dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722));
    return vec4(clamp(luma, 0.0, 1.0) * clamp(pixel.a, 0.0, 1.0), 0.0, 0.0, 1.0);
}
