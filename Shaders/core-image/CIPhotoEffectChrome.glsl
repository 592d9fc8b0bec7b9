// The look of `chrome`.
#include "effects/chrome.glsl"
uniform bool inputExtrapolate = false; // It changes nothing, since no effect clips.
