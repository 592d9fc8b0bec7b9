import HalationCore
import HalationMedia
import HalationPasses

/// The seconds that each stage of the work took. Stages overlap, so they add up to more than the
/// whole.
public struct StageSeconds: Hashable, Sendable {
    /// Decoding the sources.
    public package(set) var decode = 0.0
    /// Copying frames to the device.
    public package(set) var upload = 0.0
    /// Running the passes.
    public package(set) var effects = 0.0
    /// Copying frames back.
    public package(set) var download = 0.0
    /// Encoding and writing the picture.
    public package(set) var encode = 0.0

    package init() {}
}

/// Where the threads of one job note their times, their counts and their warnings.
package final class JobMetrics: Sendable {
    package struct Totals: Sendable {
        package var seconds = StageSeconds()
        /// The most that one frame took.
        package var passes = 0
        package var decoding = DecodingWork()
        /// Of all the frames so far, in a PQ film.
        package var light: ContentLight?
        fileprivate var usedDecoders: Set<DecoderChoice> = []

        package var decoders: [DecoderChoice] {
            DecoderChoice.allCases.filter(usedDecoders.contains)
        }
    }

    package let warnings: WarningLog
    private let state = Guarded(Totals())

    /// In a strict job, a warning about the input is an error.
    package init(isStrict: Bool = false) {
        warnings = WarningLog(isStrict: isStrict)
    }

    package var totals: Totals { state.withLock { $0 } }

    package func timing<Value>(
        _ stage: WritableKeyPath<StageSeconds, Double> & Sendable, _ work: () throws -> Value
    ) rethrows -> Value {
        let start = ContinuousClock.now
        defer { state.withLock { $0.seconds[keyPath: stage] += (.now - start).seconds } }
        return try work()
    }

    package func add(_ light: ContentLight?) {
        guard let light else { return }
        state.withLock { $0.light = $0.light?.joined(with: light) ?? light }
    }

    /// Takes on the warnings and the decoding so far of a job that reads for this one.
    func takeReading(from other: JobMetrics) throws {
        guard other !== self else { return }
        try other.warnings.all.forEach(warnings.add)
        let theirs = other.totals
        state.withLock { totals in
            (totals.decoding, totals.seconds.decode) = (theirs.decoding, theirs.seconds.decode)
            totals.usedDecoders.formUnion(theirs.usedDecoders)
        }
    }

    func add(_ work: DecodingWork, by decoder: DecoderChoice) {
        state.withLock { totals in
            totals.decoding += work
            totals.usedDecoders.insert(decoder)
        }
    }

    func add(_ rendering: Rendering, passes: Int) {
        state.withLock { totals in
            totals.seconds.upload += rendering.upload
            totals.seconds.effects += rendering.effects
            totals.seconds.download += rendering.download
            totals.passes = max(totals.passes, passes)
        }
    }
}
