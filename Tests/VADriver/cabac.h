// The arithmetic encoder of H.264 9.3.4, which HEVC took over unchanged. A PCM stream uses it
// only to say of each block that its samples follow.

#pragma once

#include "bit_writer.h"

#pragma GCC visibility push(hidden)

/// The adaptive probability of one context variable.
typedef struct {
    /// pStateIdx: 0 is an even chance, and 62 the most lopsided.
    uint8_t state;
    /// valMPS.
    bool likelyValue;
} Probability;

typedef struct {
    BitWriter *output;
    uint32_t low;
    uint32_t range;
    bool isFirstBit;
    /// Bits that wait for a carry to decide them.
    unsigned outstandingCount;
} Cabac;

/// 9.3.1.1, where `slope` and `offset` are called m and n.
Probability initialProbability(int slope, int offset, int quantizer);

/// 9.3.4.1. Needed at the start of a slice's data, and again after each block's PCM samples.
Cabac startCabac(BitWriter *output);

/// 9.3.4.2.
void encodeDecision(Cabac *cabac, Probability *probability, bool value);

/// 9.3.4.5. A true value ends the arithmetic code and pads the output to a byte boundary. That
/// is what PCM samples need before them, and at the end of a slice it makes the trailing bits.
void encodeTerminate(Cabac *cabac, bool value);

#pragma GCC visibility pop
