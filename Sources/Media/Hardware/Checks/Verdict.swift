import HalationCore

/// The answer to a check. A trial that has not passed throws it.
package struct Verdict: Error, Hashable, Sendable, Codable {
    package enum Outcome: Hashable, Sendable, Codable {
        case passed
        /// The hardware does not offer it, which is no fault.
        case absent
        case failed
    }

    /// How far it holds.
    package enum Reach: Hashable, Sendable, Codable {
        /// For as long as the machine stays as it is.
        case machine
        /// The same, but for the one clip that was tried.
        case clip
        /// Only now, as when another program has taken the memory.
        case moment
    }

    package enum Finding: Hashable, Sendable, Codable {
        /// Each device's name, and the indices of those that are hardware, best first.
        case vulkan(names: [String], gpus: [Int])
        case renderer(GPUIdentity)
        case device(DeviceOffer)
        case encoder(HardwareTuning)
    }

    package var outcome = Outcome.failed
    package var reach = Reach.machine
    /// What was measured, or what is wrong.
    package var detail: String
    package var finding: Finding?
    private var code = HalationError.Code.deviceFailed.rawValue

    package static func passed(_ detail: String, finding: Finding? = nil) -> Verdict {
        Verdict(outcome: .passed, detail: detail, finding: finding)
    }

    package static func absent(_ cause: String, reach: Reach = .machine) -> Verdict {
        let code = HalationError.Code.deviceUnavailable.rawValue
        return Verdict(outcome: .absent, reach: reach, detail: cause, code: code)
    }

    package static func failed(_ fault: String, reach: Reach = .machine) -> Verdict {
        Verdict(reach: reach, detail: fault)
    }

    /// The verdict on a trial that has ended in an error.
    package static func after(_ error: any Error) -> Verdict {
        switch error {
        case let verdict as Verdict:
            return verdict
        case HardwareFault.refused:
            return absent("it does not take this kind of stream")
        case HardwareFault.unsuited:
            return absent("this stream needs work that only software does", reach: .clip)
        case HardwareFault.failed(let cause):
            return failed(cause, reach: .clip)
        case let failure as FrameSharing.Failure:
            return failure.cause
        case let error as HalationError:
            let isTransient = error.code.blamesInput || error.isShortage
            return Verdict(
                reach: isTransient ? .moment : .machine, detail: error.message,
                code: error.code.rawValue)
        default:
            return failed("\(error)", reach: .moment)
        }
    }

    /// The same, for hardware that was there to be asked and does not have it.
    package var asAbsent: Verdict {
        var verdict = self
        if reach == .machine { verdict.outcome = .absent }
        return verdict
    }

    package func require() throws(HalationError) {
        guard outcome != .passed else { return }
        throw HalationError(HalationError.Code(rawValue: code), detail)
    }
}

extension HalationError {
    /// Whether others have taken a device's memory or its sessions. NVENC has two ways to say that
    /// it has no session left.
    fileprivate var isShortage: Bool {
        code == .outOfMemory || message.contains("incompatible client key")
    }
}
