// libnvidia-encode.so.1: lossless H.264 and HEVC from CUDA's memory, by the VA-API test driver's
// encoders. A picture is read only when its packet is asked for, so that one that is let go of too
// soon comes out wrong.

#include "cuda.h"

#include "../VADriver/allocation.h"
#include "../VADriver/h264.h"
#include "../VADriver/hevc.h"
#include "../VADriver/pcm.h"

#include <ffnvcodec/nvEncodeAPI.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool isH264;
    unsigned width;
    unsigned height;
    int bitDepth;
    /// How many pictures have come since the last key frame, and how many key frames in all.
    int order;
    int keyCount;
} Session;

typedef struct {
    const Surface *input;
    uint64_t timestamp;
    int order;
    int keyCount;
    BitWriter stream;
} Output;

static atomic_int sessionCount;

static bool isSame(GUID first, GUID second) {
    return memcmp(&first, &second, sizeof first) == 0;
}

static void writeH264(Output *output, const Surface *source) {
    H264Picture picture = {.profile = VAProfileH264High, .sliceCount = 1};
    VAEncSequenceParameterBufferH264 *sequence = &picture.sequence;
    unsigned columns = blocksCovering(source->width), rows = blocksCovering(source->height);
    sequence->level_idc = 51;
    sequence->max_num_ref_frames = 1;
    sequence->picture_width_in_mbs = columns;
    sequence->picture_height_in_mbs = rows;
    sequence->seq_fields.bits.pic_order_cnt_type = 2;
    sequence->frame_cropping_flag = true;
    sequence->frame_crop_right_offset = (columns * blockSide - source->width) / 2;
    sequence->frame_crop_bottom_offset = (rows * blockSide - source->height) / 2;
    picture.parameters.pic_init_qp = 26;
    picture.parameters.frame_num = output->order % 16;
    picture.parameters.pic_fields.bits.idr_pic_flag = output->order == 0;
    picture.parameters.pic_fields.bits.reference_pic_flag = true;
    picture.slices[0].parameters.slice_type = output->order == 0 ? h264SliceI : h264SliceP;
    picture.slices[0].parameters.num_macroblocks = columns * rows;
    picture.slices[0].parameters.idr_pic_id = output->keyCount % 2;
    writeH264Picture(&output->stream, &picture, source);
}

/// With no input, the picture is blank.
static void writePicture(const Session *session, Output *output) {
    Surface padded = surfaceLayout(session->width, session->height, session->bitDepth);
    padded.bytes = allocateZeroed(padded.size);
    if (output->input) {
        drainStream();
        copyPixels(&padded, output->input, session->width, session->height);
        spoil(cudaQuirks(), &padded);
    }
    clearBitWriter(&output->stream);
    if (session->isH264) {
        writeH264(output, &padded);
    } else {
        VAEncPictureParameterBufferHEVC parameters = {0};
        parameters.pic_fields.bits.idr_pic_flag = output->order == 0;
        parameters.decoded_curr_pic.pic_order_cnt = output->order;
        writeHEVCPicture(&output->stream, &parameters, &padded);
    }
    free(padded.bytes);
}

// Sessions.

static NVENCSTATUS openSession(UNUSED NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS *parameters,
                               void **session) {
    if (cudaQuirks()->lacksEncoder) {
        return NV_ENC_ERR_UNSUPPORTED_DEVICE;
    }
    int count = ++sessionCount;
    if (count > cudaQuirks()->sessionLimit) {
        sessionCount--;
        return NV_ENC_ERR_OUT_OF_MEMORY;
    }
    tally(cudaQuirks(), "session %d", count);
    *session = allocateZeroed(sizeof(Session));
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS closeSession(void *session) {
    free(session);
    sessionCount--;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS countCodecs(UNUSED void *session, uint32_t *count) {
    *count = 2;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS listCodecs(void *session, GUID *list, UNUSED uint32_t room, uint32_t *count) {
    list[0] = NV_ENC_CODEC_H264_GUID;
    list[1] = NV_ENC_CODEC_HEVC_GUID;
    return countCodecs(session, count);
}

static NVENCSTATUS getCapability(UNUSED void *session, UNUSED GUID codec, NV_ENC_CAPS_PARAM *asked,
                                 int *value) {
    bool isSide =
        asked->capsToQuery == NV_ENC_CAPS_WIDTH_MAX || asked->capsToQuery == NV_ENC_CAPS_HEIGHT_MAX;
    *value =
        isSide ? cudaQuirks()->largestSide : asked->capsToQuery == NV_ENC_CAPS_SUPPORT_10BIT_ENCODE;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS getPreset(UNUSED void *session, UNUSED GUID codec, UNUSED GUID preset,
                             UNUSED NV_ENC_TUNING_INFO tuning, NV_ENC_PRESET_CONFIG *result) {
    result->presetCfg.frameIntervalP = 1;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS initialize(void *handle, NV_ENC_INITIALIZE_PARAMS *parameters) {
    Session *session = handle;
    const NV_ENC_CONFIG *config = parameters->encodeConfig;
    session->isH264 = isSame(parameters->encodeGUID, NV_ENC_CODEC_H264_GUID);
    session->width = parameters->encodeWidth;
    session->height = parameters->encodeHeight;
    session->bitDepth = isSame(config->profileGUID, NV_ENC_HEVC_PROFILE_MAIN10_GUID) ? 10 : 8;
    tally(cudaQuirks(), "high=%d quality=%d maxrate=%u",
          isSame(config->profileGUID, NV_ENC_H264_PROFILE_HIGH_GUID),
          config->rcParams.targetQuality, config->rcParams.maxBitRate);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS getHeader(void *session, NV_ENC_SEQUENCE_PARAM_PAYLOAD *payload) {
    Output blank = {0};
    writePicture(session, &blank);
    *payload->outSPSPPSPayloadSize = lastUnitOffset(blank.stream.bytes, blank.stream.byteCount);
    memcpy(payload->spsppsBuffer, blank.stream.bytes, *payload->outSPSPPSPayloadSize);
    clearBitWriter(&blank.stream);
    return NV_ENC_SUCCESS;
}

// Inputs and outputs.

static NVENCSTATUS registerInput(void *handle, NV_ENC_REGISTER_RESOURCE *resource) {
    const Session *session = handle;
    if (resource->pitch % 4 != 0) {
        return NV_ENC_ERR_INVALID_PARAM;
    }
    Surface *input = allocateZeroed(sizeof *input);
    *input = surfaceLayout(resource->width, resource->height, session->bitDepth);
    input->pitch = resource->pitch;
    input->chromaOffset = input->pitch * resource->height;
    input->bytes = hostAddress((uintptr_t)resource->resourceToRegister);
    resource->registeredResource = input;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS unregisterInput(UNUSED void *session, NV_ENC_REGISTERED_PTR input) {
    free(input);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS mapInput(UNUSED void *session, NV_ENC_MAP_INPUT_RESOURCE *mapping) {
    mapping->mappedResource = mapping->registeredResource;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS createOutput(UNUSED void *session, NV_ENC_CREATE_BITSTREAM_BUFFER *buffer) {
    buffer->bitstreamBuffer = allocateZeroed(sizeof(Output));
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS destroyOutput(UNUSED void *session, NV_ENC_OUTPUT_PTR handle) {
    Output *output = handle;
    clearBitWriter(&output->stream);
    free(output);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS encode(void *handle, NV_ENC_PIC_PARAMS *picture) {
    Session *session = handle;
    if (picture->encodePicFlags & NV_ENC_PIC_FLAG_EOS) {
        return NV_ENC_SUCCESS;
    }
    if (picture->inputTimeStamp >= (uint64_t)cudaQuirks()->firstFailingEncode) {
        return NV_ENC_ERR_GENERIC;
    }
    if (picture->encodePicFlags & NV_ENC_PIC_FLAG_FORCEIDR) {
        session->order = 0;
    }
    Output *output = picture->outputBitstream;
    output->input = picture->inputBuffer;
    output->timestamp = picture->inputTimeStamp;
    output->keyCount = session->keyCount += session->order == 0;
    output->order = session->order++;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS lockOutput(void *session, NV_ENC_LOCK_BITSTREAM *lock) {
    Output *output = lock->outputBitstream;
    writePicture(session, output);
    lock->bitstreamBufferPtr = output->stream.bytes;
    lock->bitstreamSizeInBytes = output->stream.byteCount;
    lock->outputTimeStamp = output->timestamp;
    lock->pictureType = output->order == 0 ? NV_ENC_PIC_TYPE_IDR : NV_ENC_PIC_TYPE_P;
    return NV_ENC_SUCCESS;
}

// The library.

/// One function serves several signatures, since it reads no argument.
static NVENCSTATUS succeed(void) {
    return NV_ENC_SUCCESS;
}

static const char *describeError(UNUSED void *session) {
    return "the mock refuses";
}

NVENCSTATUS NvEncodeAPIGetMaxSupportedVersion(uint32_t *version) {
    *version = NVENCAPI_MAJOR_VERSION << 4 | NVENCAPI_MINOR_VERSION;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS NvEncodeAPICreateInstance(NV_ENCODE_API_FUNCTION_LIST *calls) {
    void *nothing = (void *)succeed;
    calls->nvEncOpenEncodeSessionEx = openSession;
    calls->nvEncDestroyEncoder = closeSession;
    calls->nvEncGetEncodeGUIDCount = countCodecs;
    calls->nvEncGetEncodeGUIDs = listCodecs;
    calls->nvEncGetEncodeCaps = getCapability;
    calls->nvEncGetEncodePresetConfigEx = getPreset;
    calls->nvEncInitializeEncoder = initialize;
    calls->nvEncGetSequenceParams = getHeader;
    calls->nvEncRegisterResource = registerInput;
    calls->nvEncUnregisterResource = unregisterInput;
    calls->nvEncMapInputResource = mapInput;
    calls->nvEncCreateBitstreamBuffer = createOutput;
    calls->nvEncDestroyBitstreamBuffer = destroyOutput;
    calls->nvEncEncodePicture = encode;
    calls->nvEncLockBitstream = lockOutput;
    calls->nvEncGetLastErrorString = describeError;
    calls->nvEncSetIOCudaStreams = nothing;
    calls->nvEncUnmapInputResource = nothing;
    calls->nvEncUnlockBitstream = nothing;
    return NV_ENC_SUCCESS;
}
