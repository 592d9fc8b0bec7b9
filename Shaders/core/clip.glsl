// Keeps a colour between 0 and 1.
vec4 color(vec4 pixel) {
    return vec4(clamp(pixel.rgb, 0.0, 1.0), pixel.a);
}
