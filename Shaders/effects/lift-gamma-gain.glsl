// Grades shadows, midtones and highlights, each by one number or by red, green and blue.
//
// For example: lift=-0.05/0.03/0.1,gain=1.15/1/0.85
uniform vec3 lift = vec3(0.0);  // [-1, 1] Moves black, and leaves white.
uniform vec3 gamma = vec3(1.0); // [0.1, 10] Above 1 lightens the midtones.
uniform vec3 gain = vec3(1.0);  // [0, 10] Moves white, and leaves black.

vec4 color(vec4 pixel) {
    vec3 graded = gain * (pixel.rgb + lift * (1.0 - pixel.rgb));
    if (gamma != vec3(1.0)) {
        // What lies below black has no power, and passes as it is.
        graded = pow(max(graded, 0.0), 1.0 / gamma) + min(graded, 0.0);
    }
    return vec4(graded, pixel.a);
}
