// Softens the picture, as `blur` does.
uniform float inputRadius = 10.0; // [0, 1000] px The Gaussian's standard deviation.
#pragma pass blurred = blur(source, inputRadius)

vec4 effect(vec2 uv) {
    return blurred(uv);
}
