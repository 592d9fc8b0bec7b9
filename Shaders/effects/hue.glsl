// Turns every hue around the colour wheel.
//
// For example: degrees=120
uniform float degrees = 0.0; // [-3600, 3600] How far to turn.

// The `hue-rotate` matrix of W3C Filter Effects.
vec4 color(vec4 pixel) {
    float angle = radians(degrees);
    vec3 grey = vec3(dot(pixel.rgb, vec3(0.213, 0.715, 0.072)));
    vec3 across = vec3(dot(pixel.rgb, vec3(-0.213, -0.715, 0.928)),
                       dot(pixel.rgb, vec3(0.143, 0.140, -0.283)),
                       dot(pixel.rgb, vec3(-0.787, 0.715, 0.072)));
    return vec4(grey + (pixel.rgb - grey) * cos(angle) + across * sin(angle), pixel.a);
}
