// Makes a green or blue screen transparent, and takes its cast off what is left.
//
// For example: key=#5a78b4
uniform vec3 key = vec3(0.0, 0.7, 0.2); // [color] The screen's colour. A grey keys nothing.
uniform float tolerance = 0.5; // [0, 0.95] How much weaker than that a colour may be, and vanish.
uniform float softness = 0.3;  // [0, 1] How much further it stays partly transparent.
uniform float despill = 1.0;   // [0, 1] How much of the cast to take off.

const vec3 weights = vec3(0.2126, 0.7152, 0.0722);

// Cb and Cr of ITU-R BT.709.
vec2 chroma(vec3 rgb) {
    return (rgb.br - dot(rgb, weights)) / vec2(1.8556, 1.5748);
}

vec4 color(vec4 pixel) {
    vec2 screen = chroma(key);
    screen /= max(dot(screen, screen), 1e-3);
    vec2 own = chroma(pixel.rgb);
    // 1 for the screen and less in its shadows; 0 for greys, and for hues 45 degrees away.
    float likeness = max(dot(own, screen) - abs(own.x * screen.y - own.y * screen.x), 0.0);

    float clear = 1.0 - tolerance;
    float kept = clamp((clear - likeness) / clamp(softness, 0.01, clear), 0.0, 1.0);
    vec3 spill = likeness * (key - dot(key, weights));
    return vec4(pixel.rgb - despill * spill, pixel.a * kept);
}
