// Keeps a colour within SDR.
vec4 color(vec4 pixel) {
    return vec4(clamp(pixel.rgb, 0.0, 1.0), pixel.a);
}
