// Draws a pass into a frame's planes. An invocation makes WIDTH by 2 pixels, so that it writes
// whole words of luma and of chroma. The constants in capitals describe the frame's pixel format.

layout(local_size_x = 64) in;

// One buffer, seen as runs of one, two and four words, since one store costs less than several.
layout(std430, binding = 3) writeonly buffer Singles {
    uint singles[];
};
layout(std430, binding = 3) writeonly buffer Pairs {
    uvec2 pairs[];
};
layout(std430, binding = 3) writeonly buffer Quads {
    uvec4 quads[];
};

vec4 draw(int column, int row) {
    within = ivec2(column, row);
    return shade(vec2(block + within) + 0.5);
}

// What is added before rounding down. The dither is a 4 by 4 Bayer pattern, small enough that a
// whole code value stays as it is. It depends on position alone: moving noise costs bit rate.
float bias(ivec2 place) {
    int crossed = place.x ^ place.y;
    int rank = (crossed & 1) << 3 | (place.y & 1) << 2 | (crossed & 2) | (place.y & 2) >> 1;
    return DITHERS ? 0.5 + (float(rank) - 7.5) * 0.05 : 0.5;
}

void put(inout uvec4 words, int index, float value) {
    int bit = index * BITS;
    words[bit >> 5] |= uint(clamp(int(value), 0, MAXIMUM)) << ((bit & 31) + PADDING);
}

// A plane's geometry is its first word, its words to a row, and its number of rows.
void store(int plane, uvec4 words, int samples, int row) {
    ivec4 place = geometry[1 + plane];
    int count = samples * BITS / 32;
    int index = (place.x + row * place.y) / count + block.x / WIDTH;
    if (row >= place.z) {
        return;
    } else if (count == 1) {
        singles[index] = words.x;
    } else if (count == 2) {
        pairs[index] = words.xy;
    } else {
        quads[index] = words;
    }
}

// One row of the block's components, packed.
struct Row {
    uvec4 first, second, third, alpha;
};

void putFull(inout Row row, vec4 pixel, ivec2 place) {
    put(row.first, place.x, pixel.x + bias(block + place));
    put(row.alpha, place.x, pixel.w + 0.5);
}

void putChroma(inout Row row, vec2 chroma, ivec2 place) {
    chroma += bias((block >> SHIFT) + place);
    if (SEMI_PLANAR) {
        put(row.second, 2 * place.x, chroma.x);
        put(row.second, 2 * place.x + 1, chroma.y);
    } else {
        put(row.second, place.x, chroma.x);
        put(row.third, place.x, chroma.y);
    }
}

void storeRow(Row row, int line) {
    store(PLANES.x, row.first, WIDTH, block.y + line);
    if (PLANES.w >= 0) {
        store(PLANES.w, row.alpha, WIDTH, block.y + line);
    }
    if (PLANES.y >= 0 && (line == 0 || SHIFT.y == 0)) {
        int samples = SEMI_PLANAR ? WIDTH : WIDTH >> SHIFT.x;
        store(PLANES.y, row.second, samples, (block.y >> SHIFT.y) + line);
        if (!SEMI_PLANAR) {
            store(PLANES.z, row.third, samples, (block.y >> SHIFT.y) + line);
        }
    }
}

void main() {
    block = ivec2(gl_GlobalInvocationID.xy) * ivec2(WIDTH, 2);
    if (any(greaterThanEqual(block, geometry[0].xy))) {
        return;
    }
    Row top = Row(uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));
    Row bottom = top;
    // Chroma is sited left, so it is filtered 1-2-1 across, from the column before the block on.
    vec4 before = vec4(0.0);
    vec4 middle = vec4(0.0);
    [[BLOCK_LOOP]] for (int column = -SHIFT.x; column < WIDTH; ++column) {
        vec4 upper = draw(column, 0);
        vec4 lower = draw(column, 1);
        vec4 chroma = SHIFT.y == 0 ? vec4(upper.yz, lower.yz) : 0.5 * (upper.yzyz + lower.yzyz);
        if (column >= 0) {
            putFull(top, upper, ivec2(column, 0));
            putFull(bottom, lower, ivec2(column, 1));
        }
        if (SHIFT.x == 1 && (column & 1) == 0) {
            middle = chroma;
            before = column == 0 && block.x == 0 ? chroma : before;
        } else {
            vec4 sited = SHIFT.x == 0 ? chroma : 0.25 * (before + chroma) + 0.5 * middle;
            before = chroma;
            if (column >= 0) {
                putChroma(top, sited.xy, ivec2(column >> SHIFT.x, 0));
                putChroma(bottom, sited.zw, ivec2(column >> SHIFT.x, 1));
            }
        }
    }
    storeRow(top, 0);
    storeRow(bottom, 1);
}
