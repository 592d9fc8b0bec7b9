// Compiles the steps that run by blocks into machine code, for x86-64 with AVX2 or AVX-512.
//
// Between two branches or calls, values pass from step to step in the processor's registers. Only
// those that are needed afterwards go back to the scratch memory.
#include "../common.hpp"

#ifdef __x86_64__
#include "emitting.hpp"
// It needs the traced vectors first.
#include "../maths.hpp"

#include <array>
#include <map>
#include <span>

namespace {

/// Two vectors at a time keep the processor busy through a long chain of dependent maths.
constexpr int vectorCount = 2;

/// Skipping fewer steps than this saves less than a branch costs.
constexpr int worthSkipping = 12;

/// A loop looks at the clock after this many rounds.
constexpr int roundsBetweenChecks = 1024;

constexpr x86::Gp blockPointer = x86::r13, fallbackPointer = x86::r14, roundCounter = x86::r15;

template <int... Operation> auto operationTable(std::integer_sequence<int, Operation...>) {
    return std::array{apply<Operation>...};
}

class Compiler {
  public:
    Compiler(x86::Assembler &assembler, std::span<const HalationStep> steps, const float *constants,
             int32_t flags, int lanes)
        : assembler(assembler), steps(steps), constants(constants),
          emitter(assembler, lanes, flags), trace{lanes}, timeUp(assembler.newLabel()) {
        Trace::current = &trace;
    }

    /// Emits the function that `HalationCode` describes, and returns the vectors that it spills.
    int compile(int first, int end) {
        const x86::Gp kept[] = {scratchBase,  stripBase,       spillBase,
                                blockPointer, fallbackPointer, roundCounter};
        const x86::Gp arguments[] = {x86::rdi, x86::rsi, x86::rdx, x86::rcx, x86::r8};
        for (const x86::Gp &saved : kept) {
            assembler.push(saved);
        }
        // Calls need a stack that is aligned to 16 bytes.
        assembler.push(x86::rax);
        for (int index = 0; index < 5; ++index) {
            assembler.mov(kept[index], arguments[index]);
        }
        assembler.mov(roundCounter, roundsBetweenChecks);
        compileSteps(first, end);
        assembler.mov(x86::eax, 1);
        assembler.bind(timeUp);
        assembler.pop(x86::rcx);
        for (int index = 5; index >= 0; --index) {
            assembler.pop(kept[index]);
        }
        assembler.ret();
        assembler.align(asmjit::AlignMode::kData, 4);
        assembler.bind(emitter.literals);
        assembler.embed(trace.literals.data(), 4 * trace.literals.size());
        return emitter.spillCount;
    }

  private:
    /// One vector of a register. If the trace has changed it, `store` is room to write it back.
    struct Held {
        Floats value;
        int store = -1;
    };

    x86::Assembler &assembler;
    const std::span<const HalationStep> steps;
    const float *const constants;
    Emitter emitter;
    Trace trace;
    const asmjit::Label timeUp;
    std::map<int, asmjit::Label> loopStarts;
    /// By their places in the scratch memory.
    std::map<int32_t, Held> held;

    static bool needsFallback(const HalationStep &step) {
        return step.operation == HalationOperationUnsignedDivide ||
               (step.operation >= HalationOperationColumn &&
                step.operation <= HalationOperationTexelRow);
    }

    void compileSteps(int first, int end) {
        for (const HalationStep &step : steps.subspan(first, end - first)) {
            if (step.operation == HalationOperationRepeat) {
                loopStarts.try_emplace(step.argument, assembler.newLabel());
            }
        }
        for (int index = first; index < end;) {
            if (loopStarts.contains(index)) {
                flush();
                assembler.bind(loopStarts[index]);
            }
            int next = index + 1;
            while (next < end && steps[next].flag == steps[index].flag &&
                   !loopStarts.contains(next)) {
                ++next;
            }
            compileRun(index, next);
            index = next;
        }
        flush();
    }

    /// Steps that share a flag. Running them for nothing does no harm.
    void compileRun(int first, int end) {
        const auto run = steps.subspan(first, end - first);
        const bool isGuarded = run[0].flag != 0 && (run.size() >= worthSkipping ||
                                                    std::ranges::any_of(run, needsFallback));
        const asmjit::Label after = isGuarded ? assembler.newLabel() : asmjit::Label();
        if (isGuarded) {
            flush();
            assembler.cmp(emitter.flag(run[0].flag), 0);
            assembler.je(after);
        }
        for (int index = first; index < end; ++index) {
            compileStep(index);
        }
        if (isGuarded) {
            flush();
            assembler.bind(after);
        }
    }

    void compileStep(int index) {
        const HalationStep &step = steps[index];
        if (needsFallback(step)) {
            flush();
            callFallback(index);
        } else if (step.operation == HalationOperationTest) {
            test(step, step.argument, step.results[0]);
        } else if (step.operation == HalationOperationRepeat) {
            // The test's outcome outlasts the trace, of which it is the last instruction.
            test(step, 0, 0);
            flush();
            repeat(index);
        } else {
            calculate(step);
        }
    }

    void callFallback(int index) {
        assembler.mov(x86::rdi, blockPointer);
        assembler.mov(x86::esi, index);
        assembler.call(fallbackPointer);
    }

    void repeat(int index) {
        const asmjit::Label start = loopStarts[steps[index].argument], done = assembler.newLabel();
        assembler.jz(done);
        assembler.dec(roundCounter);
        assembler.jnz(start);
        assembler.mov(roundCounter, roundsBetweenChecks);
        callFallback(index);
        assembler.test(x86::al, x86::al);
        assembler.jz(timeUp);
        assembler.jmp(start);
        assembler.bind(done);
    }

    /// Writes back what has changed, and emits the trace.
    void flush() {
        for (const auto &[place, vector] : held) {
            if (vector.store >= 0) {
                trace.instructions[vector.store] = storing(vector.value, Address::scratch, place);
            }
        }
        emitter.emit(trace.instructions);
        trace.instructions.clear();
        trace.fetchedLiterals.clear();
        held.clear();
    }

    static Instruction storing(Floats value, Address::Base base, int32_t place) {
        return {Primitive::store, {value.index, -1, -1}, 0, {base, false, 4 * place}};
    }

    static Floats fetched(Address::Base base, int32_t place, bool isScalar = false) {
        return Floats::of({.primitive = Primitive::fetch, .address = {base, isScalar, 4 * place}});
    }

    Floats operand(const HalationStep &step, int position, int vector) {
        const bool isScalar = step.uniformOperands >> position & 1;
        const int32_t place = step.operands[position] + (isScalar ? 0 : vector * trace.lanes);
        if (!held.contains(place)) {
            held[place] = {fetched(Address::scratch, place, isScalar)};
        }
        return held[place].value;
    }

    void test(const HalationStep &step, int flag, int parent) {
        Ints found = Ints(operand(step, 0, 0));
        for (int vector = 1; vector < vectorCount; ++vector) {
            const Ints mask = Ints(operand(step, 0, vector));
            found = step.isInverted ? found & mask : found | mask;
        }
        found = step.isInverted ? found ^ -1 : found;
        trace.add({Primitive::test, {found.index, -1, -1}, flag, {.bytes = parent}});
    }

    void calculate(const HalationStep &step) {
        Floats results[vectorCount][4];
        for (int vector = 0; vector < vectorCount; ++vector) {
            calculate(step, vector, results[vector]);
        }
        for (int position = 0; position < step.operandCount; ++position) {
            for (int vector = 0; vector < vectorCount && step.lastUses >> position & 1; ++vector) {
                held.erase(step.operands[position] + vector * trace.lanes);
            }
        }
        for (int vector = 0; vector < vectorCount; ++vector) {
            for (int result = 0; result < step.resultCount; ++result) {
                const int32_t place = step.results[result] + vector * trace.lanes;
                if (step.operation == HalationOperationStore) {
                    trace.add(storing(results[vector][result], Address::inStrip, place));
                } else {
                    held[place] = {results[vector][result], trace.add({Primitive::fetch})};
                }
            }
        }
    }

    void calculate(const HalationStep &step, int vector, Floats *results) {
        if (step.operation == HalationOperationLoad) {
            results[0] =
                fetched(Address::inStrip, step.operands[0] + step.argument + vector * trace.lanes);
            return;
        }
        Floats inputs[4];
        for (int position = 0; position < step.operandCount; ++position) {
            inputs[position] = operand(step, position, vector);
        }
        switch (step.operation) {
        case HalationOperationAffine:
            for (Floats &input : std::span(
                     inputs, step.clamping == HalationClampingOperands ? step.operandCount : 0)) {
                input = saturated(input);
            }
            for (int result = 0; result < step.resultCount; ++result) {
                const float *weights = constants + step.argument + result * (step.operandCount + 1);
                results[result] = weightedSum(inputs, weights, step.operandCount, step.clamping);
            }
            break;
        case HalationOperationGather:
            results[0] = gather(step, Ints(inputs[0]));
            break;
        case HalationOperationCopy:
        case HalationOperationStore:
            // The operand's place may be written before the copy is read.
            results[0] = Floats::of(Primitive::move, inputs[0], {});
            break;
        default:
            static const auto operations =
                operationTable(std::make_integer_sequence<int, HalationOperationCopy>());
            results[0] = operations[step.operation](inputs[0], inputs[1], inputs[2]);
        }
    }

    static Floats lookUp(Primitive primitive, int32_t place, Ints index) {
        return Floats::of(
            {primitive, {index.index, -1, -1}, 0, {Address::scratch, false, 4 * place}});
    }

    /// Picking from a few registers' worth of a table is many times quicker than a gather. The
    /// lanes that count are in range already, and picking keeps the others inside the table.
    Floats gather(const HalationStep &step, Ints index) {
        const int part = trace.lanes == 16 ? 32 : 8;
        if (step.count > (trace.lanes == 16 ? 256 : 32)) {
            return lookUp(Primitive::gather, step.argument, clamp(index, 0, step.count - 1));
        }
        std::vector<Floats> parts;
        for (int start = 0; start < step.count; start += part) {
            parts.push_back(lookUp(Primitive::permute, step.argument + start, index));
        }
        // Each higher bit of the index decides between two neighbouring runs of parts.
        for (size_t run = 1; run < parts.size(); run *= 2) {
            const Ints isFirst = (index & Ints(int(run) * part)) == Ints(0);
            for (size_t first = 0; first + run < parts.size(); first += 2 * run) {
                parts[first] = select(isFirst, parts[first], parts[first + run]);
            }
        }
        return parts[0];
    }
};

/// Notes that asmjit has refused an instruction or run out of memory.
struct Failure : asmjit::ErrorHandler {
    bool hasHappened = false;

    void handleError(asmjit::Error, const char *, asmjit::BaseEmitter *) override {
        hasHappened = true;
    }
};

/// It outlives every renderer, since threads may still be drawing when the process ends.
asmjit::JitRuntime &runtime() {
    static auto *const shared = new asmjit::JitRuntime;
    return *shared;
}

} // namespace

bool halation_can_compile(int32_t lanes) {
    return lanes >= 8;
}

HalationCode *halation_compile(const HalationStep *steps, int32_t stepCount, const float *constants,
                               int32_t flags, int32_t lanes) {
    const std::span all(steps, stepCount);
    const auto blocks = std::ranges::find(all, HalationOperationBlocks, &HalationStep::operation);
    if (!halation_can_compile(lanes) || blocks == all.end()) {
        return nullptr;
    }
    Failure failure;
    asmjit::CodeHolder holder;
    holder.init(runtime().environment());
    holder.setErrorHandler(&failure);
    x86::Assembler assembler(&holder);
    const int first = int(blocks - all.begin()) + 1;
    const int spilled =
        Compiler(assembler, all, constants, flags, lanes).compile(first, first + blocks->count);
    HalationCode code = {nullptr, 16 * spilled};
    if (failure.hasHappened || runtime().add(&code.run, &holder) != asmjit::kErrorOk) {
        return nullptr;
    }
    return new HalationCode(code);
}

void halation_release_code(HalationCode *code) {
    runtime().release(code->run);
    delete code;
}

#else

bool halation_can_compile(int32_t) {
    return false;
}

HalationCode *halation_compile(const HalationStep *, int32_t, const float *, int32_t, int32_t) {
    return nullptr;
}

void halation_release_code(HalationCode *) {
}

#endif

int32_t halation_code_spill(const HalationCode *code) {
    return code->spillCount;
}
