// Noise that is the same on every device, since it hashes whole numbers.

// The finalising steps of MurmurHash3.
uint scramble(uint key) {
    key = (key ^ (key >> 16u)) * 0x85EBCA6Bu;
    key = (key ^ (key >> 13u)) * 0xC2B2AE35u;
    return key ^ (key >> 16u);
}

// An even chance of any number from 0 up to 1, for each cell of a grid.
float random(ivec3 cell) {
    uvec3 keys = uvec3(cell) * uvec3(0x2545F491u, 0x9E3779B1u, 0x632BE5ABu);
    return float(int(scramble(keys.x + keys.y + keys.z + 1u) >> 8u)) / 16777216.0;
}

float random(ivec2 cell) {
    return random(ivec3(cell, 0));
}

// Smooth noise from 0 to 1, which changes over a distance of 1. `layer` picks another pattern.
float valueNoise(vec2 point, int layer) {
    ivec3 cell = ivec3(floor(point), layer);
    vec2 share = smoothstep(0.0, 1.0, point - floor(point));
    return mix(mix(random(cell), random(cell + ivec3(1, 0, 0)), share.x),
               mix(random(cell + ivec3(0, 1, 0)), random(cell + ivec3(1, 1, 0)), share.x), share.y);
}

float valueNoise(vec2 point) {
    return valueNoise(point, 0);
}

// The same with a third axis, such as time.
float valueNoise(vec3 point) {
    int layer = int(floor(point.z));
    return mix(valueNoise(point.xy, layer), valueNoise(point.xy, layer + 1),
               smoothstep(0.0, 1.0, point.z - floor(point.z)));
}

// Clouds from 0 to 1: each octave is twice as fine and half as strong as the one before.
float fractalNoise(vec2 point, int octaves) {
    float sum = 0.0;
    float total = 0.0;
    for (int octave = 0; octave < octaves; ++octave) {
        float scale = exp2(float(octave));
        sum += valueNoise(point * scale, octave) / scale;
        total += 1.0 / scale;
    }
    return sum / max(total, 1.0);
}
