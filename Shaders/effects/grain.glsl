// Adds film grain, which is new in each frame and strongest in the midtones.
//
// For example: amount=0.04,size=1
uniform float amount = 0.025; // [0, 0.5] The grain's standard deviation at middle grey.
uniform float size = 1.5;     // [0.5, 50] px How coarse it is.
uniform int seed = 0;         // [0, 65535] Another number gives another pattern.

// Even noise with a variance of 1, through the finalising steps of MurmurHash3. Whole numbers
// give the same grain on every device.
vec4 noise(uvec4 keys) {
    keys = (keys ^ (keys >> 16u)) * 0x85EBCA6Bu;
    keys = (keys ^ (keys >> 13u)) * 0xC2B2AE35u;
    return (vec4(ivec4(keys >> 16u)) / 65535.0 - 0.5) * sqrt(12.0);
}

vec4 color(vec4 pixel) {
    const uint row = 0x9E3779B1u;
    vec2 point = uv * resolution / size;
    vec2 cell = floor(point);
    uint key = uint(int(cell.x)) + uint(int(cell.y)) * row + uint(frame) * 0x632BE5ABu +
               uint(seed) * 0x2545F491u;
    vec2 far = point - cell;
    vec2 near = 1.0 - far;
    vec4 weights = vec4(near.x, far.x, near.x, far.x) * vec4(near.y, near.y, far.y, far.y);
    // Weights of unit length keep the grain as strong between cells as on them, so no grid shows.
    float grain = dot(noise(key + uvec4(0u, 1u, row, row + 1u)), normalize(weights));

    float luma = clamp(dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722)), 0.0, 1.0);
    // Grains that are smaller than a pixel average out within it.
    float strength = amount * min(size, 1.0) * 4.0 * luma * (1.0 - luma);
    return vec4(pixel.rgb + grain * strength, pixel.a);
}
