// The look of `noir`.
#include "effects/noir.glsl"
uniform bool inputExtrapolate = false; // It changes nothing, since no effect clips.
