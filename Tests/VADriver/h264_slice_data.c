#include "h264_slice_data.h"

#include "cabac.h"
#include "pcm.h"

/// The macroblocks of a slice, by their addresses in raster order.
typedef struct {
    unsigned first;
    unsigned last;
    unsigned perRow;
} MacroblockRange;

/// ctxIdxOffset, Table 9-34: where the context variables of each syntax element begin.
enum {
    typeInI = 3,
    skipInP = 11,
    typePrefixInP = 14,
    typeSuffixInP = 17,
    skipInB = 24,
    typePrefixInB = 27,
    typeSuffixInB = 32,
    contextCount = 33,
};

/// m and n for the contexts that I_PCM reaches (Tables 9-12 to 9-14), with cabac_init_idc 0.
static const struct {
    int slope;
    int offset;
} contextSeeds[contextCount] = {
    // clang-format off
    [typeInI]       = {20, -15}, {2, 54}, {3, 74},
    [skipInP]       = {23, 33}, {23, 2}, {21, 0},
    [typePrefixInP] = {1, 9},
    [typeSuffixInP] = {5, 57},
    [skipInB]       = {18, 64}, {9, 43}, {29, 0},
    [typePrefixInB] = {26, 67}, {16, 90}, {9, 104}, {-46, 127}, {-20, 104},
    [typeSuffixInB] = {1, 67},
    // clang-format on
};

/// mb_type of I_PCM. It is 25 among the intra types, which come after the 5 inter types of a P
/// slice and the 23 of a B slice (Tables 7-11, 7-13 and 7-14).
static unsigned pcmType(H264SliceType type) {
    return 25 + (type == h264SliceP ? 5 : type == h264SliceB ? 23 : 0);
}

static void putCavlcMacroblocks(BitWriter *unit, H264SliceType type, MacroblockRange range,
                                const Surface *source) {
    for (unsigned address = range.first; address <= range.last; address++) {
        if (type != h264SliceI) {
            putUnsigned(unit, 0); // mb_skip_run
        }
        putUnsigned(unit, pcmType(type));
        padToByte(unit, false); // pcm_alignment_zero_bit
        putBlockSamples(unit, source, address % range.perRow, address / range.perRow);
    }
    putTrailingBits(unit);
}

/// ctxIdxInc for mb_skip_flag and the first bin of mb_type (9.3.3.1.1.1 and 9.3.3.1.1.3). When
/// all is PCM, it comes down to how many of the left and upper neighbours lie in the slice.
static int neighbourCount(MacroblockRange range, unsigned address) {
    bool hasLeft = address % range.perRow != 0 && address > range.first;
    bool hasUpper = address >= range.first + range.perRow;
    return hasLeft + hasUpper;
}

/// The bins that say "not skipped, and I_PCM" (Tables 9-36 and 9-37, contexts from Table 9-39).
static void encodePcmType(Cabac *cabac, Probability *contexts, H264SliceType type, int neighbours) {
    switch (type) {
    case h264SliceI:
        encodeDecision(cabac, &contexts[typeInI + neighbours], true);
        break;
    case h264SliceP:
        encodeDecision(cabac, &contexts[skipInP + neighbours], false);
        encodeDecision(cabac, &contexts[typePrefixInP], true);
        encodeDecision(cabac, &contexts[typeSuffixInP], true);
        break;
    case h264SliceB:
        encodeDecision(cabac, &contexts[skipInB + neighbours], false);
        // The prefix of an intra macroblock is 1 1 1 1 0 1.
        encodeDecision(cabac, &contexts[typePrefixInB + neighbours], true);
        encodeDecision(cabac, &contexts[typePrefixInB + 3], true);
        encodeDecision(cabac, &contexts[typePrefixInB + 4], true);
        encodeDecision(cabac, &contexts[typePrefixInB + 5], true);
        encodeDecision(cabac, &contexts[typePrefixInB + 5], false);
        encodeDecision(cabac, &contexts[typePrefixInB + 5], true);
        encodeDecision(cabac, &contexts[typeSuffixInB], true);
        break;
    }
    encodeTerminate(cabac, true);
}

static void putCabacMacroblocks(BitWriter *unit, H264SliceType type, int quantizer,
                                MacroblockRange range, const Surface *source) {
    Probability contexts[contextCount];
    for (int index = 0; index < contextCount; index++) {
        contexts[index] =
            initialProbability(contextSeeds[index].slope, contextSeeds[index].offset, quantizer);
    }
    padToByte(unit, true); // cabac_alignment_one_bit
    Cabac cabac = startCabac(unit);
    for (unsigned address = range.first; address <= range.last; address++) {
        encodePcmType(&cabac, contexts, type, neighbourCount(range, address));
        putBlockSamples(unit, source, address % range.perRow, address / range.perRow);
        // The coder starts afresh after the samples, but the contexts carry on (9.3.1.2).
        cabac = startCabac(unit);
        encodeTerminate(&cabac, address == range.last); // end_of_slice_flag
    }
}

void putH264SliceData(BitWriter *unit, const H264Picture *picture, const H264Slice *slice,
                      const Surface *source) {
    MacroblockRange range = {
        .first = slice->parameters.macroblock_address,
        .last = slice->parameters.macroblock_address + slice->parameters.num_macroblocks - 1,
        .perRow = picture->sequence.picture_width_in_mbs,
    };
    H264SliceType type = h264SliceType(slice);
    if (picture->parameters.pic_fields.bits.entropy_coding_mode_flag) {
        putCabacMacroblocks(unit, type, h264SliceQuantizer(picture, slice), range, source);
    } else {
        putCavlcMacroblocks(unit, type, range, source);
    }
}
