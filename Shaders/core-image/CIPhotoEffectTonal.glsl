// Black and white, with the contrast as it was.
#include "core/look.glsl"

vec4 color(vec4 pixel) {
    return look(pixel, 0.0, 0.0, vec3(0.0), vec3(1.0));
}
