// Turns a trace into AVX-512 or AVX2, and keeps its values in registers for as long as they fit.
#pragma once
#include "traced.hpp"

#include <algorithm>
#include <asmjit/x86.h>

namespace {

namespace x86 = asmjit::x86;
using Id = x86::Inst::Id;

// Calls leave these registers as they are.
constexpr x86::Gp scratchBase = x86::rbx, stripBase = x86::rbp, spillBase = x86::r12;

class Emitter {
  public:
    /// Where the code's literals will lie.
    const asmjit::Label literals;
    /// The most vectors that have lain in the spill area at once.
    int spillCount = 0;

    Emitter(x86::Assembler &assembler, int lanes, int32_t flags)
        : literals(assembler.newLabel()), assembler(assembler), isWide(lanes == 16), flags(flags),
          holders(isWide ? 32 : 15) {
    }

    x86::Mem flag(int index) const {
        return x86::byte_ptr(scratchBase, 4 * flags + index);
    }

    /// Nothing is in a register before a trace, and nothing is needed from one after it.
    void emit(const std::vector<Instruction> &instructions) {
        values.assign(instructions.size(), Value());
        for (int index = int(instructions.size()) - 1; index >= 0; --index) {
            const Instruction &instruction = instructions[index];
            const bool isNeeded = hasEffect(instruction) || !values[index].uses.empty();
            for (int operand : instruction.operands) {
                if (isNeeded && operand >= 0) {
                    values[operand].uses.push_back(index);
                }
            }
        }
        for (int index = 0; index < int(instructions.size()); ++index) {
            if (instructions[index].primitive == Primitive::fetch) {
                values[index].home = instructions[index].address;
            } else if (hasEffect(instructions[index]) || !values[index].uses.empty()) {
                emit(instructions[index], index);
            }
        }
    }

  private:
    struct Value {
        /// The instructions that have yet to read it, the next one last.
        std::vector<int> uses;
        int holder = -1;
        /// Where in memory it also lies.
        Address home;
    };

    x86::Assembler &assembler;
    const bool isWide;
    const int32_t flags;
    std::vector<Value> values;
    /// The value in each register, if any. AVX2 keeps its last register for gathers.
    std::vector<Value *> holders;
    std::vector<int32_t> freeSpills;

    static bool hasEffect(const Instruction &instruction) {
        return instruction.primitive == Primitive::store ||
               instruction.primitive == Primitive::test;
    }

    x86::Vec vector(int number) const {
        return isWide ? x86::Vec(x86::zmm(number)) : x86::Vec(x86::ymm(number));
    }

    x86::Mem memory(Address address) const {
        if (address.base == Address::literals) {
            return x86::ptr(literals, address.bytes);
        }
        const x86::Gp bases[] = {scratchBase, scratchBase, stripBase, spillBase};
        return x86::ptr(bases[address.base], address.bytes);
    }

    /// A free register, or else that of the value which is needed last. What the instruction at
    /// hand reads is needed first, and so stays.
    int takeRegister() {
        const auto nextUse = [](const Value *value) {
            return value ? value->uses.back() : INT32_MAX;
        };
        const auto chosen = std::ranges::max_element(holders, {}, nextUse);
        if (Value *value = std::exchange(*chosen, nullptr)) {
            if (value->home.base == Address::none) {
                if (freeSpills.empty()) {
                    freeSpills.push_back(64 * spillCount++);
                }
                value->home = {Address::spill, false, freeSpills.back()};
                freeSpills.pop_back();
                assembler.vmovups(memory(value->home), vector(value->holder));
            }
            value->holder = -1;
        }
        return int(chosen - holders.begin());
    }

    x86::Vec loaded(int index) {
        Value &value = values[index];
        if (value.holder < 0) {
            value.holder = takeRegister();
            holders[value.holder] = &value;
            assembler.emit(value.home.isScalar ? Id::kIdVbroadcastss : Id::kIdVmovups,
                           vector(value.holder), memory(value.home));
        }
        return vector(value.holder);
    }

    void release(int index) {
        Value &value = values[index];
        value.uses.pop_back();
        if (value.uses.empty()) {
            holders[value.holder] = nullptr;
            if (value.home.base == Address::spill) {
                freeSpills.push_back(value.home.bytes);
            }
        }
    }

    void emit(const Instruction &instruction, int index) {
        x86::Vec operands[3];
        for (int position = 0; position < 3 && instruction.operands[position] >= 0; ++position) {
            operands[position] = loaded(instruction.operands[position]);
        }
        if (instruction.primitive == Primitive::store) {
            assembler.vmovups(memory(instruction.address), operands[0]);
            Address &home = values[instruction.operands[0]].home;
            home = home.base == Address::none ? instruction.address : home;
        } else if (instruction.primitive == Primitive::test) {
            test(instruction, operands[0]);
        } else {
            const int target = targetFor(instruction);
            calculate(instruction, vector(target), operands[0], operands[1], operands[2]);
            values[index].holder = target;
        }
        for (int operand : instruction.operands) {
            if (operand >= 0) {
                release(operand);
            }
        }
        if (!hasEffect(instruction)) {
            holders[values[index].holder] = &values[index];
        }
    }

    /// Some instructions overwrite an operand, which spares a move if nothing else needs that.
    int targetFor(const Instruction &instruction) {
        const Primitive primitive = instruction.primitive;
        const bool isFused = primitive == Primitive::fused || primitive == Primitive::negatedFused;
        for (int position : {2, 0}) {
            const bool mayOverwrite = isFused || (primitive == Primitive::select && position == 2);
            if (mayOverwrite && values[instruction.operands[position]].uses.size() == 1) {
                return values[instruction.operands[position]].holder;
            }
        }
        return takeRegister();
    }

    void test(const Instruction &instruction, x86::Vec mask) {
        if (isWide) {
            assembler.vptestmd(x86::k1, mask, mask);
            assembler.kortestw(x86::k1, x86::k1);
        } else {
            assembler.vtestps(mask, mask);
        }
        assembler.setnz(x86::al);
        assembler.and_(x86::al, flag(instruction.address.bytes));
        if (instruction.detail > 0) {
            assembler.mov(flag(instruction.detail), x86::al);
        }
    }

    /// AVX-512 compares into a mask register, from which the lanes are then filled.
    template <class... Detail>
    void compare(Id id, x86::Vec result, x86::Vec a, x86::Vec b, Detail... detail) {
        if (!isWide) {
            assembler.emit(id, result, a, b, detail...);
            return;
        }
        assembler.emit(id, x86::k1, a, b, detail...);
        assembler.vpmovm2d(result, x86::k1);
    }

    void copy(x86::Vec from, x86::Vec to) {
        if (from != to) {
            assembler.vmovaps(to, from);
        }
    }

    void calculate(const Instruction &instruction, x86::Vec result, x86::Vec a, x86::Vec b,
                   x86::Vec c) {
        const asmjit::Imm detail(instruction.detail);
        const bool isNegated = instruction.primitive == Primitive::negatedFused;
        switch (instruction.primitive) {
        case Primitive::move:
            return copy(a, result);
        case Primitive::fused:
        case Primitive::negatedFused:
            if (result == a) {
                assembler.emit(isNegated ? Id::kIdVfnmadd213ps : Id::kIdVfmadd213ps, a, b, c);
            } else {
                copy(c, result);
                assembler.emit(isNegated ? Id::kIdVfnmadd231ps : Id::kIdVfmadd231ps, result, a, b);
            }
            return;
        case Primitive::range:
            assembler.vrangeps(result, a, b, detail);
            return;
        case Primitive::round:
            assembler.emit(isWide ? Id::kIdVrndscaleps : Id::kIdVroundps, result, a, detail);
            return;
        case Primitive::compare:
            return compare(Id::kIdVcmpps, result, a, b, detail);
        case Primitive::integerGreater:
            return compare(Id::kIdVpcmpgtd, result, a, b);
        case Primitive::integerEqual:
            return compare(Id::kIdVpcmpeqd, result, a, b);
        case Primitive::select:
            if (isWide) {
                // The truth table of "the second ? the third : the first".
                copy(c, result);
                assembler.vpternlogd(result, a, b, 0xB8);
            } else {
                assembler.vblendvps(result, c, b, a);
            }
            return;
        case Primitive::permute:
        case Primitive::gather:
            return lookUp(instruction, result, a);
        case Primitive::squareRoot:
        case Primitive::toInteger:
        case Primitive::toFloat:
            assembler.emit(plainInstruction(instruction.primitive), result, a);
            return;
        default:
            assembler.emit(plainInstruction(instruction.primitive), result, a, b);
        }
    }

    void lookUp(const Instruction &instruction, x86::Vec result, x86::Vec index) {
        const x86::Mem table = memory(instruction.address);
        const x86::Mem entries = x86::ptr(scratchBase, index, 2, instruction.address.bytes);
        if (instruction.primitive == Primitive::permute && isWide) {
            assembler.vmovups(result, table);
            assembler.vpermt2ps(result, index, table.cloneAdjusted(64));
        } else if (instruction.primitive == Primitive::permute) {
            assembler.vpermps(result, index, table);
        } else if (isWide) {
            assembler.kxnorw(x86::k1, x86::k0, x86::k0);
            assembler.vxorps(result, result, result);
            assembler.k(x86::k1).vgatherdps(result, entries);
        } else {
            assembler.vpcmpeqd(x86::ymm15, x86::ymm15, x86::ymm15);
            assembler.vxorps(result, result, result);
            assembler.vgatherdps(result, entries, x86::ymm15);
        }
    }

    static Id plainInstruction(Primitive primitive) {
        static const std::unordered_map<Primitive, Id> ids = {
            {Primitive::add, Id::kIdVaddps},
            {Primitive::subtract, Id::kIdVsubps},
            {Primitive::multiply, Id::kIdVmulps},
            {Primitive::divide, Id::kIdVdivps},
            {Primitive::minimum, Id::kIdVminps},
            {Primitive::maximum, Id::kIdVmaxps},
            {Primitive::squareRoot, Id::kIdVsqrtps},
            {Primitive::toInteger, Id::kIdVcvttps2dq},
            {Primitive::toFloat, Id::kIdVcvtdq2ps},
            {Primitive::integerAdd, Id::kIdVpaddd},
            {Primitive::integerSubtract, Id::kIdVpsubd},
            {Primitive::integerMultiply, Id::kIdVpmulld},
            {Primitive::integerMinimum, Id::kIdVpminsd},
            {Primitive::integerMaximum, Id::kIdVpmaxsd},
            {Primitive::shiftLeft, Id::kIdVpsllvd},
            {Primitive::shiftRight, Id::kIdVpsrlvd},
            {Primitive::shiftRightSigned, Id::kIdVpsravd},
            {Primitive::bitAnd, Id::kIdVandps},
            {Primitive::bitOr, Id::kIdVorps},
            {Primitive::bitXor, Id::kIdVxorps},
        };
        return ids.at(primitive);
    }
};

} // namespace
