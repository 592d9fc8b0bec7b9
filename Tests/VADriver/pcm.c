#include "pcm.h"

unsigned blocksCovering(unsigned length) {
    return (length + blockSide - 1) / blockSide;
}

void putBlockSamples(BitWriter *unit, const Surface *source, unsigned column, unsigned row) {
    for (Component component = componentY; component <= componentCr; component++) {
        unsigned side = component == componentY ? blockSide : blockSide / 2;
        for (unsigned y = row * side; y < (row + 1) * side; y++) {
            for (unsigned x = column * side; x < (column + 1) * side; x++) {
                putBits(unit, source->bitDepth, readSample(source, component, x, y));
            }
        }
    }
}
