// Colour spaces. Hues are in turns, from 0 to 1.

// By the weights of ITU-R BT.709.
float luma(vec3 rgb) {
    return dot(rgb, vec3(0.2126, 0.7152, 0.0722));
}

vec3 rgbToHsv(vec3 rgb) {
    float most = max(rgb.r, max(rgb.g, rgb.b));
    float chroma = most - min(rgb.r, min(rgb.g, rgb.b));
    vec3 sixths = (rgb.gbr - rgb.brg) / max(chroma, 1e-9) + vec3(0.0, 2.0, 4.0);
    float hue = most == rgb.r ? sixths.r : most == rgb.g ? sixths.g : sixths.b;
    return vec3(fract(hue / 6.0), chroma / max(most, 1e-9), most);
}

vec3 hsvToRgb(vec3 hsv) {
    // How many sixths of a turn the hue is from red, green and blue.
    vec3 away = 6.0 * abs(fract(hsv.x - vec3(0.0, 1.0, 2.0) / 3.0 + 0.5) - 0.5);
    return hsv.z * (1.0 - hsv.y * clamp(away - 1.0, 0.0, 1.0));
}

// ITU-R BT.709, with Cb and Cr from -0.5 to 0.5.
vec3 rgbToYCbCr(vec3 rgb) {
    float y = luma(rgb);
    return vec3(y, (rgb.b - y) / 1.8556, (rgb.r - y) / 1.5748);
}

vec3 yCbCrToRgb(vec3 ycc) {
    vec2 blueAndRed = ycc.x + ycc.yz * vec2(1.8556, 1.5748);
    float green = (ycc.x - dot(blueAndRed, vec2(0.0722, 0.2126))) / 0.7152;
    return vec3(blueAndRed.y, green, blueAndRed.x);
}

// The curve of IEC 61966-2-1. For the working space's curve, there are toLinear and fromLinear.
vec3 srgbToLinear(vec3 rgb) {
    vec3 curved = pow((max(rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(rgb / 12.92, curved, greaterThan(rgb, vec3(0.04045)));
}

vec3 linearToSrgb(vec3 light) {
    vec3 curved = 1.055 * pow(max(light, 1e-9), vec3(1.0 / 2.4)) - 0.055;
    return mix(light * 12.92, curved, greaterThan(light, vec3(0.0031308)));
}

// The matrices that define Oklab, row by row, for linear light with the primaries of BT.709.
const mat3 oklabCones = mat3(0.4122214708, 0.5363325363, 0.0514459929,
                             0.2119034982, 0.6806995451, 0.1073969566,
                             0.0883024619, 0.2817188376, 0.6299787005);
const mat3 oklabAxes = mat3(0.2104542553, 0.7936177850, -0.0040720468,
                            1.9779984951, -2.4285922050, 0.4505937099,
                            0.0259040371, 0.7827717662, -0.8086757660);

vec3 linearToOklab(vec3 light) {
    vec3 cones = light * oklabCones;
    return sign(cones) * pow(max(abs(cones), 1e-18), vec3(1.0 / 3.0)) * oklabAxes;
}

vec3 oklabToLinear(vec3 lab) {
    vec3 roots = lab * inverse(oklabAxes);
    return roots * roots * roots * inverse(oklabCones);
}
