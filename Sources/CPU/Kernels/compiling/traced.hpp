// Vectors that work nothing out, and only note what is done with them. Running maths.hpp on these
// gives the instructions of each operation.
#pragma once
#include "../common.hpp"

#include <bit>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace {

/// What the processor does in one instruction, or two.
enum class Primitive : uint8_t {
    /// A value that lies in memory until it is needed.
    fetch,
    store,
    move,
    add,
    subtract,
    multiply,
    divide,
    fused,
    negatedFused,
    minimum,
    maximum,
    /// Only AVX-512 has this minimum or maximum of numbers. `detail` says which.
    range,
    round,
    squareRoot,
    compare,
    toInteger,
    toFloat,
    integerAdd,
    integerSubtract,
    integerMultiply,
    integerMinimum,
    integerMaximum,
    integerGreater,
    integerEqual,
    shiftLeft,
    shiftRight,
    shiftRightSigned,
    bitAnd,
    bitOr,
    bitXor,
    select,
    /// Picks from the table at `address` by the index's low bits alone, or by all of it.
    permute,
    gather,
    /// Sets the flag `detail` if any lane is set, and the flag at `address` is too.
    test,
};

struct Address {
    enum Base : uint8_t { none, scratch, inStrip, spill, literals } base = none;
    /// Whether it holds one number for all lanes.
    bool isScalar = false;
    int32_t bytes = 0;
};

struct Instruction {
    Primitive primitive;
    /// The instructions whose results it takes.
    int operands[3] = {-1, -1, -1};
    int32_t detail = 0;
    Address address = {};
};

/// The instructions of a run of steps that has no branch.
struct Trace {
    int lanes;
    std::vector<Instruction> instructions = {};
    /// The numbers that the whole code needs.
    std::vector<uint32_t> literals = {};
    std::unordered_map<uint32_t, int32_t> literalPlaces = {};
    std::unordered_map<uint32_t, int> fetchedLiterals = {};

    /// The one that vectors are noted in.
    static thread_local Trace *current;

    int add(Instruction instruction) {
        instructions.push_back(instruction);
        return int(instructions.size()) - 1;
    }

    int literal(uint32_t bits) {
        const auto [place, isNew] = literalPlaces.try_emplace(bits, 4 * literals.size());
        if (isNew) {
            literals.push_back(bits);
        }
        if (!fetchedLiterals.contains(bits)) {
            const Address address = {Address::literals, true, place->second};
            fetchedLiterals[bits] = add({.primitive = Primitive::fetch, .address = address});
        }
        return fetchedLiterals[bits];
    }
};

thread_local Trace *Trace::current;

template <class Lane> struct Traced {
    static constexpr bool isFloat = std::is_same_v<Lane, float>;
    int index = -1;
    /// Whether it stands for the opposite of that result, which only `fused` can take.
    bool isNegated = false;

    Traced() = default;
    Traced(Lane value) : index(Trace::current->literal(std::bit_cast<uint32_t>(value))) {
    }
    /// The same bits.
    template <class Other> explicit Traced(Traced<Other> other) : index(other.index) {
    }

    static Traced of(Instruction instruction) {
        Traced result;
        result.index = Trace::current->add(instruction);
        return result;
    }

    static Traced of(Primitive primitive, Traced first, Traced second, int detail = 0) {
        return of({primitive, {first.index, second.index, -1}, detail});
    }

    friend Traced operator+(Traced a, Traced b) {
        return of(isFloat ? Primitive::add : Primitive::integerAdd, a, b);
    }
    friend Traced operator-(Traced a, Traced b) {
        return of(isFloat ? Primitive::subtract : Primitive::integerSubtract, a, b);
    }
    friend Traced operator*(Traced a, Traced b) {
        return of(isFloat ? Primitive::multiply : Primitive::integerMultiply, a, b);
    }
    friend Traced operator/(Traced a, Traced b) {
        return of(Primitive::divide, a, b);
    }
    friend Traced operator&(Traced a, Traced b) {
        return of(Primitive::bitAnd, a, b);
    }
    friend Traced operator|(Traced a, Traced b) {
        return of(Primitive::bitOr, a, b);
    }
    friend Traced operator^(Traced a, Traced b) {
        return of(Primitive::bitXor, a, b);
    }
    friend Traced operator<<(Traced a, Traced b) {
        return of(Primitive::shiftLeft, a, b);
    }
    friend Traced operator>>(Traced a, Traced b) {
        return of(std::is_signed_v<Lane> ? Primitive::shiftRightSigned : Primitive::shiftRight, a,
                  b);
    }
    friend Traced operator-(Traced a) {
        a.isNegated = !a.isNegated;
        return a;
    }
};

using Floats = Traced<float>;
using Ints = Traced<int32_t>;
using Words = Traced<uint32_t>;

// The details are the immediates of VCMPPS, VROUNDPS and VRANGEPS.

Ints operator==(Floats a, Floats b) {
    return Ints(Floats::of(Primitive::compare, a, b, 0));
}

Ints operator<(Floats a, Floats b) {
    return Ints(Floats::of(Primitive::compare, a, b, 1));
}

Ints operator<=(Floats a, Floats b) {
    return Ints(Floats::of(Primitive::compare, a, b, 2));
}

Ints operator==(Ints a, Ints b) {
    return Ints::of(Primitive::integerEqual, a, b);
}

Ints operator<(Ints a, Ints b) {
    return Ints::of(Primitive::integerGreater, b, a);
}

Floats nearest(Floats x) {
    return Floats::of(Primitive::round, x, {}, 8);
}

Floats roundDown(Floats x) {
    return Floats::of(Primitive::round, x, {}, 9);
}

Floats squareRoot(Floats x) {
    return Floats::of(Primitive::squareRoot, x, {});
}

template <class Value> Value minimum(Value a, Value b) {
    return Value::of(Value::isFloat ? Primitive::minimum : Primitive::integerMinimum, a, b);
}

template <class Value> Value maximum(Value a, Value b) {
    return Value::of(Value::isFloat ? Primitive::maximum : Primitive::integerMaximum, a, b);
}

template <class Value, class Bound> Value clamp(Value value, Bound low, Bound high) {
    return minimum(maximum(value, Value(low)), Value(high));
}

template <class Value> Value select(Ints mask, Value chosen, Value other) {
    return Value::of({Primitive::select, {mask.index, chosen.index, other.index}});
}

Floats leastNumber(Floats a, Floats b) {
    if (Trace::current->lanes == 16) {
        return Floats::of(Primitive::range, a, b, 4);
    }
    return select(a == b, a | b, select(b == b, minimum(a, b), a));
}

Floats greatestNumber(Floats a, Floats b) {
    if (Trace::current->lanes == 16) {
        return Floats::of(Primitive::range, a, b, 5);
    }
    return select(a == b, a & b, select(b == b, maximum(a, b), a));
}

Floats fused(Floats first, Floats second, Floats addend) {
    const Primitive primitive = first.isNegated ? Primitive::negatedFused : Primitive::fused;
    return Floats::of({primitive, {first.index, second.index, addend.index}});
}

template <class Lane, class Value> Traced<Lane> convert(Value value) {
    return Traced<Lane>::of(
        {Value::isFloat ? Primitive::toInteger : Primitive::toFloat, {value.index, -1, -1}});
}

} // namespace
