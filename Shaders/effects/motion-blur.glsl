// Blurs what moves, by mixing the light of neighbouring frames.
//
// For example: shutter=9
uniform float shutter = 3.0; // [1, 9] How many frames the shutter stays open for.
#pragma frames -4 4
#pragma linear

vec4 effect(vec2 uv) {
    vec4 sum = vec4(0.0);
    for (int offset = -4; offset <= 4; ++offset) {
        float open = clamp(0.5 * shutter + 0.5 - abs(float(offset)), 0.0, 1.0);
        if (open > 0.0) {
            vec4 pixel = source(uv, offset);
            sum += vec4(pixel.rgb, 1.0) * (pixel.a * open);
        }
    }
    return vec4(sum.rgb / max(sum.a, 1e-6), sum.a / shutter);
}
