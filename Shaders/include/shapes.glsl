// Shapes, as distances from their edges that are negative inside. Give points in pixels, such as
// `uv * resolution`, less the shape's centre.

float circleDistance(vec2 point, float radius) {
    return length(point) - radius;
}

// `corner` is the radius of its rounded corners.
float boxDistance(vec2 point, vec2 size, float corner) {
    vec2 beyond = abs(point) - size / 2.0 + corner;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - corner;
}

// From the straight line between two points.
float lineDistance(vec2 point, vec2 start, vec2 end) {
    vec2 line = end - start;
    float along = dot(point - start, line) / max(dot(line, line), 1e-9);
    return distance(point, start + line * clamp(along, 0.0, 1.0));
}

// How much of a pixel a shape covers, with a smooth edge.
float fill(float away) {
    return clamp(0.5 - away, 0.0, 1.0);
}

// The same for a line along its edge.
float stroke(float away, float width) {
    return fill(abs(away) - width / 2.0);
}

// The point turned about the origin, from the x axis toward the y axis, in radians.
vec2 rotated(vec2 point, float angle) {
    return point * cos(angle) + vec2(-point.y, point.x) * sin(angle);
}
