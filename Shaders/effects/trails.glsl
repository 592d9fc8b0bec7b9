// Leaves trails behind whatever moves.
uniform float decay = 0.85; // [0, 0.95] What is left of a trail after a frame.
uniform int mode = 0;       // [lighten | darken | blend] Which parts leave a trail.
#pragma pass trail = gather data feedback 120

// Dark trails are the light ones of the negative, in which what is clear counts as white.
vec3 flipped(vec3 rgb) {
    return mode == 1 ? 1.0 - rgb : rgb;
}

// Colours are weighed by their alpha, so that a title leaves a trail of its own colour.
vec4 gather(vec2 uv) {
    vec4 pixel = source(uv);
    vec4 now = vec4(flipped(pixel.rgb) * pixel.a, pixel.a);
    vec4 faded = frame == 0 ? now : mix(now, previous(trail, uv), decay);
    return mode == 2 ? faded : max(now, faded);
}

vec4 effect(vec2 uv) {
    vec4 kept = trail(uv);
    return vec4(flipped(kept.rgb / max(kept.a, 1e-4)), kept.a);
}
