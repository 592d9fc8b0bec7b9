// The steps that read at places that a shader works out. Every such place is clamped.
#pragma once
#include "vector.hpp"

namespace {

struct Components {
    float *places[4];

    Components(const HalationStep &step, const Strip &strip) {
        for (int component = 0; component < 4; ++component) {
            places[component] = strip.at(step.results[component]);
        }
    }
};

/// Samplers keep eight bits of a position's fraction, and so give a centre's floats to the bit.
template <class Value> INLINE Value blended(Value first, Value second, float fraction) {
    fraction = int(fraction * 256 + 0.5f) / 256.0f;
    return first * (1 - fraction) + second * fraction;
}

/// Reads a texture bilinearly, at positions that run from 0 to 1 over it.
void sampleTexture(const HalationStep &step, const Strip &strip) {
    const HalationPlane texture = strip.pass.textures[step.argument];
    const Components results(step, strip);
    const float width = texture.width, height = texture.height;
    const ptrdiff_t below = texture.height > 1 ? texture.stride : 0;
    int32_t columns[HalationStripLength], rows[HalationStripLength];
    float rightWeights[HalationStripLength], lowerWeights[HalationStripLength];
    for (int x = 0; x < strip.length; x += LANES) {
        const Floats across =
            clamp(load(strip.at(step.operands[0]) + x) * width - 0.5f, 0.0f, width - 1);
        const Floats down =
            clamp(load(strip.at(step.operands[1]) + x) * height - 0.5f, 0.0f, height - 1);
        const Ints column = minimum(convert<int32_t>(across), Ints(maximum(texture.width - 2, 0)));
        const Ints row = minimum(convert<int32_t>(down), Ints(maximum(texture.height - 2, 0)));
        store(columns + x, column);
        store(rows + x, row);
        store(rightWeights + x, across - convert<float>(column));
        store(lowerWeights + x, down - convert<float>(row));
    }
    for (int x = 0; texture.hasFloats && x < strip.length; x += LANES) {
        storeApart(results.places, x, [&](int lane) __attribute__((always_inline)) {
            const char *corner = rowOf<char>(texture, rows[x + lane]) + columns[x + lane] * 16;
            const auto pair =
                blended(load<Vector<float, 8>>(corner), load<Vector<float, 8>>(corner + below),
                        lowerWeights[x + lane]);
            return blended(Quad(pair.lo), Quad(pair.hi), rightWeights[x + lane]);
        });
    }
    for (int x = 0; !texture.hasFloats && x < strip.length; x += LANES) {
        __builtin_prefetch(rowOf<char>(texture, rows[x] + 2) + columns[x] * 8);
        storeApart(results.places, x, [&](int lane) __attribute__((always_inline)) {
            const char *corner = rowOf<char>(texture, rows[x + lane]) + columns[x + lane] * 8;
            const auto upper = loadHalves<8>(corner);
            const auto pair =
                (loadHalves<8>(corner + below) - upper) * lowerWeights[x + lane] + upper;
            return Quad((pair.hi - pair.lo) * rightWeights[x + lane] + pair.lo);
        });
    }
}

/// A vector of one row's texels from the column `first`, a component at a time.
INLINE void loadTexels(const HalationPlane &texture, int row, int first, Floats components[4]) {
    if (texture.hasFloats) {
        float *const places[] = {(float *)&components[0], (float *)&components[1],
                                 (float *)&components[2], (float *)&components[3]};
        return storeApart(places, 0, [&](int lane) __attribute__((always_inline)) {
            return rowOf<Quad>(texture, row)[clamp(first + lane, 0, texture.width - 1)];
        });
    }
    const uint64_t *texels = rowOf<uint64_t>(texture, row);
    uint64_t extended[LANES];
    const bool isInside = first >= 0 && first + LANES <= texture.width;
    for (int lane = 0; !isInside && lane < LANES; ++lane) {
        extended[lane] = texels[clamp(first + lane, 0, texture.width - 1)];
    }
    const auto halves = load<Vector<uint16_t, 4 * LANES>>(isInside ? texels + first : extended);
    [&]<int... Component>(std::integer_sequence<int, Component...>) __attribute__((always_inline)) {
        const Vector<uint16_t, LANES> apart[] = {everyFourthLane<Component>(halves)...};
        ((components[Component] = loadHalves<LANES>(&apart[Component])), ...);
    }(std::make_integer_sequence<int, 4>());
}

/// Unpacks a row, so that reads at whole pixels from it are plain loads.
void readTexelRow(const HalationStep &step, const Strip &strip) {
    const HalationPlane texture = strip.pass.textures[step.argument];
    const Components results(step, strip);
    // Samplers keep eight bits of a position's fraction, and so meet a row's centre exactly.
    const float place = *strip.at(step.operands[0]) * texture.height - 0.5f;
    const int fixed = int(clamp(place, 0.0f, texture.height - 1.0f) * 256 + 0.5f);
    const float fraction = (fixed & 255) / 256.0f;
    const int texelBytes = texture.hasFloats ? 16 : 8;
    for (int x = 0; x < strip.length + HalationBlockLength; x += LANES) {
        Floats upper[4], lower[4];
        prefetch(rowOf<char>(texture, fixed >> 8), 2 * texture.stride + (strip.x + x) * texelBytes,
                 LANES * texelBytes);
        loadTexels(texture, fixed >> 8, strip.x + step.count + x, upper);
        if (fraction != 0) {
            loadTexels(texture, (fixed >> 8) + 1, strip.x + step.count + x, lower);
        }
#pragma unroll
        for (int index = 0; index < 4; ++index) {
            store(results.places[index] + x,
                  fraction != 0 ? (lower[index] - upper[index]) * fraction + upper[index]
                                : upper[index]);
        }
    }
}

void count(HalationPlane from, HalationPlane to, int32_t span, int32_t firstRow, int32_t endRow) {
    for (int y = firstRow; y < endRow; ++y) {
        float *counts = rowOf<float>(to, y);
        memset(counts, 0, to.stride);
        for (int row = y * span; row < minimum((y + 1) * span, from.height); ++row) {
            for (int x = 0; x < from.width; x += LANES) {
                Floats numbers[4];
                loadTexels(from, row, x, numbers);
                for (int component = 0; component < 4; ++component) {
                    const Ints bins = convert<int32_t>(
                        clamp(numbers[component] * float(to.width), 0.0f, to.width - 1.0f));
                    for (int lane = 0; lane < minimum(LANES, from.width - x); ++lane) {
                        ++counts[4 * bins[lane] + component];
                    }
                }
            }
        }
    }
}

void gather(const HalationStep &step, const Strip &strip) {
    const float *table = strip.at(step.argument), *indices = strip.at(step.operands[0]);
    float *result = strip.at(step.results[0]);
    for (int x = 0, last = step.count - 1; x < strip.length; ++x) {
        store(result + x, load<uint32_t>(table + clamp(load<int32_t>(indices + x), 0, last)));
    }
}

void lookUp(const HalationStep &step, const Strip &strip) {
    const HalationTable table = strip.pass.tables[step.argument];
    const Components results(step, strip);
    int32_t offsets[HalationStripLength];
    for (int x = 0; x < strip.length; x += LANES) {
        store(offsets + x,
              clamp(load<Ints>(strip.at(step.operands[0]) + x), 0, table.count - 1) * 4);
    }
    for (int x = 0; x < strip.length; x += LANES) {
        storeApart(results.places, x, [&](int lane) __attribute__((always_inline)) {
            return load<Quad>(table.rows + offsets[x + lane]);
        });
    }
}

/// Reads a table's cube tetrahedrally, as `tableCube` in vulkan-read.glsl does.
void interpolate(const HalationStep &step, const Strip &strip) {
    const HalationTable table = strip.pass.tables[step.argument];
    const Components results(step, strip);
    const int side = table.side, strides[] = {4, 4 * side, 4 * side * side};
    const int diagonal = strides[0] + strides[1] + strides[2];
    const float *cube = table.rows + 4 * table.count - strides[2] * side;
    int32_t corners[3][HalationStripLength];
    float weights[4][HalationStripLength];
    for (int x = 0; x < strip.length; x += LANES) {
        Floats fractions[3];
        Ints darkest = 0;
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            const Floats point = saturated(load(strip.at(step.operands[axis]) + x)) * (side - 1.0f);
            const Ints cell = minimum(convert<int32_t>(point), Ints(side - 2));
            fractions[axis] = point - convert<float>(cell);
            darkest += cell * strides[axis];
        }
        const Floats most = maximum(fractions[0], maximum(fractions[1], fractions[2]));
        const Floats least = minimum(fractions[0], minimum(fractions[1], fractions[2]));
        const Floats middle = fractions[0] + fractions[1] + fractions[2] - most - least;
        const auto strideWith = [&](Floats fraction) __attribute__((always_inline)) {
            return fractions[0] == fraction   ? Ints(strides[0])
                   : fractions[1] == fraction ? Ints(strides[1])
                                              : Ints(strides[2]);
        };
        store(corners[0] + x, darkest);
        store(corners[1] + x, darkest + strideWith(most));
        store(corners[2] + x, darkest + diagonal - strideWith(least));
        store(weights[0] + x, 1.0f - most);
        store(weights[1] + x, most - middle);
        store(weights[2] + x, middle - least);
        store(weights[3] + x, least);
    }
    for (int x = 0; x < strip.length; x += LANES) {
        storeApart(results.places, x, [&](int lane) __attribute__((always_inline)) {
            Quad sum = load<Quad>(cube + diagonal + corners[0][x + lane]) * weights[3][x + lane];
            for (int corner = 0; corner < 3; ++corner) {
                sum += load<Quad>(cube + corners[corner][x + lane]) * weights[corner][x + lane];
            }
            return sum;
        });
    }
}

} // namespace
