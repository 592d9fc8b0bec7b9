// Rushes into one clip, and draws back out of the next.
uniform float scale = 2.5;       // [1, 20] How much both are enlarged half way.
uniform vec2 center = vec2(0.5); // [0, 1] The point to zoom on, from the top left.

vec4 transition(vec2 uv) {
    vec2 target = vec2(center.x, 1.0 - center.y);
    // Zooming by a power looks like a steady approach, which here starts and ends at rest.
    float depth = smoothstep(0.0, 0.5, min(progress, 1.0 - progress));
    vec2 point = target + (uv - target) * pow(scale, -depth);
    return mix(getFromColor(point), getToColor(point), smoothstep(0.35, 0.65, progress));
}
