// Runs a pass's steps over its pixels. Each instruction set compiles this with its own LANES.
#pragma once
#include "arithmetic.hpp"
#include "lookup.hpp"
#include "resampling.hpp"
#include "transposing.hpp"
#include "writing.hpp"

namespace {

void writeColumns(const HalationStep &step, const Strip &strip) {
    Floats centres;
    for (int lane = 0; lane < LANES; ++lane) {
        centres[lane] = lane + 0.5f;
    }
    const float weight = strip.at(step.argument)[0], offset = strip.at(step.argument)[1];
    centres += float(strip.x);
    float *result = strip.at(step.results[0]);
    for (int x = 0, length = strip.length; x < length; x += HalationBlockLength) {
        for (int lane = 0; lane < HalationBlockLength; lane += LANES) {
            store(result + x + lane, (centres + float(lane)) * weight + offset);
        }
        centres += float(HalationBlockLength);
    }
}

/// Carries out any step but those of control flow.
INLINE void runStep(const HalationStep &step, const Strip &strip) {
    switch (step.operation) {
    case HalationOperationAffine:
        return affineKernel(step)(step, strip);
    case HalationOperationColumn:
        return writeColumns(step, strip);
    case HalationOperationRow:
        return store(strip.at(step.results[0]), strip.y + 0.5f);
    case HalationOperationRead:
        return readChannel(step, strip);
    case HalationOperationSample:
        return sampleTexture(step, strip);
    case HalationOperationLookUp:
        return lookUp(step, strip);
    case HalationOperationInterpolate:
        return interpolate(step, strip);
    case HalationOperationTexelRow:
        return readTexelRow(step, strip);
    case HalationOperationGather:
        return gather(step, strip);
    case HalationOperationLoad:
        return copyRegister(strip.at(step.operands[0] + strip.offset + step.argument),
                            strip.at(step.results[0]), strip.length);
    case HalationOperationStore:
        return copyRegister(strip.at(step.operands[0]), strip.at(step.results[0] + strip.offset),
                            strip.length);
    case HalationOperationWrite:
        return writeTarget(step, strip);
    default:
        return simpleKernel(step)(step, strip);
    }
}

/// What compiled code cannot do itself. For the end of a loop, that is looking at the clock.
bool runForCode(const Strip *block, int index) {
    const HalationStep &step = block->pass.steps[index];
    if (step.operation == HalationOperationRepeat) {
        return halation_seconds() <= block->pass.deadline;
    }
    runStep(step, *block);
    return true;
}

bool runSteps(const Strip &strip, int first, int end);

bool runBlocks(const Strip &strip, int first, int end) {
    const HalationCode *code = strip.pass.code;
    const int length = code ? 2 * LANES : HalationBlockLength;
    for (int offset = 0; offset < strip.length; offset += length) {
        const Strip block{strip.pass, strip.scratch, strip.x + offset, strip.y, length, offset};
        const bool isInTime = code ? code->run(strip.scratch, strip.at(offset),
                                               strip.at(strip.pass.spill), &block, runForCode)
                                   : runSteps(block, first, end);
        if (!isInTime) {
            return false;
        }
    }
    return true;
}

/// Returns false if a loop is still running at the deadline.
bool runSteps(const Strip &strip, int first, int end) {
    const HalationPass &pass = strip.pass;
    bool *flags = reinterpret_cast<bool *>(strip.at(pass.flags));
    flags[0] = true;
    unsigned repeats = 0;
    for (int index = first; index < end; ++index) {
        const HalationStep &step = pass.steps[index];
        if (!flags[step.flag]) {
            continue;
        }
        switch (step.operation) {
        case HalationOperationTest:
            flags[step.argument] = flags[step.results[0]] && anyLane(step, strip);
            break;
        case HalationOperationRepeat:
            if (++repeats % 256 == 0 && halation_seconds() > pass.deadline) {
                return false;
            }
            index = anyLane(step, strip) ? step.argument - 1 : index;
            break;
        case HalationOperationBlocks:
            if (!runBlocks(strip, index + 1, index + 1 + step.count)) {
                return false;
            }
            index += step.count;
            break;
        default:
            runStep(step, strip);
        }
    }
    return true;
}

bool draw(const HalationPass *pass, float *scratch, int32_t firstRow, int32_t endRow) {
    [[maybe_unused]] const FlushingToZero flushing;
    for (int index = 0; index < pass->channelCount; ++index) {
        const HalationChannel &channel = pass->channels[index];
        if (channel.cache >= 0) {
            const size_t tags = channel.down.taps * stripCount(*pass);
            memset(cacheTags(channel, *pass, scratch), -1, tags * sizeof(int32_t));
        }
    }
    runSteps(Strip{*pass, scratch, 0, 0, 0}, 0, pass->setupCount);
    // Rows go in pairs, which share their chroma.
    for (int y = firstRow; y < endRow; y += 2) {
        for (int x = 0; x < pass->width; x += HalationStripLength) {
            const int blocks = (pass->width - x + HalationBlockLength - 1) / HalationBlockLength;
            const int length = minimum<int>(blocks * HalationBlockLength, HalationStripLength);
            for (int row = y; row < minimum(y + 2, endRow); ++row) {
                const Strip strip{*pass, scratch, x, row, length};
                if (!runSteps(strip, pass->setupCount, pass->stepCount)) {
                    return false;
                }
            }
        }
        if (halation_seconds() > pass->deadline) {
            return false;
        }
    }
    return true;
}

} // namespace
