// Warms the shadows. This first paragraph is the effect's summary.

// Each uniform is a parameter. The comment after it gives its range and its help.
uniform float amount = 0.5; // [0, 1] How much.
uniform vec3 tint = vec3(0.3, 0.1, 0.0); // [color] What black becomes.

// One pixel in, one pixel out, so it fuses with the effects around it and costs almost nothing.
// Colours are not linear, alpha is straight, and values may lie outside 0 to 1.
// You can also read uv, resolution, time and frame.
vec4 color(vec4 pixel) {
    vec3 lifted = tint + pixel.rgb * (1.0 - tint);
    return vec4(mix(pixel.rgb, lifted, amount), pixel.a);
}
