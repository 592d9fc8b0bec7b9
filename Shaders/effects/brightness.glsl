// Multiplies every colour.
//
// For example: amount=1.4
uniform float amount = 1.0; // [0, 10] 0 gives black, and 1 changes nothing.

vec4 color(vec4 pixel) {
    return vec4(pixel.rgb * amount, pixel.a);
}
