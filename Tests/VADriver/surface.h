// Surfaces: 4:2:0 pictures in the device's memory, as NV12 or P010.

#pragma once

#include "driver.h"

#pragma GCC visibility push(hidden)

typedef enum { componentY, componentCb, componentCr } Component;

/// A plane of luma, and then a plane of half as many rows in which Cb and Cr alternate.
typedef struct {
    unsigned width;
    unsigned height;
    /// 8 for NV12, 10 for P010.
    int bitDepth;
    /// Bytes from one row to the next, in both planes.
    size_t pitch;
    size_t chromaOffset;
    size_t size;
    /// Whether each pair of rows lies the other way round, which stands for a tiling.
    bool isTiled;
    uint8_t *bytes;
    /// For one of the device's own: the file in memory that holds the bytes.
    int file;
    /// What a decoder has painted, until that is waited for.
    uint8_t *unfinished;
    bool isDecoded;
} Surface;

/// The layout of a picture, with no memory yet. Rows and columns are padded as on real hardware.
/// That exposes a client that ignores the pitch, and lets the encoders read whole blocks.
Surface surfaceLayout(unsigned width, unsigned height, int bitDepth);

Surface *findSurface(VADriverContextP device, VASurfaceID id);

/// Waits for a decoder's work on a surface, as all of the driver's own uses of it do.
void finishSurface(Surface *surface);

/// `x` and `y` count samples of that component, so chroma has half as many each way.
unsigned readSample(const Surface *surface, Component component, unsigned x, unsigned y);
void writeSample(Surface *surface, Component component, unsigned x, unsigned y, unsigned value);

/// Copies the top left corner. Both have the same depth and are at least that large.
void copyPixels(Surface *destination, const Surface *source, unsigned width, unsigned height);

void installSurfaces(VADriverContextP device);

#pragma GCC visibility pop
