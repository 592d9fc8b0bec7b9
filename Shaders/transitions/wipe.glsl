// Uncovers the next clip behind a straight edge that crosses the frame.
uniform int direction = 1;     // [left | right | up | down] Where the edge goes.
uniform float softness = 24.0; // [0, 2000] px How wide the edge is.

vec4 transition(vec2 uv) {
    float along = direction < 2 ? uv.x : uv.y;
    along = direction == 0 || direction == 3 ? 1.0 - along : along;
    // Even a hard edge is a pixel wide, so that it moves evenly.
    float width = max(softness, 1.0) / (direction < 2 ? resolution.x : resolution.y);
    float share = clamp((progress * (1.0 + width) - along) / width, 0.0, 1.0);
    return mix(getFromColor(uv), getToColor(uv), share);
}
