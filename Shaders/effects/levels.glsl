// Stretches a range of tones over another, and in SDR clips what lies outside it.
//
// For example: black=0.15,white=0.85,gamma=1.2
uniform float black = 0.0;       // [0, 1] The tone that becomes black.
uniform float white = 1.0;       // [0, 1] The tone that becomes white.
uniform float gamma = 1.0;       // [0.1, 10] Above 1 lightens the tones between them.
uniform float outputBlack = 0.0; // [0, 1] The darkest tone of the result.
uniform float outputWhite = 1.0; // [0, 1] The lightest tone of the result.

vec4 color(vec4 pixel) {
    vec3 share = max((pixel.rgb - black) / max(white - black, 1e-3), 0.0);
    vec3 inside = min(share, 1.0);
    vec3 toned = inside;
    if (gamma != 1.0) {
        toned = pow(inside, vec3(1.0 / gamma));
    }
    if (hdrInput) {
        // Highlights go on at the curve's last slope, and wide colours stay below black.
        toned += (share - inside) / gamma + min(pixel.rgb, 0.0);
    }
    return vec4(outputBlack + toned * (outputWhite - outputBlack), pixel.a);
}
