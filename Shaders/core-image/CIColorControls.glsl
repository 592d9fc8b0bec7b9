// Changes saturation, then brightness, then contrast.
#include <color.glsl>
uniform float inputSaturation = 1.0; // [0, 100] 0 gives grey, and 1 changes nothing.
uniform float inputBrightness = 0.0; // [-1, 100] What is added to each channel.
uniform float inputContrast = 1.0;   // [0, 100] The gain about middle grey.

vec4 color(vec4 pixel) {
    vec3 rgb = mix(vec3(luma(pixel.rgb)), pixel.rgb, inputSaturation) + inputBrightness;
    return vec4((rgb - 0.5) * inputContrast + 0.5, pixel.a);
}
