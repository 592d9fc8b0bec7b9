// Lets in more light or less, as `exposure` does.
uniform float inputEV = 0.0; // [-20, 20] Each step doubles the light.

vec4 color(vec4 pixel) {
    float gain = exp2(inputEV);
    vec3 rgb = hdr ? fromLinear(toLinear(pixel.rgb) * gain) : pixel.rgb * pow(gain, 1.0 / 2.4);
    return vec4(rgb, pixel.a);
}
