// The macroblocks of an H.264 slice, in either entropy coding.

#pragma once

#include "h264.h"

#pragma GCC visibility push(hidden)

/// Appends slice_data (7.3.4) and the trailing bits to a unit that holds the slice's header.
void putH264SliceData(BitWriter *unit, const H264Picture *picture, const H264Slice *slice,
                      const Surface *source);

#pragma GCC visibility pop
