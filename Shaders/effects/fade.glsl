// Milky blacks, creamy whites and muted colour, like a print left in the sun.
uniform float intensity = 1.0; // [0, 1] How much of the look to mix in.

const vec3 black = vec3(0.11, 0.12, 0.14);
const vec3 white = vec3(0.97, 0.94, 0.88);

vec4 color(vec4 pixel) {
    float luma = dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722));
    vec3 muted = mix(vec3(luma), pixel.rgb, 0.7);
    return vec4(mix(pixel.rgb, black + muted * (white - black), intensity), pixel.a);
}
