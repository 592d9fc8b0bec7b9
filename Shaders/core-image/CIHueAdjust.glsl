// Turns every hue around the colour wheel, as `hue` does.
uniform float inputAngle = 0.0; // [-100, 100] How far to turn, in radians.

vec4 color(vec4 pixel) {
    const mat3 rows = mat3(-0.213, -0.715, 0.928, 0.143, 0.140, -0.283, -0.787, 0.715, 0.072);
    vec3 grey = vec3(dot(pixel.rgb, vec3(0.213, 0.715, 0.072)));
    vec3 rgb = mix(grey, pixel.rgb, cos(inputAngle)) + pixel.rgb * rows * sin(inputAngle);
    return vec4(rgb, pixel.a);
}
