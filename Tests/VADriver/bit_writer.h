// The bit strings and NAL units that H.264 and HEVC share. Clauses are those of H.264.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/// A string of bits that grows, most significant bit first. All zeros is an empty one.
typedef struct {
    uint8_t *bytes;
    size_t byteCount;
    size_t capacity;
    /// The low `pendingCount` bits do not fill a byte yet.
    uint64_t pending;
    int pendingCount;
} BitWriter;

/// Frees the memory and leaves the writer empty.
void clearBitWriter(BitWriter *writer);

/// u(n): the low `count` bits of `value`, at most 32.
void putBits(BitWriter *writer, int count, uint32_t value);
void putFlag(BitWriter *writer, bool flag);
void putBytes(BitWriter *writer, const uint8_t *bytes, size_t count);

/// ue(v) and se(v), the Exp-Golomb codes of 9.1.
void putUnsigned(BitWriter *writer, uint32_t value);
void putSigned(BitWriter *writer, int32_t value);

/// Repeats `bit` up to the next byte boundary.
void padToByte(BitWriter *writer, bool bit);

/// rbsp_trailing_bits, 7.3.2.11.
void putTrailingBits(BitWriter *writer);

/// Appends `unit`, a NAL unit's header and payload in whole bytes, to a byte stream with a start
/// code (Annex B) and emulation prevention (7.4.1). Clears `unit`.
void moveUnitToStream(BitWriter *stream, BitWriter *unit);

/// The reverse, for a unit that may stop in mid-byte: appends the first `bitCount` bits of
/// `packed` to `unit`, less the start code and, if `isEscaped`, the emulation prevention.
void putUnpackedUnit(BitWriter *unit, const uint8_t *packed, size_t bitCount, bool isEscaped);

/// Where the last NAL unit of a byte stream begins, counting the zeros of its start code.
size_t lastUnitOffset(const uint8_t *stream, size_t size);

#pragma GCC visibility pop
