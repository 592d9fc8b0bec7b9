// Looks each colour up in a .cube file's table.
//
// Row 0 holds the sizes of the 1D and 3D parts, then a scale and an offset for the result. Each
// part's lowest input and the reciprocal of its span follow, and then the file's own rows.
uniform float intensity = 1.0; // [0, 1] How much of the table's look to mix in.

const int headerRows = 5;

// Where a colour falls among a part's points.
vec3 locate(vec3 rgb, int domainRow, float size) {
    vec3 share = (rgb - lookUp(domainRow).rgb) * lookUp(domainRow + 1).rgb;
    return clamp(share, 0.0, 1.0) * (size - 1.0);
}

vec3 throughCurves(vec3 rgb, float size) {
    vec3 point = locate(rgb, 1, size);
    vec3 cell = min(floor(point), size - 2.0);
    ivec3 row = ivec3(cell) + headerRows;
    vec3 low = vec3(lookUp(row.r).r, lookUp(row.g).g, lookUp(row.b).b);
    vec3 high = vec3(lookUp(row.r + 1).r, lookUp(row.g + 1).g, lookUp(row.b + 1).b);
    return mix(low, high, point - cell);
}

// Tetrahedral interpolation: walk from a cell's darkest corner to its brightest along the axes
// in order of how far the colour lies along each. Greys so depend on grey corners alone.
vec3 throughCube(vec3 rgb, float size, float firstRow) {
    vec3 point = locate(rgb, 3, size);
    vec3 cell = min(floor(point), size - 2.0);
    vec3 share = point - cell;
    vec3 stride = vec3(1.0, size, size * size);
    float most = max(share.r, max(share.g, share.b));
    float least = min(share.r, min(share.g, share.b));
    float middle = share.r + share.g + share.b - most - least;

    float darkest = firstRow + dot(cell, stride);
    float brightest = darkest + dot(stride, vec3(1.0));
    float firstStep = share.r == most ? stride.r : share.g == most ? stride.g : stride.b;
    float lastStep = share.b == least ? stride.b : share.g == least ? stride.g : stride.r;
    return lookUp(int(darkest)).rgb * (1.0 - most) +
           lookUp(int(darkest + firstStep)).rgb * (most - middle) +
           lookUp(int(brightest - lastStep)).rgb * (middle - least) +
           lookUp(int(brightest)).rgb * least;
}

vec4 color(vec4 pixel) {
    vec4 header = lookUp(0);
    vec3 rgb = pixel.rgb;
    if (header.x > 0.0) {
        rgb = throughCurves(rgb, header.x);
    }
    if (header.y > 0.0) {
        rgb = throughCube(rgb, header.y, float(headerRows) + header.x);
    }
    return vec4(mix(pixel.rgb, rgb * header.z + header.w, intensity), pixel.a);
}
