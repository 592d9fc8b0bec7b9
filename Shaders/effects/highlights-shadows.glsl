// Lightens or darkens shadows and highlights apart. Black, white and hues stay.
//
// For example: shadows=1.5,highlights=-1.2
uniform float shadows = 0.0;    // [-1, 2] Above 0 opens up dark parts.
uniform float highlights = 0.0; // [-2, 1] Below 0 holds back light parts.

// Within those ranges the curve never falls, so no two tones swap places.
vec4 color(vec4 pixel) {
    float light = clamp(dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722)), 0.0, 1.0);
    float dark = 1.0 - light;
    float gain = 1.0 + dark * (shadows * dark * dark + highlights * light * light);
    return vec4(pixel.rgb * gain, pixel.a);
}
