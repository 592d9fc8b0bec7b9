// Opens a circle that shows the next clip.
uniform vec2 center = vec2(0.5); // [0, 1] Where it opens, as fractions of the frame from the top left.
uniform float softness = 12.0;   // [0, 2000] px How wide its edge is.

vec4 transition(vec2 uv) {
    float away = length((vec2(uv.x, 1.0 - uv.y) - center) * resolution);
    float farthest = length(max(center, 1.0 - center) * resolution);
    float width = max(softness, 1.0);
    float share = clamp((progress * (farthest + width) - away) / width, 0.0, 1.0);
    return mix(getFromColor(uv), getToColor(uv), share);
}
