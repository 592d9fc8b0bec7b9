// What the kernels' checks share. They need no Swift, and so can be compiled for another processor.
#pragma once
#include "kernels.h"

#include <random>
#include <vector>

/// Counts a failure unless `found` is within `tolerance` of `expected`.
void expect(const char *subject, double found, double expected, double tolerance = 0);

void checkArithmetic(const HalationKernels &kernels);
void checkPictures(const HalationKernels &kernels);

inline std::mt19937 generator(1);

inline float randomNumber(float low, float high) {
    return std::uniform_real_distribution(low, high)(generator);
}

/// A plane whose rows have room for the blocks that the kernels write past their ends.
template <class Element> struct Plane {
    int width, height, components = 1;
    int stride = (width + HalationBlockLength) * components;
    std::vector<Element> elements = std::vector<Element>(stride * height);

    Element &at(int x, int y, int component = 0) {
        return elements[y * stride + x * components + component];
    }

    Plane &&withNoise(float low, float high) && {
        for (Element &element : elements) {
            element = Element(randomNumber(low, high));
        }
        return std::move(*this);
    }

    HalationPlane view() {
        return {elements.data(), ptrdiff_t(stride * sizeof(Element)), width, height,
                std::is_same_v<Element, float>};
    }
};
