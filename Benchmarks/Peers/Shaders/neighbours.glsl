// Smooths over 7 by 7 pixels, and weighs each less the more its colour differs.

vec4 effect(vec2 uv) {
    vec3 middle = source(uv).rgb;
    vec4 sum = vec4(0.0);
    for (int y = -3; y <= 3; ++y) {
        for (int x = -3; x <= 3; ++x) {
            vec3 other = source(uv + vec2(x, y) / resolution).rgb;
            vec3 gap = other - middle;
            sum += vec4(other, 1.0) * max(1.0 - 20.0 * dot(gap, gap), 0.0);
        }
    }
    return vec4(sum.rgb / sum.a, 1.0);
}
