#include "encoder.h"

#include "allocation.h"
#include "h264.h"
#include "hevc.h"
#include "pcm.h"
#include "request_log.h"

#include <stdlib.h>

struct Encoder {
    VADriverContextP device;
    Config config;
    /// Used for the log alone: PCM has one size, whatever the rate.
    VAEncMiscParameterRateControl rate;
    bool isLogged;
    /// The picture in progress, in whichever of the two the profile belongs to.
    H264Picture h264;
    VAEncPictureParameterBufferHEVC hevc;
};

static bool isH264(const Encoder *encoder) {
    return encoder->config.profile->codec == codecH264;
}

Encoder *createEncoder(VADriverContextP device, const Config *config) {
    Encoder *encoder = allocateZeroed(sizeof *encoder);
    encoder->device = device;
    encoder->config = *config;
    encoder->h264.profile = config->profile->id;
    return encoder;
}

void destroyEncoder(Encoder *encoder) {
    if (!encoder->isLogged) {
        logRequest(quirksOf(encoder->device), &encoder->config, NULL);
    }
    clearH264Picture(&encoder->h264);
    free(encoder);
}

void beginEncoding(Encoder *encoder) {
    clearH264Picture(&encoder->h264);
}

static VAStatus acceptMiscellaneous(Encoder *encoder, const Buffer *buffer) {
    VAEncMiscParameterBuffer header;
    VAStatus status = readBuffer(buffer, &header, sizeof header);
    if (status != VA_STATUS_SUCCESS || header.type != VAEncMiscParameterTypeRateControl) {
        return status;
    }
    Buffer payload = {.bytes = buffer->bytes + sizeof header, .size = buffer->size - sizeof header};
    return readBuffer(&payload, &encoder->rate, sizeof encoder->rate);
}

VAStatus acceptEncodeBuffer(Encoder *encoder, const Buffer *buffer) {
    if (buffer->type == VAEncMiscParameterBufferType) {
        return acceptMiscellaneous(encoder, buffer);
    }
    if (isH264(encoder)) {
        return acceptH264Buffer(&encoder->h264, buffer);
    }
    if (buffer->type == VAEncPictureParameterBufferType) {
        return readBuffer(buffer, &encoder->hevc, sizeof encoder->hevc);
    }
    // The driver writes every HEVC header itself, and needs nothing more for them.
    return VA_STATUS_SUCCESS;
}

static void logFirstPicture(Encoder *encoder) {
    Request request = {
        .quantizer = isH264(encoder) ? h264SliceQuantizer(&encoder->h264, &encoder->h264.slices[0])
                                     : encoder->hevc.pic_init_qp,
        .rate = encoder->rate,
    };
    logRequest(quirksOf(encoder->device), &encoder->config, &request);
    encoder->isLogged = true;
}

static bool isToldToFail(const Encoder *encoder, int pictureIndex) {
    const Quirks *quirks = quirksOf(encoder->device);
    // Broken ICQ fails here and not at creation, so that only a trial encode can discover it.
    bool isBrokenMode = quirks->failsConstantQuality && encoder->config.rateControl == VA_RC_ICQ;
    return isBrokenMode || pictureIndex >= quirks->firstFailingEncode;
}

VAStatus encodePicture(Encoder *encoder, const Surface *source, int pictureIndex) {
    if (!encoder->isLogged) {
        logFirstPicture(encoder);
    }
    if (isToldToFail(encoder, pictureIndex)) {
        return VA_STATUS_ERROR_ENCODING_ERROR;
    }
    if (source->bitDepth > encoder->config.profile->bitDepth) {
        return VA_STATUS_ERROR_UNSUPPORTED_RT_FORMAT;
    }
    VABufferID id = isH264(encoder) ? encoder->h264.parameters.coded_buf : encoder->hevc.coded_buf;
    Buffer *coded = findBuffer(encoder->device, id);
    if (!coded || coded->type != VAEncCodedBufferType) {
        return VA_STATUS_ERROR_INVALID_BUFFER;
    }

    BitWriter stream = {0};
    VAStatus status = VA_STATUS_SUCCESS;
    if (isH264(encoder)) {
        status = writeH264Picture(&stream, &encoder->h264, source);
    } else {
        Surface whole = *source;
        if (quirksOf(encoder->device)->leavesPadding) {
            whole.width = blocksCovering(source->width) * blockSide;
            whole.height = blocksCovering(source->height) * blockSide;
        }
        writeHEVCPicture(&stream, &encoder->hevc, &whole);
    }
    if (status == VA_STATUS_SUCCESS) {
        status = fillCodedBuffer(coded, stream.bytes, stream.byteCount);
    }
    clearBitWriter(&stream);
    return status;
}
