// Marches rays through rows of balls and rings over a wavy floor. Neighbouring pixels take very
// different numbers of steps: few toward the sky, and many along an edge or toward the horizon.

float scene(vec3 point) {
    float ground = point.y + 1.0 + 0.1 * sin(2.0 * point.x) * sin(2.0 * point.z);
    vec3 cell = vec3(mod(point.x, 4.0) - 2.0, point.y, mod(point.z, 4.0) - 2.0);
    float ball = length(cell) - 0.6;
    float ring = length(vec2(length(cell.xz) - 1.1, cell.y)) - 0.12;
    return min(ground, min(ball, ring));
}

// How far a ray gets, and how nearly it has met anything on the way.
vec2 march(vec3 origin, vec3 direction, float reach) {
    vec2 result = vec2(0.02, 1.0);
    for (int count = 0; count < 128 && result.x < reach; ++count) {
        float gap = scene(origin + result.x * direction);
        result.y = min(result.y, 8.0 * gap / result.x);
        if (gap < 0.001 * result.x) {
            break;
        }
        result.x += gap;
    }
    return result;
}

vec4 effect(vec2 uv) {
    vec3 origin = vec3(0.3, 1.2, time);
    vec3 direction = normalize(vec3((uv - 0.5) * vec2(1.78, -1.0) - vec2(0.0, 0.2), 1.0));
    float depth = march(origin, direction, 60.0).x;
    vec3 sky = source(uv).rgb;
    if (depth >= 60.0) {
        return vec4(sky, 1.0);
    }
    vec3 point = origin + depth * direction;
    vec2 nudge = vec2(0.002, 0.0);
    vec3 normal = normalize(
        vec3(scene(point + nudge.xyy), scene(point + nudge.yxy), scene(point + nudge.yyx)) -
        scene(point));
    vec3 sun = normalize(vec3(0.5, 0.7, -0.4));
    float light = max(dot(normal, sun), 0.0) * max(march(point + 0.01 * normal, sun, 8.0).y, 0.0);
    return vec4(mix(sky, vec3(0.9, 0.7, 0.5) * (0.15 + light), exp(-0.05 * depth)), 1.0);
}
