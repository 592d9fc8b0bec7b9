// Draws mountains and pines around a lake, under a low sun. It ignores the picture under it.
uniform vec2 sun = vec2(0.64, 0.3); // [-1, 2] Where the sun is, as shares from the top left.
uniform float dusk = 0.0;           // [0, 1] From a golden afternoon to nightfall.
uniform float pan = 0.0;            // [-100, 100] How far the view has moved, in frame heights.

// Lengths are in frame heights, from the top left.
const float shore = 0.66;

float random(vec2 cell) {
    uint key = uint(int(cell.x)) * 0x9E3779B1u + uint(int(cell.y)) * 0x632BE5ABu;
    key = (key ^ (key >> 15u)) * 0x85EBCA6Bu;
    key = (key ^ (key >> 13u)) * 0xC2B2AE35u;
    return float(key >> 16u) / 65535.0;
}

float noise(vec2 point) {
    vec2 cell = floor(point);
    vec2 share = smoothstep(0.0, 1.0, point - cell);
    return mix(mix(random(cell), random(cell + vec2(1, 0)), share.x),
               mix(random(cell + vec2(0, 1)), random(cell + 1.0), share.x), share.y);
}

float billows(vec2 point) {
    return 0.55 * noise(point) + 0.3 * noise(point * 2.1) + 0.15 * noise(point * 4.7);
}

// A skyline from 0 to 1, with straight slopes and sharp peaks.
float ridge(float x, float seed) {
    float height = 0.0;
    for (float weight = 0.5; weight > 0.02; weight *= 0.5) {
        float cell = floor(x);
        height += weight * mix(random(vec2(cell, seed)), random(vec2(cell + 1.0, seed)), x - cell);
        x = x * 2.3 + 7.0;
    }
    return height;
}

// How much of a pixel lies inside an edge that is `depth` away.
float cover(float depth) {
    return clamp(depth * resolution.y + 0.5, 0.0, 1.0);
}

float fromSun(vec2 point) {
    return distance(point, sun * vec2(resolution.x / resolution.y, 1.0));
}

vec3 sky(vec2 point) {
    vec3 high = mix(vec3(0.16, 0.38, 0.72), vec3(0.05, 0.06, 0.22), dusk);
    vec3 middle = mix(vec3(0.62, 0.66, 0.8), vec3(0.45, 0.2, 0.45), dusk);
    vec3 low = mix(vec3(1.0, 0.72, 0.42), vec3(0.98, 0.36, 0.2), dusk);
    vec3 rgb = mix(high, middle, smoothstep(-0.05, 0.3, point.y));
    rgb = mix(rgb, low, smoothstep(0.18, 0.48, point.y));

    float glow = exp(-5.0 * fromSun(point));
    vec2 drift = vec2(0.05 * pan + 0.01 * time, 0.0);
    float cloud = smoothstep(0.5, 0.8, billows((point + drift) * vec2(3.0, 15.0)));
    rgb = mix(rgb, mix(low, vec3(1.0, 0.88, 0.82), 0.6 - 0.5 * dusk), 0.7 * cloud);
    rgb = mix(rgb, vec3(1.0, 0.86 - 0.2 * dusk, 0.55 - 0.2 * dusk), glow);
    return mix(rgb, vec3(1.0, 0.99, 0.93), cover(0.05 - fromSun(point)));
}

// A row of pines, one to each `spacing`, that stand on the line `ground`.
float pines(vec2 point, float ground, float spacing, float height) {
    float cell = floor(point.x / spacing);
    float fromTip = point.y - ground + height * (0.45 + 0.55 * random(vec2(cell, 9.0)));
    float tiers = 0.7 + 0.3 * abs(2.0 * fract(fromTip / height * 11.0) - 1.0);
    float width = fromTip * tiers * min(0.24, 0.55 * spacing / height);
    return cover(width - abs(point.x - (cell + 0.5) * spacing));
}

vec3 land(vec2 point) {
    vec3 rgb = sky(point);
    vec3 haze = mix(vec3(0.93, 0.66, 0.52), vec3(0.55, 0.24, 0.36), dusk);
    vec3 rock = mix(vec3(0.1, 0.24, 0.36), vec3(0.05, 0.05, 0.16), dusk);
    for (float range = 0.0; range < 3.0; range++) {
        float x = point.x + pan * (0.15 + 0.12 * range);
        float top = 0.56 + 0.05 * range - (0.33 - 0.07 * range) * ridge(x * 2.6, range + 3.0);
        float crags = billows(vec2(x * 34.0 + point.y * 18.0, point.y * 22.0));
        float mist = 0.5 - 0.22 * range + 1.1 * (point.y - top) + 0.14 * (crags - 0.5);
        rgb = mix(rgb, mix(rock, haze, mist + 0.3 * exp(-5.0 * fromSun(point))),
                  cover(point.y - top));
    }
    vec2 wood = point + vec2(0.55 * pan, 0.0);
    float trees = max(pines(wood, shore, 0.026, 0.06), pines(wood, shore, 0.017, 0.04));
    return mix(rgb, mix(vec3(0.08, 0.26, 0.2), vec3(0.03, 0.05, 0.1), dusk), trees);
}

vec3 meadow(vec3 rgb, vec2 point) {
    float light = 1.0 - 0.75 * dusk;
    float ground = 0.93 - 0.09 * cos(point.x * 2.6) - 0.02 * noise(vec2(point.x * 110.0, 0.0));
    float stand = 0.5 * smoothstep(0.3, 1.0, cos((floor(point.x / 0.15) + 0.5) * 0.15 * 2.6));
    float tree = stand > 0.1 ? pines(point, 0.9, 0.15, stand) : 0.0;
    rgb = mix(rgb, vec3(0.03, 0.13, 0.1) * light, tree);

    vec3 grass = mix(vec3(0.08, 0.24, 0.08), vec3(0.42, 0.56, 0.16), billows(point * vec2(70, 16)));
    vec2 cell = floor(point * 42.0);
    vec2 middle = (cell + 0.3 + 0.4 * vec2(random(cell), random(cell + 50.0))) / 42.0;
    float kind = random(cell + 99.0);
    vec3 petals = kind > 0.8 ? vec3(0.92, 0.16, 0.14) : vec3(1.0, 0.84, 0.25);
    grass = mix(grass, petals, kind > 0.68 ? cover(0.005 - distance(point, middle)) : 0.0);
    return mix(rgb, grass * light, cover(point.y - ground));
}

vec4 color(vec4 pixel) {
    vec2 point = uv * vec2(resolution.x / resolution.y, 1.0);
    // The lake shows the land upside down, through ripples that grow as they come nearer.
    float depth = max(point.y - shore, 0.0);
    float ripple = noise(vec2((point.x + 0.7 * pan) * 9.0, 9.0 / (depth + 0.12) + time)) - 0.5;
    vec2 seen = vec2(point.x + 0.12 * depth * ripple, point.y - depth * (2.5 + 0.4 * ripple));
    vec3 water = mix(vec3(0.1, 0.32, 0.45), vec3(0.04, 0.06, 0.18), dusk);
    float murk = (0.2 + 0.5 * depth) * smoothstep(0.0, 0.25, fromSun(seen));
    vec3 rgb = mix(land(seen), water, cover(point.y - shore) * murk);
    return vec4(meadow(rgb, point + vec2(pan, 0.0)), pixel.a);
}
