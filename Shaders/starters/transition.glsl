// Sweeps the next clip in from a corner. This first paragraph is the transition's summary.

// Each uniform is a parameter. The comment after it gives its range and its help.
uniform float softness = 0.2; // [0.001, 1] How wide the edge is.

// progress runs from 0 to 1. As in gl-transitions, uv starts at the bottom left.
vec4 transition(vec2 uv) {
    float along = 0.5 * (uv.x + uv.y);
    float edge = progress * (1.0 + softness);
    float arrived = 1.0 - smoothstep(edge - softness, edge, along);
    return mix(getFromColor(uv), getToColor(uv), arrived);
}
