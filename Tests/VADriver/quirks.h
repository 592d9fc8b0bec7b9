// The ways in which a test asks a device to differ, as real ones do. README.md lists the words.

#pragma once

#include <limits.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

typedef struct {
    bool lowPowerOnly;
    bool constantQuantizerOnly;
    bool offersConstantQuality;
    bool failsConstantQuality;
    bool lacksBFrames;
    bool lacksPackedHeaders;
    bool refusesDerivedImages;
    bool lacksEncoder;
    bool hasDecoder;
    bool isOldMesa;
    bool leavesPadding;
    bool losesChroma;
    bool drawsNothing;
    bool crashes;
    bool crashesAtStart;
    bool finishesLate;
    bool misreadsDecoded;
    bool lacksExport;
    bool misstatesPitch;
    bool misstatesOffset;
    bool misstatesModifier;
    bool hidesTiling;
    bool isAnotherGPU;
    /// Counted from 0 among the exports of the process.
    int firstLie;
    int sessionLimit;
    /// In pixels.
    int largestSide;
    /// Counted from 0 in each context; INT_MAX for never.
    int firstFailingEncode;
    int firstFailingDecode;
    /// Empty for no log.
    char logPath[PATH_MAX];
    char tallyPath[PATH_MAX];
} Quirks;

/// Reads some words, and spoils their text. An unknown word is reported and fails, since a test
/// with a misspelt quirk would otherwise pass without testing anything.
bool parseQuirks(char *text, Quirks *quirks);

/// The same for the words of a node file.
bool readQuirks(int descriptor, Quirks *quirks);

#pragma GCC visibility pop
