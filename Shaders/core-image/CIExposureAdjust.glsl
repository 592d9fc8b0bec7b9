// Lets in more light or less, as `exposure` does.
uniform float inputEV = 0.0; // [-20, 20] Each step doubles the light.

vec4 color(vec4 pixel) {
    return vec4(pixel.rgb * exp2(inputEV / 2.4), pixel.a);
}
