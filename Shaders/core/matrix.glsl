// An affine map of the colour: from code values to RGB, or between two sets of primaries.
uniform vec4 red;
uniform vec4 green;
uniform vec4 blue;

vec4 color(vec4 pixel) {
    vec4 point = vec4(pixel.rgb, 1.0);
    return vec4(dot(red, point), dot(green, point), dot(blue, point), pixel.a);
}
