// Stretches the darkest tones to black and the lightest to white, and follows them smoothly.
uniform float amount = 1.0;    // [0, 1] How much of the stretch to apply.
uniform float clipped = 0.002; // [0, 0.1] The fraction of the pixels that may be lost at each end.
uniform float inertia = 0.8;   // [0, 0.9] How much of the last frame's levels is kept.
#pragma pass extremes = measure size 256x144 data
#pragma pass counts = histogram(extremes, 256)
#pragma pass ends = follow size 1x1 data float feedback 60

// The darkest and the lightest channel. What is clear counts in the third instead.
vec4 measure(vec2 uv) {
    vec4 pixel = source(uv);
    vec2 range = vec2(min(pixel.r, min(pixel.g, pixel.b)), max(pixel.r, max(pixel.g, pixel.b)));
    return pixel.a < 0.5 ? vec4(1.0, 0.0, 1.0, 0.0) : vec4(range, 0.0, 0.0);
}

// Black, white, and 1 to tell the next frame that there was one before it.
vec4 follow(vec2 uv) {
    float limit = clipped * counts(vec2(0.0)).b;
    vec2 passed = vec2(0.0);
    vec2 found = vec2(0.0, 1.0);
    for (int bin = 0; bin < 256; ++bin) {
        float at = (float(bin) + 0.5) / 256.0;
        passed += vec2(counts(vec2(at, 0.5)).r, counts(vec2(1.0 - at, 0.5)).g);
        found += step(passed, vec2(limit)) * vec2(1.0, -1.0) / 256.0;
    }
    vec4 before = previous(ends, uv);
    return vec4(mix(found, before.xy, inertia * before.z), 1.0, 0.0);
}

vec4 color(vec4 pixel) {
    vec2 range = ends(vec2(0.5)).xy;
    // A nearly flat picture is stretched no more than fourfold, about its own tone.
    float span = max(range.y - range.x, 0.25);
    float black = range.x * (1.0 - span) / max(1.0 - range.y + range.x, 1e-4);
    vec3 stretched = (pixel.rgb - (range.y > range.x ? black : 0.0)) / (range.y > range.x ? span : 1.0);
    return vec4(mix(pixel.rgb, stretched, amount), pixel.a);
}
