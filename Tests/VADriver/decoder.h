// A decoder that ignores the stream and paints a pattern. Pixels that no software decoder would
// give prove that a frame came through VA-API.

#pragma once

#include "surface.h"

#pragma GCC visibility push(hidden)

/// `pictureIndex` counts the context's pictures from 0, in decoding order.
VAStatus decodePicture(const Quirks *quirks, Surface *target, int pictureIndex);

#pragma GCC visibility pop
