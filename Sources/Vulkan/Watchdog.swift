import HalationCore
import HalationPasses

/// Runs `work` on a thread of its own, and leaves it there if it takes longer than `limit`.
func withWatchdog<Value: Sendable>(
    limit: Duration, _ work: @escaping @Sendable () throws -> Value
) throws -> Value {
    let outcome = Guarded<Result<Value, any Error>?>(nil)
    try startThread("vulkan") {
        let result = Result(catching: work)
        outcome.withLock { $0 = result }
    }
    let deadline = ContinuousClock.now + limit
    return try outcome.poll { result in
        if let result { return .done(try result.get()) }
        let left = deadline - .now
        guard left > .zero else { throw HalationError.shaderTimeout(after: limit) }
        return .notFor(seconds: left.seconds)
    }
}
