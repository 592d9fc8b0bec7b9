// Shows its parameters.
uniform sampler2D tone;                      // [curve] What white becomes.
uniform vec2 centre = vec2(0.2, 0.5);        // [point] A place.
uniform float turn = 36.0;                   // [angle] A turn.
uniform float weights[2] = float[](0.5, 1.0); // A list.
uniform mat3 mixer = mat3(1.0);              // A matrix.

vec4 color(vec4 pixel) {
    vec3 shown = vec3(texture(tone, vec2(pixel.r, 0.5)).r, centre.x * weights[1], turn / 90.0);
    return vec4(mixer * shown, 1.0);
}
