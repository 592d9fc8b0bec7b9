// Pulls red and blue apart toward the corners, as a simple lens does.
//
// For example: amount=4
uniform float amount = 4.0; // [-100, 100] px How far red moves out and blue in, at the corners.

vec4 effect(vec2 uv) {
    vec2 shift = (uv - 0.5) * (2.0 * amount / length(resolution));
    vec4 pixel = source(uv);
    vec4 red = source(uv - shift);
    vec4 blue = source(uv + shift);
    // What is transparent has no colour to lend.
    return vec4(mix(pixel.r, red.r, red.a), pixel.g, mix(pixel.b, blue.b, blue.a), pixel.a);
}
