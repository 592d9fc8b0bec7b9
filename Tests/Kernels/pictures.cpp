// The steps that read and write pictures, against sums of one pixel at a time.
#include "checking.hpp"

#include <algorithm>
#include <cmath>

namespace {

/// More than one strip, and no whole number of blocks.
constexpr int width = HalationStripLength + 42, height = 4;
constexpr int blockedWidth = (width / HalationBlockLength + 1) * HalationBlockLength;

constexpr int32_t place(int index) {
    return index * (HalationStripLength + 2 * HalationBlockLength) + HalationBlockLength;
}

/// Reads each channel into a register, and writes those to a target.
void draw(const HalationKernels &kernels, std::vector<HalationChannel> channels,
          HalationTarget target) {
    std::vector<HalationStep> steps(channels.size() + 1);
    steps.back().operation = HalationOperationWrite;
    for (int index = 0; index < 4; ++index) {
        const int read = index % channels.size();
        steps[read].operation = HalationOperationRead;
        steps[read].argument = read;
        steps[read].results[0] = steps.back().operands[index] = place(read);
    }
    HalationPass pass = {};
    pass.width = width;
    pass.height = height;
    pass.steps = steps.data();
    pass.stepCount = steps.size();
    pass.channels = channels.data();
    pass.channelCount = channels.size();
    pass.targets = &target;
    pass.flags = place(4);
    pass.chroma = place(5);
    pass.line = place(6);
    pass.deadline = INFINITY;
    std::vector<float> scratch(place(12));
    expect("finishing", kernels.draw(&pass, scratch.data(), 0, height), true);
}

/// A filter with random weights, whose pixels lie `step` apart in the image.
struct Filter {
    HalationPattern pattern;
    double step;
    int taps;
    std::vector<float> weights = Plane<float>{blockedWidth, taps}.withNoise(0, 0.5f).elements;
    std::vector<int32_t> firsts = {}, offsets = {};
    std::vector<float> packed = {};

    int first(int pixel, int lanes) const {
        return int((pattern == HalationPatternSpreading ? pixel / lanes * lanes : pixel) * step) -
               1;
    }

    float weight(int pixel, int tap) const {
        const int period = pattern >= HalationPatternFree       ? blockedWidth
                           : pattern == HalationPatternDoubling ? 2
                                                                : 1;
        return pattern == HalationPatternShift ? 1 : weights[pixel % period * taps + tap];
    }

    HalationFilter across(int lanes) {
        const bool isFree = pattern == HalationPatternFree;
        for (int start = 0; start < blockedWidth; start += lanes) {
            offsets.push_back(packed.size());
            for (int index = 0; index < taps * lanes; ++index) {
                const int row = index / lanes, lane = index % lanes;
                packed.push_back(
                    isFree ? weight(start + lane / 4 * 4 + row % 4, row / 4 * 4 + lane % 4)
                           : weight(start + lane, row));
            }
        }
        for (int pixel = 0; pixel < blockedWidth; ++pixel) {
            firsts.push_back(first(pixel, lanes));
        }
        return {pattern, taps, firsts.data(), offsets.data(),
                pattern >= HalationPatternFree ? packed.data() : weights.data()};
    }
};

template <class Element>
void checkFilters(const HalationKernels &kernels, HalationElement element, float largest) {
    // These are whole 256ths, which bytes sum in 16 bits.
    const float shares[] = {0.125f, 0.375f, 0.375f, 0.125f};
    const int32_t firstRows[height] = {-1, 1, 3, 5};
    std::vector<float> rowWeights;
    for (int row = 0; row < height; ++row) {
        rowWeights.insert(rowWeights.end(), shares, shares + 4);
    }
    for (Filter filter :
         {Filter{HalationPatternShift, 1, 1}, Filter{HalationPatternSliding, 1, 5},
          Filter{HalationPatternDoubling, 0.5, 4}, Filter{HalationPatternHalving, 2, 8},
          Filter{HalationPatternQuartering, 4, 8}, Filter{HalationPatternFree, 1.7, 8},
          Filter{HalationPatternSpreading, 0.2, 6}}) {
        auto image = Plane<Element>{int(width * filter.step), 2 * height}.withNoise(0, largest);
        Plane<float> result{width, height, 4};
        const HalationFilter down = {HalationPatternFree, 4, firstRows, nullptr, rowWeights.data()};
        draw(kernels, {{image.view(), element, 0, 0, filter.across(kernels.lanes), down, 2, -1}},
             {HalationStorageTexels, {result.view()}, 0, 0, false, false});
        for (int index = 0; index < width * height; ++index) {
            const int x = index % width, y = index / width;
            double sum = 0;
            for (int tap = 0; tap < 4 * filter.taps; ++tap) {
                const int column = filter.first(x, kernels.lanes) + tap / 4;
                sum += filter.weight(x, tap / 4) * shares[tap % 4] *
                       double(image.at(std::clamp(column, 0, image.width - 1),
                                       std::clamp(firstRows[y] + tap % 4, 0, image.height - 1)));
            }
            expect("a filter", result.at(x, y, x % 4), sum, 1e-5 * largest);
        }
    }
}

HalationChannel unfiltered(Plane<_Float16> &plane) {
    static const int32_t firsts[height] = {0, 1, 2, 3};
    static const float ones[height] = {1, 1, 1, 1};
    const HalationFilter filter = {HalationPatternShift, 1, firsts, nullptr, ones};
    return {plane.view(), HalationElementHalf, 0, 0, filter, filter, 1, -1};
}

void checkHalves(const HalationKernels &kernels) {
    auto first = Plane<_Float16>{width, height}.withNoise(-9, 9);
    auto second = Plane<_Float16>{width, height}.withNoise(0, 1000);
    Plane<_Float16> plane{width, height}, texels{width, height, 4};
    const std::vector channels = {unfiltered(first), unfiltered(second)};
    draw(kernels, channels, {HalationStorageHalves, {plane.view()}, 0, 0, false, false});
    draw(kernels, channels, {HalationStorageTexels, {texels.view()}, 0, 0, false, false});
    for (int x = 0; x < width; ++x) {
        expect("a half", plane.at(x, 1), first.at(x, 1));
        expect("a texel", texels.at(x, 1, x % 4), (x % 2 ? second : first).at(x, 1));
    }

    constexpr int binCount = 16;
    Plane<float> counts{binCount, 1, 4};
    std::vector<int> expected(binCount);
    kernels.count(texels.view(), counts.view(), height, 0, 1);
    for (int index = 0; index < width * height; ++index) {
        const float value = first.at(index % width, index / width);
        ++expected[int(std::clamp(value * binCount, 0.0f, binCount - 1.0f))];
    }
    for (int bin = 0; bin < binCount; ++bin) {
        expect("a histogram", counts.at(bin, 0, 2), expected[bin]);
    }
}

/// Luma is rounded, and chroma is filtered 1-2-1 across and 1-1 down.
template <class Sample> void checkSamples(const HalationKernels &kernels, int depth, int padding) {
    const float largest = (1 << depth) - 1;
    Plane<_Float16> values[] = {Plane<_Float16>{width, height}.withNoise(0, largest),
                                Plane<_Float16>{width, height}.withNoise(0, largest)};
    const std::vector channels = {unfiltered(values[0]), unfiltered(values[1])};
    Plane<Sample> luma{width, height}, pairs{width / 2, height / 2, 2};
    Plane<Sample> apart[] = {{width / 2, height / 2}, {width / 2, height / 2}};
    const auto write = [&](HalationStorage storage, auto &first, auto &second) {
        draw(kernels, channels,
             {storage, {first.view(), second.view()}, depth, padding, false, true});
    };
    write(HalationStorageSamples, luma, luma);
    write(HalationStorageChroma, apart[0], apart[1]);
    write(HalationStorageChromaPairs, pairs, pairs);
    for (int x = 0; x < width; ++x) {
        expect("luma", luma.at(x, 3) >> padding, floor(values[0].at(x, 3) + 0.5));
        const int column = x / 2, component = x % 2;
        double sum = 0;
        for (int tap = 0; tap < 6; ++tap) {
            const int from = std::max(2 * column + tap / 2 - 1, 0);
            sum += double(values[component].at(from, 2 + tap % 2)) * (tap / 2 == 1 ? 0.25 : 0.125);
        }
        expect("chroma", apart[component].at(column, 1) >> padding, sum, 0.501);
        expect("paired chroma", pairs.at(column, 1, component) >> padding, sum, 0.501);
    }
}

template <class Element> void checkTransposing(const HalationKernels &kernels) {
    auto from = Plane<Element>{37, 50}.withNoise(0, 255);
    Plane<Element> to{from.height, from.width};
    kernels.transpose(from.view(), to.view(), sizeof(Element), 0, to.height);
    for (int index = 0; index < to.width * to.height; ++index) {
        const int x = index % to.width, y = index / to.width;
        expect("transposing", to.at(x, y), from.at(y, x));
    }
}

} // namespace

void checkPictures(const HalationKernels &kernels) {
    checkFilters<uint8_t>(kernels, HalationElementByte, 255);
    checkFilters<uint16_t>(kernels, HalationElementShort, 65535);
    checkFilters<_Float16>(kernels, HalationElementHalf, 1);
    checkHalves(kernels);
    checkSamples<uint8_t>(kernels, 8, 0);
    checkSamples<uint16_t>(kernels, 10, 6);
    checkTransposing<uint8_t>(kernels);
    checkTransposing<uint16_t>(kernels);
    checkTransposing<uint32_t>(kernels);
}
