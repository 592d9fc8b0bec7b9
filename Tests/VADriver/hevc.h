// HEVC in which every picture is one I slice of 16x16 PCM blocks. The driver writes all headers,
// so the stream has no colour description and libavcodec has no extradata.

#pragma once

#include "bit_writer.h"
#include "surface.h"

#pragma GCC visibility push(hidden)

/// Appends the access unit to a byte stream. The size and depth are those of `source`.
void writeHEVCPicture(BitWriter *stream, const VAEncPictureParameterBufferHEVC *parameters,
                      const Surface *source);

#pragma GCC visibility pop
