// Counts the frames of a run in red, and shows the clip's length in green.
#pragma pass count = add float data feedback 3

vec4 add(vec2 uv) { return previous(count, uv) + 1.0; }

vec4 effect(vec2 uv) { return vec4(count(uv).r / 255.0, duration / 25.0, 0.0, 1.0); }
