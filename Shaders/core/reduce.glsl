// Joins each run of 16 pixels along one axis into one.
uniform vec2 direction; // One pixel along that axis.
uniform vec2 size;      // The source's.
uniform int operation;  // [sum | least | most]
uniform float weight;

vec4 effect(vec2 uv) {
    vec2 first = floor(uv * resolution) * (1.0 + 15.0 * direction) + 0.5;
    vec4 total = source(first / size);
    for (int index = 1; index < 16; ++index) {
        vec2 place = first + direction * float(index);
        vec4 next = source(place / size);
        if (operation != 0) {
            total = operation == 1 ? min(total, next) : max(total, next);
        } else if (dot(place - size, direction) < 0.0) {
            total += next;
        }
    }
    return total * weight;
}
