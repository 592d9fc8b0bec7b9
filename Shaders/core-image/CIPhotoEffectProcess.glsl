// Cool greens and blues, like film in the wrong bath.
#include "core/look.glsl"

vec4 color(vec4 pixel) {
    return look(pixel, 0.9, 0.4, vec3(0.0, 0.08, 0.16), vec3(0.93, 1.0, 0.94));
}
