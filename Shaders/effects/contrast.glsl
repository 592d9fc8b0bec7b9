// Moves tones away from middle grey, or toward it.
//
// For example: amount=1.5
uniform float amount = 1.0; // [0, 10] 0 gives flat grey, and 1 changes nothing.

vec4 color(vec4 pixel) {
    return vec4((pixel.rgb - 0.5) * amount + 0.5, pixel.a);
}
