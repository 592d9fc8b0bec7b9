// Spreads a glow around bright parts. This first paragraph is the effect's summary.

// Each uniform is a parameter. One in "px" is scaled with the picture.
uniform float threshold = 0.6; // [0, 1] How bright a part must be.
uniform float radius = 30.0; // [0, 200] px How far the glow reaches.

// A pass fills a buffer, which later code reads as a function of that name. The first runs
// `highlights` at half size. The second is the engine's own blur, which is fast at any radius.
#pragma pass bright = highlights scale 0.5
#pragma pass glow = blur(bright, radius)

vec4 highlights(vec2 uv) {
    vec4 pixel = source(uv);
    return vec4(max(pixel.rgb - threshold, 0.0) * pixel.a, 1.0);
}

vec4 effect(vec2 uv) {
    vec4 pixel = source(uv);
    return vec4(pixel.rgb + 2.0 * glow(uv).rgb, pixel.a);
}
