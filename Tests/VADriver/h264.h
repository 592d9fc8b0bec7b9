// H.264 in which every macroblock is I_PCM. That type is legal in P and B slices too, so the
// stream keeps the picture types, order and headers that the client chose.

#pragma once

#include "bit_writer.h"
#include "buffer.h"
#include "surface.h"

#pragma GCC visibility push(hidden)

enum { h264SliceLimit = 64 };

/// slice_type modulo 5, Table 7-6.
typedef enum { h264SliceP, h264SliceB, h264SliceI } H264SliceType;

typedef struct {
    VAEncSliceParameterBufferH264 parameters;
    /// The NAL unit so far: the client's packed header, or nothing if it gave none.
    BitWriter unit;
} H264Slice;

/// All that the client has said about the picture in progress.
typedef struct {
    VAProfile profile;
    /// Sent with IDR pictures only, and in force until the next.
    VAEncSequenceParameterBufferH264 sequence;
    VAEncPictureParameterBufferH264 parameters;
    /// Describes the packed header whose data comes next.
    VAEncPackedHeaderParameterBuffer nextHeader;
    /// The client's delimiter, parameter sets and SEI, which go before the slices as they are.
    BitWriter leadingUnits;
    H264Slice slices[h264SliceLimit];
    int sliceCount;
} H264Picture;

/// Forgets the packed headers and slices, and frees their memory. The sequence stays.
void clearH264Picture(H264Picture *picture);

VAStatus acceptH264Buffer(H264Picture *picture, const Buffer *buffer);

/// Appends the access unit to a byte stream, and uses up the slices' headers.
VAStatus writeH264Picture(BitWriter *stream, H264Picture *picture, const Surface *source);

H264SliceType h264SliceType(const H264Slice *slice);

/// SliceQPY, 7.4.3.
int h264SliceQuantizer(const H264Picture *picture, const H264Slice *slice);

#pragma GCC visibility pop
