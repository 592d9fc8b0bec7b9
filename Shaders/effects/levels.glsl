// Stretches a range of tones over another, and clips what lies outside it.
//
// For example: black=0.15,white=0.85,gamma=1.2
uniform float black = 0.0;       // [0, 1] The tone that becomes black.
uniform float white = 1.0;       // [0, 1] The tone that becomes white.
uniform float gamma = 1.0;       // [0.1, 10] Above 1 lightens the tones between them.
uniform float outputBlack = 0.0; // [0, 1] The darkest tone of the result.
uniform float outputWhite = 1.0; // [0, 1] The lightest tone of the result.

vec4 color(vec4 pixel) {
    vec3 share = clamp((pixel.rgb - black) / max(white - black, 1e-3), 0.0, 1.0);
    if (gamma != 1.0) {
        share = pow(share, vec3(1.0 / gamma));
    }
    return vec4(outputBlack + share * (outputWhite - outputBlack), pixel.a);
}
