// Ripples the picture like water.
uniform float height = 8.0; // [0, 100] px How far it moves.
uniform float waves = 30.0; // [1, 200] How close they are.

vec4 effect(vec2 uv) {
    float wave = sin(uv.y * waves + time * 3.0);
    return source(uv + vec2(wave * height, 0.0) / resolution);
}
