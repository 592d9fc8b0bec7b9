// Darkens the picture outside a circle.
uniform vec2 inputCenter = vec2(150.0); // [-100000, 100000] px Its centre, from the bottom left.
uniform float inputRadius = 150.0;      // [0, 100000] px Where half of the darkening is reached.
uniform float inputIntensity = 1.0;     // [-1, 1] How much the outside loses. Below 0, it gains.
uniform float inputFalloff = 0.5;       // [0, 1] How soft its edge is, as a fraction of the radius.

vec4 color(vec4 pixel) {
    float away = distance(vec2(uv.x, 1.0 - uv.y) * resolution, inputCenter) - inputRadius;
    float soft = max(inputRadius * inputFalloff, 0.5);
    return vec4(pixel.rgb * (1.0 - inputIntensity * smoothstep(-soft, soft, away)), pixel.a);
}
