// How a pass on Vulkan reads its streams.
//
// A frame's planes are images of 32-bit words. One fetch so brings up to four samples, every
// depth and layout takes the same path, and no optional image format is needed.

// All images share it, since some drivers allow far fewer samplers than images.
layout(binding = 5) uniform sampler halationBilinear;

// Entry 0 is the size of the pass, and a frame's planes follow. Streams own the rest.
layout(std140, binding = 1) uniform Geometry {
    ivec4 geometry[GEOMETRY_COUNT];
};

// Filter weights, and look-up tables.
layout(std430, binding = 2) readonly buffer Numbers {
    float numbers[];
};

// The pixel being drawn is `block + within`. Blocks start at multiples of 8 by 2, and `within`
// is a constant once a block's loop is unrolled, so that its pixels share their fetches.
ivec2 block;
ivec2 within;

bool halationAlways() {
    return block.x >= 0;
}

// How one component lies in its plane's words. All of it is constant.
struct Packing {
    int bits;
    int step;    // Samples from one of this component's to the next.
    int offset;  // Samples before its first.
    int padding; // Unused low bits.
};

float unpack(uint word, int index, Packing packing) {
    int bit = (index * packing.step + packing.offset) * packing.bits;
    uint mask = (1u << (packing.bits - packing.padding)) - 1u;
    return float(int((word >> ((bit & 31) + packing.padding)) & mask));
}

// The sample that is `place` away from `corner`, which starts a word.
float sampleNear(utexture2D plane, Packing packing, ivec2 size, ivec2 corner, ivec2 place) {
    int bits = packing.step * packing.bits;
    ivec2 word = ivec2((corner.x * bits >> 5) + (place.x * bits >> 5), corner.y + place.y);
    ivec2 last = ivec2((size.x - 1) * bits >> 5, size.y - 1);
    return unpack(texelFetch(plane, clamp(word, ivec2(0), last), 0).x, place.x, packing);
}

// One row of a plane, `quarters` of a sample to the right of `corner`.
float rowNear(utexture2D plane, Packing packing, ivec2 size, ivec2 corner, int quarters, int row) {
    int column = quarters >> 2;
    float left = sampleNear(plane, packing, size, corner, ivec2(column, row));
    if ((quarters & 3) == 0) {
        return left;
    }
    float right = sampleNear(plane, packing, size, corner, ivec2(column + 1, row));
    left = column < 0 && corner.x == 0 ? right : left;
    right = corner.x + column + 1 < size.x ? right : left;
    return mix(left, right, float(quarters & 3) * 0.25);
}

// A component at the pixel's own place. Chroma is bilinear, and `lag` says by how many quarters
// of a sample it is sited after the first luma sample of its block.
float aligned(utexture2D plane, Packing packing, ivec2 size, ivec2 shift, ivec2 lag) {
    ivec2 corner = block >> shift;
    ivec2 quarters = (within * 4 >> shift) - lag;
    float above = rowNear(plane, packing, size, corner, quarters.x, quarters.y >> 2);
    if ((quarters.y & 3) == 0) {
        return above;
    }
    float below = rowNear(plane, packing, size, corner, quarters.x, (quarters.y >> 2) + 1);
    return mix(above, below, float(quarters.y & 3) * 0.25);
}

// Where a pixel's entry starts in a filter's table. An entry is the first word or row to read,
// then the weights. `table` is the table's start, the words or rows to read, the number of
// entries, and the pixel that has the first. The edges are already folded into the weights.
int entry(ivec4 table, int pixel, int weightsEach) {
    return table.x + clamp(pixel - table.w, 0, table.z - 1) * (table.y * weightsEach + 1);
}

// A component through a separable filter. `pixel` is along the plane's own axes.
float filtered(utexture2D plane, Packing packing, ivec4 columns, ivec4 rows, ivec2 pixel) {
    int perWord = 32 / (packing.bits * packing.step);
    int across = entry(columns, pixel.x, perWord);
    int down = entry(rows, pixel.y, 1);
    ivec2 first = ivec2(numbers[across], numbers[down]);
    float total = 0.0;
    for (int x = 0; x < columns.y; ++x) {
        vec4 sums = vec4(0.0);
        for (int y = 0; y < rows.y; ++y) {
            uint word = texelFetch(plane, first + ivec2(x, y), 0).x;
            float weight = numbers[down + 1 + y];
            [[unroll]] for (int index = 0; index < perWord; ++index) {
                sums[index] += weight * unpack(word, index, packing);
            }
        }
        [[unroll]] for (int index = 0; index < perWord; ++index) {
            total += sums[index] * numbers[across + 1 + x * perWord + index];
        }
    }
    return total;
}

vec4 filteredBuffer(texture2D image, ivec4 columns, ivec4 rows) {
    int across = entry(columns, block.x + within.x, 1);
    int down = entry(rows, block.y + within.y, 1);
    ivec2 first = ivec2(numbers[across], numbers[down]);
    vec4 total = vec4(0.0);
    for (int x = 0; x < columns.y; ++x) {
        vec4 sum = vec4(0.0);
        for (int y = 0; y < rows.y; ++y) {
            sum += numbers[down + 1 + y] * texelFetch(image, first + ivec2(x, y), 0);
        }
        total += sum * numbers[across + 1 + x];
    }
    return total;
}

// `place` is the offset from the pass's pixels to the image's, then the image's last pixel.
vec4 shiftedBuffer(texture2D image, ivec4 place) {
    return texelFetch(image, clamp(block + within + place.xy, ivec2(0), place.zw), 0);
}

// `map` holds the bits of a scale and an offset to the image's coordinates.
vec4 bilinearBuffer(texture2D image, ivec4 map) {
    vec2 at = halationMap(halationPixel, intBitsToFloat(map));
    return textureLod(sampler2D(image, halationBilinear), at, 0.0);
}

// `table` is the table's start, its number of rows, and the side of the cube in its last rows.
vec4 tableRow(ivec4 table, int index) {
    int start = table.x + 4 * clamp(index, 0, table.y - 1);
    return vec4(numbers[start], numbers[start + 1], numbers[start + 2], numbers[start + 3]);
}

// Tetrahedral interpolation: walk from a cell's darkest corner to its brightest along the axes
// in order of how far the colour lies along each. Greys so depend on grey corners alone.
vec4 tableCube(ivec4 table, vec3 at) {
    int side = table.z;
    vec3 point = clamp(at, 0.0, 1.0) * float(side - 1);
    ivec3 cell = min(ivec3(point), side - 2);
    vec3 fraction = point - vec3(cell);
    ivec3 stride = ivec3(1, side, side * side);
    float most = max(fraction.r, max(fraction.g, fraction.b));
    float least = min(fraction.r, min(fraction.g, fraction.b));
    float middle = fraction.r + fraction.g + fraction.b - most - least;

    int darkest = table.y + cell.r + cell.g * side + (cell.b - side) * stride.b;
    int brightest = darkest + stride.r + stride.g + stride.b;
    int firstStep = fraction.r == most ? stride.r : fraction.g == most ? stride.g : stride.b;
    int lastStep = fraction.b == least ? stride.b : fraction.g == least ? stride.g : stride.r;
    return tableRow(table, darkest) * (1.0 - most) +
           tableRow(table, darkest + firstStep) * (most - middle) +
           tableRow(table, brightest - lastStep) * (middle - least) +
           tableRow(table, brightest) * least;
}
