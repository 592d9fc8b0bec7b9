#include "quirks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool parseFlag(const char *word, const char *name, bool *flag) {
    if (strcmp(word, name) != 0) {
        return false;
    }
    *flag = true;
    return true;
}

/// What follows `key` in `word`, or null if that is another word or has no value.
static const char *valueAfter(const char *word, const char *key) {
    size_t length = strlen(key);
    return strncmp(word, key, length) == 0 && word[length] != '\0' ? word + length : NULL;
}

static bool parseNumber(const char *word, const char *key, int *number) {
    const char *digits = valueAfter(word, key);
    if (!digits) {
        return false;
    }
    char *end;
    long value = strtol(digits, &end, 10);
    if (*end != '\0' || value < 0 || value > INT_MAX) {
        return false;
    }
    *number = (int)value;
    return true;
}

static bool parsePath(const char *word, const char *key, char path[PATH_MAX]) {
    const char *value = valueAfter(word, key);
    return value && snprintf(path, PATH_MAX, "%s", value) < PATH_MAX;
}

static bool parseWord(const char *word, Quirks *quirks) {
    return parseFlag(word, "lowpower", &quirks->lowPowerOnly) ||
           parseFlag(word, "cqponly", &quirks->constantQuantizerOnly) ||
           parseFlag(word, "icq", &quirks->offersConstantQuality) ||
           parseFlag(word, "badicq", &quirks->failsConstantQuality) ||
           parseFlag(word, "nob", &quirks->lacksBFrames) ||
           parseFlag(word, "nopacked", &quirks->lacksPackedHeaders) ||
           parseFlag(word, "noderive", &quirks->refusesDerivedImages) ||
           parseFlag(word, "noencode", &quirks->lacksEncoder) ||
           parseFlag(word, "decode", &quirks->hasDecoder) ||
           parseFlag(word, "oldmesa", &quirks->isOldMesa) ||
           parseFlag(word, "nocrop", &quirks->leavesPadding) ||
           parseFlag(word, "nochroma", &quirks->losesChroma) ||
           parseFlag(word, "blank", &quirks->drawsNothing) ||
           parseFlag(word, "crash", &quirks->crashes) ||
           parseFlag(word, "crashopen", &quirks->crashesAtStart) ||
           parseFlag(word, "late", &quirks->finishesLate) ||
           parseFlag(word, "misreads", &quirks->misreadsDecoded) ||
           parseFlag(word, "noexport", &quirks->lacksExport) ||
           parseFlag(word, "badpitch", &quirks->misstatesPitch) ||
           parseFlag(word, "badoffset", &quirks->misstatesOffset) ||
           parseFlag(word, "badmodifier", &quirks->misstatesModifier) ||
           parseFlag(word, "tiled", &quirks->hidesTiling) ||
           parseFlag(word, "othergpu", &quirks->isAnotherGPU) ||
           parseNumber(word, "liesfrom=", &quirks->firstLie) ||
           parseNumber(word, "sessions=", &quirks->sessionLimit) ||
           parsePath(word, "tally=", quirks->tallyPath) ||
           parseNumber(word, "max=", &quirks->largestSide) ||
           parseNumber(word, "failat=", &quirks->firstFailingEncode) ||
           parseNumber(word, "decodefailat=", &quirks->firstFailingDecode) ||
           parsePath(word, "log=", quirks->logPath);
}

bool parseQuirks(char *text, Quirks *quirks) {
    *quirks = (Quirks){
        .largestSide = 4096,
        .firstFailingEncode = INT_MAX,
        .firstFailingDecode = INT_MAX,
        .sessionLimit = INT_MAX,
    };
    const char *whiteSpace = " \t\n\v\f\r";
    char *rest;
    for (char *word = strtok_r(text, whiteSpace, &rest); word;
         word = strtok_r(NULL, whiteSpace, &rest)) {
        if (!parseWord(word, quirks)) {
            fprintf(stderr, "pcm driver: \"%s\" is not a quirk\n", word);
            return false;
        }
    }
    return true;
}

bool readQuirks(int descriptor, Quirks *quirks) {
    // The descriptor is the client's, so its offset must stay where it is.
    char text[3 * PATH_MAX];
    ssize_t length = pread(descriptor, text, sizeof text, 0);
    if (length < 0 || (size_t)length == sizeof text) {
        fprintf(stderr, "pcm driver: the node is not a short, readable list of quirks\n");
        return false;
    }
    text[length] = '\0';
    return parseQuirks(text, quirks);
}
