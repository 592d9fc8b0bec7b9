// Blurs one clip away, and brings the next into focus.
uniform float radius = 20.0; // [4, 500] px The blur half way.
#pragma pass sharp = dissolved
#pragma pass soft = blur(sharp, 4.0)
#pragma pass softest = blur(sharp, radius)

vec4 dissolved(vec2 uv) {
    return mix(getFromColor(uv), getToColor(uv), smoothstep(0.3, 0.7, progress));
}

vec4 transition(vec2 uv) {
    // Going by way of a slight blur looks like a lens turning. One step would look like fog.
    float depth = 2.0 * smoothstep(0.0, 0.5, min(progress, 1.0 - progress));
    return mix(mix(sharp(uv), soft(uv), min(depth, 1.0)), softest(uv), max(depth - 1.0, 0.0));
}
