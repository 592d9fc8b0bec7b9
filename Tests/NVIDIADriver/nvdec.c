// libnvcuvid.so.1: H.264 and HEVC, by the VA-API test driver's decoder.

#include "cuda.h"

#include "../VADriver/allocation.h"
#include "../VADriver/decoder.h"

#include <ffnvcodec/dynlink_cuviddec.h>
#include <stdlib.h>

/// As on real GPUs.
enum { surfaceLimit = 32 };

typedef struct {
    Decoder decoder;
    Surface surfaces[surfaceLimit];
    unsigned long count;
} Ring;

CUresult cuvidGetDecoderCaps(CUVIDDECODECAPS *caps) {
    bool isKnown = caps->eCodecType == cudaVideoCodec_HEVC ||
                   (caps->eCodecType == cudaVideoCodec_H264 && caps->nBitDepthMinus8 == 0);
    caps->bIsSupported = cudaQuirks()->hasDecoder && isKnown;
    caps->nMinWidth = caps->nMinHeight = 48;
    caps->nMaxWidth = caps->nMaxHeight = cudaQuirks()->largestSide;
    caps->nMaxMBCount = 1 << 16;
    return CUDA_SUCCESS;
}

CUresult cuvidCreateDecoder(CUvideodecoder *result, CUVIDDECODECREATEINFO *info) {
    if (!hasContext() || info->ulNumDecodeSurfaces > surfaceLimit) {
        return CUDA_ERROR_NOT_READY;
    }
    Ring *ring = allocateZeroed(sizeof *ring);
    ring->count = info->ulNumDecodeSurfaces;
    for (unsigned long index = 0; index < ring->count; index++) {
        Surface *surface = &ring->surfaces[index];
        *surface = surfaceLayout(info->ulWidth, info->ulHeight, 8 + info->bitDepthMinus8);
        // Chroma follows the last row of luma, with no padding between.
        surface->chromaOffset = surface->pitch * info->ulHeight;
        surface->bytes = allocateZeroed(surface->size);
    }
    *result = ring;
    return CUDA_SUCCESS;
}

CUresult cuvidDestroyDecoder(CUvideodecoder decoder) {
    Ring *ring = decoder;
    drainStream();
    for (unsigned long index = 0; index < ring->count; index++) {
        free(ring->surfaces[index].bytes);
    }
    free(ring);
    return CUDA_SUCCESS;
}

CUresult cuvidDecodePicture(CUvideodecoder decoder, CUVIDPICPARAMS *picture) {
    Ring *ring = decoder;
    // Each slice comes with a start code of three bytes.
    size_t end =
        picture->nNumSlices > 1 ? picture->pSliceDataOffsets[1] : picture->nBitstreamDataLen;
    bool isDone = decodePicture(&ring->decoder, cudaQuirks(), picture->pBitstreamData + 3, end - 3,
                                &ring->surfaces[picture->CurrPicIdx]);
    return isDone ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuvidMapVideoFrame64(CUvideodecoder decoder, int index, unsigned long long *address,
                              unsigned *pitch, UNUSED CUVIDPROCPARAMS *processing) {
    const Surface *surface = &((Ring *)decoder)->surfaces[index];
    *address = deviceAddress(surface->bytes);
    *pitch = surface->pitch - (cudaQuirks()->misstatesPitch ? 16 : 0);
    return CUDA_SUCCESS;
}

CUresult cuvidUnmapVideoFrame64(UNUSED CUvideodecoder decoder, UNUSED unsigned long long address) {
    return CUDA_SUCCESS;
}
