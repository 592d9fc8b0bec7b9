/// The encoders that one export has open. A device allows only so many, and counts other programs'
/// too, so a job that is refused one waits for another job's.
final class EncoderSessions: Sendable {
    private let first: VideoEncoder
    private let warnings: WarningLog
    private let openCount = Guarded(1)

    /// `first` is open already, and must be closed here too.
    init(first: VideoEncoder, warnings: WarningLog) {
        (self.first, self.warnings) = (first, warnings)
    }

    /// A fresh encoder whose stream joins the first one's.
    func open(threads: Int, in group: ThreadGroup) throws -> VideoEncoder {
        guard first.isHardware else { return try first.another(threads: threads) }
        var refusedAt = Int.max
        return try openCount.poll { count in
            try group.checkCancellation()
            guard count < refusedAt else { return .notFor(seconds: 0.05) }
            do {
                let encoder = try first.another(threads: threads)
                count += 1
                return .done(encoder)
            } catch let error as HalationError {
                guard count > 0 else { throw first.failure(error.message) }
                refusedAt = count
                try warnings.add(
                    HalationError(.fallback, "running fewer jobs at once, since \(error.message)"))
                return .notFor(seconds: 0.05)
            }
        }
    }

    func close(_ encoder: VideoEncoder) {
        encoder.close()
        openCount.withLock { $0 -= 1 }
    }
}
