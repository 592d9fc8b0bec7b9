// The H.264 headers of a driver that takes no packed ones. Like those of such real drivers, they
// say nothing about colour.

#pragma once

#include "h264.h"

#pragma GCC visibility push(hidden)

/// Appends an SPS and a PPS to a byte stream.
void writeH264ParameterSets(BitWriter *stream, const H264Picture *picture);

/// Starts the NAL unit of an I or P slice.
void putH264SliceHeader(BitWriter *unit, const H264Picture *picture, const H264Slice *slice);

#pragma GCC visibility pop
