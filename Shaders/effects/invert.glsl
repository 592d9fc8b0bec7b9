// Makes a negative. In HDR, what was above white lies below black.
vec4 color(vec4 pixel) {
    return vec4(1.0 - pixel.rgb, pixel.a);
}
