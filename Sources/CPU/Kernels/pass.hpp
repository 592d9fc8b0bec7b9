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

/// Returns false if a loop is still running at the deadline.
bool runSteps(const Strip &strip) {
    const HalationPass &pass = strip.pass;
    bool *flags = reinterpret_cast<bool *>(strip.at(pass.flags));
    flags[0] = true;
    unsigned repeats = 0;
    for (int index = 0; index < pass.stepCount; ++index) {
        const HalationStep &step = pass.steps[index];
        if (!flags[step.flag]) {
            continue;
        }
        switch (step.operation) {
        case HalationOperationAffine:
            affineKernel(step)(step, strip);
            break;
        case HalationOperationColumn:
            writeColumns(step, strip);
            break;
        case HalationOperationRow:
            *strip.at(step.results[0]) = strip.y + 0.5f;
            break;
        case HalationOperationRead:
            readChannel(step, strip);
            break;
        case HalationOperationSample:
            sampleTexture(step, strip);
            break;
        case HalationOperationLookUp:
            lookUp(step, strip);
            break;
        case HalationOperationInterpolate:
            interpolate(step, strip);
            break;
        case HalationOperationWrite:
            writeTarget(step, strip);
            break;
        case HalationOperationTest:
            flags[step.argument] = flags[step.results[0]] && anyLane(step, strip);
            break;
        case HalationOperationRepeat:
            if (++repeats % 64 == 0 && halation_seconds() > pass.deadline) {
                return false;
            }
            index = anyLane(step, strip) ? step.argument - 1 : index;
            break;
        default:
            simpleKernel(step)(step, strip);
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
    // Rows go in pairs, which share their chroma.
    for (int y = firstRow; y < endRow; y += 2) {
        for (int x = 0; x < pass->width; x += HalationStripLength) {
            const int blocks = (pass->width - x + HalationBlockLength - 1) / HalationBlockLength;
            const int length = minimum<int>(blocks * HalationBlockLength, HalationStripLength);
            for (int row = y; row < minimum(y + 2, endRow); ++row) {
                if (!runSteps(Strip{*pass, scratch, x, row, length})) {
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
