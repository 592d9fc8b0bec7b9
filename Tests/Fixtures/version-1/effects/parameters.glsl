// Paints a colour that every kind of parameter has a part in.
uniform float gain = 0.5; // [0, 1] A range.
uniform float reach = 16.0; // [0, 100] px A length.
uniform vec3 ink = vec3(1, .4, .2); // [color] A colour.
uniform int side = 0; // [left | right] A menu.
uniform bool lit = false; // A switch.
uniform vec2 shift = vec2(0.0); // A vector.

vec4 color(vec4 pixel) {
    float green = reach / pixelScale / 100.0 + shift.y;
    return vec4(ink.r * gain, green, 0.2 * float(side) + (lit ? 0.4 : 0.0), pixel.a);
}
