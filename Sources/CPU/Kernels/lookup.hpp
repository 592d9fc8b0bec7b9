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

/// Reads a texture bilinearly, at positions that run from 0 to 1 over it.
void sampleTexture(const HalationStep &step, const Strip &strip) {
    const HalationPlane texture = strip.pass.textures[step.argument];
    const Components results(step, strip);
    const float width = texture.width, height = texture.height;
    const ptrdiff_t below = texture.height > 1 ? texture.stride : 0;
    int32_t columns[HalationStripLength], rows[HalationStripLength];
    float rightShares[HalationStripLength], lowerShares[HalationStripLength];
    for (int x = 0; x < strip.length; x += LANES) {
        const Floats across =
            clamp(load(strip.at(step.operands[0]) + x) * width - 0.5f, 0.0f, width - 1);
        const Floats down =
            clamp(load(strip.at(step.operands[1]) + x) * height - 0.5f, 0.0f, height - 1);
        const Ints column = minimum(convert<int32_t>(across), Ints(maximum(texture.width - 2, 0)));
        const Ints row = minimum(convert<int32_t>(down), Ints(maximum(texture.height - 2, 0)));
        store(columns + x, column);
        store(rows + x, row);
        store(rightShares + x, across - convert<float>(column));
        store(lowerShares + x, down - convert<float>(row));
    }
    for (int x = 0; x < strip.length; x += LANES) {
        __builtin_prefetch(rowOf<char>(texture, rows[x] + 2) + columns[x] * 8);
        storeApart(
            results.places, x, [&](int lane) __attribute__((always_inline)) {
                const char *corner = rowOf<char>(texture, rows[x + lane]) + columns[x + lane] * 8;
                const auto upper = loadHalves<8>(corner);
                const auto pair =
                    (loadHalves<8>(corner + below) - upper) * lowerShares[x + lane] + upper;
                return Quad((pair.hi - pair.lo) * rightShares[x + lane] + pair.lo);
            });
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
        storeApart(
            results.places, x, [&](int lane) __attribute__((always_inline)) {
                return load<Quad>(table.rows + offsets[x + lane]);
            });
    }
}

} // namespace
