// Draws a test chart in place of the picture.
//
// People keep golden pictures of these charts, so they must never change.
// For example: pattern=detail
uniform int pattern = 0; // [colors | detail | alpha] Which chart.

// Every hue from light to dark, above eight bars and a ramp from black to white.
vec3 colors(vec2 at) {
    if (at.y > 0.84) {
        return vec3(clamp(at.x * 1.25 - 0.125, 0.0, 1.0));
    }
    if (at.y > 0.66) {
        int bar = int(at.x * 8.0);
        return vec3(bar & 1, bar >> 1 & 1, bar >> 2 & 1);
    }
    vec3 hue = clamp(abs(mod(at.x * 6.0 + vec3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    float depth = at.y / 0.33;
    return mix(vec3(1.0), hue, min(depth, 1.0)) * min(2.0 - depth, 1.0);
}

// How much of a pixel lies within a distance, given as a fraction of the height.
float within(float away, float limit) {
    return clamp((limit - away) * resolution.y + 0.5, 0.0, 1.0);
}

// A grid, rings that grow finer, and a light that circles once in four seconds.
vec3 detail(vec2 at, vec2 point) {
    vec3 ground = mix(vec3(0.05, 0.1, 0.25), vec3(0.45, 0.25, 0.1), at.y);
    vec2 cell = abs(fract(point * 8.0) - 0.5) / 8.0;
    vec3 rgb = mix(ground, vec3(0.5), within(min(cell.x, cell.y), 0.003));
    float radius = length(point);
    rgb = mix(rgb, vec3(0.5 + 0.4 * cos(radius * radius * 600.0)), within(radius, 0.3));
    float angle = time * 1.5707963;
    float away = distance(point, vec2(0.6 * sin(angle), -0.4 * cos(angle)));
    return mix(rgb, vec3(1.0), within(away, 0.04));
}

vec4 color(vec4 pixel) {
    vec2 point = (uv - 0.5) * vec2(resolution.x / resolution.y, 1.0);
    vec3 rgb = pattern == 1 ? detail(uv, point) : colors(uv);
    float alpha = pattern == 2 ? 1.0 - smoothstep(0.25, 0.48, length(point)) : 1.0;
    return vec4(rgb, pixel.a * alpha);
}
