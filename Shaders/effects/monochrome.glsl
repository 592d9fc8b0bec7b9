// Turns the picture to shades of one colour.
uniform float intensity = 1.0; // [0, 1] How much of the colour to take out.
uniform vec3 tint = vec3(1.0); // [color] The colour that white becomes.

vec4 color(vec4 pixel) {
    float luma = dot(pixel.rgb, vec3(0.2126, 0.7152, 0.0722));
    return vec4(mix(pixel.rgb, luma * tint, intensity), pixel.a);
}
