// Looks each colour up in a .cube file's table.
//
// Row 0 holds the sizes of the 1D and 3D parts, then a scale and an offset for the result. Each
// part's lowest input and the reciprocal of its span follow, and then the file's own rows.
uniform float intensity = 1.0; // [0, 1] How much of the table's look to mix in.

const int headerRows = 5;

// Where a colour falls among a part's inputs, which run from 0 to 1.
vec3 locate(vec3 rgb, int domainRow) {
    return (rgb - lookUp(domainRow).rgb) * lookUp(domainRow + 1).rgb;
}

vec3 throughCurves(vec3 rgb, float size) {
    vec3 point = clamp(locate(rgb, 1), 0.0, 1.0) * (size - 1.0);
    vec3 cell = min(floor(point), size - 2.0);
    ivec3 row = ivec3(cell) + headerRows;
    vec3 low = vec3(lookUp(row.r).r, lookUp(row.g).g, lookUp(row.b).b);
    vec3 high = vec3(lookUp(row.r + 1).r, lookUp(row.g + 1).g, lookUp(row.b + 1).b);
    return mix(low, high, point - cell);
}

vec3 throughTable(vec3 rgb, vec4 header) {
    if (header.x > 0.0) {
        rgb = throughCurves(rgb, header.x);
    }
    if (header.y > 0.0) {
        rgb = inCube(locate(rgb, 3)).rgb;
    }
    return rgb * header.z + header.w;
}

// A highlight or a wide colour lies outside the table. It is shrunk until it fits, and its result
// is enlarged by as much. So it gets the look of the nearest colour of its hue, and loses nothing.
vec3 beyondTable(vec3 rgb, vec4 header) {
    int domainRow = header.x > 0.0 ? 1 : 3;
    vec3 place = locate(rgb, domainRow);
    float least = min(min(place.r, place.g), min(place.b, 0.0));
    float growth = max(max(place.r, place.g), max(place.b, 1.0)) - least;
    vec3 start = lookUp(domainRow).rgb;
    vec3 offset = start * (1.0 - growth) + least / lookUp(domainRow + 1).rgb;
    return throughTable((rgb - offset) / growth, header) * growth + offset;
}

vec4 color(vec4 pixel) {
    vec4 header = lookUp(0);
    vec3 rgb = pixel.rgb;
    if (hdrInput) {
        rgb = beyondTable(rgb, header);
    } else {
        rgb = throughTable(rgb, header);
    }
    return vec4(mix(pixel.rgb, rgb, intensity), pixel.a);
}
