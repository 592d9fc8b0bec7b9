// Softens the picture with a Gaussian blur.
//
// For example: radius=3
uniform float radius = 10.0; // [0, 1000] px The Gaussian's standard deviation.
#pragma pass blurred = blur(source, radius)

vec4 effect(vec2 uv) {
    return blurred(uv);
}
