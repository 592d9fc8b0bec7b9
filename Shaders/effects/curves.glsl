// Maps tones through curves: all three channels, and then each by itself.
//
// For example: master=0/0/0.25/0.15/0.75/0.85/1/1,blue=0/0.1/1/0.9
uniform sampler2D master; // [curve] For all channels, as points from left to right.
uniform sampler2D red;    // [curve] For red.
uniform sampler2D green;  // [curve] For green.
uniform sampler2D blue;   // [curve] For blue.

// Highlights and wide colours go on from the curve's ends.
float through(sampler2D curve, float tone) {
    float beyond = hdrInput ? tone - clamp(tone, 0.0, 1.0) : 0.0;
    return texture(curve, vec2(tone, 0.5)).r + beyond;
}

vec4 color(vec4 pixel) {
    return vec4(through(red, through(master, pixel.r)), through(green, through(master, pixel.g)),
                through(blue, through(master, pixel.b)), pixel.a);
}
