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
        let sharing: FrameSharing?
        let store: FileStore
        let cache: DiskCache
        /// What does the work that a viewer is not to wait for. An export has none.
        let background: BackgroundJobs?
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
                state.reads.first { $0.number == number }?.result != nil
            } then: { state in
                try state.remove(number)?.result?.get()
            }
        }

        func withdraw() {
            reader.state.withLock { state in
                if let read = state.remove(number) { state.spare(read) }
            }
        }
    }

    private struct Read {
        let number: Int
        let request: SourceRequest
        let byteLimit: Int
        let interruption: @Sendable () throws -> Void
        var result: Result<SourceFrame?, any Error>?
    }

    private struct State {
        var reads: [Read] = []
        var count = 0
        var hasThread = false
        /// The frames of withdrawn reads. After an edit they are mostly asked for again, and to go
        /// back for them would take a seek.
        var spared: [Time: SourceFrame] = [:]

        mutating func remove(_ number: Int) -> Read? {
            reads.firstIndex { $0.number == number }.map { reads.remove(at: $0) }
        }

        mutating func spare(_ read: Read) {
            if case .success(let frame?) = read.result { spared[read.request.time] = frame }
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
            var read = Read(
                number: state.count, request: request, byteLimit: byteLimit,
                interruption: interruption)
            do {
                if !state.hasThread { try start() }
                state.hasThread = true
            } catch {
                read.result = .failure(error)
            }
            state.reads.append(read)
            return Ticket(reader: self, number: read.number)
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
        while let (next, spared) = nextRead() {
            var read = next
            read.result = Result { try spared ?? frame(for: next) }
            state.withLock { state in
                guard let index = state.reads.firstIndex(where: { $0.number == read.number }) else {
                    return state.spare(read)
                }
                state.reads[index] = read
            }
        }
    }

    /// Blocks until there is room for a frame. It is nil once no read waits, and the thread ends.
    private func nextRead() -> (Read, SourceFrame?)? {
        state.wait { state in
            (state.reads.firstIndex { $0.result == nil } ?? 0) < Self.queueLength
        } then: { state in
            let read = state.reads.first { $0.result == nil }
            state.hasThread = read != nil
            guard let read else { return nil }
            let spared = state.spared.removeValue(forKey: read.request.time)
            if spared == nil { state.spared = [:] }
            return (read, spared)
        }
    }

    private func frame(for read: Read) throws -> SourceFrame? {
        try read.interruption()
        return try environment.metrics.timing(\.decode) {
            try source.withLock { source in
                source = try source ?? key.open(in: environment)
                return try source?.frame(
                    for: read.request, byteLimit: read.byteLimit, interruption: read.interruption)
            }
        }
    }
}
