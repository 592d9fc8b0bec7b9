// Crispens edges in luma alone, as `sharpen` does.
#include <color.glsl>
uniform float inputSharpness = 0.4; // [0, 100] How much of the fine detail to add again.
uniform float inputRadius = 1.69;   // [0, 1000] px The size of that detail.
#pragma pass soft = blur(source, inputRadius)

vec4 effect(vec2 uv) {
    vec4 pixel = source(uv);
    return vec4(pixel.rgb + inputSharpness * luma(pixel.rgb - soft(uv).rgb), pixel.a);
}
