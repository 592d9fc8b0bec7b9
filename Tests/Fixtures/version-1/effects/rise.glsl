// Brings the next clip in from the bottom.
uniform float lead; // = 0.0

vec4 transition(vec2 uv) { return uv.y < progress + lead ? getToColor(uv) : getFromColor(uv); }
