#include <color.glsl>
#include <noise.glsl>
#include <shapes.glsl>

vec4 opaque(vec3 rgb) { return vec4(rgb, 1.0); }
