// Takes noise out, by averaging matching frames and then smoothing what stands out no more than noise.
uniform float strength = 0.01; // [0, 0.2] The noise's standard deviation, with white at 1.
#pragma frames -1 1
#pragma pass soft = blur(source, 2.0)

// Each pixel is judged with this many to either side, since one alone cannot tell noise from detail.
const int reach = 2;
const float count = float(2 * reach + 1);

float squared(vec3 difference) {
    return dot(difference * difference, vec3(0.2126, 0.7152, 0.0722));
}

vec4 effect(vec2 uv) {
    float variance = max(strength * strength, 1e-12);
    vec2 across = vec2(1.0 / resolution.x, 0.0);
    vec2 change = vec2(0.0);
    for (int x = -reach; x <= reach; ++x) {
        vec2 at = uv + float(x) * across;
        vec3 own = source(at).rgb;
        change += vec2(squared(source(at, -1).rgb - own), squared(source(at, 1).rgb - own));
    }
    // Two frames differ by twice the noise's variance. At four times that, something has moved.
    vec2 matches = clamp(2.0 - change / (4.0 * count * variance), 0.0, 1.0);
    vec3 shares = vec3(matches, 1.0) / (matches.x + matches.y + 1.0);

    vec3 detail;
    float energy = 1e-12;
    for (int x = -reach; x <= reach; ++x) {
        vec2 at = uv + float(x) * across;
        vec3 steady = mat3(source(at, -1).rgb, source(at, 1).rgb, source(at).rgb) * shares;
        vec3 fine = steady - soft(at).rgb;
        energy += squared(fine) / count;
        if (x == 0) detail = fine;
    }
    // A Wiener filter, with a margin for how few pixels measure the energy.
    float kept = max(1.0 - 2.0 * variance * dot(shares, shares) / energy, 0.0);
    return vec4(soft(uv).rgb + kept * detail, source(uv).a);
}
