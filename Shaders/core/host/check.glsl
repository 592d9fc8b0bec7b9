// Ends a program that is compiled only to find its errors.

vec4 stream0() {
    return vec4(0.0);
}

void main() {
    shade(vec2(0.0));
}
