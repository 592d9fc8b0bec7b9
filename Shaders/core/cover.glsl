// Draws a picture that fills the frame over another: `composite` without its tests and modes.
uniform float opacity;

vec4 effect(vec2 uv) {
    vec4 under = below(uv);
    vec4 over = source(uv);
    float alpha = clamp(over.a, 0.0, 1.0) * opacity;
    float rest = under.a * (1.0 - alpha);
    return halationStraight(vec4(over.rgb * alpha + under.rgb * rest, alpha + rest));
}
