// Uncompressed blocks, which make both encoders lossless.

#pragma once

#include "bit_writer.h"
#include "surface.h"

#pragma GCC visibility push(hidden)

/// The side in luma samples of an H.264 macroblock, and of the HEVC blocks that the driver uses.
enum { blockSide = 16 };

/// How many blocks it takes to cover `length` luma samples.
unsigned blocksCovering(unsigned length);

/// One block's Y, Cb and Cr samples, each in raster order (H.264 7.3.5, HEVC 7.3.8.7). `column`
/// and `row` count blocks.
void putBlockSamples(BitWriter *unit, const Surface *source, unsigned column, unsigned row);

#pragma GCC visibility pop
