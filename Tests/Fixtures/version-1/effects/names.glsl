// Shows the built-in names: the place on the left, and the time on the right.
#include "shared.inc"

vec4 effect(vec2 uv) {
    if (uv.x < 0.5) return opaque(vec3(uv, resolution.x / 255.0));
    return opaque(vec3(time, float(frame) / 255.0, hdr ? 0.0 : frameRate / 255.0));
}
