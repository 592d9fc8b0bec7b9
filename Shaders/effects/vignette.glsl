// Darkens the picture toward its corners.
//
// For example: amount=0.9
uniform float amount = 0.5; // [0, 1] How much of their brightness the corners lose.

vec4 color(vec4 pixel) {
    vec2 offset = uv - 0.5;
    // The squared distance, from 0 at the centre to 1 in the corners.
    float reach = 2.0 * dot(offset, offset);
    return vec4(pixel.rgb * (1.0 - amount * reach), pixel.a);
}
