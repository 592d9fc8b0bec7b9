// Sets the white balance: warmer or cooler, and greener or more magenta.
//
// For example: kelvin=12000,tint=0.2
uniform float kelvin = 6500.0; // [2000, 40000] The light to correct for. Higher is warmer.
uniform float tint = 0.0;      // [-1, 1] Below 0 is greener, and above it more magenta.

// Planck's second constant over the wavelengths that stand for red, green and blue, in kelvins.
const vec3 steepness = 14388.0 / vec3(0.63, 0.54, 0.45);

vec4 color(vec4 pixel) {
    // By Wien's law, this is daylight over the given light. A whole tint is half a stop of green.
    vec3 gain = exp(steepness * (1.0 / kelvin - 1.0 / 6500.0));
    gain.g *= exp2(-0.5 * tint);
    gain /= dot(gain, vec3(0.2126, 0.7152, 0.0722));
    return vec4(pixel.rgb * pow(gain, vec3(1.0 / 2.4)), pixel.a);
}
