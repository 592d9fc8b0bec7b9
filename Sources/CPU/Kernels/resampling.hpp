// Reads a channel through its separable filter. No read leaves the plane: edges are extended.
#pragma once
#include "vector.hpp"

namespace {

/// The rows that make one row, and their weights.
struct Rows {
    int count = 0;
    const char *starts[HalationTapLimit];
    float weights[HalationTapLimit];

    void add(const void *start, float weight) {
        starts[count] = static_cast<const char *>(start);
        weights[count++] = weight;
    }
};

/// Turns a vector of elements into floats.
template <class Element, bool IsPacked = false> struct Reader {
    static constexpr int size = sizeof(Element);
    uint32_t shift = 0, mask = 0;

    INLINE Floats operator()(const char *address) const {
        if constexpr (__is_same(Element, float)) {
            return load(address);
        } else if constexpr (__is_same(Element, _Float16)) {
            return loadHalves<LANES>(address);
        } else {
            const Words bits = convert<uint32_t>(load<Vector<Element, LANES>>(address));
            return convert<float>(Ints(IsPacked ? bits >> shift & mask : bits));
        }
    }
};

/// Sums `Vectors` vectors of each row, from the column `x`. `Taps` is 0 unless it is known.
template <int Taps, int Vectors, class Read>
INLINE void sumRowsAt(const Rows &__restrict rows, Read read, int x, float *__restrict result) {
    Floats sums[Vectors];
    for (int vector = 0; vector < Vectors; ++vector) {
        sums[vector] = read(rows.starts[0] + (x + vector * LANES) * read.size);
        sums[vector] *= Taps == 1 ? 1.0f : rows.weights[0];
    }
    for (int tap = 1; tap < (Taps ? Taps : rows.count); ++tap) {
        const char *start = rows.starts[tap] + x * read.size;
        for (int vector = 0; vector < Vectors; ++vector) {
            sums[vector] += read(start + vector * LANES * read.size) * rows.weights[tap];
        }
    }
    for (int vector = 0; vector < Vectors; ++vector) {
        store(result + vector * LANES, sums[vector]);
    }
}

/// Sums `count` columns, which are at least a vector. The last vector overlaps the one before.
template <int Taps, class Read>
void sumRows(const Rows &__restrict rows, Read read, int count, float *__restrict result) {
    int x = 0;
    for (; x + 4 * LANES <= count; x += 4 * LANES) {
        sumRowsAt<Taps, 4>(rows, read, x, result + x);
    }
    for (; x < count; x += LANES) {
        const int start = minimum(x, count - LANES);
        sumRowsAt<Taps, 1>(rows, read, start, result + start);
    }
}

template <class Read> void sumRows(const Rows &rows, Read read, int count, float *result) {
    if (count < LANES) {
        char copies[HalationTapLimit][LANES * Read::size];
        Rows padded;
        for (int tap = 0; tap < rows.count; ++tap) {
            memset(copies[tap], 0, sizeof copies[tap]);
            padded.add(memcpy(copies[tap], rows.starts[tap], count * read.size), rows.weights[tap]);
        }
        float sums[LANES];
        sumRows<0>(padded, read, LANES, sums);
        memcpy(result, sums, count * sizeof(float));
    } else if (rows.count == 1) {
        sumRows<1>(rows, read, count, result);
    } else if (rows.count == 2) {
        sumRows<2>(rows, read, count, result);
    } else {
        sumRows<0>(rows, read, count, result);
    }
}

/// Sums rows of bytes in 16 bits, which is half the work, if all weights are whole 256ths. Those
/// of a triangle that shrinks by 2 or 4 are. It returns how many columns it has done.
int sumBytes(const Rows &__restrict rows, int count, float *__restrict result) {
    using Shorts = Vector<uint16_t, 4 * LANES>;
    uint16_t weights[HalationTapLimit];
    for (int tap = 0; tap < rows.count; ++tap) {
        weights[tap] = uint16_t(clamp(rows.weights[tap], 0.0f, 1.0f) * 256);
        if (weights[tap] != rows.weights[tap] * 256) {
            return 0;
        }
    }
    int x = 0;
    for (; x + 4 * LANES <= count; x += 4 * LANES) {
        Shorts sums = 0;
        for (int tap = 0; tap < rows.count; ++tap) {
            sums += convert<uint16_t>(load<Vector<uint8_t, 4 * LANES>>(rows.starts[tap] + x)) *
                    weights[tap];
        }
        store(result + x, convert<float>(convert<int32_t>(sums)) * (1.0f / 256));
    }
    return x;
}

/// Filters `count` columns down, from `first`, which may lie outside the plane.
void filterDown(const HalationChannel &channel, int firstRow, int taps, const float *weights,
                int first, int count, float *result) {
    const int width = channel.plane.width;
    const int start = clamp(first, 0, width - 1), end = clamp(first + count, start + 1, width);
    const int before = clamp(start - first, 0, count - 1),
              inside = minimum(end - start, count - before);
    const int sizes[] = {1, 2, 4, 2};
    Rows rows;
    for (int tap = 0; tap < taps; ++tap) {
        if (weights[tap] != 0) {
            const int row = clamp(firstRow + tap, 0, channel.plane.height - 1);
            rows.add(rowOf<char>(channel.plane, row) + start * sizes[channel.element],
                     weights[tap]);
        }
    }
    // These are the rows that the next pair of the pass's will most likely add.
    const int advance = minimum(channel.advance, rows.count);
    for (int tap = rows.count - advance; tap < rows.count; ++tap) {
        prefetch(rows.starts[tap], 2 * advance * channel.plane.stride,
                 inside * sizes[channel.element]);
    }
    float *middle = result + before;
    if (channel.element == HalationElementByte) {
        const int done = rows.count < 4 ? 0 : sumBytes(rows, inside - LANES, middle);
        for (int tap = 0; tap < rows.count; ++tap) {
            rows.starts[tap] += done;
        }
        sumRows(rows, Reader<uint8_t>(), inside - done, middle + done);
    } else if (channel.element == HalationElementHalf) {
        sumRows(rows, Reader<_Float16>(), inside, middle);
    } else if (channel.element == HalationElementWord) {
        sumRows(rows, Reader<uint32_t, true>{channel.shift, channel.mask}, inside, middle);
    } else if (channel.mask != 0) {
        sumRows(rows, Reader<uint16_t, true>{channel.shift, channel.mask}, inside, middle);
    } else {
        sumRows(rows, Reader<uint16_t>(), inside, middle);
    }
    const float left = middle[0], right = middle[inside - 1];
    for (int x = 0; x < before; ++x) {
        result[x] = left;
    }
    for (int x = before + inside; x < count; ++x) {
        result[x] = right;
    }
}

INLINE void storeByTurns(float *result, Floats even, Floats odd) {
    store(result, zip<0>(even, odd));
    store(result + LANES, zip<1>(even, odd));
}

void doubleAcross(const HalationFilter &filter, const float *__restrict line, int length,
                  float *__restrict result) {
    const int taps = filter.taps;
    const float *__restrict weights = filter.weights;
    // Several sums are under way, since each waits for its last tap. Those past the strip's length
    // still lie within the register.
    for (int x = 0; x < length / 2; x += 4 * LANES) {
        Floats even[4] = {}, odd[4] = {};
        for (int tap = 0; tap < taps; ++tap) {
            for (int vector = 0; vector < 4; ++vector) {
                const Floats samples = load(line + x + vector * LANES + tap);
                even[vector] += samples * weights[tap];
                odd[vector] += samples * weights[taps + tap];
            }
        }
        for (int vector = 0; vector < 4; ++vector) {
            storeByTurns(result + 2 * (x + vector * LANES), even[vector], odd[vector]);
        }
    }
}

/// The doubling that left-sited chroma has: each sample, and then its mean with the next.
void doubleSited(const float *__restrict line, int length, float *__restrict result) {
#pragma unroll 2
    for (int x = 0; x < length / 2; x += LANES) {
        const Floats samples = load(line + x);
        storeByTurns(result + 2 * x, samples, (samples + load(line + x + 1)) * 0.5f);
    }
}

/// Any other linear doubling: each sample mixed with the one before, and then with the one after.
void doubleLinearly(float before, float after, const float *__restrict line, int length,
                    float *__restrict result) {
#pragma unroll 2
    for (int x = 0; x < length / 2; x += LANES) {
        const Floats samples = load(line + x + 1);
        storeByTurns(result + 2 * x, (load(line + x) - samples) * before + samples,
                     (load(line + x + 2) - samples) * after + samples);
    }
}

/// Weighs whole vectors of samples, and then adds up each run of `Step` lanes.
template <int Step>
void shrinkAcross(const HalationFilter &filter, const float *__restrict line, int length,
                  float *__restrict result) {
    const float *weights = filter.weights;
    for (int x = 0, taps = filter.taps; x < length; x += 4 * LANES / Step) {
        Floats sums[4] = {};
        for (int tap = 0; tap < taps; tap += Step) {
            const auto run = load<Vector<float, Step>>(weights + tap);
            const Floats factors = shuffle<LANES, [](int lane) { return lane % Step; }>(run, run);
            for (int vector = 0; vector < 4; ++vector) {
                sums[vector] += load(line + x * Step + tap + vector * LANES) * factors;
            }
        }
        if constexpr (Step == 4) {
            store(result + x, inOrder<1>(addQuads(sums)));
        } else {
            for (int half = 0; half < 2; ++half) {
                const Floats first = sums[2 * half], second = sums[2 * half + 1];
                store(result + x + half * LANES,
                      inOrder<2>(unzipQuads<0>(first, second) + unzipQuads<1>(first, second)));
            }
        }
    }
}

/// Each pixel's taps lie side by side, so they are multiplied four at a time and then added up.
/// `line` is such that a pixel's `first` is an index into it.
void filterFreely(const HalationFilter &filter, const float *line, const Strip &strip,
                  float *result) {
    const int32_t *first = filter.first + strip.x, *offsets = filter.offsets + strip.x / LANES;
    const float *all = filter.weights;
    for (int x = 0, length = strip.length, taps = filter.taps; x < length;
         x += LANES, first += LANES) {
        const float *weights = all + *offsets++;
        Floats sums[4] = {};
        int tap = 0;
        // Loads set the pace, so where a vector has two pixels, one load brings eight taps of each.
        if constexpr (LANES == 8) {
            constexpr auto low = [](int lane) { return lane / 4 * 8 + lane % 4; };
            constexpr auto high = [](int lane) { return lane / 4 * 8 + lane % 4 + 4; };
            for (; tap + 8 <= taps; tap += 8, weights += 8 * LANES) {
#pragma unroll
                for (int part = 0; part < 4; ++part) {
                    const Floats one = load(line + tap + first[part]);
                    const Floats other = load(line + tap + first[part + 4]);
                    sums[part] += shuffle<LANES, low>(one, other) * load(weights + part * LANES);
                    sums[part] +=
                        shuffle<LANES, high>(one, other) * load(weights + (part + 4) * LANES);
                }
            }
        }
        for (; tap < taps; tap += 4, weights += 4 * LANES) {
            const auto quadOf = [&](int pixel) __attribute__((always_inline)) {
                return load<Quad>(line + tap + first[pixel]);
            };
#pragma unroll
            for (int part = 0; part < 4; ++part) {
                sums[part] += everyFourth(part, quadOf) * load(weights + part * LANES);
            }
        }
        store(result + x, addQuads(sums));
    }
}

void spreadAcross(const HalationFilter &filter, const float *line, const Strip &strip,
                  float *result) {
    const int32_t *first = filter.first + strip.x, *offsets = filter.offsets + strip.x / LANES;
    const float *weights = filter.weights;
    constexpr int vectors = HalationBlockLength / LANES;
    for (int x = 0, length = strip.length, taps = filter.taps; x < length;
         x += HalationBlockLength) {
        Floats sums[vectors] = {};
        for (int tap = 0; tap < taps; ++tap) {
#pragma unroll
            for (int vector = 0; vector < vectors; ++vector) {
                const Floats factors = load(weights + offsets[x / LANES + vector] + tap * LANES);
                sums[vector] += factors * line[first[x + vector * LANES] + tap];
            }
        }
        store(result + x, load<Vector<float, HalationBlockLength>>(sums));
    }
}

/// Filters the given rows down, and then across to the strip's pixels.
void resample(const HalationChannel &channel, int firstRow, int taps, const float *weights,
              const Strip &strip, float *result) {
    const HalationFilter &across = channel.across;
    float *line = strip.at(strip.pass.line);
    const auto fill = [&](int first, int count, float *target) {
        filterDown(channel, firstRow, taps, weights, first, count, target);
    };
    switch (across.pattern) {
    case HalationPatternShift:
        return fill(across.first[0] + strip.x, strip.length, result);
    case HalationPatternSliding: {
        fill(across.first[0] + strip.x, strip.length + across.taps, line);
        Rows shifted;
        for (int tap = 0; tap < across.taps; ++tap) {
            shifted.add(line + tap, across.weights[tap]);
        }
        return sumRows<0>(shifted, Reader<float>(), strip.length, result);
    }
    case HalationPatternDoubling:
        fill(across.first[0] + strip.x / 2, strip.length / 2 + across.taps - 1, line);
        if (across.taps == 2 && across.weights[0] == 1 && across.weights[2] == 0.5f) {
            return doubleSited(line, strip.length, result);
        }
        if (across.taps == 3 && across.weights[2] == 0 && across.weights[3] == 0) {
            return doubleLinearly(across.weights[0], across.weights[5], line, strip.length, result);
        }
        return doubleAcross(across, line, strip.length, result);
    case HalationPatternHalving:
        fill(across.first[0] + strip.x * 2, strip.length * 2 + across.taps, line);
        return shrinkAcross<2>(across, line, strip.length, result);
    case HalationPatternQuartering:
        fill(across.first[0] + strip.x * 4, strip.length * 4 + across.taps, line);
        return shrinkAcross<4>(across, line, strip.length, result);
    case HalationPatternFree:
    case HalationPatternSpreading: {
        const int ends[] = {across.first[strip.x], across.first[strip.x + strip.length - 1]};
        const int first = minimum(ends[0], ends[1]);
        fill(first, maximum(ends[0], ends[1]) - first + across.taps, line);
        const bool isFree = across.pattern == HalationPatternFree;
        return (isFree ? filterFreely : spreadAcross)(across, line - first, strip, result);
    }
    }
}

INLINE int stripCount(const HalationPass &pass) {
    return (pass.width + HalationStripLength - 1) / HalationStripLength;
}

/// Which row each place in a channel's cache holds, for each strip.
INLINE int32_t *cacheTags(const HalationChannel &channel, const HalationPass &pass,
                          float *scratch) {
    const int rows = channel.down.taps * stripCount(pass) * HalationStripLength;
    return reinterpret_cast<int32_t *>(scratch + channel.cache + rows);
}

void readChannel(const HalationStep &step, const Strip &strip) {
    const HalationChannel &channel = strip.pass.channels[step.argument];
    const int taps = channel.down.taps, firstRow = channel.down.first[strip.y];
    const float *weights = channel.down.weights + strip.y * taps;
    float *result = strip.at(step.results[0]);
    if (channel.cache < 0) {
        return resample(channel, firstRow, taps, weights, strip, result);
    }
    // An enlarged picture's rows each serve several of the pass's, so they are filtered across
    // once.
    const int places = strip.x / HalationStripLength * taps;
    int32_t *tags = cacheTags(channel, strip.pass, strip.scratch);
    Rows rows;
    for (int tap = 0; tap < taps; ++tap) {
        const int row = clamp(firstRow + tap, 0, channel.plane.height - 1),
                  place = places + (row & (taps - 1));
        float *cached = strip.at(channel.cache + place * HalationStripLength);
        if (tags[place] != row) {
            const float whole = 1;
            resample(channel, row, 1, &whole, strip, cached);
            tags[place] = row;
        }
        rows.add(cached, weights[tap]);
    }
    sumRows(rows, Reader<float>(), strip.length, result);
}

} // namespace
