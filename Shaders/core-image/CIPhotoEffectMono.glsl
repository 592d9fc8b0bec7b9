// Black and white, with a little more contrast.
#include "core/look.glsl"

vec4 color(vec4 pixel) {
    return look(pixel, 0.0, 0.3, vec3(0.0), vec3(1.0));
}
