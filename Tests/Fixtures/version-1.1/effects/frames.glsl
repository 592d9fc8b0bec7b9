// Shows the frame after the next.
#pragma frames -1 2

vec4 effect(vec2 uv) { return source(uv, 2); }
