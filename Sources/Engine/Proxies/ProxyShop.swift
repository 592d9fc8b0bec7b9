import HalationCPU
import HalationCache

/// Makes proxies in the background, one at a time, for as long as anybody wants them.
final class ProxyShop: Sendable {
    /// Somebody's wish for a proxy, which is withdrawn with the last reference to this.
    final class Order: Sendable {
        let proxy: Proxy
        let status = Guarded(Status())

        fileprivate init(_ proxy: Proxy) {
            self.proxy = proxy
        }
    }

    struct Status {
        var fraction = 0.0
        /// The file is not evicted while it is wanted.
        var result: Result<FileStore.Lease, HalationError>?
    }

    private struct Waiting {
        weak var order: Order?
    }

    private let store: FileStore
    private let settings: EngineSettings
    private let cache: DiskCache
    private let state = Guarded((orders: [Waiting](), isWorking: false))

    init(settings: EngineSettings, cache: DiskCache, store: FileStore) {
        self.settings = settings
        self.cache = cache
        self.store = store
    }

    /// The order for a proxy, which is shared by all who want the same one.
    func order(_ proxy: Proxy) -> Order {
        state.withLock { state in
            state.orders.removeAll { $0.order == nil }
            let known = state.orders.lazy.compactMap(\.order).first {
                $0.proxy == proxy && $0.status.current.result == nil
            }
            if let known { return known }
            let order = Order(proxy)
            state.orders.append(Waiting(order: order))
            if let file = store.lease(proxy.key) {
                order.end(with: .success(file))
            } else if !state.isWorking {
                do throws(HalationError) {
                    try startThread("proxies", work)
                    state.isWorking = true
                } catch {
                    order.end(with: .failure(error))
                }
            }
            return order
        }
    }

    @Sendable private func work() {
        yieldToAllOtherWork()
        // The shared renderer would start the threads of its pool with this one's low priority.
        let renderer = CPURenderer(cache: cache, threads: 1)
        while let (waiting, proxy) = next() {
            do {
                let draft = try store.draft(proxy.key)
                try proxy.write(
                    to: draft.path, with: renderer, decoding: settings.decoding,
                    byteLimit: store.limit - heldBytes
                ) { fraction in
                    guard let order = waiting.order else { throw CancellationError() }
                    order.status.withLock { $0.fraction = fraction }
                }
                let file = try draft.commit()
                waiting.order?.end(with: .success(file))
            } catch {
                let fault = error as? HalationError ?? HalationError(.writeFailed, "\(error)")
                waiting.order?.end(with: .failure(fault))
            }
        }
    }

    /// What the proxies take that are made and still wanted.
    private var heldBytes: Int {
        let orders = state.current.orders.compactMap(\.order)
        let sizes = orders.map { order in
            (
                order.proxy,
                (try? order.status.current.result.map { try InputFile($0.get().url) })?.byteCount
                    ?? 0
            )
        }
        return Dictionary(sizes, uniquingKeysWith: max).values.reduce(0, +)
    }

    private func next() -> (Waiting, Proxy)? {
        state.withLock { state in
            let order = state.orders.lazy.compactMap(\.order).first {
                $0.status.current.result == nil
            }
            state.isWorking = order != nil
            return order.map { (Waiting(order: $0), $0.proxy) }
        }
    }
}

extension ProxyShop.Order {
    fileprivate func end(with result: Result<FileStore.Lease, HalationError>) {
        status.withLock { $0 = ProxyShop.Status(fraction: 1, result: result) }
    }

    /// Blocks until the proxy is made, or `group` is stopped.
    func wait(in group: ThreadGroup, progress: (Double) -> Void) throws {
        var told = -1.0
        while true {
            let now = try status.poll { status in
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
