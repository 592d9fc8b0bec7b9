// Lets in more light or less, as a camera's aperture does.
//
// For example: stops=-1.5
uniform float stops = 0.0; // [-10, 10] Each stop doubles the light.

vec4 color(vec4 pixel) {
    // Under a pure gamma of 2.4, a gain on light is a gain on the values themselves.
    return vec4(pixel.rgb * exp2(stops / 2.4), pixel.a);
}
