// Turns a plane's columns into rows, so that a turned picture is read like any other.
#pragma once
#include "vector.hpp"

namespace {

/// Zipping the two halves of a square's rows, once for each doubling of its side, transposes it.
template <class Element>
INLINE void transposeSquare(const HalationPlane &from, const HalationPlane &to, int x, int y) {
    constexpr int side = 16 / sizeof(Element);
    using Row = Vector<Element, side>;
    Row rows[side], zipped[side];
#pragma unroll
    for (int row = 0; row < side; ++row) {
        rows[row] = load<Row>(rowOf<Element>(from, x + row) + y);
    }
#pragma unroll
    for (int span = 1; span < side; span *= 2) {
#pragma unroll
        for (int row = 0; row < side / 2; ++row) {
            zipped[2 * row] = zip<0>(rows[row], rows[row + side / 2]);
            zipped[2 * row + 1] = zip<1>(rows[row], rows[row + side / 2]);
        }
        memcpy(rows, zipped, sizeof rows);
    }
#pragma unroll
    for (int row = 0; row < side; ++row) {
        store(rowOf<Element>(to, y + row) + x, rows[row]);
    }
}

template <class Element>
void transpose(HalationPlane from, HalationPlane to, int firstRow, int endRow) {
    constexpr int side = 16 / sizeof(Element);
    for (int x = 0; x < to.width; x += side) {
        for (int y = firstRow; y < endRow; y += side) {
            if (x + side <= to.width && y + side <= endRow) {
                transposeSquare<Element>(from, to, x, y);
                continue;
            }
            for (int row = y; row < minimum(y + side, endRow); ++row) {
                for (int column = x; column < minimum(x + side, to.width); ++column) {
                    store(rowOf<Element>(to, row) + column,
                          load<Element>(rowOf<Element>(from, column) + row));
                }
            }
        }
    }
}

void transpose(HalationPlane from, HalationPlane to, int32_t elementBytes, int32_t firstRow,
               int32_t endRow) {
    if (elementBytes == 1) {
        transpose<uint8_t>(from, to, firstRow, endRow);
    } else if (elementBytes == 2) {
        transpose<uint16_t>(from, to, firstRow, endRow);
    } else {
        transpose<uint32_t>(from, to, firstRow, endRow);
    }
}

} // namespace
