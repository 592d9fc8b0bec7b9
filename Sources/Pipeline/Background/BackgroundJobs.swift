import HalationCPU
import HalationCache
import HalationCore
import HalationMedia
import HalationPasses

/// Work that makes one file for the cache, and that nothing urgent waits for.
package protocol BackgroundJob: Sendable {
    /// Jobs with one key are one job.
    var key: FileStore.Key { get }

    /// `progress` is told the fraction that is done, and throws to give up.
    func write(
        to path: String, with renderer: any Renderer, decoding: DecodingSettings, byteLimit: Int,
        progress: (Double) throws -> Void
    ) throws
}

/// Does jobs one at a time, with the processor time that is left over, for as long as anybody
/// wants them.
package final class BackgroundJobs: Sendable {
    /// Somebody's wish for a job's file, which is withdrawn with the last reference to this.
    package final class Request: Sendable {
        fileprivate let job: any BackgroundJob
        fileprivate let key: FileStore.Key
        fileprivate let state = Guarded(Status())

        fileprivate init(_ job: any BackgroundJob) {
            self.job = job
            key = job.key
        }

        package var status: Status { state.current }
    }

    package struct Status: Sendable {
        package var fraction = 0.0
        /// The file is not evicted while it is wanted.
        package var result: Result<FileStore.Lease, HalationError>?
        fileprivate var byteCount = 0
    }

    private struct Waiting {
        weak var request: Request?
    }

    private let store: FileStore
    private let settings: EngineSettings
    private let devices: VideoDevices
    private let cache: DiskCache
    private let state = Guarded((queue: [Waiting](), isWorking: false))

    init(settings: EngineSettings, devices: VideoDevices, cache: DiskCache, store: FileStore) {
        self.settings = settings
        self.devices = devices
        self.cache = cache
        self.store = store
    }

    /// The request for a job, which is shared by all who want the same one.
    package func request(_ job: some BackgroundJob) -> Request {
        let request = Request(job)
        return state.withLock { state in
            state.queue.removeAll { $0.request == nil }
            let known = state.queue.lazy.compactMap(\.request).first {
                $0.key == request.key && $0.status.result == nil
            }
            if let known { return known }
            state.queue.append(Waiting(request: request))
            if let file = store.lease(request.key) {
                request.end(with: .success(file))
            } else if !state.isWorking {
                do throws(HalationError) {
                    try startThread("background", work)
                    state.isWorking = true
                } catch {
                    request.end(with: .failure(error))
                }
            }
            return request
        }
    }

    @Sendable private func work() {
        yieldToAllOtherWork()
        // The shared renderer would start the threads of its pool with this one's low priority.
        let renderer = CPURenderer(cache: cache, threads: 1)
        while let (waiting, job) = next() {
            do {
                let draft = try store.draft(job.key)
                let decoding = DecodingSettings(
                    threads: settings.threads, decoder: settings.decoder, devices: devices)
                try job.write(
                    to: draft.path, with: renderer, decoding: decoding,
                    byteLimit: store.limit - heldBytes
                ) { fraction in
                    guard let request = waiting.request else { throw CancellationError() }
                    request.state.withLock { $0.fraction = fraction }
                }
                let file = try draft.commit()
                waiting.request?.end(with: .success(file))
            } catch {
                let fault = error as? HalationError ?? HalationError(.writeFailed, "\(error)")
                waiting.request?.end(with: .failure(fault))
            }
        }
    }

    /// What the files take that are made and still wanted.
    private var heldBytes: Int {
        let sizes = state.current.queue.compactMap(\.request).map { ($0.key, $0.status.byteCount) }
        return Dictionary(sizes, uniquingKeysWith: max).values.reduce(0, +)
    }

    private func next() -> (Waiting, any BackgroundJob)? {
        state.withLock { state in
            let request = state.queue.lazy.compactMap(\.request).first { $0.status.result == nil }
            state.isWorking = request != nil
            return request.map { (Waiting(request: $0), $0.job) }
        }
    }
}

extension BackgroundJobs.Request {
    fileprivate func end(with result: Result<FileStore.Lease, HalationError>) {
        let byteCount = (try? InputFile(result.get().url))?.byteCount ?? 0
        state.withLock {
            $0 = BackgroundJobs.Status(fraction: 1, result: result, byteCount: byteCount)
        }
    }

    /// Blocks until the file is made, or `group` is stopped.
    package func wait(in group: ThreadGroup, progress: (Double) -> Void) throws {
        var told = -1.0
        while true {
            let now = try state.poll { status in
                try group.checkCancellation()
                return status.fraction != told || status.result != nil
                    ? .done(status) : .notFor(seconds: 0.05)
            }
            if case .failure(let error) = now.result { throw error }
            progress(now.fraction)
            guard now.result == nil else { return }
            told = now.fraction
        }
    }
}
