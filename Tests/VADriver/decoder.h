// A decoder that looks its answers up. A driver gets a stream's parameters only in pieces, so this
// one finds the slice in a file that the process has open, and has libavcodec decode that file.

#pragma once

#include "surface.h"

#pragma GCC visibility push(hidden)

typedef struct Clip Clip;

/// All zeros is a fresh one.
typedef struct {
    /// Where the last picture was found. Two pictures may have equal slices, and the one that comes
    /// next is then meant.
    const Clip *clip;
    size_t nextPacket;
    /// How many pictures it has been given, failed ones included.
    int pictureCount;
} Decoder;

/// Paints the picture whose first slice this NAL unit is, with any faults. It fails if it is told
/// to, or if no open file has that slice.
bool decodePicture(Decoder *decoder, const Quirks *quirks, const uint8_t *slice, size_t size,
                   Surface *target);

#pragma GCC visibility pop
