// Vectors of LANES values, and ways to move their lanes about.
#pragma once

namespace {

template <class Lane, int Count> using Vector = Lane __attribute__((ext_vector_type(Count)));
using Floats = Vector<float, LANES>;
using Ints = Vector<int32_t, LANES>;
using Words = Vector<uint32_t, LANES>;
using Quad = Vector<float, 4>;

template <class Value> constexpr int lengthOf = __builtin_vectorelements(Value);

// SSE2 can neither round nor convert halves.
#if defined(__x86_64__) && LANES == 4
constexpr bool isSSE2 = true;
#else
constexpr bool isSSE2 = false;
#endif

template <class Value = Floats> INLINE Value load(const void *address) {
    Value value;
    memcpy(&value, address, sizeof value);
    return value;
}

template <class Value> INLINE void store(void *address, Value value) {
    memcpy(address, &value, sizeof value);
}

template <class Lane, class Value> INLINE auto convert(Value value) {
    return __builtin_convertvector(value, Vector<Lane, lengthOf<Value>>);
}

template <class Value> INLINE Value minimum(Value first, Value second) {
    return first < second ? first : second;
}

template <class Value> INLINE Value maximum(Value first, Value second) {
    return first > second ? first : second;
}

/// NaN becomes `low`.
template <class Value, class Bound> INLINE Value clamp(Value value, Bound low, Bound high) {
    return minimum<Value>(maximum<Value>(value, Value(low)), Value(high));
}

template <class Value> INLINE Value select(Ints mask, Value chosen, Value other) {
    return mask < 0 ? chosen : other;
}

/// As on GPUs, an operand that is NaN is ignored. Minus zero is less than zero.
INLINE Floats leastNumber(Floats first, Floats second) {
    const Floats both = Floats(Words(first) | Words(second));
    return first == second ? both : second == second ? minimum(first, second) : first;
}

INLINE Floats greatestNumber(Floats first, Floats second) {
    const Floats both = Floats(Words(first) & Words(second));
    return first == second ? both : second == second ? maximum(first, second) : first;
}

/// Rounded once, where the processor can.
INLINE Floats fused(Floats first, Floats second, Floats addend) {
    return first * second + addend;
}

INLINE Floats squareRoot(Floats x) {
    return __builtin_elementwise_sqrt(x);
}

/// The nearest whole number, with halves going to the even one.
INLINE Floats nearest(Floats x) {
    if constexpr (isSSE2) {
        // From 2^23 up, floats have no fraction.
        const Floats big = Floats(Words(Floats(0x1p23f)) | (Words(x) & 0x80000000));
        return __builtin_elementwise_abs(x) < 0x1p23f ? (x + big) - big : x;
    } else {
        return __builtin_elementwise_roundeven(x);
    }
}

INLINE Floats roundDown(Floats x) {
    if constexpr (isSSE2) {
        const Floats whole = nearest(x);
        return whole > x ? whole - 1.0f : whole;
    } else {
        return __builtin_elementwise_floor(x);
    }
}

/// A vector of `Count` lanes, of which lane `i` is lane `Pick(i)` of the two in a row.
template <int Count, auto Pick, class Value> INLINE auto shuffle(Value first, Value second) {
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) __attribute__((always_inline)) {
        using Result = Vector<__remove_cvref(decltype(first[0])), Count>;
        return Result(__builtin_shufflevector(first, second, Pick(Lane)...));
    }(std::make_integer_sequence<int, Count>());
}

template <class Value> INLINE auto join(Value first, Value second) {
    return shuffle<2 * lengthOf<Value>, [](int lane) { return lane; }>(first, second);
}

/// The lanes of two vectors by turns: from their first halves, or with `Half` 1 their second.
template <int Half, class Value> INLINE Value zip(Value first, Value second) {
    constexpr int count = lengthOf<Value>;
    constexpr auto pick = [](int lane) { return lane % 2 * count + Half * count / 2 + lane / 2; };
    return shuffle<count, pick>(first, second);
}

template <int Start, class Value> INLINE auto everyFourthLane(Value value) {
    return shuffle<lengthOf<Value> / 4, [](int lane) { return 4 * lane + Start; }>(value, value);
}

/// The quads of the pixels `start`, `start + 4` and so on, in one vector.
template <int Count = LANES, class Source> INLINE auto everyFourth(int start, Source quadOf) {
    if constexpr (Count == 4) {
        return quadOf(start);
    } else {
        return join(everyFourth<Count / 2>(start, quadOf),
                    everyFourth<Count / 2>(start + Count / 2, quadOf));
    }
}

/// Every other lane of two vectors from lane `Start`, within each run of four, which is cheap.
template <int Start> INLINE Floats unzipQuads(Floats first, Floats second) {
    constexpr auto pick = [](int lane) {
        return lane % 4 / 2 * LANES + lane / 4 * 4 + lane % 2 * 2 + Start;
    };
    return shuffle<LANES, pick>(first, second);
}

/// The lanes in their own order, where each run of four has `Run` lanes from each of several
/// vectors, as `unzipQuads` and `addQuads` leave them.
template <int Run> INLINE Floats inOrder(Floats runs) {
    constexpr int each = LANES / 4 * Run;
    constexpr auto pick = [](int lane) {
        return lane % each / Run * 4 + lane / each * Run + lane % Run;
    };
    return shuffle<LANES, pick>(runs, runs);
}

/// Within each run of four lanes, the two vectors' halves added together and then put side by side,
/// `Run` lanes at a time.
template <int Run> INLINE Floats foldQuads(Floats first, Floats second) {
    constexpr auto low = [](int lane) {
        return lane / Run % 2 * LANES + lane / 4 * 4 + (Run == 1 ? lane % 4 / 2 : lane % 2);
    };
    constexpr auto high = [](int lane) { return decltype(low)()(lane) + 2; };
    return shuffle<LANES, low>(first, second) + shuffle<LANES, high>(first, second);
}

/// The sum of each pixel's quad, from four results of `everyFourth`. Adding neighbouring lanes
/// would be plainer, but becomes an instruction that is slow on AMD's processors.
INLINE Floats addQuads(const Floats quads[4]) {
    return foldQuads<2>(foldQuads<1>(quads[0], quads[1]), foldQuads<1>(quads[2], quads[3]));
}

/// Stores the quads of a vector's pixels as one component in each of four places.
template <class Source> INLINE void storeApart(float *const places[4], int x, Source quadOf) {
    const Floats a = everyFourth(0, quadOf), b = everyFourth(1, quadOf);
    const Floats c = everyFourth(2, quadOf), d = everyFourth(3, quadOf);
    const Floats even[] = {unzipQuads<0>(a, b), unzipQuads<0>(c, d)};
    const Floats odd[] = {unzipQuads<1>(a, b), unzipQuads<1>(c, d)};
    store(places[0] + x, unzipQuads<0>(even[0], even[1]));
    store(places[1] + x, unzipQuads<0>(odd[0], odd[1]));
    store(places[2] + x, unzipQuads<1>(even[0], even[1]));
    store(places[3] + x, unzipQuads<1>(odd[0], odd[1]));
}

/// A half has 5 bits of exponent where a float has 8, and 10 of fraction where a float has 23.
constexpr uint32_t exponentGap = (127 - 15) << 23;
constexpr float largestHalf = 65504;

template <int Count> INLINE Vector<float, Count> loadHalves(const void *address) {
    using Result = Vector<float, Count>;
    if constexpr (isSSE2) {
        const auto bits = convert<uint32_t>(load<Vector<uint16_t, Count>>(address));
        const auto size = bits & 0x7FFF;
        const Result tiny = convert<float>(convert<int32_t>(size)) * 0x1p-24f;
        const Result value = size < 0x400 ? tiny : Result((size << 13) + exponentGap);
        return Result(decltype(bits)(value) | (bits & 0x8000) << 16);
    } else {
        return convert<float>(load<Vector<_Float16, Count>>(address));
    }
}

/// Halves that are always finite, so that a weight of zero really leaves a pixel out.
INLINE Vector<uint16_t, LANES> toHalves(Floats value) {
    value = clamp(value == value ? value : Floats(0), -largestHalf, largestHalf);
    if constexpr (isSSE2) {
        const Words size = Words(value) & 0x7FFFFFFF;
        // Adding a half leaves a small number's multiples of 2^-24 in the lowest bits.
        const Words tiny = Words(Floats(size) + 0.5f) - Words(Floats(0.5f));
        const Words bits = Floats(size) < 0x1p-14f ? tiny : (size - exponentGap + 0x1000) >> 13;
        return convert<uint16_t>(bits | (Words(value) >> 16 & 0x8000));
    } else {
        return Vector<uint16_t, LANES>(convert<_Float16>(value));
    }
}

template <class Element> INLINE Element *rowOf(const HalationPlane &plane, int row) {
    return reinterpret_cast<Element *>(static_cast<char *>(plane.base) + row * plane.stride);
}

/// Asks for some bytes ahead of their use. A strip's bursts are too short for the processor to
/// foresee them, and an address outside the picture does no harm here.
template <bool IsForWriting = false>
INLINE void prefetch(const void *start, ptrdiff_t offset, int count) {
    for (int byte = 0; byte < count; byte += 64) {
        __builtin_prefetch(reinterpret_cast<const char *>(uintptr_t(start) + offset + byte),
                           IsForWriting, 2);
    }
}

} // namespace
