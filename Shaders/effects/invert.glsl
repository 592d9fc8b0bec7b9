// Makes a negative.
vec4 color(vec4 pixel) {
    return vec4(1.0 - pixel.rgb, pixel.a);
}
