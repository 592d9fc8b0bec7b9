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
    /// In pixels.
    int largestSide;
    /// Counted from 0 in each context; INT_MAX for never.
    int firstFailingEncode;
    int firstFailingDecode;
    /// Empty for no log.
    char logPath[PATH_MAX];
} Quirks;

/// Reads the words of a node file. An unknown word is reported and fails, since a test with a
/// misspelt quirk would otherwise pass without testing anything.
bool readQuirks(int descriptor, Quirks *quirks);

#pragma GCC visibility pop
