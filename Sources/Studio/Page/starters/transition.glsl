// Lets the next clip in through the darkest parts first.
uniform float softness = 0.2; // [0.01, 1] The edge's width.

vec4 transition(vec2 uv) {
    vec4 from = getFromColor(uv);
    float luma = dot(from.rgb, vec3(0.2126, 0.7152, 0.0722));
    float edge = progress * (1.0 + softness);
    float share = smoothstep(luma, luma + softness, edge);
    return mix(from, getToColor(uv), share);
}
