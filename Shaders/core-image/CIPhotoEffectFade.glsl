// The look of `fade`.
#include "effects/fade.glsl"
uniform bool inputExtrapolate = false; // It changes nothing, since no effect clips.
