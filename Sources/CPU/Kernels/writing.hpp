// The steps that write a pass's result. Rows have room for whole blocks past the last pixel.
#pragma once
#include "vector.hpp"

namespace {

/// What is added to a row's samples before they are rounded down. The dither is the 4 by 4 Bayer
/// pattern that the Vulkan renderer uses.
INLINE Floats bias(const HalationTarget &target, int row) {
    Quad ranks;
    for (int column = 0; column < 4; ++column) {
        const int crossed = column ^ row;
        ranks[column] = (crossed & 1) << 3 | (row & 1) << 2 | (crossed & 2) | (row & 2) >> 1;
    }
    const Quad biases = target.dithers ? 0.5f + (ranks - 7.5f) * 0.05f : Quad(0.5f);
    return shuffle<LANES, [](int lane) { return lane % 4; }>(biases, biases);
}

/// `Count` values as whole numbers, from `vectorAt` each offset.
template <int Count, class Source> INLINE auto truncated(int x, Source vectorAt) {
    if constexpr (Count == LANES) {
        return convert<int32_t>(vectorAt(x));
    } else {
        return join(truncated<Count / 2>(x, vectorAt),
                    truncated<Count / 2>(x + Count / 2, vectorAt));
    }
}

/// The shader has clamped the colours, so the values are numbers, and close to the range.
template <class Sample, class Values> INLINE auto toSamples(Values values, int depth, int padding) {
    if constexpr (sizeof(Sample) == 1) {
        return convert<uint8_t>(clamp(values, 0, 255));
    } else {
        return convert<uint16_t>(clamp(values, 0, (1 << depth) - 1) << padding);
    }
}

template <class Sample>
void writeSamples(const HalationTarget &target, const float *values, const Strip &strip) {
    Sample *row = rowOf<Sample>(target.planes[0], strip.y) + strip.x;
    const Floats offset = bias(target, strip.y);
    const int length = strip.length, depth = target.depth, padding = target.padding;
    prefetch<true>(row, 2 * target.planes[0].stride, length * sizeof(Sample));
    const auto biased = [&](int x)
                            __attribute__((always_inline)) { return load(values + x) + offset; };
    for (int x = 0; x < length; x += HalationBlockLength) {
        store(row + x,
              toSamples<Sample>(truncated<HalationBlockLength>(x, biased), depth, padding));
    }
}

/// Four times a vector of chroma samples, which are sited left and so filtered 1-2-1 across.
/// `values` has a column before it. The lanes are not yet `inOrder`.
INLINE Floats halved(const float *values) {
    const Floats first = load(values), second = load(values + LANES);
    const Floats left = unzipQuads<0>(load(values - 1), load(values + LANES - 1));
    return unzipQuads<0>(first, second) * 2.0f + (unzipQuads<1>(first, second) + left);
}

/// Where rows are halved too, the upper of each pair waits for the lower.
template <class Sample, bool IsPaired>
void writeChroma(const HalationTarget &target, const HalationStep &step, const Strip &strip) {
    const int length = strip.length, depth = target.depth, padding = target.padding;
    float *const values[] = {strip.at(step.operands[0]), strip.at(step.operands[1])};
    float *const waiting[] = {strip.at(strip.pass.chroma),
                              strip.at(strip.pass.chroma) + HalationStripLength / 2};
    // The rows of a pair take turns, so each keeps its own last column for its next strip.
    float *kept = strip.at(strip.pass.chroma) + HalationStripLength + strip.y % 2 * 2;
    for (int component = 0; component < 2; ++component) {
        values[component][-1] = strip.x == 0 ? values[component][0] : kept[component];
        kept[component] = values[component][length - 1];
    }
    const bool hasUpper = target.halvesRows;
    if (hasUpper && strip.y % 2 == 0) {
        for (int x = 0; x < length / 2; x += LANES) {
            const Floats blue = halved(values[0] + 2 * x), red = halved(values[1] + 2 * x);
            store(waiting[0] + x, blue);
            store(waiting[1] + x, red);
        }
        return;
    }
    const int row = hasUpper ? strip.y / 2 : strip.y;
    const float scale = hasUpper ? 0.125f : 0.25f;
    const Floats offset = bias(target, row);
    const int column = IsPaired ? strip.x : strip.x / 2;
    Sample *const rows[] = {rowOf<Sample>(target.planes[0], row) + column,
                            rowOf<Sample>(target.planes[1], row) + column};
    prefetch<true>(rows[0], target.planes[0].stride, length * sizeof(Sample) / (IsPaired ? 1 : 2));
    prefetch<true>(rows[1], target.planes[1].stride, IsPaired ? 0 : length * sizeof(Sample) / 2);
    for (int x = 0; x < length / 2; x += HalationBlockLength / 2) {
        const auto samplesOf = [&](int component) __attribute__((always_inline)) {
            const auto biased = [&](int x) __attribute__((always_inline)) {
                const Floats lower = halved(values[component] + 2 * x);
                return inOrder<2>(hasUpper ? lower + load(waiting[component] + x) : lower) * scale +
                       offset;
            };
            return toSamples<Sample>(truncated<HalationBlockLength / 2>(x, biased), depth, padding);
        };
        const auto blue = samplesOf(0), red = samplesOf(1);
        if constexpr (IsPaired) {
            store(rows[0] + 2 * x, join(zip<0>(blue, red), zip<1>(blue, red)));
        } else {
            store(rows[0] + x, blue);
            store(rows[1] + x, red);
        }
    }
}

void writeHalves(const HalationTarget &target, const float *values, const Strip &strip) {
    uint16_t *row = rowOf<uint16_t>(target.planes[0], strip.y) + strip.x;
    prefetch<true>(row, 2 * target.planes[0].stride, strip.length * sizeof *row);
    for (int x = 0, length = strip.length; x < length; x += LANES) {
        store(row + x, toHalves(load(values + x)));
    }
}

void writeTexels(const HalationTarget &target, const HalationStep &step, const Strip &strip) {
    uint64_t *row = rowOf<uint64_t>(target.planes[0], strip.y) + strip.x;
    for (int x = 0, length = strip.length; x < length; x += LANES) {
        const auto pair = [&](int component) __attribute__((always_inline)) {
            const auto first = toHalves(load(strip.at(step.operands[component]) + x));
            const auto second = toHalves(load(strip.at(step.operands[component + 1]) + x));
            return Words(join(zip<0>(first, second), zip<1>(first, second)));
        };
        const Words low = pair(0), high = pair(2);
        store(row + x, join(zip<0>(low, high), zip<1>(low, high)));
    }
}

/// They are always finite, as halves are.
void writeFloatTexels(const HalationTarget &target, const HalationStep &step, const Strip &strip) {
    float *row = rowOf<float>(target.planes[0], strip.y) + 4 * strip.x;
    for (int x = 0, length = strip.length; x < length; x += LANES) {
        Floats parts[4];
        for (int component = 0; component < 4; ++component) {
            const Floats value = load(strip.at(step.operands[component]) + x);
            parts[component] = clamp(value == value ? value : Floats(0), -__FLT_MAX__, __FLT_MAX__);
        }
        const Floats early[] = {zip<0>(parts[0], parts[2]), zip<0>(parts[1], parts[3])};
        const Floats late[] = {zip<1>(parts[0], parts[2]), zip<1>(parts[1], parts[3])};
        store(row + 4 * x, zip<0>(early[0], early[1]));
        store(row + 4 * x + LANES, zip<1>(early[0], early[1]));
        store(row + 4 * x + 2 * LANES, zip<0>(late[0], late[1]));
        store(row + 4 * x + 3 * LANES, zip<1>(late[0], late[1]));
    }
}

void writeTarget(const HalationStep &step, const Strip &strip) {
    const HalationTarget &target = strip.pass.targets[step.argument];
    const float *values = strip.at(step.operands[0]);
    const bool isDeep = target.depth > 8;
    switch (target.storage) {
    case HalationStorageHalves:
        return writeHalves(target, values, strip);
    case HalationStorageTexels:
        return (target.planes[0].hasFloats ? writeFloatTexels : writeTexels)(target, step, strip);
    case HalationStorageSamples:
        return (isDeep ? writeSamples<uint16_t> : writeSamples<uint8_t>)(target, values, strip);
    case HalationStorageChroma:
        return (isDeep ? writeChroma<uint16_t, false> : writeChroma<uint8_t, false>)(target, step,
                                                                                     strip);
    case HalationStorageChromaPairs:
        return (isDeep ? writeChroma<uint16_t, true> : writeChroma<uint8_t, true>)(target, step,
                                                                                   strip);
    }
}

} // namespace
