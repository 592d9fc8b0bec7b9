// Softens the picture, and lets its light parts glow into the dark ones.
uniform float inputRadius = 10.0;   // [0, 1000] px How far the glow reaches.
uniform float inputIntensity = 0.5; // [0, 10] How strong it is.
#pragma pass glow = blur(source, inputRadius)

vec4 effect(vec2 uv) {
    vec4 pixel = source(uv);
    return vec4(pixel.rgb + inputIntensity * max(glow(uv).rgb - pixel.rgb, 0.0), pixel.a);
}
