// Makes a negative, as `invert` does.
#include "effects/invert.glsl"
