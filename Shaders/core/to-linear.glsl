// Undoes the transfer function.
vec4 color(vec4 pixel) {
    return vec4(toLinear(pixel.rgb), pixel.a);
}
