// Applies the transfer function.
vec4 color(vec4 pixel) {
    return vec4(fromLinear(pixel.rgb), pixel.a);
}
