// From RGB to the output's code values. What lies beyond those is clipped.
uniform vec4 first;
uniform vec4 second;
uniform vec4 third;
uniform float opaque;

vec4 color(vec4 pixel) {
    pixel = clamp(pixel, 0.0, 1.0);
    vec4 point = vec4(pixel.rgb, 1.0);
    return vec4(dot(first, point), dot(second, point), dot(third, point), pixel.a * opaque);
}
