// Soft, warm and a little washed out, like an instant print.
#include "core/look.glsl"

vec4 color(vec4 pixel) {
    return look(pixel, 0.75, 0.15, vec3(0.12, 0.09, 0.11), vec3(0.98, 0.93, 0.8));
}
