// Moves, turns and scales a picture in one resampling by Catmull-Rom.
uniform vec4 window; // The scale and the offset from `uv` to the source, with its middle at 0.
uniform vec4 sizes;  // The source's size with its shorter side as 1, and in pixels.
uniform vec4 move;   // The cosine and the sine over the zoom, and the shift.

vec4 weighted(float x, float y, float weight) {
    vec4 pixel = source(vec2(x, y) / sizes.zw);
    return vec4(pixel.rgb, 1.0) * pixel.a * weight;
}

vec4 effect(vec2 uv) {
    vec2 shown = (uv * window.xy + window.zw) * sizes.xy;
    vec2 moved = vec2(dot(shown, vec2(move.x, -move.y)), dot(shown, move.yx)) + move.zw;
    vec2 point = (moved / sizes.xy + 0.5) * sizes.zw;
    vec2 near = floor(point - 0.5) + 0.5;
    vec2 far = point - near;
    vec2 before = -0.5 * far * (1.0 - far) * (1.0 - far);
    vec2 after = -0.5 * far * far * (1.0 - far);
    vec2 inner = 1.0 - before - after;
    // One bilinear read takes the middle two pixels of each axis. The corners hardly count.
    vec2 middle = near + far * (0.5 + far * (2.0 - 1.5 * far)) / inner;
    vec4 sum = weighted(middle.x, middle.y, inner.x * inner.y) +
               weighted(near.x - 1.0, middle.y, before.x * inner.y) +
               weighted(near.x + 2.0, middle.y, after.x * inner.y) +
               weighted(middle.x, near.y - 1.0, inner.x * before.y) +
               weighted(middle.x, near.y + 2.0, inner.x * after.y);
    return halationStraight(sum / (inner.x + inner.y - inner.x * inner.y));
}
