// Leaves echoes that drift outward.
uniform float decay = 0.85; // [0, 0.9] What is left of an echo after a frame.

// `gather` fills `echo`, and `previous` reads what the frame before left in it. Each 8 seconds are
// drawn from 60 frames before their start, so by then the decay must have forgotten all.
// `halation shader test` says whether it has.
#pragma pass echo = gather feedback 60

vec4 gather(vec2 uv) {
    vec2 inward = mix(uv, vec2(0.5), 0.02);
    return max(source(uv), previous(echo, inward) * decay);
}

vec4 effect(vec2 uv) {
    return echo(uv);
}
