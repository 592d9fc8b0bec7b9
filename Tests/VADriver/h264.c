#include "h264.h"

#include "h264_headers.h"
#include "h264_slice_data.h"
#include "pcm.h"

H264SliceType h264SliceType(const H264Slice *slice) {
    return slice->parameters.slice_type % 5;
}

int h264SliceQuantizer(const H264Picture *picture, const H264Slice *slice) {
    return picture->parameters.pic_init_qp + slice->parameters.slice_qp_delta;
}

void clearH264Picture(H264Picture *picture) {
    clearBitWriter(&picture->leadingUnits);
    for (int index = 0; index < h264SliceLimit; index++) {
        clearBitWriter(&picture->slices[index].unit);
    }
    picture->sliceCount = 0;
}

static VAStatus acceptPackedHeader(H264Picture *picture, const Buffer *buffer) {
    const VAEncPackedHeaderParameterBuffer *header = &picture->nextHeader;
    if (header->bit_length > 8 * buffer->size) {
        return VA_STATUS_ERROR_INVALID_BUFFER;
    }
    if (header->type != VAEncPackedHeaderSlice) {
        putBytes(&picture->leadingUnits, buffer->bytes, header->bit_length / 8);
        return VA_STATUS_SUCCESS;
    }
    if (picture->sliceCount == h264SliceLimit) {
        return VA_STATUS_ERROR_MAX_NUM_EXCEEDED;
    }
    // Whole units may come first: libavcodec packs the access unit delimiter with the slice.
    size_t start = lastUnitOffset(buffer->bytes, header->bit_length / 8);
    putBytes(&picture->leadingUnits, buffer->bytes, start);
    // A slice's header comes before its parameters. It is unescaped here, because the data
    // continues its last byte and the two can only be escaped together.
    putUnpackedUnit(&picture->slices[picture->sliceCount].unit, buffer->bytes + start,
                    header->bit_length - 8 * start, header->has_emulation_bytes);
    return VA_STATUS_SUCCESS;
}

static VAStatus acceptSlice(H264Picture *picture, const Buffer *buffer) {
    if (picture->sliceCount == h264SliceLimit) {
        return VA_STATUS_ERROR_MAX_NUM_EXCEEDED;
    }
    H264Slice *slice = &picture->slices[picture->sliceCount++];
    return readBuffer(buffer, &slice->parameters, sizeof slice->parameters);
}

VAStatus acceptH264Buffer(H264Picture *picture, const Buffer *buffer) {
    switch (buffer->type) {
    case VAEncSequenceParameterBufferType:
        return readBuffer(buffer, &picture->sequence, sizeof picture->sequence);
    case VAEncPictureParameterBufferType:
        return readBuffer(buffer, &picture->parameters, sizeof picture->parameters);
    case VAEncPackedHeaderParameterBufferType:
        return readBuffer(buffer, &picture->nextHeader, sizeof picture->nextHeader);
    case VAEncPackedHeaderDataBufferType:
        return acceptPackedHeader(picture, buffer);
    case VAEncSliceParameterBufferType:
        return acceptSlice(picture, buffer);
    default:
        return VA_STATUS_ERROR_UNSUPPORTED_BUFFERTYPE;
    }
}

static bool hasHeader(const H264Slice *slice) {
    return slice->unit.byteCount > 0;
}

/// Whether the slice lies in the picture, and asks only for what the driver can write.
static bool isWritable(const H264Picture *picture, const H264Slice *slice) {
    const VAEncSliceParameterBufferH264 *parameters = &slice->parameters;
    uint64_t end = (uint64_t)parameters->macroblock_address + parameters->num_macroblocks;
    uint64_t total =
        (uint64_t)picture->sequence.picture_width_in_mbs * picture->sequence.picture_height_in_mbs;
    H264SliceType type = h264SliceType(slice);
    bool isKnownType =
        type == h264SliceI || type == h264SliceP || (type == h264SliceB && hasHeader(slice));
    return isKnownType && parameters->num_macroblocks > 0 && end <= total &&
           parameters->cabac_init_idc == 0;
}

VAStatus writeH264Picture(BitWriter *stream, H264Picture *picture, const Surface *source) {
    if (picture->sequence.picture_width_in_mbs > blocksCovering(source->width) ||
        picture->sequence.picture_height_in_mbs > blocksCovering(source->height)) {
        return VA_STATUS_ERROR_INVALID_SURFACE;
    }
    if (picture->sliceCount == 0) {
        return VA_STATUS_ERROR_INVALID_PARAMETER;
    }

    // A client packs either all of its headers or none.
    if (picture->parameters.pic_fields.bits.idr_pic_flag && !hasHeader(&picture->slices[0])) {
        writeH264ParameterSets(stream, picture);
    }
    putBytes(stream, picture->leadingUnits.bytes, picture->leadingUnits.byteCount);

    for (int index = 0; index < picture->sliceCount; index++) {
        H264Slice *slice = &picture->slices[index];
        if (!isWritable(picture, slice)) {
            return VA_STATUS_ERROR_INVALID_PARAMETER;
        }
        if (!hasHeader(slice)) {
            putH264SliceHeader(&slice->unit, picture, slice);
        }
        putH264SliceData(&slice->unit, picture, slice, source);
        moveUnitToStream(stream, &slice->unit);
    }
    return VA_STATUS_SUCCESS;
}
