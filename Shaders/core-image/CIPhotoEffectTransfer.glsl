// Warm and rich, like an old transfer print.
#include "core/look.glsl"

vec4 color(vec4 pixel) {
    return look(pixel, 1.05, 0.3, vec3(0.1, 0.05, 0.03), vec3(1.0, 0.95, 0.82));
}
