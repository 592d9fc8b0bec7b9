#include "bit_writer.h"

#include "allocation.h"

#include <stdlib.h>

/// emulation_prevention_three_byte, 7.4.1.
enum { escapeByte = 3 };

void clearBitWriter(BitWriter *writer) {
    free(writer->bytes);
    *writer = (BitWriter){0};
}

static void appendByte(BitWriter *writer, uint8_t byte) {
    if (writer->byteCount == writer->capacity) {
        writer->capacity = writer->capacity == 0 ? 256 : 2 * writer->capacity;
        writer->bytes = reallocate(writer->bytes, writer->capacity);
    }
    writer->bytes[writer->byteCount++] = byte;
}

void putBits(BitWriter *writer, int count, uint32_t value) {
    uint64_t mask = (UINT64_C(1) << count) - 1;
    writer->pending = writer->pending << count | (value & mask);
    writer->pendingCount += count;
    while (writer->pendingCount >= 8) {
        writer->pendingCount -= 8;
        appendByte(writer, (uint8_t)(writer->pending >> writer->pendingCount));
    }
}

void putFlag(BitWriter *writer, bool flag) {
    putBits(writer, 1, flag);
}

void putBytes(BitWriter *writer, const uint8_t *bytes, size_t count) {
    for (size_t index = 0; index < count; index++) {
        putBits(writer, 8, bytes[index]);
    }
}

void putUnsigned(BitWriter *writer, uint32_t value) {
    uint64_t code = (uint64_t)value + 1;
    int leadingZeros = 0;
    while (code >> (leadingZeros + 1) != 0) {
        leadingZeros++;
    }
    putBits(writer, leadingZeros, 0);
    putFlag(writer, true);
    putBits(writer, leadingZeros, (uint32_t)code);
}

void putSigned(BitWriter *writer, int32_t value) {
    putUnsigned(writer, value > 0 ? 2 * value - 1 : -2 * value);
}

void padToByte(BitWriter *writer, bool bit) {
    while (writer->pendingCount != 0) {
        putFlag(writer, bit);
    }
}

void putTrailingBits(BitWriter *writer) {
    putFlag(writer, true);
    padToByte(writer, false);
}

void moveUnitToStream(BitWriter *stream, BitWriter *unit) {
    putBits(stream, 32, 0x00000001);
    int zeroRun = 0;
    for (size_t index = 0; index < unit->byteCount; index++) {
        uint8_t byte = unit->bytes[index];
        if (zeroRun == 2 && byte <= escapeByte) {
            appendByte(stream, escapeByte);
            zeroRun = 0;
        }
        appendByte(stream, byte);
        zeroRun = byte == 0 ? zeroRun + 1 : 0;
    }
    clearBitWriter(unit);
}

void putUnpackedUnit(BitWriter *unit, const uint8_t *packed, size_t bitCount, bool isEscaped) {
    // A start code is two or three zero bytes and then a one.
    size_t startCodeEnd = 0;
    while (8 * startCodeEnd < bitCount && packed[startCodeEnd] == 0) {
        startCodeEnd++;
    }
    int zeroRun = 0;
    for (size_t index = startCodeEnd + 1; 8 * index < bitCount; index++) {
        uint8_t byte = packed[index];
        bool isEscape = isEscaped && zeroRun == 2 && byte == escapeByte;
        zeroRun = byte == 0 ? zeroRun + 1 : 0;
        if (!isEscape) {
            size_t remaining = bitCount - 8 * index;
            int count = remaining < 8 ? (int)remaining : 8;
            putBits(unit, count, byte >> (8 - count));
        }
    }
}

size_t lastUnitOffset(const uint8_t *stream, size_t size) {
    size_t offset = 0;
    size_t zeroRun = 0;
    for (size_t index = 0; index < size; index++) {
        if (zeroRun >= 2 && stream[index] == 1) {
            offset = index - zeroRun;
        }
        zeroRun = stream[index] == 0 ? zeroRun + 1 : 0;
    }
    return offset;
}
