// Makes colours stronger or weaker.
//
// For example: amount=1.8
uniform float amount = 1.0; // [0, 10] 0 gives grey, and 1 changes nothing.

// The `saturate` function of W3C Filter Effects.
vec4 color(vec4 pixel) {
    float luma = dot(pixel.rgb, vec3(0.213, 0.715, 0.072));
    return vec4(mix(vec3(luma), pixel.rgb, amount), pixel.a);
}
