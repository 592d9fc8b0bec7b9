// Adds one side to the distance to a polygon in red. Each side to the right flips its sign.
uniform vec4 window; // The scale and the offset from `uv` to the source.
uniform vec4 ends;

vec4 color(vec4 pixel) {
    vec2 point = uv * window.xy + window.zw;
    vec2 offset = point - ends.xy;
    vec2 side = ends.zw - ends.xy;
    float along = clamp(dot(offset, side) / max(dot(side, side), 1e-12), 0.0, 1.0);
    float nearest = min(abs(pixel.r), max(length(offset - along * side), 1e-9));
    bool spansRow = (ends.y > point.y) != (ends.w > point.y);
    bool isCrossed = spansRow && (side.x * offset.y > side.y * offset.x) == (side.y > 0.0);
    return vec4((pixel.r < 0.0) != isCrossed ? -nearest : nearest, pixel.gba);
}
