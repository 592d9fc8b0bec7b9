// Shows three of the sixteen bytes of each pixel's floats, which 8 bits then carry without loss.
uniform int first;

vec4 color(vec4 pixel) {
    uvec4 words = floatBitsToUint(pixel);
    ivec3 places = (first + ivec3(0, 1, 2)) % 16;
    uvec3 chosen = uvec3(words[places.x / 4], words[places.y / 4], words[places.z / 4]);
    return vec4(vec3((chosen >> (places % 4 * 8)) & 255u) / 255.0, 1.0);
}
