// Takes code values to whole ones.
vec4 color(vec4 pixel) {
    return vec4(floor(pixel.rgb + 0.5), pixel.a);
}
