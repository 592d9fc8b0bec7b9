#include "cabac.h"

/// rangeTabLPS, Table 9-44: the unlikely value's share of the range, by state and by the quarter
/// that the range lies in.
static const uint8_t unlikelyRanges[64][4] = {
    {128, 176, 208, 240}, {128, 167, 197, 227}, {128, 158, 187, 216}, {123, 150, 178, 205},
    {116, 142, 169, 195}, {111, 135, 160, 185}, {105, 128, 152, 175}, {100, 122, 144, 166},
    {95, 116, 137, 158},  {90, 110, 130, 150},  {85, 104, 123, 142},  {81, 99, 117, 135},
    {77, 94, 111, 128},   {73, 89, 105, 122},   {69, 85, 100, 116},   {66, 80, 95, 110},
    {62, 76, 90, 104},    {59, 72, 86, 99},     {56, 69, 81, 94},     {53, 65, 77, 89},
    {51, 62, 73, 85},     {48, 59, 69, 80},     {46, 56, 66, 76},     {43, 53, 63, 72},
    {41, 50, 59, 69},     {39, 48, 56, 65},     {37, 45, 54, 62},     {35, 43, 51, 59},
    {33, 41, 48, 56},     {32, 39, 46, 53},     {30, 37, 43, 50},     {29, 35, 41, 48},
    {27, 33, 39, 45},     {26, 31, 37, 43},     {24, 30, 35, 41},     {23, 28, 33, 39},
    {22, 27, 32, 37},     {21, 26, 30, 35},     {20, 24, 29, 33},     {19, 23, 27, 31},
    {18, 22, 26, 30},     {17, 21, 25, 28},     {16, 20, 23, 27},     {15, 19, 22, 25},
    {14, 18, 21, 24},     {14, 17, 20, 23},     {13, 16, 19, 22},     {12, 15, 18, 21},
    {12, 14, 17, 20},     {11, 14, 16, 19},     {11, 13, 15, 18},     {10, 12, 15, 17},
    {10, 12, 14, 16},     {9, 11, 13, 15},      {9, 11, 12, 14},      {8, 10, 12, 14},
    {8, 9, 11, 13},       {7, 9, 11, 12},       {7, 9, 10, 12},       {7, 8, 10, 11},
    {6, 8, 9, 11},        {6, 7, 9, 10},        {6, 7, 8, 9},         {2, 2, 2, 2},
};

/// transIdxLPS, Table 9-45.
static const uint8_t statesAfterUnlikely[64] = {
    0,  0,  1,  2,  2,  4,  4,  5,  6,  7,  8,  9,  9,  11, 11, 12, 13, 13, 15, 15, 16, 16,
    18, 18, 19, 19, 21, 21, 22, 22, 23, 24, 24, 25, 26, 26, 27, 27, 28, 29, 29, 30, 30, 30,
    31, 32, 32, 33, 33, 33, 34, 34, 35, 35, 35, 36, 36, 36, 37, 37, 37, 38, 38, 63,
};

static int clamp(int value, int lowest, int highest) {
    return value < lowest ? lowest : value > highest ? highest : value;
}

Probability initialProbability(int slope, int offset, int quantizer) {
    int level = clamp(((slope * clamp(quantizer, 0, 51)) >> 4) + offset, 1, 126);
    if (level <= 63) {
        return (Probability){.state = 63 - level, .likelyValue = false};
    }
    return (Probability){.state = level - 64, .likelyValue = true};
}

Cabac startCabac(BitWriter *output) {
    return (Cabac){.output = output, .range = 510, .isFirstBit = true};
}

/// PutBit, 9.3.4.3.
static void resolveBit(Cabac *cabac, bool bit) {
    if (!cabac->isFirstBit) {
        putFlag(cabac->output, bit);
    }
    cabac->isFirstBit = false;
    while (cabac->outstandingCount > 0) {
        putFlag(cabac->output, !bit);
        cabac->outstandingCount--;
    }
}

/// RenormE, 9.3.4.3.
static void renormalize(Cabac *cabac) {
    while (cabac->range < 256) {
        if (cabac->low >= 512) {
            cabac->low -= 512;
            resolveBit(cabac, true);
        } else if (cabac->low >= 256) {
            cabac->low -= 256;
            cabac->outstandingCount++;
        } else {
            resolveBit(cabac, false);
        }
        cabac->range *= 2;
        cabac->low *= 2;
    }
}

void encodeDecision(Cabac *cabac, Probability *probability, bool value) {
    uint32_t unlikelyRange = unlikelyRanges[probability->state][cabac->range / 64 % 4];
    uint32_t likelyRange = cabac->range - unlikelyRange;
    if (value == probability->likelyValue) {
        cabac->range = likelyRange;
        // transIdxMPS, Table 9-45.
        probability->state = clamp(probability->state + 1, 0, 62);
    } else {
        cabac->low += likelyRange;
        cabac->range = unlikelyRange;
        if (probability->state == 0) {
            probability->likelyValue = value;
        }
        probability->state = statesAfterUnlikely[probability->state];
    }
    renormalize(cabac);
}

/// EncodeFlush, 9.3.4.5. At the end of a slice its last bit is the rbsp_stop_one_bit.
static void flush(Cabac *cabac) {
    cabac->range = 2;
    renormalize(cabac);
    resolveBit(cabac, cabac->low & 512);
    putFlag(cabac->output, cabac->low & 256);
    putFlag(cabac->output, true);
}

void encodeTerminate(Cabac *cabac, bool value) {
    cabac->range -= 2;
    if (value) {
        cabac->low += cabac->range;
        flush(cabac);
        padToByte(cabac->output, false);
    } else {
        renormalize(cabac);
    }
}
