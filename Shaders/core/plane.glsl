// Up to three sums of a pixel's components, without its alpha.
uniform vec4 first;
uniform vec4 second;
uniform vec4 third;

vec4 color(vec4 pixel) {
    vec4 point = vec4(pixel.rgb, 1.0);
    return vec4(dot(first, point), dot(second, point), dot(third, point), 1.0);
}
