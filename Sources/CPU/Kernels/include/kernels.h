// The vector code that runs one pass, a strip of pixels at a time.
//
// A pass is a list of steps. Each reads and writes whole registers, and a register is one float,
// integer or mask for every pixel of the strip. Registers, constants and caches all lie in one
// block of scratch memory for each thread, and steps name them by their offsets in floats. Each
// register has a spare block before it and another after it.
//
// Heavy code runs a block of two vectors at a time instead, so that loops and branches cost only
// the pixels that take them. Its registers are one block long, and on x86-64 it is compiled.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HALATION_ENUM enum __attribute__((enum_extensibility(closed)))

enum {
    /// The pixels in a strip. Ten registers of this length fit a first-level cache.
    HalationStripLength = 768,
    /// Strips are whole blocks of this many pixels, so they may run past the picture's edge.
    HalationBlockLength = 32,
    /// The most rows that a filter reads for one row.
    HalationTapLimit = 128,
};

typedef HALATION_ENUM HalationOperation
    : uint8_t{
          // Floats.
          HalationOperationAdd,
          HalationOperationSubtract,
          HalationOperationMultiply,
          HalationOperationMultiplySaturating,
          HalationOperationMultiplyAdd,
          HalationOperationMix,
          HalationOperationDivide,
          /// These two give their second operand if either is NaN, and the next two give the
          /// one that is a number.
          HalationOperationMinimum,
          HalationOperationMaximum,
          HalationOperationLeastNumber,
          HalationOperationGreatestNumber,
          HalationOperationFloor,
          HalationOperationRound,
          HalationOperationSquareRoot,
          HalationOperationExp2,
          HalationOperationLog2,
          HalationOperationPower,
          HalationOperationSine,
          HalationOperationCosine,
          HalationOperationArctangent,
          HalationOperationLess,
          HalationOperationLessOrEqual,
          HalationOperationEqual,
          HalationOperationToSigned,
          HalationOperationToUnsigned,
          // Integers and masks.
          HalationOperationFromSigned,
          HalationOperationFromUnsigned,
          HalationOperationIntegerAdd,
          HalationOperationIntegerSubtract,
          HalationOperationIntegerMultiply,
          HalationOperationIntegerMinimum,
          HalationOperationIntegerMaximum,
          HalationOperationShiftLeft,
          HalationOperationShiftRight,
          HalationOperationShiftRightSigned,
          HalationOperationIntegerLess,
          HalationOperationIntegerEqual,
          HalationOperationAnd,
          HalationOperationOr,
          HalationOperationExclusiveOr,
          HalationOperationSelect,
          HalationOperationCopy,
          HalationOperationUnsignedDivide,
          // The rest are not functions of up to three operands.
          /// Up to three weighted sums of up to four operands. `argument` is where the weights are.
          HalationOperationAffine,
          /// The centre of each pixel across, times a weight and plus an offset as in a sum, and
          /// that of the row down.
          HalationOperationColumn,
          HalationOperationRow,
          /// The channel, texture or table with the index `argument`.
          HalationOperationRead,
          HalationOperationSample,
          HalationOperationLookUp,
          HalationOperationInterpolate,
          /// The row of the texture `argument` that lies at the operand, from `count` pixels to the
          /// right of the strip's start to a block past its end.
          HalationOperationTexelRow,
          /// Reads a table of `count` words, which lies at `argument` and fills whole blocks.
          HalationOperationGather,
          /// Copies from a whole strip's register, `argument` pixels further on.
          HalationOperationLoad,
          /// Copies a block's register to its place in a whole strip's.
          HalationOperationStore,
          /// Runs the next `count` steps for each block of the strip in turn.
          HalationOperationBlocks,
          /// Writes to the target with the index `argument`.
          HalationOperationWrite,
          /// Sets the flag `argument` if the flag in `results[0]` is set and the mask has any lane
          /// that is set, or with `isInverted` any that is clear.
          HalationOperationTest,
          /// Goes back to the step `argument` if the mask has any lane that is set.
          HalationOperationRepeat,
      } HalationOperation;

/// What a weighted sum holds to the range from 0 to 1.
typedef HALATION_ENUM HalationClamping : uint8_t{
                                             HalationClampingNothing,
                                             HalationClampingOperands,
                                             HalationClampingResults,
                                             /// The results, once they have been multiplied by the
                                             /// last operand, which is no term of theirs.
                                             HalationClampingProducts,
                                         } HalationClamping;

typedef struct {
    HalationOperation operation;
    /// A bit for each operand that is one value rather than a register.
    uint8_t uniformOperands;
    /// A bit for each operand that no later step reads.
    uint8_t lastUses;
    uint8_t operandCount, resultCount;
    /// Whether the result is the same all along the row, so that one vector of it is enough.
    bool isUniform;
    bool isInverted;
    HalationClamping clamping;
    /// The step is skipped unless this flag is set. Flag 0 always is.
    int32_t flag;
    int32_t argument, count;
    int32_t operands[4], results[4];
} HalationStep;

typedef HALATION_ENUM HalationElement : uint8_t{
                                            HalationElementByte,
                                            HalationElementShort,
                                            HalationElementWord,
                                            HalationElementHalf,
                                        } HalationElement;

/// How a filter's weights repeat along a row, which decides the kernel that runs it.
typedef HALATION_ENUM HalationPattern
    : uint8_t{
          /// Each pixel is one of the image's, from `first[0]` on.
          HalationPatternShift,
          /// Each pixel has the same weights, one pixel further on.
          HalationPatternSliding,
          /// Each pair of pixels has the same two sets of weights, one pixel further on.
          HalationPatternDoubling,
          /// Each pixel has the same weights, two or four pixels further on. `taps` is a multiple.
          HalationPatternHalving,
          HalationPatternQuartering,
          /// Each pixel has its own `first`. `taps` is a multiple of 4, and each vector of pixels
          /// has its weights at its entry in `offsets`, in the order in which the kernel meets
          /// them.
          HalationPatternFree,
          /// Each vector of pixels shares a `first`, and has a vector of weights for each tap at
          /// its entry in `offsets`. That is less work where a picture is much enlarged.
          HalationPatternSpreading,
      } HalationPattern;

typedef struct {
    HalationPattern pattern;
    int32_t taps;
    const int32_t *first, *offsets;
    const float *weights;
} HalationFilter;

typedef struct {
    void *base;
    ptrdiff_t stride;
    int32_t width, height;
    /// Whether its texels are whole floats, and not halves.
    bool hasFloats;
} HalationPlane;

/// One component of a picture, on its way to the pass's pixels.
typedef struct {
    HalationPlane plane;
    HalationElement element;
    /// The bits of an element that are the sample. A mask of 0 means all of them.
    uint32_t shift, mask;
    /// `down` has a `first` and `taps` weights for each row, whatever its pattern says.
    HalationFilter across, down;
    /// The most rows by which `down` moves on for each of the pass's.
    int32_t advance;
    /// Where rows are kept once they are filtered across, or -1 to filter down first. It holds
    /// `down.taps` rows of whole strips, which is a power of two, and then as many tags for each
    /// strip.
    int32_t cache;
} HalationChannel;

/// Rows of four floats, of which the last are a cube of `side` points a side, or of none.
typedef struct {
    const float *rows;
    int32_t count, side;
} HalationTable;

typedef HALATION_ENUM HalationStorage
    : uint8_t{
          /// One operand, as halves.
          HalationStorageHalves,
          /// Four operands, with each pixel's side by side.
          HalationStorageTexels,
          /// One operand, as code values.
          HalationStorageSamples,
          /// Two operands, as code values at half the width: in a plane each, or side by side in
          /// one.
          HalationStorageChroma,
          HalationStorageChromaPairs,
      } HalationStorage;

typedef struct {
    HalationStorage storage;
    HalationPlane planes[2];
    int32_t depth, padding;
    bool dithers, halvesRows;
} HalationTarget;

/// The machine code of the steps that run by blocks.
typedef struct HalationCode HalationCode;

typedef struct {
    int32_t width, height;
    const HalationStep *steps;
    /// The first `setupCount` steps give the same for every pixel, and so run only once.
    int32_t stepCount, setupCount;
    /// NULL if there is none.
    const HalationCode *code;
    const HalationChannel *channels;
    int32_t channelCount;
    /// Planes of texels.
    const HalationPlane *textures;
    const HalationTable *tables;
    const HalationTarget *targets;
    /// Where in the scratch memory the flags are, a strip and a block for chroma that waits for the
    /// next row or strip, and room for the longest run of a row that one strip reads. `spill`
    /// is room for the code.
    int32_t flags, chroma, line, spill;
    /// When to give up on a loop, in seconds of CLOCK_MONOTONIC.
    double deadline;
} HalationPass;

/// The kernels for one instruction set.
typedef struct {
    const char *name;
    int32_t lanes;
    /// Draws some rows, of which the first is even. It returns false at the deadline.
    bool (*draw)(const HalationPass *pass, float *scratch, int32_t firstRow, int32_t endRow);
    /// Turns some of a plane's columns into the same rows of another. An element is 1, 2 or 4
    /// bytes.
    void (*transpose)(HalationPlane from, HalationPlane to, int32_t elementBytes, int32_t firstRow,
                      int32_t endRow);
    /// Fills some rows of `to`. Each counts the numbers in `span` rows of `from`, with a column for
    /// each equal step from 0 to 1.
    void (*count)(HalationPlane from, HalationPlane to, int32_t span, int32_t firstRow,
                  int32_t endRow);
    /// What one of the simple operations gives for one set of operands.
    uint32_t (*evaluate)(HalationOperation operation, uint32_t first, uint32_t second,
                         uint32_t third);
} HalationKernels;

/// The kernels that this processor can run, from the fastest at 0, and then NULL.
const HalationKernels *halation_kernels(int32_t index);

/// Whether there is a compiler for the instruction set whose vectors have so many lanes.
bool halation_can_compile(int32_t lanes);

/// Compiles the steps that run by blocks, or returns NULL if the system forbids that. `constants`
/// is what the scratch memory starts with, and `flags` is as in a pass.
HalationCode *halation_compile(const HalationStep *steps, int32_t stepCount, const float *constants,
                               int32_t flags, int32_t lanes);

/// The floats of scratch memory that the code needs for itself.
int32_t halation_code_spill(const HalationCode *code);

void halation_release_code(HalationCode *code);

double halation_seconds(void);

#ifdef __cplusplus
}
#endif
