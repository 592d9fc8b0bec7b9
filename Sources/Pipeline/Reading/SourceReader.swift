import HalationCache
import HalationCore
import HalationMedia
import HalationPlanning

/// One open source, which works through its requests in order, a few frames ahead of their use.
/// It has a thread for as long as any of them waits.
final class SourceReader: Sendable {
    /// All that decides what a reader gives.
    struct Key: Hashable {
        let subject: SourceRequest.Subject
        /// What is read in place of the source, if anything.
        var proxy: Proxy?

        /// About how much memory its reader takes.
        func byteCount(threads: Int) -> Int {
            proxy.map { $0.format.byteCount * 8 } ?? subject.source.decodingBytes(threads: threads)
        }
    }

    /// What all the readers of a pipeline share.
    struct Environment {
        let decoding: DecodingSettings
        let store: FileStore
        let metrics: JobMetrics
        let threadCount = Guarded(0)
    }

    /// The claim to one request's frame. It must be redeemed or withdrawn, oldest first.
    struct Ticket {
        let reader: SourceReader
        fileprivate let number: Int

        /// Blocks until the frame is there.
        func redeem() throws -> SourceFrame? {
            try reader.state.wait { state in
                state.tasks.first { $0.number == number }?.result != nil
            } then: { state in
                try state.remove(number)?.result?.get()
            }
        }

        func withdraw() {
            reader.state.withLock { state in
                if let task = state.remove(number) { state.spare(task) }
            }
        }
    }

    private struct Task {
        let number: Int
        let request: SourceRequest
        let byteLimit: Int
        let interruption: @Sendable () throws -> Void
        var result: Result<SourceFrame?, any Error>?
    }

    private struct State {
        var tasks: [Task] = []
        var count = 0
        var hasThread = false
        /// The frames of withdrawn tasks. After an edit they are mostly asked for again, and to go
        /// back for them would take a seek.
        var spared: [Time: SourceFrame] = [:]

        mutating func remove(_ number: Int) -> Task? {
            tasks.firstIndex { $0.number == number }.map { tasks.remove(at: $0) }
        }

        mutating func spare(_ task: Task) {
            if case .success(let frame?) = task.result { spared[task.request.time] = frame }
        }
    }

    /// How many frames may wait to be redeemed.
    static let queueLength = 3

    let key: Key
    let byteCount: Int
    private let environment: Environment
    private let state = Guarded(State())
    /// It is opened with the first request.
    private let source = Guarded<(any OpenSource)?>(nil)

    init(_ key: Key, in environment: Environment) {
        self.key = key
        self.environment = environment
        byteCount = key.byteCount(threads: environment.decoding.threads)
    }

    /// `byteLimit` is for the frames that wait their turn, if the source plays backwards.
    func order(
        _ request: SourceRequest, byteLimit: Int,
        interruption: @escaping @Sendable () throws -> Void
    ) -> Ticket {
        state.withLock { state in
            state.count += 1
            var task = Task(
                number: state.count, request: request, byteLimit: byteLimit,
                interruption: interruption)
            do {
                if !state.hasThread { try start() }
                state.hasThread = true
            } catch {
                task.result = .failure(error)
            }
            state.tasks.append(task)
            return Ticket(reader: self, number: task.number)
        }
    }

    private func start() throws {
        let count = environment.threadCount
        try count.withLock { running in
            try startThread("decode", work) { _ in count.withLock { $0 -= 1 } }
            running += 1
        }
    }

    @Sendable private func work() {
        while let (next, spared) = nextTask() {
            var task = next
            task.result = Result { try spared ?? read(next) }
            state.withLock { state in
                guard let index = state.tasks.firstIndex(where: { $0.number == task.number }) else {
                    return state.spare(task)
                }
                state.tasks[index] = task
            }
        }
    }

    /// Blocks until there is room for a frame. It is nil once no task waits, and the thread ends.
    private func nextTask() -> (Task, SourceFrame?)? {
        state.wait { state in
            (state.tasks.firstIndex { $0.result == nil } ?? 0) < Self.queueLength
        } then: { state in
            let task = state.tasks.first { $0.result == nil }
            state.hasThread = task != nil
            guard let task else { return nil }
            let spared = state.spared.removeValue(forKey: task.request.time)
            if spared == nil { state.spared = [:] }
            return (task, spared)
        }
    }

    private func read(_ task: Task) throws -> SourceFrame? {
        try task.interruption()
        return try environment.metrics.timing(\.decode) {
            try source.withLock { source in
                source = try source ?? key.open(in: environment)
                return try source?.frame(
                    for: task.request, byteLimit: task.byteLimit, interruption: task.interruption)
            }
        }
    }
}
