/// The seconds that each stage of the work took. Stages overlap, so they add up to more than the
/// whole.
public struct StageSeconds: Hashable, Sendable {
    /// Decoding the sources.
    public internal(set) var decode = 0.0
    /// Copying frames to the device.
    public internal(set) var upload = 0.0
    /// Running the passes.
    public internal(set) var effects = 0.0
    /// Copying frames back.
    public internal(set) var download = 0.0
    /// Encoding and writing the picture.
    public internal(set) var encode = 0.0
}

/// Where the threads of one job note their times and their warnings.
final class WorkLog: Sendable {
    private struct State {
        var seconds = StageSeconds()
        var maxPasses = 0
        var decoders: Set<DecoderChoice> = []
        var warnings: [HalationError] = []
    }

    private let isStrict: Bool
    private let state = Guarded(State())

    /// In a strict job, a warning about the input is an error.
    init(isStrict: Bool = false) {
        self.isStrict = isStrict
    }

    var seconds: StageSeconds { state.current.seconds }
    var maxPasses: Int { state.current.maxPasses }
    var decoders: [DecoderChoice] { DecoderChoice.allCases.filter(state.current.decoders.contains) }
    var warnings: [HalationError] { state.current.warnings }

    func warn(_ warning: HalationError?) throws {
        guard let warning else { return }
        if isStrict, warning.code.blamesInput { throw warning }
        state.withLock { state in
            // A badly damaged file would otherwise fill the terminal.
            let alike = state.warnings.filter {
                ($0.code, $0.file, $0.place) == (warning.code, warning.file, warning.place)
            }
            if alike.count < 3, !alike.contains(warning) { state.warnings.append(warning) }
        }
    }

    func timing<Value>(
        _ stage: WritableKeyPath<StageSeconds, Double>, _ work: () throws -> Value
    ) rethrows -> Value {
        let start = ContinuousClock.now
        defer { state.withLock { $0.seconds[keyPath: stage] += (.now - start).seconds } }
        return try work()
    }

    func add(decoder: DecoderChoice) {
        state.withLock { _ = $0.decoders.insert(decoder) }
    }

    func add(_ rendering: Rendering, passes: Int) {
        state.withLock { state in
            state.seconds.upload += rendering.upload
            state.seconds.effects += rendering.effects
            state.seconds.download += rendering.download
            state.maxPasses = max(state.maxPasses, passes)
        }
    }
}
