// Takes noise out, by averaging each pixel with the frames and the pixels around it that match it.
//
// For example: strength=0.06
uniform float strength = 0.03; // [0, 0.2] The noise's standard deviation, with white at 1.
#pragma frames -2 2

// How far two colours are apart, in squares of the noise.
float gap(vec3 difference) {
    float sum = difference.r + 2.0 * difference.g + difference.b;
    return sum * sum / (16.0 * max(strength * strength, 1e-12));
}

vec4 effect(vec2 uv) {
    vec2 across = vec2(1.0 / resolution.x, 0.0);
    vec2 down = vec2(0.0, 1.0 / resolution.y);
    vec4 own = source(uv);
    vec3 left = source(uv - across).rgb;
    vec3 right = source(uv + across).rgb;
    vec4 sum = vec4(own.rgb, 1.0);
    for (int offset = -2; offset <= 2; ++offset) {
        if (offset != 0) {
            vec3 other = source(uv, offset).rgb;
            // Movement changes neighbours alike, where noise cancels out among them.
            vec3 beside = source(uv - across, offset).rgb + source(uv + across, offset).rgb;
            float change = gap(other + beside - own.rgb - left - right);
            sum += vec4(other, 1.0) * clamp(1.3 - change / 30.0, 0.0, 1.0);
        }
    }
    vec3 steady = sum.rgb / sum.a;
    // The fewer frames match, the more the neighbours count.
    vec3 around = 0.25 * (left + right + source(uv - down).rgb + source(uv + down).rgb);
    float flatness = clamp(1.0 - gap(around - steady) / 12.0, 0.0, 1.0);
    return vec4((sum.rgb + around * (2.0 * flatness)) / (sum.a + 2.0 * flatness), own.a);
}
