// Turns the picture to shades of one colour, from black to white.
#include <color.glsl>
uniform vec4 inputColor = vec4(0.6, 0.45, 0.3, 1.0); // [color] What middle grey becomes.
uniform float inputIntensity = 1.0;                  // [0, 10] How much of it to mix in.

vec4 color(vec4 pixel) {
    float grey = luma(pixel.rgb);
    vec3 toned = grey + (inputColor.rgb - 0.5) * (1.0 - abs(2.0 * clamp(grey, 0.0, 1.0) - 1.0));
    return vec4(mix(pixel.rgb, toned, inputIntensity), pixel.a);
}
